tosca_definitions_version: tosca_simple_yaml_1_3

description: A wiki and its database on one machine, with a volume for the data.

node_types:
  example.Wiki:
    derived_from: tosca.nodes.WebApplication
    description: A wiki that keeps its pages in a database.
    properties:
      languages:
        type: list
        description: The languages in which pages can be written.
        required: false
        entry_schema:
          type: string
    requirements:
      - database:
          capability: tosca.capabilities.Endpoint.Database
          node: tosca.nodes.Database
          relationship: tosca.relationships.ConnectsTo

topology_template:
  inputs:
    cpus:
      type: integer
      default: 2
      constraints:
        - valid_values: [1, 2, 4, 8]

  node_templates:
    wiki:
      type: example.Wiki
      properties:
        languages: [en, pt]
      requirements:
        - host: apache
        - database: pages

    apache:
      type: tosca.nodes.WebServer
      requirements:
        - host: server

    pages:
      type: tosca.nodes.Database
      properties:
        name: pages
      requirements:
        - host: mariadb

    mariadb:
      type: tosca.nodes.DBMS
      properties:
        port: 3306
      requirements:
        - host: server

    server:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties:
            num_cpus: { get_input: cpus }
            mem_size: 8 GB
      requirements:
        - local_storage:
            node: volume
            relationship:
              type: tosca.relationships.AttachesTo
              properties:
                location: /var/lib/mysql # where MariaDB keeps its tables

    volume:
      type: tosca.nodes.Storage.BlockStorage
      properties:
        name: wiki-data
        size: 50 GB

  outputs:
    address:
      description: Where the wiki is served.
      value: { get_attribute: [server, public_address] }
