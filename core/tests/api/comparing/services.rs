//! Comparing two versions of one service.

use indoc::indoc;
use tela_core::Analysis;
use tela_core::rehearsal::{Outcome, Scenario, ScenarioKind};

use super::{describe, replace_in_all};
use crate::harness::{NONE, Replacements, TestProject};

const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    data_types:
      Limits: { properties: { open: { type: integer, default: 10 }, idle: { type: integer } } }
    node_types:
      Site:
        derived_from: tosca.nodes.SoftwareComponent
        properties:
          url: { type: string }
          limits: { type: Limits }
          mode: { type: string, default: fast }
    topology_template:
      inputs:
        port: { type: integer, default: 80 }
      node_templates:
        vm: { type: tosca.nodes.Compute }
        site:
          type: Site
          description: The site.
          properties:
            url: { concat: [{ get_attribute: [vm, public_address] }, ':', { get_input: port }] }
            limits: { idle: 5 }
          requirements:
            - host: vm
          interfaces: { Standard: { operations: { create: install.sh } } }
"};

/// [`SERVICE`] with its script, after some replacements in both.
fn edited(replacements: Replacements) -> Analysis {
    let mut texts = [SERVICE, "apt install nginx\n"].map(str::to_owned);
    replace_in_all(&mut texts, replacements);
    TestProject::new(&[("main.yaml", &texts[0]), ("install.sh", &texts[1])]).analyse()
}

/// How the service differs from the original after some replacements.
fn differences(replacements: Replacements) -> Vec<String> {
    describe(&edited(replacements).diff(&edited(&[])))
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
    assert_eq!(differences(&same), NONE);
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
        describe(&diff),
        ["changed file install.sh; line 1: apt install nginx to apt install caddy"]
    );
    assert_eq!(diff.affected_nodes.iter().collect::<Vec<_>>(), ["site"]);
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
    // The requirements of `site` are given with `;` between them.
    let with = |requirements: &str| {
        let nodes = "    a: { type: Compute }\n    b: { type: Compute }\n    vm:";
        edited(&[
            ("    vm:", nodes),
            ("- host: vm", &requirements.replace(';', "\n        -")),
        ])
    };
    let both = with("- host: vm; dependency: a; dependency: b");
    assert_eq!(
        describe(&with("- dependency: b; dependency: a; host: vm").diff(&both)),
        NONE
    );
    assert_eq!(
        describe(&with("- dependency: b").diff(&both)),
        [
            "removed relationship site › dependency → a",
            "removed relationship site › host → vm"
        ]
    );
}

#[test]
fn a_change_in_text_that_cannot_be_read_as_tosca_is_listed_by_line() {
    let broken = |count: &str| edited(&[("    vm: {", &format!("    odd: [{count}]\n    vm: {{"))]);
    assert_eq!(
        describe(&broken("2").diff(&broken("1"))),
        ["changed file main.yaml; line 15:     odd: [1] to     odd: [2]"]
    );
    assert_eq!(
        differences(&[("inputs:", "inputs: [")]),
        ["changed file main.yaml; line 12:   inputs: to   inputs: ["]
    );
}

#[test]
fn an_update_applies_only_the_nodes_whose_resolved_values_differ() {
    let reasons_to_apply = |replacement: (&str, &str)| -> Vec<String> {
        let update = Scenario {
            kind: ScenarioKind::Update,
            ..Scenario::default()
        };
        let outcomes = edited(&[replacement])
            .rehearse(&update, Some(&edited(&[])))
            .node_outcomes;
        outcomes
            .into_iter()
            .filter(|node| node.outcome == Outcome::Applied)
            .map(|node| node.reason)
            .collect()
    };
    assert_eq!(reasons_to_apply(("default: 80", "default: 8080")), ["`url` changed"]);
    assert_eq!(
        reasons_to_apply(("default: 10", "default: 20")),
        ["`limits › open` changed"]
    );
    assert_eq!(
        reasons_to_apply(("nginx", "caddy")),
        ["`Standard.create › install.sh` changed"]
    );
    assert_eq!(reasons_to_apply(("The site.", "Ours.")), NONE);
    assert_eq!(reasons_to_apply(("{ get_input: port }", "80")), NONE);
}
