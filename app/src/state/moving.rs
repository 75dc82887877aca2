//! Changes of where the nodes stand.

use std::collections::HashSet;

use leptos::prelude::*;
use tela_core::picture::{Alignment, Point, Rect, Regrouping};
use tela_core::{Edit, Positions, Reach, Subject};

use super::State;
use super::history::Run;

impl State {
    /// The selected nodes, and those of the selected groups.
    pub fn moving_nodes(self) -> HashSet<String> {
        let (graph, selected) = (self.findings.graph.read(), self.selected());
        let groups = graph
            .groups
            .iter()
            .filter(|group| selected.contains(&Subject::Group(group.name.clone())));
        groups
            .flat_map(|group| group.nodes.clone())
            .chain(self.selected_nodes())
            .collect()
    }

    /// The stored positions, with those of nested nodes and of hosts that have made room as they are shown.
    pub(super) fn shown_positions(self) -> Positions {
        let mut positions = untrack(|| self.positions());
        positions.extend(self.sketch.read_untracked().positions());
        positions
    }

    fn moved(self, by: Point) -> Positions {
        let mut positions = untrack(|| self.positions());
        positions.extend(untrack(|| self.sketch.read().moved(&self.moving_nodes(), by)).positions());
        positions
    }

    /// Moves what is selected. A nudge joins the nudges just before it.
    pub fn move_selection(self, by: Point, is_nudge: bool) {
        self.set_positions(self.moved(by), is_nudge.then_some(Run::Nudging));
    }

    /// Moves the selected node onto a host, or off its own.
    pub fn move_to_host(self, name: String, host: Option<String>, by: Point) {
        let positions = self.moved(by);
        self.jobs.push(self.rehost(name, host, move || {
            self.commit(None, |design| *design.positions_mut() = positions)
        }));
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

    pub fn align(self, alignment: Alignment) {
        let (mut positions, names) = (self.shown_positions(), untrack(|| self.selected_nodes()));
        positions.extend(
            self.sketch
                .read_untracked()
                .aligned(&names, alignment)
                .into_iter()
                .map(|(name, corner)| (name, corner.rounded())),
        );
        self.set_positions(positions, None);
    }

    /// Arranges the selection if it has several nodes, and otherwise all.
    pub fn arrange(self) {
        self.jobs.push(async move {
            let (sketch, moving) = (self.sketch.get_untracked(), untrack(|| self.moving_nodes()));
            let is_part = moving.len() > 1 && moving.len() < sketch.graph().nodes.len();
            let folded = self.design.read_untracked().folded().cloned();
            let Some(mut arranged) = self
                .arranged(folded, is_part.then(|| Vec::from_iter(moving.clone())))
                .await
            else {
                return;
            };
            if !is_part {
                self.set_positions(arranged, None);
                return self.screen.fit();
            }
            // They stay where they were as a whole, or go to the nearest place that is free.
            let (mut old, mut new, mut others) = (Vec::new(), Vec::new(), Vec::new());
            for block in sketch.blocks().iter().filter(|block| block.host.is_none()) {
                match arranged.get(&sketch.node(block).name) {
                    Some(&corner) => {
                        old.push(block.rect);
                        new.push(block.rect.shifted(Point::of(corner) - block.rect.min));
                    }
                    None => others.push(block.rect),
                }
            }
            let [old, new] = [old, new].map(|rects| rects.into_iter().reduce(Rect::union).unwrap_or_default());
            let by = new.shifted(old.min - new.min).clear_of(&others, 20.0, 60.0).min - new.min;
            arranged
                .values_mut()
                .for_each(|corner| *corner = (Point::of(*corner) + by).rounded());
            self.set_positions(self.shown_positions().into_iter().chain(arranged).collect(), None);
            self.screen.show_selection();
        });
    }

    fn set_positions(self, positions: Positions, run: Option<Run>) {
        if positions != untrack(|| self.positions()) {
            self.commit(run, |design| *design.positions_mut() = positions);
        }
    }
}
