tosca_definitions_version: tosca_2_0

description: A portal that uses search without knowing how it is built. The file search.yaml implements it.

imports:
  - types.yaml

service_template:
  node_templates:
    gateway:
      type: LoadBalancer
      requirements:
        - application: search

    search:
      type: SearchApplication
      directives: [substitute]
      properties:
        index_name: articles
      requirements:
        - host: machine

    machine:
      type: Compute
