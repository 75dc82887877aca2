//! `tela lsp`, driven through its standard input and output. `editor` is the client that most of these tests use.

mod assistance;
mod editing;
mod editor;
mod neovim;
mod problems;
mod protocol;

const TYPES: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Shop:
    derived_from: tosca.nodes.Root
    description: Sells <b>things</b>, see [this](http://example.org).
    properties:
      port: { type: integer }
      owner: { type: string }
      motto: { type: string, required: false }
";

const MAIN: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types.yaml]
topology_template:
  inputs:
    base: { type: integer, default: 8080 }
  node_templates:
    vm:
      type: Compute
    shop:
      type: Shop
      properties:
        port: { get_input: base }
        owner: me
      requirements: [dependency: vm, dependency: vm]
";

const FILES: [(&str, &str); 2] = [("main.yaml", MAIN), ("types.yaml", TYPES)];
