tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Store:
    derived_from: tosca.nodes.Root
    properties:
      kind:
        type: string
        default: disk
        constraints:
          - pattern: '.*'
          - min_length: 0
      options:
        type: map
        entry_schema:
          type: string
          description: Each.
      size: { type: scalar-unit.size, required: false }
topology_template:
  inputs:
    names:
      type: list
      entry_schema: string
      default:
      - first
      - second
  node_templates:
    store:
      type: Store
      description: >-
        Folded.
      properties:
        options: {}
      requirements:
      - dependency:
          node_filter:
            properties:
            - name: { equal: one }
      interfaces:
        Standard:
          create: create.sh
          configure:
            implementation: configure.sh
            inputs:
              colour: red
  workflows:
    refill:
      preconditions:
      - target: store
        condition:
        - state: [{ equal: started }]
      steps:
        fill:
          target: store
          filter:
          - tosca_name: [{ equal: store }]
          activities:
          - call_operation: Standard.configure
          on_failure:
          - give_up
        give_up: { target: store, activities: [set_state: error] }
  policies:
  - scale:
      type: tosca.policies.Scaling
      targets: [store]
      triggers:
        grow:
          event: full
          condition:
          - state: [{ equal: started }]
          - tosca_name:
            - equal: store
          action:
          - call_operation: Standard.configure