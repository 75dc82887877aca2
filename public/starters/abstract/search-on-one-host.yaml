tosca_definitions_version: tosca_2_0

description: Implements SearchApplication with an engine of its own, on the host of the abstract node.

imports:
  - types.yaml

service_template:
  substitution_mappings:
    node_type: SearchApplication
    substitution_filter:
      $less_or_equal: [{ $get_property: [SELF, documents] }, 1000000]
    properties:
      index_name: index
    attributes:
      status: engine_state
    capabilities:
      api: [query_api, app_endpoint]
    requirements:
      # Both servers go on the machine that hosts the abstract node.
      - host:
          - [web_server, host]
          - [engine, host]

  inputs:
    index:
      type: string

  node_templates:
    query_api:
      type: WebApplication
      requirements:
        - host: web_server
        - dependency: index

    web_server:
      type: WebServer

    index:
      type: Database
      properties:
        name: { $get_input: index }
        port: 9200
      requirements:
        - host: engine

    engine:
      type: DBMS

  outputs:
    engine_state:
      type: string
      value: { $get_attribute: [engine, state] }
