tosca_definitions_version: tosca_2_0

description: A portal that uses search without knowing how it is built. Double-click search to see inside.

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
        documents: 50000
      requirements:
        - host: machine

    machine:
      type: Compute

  outputs:
    search_status:
      type: string
      value: { $get_attribute: [search, status] }
