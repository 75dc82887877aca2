//! Chooses positions for nodes: for the whole graph at once, or for a few new nodes among those that are placed.
//!
//! The layout of a whole graph works from the inside out. `clusters` arranges the members of each group, and then treats
//! them as one box. `layers` arranges a set of boxes in rows, and `arrangement` packs the parts that no edge joins. Some
//! crossings show only in the finished picture, so `refinement` draws a small graph in several variants, takes the best,
//! and swaps cards in it.

mod arrangement;
mod clusters;
mod layers;
mod ordering;
mod ranking;
mod refinement;
mod spacing;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::{Card, Graph, GraphNode, Point, Positions, Rect, Sketch};

/// The space between neighbours in a row, and between rows.
const GAP: Point = Point::new(44.0, 70.0);

/// A layout that is no wider than this can be read in any window, and need not be made narrower.
const READABLE_WIDTH: f64 = 1050.0;

/// Up to this many boxes, there is time to look for shorter edges and fewer crossings.
const MAX_SMALL_GRAPH: usize = 150;

/// The aspect ratio to use if the window has no size.
const DEFAULT_ASPECT: f64 = 1.6;

/// One of the ways to lay out a graph.
#[derive(Clone, Copy)]
struct Variant {
    /// Chooses among orders with equally few crossings, and which boxes of a wrapped layer go to its first row.
    seed: usize,
    /// The factor for the width at which a layer is wrapped.
    row_width: f64,
}

impl Variant {
    const USUAL: Self = Self {
        seed: 0,
        row_width: 1.0,
    };
}

/// An edge between two of the boxes that are being arranged. A box is a block of a [`Sketch`], or a cluster of blocks.
#[derive(Clone, Copy)]
struct BoxEdge {
    from: usize,
    to: usize,
    /// How far to the right of the centre of each box the line meets it. It is not 0 at a block that is off the centre of
    /// its cluster.
    from_offset: f64,
    to_offset: f64,
    /// Whether it is a hosting, a binding or an attachment.
    nests: bool,
}

impl BoxEdge {
    fn reversed(self) -> Self {
        Self {
            from: self.to,
            to: self.from,
            from_offset: self.to_offset,
            to_offset: self.from_offset,
            ..self
        }
    }
}

/// The search for a free place is thorough, so more new nodes than this only go to the end of their rows.
const MAX_NODES_PLACED_NEARBY: usize = 50;

/// The free place that is nearest to a card, if there is one within a few cards of it. Places in its own row come first.
fn free_place_near(card: Rect, occupied: &[Rect]) -> Option<Rect> {
    const STEP: Point = Point::new(20.0, Card::HEIGHT + GAP.y);
    const COLUMNS: i32 = 30;
    const ROWS: i32 = 4;
    let reach = card.grown(f64::from(COLUMNS) * STEP.x + GAP.x);
    let nearby = Vec::from_iter(occupied.iter().filter(|other| other.intersects(reach)));
    let offsets = (-ROWS..=ROWS).rev().flat_map(|row| {
        (-COLUMNS..=COLUMNS)
            .rev()
            .map(move |column| Point::new(f64::from(column) * STEP.x, f64::from(row) * STEP.y))
    });
    let free = offsets.filter(|&offset| {
        !nearby
            .iter()
            .any(|other| other.grown(GAP.x - 5.0).intersects(card.shifted(offset)))
    });
    // Another row would put a node above its host or below what it hosts, so that counts as further away.
    let cost = |offset: &Point| offset.x.abs() + 2.5 * offset.y.abs();
    free.min_by(|first, second| cost(first).total_cmp(&cost(second)))
        .map(|offset| card.shifted(offset))
}

