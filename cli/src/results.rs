//! Prints a graph and a rehearsal.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::{Map, Value, json};
use tela_core::Positions;
use tela_core::diagram::{Graph, Sketch};
use tela_core::rehearsal::{NodeOutcome, PlanStep, Rehearsal};

pub fn graph(graph: &Graph) -> Value {
    let nodes: Vec<_> = graph
        .nodes
        .iter()
        .map(|node| json!({ "name": node.name, "type": node.type_name }))
        .collect();
    let edges: Vec<_> = graph
        .edges
        .iter()
        .map(|edge| json!({ "source": edge.source, "requirement": edge.requirement, "target": edge.target }))
        .collect();
    json!({ "nodes": nodes, "edges": edges })
}

/// The nodes stand where the layout file or another designer has put them, if either has placed most of them.
pub fn svg(graph: Graph, stored: Option<&Positions>, is_nested: bool) -> String {
    const ASPECT: f64 = 1.6;
    let sketch = if is_nested {
        let positions = graph.arrange(ASPECT, Some(&BTreeSet::new()));
        Sketch::nested(graph.into(), &positions, &BTreeSet::new())
    } else {
        let mut positions = stored.cloned().unwrap_or_default();
        if graph.adopt_metadata_positions(&mut positions) {
            graph.place_new_nodes(&mut positions)
        } else {
            positions = graph.arrange(ASPECT, None)
        }
        Sketch::flat(graph.into(), &positions)
    };
    sketch.picture(None).to_svg(None, &(), false)
}

pub fn json(rehearsal: &Rehearsal) -> Value {
    let node = |node_outcome: &NodeOutcome| {
        let mut node = json!({ "outcome": node_outcome.outcome, "because": node_outcome.caused_by });
        node_outcome
            .change
            .iter()
            .for_each(|change| node["change"] = json!(change));
        (node_outcome.name.clone(), node)
    };
    let step = |step: &PlanStep| {
        let PlanStep {
            round,
            node,
            host,
            artifacts,
            fails,
            ..
        } = step;
        json!({ "round": round, "node": node, "operation": step.title(), "host": host, "artifacts": artifacts, "fails": fails })
    };
    let steps: Vec<Value> = rehearsal.steps.iter().map(step).collect();
    json!({ "nodes": rehearsal.node_outcomes.iter().map(node).collect::<Map<String, Value>>(), "steps": steps })
}

pub fn text(out: &mut impl Write, rehearsal: &Rehearsal) -> io::Result<()> {
    let width = rehearsal
        .node_outcomes
        .iter()
        .map(|node_outcome| node_outcome.name.chars().count())
        .max()
        .unwrap_or_default()
        .min(40);
    for node_outcome in &rehearsal.node_outcomes {
        writeln!(
            out,
            "{:width$}  {:9}  {}",
            node_outcome.name,
            node_outcome.outcome.word(),
            node_outcome.reason
        )?;
    }
    for cycle in &rehearsal.cycles {
        writeln!(
            out,
            "\nA cycle: {} → {}",
            cycle.join(" → "),
            cycle.first().map_or("", String::as_str)
        )?;
    }
    if !rehearsal.steps.is_empty() {
        writeln!(out, "\nThe plan, by round:")?;
    }
    for step in &rehearsal.steps {
        let host = if step.host == step.node {
            String::new()
        } else {
            format!(", on {}", step.host)
        };
        let artifacts = if step.artifacts.is_empty() {
            String::new()
        } else {
            format!(", with {}", step.artifacts.join(", "))
        };
        let node_outcome = if step.fails { " (fails)" } else { "" };
        writeln!(
            out,
            "{:4}  {:width$}  {}{host}{artifacts}{node_outcome}",
            step.round,
            step.node,
            step.title()
        )?;
    }
    match rehearsal.longest_chain().as_slice() {
        [] => Ok(()),
        chain => writeln!(out, "\nThe longest chain: {}", chain.join(" → ")),
    }
}
