//! Positions for nodes: a layered layout of the whole graph, and free places for newcomers.

mod layers;
mod packing;
mod units;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::graph::{Graph, Positions};
use crate::picture::{Card, Point, Rect, Sketch};

/// The room between neighbours, and between rows.
const GAP: Point = Point::new(44.0, 70.0);

/// What is no wider than this can be read in any window, and need not be made narrower.
const READABLE: f64 = 1050.0;

impl Graph {
    /// A position for every node, with targets below their sources, the members of a group together, and no overlaps.
    ///
    /// `aspect` is the width of the window over its height. With `folded`, the positions are for the nested view.
    pub fn arrange(&self, aspect: f64, folded: Option<&BTreeSet<String>>) -> Positions {
        // Any places will do, as long as they are apart.
        let apart = self
            .nodes
            .iter()
            .zip(0..)
            .map(|(node, number): (_, i32)| (node.name.clone(), (number.wrapping_mul(30_000), 0)))
            .collect();
        let sketch = match folded {
            Some(folded) => Sketch::nested(Arc::new(self.clone()), &apart, folded),
            None => Sketch::flat(Arc::new(self.clone()), &apart),
        };
        let corners = units::arrange(
            &sketch,
            if aspect.is_normal() {
                aspect.clamp(0.3, 4.0)
            } else {
                1.6
            },
        );
        let place = |name: &String| {
            Some((
                name.clone(),
                corners[sketch.lineage(sketch.index(name)?).last()?].rounded(),
            ))
        };
        self.nodes.iter().filter_map(|node| place(&node.name)).collect()
    }

    /// Adds the positions that the nodes' metadata give. Says whether enough are placed then for the rest to be
    /// newcomers, as opposed to the graph's being arranged.
    pub fn adopt_positions(&self, positions: &mut Positions) -> bool {
        let mut newcomers = 0;
        for node in self
            .nodes
            .iter()
            .filter(|node| !positions.contains_key(&node.name))
            .collect::<Vec<_>>()
        {
            match node.position {
                Some(given) => _ = positions.insert(node.name.clone(), given),
                None => newcomers += 1,
            }
        }
        newcomers <= 1 || newcomers * 2 <= self.nodes.len()
    }

    /// Gives each node that has no position a free one, near a node that it is related to. No other node moves.
    pub fn place_newcomers(&self, positions: &mut Positions) {
        if self.nodes.iter().all(|node| positions.contains_key(&node.name)) {
            return;
        }
        let card = |node, corner: Point| Rect::new(corner, Card::width(node), Card::HEIGHT);
        let mut taken = Vec::from_iter(
            self.nodes
                .iter()
                .filter_map(|node| Some(card(node, Point::of(*positions.get(&node.name)?)))),
        );
        for node in &self.nodes {
            if positions.contains_key(&node.name) {
                continue;
            }
            let beside = |other: &String, rows: f64| {
                Some(Point::of(*positions.get(other)?) + Point::new(0.0, rows * (Card::HEIGHT + GAP.y)))
            };
            let related =
                self.edges
                    .iter()
                    .find_map(|edge| match (edge.source == node.name, edge.target == node.name) {
                        (true, _) => beside(&edge.target, -1.0),
                        (_, true) => beside(&edge.source, 1.0),
                        _ => None,
                    });
            let wished = related.or(taken.last().map(|rect| rect.min)).unwrap_or_default();
            let rect = card(node, wished).pushed_right(taken.iter().copied(), GAP.x - 4.0);
            positions.insert(node.name.clone(), rect.min.rounded());
            taken.push(rect);
        }
    }
}
