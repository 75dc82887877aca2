- id: tela-check
  name: Check TOSCA services
  description: Checks every service in the repository with the `tela` on PATH.
  language: system
  entry: tela check
  # A change to one file may break the services that import it, so the whole folder is checked.
  args: [.]
  pass_filenames: false
  files: '\.(ya?ml|tosca|meta)$'
