//! Positions for nodes: a layered layout of the whole graph, and free places for newcomers.

mod layers;

use crate::picture::{Card, Point, Rect};
use crate::project::Positions;
use crate::view::Graph;

const COLUMN_GAP: f64 = 44.0;
const ROW_PITCH: f64 = Card::HEIGHT + 70.0;
const COMPONENT_GAP: f64 = 60.0;
/// The shape of the area that components are packed into.
const ASPECT: f64 = 1.6;

impl Graph {
    /// A position for every node, with targets below their sources and no overlaps.
    pub fn arrange(&self) -> Positions {
        let mut components = layers::components(self);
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
