tela_layout: 1
positions:
  web:
  - -20
  - 140
inputs: |
  port: 80
choices:
- file: main.yaml
  node: web
  need: implementation
  chosen:
    file: lib/types.yaml
    node: null
