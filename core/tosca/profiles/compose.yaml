# The parts of a Docker Compose application, as the Compose specification defines them.
#
# A property has the name of its key in a Compose file. Where a key takes either a text or a list, the property for the
# list ends in `_list`. Importing and exporting read these definitions, so a property that is added here needs no code.
tosca_definitions_version: tosca_2_0
profile: tela.compose:1.0

data_types:
  Build:
    description: How an image is built.
    properties:
      context: { type: string, required: false, description: The folder or the git URL to build from. }
      dockerfile: { type: string, required: false, description: 'The path of the Dockerfile, from the context.' }
      target: { type: string, required: false, description: The stage of the Dockerfile to stop at. }
      args: { type: map, entry_schema: string, required: false, description: The values for its ARG lines. }
      other_keys: &other_keys
        type: map
        required: false
        description: 'Any other keys, as a Compose file has them.'
  Healthcheck:
    description: How to tell whether a container is healthy.
    properties:
      test: { type: string, required: false, description: A shell command that succeeds if it is. }
      test_list: { type: list, entry_schema: string, required: false, description: 'The same as a list that starts with CMD, CMD-SHELL or NONE.' }
      interval: { type: string, required: false, description: 'The time between two tests, such as 30s.' }
      timeout: { type: string, required: false, description: How long a test may take. }
      retries: { type: integer, required: false, description: How many tests must fail in a row. }
      start_period: { type: string, required: false, description: For how long after the start a failure does not count. }
      other_keys: *other_keys
  Mount:
    description: A path of the host, or an anonymous volume, inside a container.
    properties:
      source: { type: string, required: false, description: 'The path on the host, such as ./site.' }
      target: &target { type: string, description: The path in the container. }
      read_only: &read_only { type: boolean, required: false, description: Whether the container may only read it. }
      options: &options { type: string, required: false, description: 'Further options of the short syntax, such as z or nocopy.' }
      type: &type { type: string, required: false, description: 'The kind of mount in the long syntax, such as bind or volume.' }
      other_keys: *other_keys

capability_types:
  Container: { description: Lets other services refer to this one. }
  Connectivity: { description: Lets services join. }
  Storage: { description: Lets services mount it. }
  Content: { description: Lets services read it as a file. }

relationship_types:
  DependsOn:
    description: The source starts after the target.
  WaitsFor:
    derived_from: DependsOn
    description: The source starts when the target meets a condition.
    properties:
      condition:
        type: string
        default: service_started
        validation: { $valid_values: [$value, [service_started, service_healthy, service_completed_successfully]] }
        description: What the target must have reached.
      restart: { type: boolean, required: false, description: Whether the source restarts when the target is updated. }
      required: { type: boolean, required: false, description: 'If false, the source also starts without the target.' }
      other_keys: *other_keys
  LinksTo:
    derived_from: DependsOn
    description: The source reaches the target under another name.
    properties:
      alias: { type: string, required: false, description: The host name that the source uses. }
  SharesVolumes:
    derived_from: DependsOn
    description: The source mounts all that the target mounts.
    properties:
      mode: { type: string, required: false, description: Either ro or rw. }
  SharesNamespace:
    derived_from: DependsOn
    description: The source runs in a namespace of the target.
  Extends:
    description: The source starts from the keys of the target. It does not wait for it.
  Joins:
    description: The service is on the network.
    properties:
      aliases: { type: list, entry_schema: string, required: false, description: Further host names on this network. }
      ipv4_address: { type: string, required: false, description: A fixed address on this network. }
      other_keys: *other_keys
  Mounts:
    description: The service has the volume at a path.
    properties:
      target: *target
      read_only: *read_only
      options: *options
      type: *type
      other_keys: *other_keys
  Reads:
    description: The service gets the secret or the config as a file.
    properties:
      target: { type: string, required: false, description: The path of the file in the container. }
      other_keys: *other_keys

