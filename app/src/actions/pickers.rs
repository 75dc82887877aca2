//! The searchable lists: node types to add, implementations to enter, and nodes and commands to go to.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::picture::Point;
use tela_core::view::NodeType;
use tela_core::{Edit, Origin, Reach, Subject};

use super::{ADD_FILES, ADD_FOLDER, ALL, family_icon, items};
use crate::platform::page;
use crate::state::{Item, Popup, State};

/// Offers node types for a new node: all of them, or those that fit the end of a line.
///
/// `spot` is where the picker opens in the window, and where the node goes on the canvas.
pub fn pick_node_type(state: State, spot: Option<(Point, Point)>, line: Option<(Origin, Vec<String>)>) {
    let (target_of, fitting) = line.unzip();
    let item = |node_type: &NodeType| {
        let edit = Edit::AddNode { node_type: node_type.name.clone(), target_of: target_of.clone() };
        let add = move || state.edit_with(edit.clone(), Reach::Ask, spot.map(|(_, place)| place));
        Item::new(&node_type.label, add).with(family_icon(node_type.family).0, &node_type.description)
    };
    let all = state.findings.node_types.read_untracked();
    let items =
        all.iter().filter(|node_type| fitting.as_ref().is_none_or(|names| names.contains(&node_type.name))).map(item);
    let prompt = if fitting.is_some() { "Add a node that fits" } else { "Add a node" };
    state.screen.popup.set(Some(Popup::Picker {
        at: spot.map(|(at, _)| at),
        prompt: prompt.to_owned(),
        items: items.collect(),
    }));
}

/// Enters the implementation of an abstract node. Where it has several, or none, asks which.
pub fn enter(state: State, node: String, at: Option<Point>) {
    let graph = state.findings.graph.get_untracked();
    let own = graph.nodes.iter().find(|own| own.name == node);
    let paths = own.and_then(|own| own.implementations.as_deref()).unwrap_or_default();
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
    let go = move |name: &String, subject: fn(String) -> Subject| {
        let subject = subject(name.clone());
        Item::new(name, move || {
            state.reveal(subject.clone());
            page::focus(".surface");
        })
    };
    let graph = state.findings.graph.get_untracked();
    let nodes =
        graph.nodes.iter().map(|own| go(&own.name, Subject::Node).with(family_icon(own.family).0, &own.type_label));
    let groups = graph.groups.iter().map(|own| go(&own.name, Subject::Group).with(lucide::LuGroup, "group"));
    let policies = graph.policies.iter().map(|own| go(&own.name, Subject::Policy).with(lucide::LuShield, "policy"));
    let items = nodes.chain(groups).chain(policies).chain(items(state, ALL)).collect();
    state.screen.popup.set(Some(Popup::Picker { at: None, prompt: "Find a node or a command".to_owned(), items }));
}
