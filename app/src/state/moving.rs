//! Changes of where the nodes stand.

use std::collections::HashSet;

use leptos::prelude::*;
use tela_core::picture::{Point, Regrouping};
use tela_core::{Edit, Positions, Reach, Subject};

use super::State;
use super::history::Run;

impl State {
    /// The selected nodes, and those of the selected groups.
    pub fn moving_nodes(self) -> HashSet<String> {
        let (graph, selected) = (self.findings.graph.read(), self.selected());
        let groups = graph.groups.iter().filter(|group| selected.contains(&Subject::Group(group.name.clone())));
        groups.flat_map(|group| group.nodes.clone()).chain(self.selected_nodes()).collect()
    }

    /// Moves what is selected. A nudge joins the nudges just before it.
    pub fn move_selection(self, by: Point, is_nudge: bool) {
        let mut positions = untrack(|| self.positions());
        self.shift_selection(&mut positions, by);
        self.set_positions(positions, is_nudge.then_some(Run::Nudging));
    }

    /// Has nodes join and leave groups, in the same step as the move that took them there.
    pub fn regroup(self, Regrouping { joins, leaves, .. }: Regrouping) {
        self.jobs.push(async move {
            if let Some(change) = self.attempt(&Edit::Regroup { joins, leaves }, Reach::Ask, None).await {
                self.amend(|design| design.files.extend(change.files));
                self.analyse().await;
            }
        });
    }

    pub fn shift_selection(self, positions: &mut Positions, by: Point) {
        for name in untrack(|| self.moving_nodes()) {
            positions.entry(name).and_modify(|(x, y)| {
                (*x, *y) = (x.saturating_add(by.x.round() as i32), y.saturating_add(by.y.round() as i32))
            });
        }
    }

    pub fn arrange(self) {
        self.jobs.push(async move {
            if let Some(positions) = self.arranged().await {
                self.set_positions(positions, None);
                self.screen.fit();
            }
        });
    }

    fn set_positions(self, positions: Positions, run: Option<Run>) {
        if positions != untrack(|| self.positions()) {
            self.commit(run, |design| _ = design.layout.insert(design.entry.clone(), positions));
        }
    }
}
