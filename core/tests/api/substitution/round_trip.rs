//! Extracting and then flattening gives the service that it began with, but for the prefix of the names.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_yaml::Value;
use tela_core::Edit;

use crate::workbench::{V1, V2, Workbench};

const TYPES: &str = "\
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

/// A node refers only to earlier ones, each picked by a die.
#[derive(Clone, Debug)]
struct Plan {
    stands_on: Option<usize>,
    /// Each with one of three notations.
    talks_to: Vec<(usize, usize)>,
    size: usize,
    label: Option<usize>,
    is_picked: bool,
}

fn plan() -> impl Strategy<Value = Plan> {
    let die = || 0..60_usize;
    let dice = (
        proptest::option::of(die()),
        prop::collection::vec((die(), 0..3_usize), 0..4),
        die(),
        proptest::option::of(die()),
        any::<bool>(),
    );
    dice.prop_map(|(stands_on, talks_to, size, label, is_picked)| Plan {
        stands_on,
        talks_to,
        size,
        label,
        is_picked,
    })
}

fn text(plans: &[Plan], is_2: bool) -> String {
    let (head, sigil, range, section) = if is_2 {
        (V2, "$", "count_range", "service_template")
    } else {
        (V1, "", "occurrences", "topology_template")
    };
    let mut text = format!(
        "{head}{}{section}:\n  inputs:\n    size: {{ type: integer, default: 2 }}\n  node_templates:\n",
        TYPES.replace("RANGE", range)
    );
    for (index, plan) in plans.iter().enumerate() {
        let other = |die: usize| (index > 0).then(|| format!("n{}", die % index.max(1)));
        let size = match (plan.size % 3, other(plan.size / 3)) {
            (0, Some(other)) => format!("{{ {sigil}get_property: [{other}, size] }}"),
            (1, _) => format!("{{ {sigil}get_input: size }}"),
            _ => plan.size.to_string(),
        };
        text += &format!("    n{index}:  # node {index}\n      type: Thing\n      properties:\n        size: {size}\n");
        if let Some(other) = plan.label.and_then(other) {
            text +=
                &format!("        label: {{ {sigil}concat: [at, {{ {sigil}get_attribute: [{other}, address] }}] }}\n");
        }
        let talks = plan.talks_to.iter().filter_map(|&(die, notation)| {
            Some(match (other(die)?, notation) {
                (node, 0) => format!("talks_to: {node}"),
                (node, 1) => format!("talks_to: {{ node: {node}, capability: right }}"),
                (node, _) => format!(
                    "talks_to: {{ node: {node}, relationship: {{ type: Wire, properties: {{ gauge: {die} }} }} }}"
                ),
            })
        });
        let items: Vec<String> = plan
            .stands_on
            .and_then(other)
            .map(|node| format!("stands_on: {node}"))
            .into_iter()
            .chain(talks)
            .collect();
        if !items.is_empty() {
            text += &format!("      requirements:\n        - {}\n", items.join("\n        - "));
        }
    }
    text + &format!("  outputs:\n    first: {{ value: {{ {sigil}get_attribute: [n0, address] }} }}\n")
}

/// The nodes with their properties, the edges with their capabilities and properties, and the outputs.
fn meaning(bench: &Workbench, path: &str) -> Vec<String> {
    let file: Value = serde_yaml::from_str(bench.text(path)).unwrap();
    let service = file.get("service_template").unwrap_or(&file["topology_template"]);
    let graph = bench.project.analyse(path).unwrap().graph().unwrap();
    let json = |value: &Value| serde_json::to_string(value).unwrap();
    let nodes = graph.nodes.iter().map(|node| {
        format!(
            "{} {} {}",
            node.name,
            node.type_name,
            json(&service["node_templates"][&node.name]["properties"])
        )
    });
    let edges = graph.edges.iter().map(|edge| {
        let written = &service["node_templates"][&edge.source]["requirements"][edge.position][&edge.requirement];
        format!(
            "{} {} {} {:?} {}",
            edge.source,
            edge.requirement,
            edge.target,
            edge.capability,
            json(&written["relationship"])
        )
    });
    let mut all: Vec<String> = nodes
        .chain(edges)
        .chain([json(&service["outputs"])])
        .map(|line| line.replace("part_", ""))
        .collect();
    all.sort();
    all
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn extracting_and_then_flattening_changes_only_names(plans in prop::collection::vec(plan(), 1..8), is_2 in any::<bool>()) {
        let original = text(&plans, is_2);
        let mut bench = Workbench::new(&[("main.yaml", &original)]);
        prop_assert_eq!(bench.errors("main.yaml"), [""; 0]);
        let (before, had) = (meaning(&bench, "main.yaml"), bench.analyse().problems());
        let picked = plans.iter().enumerate().filter(|(index, plan)| plan.is_picked || index + 1 == plans.len() && plan.size % 2 == 0);
        let mut nodes: BTreeSet<String> = picked.map(|(index, _)| format!("n{index}")).collect();
        nodes.extend(nodes.is_empty().then(|| "n0".to_owned()));
        // The only refusal here is of a node in between, which the message names.
        while let Err(error) = bench.try_edit(&Edit::Extract { nodes: nodes.iter().cloned().collect(), name: "part".into() }) {
            let message = error.to_string();
            prop_assert!(message.ends_with("select it too") && nodes.insert(message[1..3].to_owned()), "{}\n{}", message, original);
        }
        for index in 0..plans.len() {
            let file = if nodes.contains(&format!("n{index}")) { "part.yaml" } else { "main.yaml" };
            prop_assert!(bench.text(file).contains(&format!("  # node {index}\n")), "{}", bench.text(file));
        }
        for file in ["main.yaml", "part.yaml"] {
            let mut problems = bench.project.analyse(file).unwrap().problems();
            problems.retain(|problem| !had.iter().any(|old| old.rule == problem.rule));
            prop_assert_eq!(problems, [], "{}", bench.text(file));
        }
        let flat = bench.flatten();
        prop_assert_eq!(&flat.notes, &[""; 0]);
        prop_assert_eq!(meaning(&bench, &flat.path), before, "{}\n{}\n{}", original, bench.text("main.yaml"), bench.text("part.yaml"));
    }
}
