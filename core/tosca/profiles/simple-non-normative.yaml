# The non-normative types of Simple Profile 1.3 (chapter 9). Tools have them built in, so files use them with no import.
tosca_definitions_version: tosca_simple_yaml_1_3

artifact_types:
  tosca.artifacts.Deployment.Image.Container.Docker:
    derived_from: tosca.artifacts.Deployment.Image
    description: An image for Docker.
  tosca.artifacts.Deployment.Image.VM.ISO:
    derived_from: tosca.artifacts.Deployment.Image.VM
    description: A machine's disk in the ISO format.
    mime_type: application/octet-stream
    file_ext: [iso]
  tosca.artifacts.Deployment.Image.VM.QCOW2:
    derived_from: tosca.artifacts.Deployment.Image.VM
    description: A machine's disk in the format of QEMU.
    mime_type: application/octet-stream
    file_ext: [qcow2]
  tosca.artifacts.template.Jinja2:
    derived_from: tosca.artifacts.template
    description: A text that Jinja2 fills in.
  tosca.artifacts.template.Twig:
    derived_from: tosca.artifacts.template
    description: A text that Twig fills in.

capability_types:
  tosca.capabilities.Container.Docker:
    derived_from: tosca.capabilities.Container
    description: Lets a node run Docker containers.
    properties:
      version: { type: list, entry_schema: version, required: false, description: The releases of Docker that it runs. }
      publish_all: { type: boolean, required: false, default: false, description: Whether all exposed ports are published. }
      publish_ports:
        type: list
        entry_schema: tosca.datatypes.network.PortSpec
        required: false
        description: The ports that the host forwards to the container.
      expose_ports:
        type: list
        entry_schema: tosca.datatypes.network.PortSpec
        required: false
        description: The ports that only other containers reach.
      volumes: { type: list, entry_schema: string, required: false, description: The host's folders to mount. }
      # This is in the table of section 9.2.1.1, but not in the YAML definition.
      host_id: { type: string, required: false, description: An existing host to run on. }
      volume_id: { type: string, required: false, description: An existing volume to keep the data on. }

node_types:
  tosca.nodes.Database.MySQL:
    derived_from: tosca.nodes.Database
    description: A database on a MySQL server.
    requirements:
      - host: { node: tosca.nodes.DBMS.MySQL }
  tosca.nodes.DBMS.MySQL:
    derived_from: tosca.nodes.DBMS
    description: A MySQL server.
    properties:
      port: { default: 3306 }
      root_password: { required: true }
    capabilities:
      host: { valid_source_types: [tosca.nodes.Database.MySQL] }
  tosca.nodes.WebServer.Apache:
    derived_from: tosca.nodes.WebServer
    description: An Apache web server.
  tosca.nodes.WebServer.Nodejs:
    derived_from: tosca.nodes.WebServer
    description: A server that runs Node.js applications.
    properties:
      github_url: { type: string, required: false, description: The repository of the application. }
  tosca.nodes.WebApplication.WordPress:
    derived_from: tosca.nodes.WebApplication
    description: A WordPress site.
    # These are optional, since the specification's own use cases assign none of them.
    properties:
      admin_user: { type: string, required: false, description: The administrator's name. }
      admin_password: { type: string, required: false, description: The administrator's password. }
      db_host: { type: string, required: false, description: The address of the database server. }
    requirements:
      - database_endpoint:
          capability: tosca.capabilities.Endpoint.Database
          node: tosca.nodes.Database
          relationship: tosca.relationships.ConnectsTo
  tosca.nodes.Container.Application.Docker:
    derived_from: tosca.nodes.Container.Application
    description: An application that runs in a Docker container.
    requirements:
      - host: { capability: tosca.capabilities.Container.Docker }
