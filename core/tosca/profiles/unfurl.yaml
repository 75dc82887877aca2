# What Unfurl has beside the normative types, apart from its own library.
tosca_definitions_version: tosca_simple_yaml_1_3

data_types:
  any:
    description: A value of any type.
