//! After an edit, a workspace checks only what the edit can reach, and reports the same as a fresh analysis.

use std::fmt::Write;

use indoc::indoc;
use tela_core::{OpenService, Project, ServiceReport, Workspace};

use crate::harness::SeededRng;
use crate::harness::typing::{Tally, compare_runs_of_edits};

/// The parts of a random service. In each, `NODE` stands for any node, and `EARLIER` for one above the present one.
struct Parts {
    header: &'static str,
    types: &'static [&'static str],
    /// Each of these is rarely at fault, so that most templates are left out of an excerpt.
    properties: &'static [&'static str],
    requirements: &'static [&'static str],
    other_keynames: &'static [&'static str],
    sections: &'static [&'static str],
}

const SIMPLE_PROFILE: Parts = Parts {
    header: indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        imports: [library.yaml]
        dsl_definitions:
          shared: &shared { get_property: [n3, port] }
        capability_types:
          Slot: { derived_from: tosca.capabilities.Root }
          Licence:
            derived_from: tosca.capabilities.Root
            properties: { key: { type: string } }
        node_types:
          Part:
            derived_from: tosca.nodes.Root
            properties:
              port: { type: integer, default: 1, constraints: [less_than: 50] }
              label: { type: string, required: false }
            attributes: { address: { type: string } }
            capabilities:
              slot: { type: Slot, occurrences: [0, 1] }
            requirements:
            - host: { capability: Node, relationship: HostedOn, occurrences: [0, 1] }
            - link: { capability: Node, relationship: ConnectsTo, occurrences: [0, 2] }
            - slot: { capability: Slot, occurrences: [0, 1] }
          Proxy:
            derived_from: Part
            properties:
              port: { default: { get_property: [SELF, link, port] } }
          Paid:
            derived_from: Part
            capabilities: { licence: Licence }
        topology_template:
          inputs:
            size: { type: integer, default: 7 }
            site: { type: string, default: north }
          node_templates:
    "},
    types: &[
        "type: Part",
        "type: Part",
        "type: Part",
        "type: Part",
        "type: Part",
        "type: Proxy",
        "type: Paid",
        "copy: EARLIER",
    ],
    properties: &[
        "port: 5",
        "port: 40",
        "port: { get_input: size }",
        "port: { get_property: [EARLIER, port] }",
        "port: { get_property: [HOST, port] }",
        "port: { get_property: [EARLIER, host, port] }",
        "port: *shared",
        "label: { get_attribute: [HOST, address] }",
        "label: { get_attribute: [EARLIER, address] }",
        "label: { get_input: site }",
    ],
    requirements: &[
        "host: EARLIER",
        "host: EARLIER",
        "dependency: EARLIER",
        "link: NODE",
        "slot: EARLIER",
        "link: { node: EARLIER, node_filter: { properties: [port: { less_than: 30 }] } }",
    ],
    other_keynames: &[
        "interfaces: { Standard: { create: { inputs: { peer: { get_attribute: [NODE, address] } } } } }",
        "directives: [substitute]",
        "description: |\n        two\n        lines",
        "artifacts: { tool: { type: tosca.artifacts.File, file: { $vendor: 1 } } }",
    ],
    sections: &[
        "  outputs:\n    first: { value: { get_property: [NODE, host, port] } }\n    second: { value: { get_input: size } }",
        "  groups:\n    front: { type: tosca.groups.Root, members: [NODE, NODE] }",
        "  policies:\n  - spread: { type: tosca.policies.Placement, targets: [NODE] }",
        "  workflows:\n    dump:\n      steps:\n        one: { target: NODE, activities: [call_operation: Standard.stop] }",
    ],
};

