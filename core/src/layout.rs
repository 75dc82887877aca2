//! Positions for nodes: a layered layout of the whole graph, and free places for newcomers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rust_sugiyama::configure::{Config, RankingType};

use crate::picture::{Card, Point, Rect};
use crate::project::Positions;
use crate::view::Graph;

const COLUMN_GAP: f64 = 44.0;
const ROW_PITCH: f64 = Card::HEIGHT + 80.0;
const COMPONENT_GAP: f64 = 60.0;
/// Up to this many nodes, there is time for shorter edges and fewer crossings.
const SMALL_GRAPH: usize = 150;
/// The shape of the area that components are packed into.
const ASPECT: f64 = 1.6;

impl Graph {
    /// A position for every node, with targets below their sources and no overlaps.
    pub fn arrange(&self) -> Positions {
        let widths: Vec<f64> = self.nodes.iter().map(|node| Card::new(node, (0, 0)).rect.width()).collect();
        let mut components = self.layered(&widths);
        components.sort_by_key(|cards| (std::cmp::Reverse(cards.len()), cards.iter().map(|&(index, _)| index).min()));
        let bounds =
            |cards: &[(usize, Rect)]| cards.iter().map(|&(_, rect)| rect).reduce(Rect::union).unwrap_or_default();
        let area: f64 = components
            .iter()
            .map(|cards| bounds(cards))
            .map(|rect| (rect.width() + COMPONENT_GAP) * (rect.height() + ROW_PITCH))
            .sum();
        let shelf_width = components.iter().map(|cards| bounds(cards).width()).fold((area * ASPECT).sqrt(), f64::max);

        let mut positions = Positions::new();
        let (mut corner, mut next_shelf) = (Point::default(), 0.0_f64);
        for cards in &components {
            let bounds = bounds(cards);
            if corner.x + bounds.width() > shelf_width {
                corner = Point::new(0.0, next_shelf);
            }
            positions.extend(
                cards
                    .iter()
                    .map(|&(index, rect)| (self.nodes[index].name.clone(), rounded(rect.min - bounds.min + corner))),
            );
            next_shelf = next_shelf.max(corner.y + bounds.height() - Card::HEIGHT + ROW_PITCH);
            corner.x += bounds.width() + COMPONENT_GAP;
        }
        positions
    }

    /// The cards of each connected component, by the position of their nodes.
    fn layered(&self, widths: &[f64]) -> Vec<Vec<(usize, Rect)>> {
        let numbers: HashMap<&str, u32> =
            self.nodes.iter().zip(0..).map(|(node, number)| (node.name.as_str(), number)).collect();
        let edges = self
            .edges
            .iter()
            .filter_map(|edge| Some((*numbers.get(edge.source.as_str())?, *numbers.get(edge.target.as_str())?)));
        // The library panics on a loop.
        let edges: BTreeSet<(u32, u32)> = edges.filter(|(source, target)| source != target).collect();
        let vertices: Vec<(u32, (f64, f64))> = (0..).zip(widths.iter().map(|&width| (width, Card::HEIGHT))).collect();
        let is_small = self.nodes.len() <= SMALL_GRAPH;
        let config = Config {
            vertex_spacing: COLUMN_GAP,
            ranking_type: if is_small { RankingType::MinimizeEdgeLength } else { RankingType::Up },
            transpose: is_small,
            ..Config::default()
        };
        let components = rust_sugiyama::from_vertices_and_edges(&vertices, &Vec::from_iter(edges), &config);
        components.into_iter().map(|(centres, ..)| in_rows(centres, widths)).collect()
    }

    /// Gives each node that has no position a free one, near a node that it is related to. No other node moves.
    pub fn place_newcomers(&self, positions: &mut Positions) {
        if self.nodes.iter().all(|node| positions.contains_key(&node.name)) {
            return;
        }
        let mut taken: Vec<Rect> =
            self.nodes.iter().filter_map(|node| Some(Card::new(node, *positions.get(&node.name)?).rect)).collect();
        for node in &self.nodes {
            if positions.contains_key(&node.name) {
                continue;
            }
            let beside = |other: &String, rows: f64| {
                positions.get(other).map(|&(x, y)| Point::new(x.into(), f64::from(y) + rows * ROW_PITCH))
            };
            let related =
                self.edges.iter().find_map(|edge| match (edge.source == node.name, edge.target == node.name) {
                    (true, _) => beside(&edge.target, -1.0),
                    (_, true) => beside(&edge.source, 1.0),
                    _ => None,
                });
            let wished = related.or(taken.last().map(|rect| rect.min)).unwrap_or_default();
            let rect = free_place(Rect::new(wished, Card::new(node, (0, 0)).rect.width(), Card::HEIGHT), &taken);
            positions.insert(node.name.clone(), rounded(rect.min));
            taken.push(rect);
        }
    }
}

/// Puts the library's centres on evenly spaced rows, and pushes apart any cards that it left too close.
fn in_rows(centres: Vec<(usize, (f64, f64))>, widths: &[f64]) -> Vec<(usize, Rect)> {
    let mut rows: BTreeMap<i64, Vec<(usize, f64)>> = BTreeMap::new();
    for (index, (x, y)) in centres {
        rows.entry(y.round() as i64).or_default().push((index, x - widths[index] / 2.0));
    }
    let mut cards = Vec::new();
    for (row, mut lefts) in rows.into_values().enumerate() {
        lefts.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut free = f64::NEG_INFINITY;
        for (index, left) in lefts {
            let rect = Rect::new(Point::new(left.max(free), row as f64 * ROW_PITCH), widths[index], Card::HEIGHT);
            free = rect.max.x + COLUMN_GAP;
            cards.push((index, rect));
        }
    }
    cards
}

/// The first place to the right of the wished one, or that one itself, that touches no other card.
fn free_place(mut rect: Rect, taken: &[Rect]) -> Rect {
    let mut in_row: Vec<&Rect> =
        taken.iter().filter(|other| (other.min.y - rect.min.y).abs() < Card::HEIGHT + COLUMN_GAP / 2.0).collect();
    in_row.sort_by(|a, b| a.min.x.total_cmp(&b.min.x));
    for other in in_row {
        if other.grown(COLUMN_GAP / 2.0).meets(rect) {
            rect = Rect::new(Point::new(other.max.x + COLUMN_GAP, rect.min.y), rect.width(), rect.height());
        }
    }
    rect
}

fn rounded(point: Point) -> (i32, i32) {
    (point.x.round() as i32, point.y.round() as i32)
}
