//! The canvas with one node, what it needs and what needs it, and nothing else.

use leptos::prelude::*;
use tela_core::view::Graph;
use tela_worker::Staged;

use super::State;

/// About as many nodes as can be read at once.
const READABLE: usize = 24;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    pub node: String,
    /// How many relationships away the farthest nodes are. With none given, as many as can be read.
    pub steps: Option<usize>,
    /// For what it needs and for what needs it: how many are shown, and how many there are.
    pub counts: [(usize, usize); 2],
}

impl State {
    pub fn focus(self, focus: Option<Focus>) {
        self.jobs.push(async move {
            self.stage.focus.set(focus);
            self.restage().await;
            self.deselect_hidden();
        });
    }

    pub fn focus_on(self, node: String) {
        self.focus(Some(Focus {
            node,
            ..Focus::default()
        }));
    }

    /// The part of the graph that is in focus, arranged. The focus ends when its node is gone.
    pub(super) async fn focused_part(self, graph: &Graph) -> Option<Staged> {
        let focus = self
            .stage
            .focus
            .get_untracked()
            .filter(|focus| graph.nodes.iter().any(|node| node.name == focus.node));
        let Some(Focus { node, steps, .. }) = focus else {
            self.stage.focus.set(None);
            return None;
        };
        let sides = graph.neighbourhood(&node);
        let within = |side: &[(String, usize)], steps: usize| side.partition_point(|&(_, distance)| distance <= steps);
        let is_readable = |&steps: &usize| sides.iter().map(|side| within(side, steps)).sum::<usize>() <= READABLE;
        let steps = steps.or((1..=READABLE).take_while(is_readable).last()).unwrap_or(1);
        let shown = sides
            .iter()
            .flat_map(|side| &side[..within(side, steps)])
            .map(|(name, _)| name.clone());
        let names = Vec::from_iter(shown.chain([node.clone()]));
        self.stage.focus.set(Some(Focus {
            node,
            steps: Some(steps),
            counts: sides.each_ref().map(|side| (within(side, steps), side.len())),
        }));
        let folded = self.design.read_untracked().folded().cloned();
        Some(Staged {
            graph: Some(graph.only(&names)),
            positions: Some(self.arranged(folded, Some(names)).await?),
            ..Staged::default()
        })
    }
}
