tosca_definitions_version: tosca_2_0

imports:
  - profile: tela.compose:1.0
    namespace: compose

service_template:
  node_templates: {}
