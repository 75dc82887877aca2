//! Services that extend other services, which they name in `metadata.parents`.

use indoc::indoc;
use tela_core::{Edit, NameKind, Reach};

use super::{edited, problems};
use crate::harness::{
    NONE, add_node, analyse_files, assert_contains, connect, edges, extract, node, node_names, relationship, rename,
    strings,
};

const BASE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_0
    topology_template:
      inputs:
        label: { type: string, default: demo }
      node_templates:
        compute: { type: tosca.nodes.Compute }
        server:
          type: tosca.nodes.WebServer
          requirements: [host: compute]
"};
const ADDON: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_0
    metadata:
      parents: base.yaml
    topology_template:
      node_templates:
        agent:
          type: tosca.nodes.SoftwareComponent
          requirements:
            - host: compute
      outputs:
        url: { value: { concat: [get_input: label, get_attribute: [compute, public_address, 0]] } }
"};

#[test]
fn a_template_has_the_nodes_and_inputs_of_its_parent() {
    let analysis = analyse_files(&[("addon.yaml", ADDON), ("base.yaml", BASE)]);
    assert_eq!(problems(&analysis), NONE);
    let nodes: Vec<_> = analysis
        .graph()
        .unwrap()
        .nodes
        .into_iter()
        .map(|node| (node.name, node.parent))
        .collect();
    let inherited = |name: &str| (name.to_owned(), Some("base.yaml".to_owned()));
    assert_eq!(
        nodes,
        [("agent".to_owned(), None), inherited("compute"), inherited("server")]
    );
    assert_eq!(edges(&analysis), ["agent host compute", "server host compute"]);
}

#[test]
fn a_missing_parent_is_one_warning() {
    let alone = problems(&analyse_files(&[("addon.yaml", ADDON)]));
    assert_eq!(
        alone,
        [
            "addon.yaml:3 Warning missing-import: the parent `base.yaml` is missing, so what this service takes from it is not checked"
        ]
    );
}

#[test]
fn services_that_are_parents_of_each_other_have_each_node_once() {
    let looped = BASE.replace(
        "topology_template:",
        "metadata: { parents: addon.yaml }\ntopology_template:",
    );
    let analysis = analyse_files(&[("addon.yaml", ADDON), ("base.yaml", &looped)]);
    assert_eq!(node_names(&analysis), ["agent", "compute", "server"]);
}

#[test]
fn the_nodes_of_a_parent_can_be_targets_but_do_not_change() {
    let analysis = analyse_files(&[("addon.yaml", ADDON), ("base.yaml", BASE)]);
    let connected = edited(&analysis, connect("agent", "dependency", "server"));
    assert_eq!(
        connected,
        ADDON.replace("host: compute\n", "host: compute\n        - dependency: server\n")
    );
    let added = edited(&analysis, add_node("tosca.nodes.Compute"));
    assert_contains(&added, &["    compute_2:\n"]);
    for edit in [
        connect("server", "dependency", "agent"),
        Edit::Delete(vec![node("server")]),
        Edit::Delete(vec![relationship("server", 0)]),
        Edit::Duplicate(strings(&["server"])),
        rename(NameKind::Node, "server", "web"),
        Edit::ChangeType {
            node: "server".into(),
            node_type: "tosca.nodes.DBMS".into(),
        },
        extract(&["server"], "web"),
    ] {
        let refusal = analysis.edit(&edit, Reach::All).unwrap_err().to_string();
        assert_eq!(
            refusal, "`server` comes from `base.yaml`; open that file to change it",
            "{edit:?}"
        );
    }
}
