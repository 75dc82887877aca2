//! Brings blocks into line: by snapping while they are dragged, and by the commands that align them.
//!
//! The code is written for the horizontal direction. For the vertical one, it is given transposed rectangles.

use std::collections::HashSet;

use super::Sketch;
use crate::geometry::sort_by_number;
use crate::{Point, Rect};

/// How far a guide extends past the two blocks that it joins.
const GUIDE_OVERHANG: f64 = 16.0;
/// The space between aligned blocks that would otherwise overlap.
const MIN_GAP: f64 = 24.0;

/// The two ends of a line that shows what a drag has snapped to.
pub type SnapGuide = (Point, Point);

/// How to bring some nodes into line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// Give them the same left edge.
    Left,
    /// Put their centres on one vertical line.
    Centre,
    /// Give them the same right edge.
    Right,
    /// Give them the same top edge.
    Top,
    /// Put their centres on one horizontal line.
    Middle,
    /// Give them the same bottom edge.
    Bottom,
    /// Make the gaps between them equal, from left to right.
    DistributeHorizontally,
    /// Make the gaps between them equal, from top to bottom.
    DistributeVertically,
}

impl Alignment {
    fn is_vertical(self) -> bool {
        matches!(
            self,
            Self::Top | Self::Middle | Self::Bottom | Self::DistributeVertically
        )
    }

    fn distributes(self) -> bool {
        matches!(self, Self::DistributeHorizontally | Self::DistributeVertically)
    }
}

/// A horizontal move that brings a dragged rectangle into line with a fixed one.
struct Snap {
    /// How far to move to the right.
    offset: f64,
    /// Where the two are then in line.
    x: f64,
    fixed: Rect,
}

impl Snap {
    /// The shortest move, of at most `max_distance`, that lines up the centres, the left sides or the right sides. Of
    /// equally short ones, the fixed rectangle that is nearest vertically wins.
    fn nearest(moving: Rect, fixed: impl Iterator<Item = Rect>, max_distance: f64) -> Option<Self> {
        let snap_lines = |rect: Rect| [rect.centre().x, rect.min.x, rect.max.x];
        let candidates = fixed.flat_map(|fixed| {
            let pairs = snap_lines(fixed).into_iter().zip(snap_lines(moving));
            pairs.map(move |(x, moving_x)| Self {
                offset: x - moving_x,
                x,
                fixed,
            })
        });
        let cost = |snap: &Self| snap.offset.abs() + (snap.fixed.min.y - moving.min.y).abs() * 1e-6;
        candidates
            .filter(|snap| snap.offset.abs() <= max_distance)
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    fn guide(&self, moving: Rect) -> SnapGuide {
        let extent = moving.union(self.fixed).grown(GUIDE_OVERHANG);
        (Point::new(self.x, extent.min.y), Point::new(self.x, extent.max.y))
    }
}

impl Sketch {
    /// Adjusts the offset `by` of a drag, so that the named nodes line up with others that are in `area`.
    ///
    /// Each coordinate changes by at most `max_distance`. Returns the new offset, and the guides to show for it.
    pub fn snap(&self, names: &HashSet<String>, by: Point, max_distance: f64, area: Rect) -> (Point, Vec<SnapGuide>) {
        let is_moving = self.mark_with_nested(names);
        let blocks = || self.blocks().iter().zip(&is_moving);
        let moving = blocks().filter_map(|(block, is_moving)| is_moving.then_some(block.rect));
        let Some(moving) = Rect::around(moving).map(|rect| rect.shifted(by)) else {
            return (by, Vec::new());
        };
        let fixed = || {
            blocks().filter_map(|(block, is_moving)| (!is_moving && block.rect.intersects(area)).then_some(block.rect))
        };

        let mut adjustment = Point::default();
        let mut guides = Vec::new();
        if let Some(snap) = Snap::nearest(moving, fixed(), max_distance) {
            adjustment.x = snap.offset;
            guides.push(snap.guide(moving));
        }
        if let Some(snap) = Snap::nearest(moving.transposed(), fixed().map(Rect::transposed), max_distance) {
            adjustment.y = snap.offset;
            let (start, end) = snap.guide(moving.transposed());
            guides.push((start.transposed(), end.transposed()));
        }
        (by + adjustment, guides)
    }

    /// The new top left corner of each named node once they are in line. Nodes that would then overlap are moved apart,
    /// and nested nodes are left out.
    pub fn aligned(&self, names: &[String], alignment: Alignment) -> Vec<(String, Point)> {
        let orient = |rect: Rect| {
            if alignment.is_vertical() {
                rect.transposed()
            } else {
                rect
            }
        };
        let mut nodes: Vec<(&String, Rect)> = Vec::new();
        for name in names {
            if let Some(block) = self.block(name).filter(|block| block.host.is_none()) {
                nodes.push((name, orient(block.rect)));
            }
        }
        let bounds = Rect::around(nodes.iter().map(|&(_, rect)| rect)).unwrap_or_default();
        sort_by_number(&mut nodes, |(_, rect)| {
            if alignment.distributes() {
                rect.centre().x
            } else {
                rect.min.y
            }
        });

        let total_width: f64 = nodes.iter().map(|(_, rect)| rect.width()).sum();
        let equal_gap = (bounds.width() - total_width) / (nodes.len() as f64 - 1.0).max(1.0);

        let mut corners = Vec::new();
        let mut next_free = Point::new(bounds.min.x, f64::NEG_INFINITY);
        for (name, rect) in nodes {
            let x = match alignment {
                Alignment::Left | Alignment::Top => bounds.min.x,
                Alignment::Centre | Alignment::Middle => bounds.centre().x - rect.width() / 2.0,
                Alignment::Right | Alignment::Bottom => bounds.max.x - rect.width(),
                Alignment::DistributeHorizontally | Alignment::DistributeVertically => next_free.x,
            };
            let y = if alignment.distributes() {
                rect.min.y
            } else {
                rect.min.y.max(next_free.y)
            };
            let placed = Rect::new(Point::new(x, y), rect.width(), rect.height());
            next_free = placed.max + Point::new(equal_gap, MIN_GAP);
            corners.push((name.clone(), orient(placed).min));
        }
        corners
    }
}
