# What Alien4Cloud and Yorc add to the normative types of Simple Profile.
# A type that derives from its own name extends the normative type of that name, and replaces it.
tosca_definitions_version: tosca_simple_yaml_1_3

capability_types:
  tosca.capabilities.Connectivity:
    derived_from: tosca.capabilities.Root
    description: Lets machines join a network.
  tosca.capabilities.Endpoint:
    derived_from: tosca.capabilities.Endpoint
    properties:
      port: { type: integer, required: false, constraints: [in_range: [1, 65535]] }

interface_types:
  tosca.interfaces.relationship.Configure:
    derived_from: tosca.interfaces.relationship.Configure
    operations:
      source_changed: { description: Tells the target that its source has changed. }

relationship_types:
  tosca.relationships.AttachTo:
    derived_from: tosca.relationships.Root
    description: The source is a volume that is attached to the target.
    valid_target_types: [tosca.capabilities.Attachment]
  tosca.relationships.Network:
    derived_from: tosca.relationships.Root
    description: The source is a machine on the target, which is a network.
    valid_target_types: [tosca.capabilities.Connectivity]

node_types:
  tosca.nodes.Compute:
    derived_from: tosca.nodes.Compute
    attributes:
      ip_address: { type: string, description: The same as private_address. }
      public_ip_address: { type: string, description: The same as public_address. }
    capabilities:
      # Any node may be hosted here.
      host: { valid_source_types: [] }
      attach: tosca.capabilities.Attachment
    requirements:
      - network:
          capability: tosca.capabilities.Connectivity
          relationship: tosca.relationships.Network
          occurrences: [0, UNBOUNDED]
  tosca.nodes.BlockStorage:
    derived_from: tosca.nodes.BlockStorage
    properties:
      device: { type: string, required: false, description: 'The device name to ask for, such as /dev/vdb.' }
    requirements:
      - attachment: tosca.capabilities.Attachment
  tosca.nodes.Network:
    derived_from: tosca.nodes.Root
    description: A network that machines join.
    properties:
      ip_version:
        type: integer
        required: false
        default: 4
        constraints: [valid_values: [4, 6]]
        description: The version of the Internet Protocol.
      cidr: { type: string, required: false, description: 'The address block, such as 10.0.0.0/24.' }
      gateway_ip: { type: string, required: false, description: The address of the router. }
      network_name: { type: string, required: false, description: The name of the network to find or create. }
      network_id: { type: string, required: false, description: An existing network to use in place of a new one. }
    capabilities:
      connection: tosca.capabilities.Connectivity
