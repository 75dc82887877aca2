//! Exporting a service as Simple Profile 1.3. The tests of the command give such exports to the real tools.

use indoc::indoc;
use tela_core::{Downgrade, Remark};

use crate::harness::{analyse_files, assert_contains, assert_lacks};

const HEADER: &str = "tosca_definitions_version: tosca_2_0\nimports: [profile: 'org.oasis-open.simple:2.0']\n";

fn export(body: &str, other_files: &[(&str, &str)]) -> Downgrade {
    let main = format!("{HEADER}{body}");
    analyse_files(&[&[("main.yaml", main.as_str())], other_files].concat())
        .downgrade()
        .unwrap()
}

/// The text of an export that keeps the meaning and has no errors.
#[track_caller]
fn exported(body: &str) -> String {
    let export = export(body, &[]);
    assert_eq!(
        [export.meaning_changes, export.errors],
        [[], []],
        "{}",
        export.source.text()
    );
    export.source.text().to_owned()
}

fn places(remarks: &[Remark]) -> Vec<String> {
    let place = |Remark { region, message }: &Remark| format!("{}:{} {message}", region.file, region.start.line);
    remarks.iter().map(place).collect()
}

#[test]
fn types_functions_and_paths_are_translated_and_comments_stay() {
    let text = exported(indoc! {"
        service_template:
          inputs:
            price: { type: string, default: $$5 }
          node_templates:
            vm: { type: Compute }  # the only machine
            # Serves the shop.
            web:
              type: WebServer
              requirements:
                - host: vm
              attributes:
                state: { $get_attribute: [SELF, RELATIONSHIP, host, TARGET, private_address] }
          outputs:
            cpus: { value: { $get_property: [vm, CAPABILITY, host, num_cpus] } }
    "});
    assert_eq!(
        text,
        indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        topology_template:
          inputs:
            price: { type: string, default: $5 }
          node_templates:
            vm: { type: tosca.nodes.Compute }  # the only machine
            # Serves the shop.
            web:
              type: tosca.nodes.WebServer
              requirements:
                - host: vm
              attributes:
                state: { get_attribute: [vm, private_address] }
          outputs:
            cpus: { value: { get_property: [vm, host, num_cpus] } }
    "}
    );
}

#[test]
fn validation_becomes_constraints() {
    let text = exported(indoc! {"
        service_template:
          inputs:
            port:
              type: integer
              validation: { $and: [$greater_or_equal: [$value, 1024], $less_or_equal: [$value, 65535]] }
            name:
              type: string
              validation: { $and: [$matches: [$value, ab], $less_or_equal: [$length: [$value], 8]] }
          node_templates:
            vm: { type: Compute }
    "});
    assert_contains(
        &text,
        &["in_range: [1024, 65535]", r"[\s\S]*(?:ab)[\s\S]*", "max_length: 8"],
    );
}

#[test]
fn the_defaults_that_differ_are_written_out() {
    let text = exported(indoc! {"
        node_types:
          Client:
            derived_from: Root
            properties:
              retries: { type: integer, required: false, default: 3 }
            requirements:
              - peer: { capability: Node, node: Root, relationship: DependsOn }
        service_template:
          node_templates:
            client: { type: Client }
            lan: { type: Network }
    "});
    assert_contains(&text, &["occurrences: [0, UNBOUNDED]", "dhcp_enabled: false"]);
    assert_lacks(&text, &["default: 3"]);
}

#[test]
fn filters_and_conditions_are_translated() {
    let text = exported(indoc! {"
        service_template:
          node_templates:
            vm: { type: Compute }
            web:
              type: WebServer
              requirements:
                - host:
                    node_filter: { $greater_than: [$get_property: [SELF, TARGET, CAPABILITY, host, num_cpus], 2] }
          workflows:
            restart:
              precondition: { $equal: [$get_attribute: [vm, state], started] }
              steps:
                stop:
                  target: vm
                  filter: [$not: [$equal: [$get_attribute: [vm, state], error]]]
                  activities: [call_operation: Standard.stop]
    "});
    assert_contains(
        &text,
        &["num_cpus: { greater_than: 2 }", "preconditions:", "target: vm"],
    );
}

#[test]
fn a_loss_is_listed_at_its_place_in_the_file_that_has_it() {
    let types = indoc! {"
        tosca_definitions_version: tosca_2_0
        data_types:
          Even:
            derived_from: integer
            validation: { $equal: [$remainder: [$value, 2], 0] }
    "};
    let main = indoc! {"
        tosca_definitions_version: tosca_2_0
        imports: [types.yaml, profile: 'org.oasis-open.simple:2.0']
        service_template:
          inputs:
            cores: { type: Even }
          node_templates:
            vm: { type: Compute }
          outputs:
            threads:
              value: { $product: [$get_input: cores, 2] }
    "};
    let export = analyse_files(&[("main.yaml", main), ("types.yaml", types)])
        .downgrade()
        .unwrap();
    assert_eq!(
        places(&export.meaning_changes),
        [
            "types.yaml:5 1.3 cannot express the validation `{ $equal: [{ $remainder: [$value, 2] }, 0] }`",
            "main.yaml:10 1.3 cannot express the function `$product`",
        ]
    );
}

#[test]
fn a_change_that_the_translation_does_not_know_of_is_found_by_the_comparison() {
    let export = export(
        "service_template:\n  node_templates:\n    agent: { type: SoftwareComponent }\n",
        &[],
    );
    assert_contains(
        &places(&export.meaning_changes).concat(),
        &["main.yaml:5 the node `agent` would gain `requirements › host"],
    );
}

#[test]
fn an_input_without_a_declaration_gets_a_type_that_repeats_the_operation() {
    let text = exported(indoc! {"
        node_types:
          Daemon:
            derived_from: Root
            interfaces:
              Standard:
                operations:
                  create: create.yaml
        service_template:
          node_templates:
            daemon:
              type: Daemon
              interfaces:
                Standard:
                  operations:
                    create:
                      inputs: { port: 80 }
    "});
    let derived = indoc! {"
        daemon_type:
            derived_from: Daemon
            interfaces:
              Standard:
                operations:
                  create:
                    implementation: create.yaml
                    inputs:
                      port: { required: true }
    "};
    assert_contains(&text, &[derived, "type: daemon_type"]);
}

#[test]
fn storage_is_spelt_for_the_target() {
    let service =
        "service_template:\n  node_templates:\n    disk: { type: Storage.BlockStorage, properties: { size: 1 GB } }\n";
    let text_for = |target: &str| {
        let export = export(service, &[("tela.yaml", &format!("tela: 1\ntarget: {target}\n"))]);
        assert_eq!([export.meaning_changes, export.errors], [[], []]);
        export.source.text().to_owned()
    };
    assert_contains(
        &text_for("xopera"),
        &["type: tosca.nodes.Storage.BlockStorage", "name: disk"],
    );
    assert_contains(
        &text_for("tosca-parser"),
        &["type: BlockStorage, properties: { size: 1 GB }"],
    );
}

#[test]
fn the_file_of_inputs_asks_only_for_what_has_no_default() {
    let service = indoc! {r#"
        service_template:
          inputs:
            "on": { type: string, description: "One line.\nx: 1" }
            port: { type: integer, default: 80 }
          node_templates:
            vm: { type: Compute }
    "#};
    assert_eq!(
        export(service, &[]).inputs_file.unwrap(),
        "# Fill in each value that is not a comment.\n\n# One line.\n# x: 1\n'on': ''\n\n# port: 80\n"
    );
}

#[test]
fn a_comparison_with_its_constant_first_and_an_escaped_key_keep_their_meaning() {
    let text = exported(indoc! {"
        node_types:
          App:
            derived_from: Root
            properties:
              size: { type: integer, default: 1, validation: { $less_than: [0, $value] } }
              schema: { type: map, entry_schema: string, default: { $$ref: a, title: b } }
        service_template:
          node_templates:
            app: { type: App }
    "});
    assert_contains(&text, &["greater_than: 0", "{ $ref: a, title: b }"]);
}
