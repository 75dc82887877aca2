//! What a field may read, who reads what, and the style rules with their fixes.

use indoc::indoc;
use tela_core::Edit;

use crate::workbench::{Workbench, node, service};

const CHAIN: &str = indoc! {"
    inputs: { port: { type: integer } }
    node_templates:
      vm: { type: Machine, properties: { zone: eu } }
      lone: { type: Machine }
      app:
        type: App
        properties:
          note: { $get_attribute: [lone, ip] }
          port: { $get_input: port }
        requirements: [host: vm]
      front:
        type: App
        properties:
          note: { $get_property: [vm, zone] }
        requirements: [host: vm, uses: app]
"};

#[test]
fn references_fit_the_field_and_those_that_come_too_early_are_last() {
    let bench = Workbench::new(&[("main.yaml", &service(CHAIN))]);
    let references = bench
        .analyse()
        .references(&bench.field(&node("app"), &["Properties", "note"]).slot);
    let found: Vec<(&str, Option<&str>)> = references
        .iter()
        .map(|reference| (&*reference.label, reference.caveat.as_deref()))
        .collect();
    assert_eq!(
        found,
        [
            ("vm › ip", None),
            ("vm › zone", None),
            ("front › note", None),
            ("app › url", Some("too early: not created yet")),
            ("lone › ip", Some("too early without a dependency")),
            ("front › url", Some("too early: it starts later")),
        ]
    );
}

#[test]
fn the_flow_has_each_pair_and_each_input_that_is_read() {
    let flow = Workbench::new(&[("main.yaml", &service(CHAIN))]).analyse().data_flow();
    let reads: Vec<_> = flow
        .reads
        .iter()
        .map(|read| (&*read.reader, &*read.node, read.names.join(" "), read.is_early))
        .collect();
    assert_eq!(
        reads,
        [
            ("app", "lone", "ip".to_owned(), true),
            ("front", "vm", "zone".to_owned(), false)
        ]
    );
    assert_eq!(
        flow.values
            .iter()
            .map(|value| value.nodes.join(" "))
            .collect::<Vec<_>>(),
        ["app"]
    );
}

#[test]
fn style_rules_are_off_unless_asked_for_and_their_fixes_settle_them() {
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
    let mut bench = Workbench::new(&[("main.yaml", text)]);
    assert_eq!(bench.analyse().problems(), []);
    bench.project.check_style(true);
    for rule in ["input-in-operation", "reference-by-name"] {
        let problem = bench.analyse().problems().remove(0);
        assert_eq!(problem.rule, rule);
        bench.edit(&Edit::Fix(problem.fix.unwrap()));
    }
    assert_eq!(bench.analyse().problems(), []);
    for part in [
        "PORT: { get_property: [SELF, port] }",
        "port: { get_input: port }",
        "[SELF, host, private_address]",
    ] {
        assert!(bench.text("main.yaml").contains(part), "{}", bench.text("main.yaml"));
    }
}

#[test]
fn a_read_that_nodes_share_is_reported_for_each_and_has_no_style_fix() {
    let mut bench = Workbench::new(&[(
        "main.yaml",
        &service(indoc! {"
            node_templates:
              vm: { type: Machine }
              lone: { type: Machine }
              a: { type: App, requirements: [host: vm], properties: { note: { $get_attribute: [lone, ip] } } }
              b: { copy: a }
              c: { type: App, requirements: [host: vm], properties: &same { note: { $get_property: [vm, zone] } } }
              d: { type: App, requirements: [host: lone], properties: *same }
        "}),
    )]);
    assert_eq!(
        bench
            .analyse()
            .problems()
            .iter()
            .map(|problem| &problem.message[..3])
            .collect::<Vec<_>>(),
        ["`a`", "`b`"]
    );
    bench.project.check_style(true);
    let by_name = bench
        .analyse()
        .problems()
        .into_iter()
        .filter(|problem| problem.rule == "reference-by-name");
    assert_eq!(by_name.map(|problem| problem.fix).collect::<Vec<_>>(), [None, None]);
}

const PROCESS: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      Process:
        derived_from: tosca.nodes.Root
        attributes: { pid: { type: string } }
        properties: { port: { type: integer, default: 80 }, tags: { type: list } }
    topology_template:
      node_templates:
        p:
          type: Process
          properties:
            tags:
              - web  # first
          interfaces:
            Standard:
              operations:
                configure: { inputs: { PID: { get_attribute: [SELF, pid] } } }
                start: { outputs: { pid: [SELF, pid] } }
"};

#[test]
fn an_attribute_that_a_later_operation_sets_comes_too_early() {
    let messages = |text: &str| {
        Workbench::new(&[("main.yaml", text)])
            .analyse()
            .problems()
            .into_iter()
            .map(|problem| problem.message)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        messages(PROCESS),
        ["`configure` of `p` reads `p.pid` before `start` has set it"]
    );
    assert_eq!(messages(&PROCESS.replace("start:", "create:")), [""; 0]);
}

#[test]
fn a_new_input_takes_the_default_of_the_type_or_the_value_with_its_comments() {
    let mut bench = Workbench::new(&[("main.yaml", PROCESS)]);
    for name in ["port", "tags"] {
        bench.edit(&Edit::Set(
            bench.field(&node("p"), &["Properties", name]).slot,
            tela_core::Given::NewInput,
        ));
    }
    let inputs = "    port:\n      type: integer\n      default: 80\n    tags:\n      type: list\n      default:\n        - web  # first\n";
    assert!(bench.text("main.yaml").contains(inputs), "{}", bench.text("main.yaml"));
}
