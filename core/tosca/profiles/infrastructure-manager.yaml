# What the Infrastructure Manager adds to the normative types of Simple Profile, according to its manual.
# A type that derives from its own name extends the normative type of that name, and replaces it.
tosca_definitions_version: tosca_simple_yaml_1_3

data_types:
  tosca.datatypes.network.PortSpec:
    derived_from: tosca.datatypes.network.PortSpec
    properties:
      remote_cidr: { type: string, required: false, description: The addresses that may reach the port. }
      endpoint: { type: string, required: false, description: The URL under which a container's port is published. }

artifact_types:
  tosca.artifacts.File:
    derived_from: tosca.artifacts.File
    properties:
      content: { type: string, required: false, description: The text to use in place of the file. }

capability_types:
  tosca.capabilities.Endpoint:
    derived_from: tosca.capabilities.Endpoint
    properties:
      dns_name: { type: string, required: false, description: A host name for the machine. }
    attributes:
      credential: { type: list, entry_schema: tosca.datatypes.Credential, description: The login of each instance. }

policy_types:
  tosca.policies.Placement:
    derived_from: tosca.policies.Placement
    properties:
      cloud_id: { type: string, required: false, description: The cloud to deploy on. }
      availability_zone: { type: string, required: false, description: The zone of that cloud. }