node_types:
  Service:
    description: Containers that run one image.
    properties:
      image: { type: string, required: false, description: 'The image to run, such as nginx:1.27.' }
      ports: { type: list, entry_schema: string, required: false, description: 'The ports to publish, such as 8080:80 for host and container.' }
      environment: { type: map, entry_schema: string, required: false, description: The environment variables. }
      command: { type: string, required: false, description: The command to run in place of the image's. }
      restart: { type: string, required: false, description: 'One of no, always, on-failure and unless-stopped.' }
      mounts: { type: list, entry_schema: Mount, required: false, description: Paths of the host and anonymous volumes. }
      build: { type: Build, required: false, description: How to build the image. }
      healthcheck: { type: Healthcheck, required: false, description: How to tell whether it is healthy. }
      expose: { type: list, entry_schema: integer, required: false, description: The ports that only other services use. }
      env_file: { type: list, entry_schema: string, required: false, description: Files with environment variables. }
      labels: &labels { type: map, entry_schema: string, required: false, description: Labels for other tools to read. }
      container_name: { type: string, required: false, description: A fixed name for its one container. }
      user: { type: string, required: false, description: The user that runs the command. }
      profiles: { type: list, entry_schema: string, required: false, description: It starts only if one of these profiles is active. }
      command_list: { type: list, entry_schema: string, required: false, description: The command as a list of arguments. }
      other_keys: *other_keys
    capabilities:
      service: Container
    requirements:
      - depends_on: { capability: Container, node: Service, relationship: WaitsFor }
      - volume: { capability: Storage, node: Volume, relationship: Mounts }
      - network: { capability: Connectivity, node: Network, relationship: Joins }
      - secret: { capability: Content, node: Secret, relationship: Reads }
      - config: { capability: Content, node: Config, relationship: Reads }
      - build_secret: { capability: Content, node: Secret, relationship: Reads }
      - link: { capability: Container, node: Service, relationship: LinksTo }
      - volumes_from: { capability: Container, node: Service, relationship: SharesVolumes }
      - network_mode: { capability: Container, node: Service, relationship: SharesNamespace, count_range: [0, 1] }
      - ipc: { capability: Container, node: Service, relationship: SharesNamespace, count_range: [0, 1] }
      - pid: { capability: Container, node: Service, relationship: SharesNamespace, count_range: [0, 1] }
      - extends: { capability: Container, node: Service, relationship: Extends, count_range: [0, 1] }
  Network:
    description: Lets services reach each other. A service that joins none is on the network `default`.
    properties:
      driver: &driver { type: string, required: false, description: The driver that provides it. }
      internal: { type: boolean, required: false, description: Whether it is cut off from the outside. }
      external: &external { type: boolean, required: false, description: Whether it exists already and Compose leaves it alone. }
      name: &name { type: string, required: false, description: Its name in Docker. By default that starts with the project's name. }
      labels: *labels
      compose_key: &compose_key
        type: string
        required: false
        description: Its key in the Compose file, if that is not the name of the node.
      other_keys: *other_keys
    capabilities:
      network: Connectivity
  Volume:
    description: Data that outlives the containers.
    properties:
      driver: *driver
      external: *external
      name: *name
      labels: *labels
      compose_key: *compose_key
      other_keys: *other_keys
    capabilities:
      volume: Storage
  Secret:
    description: A sensitive value that services read as a file.
    properties:
      file: &file { type: string, required: false, description: The file that has the value. }
      environment: &environment { type: string, required: false, description: The environment variable that has the value. }
      external: *external
      name: *name
      compose_key: *compose_key
      other_keys: *other_keys
    capabilities:
      secret: Content
  Config:
    description: Settings that services read as a file.
    properties:
      file: *file
      content: { type: string, required: false, description: The value itself. }
      environment: *environment
      external: *external
      name: *name
      compose_key: *compose_key
      other_keys: *other_keys
    capabilities:
      config: Content

policy_types:
  Project:
    description: The keys at the top of a Compose file.
    properties:
      name: { type: string, required: false, description: The name of the project. By default it is that of the folder. }
      other_keys: *other_keys
