//! A finished part of a layout, and how to pack several parts into the shape of the window.

use super::{GAP, READABLE_WIDTH};
use crate::geometry::sort_by_number;
use crate::{Point, Rect};

/// The space between two parts, side by side and one above the other.
const PART_GAP: Point = Point::new(60.0, GAP.y);

/// Some boxes that have their positions relative to each other.
pub(super) struct Arrangement {
    /// The index of each box with its top left corner. The top left corner of the whole is the origin.
    pub corners: Vec<(usize, Point)>,
    pub size: Point,
}

impl Arrangement {
    /// The arrangement of boxes that are at the given rectangles.
    pub fn new(boxes: &[(usize, Rect)]) -> Self {
        let bounds = Rect::around(boxes.iter().map(|&(_, rect)| rect)).unwrap_or_default();
        Self {
            corners: boxes
                .iter()
                .map(|&(index, rect)| (index, rect.min - bounds.min))
                .collect(),
            size: bounds.size(),
        }
    }

    /// Puts parts side by side, and starts a new row before one would be wider than `max_width`.
    pub fn in_rows(parts: Vec<Self>, max_width: f64) -> Self {
        let (origins, size) = wrap_into_rows(&parts, max_width);
        let mut corners = Vec::new();
        for (part, origin) in parts.into_iter().zip(origins) {
            corners.extend(part.corners.into_iter().map(|(index, corner)| (index, corner + origin)));
        }
        Self { corners, size }
    }

    /// Puts parts into rows, the tallest first. It tries a number of widths for the rows, and takes the one at which the
    /// whole can be shown largest in a window with this aspect ratio.
    pub fn packed(mut parts: Vec<Self>, aspect: f64) -> Self {
        // Parts of the same height stay in the order of the file.
        sort_by_number(&mut parts, |part| part.first_box() as f64);
        sort_by_number(&mut parts, |part| -part.size.y);

        let area: f64 = parts
            .iter()
            .map(|part| (part.size.x + PART_GAP.x) * (part.size.y + PART_GAP.y))
            .sum();
        let ideal_width = (area * aspect).sqrt();
        let widest_part = parts.iter().map(|part| part.size.x).fold(0.0, f64::max);
        let window_width_needed = |row_width: f64| {
            let (_, size) = wrap_into_rows(&parts, row_width);
            size.x.max(size.y * aspect).max(READABLE_WIDTH * 0.75)
        };

        // The widths go from about twice the ideal one down to 0.6 of it. Of equally good ones, the widest wins.
        let row_widths = (12..40)
            .rev()
            .map(|twentieths| widest_part.max(ideal_width * f64::from(twentieths) / 20.0));
        let best = row_widths
            .map(|row_width| (row_width, window_width_needed(row_width)))
            .min_by(|(_, a), (_, b)| a.total_cmp(b));
        Self::in_rows(parts, best.map_or(widest_part, |(row_width, _)| row_width))
    }

    fn first_box(&self) -> usize {
        self.corners.iter().map(|&(index, _)| index).min().unwrap_or_default()
    }
}

/// Returns the top left corner of each part in [`Arrangement::in_rows`], and the size of the whole.
fn wrap_into_rows(parts: &[Arrangement], max_width: f64) -> (Vec<Point>, Point) {
    let mut origins = Vec::with_capacity(parts.len());
    let mut next = Point::default();
    let mut size = Point::default();
    for part in parts {
        if next.x > 0.0 && next.x + part.size.x > max_width {
            next = Point::new(0.0, size.y + PART_GAP.y);
        }
        origins.push(next);
        size = Point::new(size.x.max(next.x + part.size.x), size.y.max(next.y + part.size.y));
        next.x += part.size.x + PART_GAP.x;
    }
    (origins, size)
}
