tela: 1
profiles: [../profiles]
exclude: [drafts/**, "**/*.old.yaml"]
dialect: winery
rules:
  unknown-directive: off  # our orchestrator has its own
  unknown-property: warning
  attribute-read-too-early: error
