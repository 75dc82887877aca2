//! Compares the routes of two lines: how often they cross, and whether they run on top of each other.

use crate::{Curve, Point, Rect};

/// Two lines that are closer than this look like one.
const MIN_DISTANCE: f64 = 3.5;
/// Two lines that look like one for longer than this cannot be followed.
const MAX_COMMON_LENGTH: f64 = 24.0;
/// How many crossings are as bad as two lines that run on top of each other.
const CROSSINGS_PER_OVERLAP: usize = 4;

/// The route of a line as straight pieces.
pub(super) struct Track {
    points: Vec<Point>,
    pub bounds: Rect,
    /// The blocks at the two ends of the whole line.
    pub blocks: [usize; 2],
}

impl Track {
    pub fn new(curve: &Curve, blocks: [usize; 2]) -> Self {
        let points = curve.coarse_samples();
        let bounds = Rect::around(points.iter().copied().map(Rect::at_point)).unwrap_or_default();
        Self {
            points,
            bounds: bounds.grown(MIN_DISTANCE / 2.0),
            blocks,
        }
    }

    pub fn piece_count(&self) -> usize {
        self.points.len() - 1
    }

    pub fn start(&self) -> Point {
        self.points[0]
    }

    pub fn end(&self) -> Point {
        self.points[self.piece_count()]
    }

    /// Whether it never turns upwards.
    pub fn runs_down(&self) -> bool {
        self.points.is_sorted_by(|above, below| above.y <= below.y)
    }

    /// Where a track that [runs down](Self::runs_down) is at a height. Beyond its ends, that is where it ends.
    pub fn x_at(&self, y: f64) -> f64 {
        let next = self.points.partition_point(|point| point.y < y);
        let (Some(above), Some(below)) = (self.points[..next].last(), self.points.get(next)) else {
            return self.points[next.min(self.piece_count())].x;
        };
        above.x + (below.x - above.x) * (y - above.y) / (below.y - above.y)
    }

    pub fn touches_any(&self, blocks: [usize; 2]) -> bool {
        self.blocks.iter().any(|block| blocks.contains(block))
    }

    /// The number of crossings with another track. It is more if the two have no block in common and run on top of each
    /// other.
    pub fn conflicts_with(&self, other: &Self) -> usize {
        if !self.bounds.intersects(other.bounds) {
            return 0;
        }
        let (mut crossings, mut common_length) = (0, 0.0);
        for ours in self.pieces() {
            let reach = Rect::spanning(ours.0, ours.1).grown(MIN_DISTANCE);
            if !reach.intersects(other.bounds) {
                continue;
            }
            for theirs in other
                .pieces()
                .filter(|theirs| reach.intersects(Rect::spanning(theirs.0, theirs.1)))
            {
                crossings += usize::from(cross(ours, theirs));
                common_length += length_side_by_side(ours, theirs);
            }
        }
        let is_overlap = common_length > MAX_COMMON_LENGTH && !self.touches_any(other.blocks);
        crossings + usize::from(is_overlap) * CROSSINGS_PER_OVERLAP
    }

    fn pieces(&self) -> impl Iterator<Item = Piece> {
        self.points.windows(2).map(|pair| (pair[0], pair[1]))
    }
}

/// The start and the end of a straight line.
type Piece = (Point, Point);

/// Whether each piece has its ends on both sides of the other. Pieces that only touch do not cross.
fn cross(first: Piece, second: Piece) -> bool {
    let separates = |(start, end): Piece, (one, other): Piece| {
        (end - start).cross(one - start) * (end - start).cross(other - start) < -1e-6
    };
    separates(first, second) && separates(second, first)
}

/// The length of the part of a piece beside which another is closer than [`MIN_DISTANCE`].
fn length_side_by_side((start, end): Piece, other: Piece) -> f64 {
    let length = (end - start).length();
    let direction = (end - start) * length.max(f64::EPSILON).recip();
    // In these coordinates, the first piece runs along the x axis from 0.
    let [from, to] =
        [other.0, other.1].map(|point| Point::new(direction.dot(point - start), direction.cross(point - start)));
    let (left, right) = (from.x.min(to.x).max(0.0), from.x.max(to.x).min(length));
    let is_close_at = |x: f64| (from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x)).abs() < MIN_DISTANCE;
    if left < right && is_close_at(left) && is_close_at(right) {
        right - left
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn track(from_x: f64, to_x: f64, blocks: [usize; 2]) -> Track {
        Track::new(
            &Curve::between(Point::new(from_x, 0.0), Point::new(to_x, 100.0)),
            blocks,
        )
    }

    #[test]
    fn mirrored_lines_cross_once_and_lines_from_one_port_do_not() {
        assert_eq!(track(0.0, 80.0, [0, 1]).conflicts_with(&track(80.0, 0.0, [2, 3])), 1);
        assert_eq!(track(0.0, 80.0, [0, 1]).conflicts_with(&track(0.0, 200.0, [0, 3])), 0);
    }

    #[test]
    fn only_lines_with_a_common_end_may_share_a_track() {
        let line = track(0.0, 0.0, [0, 1]);
        assert_eq!(line.conflicts_with(&track(2.0, 2.0, [2, 3])), CROSSINGS_PER_OVERLAP);
        assert_eq!(line.conflicts_with(&track(2.0, 2.0, [2, 1])), 0);
        assert_eq!(line.conflicts_with(&track(8.0, 8.0, [2, 3])), 0);
    }
}
