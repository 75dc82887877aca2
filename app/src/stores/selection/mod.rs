//! What is selected. `state` has the selection itself, and `lookup` finds subjects in the graph and in the text.

mod lookup;
mod state;

use std::collections::HashSet;

use leptos::prelude::*;
use lookup::locate_all;
pub use lookup::subject_at_line;
pub use state::SelectionId;
use state::{SelectedBy, Selection};
use tela_core::view::TypeEntry;
use tela_core::{Region, Subject};

use super::diagram::DiagramStore;
use super::findings::FindingStore;
use super::leak;

pub struct SelectionStore {
    findings: &'static FindingStore,
    diagram: &'static DiagramStore,
    selection: RwSignal<Selection>,
}

impl SelectionStore {
    pub fn new(findings: &'static FindingStore, diagram: &'static DiagramStore) -> &'static Self {
        leak(Self {
            findings,
            diagram,
            selection: RwSignal::default(),
        })
    }

    /// Makes the calling effect rerun when the selection changes, but not when the graph does.
    pub fn track(&self) {
        self.selection.track();
    }

    /// The id of the selection. This is not tracked.
    pub fn id(&self) -> SelectionId {
        self.selection.read_untracked().id
    }

    /// The id of the last selection that the user made, as opposed to an edit. This is not tracked.
    pub fn user_id(&self) -> SelectionId {
        self.selection.read_untracked().user_id
    }

    /// The selected subjects that exist.
    pub fn subjects(&self) -> Vec<Subject> {
        let (selection, graph, types) = (self.selection.read(), self.findings.graph(), self.findings.types());
        let drawn = self.diagram.graph();
        locate_all(&selection.subjects, &graph, &drawn, &types)
            .map(|(subject, _)| subject.clone())
            .collect()
    }

    /// The regions of the selected subjects that are written in a file.
    pub fn regions_in(&self, file: &str) -> Vec<Region> {
        let (selection, graph, types) = (self.selection.read(), self.findings.graph(), self.findings.types());
        let drawn = self.diagram.graph();
        let regions = locate_all(&selection.subjects, &graph, &drawn, &types).map(|(_, region)| region);
        regions.filter(|region| region.file == file).cloned().collect()
    }

    /// The names of the selected nodes.
    pub fn nodes(&self) -> Vec<String> {
        let name = |subject| match subject {
            Subject::Node(name) => Some(name),
            _ => None,
        };
        self.subjects().into_iter().filter_map(name).collect()
    }

    /// The names of the selected nodes or steps.
    pub fn cards(&self) -> Vec<String> {
        let name = |subject| match subject {
            Subject::Node(name) | Subject::Step { name, .. } => Some(name),
            _ => None,
        };
        self.subjects().into_iter().filter_map(name).collect()
    }

    /// The names of the selected nodes and of the selected groups.
    pub fn nodes_and_groups(&self) -> Vec<String> {
        let name = |subject| match subject {
            Subject::Node(name) | Subject::Group(name) => Some(name),
            _ => None,
        };
        self.subjects().into_iter().filter_map(name).collect()
    }

    /// The selected nodes or steps, and the members of the selected groups. These are the cards that a drag moves.
    pub fn cards_with_group_members(&self) -> HashSet<String> {
        let subjects = self.subjects();
        let mut nodes: HashSet<String> = self.cards().into_iter().collect();
        for group in &self.findings.graph().groups {
            if subjects.contains(&Subject::Group(group.name.clone())) {
                nodes.extend(group.nodes.iter().cloned());
            }
        }
        nodes
    }

    /// The name of the node, if exactly one is selected. The design need not have it: in a rehearsal it may be a part of
    /// an abstract node.
    pub fn single_node(&self) -> Option<String> {
        match self.selection.read().subjects.as_slice() {
            [Subject::Node(name)] => Some(name.clone()),
            _ => None,
        }
    }

    /// Like [`Self::single_node`], but it is a step if the canvas shows a workflow.
    pub fn single_card(&self) -> Option<String> {
        match self.selection.read().subjects.as_slice() {
            [card @ (Subject::Node(name) | Subject::Step { name, .. })] => {
                (*card == self.diagram.card_subject(name)).then(|| name.clone())
            }
            _ => None,
        }
    }

    /// The name of the only selected node, if it is abstract.
    pub fn abstract_node(&self) -> Option<String> {
        let [name] = <[String; 1]>::try_from(self.nodes()).ok()?;
        let graph = self.findings.graph();
        graph
            .nodes
            .iter()
            .any(|node| node.name == name && node.implementations.is_some())
            .then_some(name)
    }

    /// The type, if exactly one is selected.
    pub fn single_type(&self) -> Option<TypeEntry> {
        let Subject::Type(kind, name) = self.inspected()? else {
            return None;
        };
        self.findings
            .types()
            .iter()
            .find(|entry| entry.kind == kind && entry.name == name)
            .cloned()
    }

    /// What the inspector is about: the only selected subject, or else the service or the workflow that is drawn.
    pub fn inspected(&self) -> Option<Subject> {
        match self.subjects().as_slice() {
            [] => Some(self.diagram.whole_subject()),
            [only] => Some(only.clone()),
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.subjects().is_empty() && self.single_card().is_none()
    }

    /// Whether something is selected that neither the canvas nor the tree of types shows. This is not tracked.
    pub fn has_hidden(&self) -> bool {
        untrack(|| {
            self.selection
                .read()
                .subjects
                .iter()
                .any(|subject| self.diagram.is_hidden(subject))
        })
    }

    /// Selects on behalf of the user.
    pub fn select(&self, subjects: Vec<Subject>) {
        self.selection
            .maybe_update(|selection| selection.set(subjects, SelectedBy::User));
    }

    pub fn clear(&self) {
        self.select(Vec::new());
    }

    /// Selects what an edit has created.
    pub fn select_edit_result(&self, subjects: Vec<Subject>) {
        self.selection
            .maybe_update(|selection| selection.set(subjects, SelectedBy::Edit));
    }

    /// Selects every node or step that has a card.
    pub fn select_all_shown(&self) {
        let graph = self.diagram.graph();
        let nodes = graph.nodes.iter().map(|node| self.diagram.card_subject(&node.name));
        self.select(nodes.filter(|node| !self.diagram.is_hidden(node)).collect());
    }

    /// Deselects what is not shown, so that a key or a menu cannot act on something unseen.
    pub fn deselect_hidden(&self) {
        if self.has_hidden() {
            let mut shown = self.selection.read_untracked().subjects.clone();
            shown.retain(|subject| !self.diagram.is_hidden(subject));
            self.select(shown);
        }
    }

    pub fn follow_rename(&self, old: &str, new: &str) {
        self.selection.write().follow_rename(old, new);
    }
}
