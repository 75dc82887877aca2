//! Each refusal here was seen by running the tool. The tests of the command and of the corpus run the tools themselves.

use indoc::indoc;

use crate::testing::assert_problems_in;

#[track_caller]
fn assert_refusals(target: &str, service: &str) {
    let settings = format!("tela: 1\ntarget: {target}\n");
    assert_problems_in(&[("main.yaml", service), ("tela.yaml", &settings)]);
}

#[test]
fn a_2_0_file_is_refused_once_and_not_for_each_keyname() {
    assert_refusals(
        "xopera",
        indoc! {"
        tosca_definitions_version: tosca_2_0  #! target: xOpera does not read TOSCA 2.0 | export the service as 1.3, and give it that
        imports: [profile: 'org.oasis-open.simple:2.0']
        service_template:
          node_templates:
            vm: { type: Compute }
    "},
    );
}

#[test]
fn xopera_needs_each_input_declared_and_set() {
    assert_refusals(
        "xopera",
        indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Daemon:
            derived_from: tosca.nodes.Root
            interfaces:
              Standard:
                inputs:
                  port: { type: integer }
        topology_template:
          node_templates:
            plain:
              type: tosca.nodes.Root
              interfaces:
                Standard:
                  operations:
                    create:
                      implementation: create.yaml
                      inputs: { a: 1, b: 2 }  #! target: xOpera only takes the inputs that a type declares, and not `a`, `b`
            daemon:  #! target: xOpera would stop at `Standard.configure` of `daemon`, since the input `port` has no value there | give it a value or a default, or declare it only in the operations that get it
              type: Daemon
              interfaces:
                Standard:
                  operations:
                    create: { inputs: { port: 80 } }
            served:
              type: Daemon
              interfaces:
                Standard: { inputs: { port: 80 } }
    "},
    );
}

#[test]
fn xopera_reads_one_notation_of_each_thing() {
    assert_refusals(
        "xopera",
        indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        metadata: { template_version: 1.0 }  #! target: xOpera needs a string here, and this is the number `1.0`
        node_types:
          Alone:  #! target: xOpera needs `derived_from` in a node type
            properties:
              tags: { type: list, entry_schema: string }  #! target: xOpera does not read the short notation of a schema
        topology_template:
          node_templates:
            vm: { type: Compute, attributes: { public_address: localhost } }  #! target: xOpera only knows this type as `tosca.nodes.Compute`
            web:
              type: tosca.nodes.WebServer
              requirements:
                - host: { node: vm, relationship: tosca.relationships.HostedOn }  #! target: xOpera only reads the name of a relationship template here
              interfaces:
                Standard:
                  create: create.yaml  #! target: xOpera only finds an operation under `operations`
                  operations:
                    start: start.sh  #! target (warning): xOpera runs every implementation as an Ansible playbook | name a playbook, which can run a script with Ansible's `script` module
    "},
    );
}

#[test]
fn xopera_needs_a_machine_with_an_address_directly_below_each_hosted_node() {
    assert_refusals(
        "xopera",
        indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        topology_template:
          node_templates:
            idle: { type: tosca.nodes.Compute }
            vm: { type: tosca.nodes.Compute }  #! target: xOpera needs the attribute `public_address` of `vm` to run the operations of what it hosts
            dbms: { type: tosca.nodes.DBMS, requirements: [host: vm] }
            db:  #! target: xOpera would stop at `db`, since it is not hosted directly on a machine
              type: tosca.nodes.Database
              properties: { name: orders }
              requirements: [host: dbms]
    "},
    );
}

#[test]
fn tosca_parser_has_older_types_and_finds_no_host() {
    assert_refusals(
        "tosca-parser",
        indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        topology_template:
          node_templates:
            disk:
              type: tosca.nodes.Storage.BlockStorage  #! target: tosca-parser only knows this type as `BlockStorage`
              properties: { name: data, size: 1 GB }  #! target: tosca-parser has no property `name` in this type
            web: { type: WebServer }  #! target: tosca-parser does not find a target for `host` of `web` by itself | connect the requirement to a node
          outputs:
            size: { type: string, value: large }  #! target: tosca-parser does not know `type` in an output
    "},
    );
}

#[test]
fn tosca_parser_is_strict_about_nested_values_and_the_inputs_of_an_implementation() {
    assert_refusals(
        "tosca-parser",
        indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        data_types:
          Word: { derived_from: string }
        node_types:
          App:
            derived_from: tosca.nodes.Root
            properties:
              word: { type: Word }
              size: { type: integer, default: yes }  #! target (warning): tosca-parser takes `yes` for the integer 1 | write the number
              ratio: { type: float, default: 1 }  #! target: tosca-parser needs a decimal point in a float
              tags: { type: list, entry_schema: { type: string }, required: false }
        topology_template:
          inputs:
            extra: { type: string, required: false }  #! target: tosca-parser needs a default for `extra`, since `App` has no property of that name
          substitution_mappings:
            node_type: App  #! target: tosca-parser needs an input of the same name for each required property: `word`
          node_templates:
            app:
              type: App
              properties:
                word: hello  #! target: tosca-parser only takes a map as a value of `Word`, since that is a data type | use the type that it derives from
                tags: [1]  #! target: tosca-parser needs a string here, and this is the number `1`
    "},
    );
}
