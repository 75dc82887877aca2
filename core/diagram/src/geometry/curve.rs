//! The curves that lines follow.

use std::fmt;

use super::{Point, Rect};

/// The number of straight pieces by which a segment is approximated.
const SAMPLES_PER_SEGMENT: u8 = 24;
/// The same for comparing curves. It is odd, so that two mirrored segments do not cross exactly at a sample.
const COARSE_SAMPLES_PER_SEGMENT: u8 = 9;
const CORNER_RADIUS: f64 = 12.0;

/// A chain of cubic Bézier segments. It displays as the `d` attribute of an SVG path.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    start: Point,
    /// The two control points and the end of each segment. A segment starts where the one before it ends.
    segments: Vec<[Point; 3]>,
}

/// Building curves.
impl Curve {
    /// An S-shaped curve between two points, which leaves and arrives vertically.
    pub fn between(start: Point, end: Point) -> Self {
        Self::starting_at(start).vertically_to(end)
    }

    /// A curve that has no segments yet.
    pub(crate) fn starting_at(start: Point) -> Self {
        Self {
            start,
            segments: Vec::new(),
        }
    }

    /// Adds an S-shaped segment that leaves and arrives vertically.
    pub(crate) fn vertically_to(self, end: Point) -> Self {
        self.vertically_with_sag_to(end, 0.0)
    }

    /// The same with the middle of the S lower, or with a negative `sag` higher. It must be between -0.3 and 0.3.
    pub(crate) fn vertically_with_sag_to(mut self, end: Point, sag: f64) -> Self {
        let start = self.end();
        let handle = |fraction: f64| Point::new(0.0, (end.y - start.y) * fraction);
        self.segments
            .push([start + handle(0.5 + sag), end - handle(0.5 - sag), end]);
        self
    }

    /// Adds an S-shaped segment that leaves and arrives horizontally.
    pub(crate) fn horizontally_to(mut self, end: Point) -> Self {
        let start = self.end();
        let handle = Point::new((end.x - start.x) * 0.5, 0.0);
        self.segments.push([start + handle, end - handle, end]);
        self
    }

    /// A C-shaped curve that bulges to the right of two points, or to their left if `depth` is negative.
    pub(crate) fn bulging(start: Point, end: Point, depth: f64) -> Self {
        let outermost = if depth < 0.0 {
            start.x.min(end.x)
        } else {
            start.x.max(end.x)
        };
        let x = outermost + depth;
        Self {
            start,
            segments: vec![[Point::new(x, start.y), Point::new(x, end.y), end]],
        }
    }

    /// Straight lines from each point to the next, with rounded corners.
    pub(crate) fn through(points: &[Point]) -> Self {
        let mut curve = Self::starting_at(points.first().copied().unwrap_or_default());
        for pair in points.windows(2).skip(1) {
            curve.add_rounded_corner(pair[0], pair[1]);
        }
        curve.vertically_to(points.last().copied().unwrap_or_default())
    }

    /// Goes straight towards a corner, and then around it to face `next`.
    fn add_rounded_corner(&mut self, corner: Point, next: Point) {
        let radius_towards = |neighbour: Point, max_fraction: f64| {
            let side = neighbour - corner;
            corner + side * (CORNER_RADIUS / side.length().max(f64::EPSILON)).min(max_fraction)
        };
        let start = self.end();
        let arc_start = radius_towards(start, 1.0);
        // Half of the next side is left for the next corner.
        let arc_end = radius_towards(next, 0.5);
        self.segments
            .extend([[start, arc_start, arc_start], [corner, corner, arc_end]]);
    }
}

/// Measuring curves.
impl Curve {
    /// The first point.
    pub fn start(&self) -> Point {
        self.start
    }

    /// The last point.
    pub fn end(&self) -> Point {
        self.segments.last().map_or(self.start, |&[_, _, end]| end)
    }

