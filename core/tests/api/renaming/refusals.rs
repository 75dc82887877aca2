//! Renames that cannot keep the meaning say where and why.

use indoc::indoc;
use tela_core::{MemberKind, NameKind};

use super::{bench, member, named, of_type, refusal};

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
        refusal(&[("main.yaml", main)], &named(NameKind::Input, "size", "step")),
        "main.yaml:14: `step` here would mean the `step` in line 9"
    );
}

const FAMILY: &str = indoc! {"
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
    let files = [("main.yaml", FAMILY)];
    assert_eq!(
        refusal(&files, &member(MemberKind::Property, "Mail/queue", "size")),
        "main.yaml:8: `size` would refine the `size` in line 5"
    );
    assert_eq!(
        refusal(&files, &member(MemberKind::Property, "Base/size", "queue")),
        "main.yaml:8: `queue` here stands for something else, and would come to mean what is renamed"
    );
}

#[test]
fn a_path_that_serves_two_definitions_cannot_follow_one() {
    assert_eq!(
        refusal(
            &[("main.yaml", FAMILY)],
            &member(MemberKind::Property, "Web/port", "listen")
        ),
        "main.yaml:6: `port` here also stands for the `port` in line 8"
    );
}

#[test]
fn another_service_that_shares_a_changed_file_keeps_its_meaning() {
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
    let refusal = refusal(&files, &named(NameKind::Input, "port", "listen"));
    assert!(
        refusal.starts_with("b.yaml:5: in the node `app`, `properties › port` would change"),
        "{refusal}"
    );
}

#[test]
fn an_implementation_with_its_own_copy_of_the_type_is_not_lost() {
    let types = "tosca_definitions_version: tosca_2_0\nnode_types: { Shop: {}, Part: {} }\n";
    let main =
        format!("{types}service_template:\n  node_templates:\n    s: {{ type: Shop, directives: [substitute] }}\n");
    let inner = format!(
        "{types}service_template:\n  substitution_mappings: {{ node_type: Shop }}\n  node_templates: {{ p: {{ type: Part }} }}\n"
    );
    assert_eq!(
        refusal(
            &[("main.yaml", &main), ("inner.yaml", &inner)],
            &of_type("Shop", "Store")
        ),
        "main.yaml:5: `inner.yaml` would no longer implement `s`"
    );
}

#[test]
fn a_node_may_take_a_name_that_led_nowhere() {
    let main = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        topology_template:
          node_templates:
            compute: { type: Compute }
            web: { type: WebServer, requirements: [host: vm] }
    "};
    let mut bench = bench(&[("main.yaml", main)]);
    assert_eq!(
        bench.edit(&named(NameKind::Node, "compute", "vm")),
        "What named `vm` and led nowhere now leads to it."
    );
    assert_eq!(bench.errors("main.yaml"), [""; 0]);
}
