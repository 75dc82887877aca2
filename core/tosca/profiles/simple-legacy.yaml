# The types of Simple Profile 1.0 to 1.2 that differ from 1.3. Each replaces the whole 1.3 type of its name.
tosca_definitions_version: tosca_simple_yaml_1_3

capability_types:
  # 1.0 has only Container, 1.1 derives it from Compute, and 1.2 does the reverse. With the order of 1.1, both have
  # the sizing properties, and a host that offers Container meets a requirement for either.
  tosca.capabilities.Compute:
    derived_from: tosca.capabilities.Root
    description: Offers processors, memory and disk to hosted nodes.
    properties:
      name: { type: string, required: false, description: Which compute resource to use. }
      num_cpus: { type: integer, required: false, constraints: [greater_or_equal: 1], description: How many CPUs. }
      cpu_frequency:
        type: scalar-unit.frequency
        required: false
        constraints: [greater_or_equal: 0.1 GHz]
        description: The clock speed of each CPU.
      disk_size:
        type: scalar-unit.size
        required: false
        constraints: [greater_or_equal: 0 MB]
        description: How much local disk space.
      mem_size:
        type: scalar-unit.size
        required: false
        constraints: [greater_or_equal: 0 MB]
        description: How much memory.
  tosca.capabilities.Container:
    derived_from: tosca.capabilities.Compute
    description: Lets a node host other nodes.

relationship_types:
  # This asks for Compute, which is the more general of the two hosting capabilities.
  tosca.relationships.HostedOn:
    derived_from: tosca.relationships.Root
    description: The source runs on or inside the target.
    valid_target_types: [tosca.capabilities.Compute]

node_types:
  # Hosts offer Container, as in 1.0 and 1.1.
  tosca.nodes.Compute:
    derived_from: tosca.nodes.Abstract.Compute
    description: A physical or virtual machine that runs software.
    attributes:
      private_address: { type: string, description: The machine's main internal IP address. }
      public_address: { type: string, description: The machine's main external IP address. }
      networks:
        type: map
        entry_schema: { type: tosca.datatypes.network.NetworkInfo }
        description: The networks that the machine has joined.
      ports:
        type: map
        entry_schema: { type: tosca.datatypes.network.PortInfo }
        description: The machine's network interfaces.
    capabilities:
      host: { type: tosca.capabilities.Container, valid_source_types: [tosca.nodes.SoftwareComponent] }
      endpoint: { type: tosca.capabilities.Endpoint.Admin }
      os: { type: tosca.capabilities.OperatingSystem }
      scalable: { type: tosca.capabilities.Scalable }
      binding: { type: tosca.capabilities.network.Bindable }
    requirements:
      - local_storage:
          capability: tosca.capabilities.Attachment
          node: tosca.nodes.BlockStorage
          relationship: tosca.relationships.AttachesTo
          occurrences: [0, UNBOUNDED]
  tosca.nodes.WebServer:
    derived_from: tosca.nodes.SoftwareComponent
    description: A server that hosts web applications.
    capabilities:
      data_endpoint: { type: tosca.capabilities.Endpoint }
      admin_endpoint: { type: tosca.capabilities.Endpoint.Admin }
      host: { type: tosca.capabilities.Container, valid_source_types: [tosca.nodes.WebApplication] }
  tosca.nodes.DBMS:
    derived_from: tosca.nodes.SoftwareComponent
    description: A server that hosts databases.
    properties:
      root_password: { type: string, required: false, description: The superuser's password. }
      port: { type: integer, required: false, description: The port to listen on. }
    capabilities:
      host: { type: tosca.capabilities.Container, valid_source_types: [tosca.nodes.Database] }
  tosca.nodes.Container.Runtime:
    derived_from: tosca.nodes.SoftwareComponent
    description: An engine that runs containers on a machine.
    capabilities:
      host: { type: tosca.capabilities.Container }
      scalable: { type: tosca.capabilities.Scalable }
  # 1.0 requires only a host, so storage and network are optional.
  tosca.nodes.Container.Application:
    derived_from: tosca.nodes.Root
    description: An application that runs in a container.
    requirements:
      - host:
          capability: tosca.capabilities.Compute
          node: tosca.nodes.Container.Runtime
          relationship: tosca.relationships.HostedOn
          occurrences: [1, 1]
      - storage: { capability: tosca.capabilities.Storage, occurrences: [0, 1] }
      - network: { capability: tosca.capabilities.Endpoint, occurrences: [0, 1] }
  # Before 1.2, a volume has no name, and storage has no default size.
  tosca.nodes.Abstract.Storage:
    derived_from: tosca.nodes.Root
    description: Storage of no particular kind.
    metadata: { short_name: AbstractStorage }
    properties:
      name: { type: string, required: false, description: What the storage is called. }
      size:
        type: scalar-unit.size
        required: false
        constraints: [greater_or_equal: 0 MB]
        description: How much space to start with.
  tosca.nodes.BlockStorage:
    derived_from: tosca.nodes.Abstract.Storage
    description: A disk volume that attaches to a machine.
    properties:
      size:
        type: scalar-unit.size
        required: false
        constraints: [greater_or_equal: 1 MB]
        description: How large a new volume is.
      volume_id: { type: string, required: false, description: An existing volume to use in place of a new one. }
      snapshot_id: { type: string, required: false, description: A snapshot to fill the new volume from. }
    capabilities:
      attachment: { type: tosca.capabilities.Attachment }
  tosca.nodes.ObjectStorage:
    derived_from: tosca.nodes.Abstract.Storage
    description: A bucket of objects reached over a network.
    properties:
      name: { type: string, required: true, description: What the bucket is called. }
      maxsize:
        type: scalar-unit.size
        required: false
        constraints: [greater_or_equal: 0 GB]
        description: How large the store may grow.
    capabilities:
      storage_endpoint: { type: tosca.capabilities.Endpoint }
  # The later names derive from the original ones, so a requirement for an original name accepts both.
  tosca.nodes.Storage.BlockStorage:
    derived_from: tosca.nodes.BlockStorage
    description: A disk volume, under the name that it has from 1.2 on.
  tosca.nodes.Storage.ObjectStorage:
    derived_from: tosca.nodes.ObjectStorage
    description: A bucket of objects, under the name that it has from 1.1 on.

group_types:
  tosca.groups.Root:
    description: A set of nodes that are managed together.
    interfaces:
      Standard: { type: tosca.interfaces.node.lifecycle.Standard }
