tosca_definitions_version: tosca_2_0
description: >
  A folded
  description.
metadata:
  owner: someone
artifact_types:
  Script:
    mime_type: text/plain
    file_ext: [sh, bash]
    properties:
      shell: { type: string, required: false }
data_types:
  Route:
    properties:
      path: { type: string }
      secure: { type: boolean, required: false }
  Names:
    derived_from: list
    entry_schema: string
capability_types:
  Http:
    properties:
      host: { type: string, required: false }
interface_types:
  Life:
    operations:
      start:
        inputs:
          mode: { type: string, default: fast }
      stop: {}
    notifications:
      failed: {}
relationship_types:
  Uses:
    properties:
      label: { type: string, required: false }
node_types:
  App:
    description: |
      Two
      lines.
    properties:
      title:
        type: string
        default: old
        validation:
          $and:
            - $matches: [$value, '.*']
            - $greater_or_equal: [{ $length: [$value] }, 0]
      note: { type: string, required: false }
      port: { type: integer, required: false }
      ratio: { type: float, required: false }
      debug: { type: boolean }
      tags:
        type: list
        entry_schema: string
        required: false
      labels: { type: map, entry_schema: string, key_schema: string, required: false }
      routes: { type: list, entry_schema: Route, required: false }
    attributes:
      health: { type: string }
    capabilities:
      http: Http
    requirements:
      - uses:
          capability: Http
          relationship: Uses
      - needs:
          capability: Http
          node: App
          relationship: Uses
          count_range: [1, 1]
    interfaces:
      Life:
        type: Life
        operations:
          stop: stop.sh
group_types:
  Tier: {}
policy_types:
  Heal:
    properties:
      reason: { type: string, required: false }
service_template:
  inputs:
    region:
      type: string
      description: Where.
      default: 'north'
    free: { description: Anything. }
  outputs:
    greeting:
      value: { $concat: [Hello, world] }
    short: { $concat: [a, b] }
  node_templates:
    web:
      type: App
      properties:
        title: "double"
        note: |
          ends with a break
        tags: [x, y, z]
        labels:
          tier: front
        routes:
          - path: /a
            secure: true
          - { path: /b }
      requirements:
        - uses: db
        - uses:
            node: cache
            relationship:
              type: Uses
              properties:
                label: fast
        - needs:
            node_filter:
              $and:
                - $equal: [{ $get_property: [SELF, TARGET, title] }, one]
                - $valid_values:
                    - $get_property: [SELF, TARGET, note]
                    - [two, three]
      interfaces:
        Life:
          operations:
            start:
              implementation:
                primary:
                  type: Script
                  file: start.sh
                dependencies:
                  - lib.sh
                  - type: Script
                    file: more.sh
              inputs:
                message: ''
                retries:
                  first: 1
                  then: 2
            stop:
              implementation:
                primary:
                  type: Script
                  file: start.sh
      artifacts:
        short: short.sh
        long:
          type: Script
          file: long.sh
    db: { type: App, properties: { debug: false, labels: {} } }
    cache:
      type: App
      properties:
        debug: true
        tags:
          - a
          - a
          - b
  groups:
    front:
      type: Tier
      members:
        - web
        - cache
  workflows:
    restart:
      inputs:
        reason: { type: string, default: none }
      precondition:
        $equal:
          - $get_attribute: [web, health]
          - bad
      steps:
        halt:
          target: web
          filter:
            - $equal:
                - $get_attribute: [web, health]
                - bad
          activities:
            - set_state: stopping
            - call_operation:
                inputs:
                  force: false
                operation: 'Life.stop'
          on_success: [resume]
        resume:
          target: web
          activities:
            - call_operation: Life.start
  policies:
    - heal:
        type: Heal
        targets: [web]
        triggers:
          restart:
            event: Life.failed
            condition:
              $equal:
                - $get_attribute: [web, health]
                - bad
            action:
              - call_operation:
                  operation: Life.stop
                  inputs:
                    force: true
              - call_operation: Life.start
              - set_state: started
