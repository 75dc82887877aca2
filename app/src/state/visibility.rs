//! Keeps the selection to what the canvas or the tree of types shows, so that nothing unseen is acted on.

use leptos::prelude::*;
use tela_core::Subject;
use tela_core::view::GraphGrouping;

use super::{Focus, State};

impl State {
    /// Whether something exists but is not shown: in the other of the canvas and the tree of types, outside the focus,
    /// or in a folded host. What is only scrolled out of view counts as shown.
    pub fn is_hidden(self, subject: &Subject) -> bool {
        let (sketch, graph) = (self.sketch.read(), self.findings.graph.read());
        let has_card = |name: &str| sketch.block(name).is_some_and(|block| sketch.node(block).name == name);
        let has_no_cards = |groupings: &[GraphGrouping], name: &str| {
            let nodes = groupings
                .iter()
                .find(|grouping| grouping.name == name)
                .map_or(&[][..], |found| &found.nodes);
            !nodes.is_empty() && nodes.iter().all(|node| sketch.block(node).is_none())
        };
        match subject {
            Subject::Service => false,
            Subject::Type(..) => !self.screen.shows_types.get(),
            _ if self.screen.shows_types.get() => true,
            Subject::Node(name) => !has_card(name) && graph.nodes.iter().any(|node| node.name == *name),
            Subject::Relationship { source, position } => {
                let edge = graph
                    .edges
                    .iter()
                    .find(|edge| edge.source == *source && edge.position == *position);
                edge.is_some_and(|edge| match (sketch.block(source), sketch.block(&edge.target)) {
                    (Some(from), Some(to)) => from.node == to.node && !has_card(source),
                    _ => true,
                })
            }
            Subject::Group(name) => has_no_cards(&graph.groups, name),
            Subject::Policy(name) => has_no_cards(&graph.policies, name),
            _ => graph.boundary.is_some() && sketch.graph().boundary.is_none(),
        }
    }

    pub fn has_hidden_selection(self) -> bool {
        untrack(|| self.selection.read().iter().any(|subject| self.is_hidden(subject)))
    }

    pub fn deselect_hidden(self) {
        if self.has_hidden_selection() {
            let mut shown = self.selection.get_untracked();
            shown.retain(|subject| !untrack(|| self.is_hidden(subject)));
            self.select(shown);
        }
    }

    /// Selects every node that has a card.
    pub fn select_shown(self) {
        let graph = self.findings.graph.get_untracked();
        let nodes = graph.nodes.iter().map(|node| Subject::Node(node.name.clone()));
        self.select(nodes.filter(|node| !untrack(|| self.is_hidden(node))).collect());
    }

    /// Unfolds the hosts of the selected nodes. If the focus leaves some of the selection out, `focus` takes its place.
    pub(super) async fn uncover_selection(self, focus: Option<Focus>) {
        let unfold = || {
            for name in untrack(|| self.selected_nodes()) {
                self.uncover(&name);
            }
        };
        unfold();
        if self.stage.focus.read_untracked().is_some() && self.has_hidden_selection() {
            self.stage.focus.set(focus);
            self.restage().await;
            unfold();
        }
    }
}
