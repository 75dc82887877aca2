tosca_definitions_version: tosca_2_0

description: A web shop behind a load balancer, with its database on a machine of its own.

imports:
  - profile: org.oasis-open.simple:2.0

node_types:
  Storefront:
    derived_from: WebApplication
    description: A web application that keeps its orders in a database.
    properties:
      currency:
        type: string
        description: The currency in which prices are shown.
        default: EUR
        validation: { $valid_values: [$value, [EUR, GBP, JPY, USD]] }
    requirements:
      - database:
          capability: Endpoint.Database
          relationship: ConnectsTo
          count_range: [1, 1]

service_template:
  inputs:
    database_port:
      type: integer
      default: 5432

  node_templates:
    balancer:
      type: LoadBalancer
      requirements:
        - application: storefront

    storefront:
      type: Storefront
      properties:
        context_root: /shop
      requirements:
        - host: nginx
        - database: orders

    nginx:
      type: WebServer
      requirements:
        - host: web_vm

    web_vm:
      type: Compute
      capabilities:
        host:
          properties:
            num_cpus: 2
            mem_size: 4 GB # comments like this one survive every edit

    orders:
      type: Database
      properties:
        name: orders
        port: { $get_input: database_port }
      requirements:
        - host: postgres

    postgres:
      type: DBMS
      properties:
        port: { $get_input: database_port }
      requirements:
        - host: data_vm

    data_vm:
      type: Compute
      capabilities:
        host:
          properties:
            num_cpus: 4
            mem_size: 16 GB

  outputs:
    address:
      description: Where the shop is served.
      value: { $get_attribute: [web_vm, public_address] }
