//! Two versions of one service.

use tela_core::Analysis;
use tela_core::rehearsal::{Course, Outcome, Scenario};

use super::{SERVICE, lines};
use crate::workbench::Workbench;

fn edited(replacements: &[(&str, &str)]) -> Analysis {
    let edit = |text: &str| {
        replacements
            .iter()
            .fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    };
    Workbench::new(&[
        ("main.yaml", &edit(SERVICE)),
        ("install.sh", &edit("apt install nginx\n")),
    ])
    .analyse()
}

fn differences(replacements: &[(&str, &str)]) -> Vec<String> {
    lines(&edited(replacements).diff(&edited(&[])))
}

#[test]
fn formatting_and_notation_do_not_count() {
    let same = [
        ("\n", "\r\n"),
        ("tosca.nodes.Compute", "Compute"),
        (
            "- host: vm",
            "- host: { node: 'vm', relationship: HostedOn }  # now in full",
        ),
        (
            "create: install.sh",
            "create: { implementation: { primary: ./install.sh } }",
        ),
        (
            "limits: { idle: 5 }",
            "limits: { open: 10, idle: 0x5 }\r\n        mode: fast",
        ),
        ("get_input: port", "get_input: [port]"),
        ("port: { type: integer,", "port: { type: integer, required: true,"),
        ("description: The site.", "description: >\r\n        The site."),
    ];
    assert_eq!(differences(&same), [""; 0]);
}

#[test]
fn a_change_is_listed_where_it_is_made_and_where_it_gives_a_node_another_value() {
    assert_eq!(
        differences(&[("default: 80", "default: 8080")]),
        ["changed input port; default: 80 to 8080"]
    );
    assert_eq!(
        differences(&[("The site.", "Ours.")]),
        ["changed node site; description: The site. to Ours."]
    );
    assert_eq!(
        differences(&[("default: 10", "default: 20")]),
        [
            "changed data type Limits; open › default: 10 to 20",
            "changed node site; limits › open: 10 to 20"
        ]
    );
    let diff = edited(&[("nginx", "caddy")]).diff(&edited(&[]));
    assert_eq!(
        lines(&diff),
        ["changed file install.sh; line 1: apt install nginx to apt install caddy"]
    );
    assert_eq!(Vec::from_iter(&diff.affected_nodes), ["site"]);
}

#[test]
fn a_rename_is_one_difference_with_the_other_changes_under_it() {
    assert_eq!(differences(&[("vm", "box")]), ["renamed node vm to box"]);
    assert_eq!(
        differences(&[("    site:", "    www:"), ("idle: 5", "idle: 6")]),
        ["renamed node site to www; limits › idle: 5 to 6"]
    );
    assert_eq!(
        differences(&[("port", "listen"), ("Site", "Page")]),
        ["renamed node type Site to Page", "renamed input port to listen"]
    );
    assert_eq!(
        differences(&[("url:", "address:")]),
        ["changed node type Site; renamed property: url to address"]
    );
}

#[test]
fn relationships_are_told_apart_by_their_ends() {
    let with = |requirements: &str| {
        let nodes = "    a: { type: Compute }\n    b: { type: Compute }\n    vm:";
        edited(&[
            ("    vm:", nodes),
            ("- host: vm", &requirements.replace(';', "\n        -")),
        ])
    };
    let both = with("- host: vm; dependency: a; dependency: b");
    assert_eq!(
        lines(&with("- dependency: b; dependency: a; host: vm").diff(&both)),
        [""; 0]
    );
    assert_eq!(
        lines(&with("- dependency: b").diff(&both)),
        [
            "removed relationship site › dependency → a",
            "removed relationship site › host → vm"
        ]
    );
}

#[test]
fn what_the_reader_passes_over_is_still_a_difference() {
    let broken = |count: &str| edited(&[("    vm: {", &format!("    odd: [{count}]\n    vm: {{"))]);
    assert_eq!(
        lines(&broken("2").diff(&broken("1"))),
        ["changed file main.yaml; line 15:     odd: [1] to     odd: [2]"]
    );
    assert_eq!(differences(&[("inputs:", "inputs: [")]).len(), 1);
}

#[test]
fn an_update_applies_only_the_nodes_whose_values_come_out_otherwise() {
    let applied = |replacement: (&str, &str)| {
        let mut scenario = Scenario::default();
        scenario.course = Course::Update;
        let node_outcomes = edited(&[replacement])
            .rehearse(&scenario, Some(&edited(&[])))
            .node_outcomes
            .into_iter();
        Vec::from_iter(
            node_outcomes
                .filter(|node_outcome| node_outcome.outcome == Outcome::Applied)
                .map(|node_outcome| node_outcome.reason),
        )
    };
    assert_eq!(applied(("default: 80", "default: 8080")), ["`url` changed"]);
    assert_eq!(applied(("default: 10", "default: 20")), ["`limits › open` changed"]);
    assert_eq!(applied(("nginx", "caddy")), ["`Standard.create › install.sh` changed"]);
    assert_eq!(applied(("The site.", "Ours.")), [""; 0]);
    assert_eq!(applied(("{ get_input: port }", "80")), [""; 0]);
}
