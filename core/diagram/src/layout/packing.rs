//! Puts finished pieces of a layout side by side, in the shape of the window.

use super::{GAP, READABLE};
use crate::picture::{Point, Rect, sort_along};

const BETWEEN: Point = Point::new(60.0, GAP.y);

/// Some boxes by their numbers, each with its top left corner.
#[derive(Default)]
pub(super) struct Piece {
    pub corners: Vec<(usize, Point)>,
    pub size: Point,
}

impl Piece {
    pub fn new(boxes: &[(usize, Rect)]) -> Self {
        let all = boxes
            .iter()
            .map(|&(_, rect)| rect)
            .reduce(Rect::union)
            .unwrap_or_default();
        Self {
            corners: boxes
                .iter()
                .map(|&(number, rect)| (number, rect.min - all.min))
                .collect(),
            size: all.max - all.min,
        }
    }

    /// The pieces in rows that are no longer than `width`, unless one piece is.
    pub fn shelved(pieces: Vec<Self>, width: f64) -> Self {
        let (places, size) = shelves(&pieces, width);
        let moved = |(piece, place): (Self, Point)| {
            piece
                .corners
                .into_iter()
                .map(move |(number, corner)| (number, corner + place))
        };
        Self {
            corners: pieces.into_iter().zip(places).flat_map(moved).collect(),
            size,
        }
    }

    /// The tallest come first. Of many widths, the one is taken at which the whole shows largest.
    pub fn packed(mut pieces: Vec<Self>, aspect: f64) -> Self {
        sort_along(&mut pieces, |piece| {
            piece
                .corners
                .iter()
                .map(|&(number, _)| number)
                .min()
                .unwrap_or_default() as f64
        });
        sort_along(&mut pieces, |piece| -piece.size.y);
        let area: f64 = pieces
            .iter()
            .map(|piece| (piece.size.x + BETWEEN.x) * (piece.size.y + BETWEEN.y))
            .sum();
        let widest = pieces.iter().map(|piece| piece.size.x).fold(0.0, f64::max);
        let widths = (12..40)
            .rev()
            .map(|step| widest.max((area * aspect).sqrt() * f64::from(step) / 20.0));
        let extents = widths
            .map(|width| (width, shelves(&pieces, width).1))
            .map(|(width, size)| (width, size.x.max(size.y * aspect).max(READABLE * 0.75)));
        let best = extents
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(widest, |(width, _)| width);
        Self::shelved(pieces, best)
    }
}

fn shelves(pieces: &[Piece], width: f64) -> (Vec<Point>, Point) {
    let (mut corner, mut size) = (Point::default(), Point::default());
    let mut place = |piece: &Piece| {
        if corner.x > 0.0 && corner.x + piece.size.x > width {
            corner = Point::new(0.0, size.y + BETWEEN.y);
        }
        let own = corner;
        size = Point::new(size.x.max(own.x + piece.size.x), size.y.max(own.y + piece.size.y));
        corner.x += piece.size.x + BETWEEN.x;
        own
    };
    (pieces.iter().map(&mut place).collect(), size)
}
