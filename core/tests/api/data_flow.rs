//! How values flow between nodes: which properties and attributes a field may read, who reads what, and reads that come
//! before the value exists.

use indoc::indoc;
use tela_core::FormValue;

use crate::harness::{NONE, TestProject, analyse_text, assert_contains, indent, node, problem_messages, service_file};

/// `front` uses `app`, and both are hosted on `vm`. Nothing relates to `lone`.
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
fn a_field_is_offered_the_values_of_its_type_with_those_that_come_too_early_last() {
    let project = TestProject::with_main(&service_file(CHAIN));
    let references = project
        .analyse()
        .references(&project.slot(&node("app"), &["Properties", "note"]));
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
fn the_data_flow_lists_the_reads_between_nodes_and_the_readers_of_each_input() {
    let flow = TestProject::with_main(&service_file(CHAIN)).analyse().data_flow();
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

/// `configure` reads the attribute `pid`, which only the later operation `start` sets.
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
fn reading_an_attribute_that_a_later_operation_sets_is_reported() {
    let messages = |text: &str| problem_messages(&analyse_text(text));
    assert_eq!(
        messages(PROCESS),
        ["`configure` of `p` reads `p.pid` before `start` has set it"]
    );
    assert_eq!(messages(&PROCESS.replace("start:", "create:")), NONE);
}

#[test]
fn a_new_input_takes_the_default_of_the_type_or_the_value_with_its_comments() {
    let mut project = TestProject::with_main(PROCESS);
    for name in ["port", "tags"] {
        project.set(&node("p"), &["Properties", name], FormValue::NewInput);
    }
    let inputs = indoc! {"
        port:
          type: integer
          default: 80
        tags:
          type: list
          default:
            - web  # first
    "};
    let inputs = &indent(inputs, 4);
    assert_contains(project.text("main.yaml"), &[inputs]);
}
