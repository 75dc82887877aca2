//! The mode of the page, and the graph that the canvas draws in place of the design.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::diagram::Graph;
use tela_worker::PlacedGraph;

use super::leak;

/// About as many nodes as can be read at once.
const MAX_READABLE_NODES: usize = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Design,
    Rehearse,
    Compare,
}

/// Limits the canvas to one node, what it needs, and what needs it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    pub node: String,
    /// How many relationships away the farthest nodes are. `None` asks for as many as can be read.
    pub steps: Option<usize>,
    pub needs: ShownCount,
    pub needed_by: ShownCount,
}

/// How many of some nodes are in focus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShownCount {
    pub shown: usize,
    pub total: usize,
}

impl Focus {
    pub fn on(node: String) -> Self {
        Self {
            node,
            ..Self::default()
        }
    }

    /// Fills in the steps and the counts, and returns the names of the nodes in focus.
    pub fn resolve(&mut self, graph: &Graph) -> Vec<String> {
        // Each list has names with their distances, the nearest first.
        let [needs, needed_by] = graph.neighbourhood(&self.node);
        let count_within = |nodes: &[(String, usize)], steps| nodes.partition_point(|&(_, distance)| distance <= steps);
        let is_readable =
            |&steps: &usize| count_within(&needs, steps) + count_within(&needed_by, steps) <= MAX_READABLE_NODES;
        let most_readable_steps = (1..=MAX_READABLE_NODES).take_while(is_readable).last();
        let steps = *self.steps.get_or_insert(most_readable_steps.unwrap_or(1));

        let mut names = Vec::new();
        for (nodes, count) in [(needs, &mut self.needs), (needed_by, &mut self.needed_by)] {
            count.shown = count_within(&nodes, steps);
            count.total = nodes.len();
            names.extend(nodes.into_iter().take(count.shown).map(|(name, _)| name));
        }
        names.push(self.node.clone());
        names
    }
}

#[derive(Default)]
pub struct ModeStore {
    mode: RwSignal<Mode>,
    /// The mode whose rehearsal or comparison has been worked out for the open file.
    mode_with_result: RwSignal<Option<Mode>>,
    /// The design with its removed nodes, the part of it that is in focus, or the steps of a workflow.
    alternate_graph: RwSignal<Option<PlacedGraph>>,
    /// The workflow that takes the place of the topology while designing.
    open_workflow: RwSignal<Option<String>>,
    focus: RwSignal<Option<Focus>>,
}

impl ModeStore {
    pub fn new() -> &'static Self {
        leak(Self::default())
    }

    pub fn get(&self) -> Mode {
        self.mode.get()
    }

    pub fn is(&self, mode: Mode) -> bool {
        self.get() == mode
    }

    /// Whether the rehearsal or the comparison of the current mode has been worked out.
    pub fn has_result(&self) -> bool {
        self.mode_with_result.get() == Some(self.get())
    }

    pub fn alternate_graph(&self) -> Option<Arc<Graph>> {
        self.alternate_graph.read().as_ref().map(|placed| placed.graph.clone())
    }

    pub fn alternate_graph_with_positions(&self) -> Option<PlacedGraph> {
        self.alternate_graph.get()
    }

    pub fn has_alternate_graph(&self) -> bool {
        self.alternate_graph.read().is_some()
    }

    pub fn focus(&self) -> Option<Focus> {
        self.focus.get()
    }

    pub fn open_workflow(&self) -> Option<String> {
        self.open_workflow.get()
    }

    /// Opens a workflow, which ends any focus, or with `None` goes back to the topology.
    pub fn set_open_workflow(&self, name: Option<String>) {
        if name.is_some() {
            self.focus.set(None);
        }
        self.open_workflow.set(name);
    }

    pub fn set(&self, mode: Mode) {
        self.mode.set(mode);
    }

    pub fn set_has_result(&self, has_result: bool) {
        self.mode_with_result.set(has_result.then(|| self.mode.get_untracked()));
    }

    pub fn set_alternate_graph(&self, graph: Option<PlacedGraph>) {
        self.alternate_graph.set(graph);
    }

    pub fn set_focus(&self, focus: Option<Focus>) {
        self.focus.set(focus);
    }

    pub fn follow_rename(&self, old: &str, new: &str) {
        if let Some(focus) = self.focus.write().as_mut().filter(|focus| focus.node == old) {
            new.clone_into(&mut focus.node);
        }
    }

    /// Drops what is about the previous file. The mode stays.
    pub fn clear(&self) {
        self.mode_with_result.set(None);
        self.alternate_graph.set(None);
        self.focus.set(None);
        self.open_workflow.set(None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{SERVICE, graph};

    #[test]
    fn a_focus_has_the_related_nodes_and_no_others() {
        let mut focus = Focus::on("web".to_owned());
        assert_eq!(focus.resolve(&graph(SERVICE)), ["vm", "web"]);
        assert_eq!(focus.needs, ShownCount { shown: 1, total: 1 });
        assert_eq!(focus.needed_by, ShownCount::default());
    }

    #[test]
    fn a_focus_on_a_long_chain_stops_where_it_can_be_read() {
        let mut text = format!("{SERVICE}    n0: {{ type: tosca.nodes.Root }}\n");
        for index in 1..40 {
            let requirements = format!("[dependency: n{}]", index - 1);
            text += &format!("    n{index}: {{ type: tosca.nodes.Root, requirements: {requirements} }}\n");
        }
        let mut focus = Focus::on("n39".to_owned());
        assert_eq!(focus.resolve(&graph(&text)).len(), MAX_READABLE_NODES + 1);
        assert_eq!(focus.needs.total, 39);
    }
}
