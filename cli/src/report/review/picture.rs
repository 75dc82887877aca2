//! The part of a service that has changed, with its direct neighbours, as a Mermaid flowchart.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use tela_core::Analysis;
use tela_core::diff::{Diff, DiffItem};
use tela_core::resolved::{ChangeStatus, DefinitionKind};

/// A larger picture cannot be read in a comment. The neighbours are left out first, and then the whole picture.
const MAX_NODES: usize = 30;
const MAX_EDGES: usize = 60;
const MAX_BYTES: usize = 16_000;

/// Returns `None` if no node has changed, or if too many have.
pub(super) fn mermaid(diff: &Diff, old: &Analysis, new: &Analysis) -> Option<String> {
    let mut nodes: BTreeMap<&str, ChangeStatus> = diff
        .affected_nodes
        .iter()
        .map(|name| (name.as_str(), ChangeStatus::Changed))
        .collect();
    let mut edges = BTreeMap::new();
    let mut new_names = HashMap::new();
    for difference in diff
        .differences
        .iter()
        .filter(|difference| difference.file() == new.entry())
    {
        match &difference.item {
            DiffItem::Definition(DefinitionKind::Node) => {
                nodes.insert(&difference.name, difference.status);
                new_names.extend(
                    difference
                        .old_name
                        .as_deref()
                        .map(|old| (old, difference.name.as_str())),
                );
            }
            DiffItem::Relationship {
                source,
                requirement,
                target: Some(target),
            } => {
                edges.insert((source.clone(), requirement.clone(), target.clone()), difference.status);
            }
            _ => {}
        }
    }

    let whole = new
        .graph()?
        .with_removed_parts_of(old.graph()?.with_nodes_renamed(&new_names));
    let ends = edges.keys().flat_map(|(source, _, target)| [source.as_str(), target]);
    let changed: BTreeSet<&str> = nodes.keys().copied().chain(ends).collect();
    let mut with_neighbours = changed.clone();
    for edge in &whole.edges {
        if nodes.contains_key(edge.source.as_str()) || nodes.contains_key(edge.target.as_str()) {
            with_neighbours.extend([edge.source.as_str(), &edge.target]);
        }
    }
    let parts =
        [with_neighbours, changed].map(|names| whole.subgraph(&Vec::from_iter(names.into_iter().map(str::to_owned))));
    let mut graph = parts
        .into_iter()
        .find(|graph| (1..=MAX_NODES).contains(&graph.nodes.len()) && graph.edges.len() <= MAX_EDGES)?;

    // The status is in words too, so that it does not depend on colour alone.
    for node in &mut graph.nodes {
        if let Some(status) = nodes.get(node.name.as_str()) {
            node.type_label = format!("{} {}", status.word(), node.type_label);
        }
    }
    for edge in &mut graph.edges {
        if let Some(status) = edges.get(&(edge.source.clone(), edge.requirement.clone(), edge.target.clone())) {
            edge.requirement = format!("{} {}", status.word(), edge.requirement);
        }
    }
    let text = graph.to_mermaid_with_outlines(|name| nodes.get(name).copied().map(colour));
    (text.len() <= MAX_BYTES).then_some(text)
}

fn colour(status: ChangeStatus) -> &'static str {
    match status {
        ChangeStatus::Added => "#1a7f37",
        ChangeStatus::Removed => "#cf222e",
        ChangeStatus::Changed | ChangeStatus::Renamed => "#bf8700",
    }
}