impl Graph {
    /// A position for every node, with targets below their sources, the members of a group together, and no overlaps.
    ///
    /// `aspect` is the width of the window divided by its height. If `folded` is given, the positions are for the nested
    /// view with those hosts folded, and a nested node gets the position of its outermost host.
    pub fn arrange(self: &Arc<Self>, aspect: f64, folded: Option<&BTreeSet<String>>) -> Positions {
        // A sketch is needed for the sizes of the blocks. Any positions will do for it, as long as they are far apart.
        let far_apart = |(node, index): (&GraphNode, i32)| (node.name.clone(), (index.wrapping_mul(30_000), 0));
        let provisional = self.nodes.iter().zip(0..).map(far_apart).collect();
        let sketch_at = |positions: &Positions| Sketch::of(Arc::clone(self), positions, folded);
        let sketch = sketch_at(&provisional);

        let aspect = if aspect.is_normal() {
            aspect.clamp(0.3, 4.0)
        } else {
            DEFAULT_ASPECT
        };
        let lay_out = |variant: Variant| {
            let corners = clusters::arrange(&sketch, aspect, variant);
            let position_of = |node: &GraphNode| {
                let block = sketch.outermost(sketch.block_index(&node.name)?);
                Some((node.name.clone(), corners[block].rounded()))
            };
            self.nodes.iter().filter_map(position_of).collect()
        };
        if sketch.blocks().len() <= MAX_SMALL_GRAPH {
            refinement::best_positions(aspect, &lay_out, &sketch_at)
        } else {
            lay_out(Variant::USUAL)
        }
    }

    /// Gives each node without a position the one from its metadata, if it has one there.
    ///
    /// Returns whether enough nodes are then placed to use [`Self::place_new_nodes`] for the rest. If not, the whole graph
    /// should be [arranged](Self::arrange).
    pub fn adopt_metadata_positions(&self, positions: &mut Positions) -> bool {
        let mut unplaced_count = 0;
        for node in &self.nodes {
            if positions.contains_key(&node.name) {
                continue;
            }
            if let Some(position) = node.position {
                positions.insert(node.name.clone(), position);
            } else {
                unplaced_count += 1;
            }
        }
        unplaced_count <= 1 || unplaced_count * 2 <= self.nodes.len()
    }

    /// Gives each node that has no position a free one, near a node that it is related to, or else near the one
    /// above it in the file. No other node moves.
    pub fn place_new_nodes(&self, positions: &mut Positions) {
        if self.nodes.iter().all(|node| positions.contains_key(&node.name)) {
            return;
        }

        let placed_rect = |node: &GraphNode| Some(Card::rect_for(node, Point::of(*positions.get(&node.name)?)));
        let mut occupied: Vec<Rect> = self.nodes.iter().filter_map(placed_rect).collect();
        let searches_nearby = self.nodes.len() - occupied.len() <= MAX_NODES_PLACED_NEARBY;
        for (index, node) in self.nodes.iter().enumerate() {
            if positions.contains_key(&node.name) {
                continue;
            }
            let above_in_file = || Some(Point::of(*positions.get(&self.nodes[index.checked_sub(1)?].name)?));
            let preferred = self.position_near_related(&node.name, positions).or_else(above_in_file);
            let rect = Card::rect_for(
                node,
                preferred.or(occupied.first().map(|rect| rect.min)).unwrap_or_default(),
            );
            let nearby = searches_nearby.then(|| free_place_near(rect, &occupied)).flatten();
            let rect = nearby.unwrap_or_else(|| rect.moved_right_of(occupied.iter().copied(), GAP.x - 4.0));
            positions.insert(node.name.clone(), rect.min.rounded());
            occupied.push(rect);
        }
    }

    /// The position one row above a target of the node, or one row below a source, by the first edge whose other end is
    /// placed.
    fn position_near_related(&self, name: &str, positions: &Positions) -> Option<Point> {
        let one_row = Point::new(0.0, Card::HEIGHT + GAP.y);
        self.edges.iter().find_map(|edge| {
            if edge.source == name {
                Some(Point::of(*positions.get(&edge.target)?) - one_row)
            } else if edge.target == name {
                Some(Point::of(*positions.get(&edge.source)?) + one_row)
            } else {
                None
            }
        })
    }
}
