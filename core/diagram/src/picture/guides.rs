//! Bringing cards into line: snapping while they are dragged, and aligning them on command.

use std::collections::HashSet;

use super::{Point, Rect, Sketch, sort_along};

/// A line that shows what a drag has snapped to, from one end to the other.
pub type Guide = (Point, Point);

/// How to bring some cards into line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Alignment {
    Left,
    Centre,
    Right,
    Top,
    Middle,
    Bottom,
    /// Equal gaps from left to right.
    Across,
    /// Equal gaps from top to bottom.
    Down,
}

fn centre_and_sides(rect: Rect) -> [f64; 3] {
    [rect.centre().x, rect.min.x, rect.max.x]
}

/// The least step sideways that puts a centre or a side in line with another's, and the guide for it.
fn pull(moving: Rect, others: impl Iterator<Item = Rect>, reach: f64) -> Option<(f64, Guide)> {
    let pairs = others.flat_map(|other| {
        centre_and_sides(other)
            .into_iter()
            .zip(centre_and_sides(moving))
            .map(move |(x, edge)| (x - edge, x, other))
    });
    let rank = |&(step, _, other): &(f64, f64, Rect)| step.abs() + (other.min.y - moving.min.y).abs() * 1e-6;
    let (step, x, other) = pairs
        .filter(|(step, ..)| step.abs() <= reach)
        .min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
    let span = moving.union(other).grown(16.0);
    Some((step, (Point::new(x, span.min.y), Point::new(x, span.max.y))))
}

impl Sketch {
    /// A move of some nodes, changed by at most `reach` so that they line up with others in an area.
    pub fn snap(&self, names: &HashSet<String>, by: Point, reach: f64, area: Rect) -> (Point, Vec<Guide>) {
        let is_moving = self.within(names);
        let rects = |moves: bool| {
            self.blocks()
                .iter()
                .zip(&is_moving)
                .filter(move |(_, is_block_moving)| **is_block_moving == moves)
                .map(|(block, _)| block.rect)
        };
        let Some(moving) = rects(true).reduce(Rect::union).map(|rect| rect.shifted(by)) else {
            return (by, Vec::new());
        };
        let others = || rects(false).filter(|rect| rect.meets(area));
        let across = pull(moving, others(), reach);
        let down = pull(moving.turned(), others().map(Rect::turned), reach)
            .map(|(step, (a, b))| (step, (a.turned(), b.turned())));
        let step = Point::new(
            across.map_or(0.0, |alignment| alignment.0),
            down.map_or(0.0, |alignment| alignment.0),
        );
        (
            by + step,
            across.into_iter().chain(down).map(|(_, guide)| guide).collect(),
        )
    }

    /// The top left corner of each of some nodes once they are in line. Those that would then overlap make room.
    pub fn aligned(&self, names: &[String], alignment: Alignment) -> Vec<(String, Point)> {
        use Alignment::*;
        let turn = |rect: Rect| {
            if matches!(alignment, Top | Middle | Bottom | Down) {
                rect.turned()
            } else {
                rect
            }
        };
        let mut cards = Vec::from_iter(
            names
                .iter()
                .filter_map(|name| Some((name, turn(self.block(name).filter(|block| block.host.is_none())?.rect)))),
        );
        let all = cards
            .iter()
            .map(|&(_, rect)| rect)
            .reduce(Rect::union)
            .unwrap_or_default();
        let is_spread = matches!(alignment, Across | Down);
        sort_along(
            &mut cards,
            |(_, rect)| if is_spread { rect.centre().x } else { rect.min.y },
        );
        let gap = (all.width() - cards.iter().map(|(_, rect)| rect.width()).sum::<f64>())
            / (cards.len() as f64 - 1.0).max(1.0);
        let mut free = Point::new(all.min.x, f64::NEG_INFINITY);
        let mut place = |rect: Rect| {
            let x = match alignment {
                Left | Top => all.min.x,
                Centre | Middle => all.centre().x - rect.width() / 2.0,
                Right | Bottom => all.max.x - rect.width(),
                Across | Down => free.x,
            };
            let placed = Rect::new(
                Point::new(x, if is_spread { rect.min.y } else { rect.min.y.max(free.y) }),
                rect.width(),
                rect.height(),
            );
            free = placed.max + Point::new(gap, 24.0);
            turn(placed).min
        };
        cards
            .into_iter()
            .map(|(name, rect)| (name.clone(), place(rect)))
            .collect()
    }
}
