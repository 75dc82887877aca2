//! Orders the ports of a card so that their lines do not cross beside it.
//!
//! A line to the next row heads for the block at its other end. A longer one may go around a card on either side, which
//! is known only once it is routed. So a small graph is routed twice, the first time to learn that.

use std::sync::{Arc, OnceLock};

use tela_text::collections::HashMap;

use super::{Sketch, SketchEdge};
use crate::geometry::mean;
use crate::{Card, Element, Line, Point};

const MAX_EDGES_TO_ROUTE_TWICE: usize = 100;
/// At this distance above or below its end, a line has reached the next row of cards.
const DISTANCE_TO_NEXT_ROW: f64 = 60.0;

/// Where some lines head for, by the indices of their edges in the graph.
pub(super) type Bearings = HashMap<usize, Bearing>;

/// The x coordinates that a line heads for as seen from each of its ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bearing {
    from_source: f64,
    from_target: f64,
}

impl Sketch {
    /// The card of a block, with its ports in the order of their lines.
    pub(crate) fn card(&self, index: usize) -> Card {
        let block = &self.blocks[index];
        let mut card = Card::new(self.node(block), block.rect, block.nested_count, block.is_folded);

        let bearings = self.bearings.get_or_init(|| Arc::new(self.route_for_bearings()));
        let bearing = |edge: &SketchEdge| {
            bearings
                .get(&edge.edge)
                .copied()
                .unwrap_or_else(|| self.direct_bearing(edge))
        };
        let edges = || {
            self.structure.edges_by_block[index]
                .iter()
                .map(|&edge| &self.structure.edges[edge])
        };
        card.place_requirements(|name| {
            let leaving = edges().filter(|edge| edge.from == index && self.graph_edge(edge).requirement == name);
            mean(leaving.map(|edge| bearing(edge).from_source))
        });
        card.place_capabilities(|name| {
            let has_capability = |edge: &SketchEdge| self.graph_edge(edge).capability.as_deref() == Some(name);
            let arriving = edges().filter(|edge| edge.to == index && has_capability(edge));
            mean(arriving.map(|edge| bearing(edge).from_target))
        });
        card
    }

    fn direct_bearing(&self, edge: &SketchEdge) -> Bearing {
        let [from_source, from_target] = [edge.to, edge.from].map(|block| self.blocks[block].rect.centre().x);
        Bearing {
            from_source,
            from_target,
        }
    }

    fn route_for_bearings(&self) -> Bearings {
        if self.edges().len() > MAX_EDGES_TO_ROUTE_TWICE {
            return Bearings::default();
        }
        let with_direct_bearings = Self {
            bearings: OnceLock::from(Arc::default()),
            ..self.clone()
        };
        let picture = with_direct_bearings.picture(None);

        let mut bearings = Bearings::default();
        for edge in self.edges() {
            let (source, position) = (self.graph_edge(edge).source.clone(), self.graph_edge(edge).position);
            let line = picture.line(&Element::Relationship { source, position });
            bearings.extend(line.map(|line| (edge.edge, self.bearing_of(edge, line))));
        }
        bearings
    }

    fn bearing_of(&self, edge: &SketchEdge, line: &Line) -> Bearing {
        let points = line.curve.coarse_samples();
        let (start, end) = (line.curve.start(), line.curve.end());
        let is_a_row_from = |tip: Point| move |point: &&Point| (point.y - tip.y).abs() >= DISTANCE_TO_NEXT_ROW;
        Bearing {
            from_source: points.iter().find(is_a_row_from(start)).unwrap_or(&end).x,
            // Of two short lines that cross, only one end may change places, or they would cross again.
            from_target: points
                .iter()
                .rfind(is_a_row_from(end))
                .map_or(self.direct_bearing(edge).from_target, |point| point.x),
        }
    }
}
