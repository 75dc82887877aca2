//! The searchable lists: node types to add, implementations to enter, and nodes and commands to go to.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::picture::{Alignment, Point};
use tela_core::view::{Fulfilment, GraphNode, NodeType, RequirementPort, Targets, TypeEntry, Usage};
use tela_core::{Cursor, Edit, Origin, Reach, Subject, TypeKind};

use super::{ADD_FILES, ADD_FOLDER, ALIGNMENTS, ALL, ask_type_name, items, type_icon};
use crate::platform::files::file_name;
use crate::platform::page;
use crate::state::{Item, Popup, State, capitalised};

/// Offers node types for a new node: all of them, or those that fit the end of a line.
///
/// `position` is where the picker opens in the window, and where the node goes on the canvas.
pub fn pick_node_type(state: State, position: Option<(Point, Point)>, line: Option<(Origin, Vec<String>)>) {
    let (target_of, fitting) = line.unzip();
    let item = |node_type: &NodeType| {
        let edit = Edit::AddNode {
            node_type: node_type.name.clone(),
            target_of: target_of.clone(),
        };
        let add = move || state.edit_with(edit.clone(), Reach::Ask, position.map(|(_, place)| place));
        Item::new(&node_type.label, add).with(node_type.family.sign().0, &node_type.description)
    };
    let all = state.findings.node_types.read_untracked();
    let items = all
        .iter()
        .filter(|node_type| fitting.as_ref().is_none_or(|names| names.contains(&node_type.name)))
        .map(item);
    let prompt = if fitting.is_some() {
        "Add a node that fits"
    } else {
        "Add a node"
    };
    state.screen.popup.set(Some(Popup::Picker {
        at: position.map(|(at, _)| at),
        prompt: prompt.to_owned(),
        items: items.collect(),
    }));
}

/// Enters the implementation of an abstract node. Where it has several, or none, asks which.
pub fn enter(state: State, node: String, at: Option<Point>) {
    let graph = state.findings.graph.get_untracked();
    let own = graph.nodes.iter().find(|candidate| candidate.name == node);
    let paths = own
        .and_then(|found| found.implementations.as_deref())
        .unwrap_or_default();
    if let [only] = paths {
        return state.enter(node, only.clone());
    }
    let item = |path: &String| {
        let (node, chosen) = (node.clone(), path.clone());
        Item::new(path, move || state.choose_and_enter(node.clone(), chosen.clone())).with(lucide::LuFileText, "")
    };
    let start = Edit::Implement(node.clone());
    let new = Item::new("New implementation", move || state.edit(start.clone()))
        .with(lucide::LuFilePlus, "with its boundary ready");
    let prompt = if paths.is_empty() {
        format!("No implementation matches {node}")
    } else {
        format!("Choose the implementation of {node}")
    };
    state.screen.popup.set(Some(Popup::Picker {
        at,
        prompt,
        items: paths
            .iter()
            .map(item)
            .chain((!state.is_embedded).then_some(new))
            .chain(items(state, &[&ADD_FILES, &ADD_FOLDER]))
            .collect(),
    }));
}

pub(super) fn pick_node_or_command(state: State) {
    state.deselect_hidden();
    let go = move |name: &String, subject: fn(String) -> Subject| {
        let subject = subject(name.clone());
        Item::new(name, move || {
            state.reveal(subject.clone());
            page::focus(".surface");
        })
    };
    let graph = state.findings.graph.get_untracked();
    let nodes = graph
        .nodes
        .iter()
        .map(|node| go(&node.name, Subject::Node).with(node.family.sign().0, &node.type_label));
    let groups = graph
        .groups
        .iter()
        .map(|group| go(&group.name, Subject::Group).with(lucide::LuGroup, "group"));
    let policies = graph
        .policies
        .iter()
        .map(|policy| go(&policy.name, Subject::Policy).with(lucide::LuShield, "policy"));
    let of_type = |entry: &TypeEntry| {
        let subject = Subject::Type(entry.kind, entry.name.clone());
        Item::new(&entry.name, move || state.reveal(subject.clone())).with(type_icon(entry.kind), entry.kind.noun())
    };
    let types = Vec::from_iter(
        state
            .findings
            .types
            .read_untracked()
            .iter()
            .filter(|entry| entry.is_own)
            .map(of_type),
    );
    let items = nodes
        .chain(groups)
        .chain(policies)
        .chain(items(state, ALL))
        .chain(types)
        .collect();
    show(state, "Find a node or a command".to_owned(), items);
}

