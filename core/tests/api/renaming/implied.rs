//! What a likeness of names implied is written out.

use indoc::indoc;
use tela_core::{MemberKind, NameKind};

use super::{bench, member, named, refusal};

const TYPES: &str = indoc! {"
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
const INNER: &str = indoc! {"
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
const FILES: [(&str, &str); 3] = [("inner.yaml", INNER), ("main.yaml", MAIN), ("types.yaml", TYPES)];

#[test]
fn a_mapping_by_name_is_written_out_when_either_end_is_renamed() {
    let renames = [
        (
            named(NameKind::Input, "cpus", "cores"),
            "properties:\n      cpus: [cores]",
        ),
        (
            named(NameKind::Output, "url", "address"),
            "attributes:\n      url: [address]",
        ),
        (
            member(MemberKind::Property, "Svc/cpus", "cores"),
            "properties:\n      cores: [cpus]",
        ),
        (
            member(MemberKind::Attribute, "Svc/url", "address"),
            "attributes:\n      address: [url]",
        ),
    ];
    for (edit, mapping) in renames {
        let mut bench = bench(&FILES);
        assert!(bench.edit(&edit).contains("Wrote out the mapping of the"));
        assert!(
            bench.text("inner.yaml").contains(mapping),
            "{}",
            bench.text("inner.yaml")
        );
        bench.entry = "main.yaml".into();
        let flat = bench.flatten().source;
        assert!(
            flat.text().contains("num_cpus: 8") && flat.text().contains("public_address"),
            "{}",
            flat.text()
        );
    }
}

#[test]
fn a_rename_may_not_make_a_mapping_by_name() {
    assert_eq!(
        refusal(&FILES, &member(MemberKind::Property, "Svc/cpus", "spare")),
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
    let mut bench = bench(&[("main.yaml", main)]);
    bench.edit(&member(MemberKind::Requirement, "Client/admin", "door"));
    let text = bench.text("main.yaml");
    assert!(
        text.ends_with("- door: { node: server, capability: admin }  # the back door\n"),
        "{text}"
    );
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
    let mut bench = bench(&[("main.yaml", main)]);
    assert!(
        bench
            .edit(&member(MemberKind::Property, "A/port", "listen"))
            .contains("Wrote out the aliases")
    );
    let expected = main
        .replacen("port", "listen", 1)
        .replace("{ port: 1 }", "{ listen: 1 }")
        .replace("*shared", "{ port: 1 }");
    assert_eq!(bench.text("main.yaml"), expected);
}