    /// A rectangle that contains the curve. It includes the control points, so it may be larger than it has to be.
    pub fn bounds(&self) -> Rect {
        let points = self.segments.iter().flatten();
        points.fold(Rect::at_point(self.start), |bounds, &point| {
            bounds.union(Rect::at_point(point))
        })
    }

    /// Whether the curve passes through a rectangle.
    pub fn crosses(&self, rect: Rect) -> bool {
        for segment in self.whole_segments() {
            let [start, first_control, second_control, end] = segment;
            let bounds = Rect::spanning(start, first_control).union(Rect::spanning(second_control, end));
            if !rect.intersects(bounds) {
                continue;
            }

            let mut previous = start;
            for point in sample_segment(segment, SAMPLES_PER_SEGMENT) {
                if rect.intersects(Rect::spanning(previous, point)) {
                    return true;
                }
                previous = point;
            }
        }
        false
    }

    /// Points along the curve, so close together that straight lines between them approximate it.
    pub(crate) fn samples(&self) -> impl Iterator<Item = Point> {
        let segments = self.whole_segments();
        std::iter::once(self.start).chain(segments.flat_map(|segment| sample_segment(segment, SAMPLES_PER_SEGMENT)))
    }

    /// Like [`Self::samples`], with far fewer points.
    pub(crate) fn coarse_samples(&self) -> Vec<Point> {
        let mut points = vec![self.start];
        for segment @ [start, .., end] in self.whole_segments() {
            let is_straight =
                segment.iter().all(|point| point.x == start.x) || segment.iter().all(|point| point.y == start.y);
            if is_straight {
                points.push(end);
            } else {
                points.extend(sample_segment(segment, COARSE_SAMPLES_PER_SEGMENT));
            }
        }
        points
    }

    /// The distance from the curve to a point, or `None` if it is more than `max_distance`.
    pub(crate) fn distance_within(&self, point: Point, max_distance: f64) -> Option<f64> {
        if !self.bounds().grown(max_distance).contains(point) {
            return None;
        }
        let pieces = self.samples().zip(self.samples().skip(1));
        let distance = pieces
            .map(|(start, end)| distance_to_line(point, start, end))
            .fold(f64::INFINITY, f64::min);
        (distance <= max_distance).then_some(distance)
    }

    /// Each segment with all its four points.
    fn whole_segments(&self) -> impl Iterator<Item = [Point; 4]> {
        let starts = std::iter::once(self.start).chain(self.segments.iter().map(|&[_, _, end]| end));
        starts
            .zip(&self.segments)
            .map(|(start, &[first, second, end])| [start, first, second, end])
    }
}

/// Points on a cubic Bézier segment, from just after its start to its end.
fn sample_segment([p0, p1, p2, p3]: [Point; 4], count: u8) -> impl Iterator<Item = Point> {
    (1..=count).map(move |step| {
        let t = f64::from(step) / f64::from(count);
        let u = f64::from(count - step) / f64::from(count);
        p0 * (u * u * u) + p1 * (3.0 * u * u * t) + p2 * (3.0 * u * t * t) + p3 * (t * t * t)
    })
}

/// The distance from a point to the straight line between `start` and `end`.
fn distance_to_line(point: Point, start: Point, end: Point) -> f64 {
    let line = end - start;
    let offset = point - start;
    let fraction = line.dot(offset) / line.length().powi(2).max(f64::EPSILON);
    (offset - line * fraction.clamp(0.0, 1.0)).length()
}

impl fmt::Display for Curve {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let write_point = |formatter: &mut fmt::Formatter, point: Point| {
            write!(formatter, " {} {}", point.x.round() as i64, point.y.round() as i64)
        };
        formatter.write_str("M")?;
        write_point(formatter, self.start)?;
        for segment in &self.segments {
            formatter.write_str(" C")?;
            for &point in segment {
                write_point(formatter, point)?;
            }
        }
        Ok(())
    }
}
