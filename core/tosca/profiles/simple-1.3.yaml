# The normative types of TOSCA Simple Profile 1.3 (sections 5 and 8.5), which are built into every 1.x file.
tosca_definitions_version: tosca_simple_yaml_1_3

data_types:
  tosca.datatypes.Root:
    description: The base of all data types that have properties.
  tosca.datatypes.json:
    derived_from: string
    description: Text that holds a JSON document.
  tosca.datatypes.xml:
    derived_from: string
    description: Text that holds an XML document.
  tosca.datatypes.Credential:
    derived_from: tosca.datatypes.Root
    description: A secret and the details needed to log in with it.
    properties:
      protocol: { type: string, required: false, description: The protocol that the login uses. }
      token_type: { type: string, default: password, description: What kind of secret the token is. }
      token: { type: string, description: The secret itself. }
      keys: { type: map, entry_schema: { type: string }, required: false, description: Extra values for the protocol. }
      user: { type: string, required: false, description: Who logs in. }
  tosca.datatypes.TimeInterval:
    derived_from: tosca.datatypes.Root
    description: The time between two instants, both included.
    properties:
      start_time: { type: timestamp, description: When the interval begins. }
      end_time: { type: timestamp, description: When the interval ends. }
  tosca.datatypes.network.NetworkInfo:
    derived_from: tosca.datatypes.Root
    description: A network that a machine has joined.
    # These are all optional, because section 5.3.8.4 says that their use decides which are needed.
    properties:
      network_name: { type: string, required: false, description: What the network is called. }
      network_id: { type: string, required: false, description: The provider's ID for the network. }
      addresses: { type: list, entry_schema: { type: string }, required: false, description: The IP addresses in use. }
  tosca.datatypes.network.PortInfo:
    derived_from: tosca.datatypes.Root
    description: A network interface of a machine.
    # These are all optional, because section 5.3.9.4 says that their use decides which are needed.
    properties:
      port_name: { type: string, required: false, description: What the port is called. }
      port_id: { type: string, required: false, description: The provider's ID for the port. }
      network_id: { type: string, required: false, description: The provider's ID for the port's network. }
      mac_address: { type: string, required: false, description: The port's hardware address. }
      addresses: { type: list, entry_schema: { type: string }, required: false, description: The IP addresses in use. }
  tosca.datatypes.network.PortDef:
    derived_from: integer
    description: A port number from 1 to 65535.
    constraints: [in_range: [1, 65535]]
  tosca.datatypes.network.PortSpec:
    derived_from: tosca.datatypes.Root
    description: The protocol and ports at the two ends of a connection.
    # The ranges end at 65535 as in section 5.3.11.2. Its table says 65536, which is not a port.
    properties:
      protocol:
        type: string
        default: tcp
        constraints: [valid_values: [udp, tcp, igmp]]
        description: The protocol that the ports carry.
      target: { type: tosca.datatypes.network.PortDef, required: false, description: The receiving port. }
      target_range:
        type: range
        required: false
        constraints: [in_range: [1, 65535]]
        description: The lowest and highest port that traffic may go to.
      source: { type: tosca.datatypes.network.PortDef, required: false, description: The sending port. }
      source_range:
        type: range
        required: false
        constraints: [in_range: [1, 65535]]
        description: The lowest and highest port that traffic may come from.

artifact_types:
  tosca.artifacts.Root:
    description: The base of all artifact types.
  tosca.artifacts.File:
    derived_from: tosca.artifacts.Root
    description: A plain file that is neither run nor installed.
  tosca.artifacts.Deployment:
    derived_from: tosca.artifacts.Root
    description: A package from which a node is installed.
  tosca.artifacts.Deployment.Image:
    derived_from: tosca.artifacts.Deployment
    description: A ready-made image from which a node is started.
  tosca.artifacts.Deployment.Image.VM:
    derived_from: tosca.artifacts.Deployment.Image
    description: An image that boots a virtual machine.
  tosca.artifacts.Implementation:
    derived_from: tosca.artifacts.Root
    description: Code that carries out an operation.
  tosca.artifacts.Implementation.Bash:
    derived_from: tosca.artifacts.Implementation
    description: An operation written in Bash.
    metadata: { short_name: Bash }
    mime_type: application/x-sh
    file_ext: [sh]
  tosca.artifacts.Implementation.Python:
    derived_from: tosca.artifacts.Implementation
    description: An operation written in Python.
    metadata: { short_name: Python }
    mime_type: application/x-python
    file_ext: [py]
  tosca.artifacts.template:
    derived_from: tosca.artifacts.Root
    description: A file with placeholders that are filled in before use.

capability_types:
  tosca.capabilities.Root:
    description: The base of all capability types.
  tosca.capabilities.Node:
    derived_from: tosca.capabilities.Root
    description: Lets other nodes depend on this one.
  tosca.capabilities.Container:
    derived_from: tosca.capabilities.Root
    description: Lets a node host other nodes.
  tosca.capabilities.Compute:
    derived_from: tosca.capabilities.Container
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
  tosca.capabilities.Network:
    derived_from: tosca.capabilities.Root
    description: Offers access to a network.
    properties:
      name: { type: string, required: false, description: Which network to use. }
  tosca.capabilities.Storage:
    derived_from: tosca.capabilities.Root
    description: Offers a place to keep data.
    properties:
      name: { type: string, required: false, description: Which storage to use. }
  tosca.capabilities.Endpoint:
    derived_from: tosca.capabilities.Root
    description: Accepts connections over a network.
    properties:
      protocol: { type: string, default: tcp, description: 'What clients speak, such as tcp or https.' }
      port: { type: tosca.datatypes.network.PortDef, required: false, description: The port to listen on. }
      secure: { type: boolean, required: false, default: false, description: Whether connections must be secured. }
      url_path: { type: string, required: false, description: The path part of the URL. }
      port_name: { type: string, required: false, description: The network interface to listen on. }
      network_name:
        type: string
        required: false
        default: PRIVATE
        description: The network to listen on, as a name, an ID, PRIVATE or PUBLIC.
      initiator:
        type: string
        required: false
        default: source
        constraints: [valid_values: [source, target, peer]]
        description: Which side opens the connection.
      ports:
        type: map
        entry_schema: { type: tosca.datatypes.network.PortSpec }
        required: false
        constraints: [min_length: 1]
        description: Named ports, for when one is not enough.
    attributes:
      ip_address: { type: string, description: The address of the machine behind the endpoint. }
  tosca.capabilities.Endpoint.Public:
    derived_from: tosca.capabilities.Endpoint
    description: Accepts connections from the internet.
    properties:
      network_name: { type: string, default: PUBLIC, constraints: [equal: PUBLIC], description: Always PUBLIC. }
      floating: { type: boolean, default: false, status: experimental, description: Whether to use a floating IP. }
      dns_name: { type: string, required: false, status: experimental, description: A host name to publish in DNS. }
  tosca.capabilities.Endpoint.Admin:
    derived_from: tosca.capabilities.Endpoint
    description: Accepts secured connections from administrators.
    properties:
      secure: { type: boolean, default: true, constraints: [equal: true], description: Always true. }
  tosca.capabilities.Endpoint.Database:
    derived_from: tosca.capabilities.Endpoint
    description: Accepts connections from database clients.
  tosca.capabilities.Attachment:
    derived_from: tosca.capabilities.Root
    description: Lets a device, such as a volume, be attached to a machine.
  tosca.capabilities.OperatingSystem:
    derived_from: tosca.capabilities.Root
    description: Says which operating system a machine runs.
    properties:
      architecture: { type: string, required: false, description: 'The processor family, such as x86_64.' }
      type: { type: string, required: false, description: 'The kind of system, such as linux or windows.' }
      distribution: { type: string, required: false, description: 'The flavour of the system, such as debian.' }
      version: { type: version, required: false, description: The release of the system. }
  tosca.capabilities.Scalable:
    derived_from: tosca.capabilities.Root
    description: Says how many instances of a node may run.
    properties:
      min_instances: { type: integer, default: 1, description: The fewest instances to run. }
      max_instances: { type: integer, default: 1, description: The most instances to run. }
      # This is optional, as in the table of section 5.5.13.1.
      default_instances: { type: integer, required: false, description: How many instances to start with. }
  tosca.capabilities.network.Bindable:
    derived_from: tosca.capabilities.Node
    description: Lets a node be given network ports.
  tosca.capabilities.network.Linkable:
    derived_from: tosca.capabilities.Node
    description: Lets ports join a network.

interface_types:
  # Sections 5.8.3 and 5.9.1 name a parent, tosca.entity.Root, that is neither an interface type nor a node type.
  tosca.interfaces.Root:
    description: The base of all interface types.
  tosca.interfaces.node.lifecycle.Standard:
    derived_from: tosca.interfaces.Root
    description: The steps that bring a node up and take it down.
    operations:
      create: { description: Installs or provisions the node. }
      configure: { description: Sets the node up after it is created. }
      start: { description: Puts the node into service. }
      stop: { description: Takes the node out of service. }
      delete: { description: Removes the node. }
  tosca.interfaces.relationship.Configure:
    derived_from: tosca.interfaces.Root
    description: The steps that join and part the two ends of a relationship.
    operations:
      pre_configure_source: { description: Runs before the source is configured. }
      pre_configure_target: { description: Runs before the target is configured. }
      post_configure_source: { description: Runs after the source is configured. }
      post_configure_target: { description: Runs after the target is configured. }
      add_target: { description: Tells the source about a new target. }
      add_source: { description: Tells the target about a new source. }
      target_changed: { description: Tells the source that its target has changed. }
      remove_target: { description: Tells the source that a target is leaving. }
      # Section 5.8.5.4.1 describes this, though the definition in 5.8.5.1 lacks it.
      remove_source: { description: Tells the target that a source is leaving. }

relationship_types:
  tosca.relationships.Root:
    description: The base of all relationship types.
    attributes:
      tosca_id: { type: string, description: The ID of this instance. }
      tosca_name: { type: string, description: The name of the template behind this instance. }
      # This is in the table of section 5.7.1.1, but not in the YAML definition.
      state: { type: string, default: initial, description: Where the relationship is in its lifecycle. }
    interfaces:
      Configure: { type: tosca.interfaces.relationship.Configure }
  tosca.relationships.DependsOn:
    derived_from: tosca.relationships.Root
    description: The source needs the target to be up first.
    valid_target_types: [tosca.capabilities.Node]
  tosca.relationships.HostedOn:
    derived_from: tosca.relationships.Root
    description: The source runs on or inside the target.
    valid_target_types: [tosca.capabilities.Container]
  tosca.relationships.ConnectsTo:
    derived_from: tosca.relationships.Root
    description: The source talks to the target over a network.
    valid_target_types: [tosca.capabilities.Endpoint]
    properties:
      credential: { type: tosca.datatypes.Credential, required: false, description: How to log in to the target. }
  tosca.relationships.AttachesTo:
    derived_from: tosca.relationships.Root
    description: The source mounts the target as a device.
    valid_target_types: [tosca.capabilities.Attachment]
    properties:
      location: { type: string, constraints: [min_length: 1], description: Where the device is mounted. }
      device: { type: string, required: false, description: 'The device name to ask for, such as /dev/vdb.' }
    # This is in the table of section 5.7.5.2, but not in the YAML definition.
    attributes:
      device: { type: string, description: The device name that was given. }
  tosca.relationships.RoutesTo:
    derived_from: tosca.relationships.ConnectsTo
    description: The source forwards traffic to a target on another network.
    valid_target_types: [tosca.capabilities.Endpoint]
  tosca.relationships.network.LinksTo:
    derived_from: tosca.relationships.DependsOn
    description: A port joins a network.
    valid_target_types: [tosca.capabilities.network.Linkable]
  tosca.relationships.network.BindsTo:
    derived_from: tosca.relationships.DependsOn
    description: A port belongs to a machine.
    valid_target_types: [tosca.capabilities.network.Bindable]

node_types:
  tosca.nodes.Root:
    description: The base of all node types.
    attributes:
      tosca_id: { type: string, description: The ID of this instance. }
      tosca_name: { type: string, description: The name of the template behind this instance. }
      state: { type: string, default: initial, description: Where the node is in its lifecycle. }
    capabilities:
      feature: { type: tosca.capabilities.Node }
    requirements:
      - dependency:
          capability: tosca.capabilities.Node
          node: tosca.nodes.Root
          relationship: tosca.relationships.DependsOn
          occurrences: [0, UNBOUNDED]
    interfaces:
      Standard: { type: tosca.interfaces.node.lifecycle.Standard }
  tosca.nodes.Abstract.Compute:
    derived_from: tosca.nodes.Root
    description: Computing power with no storage or network specified.
    capabilities:
      # The empty valid_source_types of section 5.9.2.3 is read as no limit. Otherwise Compute could host nothing.
      host: { type: tosca.capabilities.Compute }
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
      host: { type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.SoftwareComponent] }
      endpoint: { type: tosca.capabilities.Endpoint.Admin }
      os: { type: tosca.capabilities.OperatingSystem }
      scalable: { type: tosca.capabilities.Scalable }
      binding: { type: tosca.capabilities.network.Bindable }
    requirements:
      - local_storage:
          capability: tosca.capabilities.Attachment
          node: tosca.nodes.Storage.BlockStorage
          relationship: tosca.relationships.AttachesTo
          occurrences: [0, UNBOUNDED]
  tosca.nodes.SoftwareComponent:
    derived_from: tosca.nodes.Root
    description: Software installed on a machine.
    properties:
      component_version: { type: version, required: false, description: The release of the software. }
      admin_credential: { type: tosca.datatypes.Credential, required: false, description: The administrator's login. }
    requirements:
      - host:
          capability: tosca.capabilities.Compute
          node: tosca.nodes.Compute
          relationship: tosca.relationships.HostedOn
          occurrences: [1, 1]
  tosca.nodes.WebServer:
    derived_from: tosca.nodes.SoftwareComponent
    description: A server that hosts web applications.
    capabilities:
      data_endpoint: { type: tosca.capabilities.Endpoint }
      admin_endpoint: { type: tosca.capabilities.Endpoint.Admin }
      host: { type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.WebApplication] }
  tosca.nodes.WebApplication:
    derived_from: tosca.nodes.Root
    description: An application that runs on a web server.
    properties:
      # This is optional, as in the table of section 5.9.6.1.
      context_root: { type: string, required: false, description: The URL path under which it is served. }
    capabilities:
      app_endpoint: { type: tosca.capabilities.Endpoint }
    requirements:
      - host:
          capability: tosca.capabilities.Compute
          node: tosca.nodes.WebServer
          relationship: tosca.relationships.HostedOn
          occurrences: [1, 1]
  tosca.nodes.DBMS:
    derived_from: tosca.nodes.SoftwareComponent
    description: A server that hosts databases.
    properties:
      root_password: { type: string, required: false, description: The superuser's password. }
      port: { type: integer, required: false, description: The port to listen on. }
    capabilities:
      host: { type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.Database] }
  tosca.nodes.Database:
    derived_from: tosca.nodes.Root
    description: One database on a database server.
    properties:
      name: { type: string, description: What the database is called. }
      # This is optional, as in the table of section 5.9.8.1.
      port: { type: integer, required: false, description: The port that clients connect to. }
      user: { type: string, required: false, description: The account that administers the database. }
      password: { type: string, required: false, description: The password of that account. }
    capabilities:
      database_endpoint: { type: tosca.capabilities.Endpoint.Database }
    requirements:
      - host:
          capability: tosca.capabilities.Compute
          node: tosca.nodes.DBMS
          relationship: tosca.relationships.HostedOn
          occurrences: [1, 1]
  tosca.nodes.Abstract.Storage:
    derived_from: tosca.nodes.Root
    description: Storage of no particular kind.
    metadata: { short_name: AbstractStorage }
    properties:
      name: { type: string, description: What the storage is called. }
      # This is optional, as in the table of section 5.9.9.1.
      size:
        type: scalar-unit.size
        required: false
        default: 0 MB
        constraints: [greater_or_equal: 0 MB]
        description: How much space to start with.
  tosca.nodes.Storage.ObjectStorage:
    derived_from: tosca.nodes.Abstract.Storage
    description: A bucket of objects reached over a network.
    metadata: { short_name: ObjectStorage }
    properties:
      # This is optional as in section 5.9.10.1, and has the lower minimum of section 5.9.10.2.
      maxsize:
        type: scalar-unit.size
        required: false
        constraints: [greater_or_equal: 0 GB]
        description: How large the store may grow.
    capabilities:
      storage_endpoint: { type: tosca.capabilities.Endpoint }
  tosca.nodes.Storage.BlockStorage:
    derived_from: tosca.nodes.Abstract.Storage
    description: A disk volume that attaches to a machine.
    metadata: { short_name: BlockStorage }
    properties:
      # Optional, since volume_id can replace it (5.9.11.4). The inherited default would break the table's minimum.
      size:
        type: scalar-unit.size
        required: false
        default: 1 MB
        constraints: [greater_or_equal: 1 MB]
        description: How large a new volume is.
      volume_id: { type: string, required: false, description: An existing volume to use in place of a new one. }
      snapshot_id: { type: string, required: false, description: A snapshot to fill the new volume from. }
    capabilities:
      attachment: { type: tosca.capabilities.Attachment }
  tosca.nodes.Container.Runtime:
    derived_from: tosca.nodes.SoftwareComponent
    description: An engine that runs containers on a machine.
    capabilities:
      host: { type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.Container.Application] }
      scalable: { type: tosca.capabilities.Scalable }
  tosca.nodes.Container.Application:
    derived_from: tosca.nodes.Root
    description: An application that runs in a container.
    requirements:
      - host:
          capability: tosca.capabilities.Compute
          node: tosca.nodes.Container.Runtime
          relationship: tosca.relationships.HostedOn
          occurrences: [1, 1]
      - storage: { capability: tosca.capabilities.Storage, occurrences: [1, 1] }
      - network: { capability: tosca.capabilities.Endpoint, occurrences: [1, 1] }
  tosca.nodes.LoadBalancer:
    derived_from: tosca.nodes.Root
    description: A public address that spreads traffic over applications.
    properties:
      algorithm: { type: string, required: false, status: experimental, description: How traffic is shared out. }
    capabilities:
      client: { type: tosca.capabilities.Endpoint.Public, occurrences: [0, UNBOUNDED] }
    requirements:
      - application:
          capability: tosca.capabilities.Endpoint
          relationship: tosca.relationships.RoutesTo
          occurrences: [0, UNBOUNDED]
  tosca.nodes.network.Network:
    derived_from: tosca.nodes.Root
    description: A network that machines join through ports.
    properties:
      ip_version:
        type: integer
        required: false
        default: 4
        constraints: [valid_values: [4, 6]]
        description: Whether the network uses IPv4 or IPv6.
      cidr: { type: string, required: false, description: 'The address block, such as 10.0.0.0/24.' }
      start_ip: { type: string, required: false, description: The first address to hand out. }
      end_ip: { type: string, required: false, description: The last address to hand out. }
      gateway_ip: { type: string, required: false, description: The address of the router. }
      network_name: { type: string, required: false, description: The name of the network to find or create. }
      network_id: { type: string, required: false, description: An existing network to use in place of a new one. }
      segmentation_id: { type: string, required: false, description: The VLAN or tunnel ID to ask for. }
      network_type: { type: string, required: false, description: 'The kind of network, such as vlan or vxlan.' }
      physical_network: { type: string, required: false, description: The hardware network that carries this one. }
      # This is in the table of section 8.5.1.1, but not in the YAML definition.
      dhcp_enabled: { type: boolean, required: false, default: true, description: Whether DHCP hands out addresses. }
    # This is in the table of section 8.5.1.2, but not in the YAML definition.
    attributes:
      segmentation_id: { type: string, description: The VLAN or tunnel ID that was given. }
    capabilities:
      link: { type: tosca.capabilities.network.Linkable }
  tosca.nodes.network.Port:
    derived_from: tosca.nodes.Root
    description: A network interface that joins a machine to a network.
    properties:
      ip_address: { type: string, required: false, description: A fixed address to ask for. }
      # This is required as in section 8.5.2.3, which the default satisfies.
      order:
        type: integer
        default: 0
        constraints: [greater_or_equal: 0]
        description: Its place among the machine's interfaces, counted from 0.
      is_default: { type: boolean, required: false, default: false, description: Whether it has the default route. }
      ip_range_start: { type: string, required: false, description: The lowest address that it may get. }
      ip_range_end: { type: string, required: false, description: The highest address that it may get. }
    # This is in the table of section 8.5.2.2, but not in the YAML definition.
    attributes:
      ip_address: { type: string, description: The address that was given. }
    requirements:
      - link:
          capability: tosca.capabilities.network.Linkable
          relationship: tosca.relationships.network.LinksTo
          occurrences: [1, 1]
      - binding:
          capability: tosca.capabilities.network.Bindable
          relationship: tosca.relationships.network.BindsTo
          occurrences: [1, 1]

group_types:
  # Section 5.10.1 still shows a Standard interface, but 1.3 removed interfaces from group types (3.7.11).
  tosca.groups.Root:
    description: A set of nodes that are managed together.

policy_types:
  tosca.policies.Root:
    description: The base of all policy types.
  tosca.policies.Placement:
    derived_from: tosca.policies.Root
    description: A rule on where nodes run.
  tosca.policies.Scaling:
    derived_from: tosca.policies.Root
    description: A rule on when nodes gain or lose instances.
  tosca.policies.Update:
    derived_from: tosca.policies.Root
    description: A rule on how nodes move to a new version.
  tosca.policies.Performance:
    derived_from: tosca.policies.Root
    description: A rule on how well nodes must perform.
