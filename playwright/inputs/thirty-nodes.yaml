# A shop of thirty nodes, in which the lines to the hosts run close together and a group has lines from outside.
tosca_definitions_version: tosca_simple_yaml_1_3
description: Thirty nodes
topology_template:
  inputs:
    db_name: { type: string, default: shop }
  node_templates:
    # public entry
    edge_lb:
      type: tosca.nodes.LoadBalancer
      requirements:
        - application: storefront
        - application: checkout
        - application: catalog
        - application: search
    inner_lb:
      type: tosca.nodes.LoadBalancer
      requirements:
        - application: accounts
        - application: billing
        - application: reports
        - application: admin
    storefront:
      type: tosca.nodes.WebApplication
      requirements:
        - host: nginx_1
        - dependency: orders_db
    checkout:
      type: tosca.nodes.WebApplication
      requirements:
        - host: nginx_1 # keep this
        - dependency: catalog_db
    catalog:
      type: tosca.nodes.WebApplication
      requirements:
        - host: nginx_2
        - dependency: users_db
    search:
      type: tosca.nodes.WebApplication
      requirements:
        - host: nginx_2
        - dependency: ledger_db
    accounts:
      type: tosca.nodes.WebApplication
      requirements:
        - host: nginx_3
        - dependency: orders_db
    billing:
      type: tosca.nodes.WebApplication
      requirements:
        - host: nginx_3
        - dependency: catalog_db
    reports:
      type: tosca.nodes.WebApplication
      requirements:
        - host: nginx_4
        - dependency: users_db
    admin:
      type: tosca.nodes.WebApplication
      requirements:
        - host: nginx_4
        - dependency: ledger_db
    nginx_1:
      type: tosca.nodes.WebServer
      requirements:
        - host: web_vm_1
    nginx_2:
      type: tosca.nodes.WebServer
      requirements:
        - host: web_vm_2
    nginx_3:
      type: tosca.nodes.WebServer
      requirements:
        - host: web_vm_3
    nginx_4:
      type: tosca.nodes.WebServer
      requirements:
        - host: web_vm_4
    web_vm_1:
      type: tosca.nodes.Compute
    web_vm_2:
      type: tosca.nodes.Compute
    web_vm_3:
      type: tosca.nodes.Compute
    web_vm_4:
      type: tosca.nodes.Compute
    orders_db:
      type: tosca.nodes.Database
      properties:
        name: { get_input: db_name }
      requirements:
        - host: pg_1
    catalog_db:
      type: tosca.nodes.Database
      properties:
        name: catalog_db
      requirements:
        - host: pg_1
    users_db:
      type: tosca.nodes.Database
      properties:
        name: users_db
      requirements:
        - host: pg_2
    ledger_db:
      type: tosca.nodes.Database
      properties:
        name: ledger_db
      requirements:
        - host: pg_2
    pg_1:
      type: tosca.nodes.DBMS
      requirements:
        - host: db_vm_1
    db_vm_1:
      type: tosca.nodes.Compute
      requirements:
        - dependency: disk_1
    disk_1:
      type: tosca.nodes.Storage.BlockStorage
      properties:
        name: disk1
        size: 100 GB
    pg_2:
      type: tosca.nodes.DBMS
      requirements:
        - host: db_vm_2
    db_vm_2:
      type: tosca.nodes.Compute
      requirements:
        - dependency: disk_2
    disk_2:
      type: tosca.nodes.Storage.BlockStorage
      properties:
        name: disk2
        size: 100 GB
    monitor:
      type: tosca.nodes.SoftwareComponent
      requirements:
        - host: ops_vm
        - dependency: pg_1
    ops_vm:
      type: tosca.nodes.Compute
  groups:
    data_tier:
      type: tosca.groups.Root
      members: [db_vm_1, db_vm_2]
