# The Simple Profile types for TOSCA 2.0, which a file gets by importing the profile named below.
tosca_definitions_version: tosca_2_0
profile: org.oasis-open.simple:2.0

data_types:
  scalar-unit.size:
    derived_from: scalar
    description: An amount of data.
    units:
      B: 1
      kB: 1000
      KiB: 1024
      MB: 1000000
      MiB: 1048576
      GB: 1000000000
      GiB: 1073741824
      TB: 1000000000000
      TiB: 1099511627776
  scalar-unit.time:
    derived_from: scalar
    description: A length of time.
    units: { ns: 0.000000001, us: 0.000001, ms: 0.001, s: 1, m: 60, h: 3600, d: 86400 }
  scalar-unit.frequency:
    derived_from: scalar
    description: A number of cycles per second.
    units: { Hz: 1, kHz: 1000, MHz: 1000000, GHz: 1000000000 }
  scalar-unit.bitrate:
    derived_from: scalar
    description: A speed of data transfer.
    units:
      bps: 1
      Kbps: 1000
      Kibps: 1024
      Mbps: 1000000
      Mibps: 1048576
      Gbps: 1000000000
      Gibps: 1073741824
      Tbps: 1000000000000
      Tibps: 1099511627776
      Bps: 8
      KBps: 8000
      KiBps: 8192
      MBps: 8000000
      MiBps: 8388608
      GBps: 8000000000
      GiBps: 8589934592
      TBps: 8000000000000
      TiBps: 8796093022208
  range:
    derived_from: list
    description: A lower and an upper bound, both included.
    entry_schema: { type: integer }
    validation:
      $and:
        - $equal: [{ $length: [$value] }, 2]
        - $less_or_equal: [{ $value: [0] }, { $value: [1] }]
  json:
    derived_from: string
    description: Text that holds a JSON document.
  xml:
    derived_from: string
    description: Text that holds an XML document.
  Credential:
    description: A secret and the details needed to log in with it.
    properties:
      protocol: { type: string, required: false, description: The protocol that the login uses. }
      token_type: { type: string, default: password, description: What kind of secret the token is. }
      token: { type: string, description: The secret itself. }
      keys: { type: map, entry_schema: { type: string }, required: false, description: Extra values for the protocol. }
      user: { type: string, required: false, description: Who logs in. }
  TimeInterval:
    description: The time between two instants, both included.
    properties:
      start_time: { type: timestamp, description: When the interval begins. }
      end_time: { type: timestamp, description: When the interval ends. }
  NetworkInfo:
    description: A network that a machine has joined.
    properties:
      network_name: { type: string, description: What the network is called. }
      network_id: { type: string, description: The provider's ID for the network. }
      addresses: { type: list, entry_schema: { type: string }, description: The IP addresses in use. }
  PortInfo:
    description: A network interface of a machine.
    properties:
      port_name: { type: string, description: What the port is called. }
      port_id: { type: string, description: The provider's ID for the port. }
      network_id: { type: string, description: The provider's ID for the port's network. }
      mac_address: { type: string, description: The port's hardware address. }
      addresses: { type: list, entry_schema: { type: string }, description: The IP addresses in use. }
  PortDef:
    derived_from: integer
    description: A port number from 1 to 65535.
    validation: { $and: [{ $greater_or_equal: [$value, 1] }, { $less_or_equal: [$value, 65535] }] }
  PortSpec:
    description: The protocol and ports at the two ends of a connection.
    properties:
      protocol:
        type: string
        default: tcp
        validation: { $valid_values: [$value, [udp, tcp, igmp]] }
        description: The protocol that the ports carry.
      target: { type: PortDef, required: false, description: The receiving port. }
      target_range:
        type: range
        entry_schema: { type: PortDef }
        required: false
        description: The lowest and highest port that traffic may go to.
      source: { type: PortDef, required: false, description: The sending port. }
      source_range:
        type: range
        entry_schema: { type: PortDef }
        required: false
        description: The lowest and highest port that traffic may come from.

artifact_types:
  Root:
    description: The base of all artifact types.
  File:
    derived_from: Root
    description: A plain file that is neither run nor installed.
  Deployment:
    derived_from: Root
    description: A package from which a node is installed.
  Deployment.Image:
    derived_from: Deployment
    description: A ready-made image from which a node is started.
  Deployment.Image.VM:
    derived_from: Deployment.Image
    description: An image that boots a virtual machine.
  Implementation:
    derived_from: Root
    description: Code that carries out an operation.
  Implementation.Bash:
    derived_from: Implementation
    description: An operation written in Bash.
    mime_type: application/x-sh
    file_ext: [sh]
  Implementation.Python:
    derived_from: Implementation
    description: An operation written in Python.
    mime_type: application/x-python
    file_ext: [py]

capability_types:
  Node:
    description: Lets other nodes depend on this one.
  Container:
    description: Lets a node host other nodes.
  Compute:
    derived_from: Container
    description: Offers processors, memory and disk to hosted nodes.
    properties:
      num_cpus:
        type: integer
        required: false
        validation: { $greater_or_equal: [$value, 1] }
        description: How many CPUs.
      cpu_frequency:
        type: scalar-unit.frequency
        required: false
        validation: { $greater_or_equal: [$value, 0.1 GHz] }
        description: The clock speed of each CPU.
      disk_size:
        type: scalar-unit.size
        required: false
        validation: { $greater_or_equal: [$value, 0 MB] }
        description: How much local disk space.
      mem_size:
        type: scalar-unit.size
        required: false
        validation: { $greater_or_equal: [$value, 0 MB] }
        description: How much memory.
  Endpoint:
    description: Accepts connections over a network.
    properties:
      protocol: { type: string, default: tcp, description: 'What clients speak, such as tcp or https.' }
      port: { type: PortDef, required: false, description: The port to listen on. }
      secure: { type: boolean, default: false, description: Whether connections must be secured. }
      url_path: { type: string, required: false, description: The path part of the URL. }
      port_name: { type: string, required: false, description: The network interface to listen on. }
      network_name:
        type: string
        default: PRIVATE
        description: The network to listen on, as a name, an ID, PRIVATE or PUBLIC.
      initiator:
        type: string
        default: source
        validation: { $valid_values: [$value, [source, target, peer]] }
        description: Which side opens the connection.
      ports:
        type: map
        entry_schema: { type: PortSpec }
        required: false
        validation: { $greater_or_equal: [{ $length: [$value] }, 1] }
        description: Named ports, for when one is not enough.
    attributes:
      ip_address: { type: string, description: The address of the machine behind the endpoint. }
  Endpoint.Public:
    derived_from: Endpoint
    description: Accepts connections from the internet.
    properties:
      network_name:
        default: PUBLIC
        validation: { $equal: [$value, PUBLIC] }
        description: Always PUBLIC.
      floating: { type: boolean, default: false, description: Whether to use a floating IP. }
      dns_name: { type: string, required: false, description: A host name to publish in DNS. }
  Endpoint.Admin:
    derived_from: Endpoint
    description: Accepts secured connections from administrators.
    properties:
      secure: { default: true, validation: { $equal: [$value, true] }, description: Always true. }
  Endpoint.Database:
    derived_from: Endpoint
    description: Accepts connections from database clients.
  Attachment:
    description: Lets a device, such as a volume, be attached to a machine.
  OperatingSystem:
    description: Says which operating system a machine runs.
    properties:
      architecture: { type: string, required: false, description: 'The processor family, such as x86_64.' }
      type: { type: string, required: false, description: 'The kind of system, such as linux or windows.' }
      distribution: { type: string, required: false, description: 'The flavour of the system, such as debian.' }
      version: { type: version, required: false, description: The release of the system. }
  Scalable:
    description: Says how many instances of a node may run.
    properties:
      min_instances: { type: integer, default: 1, description: The fewest instances to run. }
      max_instances: { type: integer, default: 1, description: The most instances to run. }
      default_instances: { type: integer, required: false, description: How many instances to start with. }
  Network:
    description: Offers access to a network.
  Bindable:
    derived_from: Node
    description: Lets a node be given network ports.
  Linkable:
    derived_from: Node
    description: Lets ports join a network.

interface_types:
  Lifecycle.Standard:
    description: The steps that bring a node up and take it down.
    operations:
      create: { description: Installs or provisions the node. }
      configure: { description: Sets the node up after it is created. }
      start: { description: Puts the node into service. }
      modify: { description: Applies changes to a running node. }
      stop: { description: Takes the node out of service. }
      delete: { description: Removes the node. }
  Relationship.Configure:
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

relationship_types:
  Root:
    description: The base of all relationship types.
    interfaces:
      Configure: { type: Relationship.Configure }
  DependsOn:
    derived_from: Root
    description: The source needs the target to be up first.
    valid_capability_types: [Node]
  HostedOn:
    derived_from: Root
    description: The source runs on or inside the target.
    valid_capability_types: [Container]
  ConnectsTo:
    derived_from: Root
    description: The source talks to the target over a network.
    valid_capability_types: [Endpoint]
    properties:
      credential: { type: Credential, required: false, description: How to log in to the target. }
  AttachesTo:
    derived_from: Root
    description: The source mounts the target as a device.
    valid_capability_types: [Attachment]
    properties:
      location:
        type: string
        validation: { $greater_or_equal: [{ $length: [$value] }, 1] }
        description: Where the device is mounted.
      device: { type: string, required: false, description: 'The device name to ask for, such as /dev/vdb.' }
  LinksTo:
    derived_from: DependsOn
    description: A port joins a network.
    valid_capability_types: [Linkable]
  BindsTo:
    derived_from: DependsOn
    description: A port belongs to a machine.
    valid_capability_types: [Bindable]
  RoutesTo:
    derived_from: ConnectsTo
    description: The source forwards traffic to a target on another network.
    valid_capability_types: [Endpoint]

node_types:
  Root:
    description: The base of all node types.
    attributes:
      state: { type: string, description: Where the node is in its lifecycle. }
    capabilities:
      feature: { type: Node }
    requirements:
      - dependency: { capability: Node, node: Root, relationship: DependsOn, count_range: [0, UNBOUNDED] }
    interfaces:
      Standard: { type: Lifecycle.Standard }
  Abstract.Compute:
    derived_from: Root
    description: Computing power with no storage or network specified.
    capabilities:
      host: { type: Compute }
  Compute:
    derived_from: Abstract.Compute
    description: A physical or virtual machine that runs software.
    attributes:
      private_address: { type: string, description: The machine's main internal IP address. }
      public_address: { type: string, description: The machine's main external IP address. }
      networks:
        type: map
        entry_schema: { type: NetworkInfo }
        description: The networks that the machine has joined.
      ports: { type: map, entry_schema: { type: PortInfo }, description: The machine's network interfaces. }
    capabilities:
      host: { type: Compute, valid_source_node_types: [SoftwareComponent] }
      endpoint: { type: Endpoint.Admin }
      os: { type: OperatingSystem }
      scalable: { type: Scalable }
      binding: { type: Bindable }
    requirements:
      - local_storage:
          capability: Attachment
          node: Storage.BlockStorage
          relationship: AttachesTo
          count_range: [0, UNBOUNDED]
  SoftwareComponent:
    derived_from: Root
    description: Software installed on a machine.
    properties:
      component_version: { type: version, required: false, description: The release of the software. }
      admin_credential: { type: Credential, required: false, description: The administrator's login. }
    requirements:
      - host: { capability: Compute, node: Compute, relationship: HostedOn, count_range: [0, 1] }
  WebServer:
    derived_from: SoftwareComponent
    description: A server that hosts web applications.
    capabilities:
      data_endpoint: { type: Endpoint }
      admin_endpoint: { type: Endpoint.Admin }
      host: { type: Compute, valid_source_node_types: [WebApplication] }
  WebApplication:
    derived_from: Root
    description: An application that runs on a web server.
    properties:
      context_root: { type: string, required: false, description: The URL path under which it is served. }
    capabilities:
      app_endpoint: { type: Endpoint }
    requirements:
      - host: { capability: Compute, node: WebServer, relationship: HostedOn, count_range: [1, 1] }
  DBMS:
    derived_from: SoftwareComponent
    description: A server that hosts databases.
    properties:
      root_password: { type: string, required: false, description: The superuser's password. }
      port: { type: integer, required: false, description: The port to listen on. }
    capabilities:
      host: { type: Compute, valid_source_node_types: [Database] }
  Database:
    derived_from: Root
    description: One database on a database server.
    properties:
      name: { type: string, description: What the database is called. }
      port: { type: integer, description: The port that clients connect to. }
      user: { type: string, required: false, description: The account that administers the database. }
      password: { type: string, required: false, description: The password of that account. }
    capabilities:
      database_endpoint: { type: Endpoint.Database }
    requirements:
      - host: { capability: Compute, node: DBMS, relationship: HostedOn, count_range: [1, 1] }
  Abstract.Storage:
    derived_from: Root
    description: Storage of no particular kind.
    properties:
      size:
        type: scalar-unit.size
        validation: { $greater_or_equal: [$value, 0 MB] }
        description: How much space to start with.
  Storage.ObjectStorage:
    derived_from: Abstract.Storage
    description: A bucket of objects reached over a network.
    properties:
      name: { type: string, description: What the bucket is called. }
      maxsize:
        type: scalar-unit.size
        validation: { $greater_or_equal: [$value, 0 GB] }
        description: How large the store may grow.
    capabilities:
      storage_endpoint: { type: Endpoint }
  Storage.BlockStorage:
    derived_from: Abstract.Storage
    description: A disk volume that attaches to a machine.
    properties:
      size:
        validation: { $greater_or_equal: [$value, 1 MB] }
        description: How large a new volume is.
      volume_id: { type: string, required: false, description: An existing volume to use in place of a new one. }
      snapshot_id: { type: string, required: false, description: A snapshot to fill the new volume from. }
    capabilities:
      attachment: { type: Attachment }
  Container.Runtime:
    derived_from: SoftwareComponent
    description: An engine that runs containers on a machine.
    capabilities:
      host: { type: Compute }
      scalable: { type: Scalable }
  Container.Application:
    derived_from: Root
    description: An application that runs in a container.
    requirements:
      - host: { capability: Compute, node: Container.Runtime, relationship: HostedOn, count_range: [1, 1] }
  Network:
    derived_from: Root
    description: A network that machines join through ports.
    properties:
      ip_version:
        type: integer
        default: 4
        validation: { $valid_values: [$value, [4, 6]] }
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
      dhcp_enabled: { type: boolean, default: false, description: Whether DHCP hands out addresses. }
    capabilities:
      link: { type: Linkable }
  Port:
    derived_from: Root
    description: A network interface that joins a machine to a network.
    properties:
      ip_address: { type: string, required: false, description: A fixed address to ask for. }
      order:
        type: integer
        default: 0
        validation: { $greater_or_equal: [$value, 0] }
        description: Its place among the machine's interfaces, counted from 0.
      is_default: { type: boolean, default: false, description: Whether it has the default route. }
      ip_range_start: { type: string, required: false, description: The lowest address that it may get. }
      ip_range_end: { type: string, required: false, description: The highest address that it may get. }
    requirements:
      - link: { capability: Linkable, relationship: LinksTo, count_range: [1, 1] }
      - binding: { capability: Bindable, relationship: BindsTo, count_range: [1, 1] }
  LoadBalancer:
    derived_from: Root
    description: A public address that spreads traffic over applications.
    properties:
      algorithm: { type: string, required: false, description: How traffic is shared out. }
    capabilities:
      client: { type: Endpoint.Public }
    requirements:
      - application: { capability: Endpoint, relationship: RoutesTo, count_range: [0, UNBOUNDED] }

group_types:
  Root:
    description: A set of nodes that are managed together.
    members: [Root]

policy_types:
  Placement:
    description: A rule on where nodes run.
  Scaling:
    description: A rule on when nodes gain or lose instances.
  Update:
    description: A rule on how nodes move to a new version.
  Performance:
    description: A rule on how well nodes must perform.
