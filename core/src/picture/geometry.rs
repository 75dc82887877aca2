//! Points, rectangles and curves. The y axis points down.

use std::fmt::{self, Write};
use std::ops::{Add, Mul, Sub};

/// A point, or the step from one to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// To the right.
    pub x: f64,
    /// Down.
    pub y: f64,
}

impl Point {
    /// The point with these coordinates.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The distance from the origin.
    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Point,
    /// The bottom right corner.
    pub max: Point,
}

impl Rect {
    /// The rectangle with a top left corner and a size.
    pub fn new(min: Point, width: f64, height: f64) -> Self {
        Self { min, max: min + Point::new(width, height) }
    }

    /// The rectangle with two opposite corners.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self { min: Point::new(a.x.min(b.x), a.y.min(b.y)), max: Point::new(a.x.max(b.x), a.y.max(b.y)) }
    }

    /// From left to right.
    pub fn width(self) -> f64 {
        self.max.x - self.min.x
    }

    /// From top to bottom.
    pub fn height(self) -> f64 {
        self.max.y - self.min.y
    }

    /// The middle.
    pub fn centre(self) -> Point {
        (self.min + self.max) * 0.5
    }

    pub(super) fn top_centre(self) -> Point {
        Point::new(self.centre().x, self.min.y)
    }

    pub(super) fn bottom_centre(self) -> Point {
        Point::new(self.centre().x, self.max.y)
    }

    /// The rectangle with a margin all round.
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - Point::new(margin, margin), max: self.max + Point::new(margin, margin) }
    }

    /// The rectangle, moved by a step.
    pub fn shifted(self, by: Point) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The smallest rectangle around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: Self::spanning(self.min, other.min).min, max: Self::spanning(self.max, other.max).max }
    }

    /// Whether a point is inside or on the border.
    pub fn contains(self, point: Point) -> bool {
        self.meets(Self { min: point, max: point })
    }

    /// Whether the two overlap or touch.
    pub fn meets(self, other: Self) -> bool {
        self.min.x <= other.max.x && other.min.x <= self.max.x && self.min.y <= other.max.y && other.min.y <= self.max.y
    }
}

/// A chain of cubic Bézier segments. It displays as the `d` of an SVG path.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    start: Point,
    /// Two control points and an end each.
    segments: Vec<[Point; 3]>,
}

impl Curve {
    /// A smooth step between two points, leaving and arriving vertically.
    pub fn between(start: Point, end: Point) -> Self {
        Self::at(start).step_to(end)
    }

    /// A smooth step sideways between two points, leaving and arriving horizontally.
    pub(super) fn across(start: Point, end: Point) -> Self {
        Self::at(start).across_to(end)
    }

    pub(super) fn across_to(mut self, end: Point) -> Self {
        let start = self.end();
        let pull = Point::new((end.x - start.x) * 0.5, 0.0);
        self.segments.push([start + pull, end - pull, end]);
        self
    }

    /// A bow to the right of two points, or with a negative depth to their left. It leaves and arrives horizontally.
    pub(super) fn bow(start: Point, end: Point, depth: f64) -> Self {
        let x = if depth < 0.0 { start.x.min(end.x) } else { start.x.max(end.x) } + depth;
        Self { start, segments: vec![[Point::new(x, start.y), Point::new(x, end.y), end]] }
    }

    pub(super) fn at(start: Point) -> Self {
        Self { start, segments: Vec::new() }
    }

    pub(super) fn step_to(mut self, end: Point) -> Self {
        let start = self.end();
        let pull = Point::new(0.0, (end.y - start.y) * 0.55);
        self.segments.push([start + pull, end - pull, end]);
        self
    }

    /// Goes straight towards a corner, and round it to face `next`.
    pub(super) fn round(mut self, corner: Point, next: Point) -> Self {
        const RADIUS: f64 = 12.0;
        let toward = |other: Point, most: f64| {
            corner + (other - corner) * (RADIUS / (other - corner).length().max(f64::EPSILON)).min(most)
        };
        let (before, after) = (toward(self.end(), 1.0), toward(next, 0.5));
        self.segments.extend([[self.end(), before, before], [corner, corner, after]]);
        self
    }

    /// The first point.
    pub fn start(&self) -> Point {
        self.start
    }

    /// The last point.
    pub fn end(&self) -> Point {
        self.segments.last().map_or(self.start, |segment| segment[2])
    }

    /// A rectangle that holds the curve.
    pub fn bounds(&self) -> Rect {
        self.segments
            .iter()
            .flatten()
            .fold(Rect::spanning(self.start, self.start), |bounds, &point| bounds.union(Rect::spanning(point, point)))
    }

    /// Points along the curve, close enough to stand for it.
    pub fn samples(&self) -> impl Iterator<Item = Point> {
        const STEPS: u8 = 24;
        let starts = std::iter::once(self.start).chain(self.segments.iter().map(|segment| segment[2]));
        let along = starts.zip(&self.segments).flat_map(|(a, &[b, c, d])| {
            (1..=STEPS).map(move |step| {
                let (t, u) = (f64::from(step) / f64::from(STEPS), f64::from(STEPS - step) / f64::from(STEPS));
                a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
            })
        });
        std::iter::once(self.start).chain(along)
    }

    /// The distance to a point, or infinity if that is plainly more than `reach`.
    pub(super) fn distance(&self, point: Point, reach: f64) -> f64 {
        if !self.bounds().grown(reach).contains(point) {
            return f64::INFINITY;
        }
        let to_piece = |(a, b): (Point, Point)| {
            let (along, offset) = (b - a, point - a);
            let share = (along.x * offset.x + along.y * offset.y) / along.length().powi(2).max(f64::EPSILON);
            (offset - along * share.clamp(0.0, 1.0)).length()
        };
        self.samples().zip(self.samples().skip(1)).map(to_piece).fold(f64::INFINITY, f64::min)
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let write = |formatter: &mut fmt::Formatter, point: Point| {
            write!(formatter, " {} {}", point.x.round() as i64, point.y.round() as i64)
        };
        formatter.write_char('M')?;
        write(formatter, self.start)?;
        for segment in &self.segments {
            formatter.write_str(" C")?;
            segment.iter().try_for_each(|&point| write(formatter, point))?;
        }
        Ok(())
    }
}
