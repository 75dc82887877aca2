//! TOSCA connects some things just because their names are equal, such as a property of an abstract node and an input
//! of its implementation. A rename must then write that connection out.

use indoc::indoc;
use tela_core::{MemberKind, NameKind};

use super::meaning_refusal;
use crate::harness::{TestProject, assert_contains, assert_ends_with, rename, rename_member};

const SERVICE_TYPE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      Svc:
        derived_from: tosca.nodes.Root
        properties: { cpus: { type: integer } }
        attributes: { url: { type: string } }
"};
const MAIN: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    imports: [types.yaml, inner.yaml]
    topology_template:
      node_templates:
        s: { type: Svc, directives: [substitute], properties: { cpus: 8 } }
      outputs: { where: { value: { get_attribute: [s, url] } } }
"};
/// It has no mappings: the input `cpus` and the output `url` are mapped by their names.
const IMPLEMENTATION: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    imports: [types.yaml]
    topology_template:
      inputs: { cpus: { type: integer, default: 1 }, spare: { type: integer, default: 2 } }
      substitution_mappings:
        node_type: Svc
      node_templates:
        vm: { type: Compute, capabilities: { host: { properties: { num_cpus: { get_input: cpus } } } } }
      outputs: { url: { value: { get_attribute: [vm, public_address] } } }
"};
const FILES: [(&str, &str); 3] = [
    ("inner.yaml", IMPLEMENTATION),
    ("main.yaml", MAIN),
    ("types.yaml", SERVICE_TYPE),
];

#[test]
fn a_mapping_by_name_is_written_out_when_either_end_is_renamed() {
    let renames = [
        (
            rename(NameKind::Input, "cpus", "cores"),
            "properties:\n      cpus: [cores]",
        ),
        (
            rename(NameKind::Output, "url", "address"),
            "attributes:\n      url: [address]",
        ),
        (
            rename_member(MemberKind::Property, "Svc/cpus", "cores"),
            "properties:\n      cores: [cpus]",
        ),
        (
            rename_member(MemberKind::Attribute, "Svc/url", "address"),
            "attributes:\n      address: [url]",
        ),
    ];
    for (edit, mapping) in renames {
        let mut project = TestProject::new(&FILES);
        assert_contains(&project.edit(&edit), &["Wrote out the mapping of the"]);
        assert_contains(project.text("inner.yaml"), &[mapping]);
        project.entry = "main.yaml".into();
        let flat = project.flatten_and_check().source;
        assert_contains(flat.text(), &["num_cpus: 8", "public_address"]);
    }
}

#[test]
fn a_rename_may_not_create_a_mapping_by_name() {
    assert_eq!(
        meaning_refusal(&FILES, &rename_member(MemberKind::Property, "Svc/cpus", "spare")),
        "inner.yaml:4: the input `spare` would be mapped to the property `spare` of the substituted type, since they \
         would have one name"
    );
}

#[test]
fn a_relationship_keeps_the_capability_that_is_named_like_its_requirement() {
    let main = indoc! {"
        tosca_definitions_version: tosca_2_0
        capability_types: { Http: {} }
        relationship_types: { Uses: {} }
        node_types:
          Server: { capabilities: { public: Http, admin: Http } }
          Client: { requirements: [admin: { capability: Http, relationship: Uses }] }
        service_template:
          node_templates:
            server: { type: Server }
            client:
              type: Client
              requirements:
                - admin: server  # the back door
    "};
    let mut project = TestProject::with_main(main);
    project.edit(&rename_member(MemberKind::Requirement, "Client/admin", "door"));
    let text = project.text("main.yaml");
    assert_ends_with(text, "- door: { node: server, capability: admin }  # the back door\n");
}

#[test]
fn an_anchor_that_also_serves_another_type_is_written_out() {
    let main = indoc! {"
        tosca_definitions_version: tosca_2_0
        node_types:
          A: { properties: { port: { type: integer } } }
          B: { properties: { port: { type: integer } } }
        service_template:
          node_templates:
            a: { type: A, properties: &shared { port: 1 } }
            b: { type: B, properties: *shared }
    "};
    let mut project = TestProject::with_main(main);
    assert_contains(
        &project.edit(&rename_member(MemberKind::Property, "A/port", "listen")),
        &["Wrote out the aliases"],
    );
    let expected = main
        .replacen("port", "listen", 1)
        .replace("{ port: 1 }", "{ listen: 1 }")
        .replace("*shared", "{ port: 1 }");
    assert_eq!(project.text("main.yaml"), expected);
}
