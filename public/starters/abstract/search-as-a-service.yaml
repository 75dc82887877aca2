tosca_definitions_version: tosca_2_0

description: Implements SearchApplication for large indexes, with a database that is running already.

imports:
  - types.yaml

service_template:
  substitution_mappings:
    node_type: SearchApplication
    substitution_filter:
      $greater_than: [{ $get_property: [SELF, documents] }, 1000000]
    properties:
      index_name: index
    attributes:
      status: index_state
    capabilities:
      api: [query_api, app_endpoint]
    requirements:
      - host: [web_server, host]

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
      directives: [select]
      node_filter:
        $equal: [{ $get_property: [SELF, name] }, { $get_input: index }]

  outputs:
    index_state:
      type: string
      value: { $get_attribute: [index, state] }
