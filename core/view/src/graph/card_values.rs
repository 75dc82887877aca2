//! Chooses the values that a card shows below its type: those that the user has chosen for the type, or else those that
//! best tell its nodes apart. A value that looks like a secret is never shown.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tela_diagram::shortened;
use tela_formats::design::CardValues;
use tela_formats::package::{has_secret, is_secret_name};
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::ast::{AssignedValues, Call, FunctionKind};
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_yaml::Node;

/// The values of a type are chosen by looking at this many of its nodes.
const SAMPLE_SIZE: usize = 30;
/// A value is looked for this many keys below a property.
const MAX_DEPTH: usize = 3;
const MAX_VALUES_PER_TYPE: usize = 200;
/// Values that Tela chooses take no more characters than this, so that they hardly widen a card.
const MAX_AUTOMATIC_LENGTH: usize = 24;
/// A longer value, such as a checksum, says nothing once it is shortened.
const MAX_USEFUL_LENGTH: usize = 40;

/// The keys that lead from a node template to a value.
type Keys = Vec<String>;

/// A value that the cards of a type could show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CardValue {
    /// The keys that lead to it from a node template, which is how a choice is stored.
    pub keys: Vec<String>,
    /// Its name, after those of the capability and the properties that it is in.
    pub label: String,
    /// What it is for one node. It is empty if that node does not set it.
    pub example: String,
    /// Whether the cards show it now.
    pub is_shown: bool,
}

/// The values that the cards of a node's type could show.
pub fn card_values(model: SemanticModel, node: &str, chosen: &CardValues) -> Vec<CardValue> {
    let Some(node) = model.topology.node_id(node) else {
        return Vec::new();
    };
    let type_name = type_name_of(model, node);
    let nodes = nodes_by_type(model).swap_remove(type_name).unwrap_or_default();
    let shown = chosen
        .get(type_name)
        .cloned()
        .unwrap_or_else(|| telling_values(model, &nodes));

    let mut all = IndexSet::from_iter(shown.iter().cloned());
    all.extend(
        assigned_keys(model, &[node])
            .into_iter()
            .chain(assigned_keys(model, &nodes)),
    );
    let describe = |keys: Keys| CardValue {
        label: label_of(&keys),
        example: text_at(model, node, &keys).unwrap_or_default(),
        is_shown: shown.contains(&keys),
        keys,
    };
    all.into_iter().map(describe).collect()
}

/// The line of values for each node, indexed by the ids. It is empty for a node that shows none.
pub(super) fn value_lines(model: SemanticModel, chosen: &CardValues) -> Vec<String> {
    let mut lines = vec![String::new(); model.topology.nodes.len()];
    for (type_name, nodes) in nodes_by_type(model) {
        // The card of a Compose service has its image and its ports.
        let is_automatic = !chosen.contains_key(type_name);
        if is_automatic && model.compose_kind(nodes[0]).is_some() {
            continue;
        }
        let values = chosen
            .get(type_name)
            .cloned()
            .unwrap_or_else(|| telling_values(model, &nodes));
        for node in nodes {
            let line = line_of(model, node, &values);
            lines[node.0] = if is_automatic {
                shortened(&line, MAX_AUTOMATIC_LENGTH)
            } else {
                line
            };
        }
    }
    lines
}

fn type_name_of(model: SemanticModel<'_>, node: NodeId) -> &str {
    model.topology[node].template.type_name.as_deref().unwrap_or_default()
}

fn nodes_by_type(model: SemanticModel<'_>) -> IndexMap<&str, Vec<NodeId>> {
    let mut by_type: IndexMap<&str, Vec<NodeId>> = IndexMap::default();
    for node in model.topology.node_ids() {
        by_type.entry(type_name_of(model, node)).or_default().push(node);
    }
    by_type
}

/// Such as "port 8080 · grpc". A bare number or boolean comes after its name, and any other value stands alone.
fn line_of(model: SemanticModel, node: NodeId, values: &[Keys]) -> String {
    let part = |keys: &Keys| {
        let text = text_at(model, node, keys)?;
        let is_bare =
            matches!(text.as_str(), "true" | "false") || text.chars().all(|character| character.is_ascii_digit());
        Some(if is_bare {
            format!("{} {text}", keys.last()?)
        } else {
            text
        })
    };
    Vec::from_iter(values.iter().filter_map(part)).join(" · ")
}

/// The value in which some nodes differ most, and a second one if that tells more of them apart and has room.
fn telling_values(model: SemanticModel, nodes: &[NodeId]) -> Vec<Keys> {
    let sample = &nodes[..nodes.len().min(SAMPLE_SIZE)];
    if sample.len() < 2 {
        return Vec::new();
    }
    let mut candidates = assigned_keys(model, sample);
    candidates.retain(|keys| is_worth_showing(model, sample, keys));

    let mut values: Vec<Keys> = Vec::new();
    let mut most_lines = 1;
    for _ in 0..2 {
        let start = values.clone();
        for candidate in &candidates {
            let tried = [&start[..], std::slice::from_ref(candidate)].concat();
            let lines: HashSet<String> = sample.iter().map(|&node| line_of(model, node, &tried)).collect();
            let has_room = start.is_empty() || lines.iter().all(|line| line.chars().count() <= MAX_AUTOMATIC_LENGTH);
            if lines.len() > most_lines && has_room {
                (values, most_lines) = (tried, lines.len());
            }
        }
    }
    values
}