fn show(state: State, prompt: String, items: Vec<Item>) {
    state.screen.popup.set(Some(Popup::Picker {
        at: None,
        prompt,
        items,
    }));
}

/// Connects without a pointer: first the requirement of the selected node, and then its target.
pub(super) fn pick_requirement(state: State) {
    let (graph, name) = (state.findings.graph.get_untracked(), untrack(|| state.focused()));
    let Some(node) = graph.nodes.iter().find(|node| Some(&node.name) == name.as_ref()) else {
        return;
    };
    let item = |port: &RequirementPort| {
        let origin = Origin::Requirement {
            node: node.name.clone(),
            name: port.name.clone(),
        };
        let detail = if port.fulfilment == Fulfilment::Dangling {
            "needs a target"
        } else {
            ""
        };
        Item::new(&port.name, move || {
            state.when_settled(pick_target(state, origin.clone()))
        })
        .with(lucide::LuSpline, detail)
    };
    show(
        state,
        format!("Connect which requirement of {}?", node.name),
        node.requirements.iter().rev().map(item).collect(),
    );
}

async fn pick_target(state: State, origin: Origin) {
    let Some(Targets { nodes, node_types, .. }) = state.targets(origin.clone()).await else {
        return;
    };
    let item = |node: &GraphNode| {
        let edit = Edit::Connect {
            origin: origin.clone(),
            node: node.name.clone(),
            port: None,
        };
        Item::new(&node.name, move || state.edit(edit.clone())).with(node.family.sign().0, &node.type_label)
    };
    let graph = state.findings.graph.get_untracked();
    let mut items = Vec::from_iter(
        graph
            .nodes
            .iter()
            .filter(|node| nodes.get(&node.name).is_some_and(Result::is_ok))
            .map(item),
    );
    let line = Some((origin, node_types));
    items.push(Item::new("A new node…", move || pick_node_type(state, None, line.clone())).with(lucide::LuPlus, ""));
    show(state, "Connect to".to_owned(), items);
}

pub(super) fn pick_alignment(state: State) {
    let item = |&(alignment, label, icon): &(Alignment, &str, _)| {
        Item::new(label, move || state.align(alignment)).with(icon, "")
    };
    show(
        state,
        "Align or distribute".to_owned(),
        ALIGNMENTS.iter().map(item).collect(),
    );
}

pub(super) fn pick_type_kind(state: State) {
    let item = |kind: TypeKind| {
        Item::new(capitalised(kind.noun()), move || ask_type_name(state, kind, None)).with(type_icon(kind), "")
    };
    show(
        state,
        "What kind of type?".to_owned(),
        TypeEntry::KINDS.iter().copied().map(item).collect(),
    );
}

pub(super) fn pick_other_type(state: State) {
    let Some(node) = untrack(|| state.focused()) else {
        return;
    };
    let item = |node_type: &NodeType| {
        let edit = Edit::ChangeType {
            node: node.clone(),
            node_type: node_type.name.clone(),
        };
        Item::new(&node_type.label, move || state.edit(edit.clone()))
            .with(node_type.family.sign().0, &node_type.description)
    };
    show(
        state,
        format!("Change the type of {node}"),
        state.findings.node_types.read_untracked().iter().map(item).collect(),
    );
}

/// Lists the places at which the name at a place in the text stands.
pub async fn pick_usage(state: State, cursor: Cursor) {
    let Some(all) = state.usages(cursor).await else { return };
    let item = |Usage {
                    region,
                    line,
                    is_definition,
                    ..
                }: Usage| {
        let (icon, place) = (
            if is_definition {
                lucide::LuBookmark
            } else {
                lucide::LuCode
            },
            format!("{}:{}", file_name(&region.file), region.start.line),
        );
        Item::new(place, move || state.show_text(region.clone())).with(icon, line)
    };
    show(
        state,
        format!(
            "Found in {} {}",
            all.len(),
            if all.len() == 1 { "place" } else { "places" }
        ),
        all.into_iter().map(item).collect(),
    );
}
