tosca_definitions_version: tosca_2_0

description: Workers that take jobs from a queue, with their scripts, groups and policies.

imports:
  - profile: org.oasis-open.simple:2.0

interface_types:
  Load:
    operations:
      grow: {}
    notifications:
      overloaded: {}

node_types:
  Queue:
    derived_from: SoftwareComponent
    description: Holds jobs until a worker takes them.
    properties:
      port: { type: integer, default: 5672 }
    attributes:
      url: { type: string }
  Worker:
    derived_from: SoftwareComponent
    description: Takes jobs from a queue.
    properties:
      queue_url: { type: string }
      threads: { type: integer, default: 2 }
    interfaces:
      Load: { type: Load }

policy_types:
  Backup:
    description: Keeps copies of the disks of its targets.
    properties:
      keep_days: { type: integer }
  Autoscaling:
    description: Adds instances under load.
    properties:
      most: { type: integer, default: 4 }

group_types:
  Tier: {}

service_template:
  inputs:
    threads: { type: integer, default: 8 }

  node_templates:
    worker:
      type: Worker
      properties:
        queue_url: { $get_attribute: [queue, url] }
        threads: { $get_input: threads }
      requirements:
        - host: worker_vm
        - dependency: queue # without this, `url` may not exist yet
      interfaces:
        Standard:
          operations:
            create: scripts/install.sh

    worker_vm:
      type: Compute

    queue:
      type: Queue
      requirements:
        - host: queue_vm
      interfaces:
        Standard:
          operations:
            start:
              implementation: scripts/start-queue.sh
              inputs:
                ADDRESS: { $get_attribute: [queue_vm, private_address] }
              outputs:
                URL: [SELF, url]

    queue_vm:
      type: Compute

  groups:
    work:
      type: Tier
      members: [worker, worker_vm]
    messaging:
      type: Tier
      members: [queue, queue_vm]

  policies:
    - nightly:
        type: Backup
        targets: [messaging]
        properties:
          keep_days: 7
    - follow_load:
        type: Autoscaling
        targets: [worker]
        triggers:
          busy:
            event: Load.overloaded
            action:
              - call_operation: Load.grow

  outputs:
    queue_url:
      value: { $get_attribute: [queue, url] }
