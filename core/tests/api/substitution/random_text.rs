//! Random services are extracted and flattened again. The result must be written as the original was, except for the
//! prefix of the names. Unlike [`super::random_resolved`], this compares the YAML and not the resolved service.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_yaml::Value;

use super::{extract_with_nodes_between, file_in_version};
use crate::harness::{NONE, TestProject, assert_contains, check_random_cases, indent, parse_yaml, problem_rules};

const THING_TYPES: &str = "\
capability_types: { Plug: {}, Socket: {} }
relationship_types: { Wire: { properties: { gauge: { type: integer, required: false } } } }
node_types:
  Thing:
    properties:
      size: { type: integer, required: false }
      label: { type: string, required: false }
    attributes: { address: { type: string } }
    capabilities: { left: Plug, right: Plug, base: Socket }
    requirements:
      - stands_on: { capability: Socket, relationship: Wire, RANGE: [0, 1] }
      - talks_to: { capability: Plug, relationship: Wire, RANGE: [0, UNBOUNDED] }
";

/// The random numbers that decide the text of one node. A node refers only to earlier ones, so there is no cycle.
#[derive(Clone, Debug)]
struct NodeChoices {
    /// Picks the target of `stands_on`.
    stands_on: Option<usize>,
    /// For each `talks_to`, picks the target and one of three notations.
    talks_to: Vec<(usize, usize)>,
    /// Picks whether `size` reads another node, reads the input, or is a number.
    size: usize,
    /// Picks the node whose address `label` reads.
    label: Option<usize>,
    is_selected: bool,
}

fn node_choices() -> impl Strategy<Value = NodeChoices> {
    let number = || 0..60_usize;
    let fields = (
        proptest::option::of(number()),
        prop::collection::vec((number(), 0..3_usize), 0..4),
        number(),
        proptest::option::of(number()),
        any::<bool>(),
    );
    fields.prop_map(|(stands_on, talks_to, size, label, is_selected)| NodeChoices {
        stands_on,
        talks_to,
        size,
        label,
        is_selected,
    })
}

/// The YAML of the node at `index`, which is called `n0`, `n1` and so on.
fn node_text(index: usize, choices: &NodeChoices) -> String {
    let earlier_node = |number: usize| number.checked_rem(index).map(|earlier| format!("n{earlier}"));

    let size = match (choices.size % 3, earlier_node(choices.size / 3)) {
        (0, Some(source)) => format!("{{ $get_property: [{source}, size] }}"),
        (1, _) => "{ $get_input: size }".to_owned(),
        _ => choices.size.to_string(),
    };
    let mut text = format!("n{index}:  # node {index}\n  type: Thing\n  properties:\n    size: {size}\n");
    if let Some(source) = choices.label.and_then(earlier_node) {
        text += &format!("    label: {{ $concat: [at, {{ $get_attribute: [{source}, address] }}] }}\n");
    }

    let mut requirements = Vec::new();
    if let Some(target) = choices.stands_on.and_then(earlier_node) {
        requirements.push(format!("stands_on: {target}"));
    }
    for &(number, notation) in &choices.talks_to {
        let Some(target) = earlier_node(number) else { continue };
        requirements.push(match notation {
            0 => format!("talks_to: {target}"),
            1 => format!("talks_to: {{ node: {target}, capability: right }}"),
            _ => format!(
                "talks_to: {{ node: {target}, relationship: {{ type: Wire, properties: {{ gauge: {number} }} }} }}"
            ),
        });
    }
    if !requirements.is_empty() {
        text += &format!("  requirements:\n    - {}\n", requirements.join("\n    - "));
    }
    text
}

fn service_text(nodes: &[NodeChoices], is_2_0: bool) -> String {
    let mut body = "inputs:\n  size: { type: integer, default: 2 }\nnode_templates:\n".to_owned();
    for (index, choices) in nodes.iter().enumerate() {
        body += &indent(&node_text(index, choices), 2);
    }
    body += "outputs:\n  first: { value: { $get_attribute: [n0, address] } }\n";
    file_in_version(is_2_0, THING_TYPES, &body)
}

/// The nodes to extract, of which there is at least one. The last node gets a second chance to be among them.
fn selection(nodes: &[NodeChoices]) -> BTreeSet<String> {
    let mut selected = BTreeSet::new();
    for (index, choices) in nodes.iter().enumerate() {
        let is_last = index + 1 == nodes.len();
        if choices.is_selected || (is_last && choices.size.is_multiple_of(2)) {
            selected.insert(format!("n{index}"));
        }
    }
    if selected.is_empty() {
        selected.insert("n0".to_owned());
    }
    selected
}

/// A sorted line for each node with its properties, for each relationship with its capability and its properties, and
/// for the outputs. Names lose the prefix `part_`.
fn summary(project: &TestProject, path: &str) -> Vec<String> {
    let file = parse_yaml(project.text(path));
    let service = file.get("service_template").unwrap_or(&file["topology_template"]);
    let graph = project.analyse_file(path).graph().unwrap();
    let json = |value: &Value| serde_json::to_string(value).unwrap().replace("part_", "");
    let name = |name: &str| name.replace("part_", "");

    let mut lines = vec![json(&service["outputs"])];
    for node in &graph.nodes {
        let properties = json(&service["node_templates"][&node.name]["properties"]);
        lines.push(format!("{} {} {properties}", name(&node.name), node.type_name));
    }
    for edge in &graph.edges {
        let assignment = &service["node_templates"][&edge.source]["requirements"][edge.position][&edge.requirement];
        let (source, target) = (name(&edge.source), name(&edge.target));
        let relationship = json(&assignment["relationship"]);
        lines.push(format!(
            "{source} {} {target} {:?} {relationship}",
            edge.requirement, edge.capability
        ));
    }
    lines.sort();
    lines
}

#[test]
fn extracting_and_then_flattening_changes_only_names() {
    let cases = (prop::collection::vec(node_choices(), 1..8), any::<bool>());
    check_random_cases(150, 1, cases, |(nodes, is_2_0)| {
        let original = service_text(&nodes, is_2_0);
        let mut project = TestProject::with_main(&original);
        project.assert_no_errors("main.yaml");
        let before = summary(&project, "main.yaml");
        let rules_before = problem_rules(&project.analyse());

        let extracted = extract_with_nodes_between(&mut project, selection(&nodes));
        for index in 0..nodes.len() {
            let path = if extracted.contains(&format!("n{index}")) {
                "part.yaml"
            } else {
                "main.yaml"
            };
            assert_contains(project.text(path), &[&format!("  # node {index}\n")]);
        }
        for path in ["main.yaml", "part.yaml"] {
            let mut new_problems = project.analyse_file(path).problems();
            new_problems.retain(|problem| !rules_before.contains(&problem.rule));
            assert_eq!(new_problems, [], "{}", project.text(path));
        }

        let flat = project.flatten_and_check();
        assert_eq!(flat.notes, NONE);
        let (outer, inner) = (project.text("main.yaml"), project.text("part.yaml"));
        assert_eq!(summary(&project, &flat.path), before, "{original}\n{outer}\n{inner}");
    });
}
