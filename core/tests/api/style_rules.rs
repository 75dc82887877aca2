//! The style rules, which are off by default, and their fixes.

use indoc::indoc;
use tela_core::Edit;

use crate::harness::{TestProject, assert_contains, assert_starts_with, problem_messages, service_file};

#[test]
fn style_rules_are_off_unless_asked_for_and_their_fixes_leave_no_problem() {
    let text = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Site: { derived_from: tosca.nodes.SoftwareComponent }
        topology_template:
          inputs: { port: { type: integer } }
          node_templates:
            vm: { type: tosca.nodes.Compute }
            site:
              type: Site
              requirements: [host: vm]
              interfaces:
                Standard:
                  inputs:
                    PORT: { get_input: port }
                    IP: { get_attribute: [vm, private_address] }
    "};
    let mut project = TestProject::with_main(text);
    assert_eq!(project.analyse().problems(), []);
    project.files.set_strict(true);
    for rule in ["input-in-operation", "reference-by-name"] {
        let problem = project.analyse().problems().remove(0);
        assert_eq!(problem.rule, rule);
        project.edit(&Edit::Fix(problem.fix.unwrap()));
    }
    assert_eq!(project.analyse().problems(), []);
    assert_contains(
        project.text("main.yaml"),
        &[
            "PORT: { get_property: [SELF, port] }",
            "port: { get_input: port }",
            "[SELF, host, private_address]",
        ],
    );
}

#[test]
fn a_read_that_nodes_share_through_copy_or_an_alias_is_reported_for_each_and_has_no_style_fix() {
    let mut project = TestProject::with_main(&service_file(indoc! {"
            node_templates:
              vm: { type: Machine }
              lone: { type: Machine }
              a: { type: App, requirements: [host: vm], properties: { note: { $get_attribute: [lone, ip] } } }
              b: { copy: a }
              c: { type: App, requirements: [host: vm], properties: &same { note: { $get_property: [vm, zone] } } }
              d: { type: App, requirements: [host: lone], properties: *same }
        "}));
    let messages = problem_messages(&project.analyse());
    assert_eq!(messages.len(), 2, "{messages:?}");
    assert_starts_with(&messages[0], "`a` reads `lone.ip`");
    assert_starts_with(&messages[1], "`b` reads `lone.ip`");

    project.files.set_strict(true);
    let by_name = project
        .analyse()
        .problems()
        .into_iter()
        .filter(|problem| problem.rule == "reference-by-name");
    assert_eq!(by_name.map(|problem| problem.fix).collect::<Vec<_>>(), [None, None]);
}
