//! A rename that cannot keep the meaning is refused, with the place and the reason.

use indoc::indoc;
use tela_core::{MemberKind, NameKind};

use super::meaning_refusal;
use crate::harness::{TestProject, assert_starts_with, rename, rename_member, rename_type};

#[test]
fn an_input_may_not_take_the_name_of_one_that_a_workflow_has() {
    let main = indoc! {"
        tosca_definitions_version: tosca_2_0
        interface_types: { I: { operations: { up: { inputs: { total: { type: integer } } } } } }
        node_types: { A: { interfaces: { i: { type: I } } } }
        service_template:
          inputs: { size: { type: integer, default: 1 } }
          node_templates: { a: { type: A } }
          workflows:
            w:
              inputs: { step: { type: integer } }
              steps:
                s:
                  target: a
                  activities:
                    - call_operation: { operation: i.up, inputs: { total: { $get_input: size } } }
    "};
    assert_eq!(
        meaning_refusal(&[("main.yaml", main)], &rename(NameKind::Input, "size", "step")),
        "main.yaml:14: `step` here would mean the `step` in line 9"
    );
}

/// `Web` and `Mail` each define a `port` of their own, which a default in their common parent reads.
const SIBLING_TYPES: &str = indoc! {"
    tosca_definitions_version: tosca_2_0
    node_types:
      Base:
        properties:
          size: { type: integer, default: 1 }
          shown: { type: integer, default: { $get_property: [SELF, port] } }
      Web: { derived_from: Base, properties: { port: { type: integer, default: 80 } } }
      Mail: { derived_from: Base, properties: { port: { type: integer, default: 25 }, queue: { type: integer } } }
"};

#[test]
fn a_member_may_not_become_a_refinement_or_get_one() {
    let files = [("main.yaml", SIBLING_TYPES)];
    assert_eq!(
        meaning_refusal(&files, &rename_member(MemberKind::Property, "Mail/queue", "size")),
        "main.yaml:8: `size` would refine the `size` in line 5"
    );
    assert_eq!(
        meaning_refusal(&files, &rename_member(MemberKind::Property, "Base/size", "queue")),
        "main.yaml:8: `queue` here stands for something else, and would come to mean what is renamed"
    );
}

#[test]
fn a_path_that_reads_two_different_properties_stops_a_rename_of_either() {
    assert_eq!(
        meaning_refusal(
            &[("main.yaml", SIBLING_TYPES)],
            &rename_member(MemberKind::Property, "Web/port", "listen")
        ),
        "main.yaml:6: `port` here also stands for the `port` in line 8"
    );
}

#[test]
fn a_rename_may_not_change_another_service_through_a_shared_file() {
    let types = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          App: { properties: { port: { type: integer, default: { get_input: port } } } }
    "};
    let service = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        imports: [types.yaml]
        topology_template:
          inputs: { port: { type: integer, default: 1 } }
          node_templates: { app: { type: App } }
    "};
    let files = [("a.yaml", service), ("b.yaml", service), ("types.yaml", types)];
    let refusal = meaning_refusal(&files, &rename(NameKind::Input, "port", "listen"));
    assert_starts_with(
        &refusal,
        "b.yaml:5: in the node `app`, `properties › port` would change",
    );
}

#[test]
fn a_rename_may_not_disconnect_an_implementation_that_has_its_own_copy_of_the_type() {
    let types = "tosca_definitions_version: tosca_2_0\nnode_types: { Shop: {}, Part: {} }\n";
    let main =
        format!("{types}service_template:\n  node_templates:\n    s: {{ type: Shop, directives: [substitute] }}\n");
    let inner = format!(
        "{types}service_template:\n  substitution_mappings: {{ node_type: Shop }}\n  node_templates: {{ p: {{ type: Part }} }}\n"
    );
    assert_eq!(
        meaning_refusal(
            &[("main.yaml", &main), ("inner.yaml", &inner)],
            &rename_type("Shop", "Store")
        ),
        "main.yaml:5: `inner.yaml` would no longer implement `s`"
    );
}

#[test]
fn a_node_may_take_a_name_that_an_unresolved_reference_uses() {
    let main = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        topology_template:
          node_templates:
            compute: { type: Compute }
            web: { type: WebServer, requirements: [host: vm] }
    "};
    let mut project = TestProject::with_main(main);
    assert_eq!(
        project.edit(&rename(NameKind::Node, "compute", "vm")),
        "What named `vm` and led nowhere now leads to it."
    );
    assert_eq!(project.text("main.yaml"), main.replace("compute:", "vm:"));
    project.assert_no_errors("main.yaml");
}
