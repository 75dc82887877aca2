# What Unfurl adds to the normative types. The types of Unfurl's own library are not included.
tosca_definitions_version: tosca_simple_yaml_1_3

data_types:
  any:
    description: A value of any type.