/// A value is not worth the room if it is prose, is too long, or mostly repeats the names of the nodes.
fn is_worth_showing(model: SemanticModel, nodes: &[NodeId], keys: &Keys) -> bool {
    let (mut telling, mut idle) = (0, 0);
    for &node in nodes {
        let Some(text) = text_at(model, node, keys) else {
            continue;
        };
        let (text, name) = (
            text.to_ascii_lowercase(),
            model.topology.name(node).to_ascii_lowercase(),
        );
        if text.len() > MAX_USEFUL_LENGTH || text.contains(&name) || (text.len() > 2 && name.contains(&text)) {
            idle += 1;
        } else {
            telling += 1;
        }
    }
    telling > idle && keys.last().is_some_and(|name| name != "description")
}

/// The keys of each value that the first of some nodes assign and that a card could show.
fn assigned_keys(model: SemanticModel, nodes: &[NodeId]) -> IndexSet<Keys> {
    let mut found = IndexSet::default();
    let mut add_all = |prefix: &[&str], assigned: &AssignedValues| {
        for (name, value) in assigned.iter() {
            add_keys(model, &[prefix, &[name]].concat(), value, MAX_DEPTH, &mut found);
        }
    };
    for &node in nodes.iter().take(SAMPLE_SIZE) {
        let template = &model.topology[node].template;
        add_all(&["properties"], &template.assignments.properties);
        for (name, capability) in &template.capabilities {
            add_all(&["capabilities", name, "properties"], &capability.properties);
        }
    }
    found
}

fn add_keys(model: SemanticModel, keys: &[&str], value: &Node, depth: usize, found: &mut IndexSet<Keys>) {
    if found.len() >= MAX_VALUES_PER_TYPE || keys.last().is_some_and(|key| is_secret_name(key)) {
        return;
    }
    if text_of(model, value).is_some() {
        found.insert(keys.iter().map(|&key| key.to_owned()).collect());
    } else if depth > 0 && Call::from_node(value, model.version_at(value.span())).is_none() {
        for entry in value.entries() {
            if let Some(key) = entry.key.text() {
                add_keys(model, &[keys, &[key]].concat(), &entry.value, depth - 1, found);
            }
        }
    }
}

fn label_of(keys: &[String]) -> String {
    match keys {
        [section, capability, _, rest @ ..] if section == "capabilities" => {
            format!("{capability} › {}", rest.join(" › "))
        }
        _ => keys.get(1..).unwrap_or_default().join(" › "),
    }
}

/// The value that a node assigns at some keys, or else has by default.
fn text_at(model: SemanticModel, node: NodeId, keys: &[String]) -> Option<String> {
    let template = &model.topology[node].template;
    let node_type = model.type_of(node);
    let (assignments, members, path) = match keys {
        [section, capability, _, path @ ..] if section == "capabilities" => (
            template
                .capabilities
                .iter()
                .find(|(name, _)| name.as_str() == capability)
                .map(|(_, assigned)| assigned),
            node_type.and_then(|node_type| Some(&node_type.capabilities.get(capability.as_str())?.members)),
            path,
        ),
        _ => (
            Some(&template.assignments),
            node_type.map(|node_type| &node_type.members),
            keys.get(1..)?,
        ),
    };
    // The keys may come from a link.
    if path.iter().any(|key| is_secret_name(key)) {
        return None;
    }

    let (name, inner_keys) = path.split_first()?;
    let assigned = assignments.and_then(|assignments| assignments.properties.value_of(name));
    let property = assigned.or_else(|| members?.properties.get(name.as_str())?.fixed_or_default())?;
    text_of(
        model,
        inner_keys.iter().try_fold(property, |value, key| value.get(key))?,
    )
}

/// A scalar, a list of scalars, or the name of an input. Nothing else fits on one line.
fn text_of(model: SemanticModel, value: &Node) -> Option<String> {
    let text = match Call::from_node(value, model.version_at(value.span())) {
        Some(call) if call.function() == FunctionKind::GetInput => format!("ƒ {}", call.head()?),
        Some(_) => return None,
        None if value.as_list().is_some() => value
            .items()
            .iter()
            .map(Node::text)
            .collect::<Option<Vec<&str>>>()?
            .join(", "),
        None => value.text().filter(|_| !value.is_null())?.to_owned(),
    };
    (!text.is_empty() && !text.contains('\n') && !has_secret(&text)).then_some(text)
}
