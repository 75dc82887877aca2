//! Giving each open mandatory requirement a target: a node that fits, or a chain of new ones.

use tela_core::{Edit, ProposedTarget, TargetChoice};

use crate::harness::{HEADER_1_3, HEADER_2_0, TestProject, assert_contains, edges, node_names, service_file};

fn with_nodes(nodes: &str) -> TestProject {
    TestProject::with_main(&format!("{HEADER_1_3}topology_template:\n  node_templates:\n{nodes}"))
}

fn host_of(node: &str, target: ProposedTarget) -> TargetChoice {
    TargetChoice {
        node: node.into(),
        requirement: "host".into(),
        occurrence: 0,
        target,
    }
}

#[test]
fn a_chain_of_new_nodes_is_added_and_then_shared() {
    let mut project = with_nodes("    shop: { type: WebApplication }  # ours\n    dbms: { type: DBMS }\n");
    project.edit(&Edit::Complete(Vec::new()));
    let analysis = project.analyse();
    assert_eq!(
        edges(&analysis),
        ["shop host web_server", "dbms host compute", "web_server host compute"]
    );
    assert_eq!(analysis.topology_completion(&[]).proposals, []);
    assert_contains(project.text("main.yaml"), &["# ours"]);
    project.assert_no_errors("main.yaml");
}

#[test]
fn a_node_that_fits_is_preferred_and_the_user_can_choose_otherwise() {
    let completed = |choices: Vec<TargetChoice>| {
        let mut project = with_nodes("    a: { type: DBMS }\n    b: { type: DBMS }\n    vm: { type: Compute }\n");
        project.edit(&Edit::Complete(choices));
        edges(&project.analyse())
    };
    assert_eq!(completed(Vec::new()), ["a host vm", "b host vm"]);

    let options = with_nodes("    a: { type: DBMS }\n")
        .analyse()
        .topology_completion(&[])
        .proposals
        .remove(0)
        .options;
    let choices = vec![host_of("a", ProposedTarget::Nothing), host_of("b", options[0].clone())];
    assert_eq!(completed(choices), ["b host compute"]);
}

#[test]
fn an_assignment_that_names_only_a_type_gets_its_target() {
    let mut project = TestProject::with_main(&service_file(
        "node_templates:\n  app: { type: App, requirements: [host: { node: Machine }] }",
    ));
    project.edit(&Edit::Complete(Vec::new()));
    assert_eq!(edges(&project.analyse()), ["app host machine"]);
    project.assert_no_errors("main.yaml");
}

#[test]
fn a_filter_leaves_the_target_to_deployment() {
    let filter = "{ node_filter: { capabilities: [host: { properties: [num_cpus: { equal: 2 }] }] } }";
    let project = with_nodes(&format!("    a: {{ type: DBMS, requirements: [host: {filter}] }}\n"));
    let proposals = project.analyse().topology_completion(&[]).proposals;
    assert_eq!(
        Vec::from_iter(proposals.into_iter().map(|proposal| proposal.choice)),
        [host_of("a", ProposedTarget::Nothing)]
    );
}

#[test]
fn a_type_that_needs_its_own_kind_ends_the_chain() {
    let mut project = TestProject::with_main(&format!(
        "{HEADER_2_0}capability_types: {{ Peer: {{}} }}\nrelationship_types: {{ Knows: {{}} }}\nnode_types:\n  Link:\n    \
         capabilities: {{ peer: Peer }}\n    requirements: [next: {{ capability: Peer, relationship: Knows, count_range: [1, 1] }}]\n\
         service_template:\n  node_templates:\n    first: {{ type: Link }}\n"
    ));
    project.edit(&Edit::Complete(Vec::new()));
    assert_eq!(node_names(&project.analyse()), ["first", "link"]);
}
