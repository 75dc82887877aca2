tosca_definitions_version: tosca_simple_yaml_1_3

description: >-
  Serves one page from your own machine. It needs Python 3, and neither root nor a network.
  Choose Export, then Export as TOSCA 1.3, for the command that deploys it.

node_types:
  FileServer:
    derived_from: tosca.nodes.WebServer
    properties:
      port: { type: integer }
    attributes:
      folder: { type: string, description: The folder that is served. }
      process: { type: string, description: The id of the server's process. }
    interfaces:
      Standard:
        operations:
          start:
            implementation: playbooks/start-server.yaml
            inputs:
              listen_port: { value: { get_property: [SELF, port] } }
            outputs:
              folder: [SELF, folder]
              process: [SELF, process]
          stop:
            implementation: playbooks/stop-server.yaml
            inputs:
              folder: { value: { get_attribute: [SELF, folder] } }
              process: { value: { get_attribute: [SELF, process] } }

  Page:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      text: { type: string }
    requirements:
      - server:
          capability: tosca.capabilities.Endpoint
          node: FileServer
          relationship: tosca.relationships.ConnectsTo
    interfaces:
      Standard:
        inputs:
          folder: { value: { get_attribute: [SELF, server, folder] } }
        operations:
          create:
            implementation: playbooks/write-page.yaml
            inputs:
              text: { value: { get_property: [SELF, text] } }
          delete: playbooks/remove-page.yaml

topology_template:
  inputs:
    port: { type: integer, default: 8000 }
    greeting: { type: string, default: Hello from TOSCA }

  node_templates:
    page:
      type: Page
      properties:
        text: { get_input: greeting }
      requirements:
        - host: this_machine
        - server: server

    server:
      type: FileServer
      properties:
        port: { get_input: port }
      requirements:
        - host: this_machine

    # With these addresses, xOpera runs the playbooks locally and not over SSH.
    this_machine:
      type: tosca.nodes.Compute
      attributes:
        private_address: localhost
        public_address: localhost

  outputs:
    address:
      value: { concat: ["http://localhost:", { get_input: port }, /] }