const TOSCA_2: Parts = Parts {
    header: indoc! {"
        tosca_definitions_version: tosca_2_0
        capability_types:
          Room:
            properties: { seats: { type: integer, default: 4 } }
        relationship_types:
          DependsOn: {}
          Link: {}
        node_types:
          Part:
            properties:
              port: { type: integer, default: 1, validation: { $less_than: [$value, 50] } }
              label: { type: string, required: false }
            attributes: { address: { type: string } }
            capabilities: { room: Room }
            requirements:
            - needs: { capability: Room, relationship: DependsOn }
            - link:
                capability: Room
                relationship: Link
                node_filter: { $less_than: [{ $get_property: [SELF, TARGET, port] }, 45] }
        service_template:
          inputs:
            size: { type: integer, default: 7 }
            site: { type: string, default: north }
          node_templates:
    "},
    types: &[
        "type: Part",
        "type: Part",
        "type: Part",
        "type: Part",
        "type: Part",
        "type: Part",
        "copy: EARLIER",
    ],
    properties: &[
        "port: 5",
        "port: 48",
        "port: { $get_input: size }",
        "port: { $sum: [{ $get_property: [EARLIER, port] }, 10] }",
        "port: { $get_property: [SELF, RELATIONSHIP, needs, 0, TARGET, RELATIONSHIP, needs, 0, TARGET, port] }",
        "label: { $get_attribute: [SELF, RELATIONSHIP, needs, 0, TARGET, address] }",
        "label: { $get_attribute: [EARLIER, address] }",
        "label: { $vendor: 1 }",
    ],
    requirements: &[
        "needs: EARLIER",
        "needs: EARLIER",
        "needs: [EARLIER, 0]",
        "link: NODE",
        "needs: { node: EARLIER, allocation: { seats: 3 } }",
    ],
    other_keynames: &[
        "count: 2",
        "count: 0",
        "directives: [select]\n      node_filter: { $equal: [{ $get_property: [NODE, port] }, 5] }",
        "description: { $get_artifact: [SELF, RELATIONSHIP, needs, TARGET, RELATIONSHIP, needs, TARGET, tool] }",
    ],
    sections: &["  outputs:\n    first: { value: { $get_property: [NODE, port] } }"],
};

/// One of its types has a mistake, which is a problem of a service only while the service uses that type.
const LIBRARY: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      Paid2: { derived_from: Missing }
"};

/// Each kind of demand, for few enough nodes that most templates stay out of an excerpt.
const HOUSE_RULES: &str = indoc! {"
    tela: 1
    house_rules:
      placed: { for: Paid, has_policy: tosca.policies.Root }
      labels: { for: Proxy, not_literal: [label] }
      links: { for: Part, not_connected_to: Paid, via: ConnectsTo }
      ports: { for: ConnectsTo, holds: { $less_than: [{ $get_property: [SELF, TARGET, port] }, 5] } }
"};

fn random_service(parts: &Parts, rng: &mut SeededRng) -> String {
    const NODES: usize = 24;
    let mut text = parts.header.to_owned() + "    n0:\n      type: Part\n";
    let mut add_line = |indent: usize, choices: &[&str], present: usize, rng: &mut SeededRng| {
        let mut line = rng.pick(choices).to_owned();
        for (word, limit) in [("NODE", NODES), ("EARLIER", present)] {
            while line.contains(word) {
                line = line.replacen(word, &format!("n{}", rng.below(limit)), 1);
            }
        }
        writeln!(text, "{:indent$}{line}", "").unwrap();
    };

    for node in 1..NODES {
        add_line(4, &[&format!("n{node}:")], node, rng);
        add_line(6, parts.types, node, rng);
        for (keyname, choices, prefix) in [
            ("properties:", parts.properties, ""),
            ("requirements:", parts.requirements, "- "),
        ] {
            if rng.below(3) > 0 {
                add_line(6, &[keyname], node, rng);
                add_line(8, &[&format!("{prefix}{}", rng.pick(choices))], node, rng);
            }
        }
        if rng.below(10) == 0 {
            add_line(6, parts.other_keynames, node, rng);
        }
    }
    for section in parts.sections {
        if rng.below(2) == 0 {
            add_line(0, &[section], NODES, rng);
        }
    }
    text
}

fn project_with_main(text: &str) -> Project {
    let mut project = Project::new();
    project.insert("main.yaml", text);
    project.insert("library.yaml", LIBRARY);
    project
}

#[test]
fn after_any_run_of_edits_the_report_is_that_of_a_fresh_analysis() {
    let mut rng = SeededRng::new();
    let mut tally = Tally::default();
    for round in 0..60 {
        let mut text = random_service([&SIMPLE_PROFILE, &TOSCA_2][round % 2], &mut rng);
        if round % 7 == 0 {
            text = text.replace('\n', "\r\n");
        }
        let mut project = project_with_main(&text);
        project.set_strict(round % 5 == 0);
        if round % 3 == 0 {
            project.insert("tela.yaml", HOUSE_RULES);
        }
        compare_runs_of_edits(&project, "main.yaml", 4, &mut rng, &mut tally);
    }
    assert!(tally.incremental * 4 > tally.edits, "{tally:?}");
}

/// A chain of a thousand nodes, in which each depends on the one before.
fn long_chain() -> String {
    let mut text = SIMPLE_PROFILE.header.to_owned() + "    n0:\n      type: Part\n";
    for node in 1..1000 {
        let previous = node - 1;
        write!(
            text,
            "    n{node}:\n      type: Part\n      requirements:\n      - dependency: n{previous}\n"
        )
        .unwrap();
    }
    text
}

fn report_after(text: &str, old: &str, new: &str) -> ServiceReport {
    let open = OpenService::new("main.yaml");
    let mut workspace = Workspace::new(project_with_main(text));
    workspace.report(&open);
    workspace.tidy_up();
    workspace.set_file("main.yaml", text.replacen(old, new, 1).as_str().into());
    workspace.report(&open).unwrap()
}

fn errors(report: &ServiceReport) -> Vec<String> {
    let errors = report.problems.iter().filter(|problem| problem.rule != "library");
    errors
        .map(|problem| format!("{} | {}", problem.message, problem.help.as_deref().unwrap_or_default()))
        .collect()
}

fn problem_count(report: &ServiceReport, rule: &str) -> usize {
    report.problems.iter().filter(|problem| problem.rule == rule).count()
}

#[test]
fn a_misspelt_name_is_found_among_a_few_templates_and_gets_a_suggestion_from_all() {
    let report = report_after(&long_chain(), "dependency: n499\n", "dependency: n777x\n");
    assert_eq!(
        errors(&report),
        ["there is no node template `n777x` | did you mean `n777`?"]
    );
    assert!(report.templates_read < 10, "{}", report.templates_read);
}

#[test]
fn a_half_typed_line_is_found_among_a_few_templates() {
    let report = report_after(&long_chain(), "dependency: n499\n", "dependency: n499\n      prop\n");
    assert_eq!(problem_count(&report, "yaml-syntax"), 1);
    assert!(report.templates_read < 10, "{}", report.templates_read);
}

#[test]
fn a_node_that_loses_its_policy_breaks_a_house_rule_although_it_is_not_edited() {
    let text = long_chain().replace("n7:\n      type: Part", "n7:\n      type: Paid")
        + "  policies:\n  - near: { type: tosca.policies.Placement, targets: [n7] }\n";
    let text = text.replace("{ key: { type: string } }", "{}");
    let open = OpenService::new("main.yaml");
    let mut workspace = Workspace::new(project_with_main(&text));
    workspace.set_file("tela.yaml", HOUSE_RULES.into());
    assert_eq!(problem_count(&workspace.report(&open).unwrap(), "placed"), 0);
    workspace.tidy_up();

    workspace.set_file("main.yaml", text.replace("[n7]", "[n8]").as_str().into());
    let report = workspace.report(&open).unwrap();
    assert_eq!(problem_count(&report, "placed"), 1);
    assert!(report.templates_read < 10, "{}", report.templates_read);
}

#[test]
fn a_new_cycle_is_found_although_most_of_it_is_not_edited() {
    let report = report_after(&long_chain(), "dependency: n499\n", "dependency: n520\n");
    assert_eq!(problem_count(&report, "dependency-cycle"), 1);
    assert!(report.templates_read < 40, "{}", report.templates_read);
}

#[test]
fn an_edit_of_a_type_checks_every_template() {
    let report = report_after(
        &long_chain(),
        "label: { type: string, required: false }",
        "label: { type: string }",
    );
    assert_eq!(errors(&report).len(), 1000);
}
