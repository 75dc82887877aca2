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

    /// The point of a stored position.
    pub fn of((x, y): (i32, i32)) -> Self {
        Self::new(x.into(), y.into())
    }

    /// The nearest position that can be stored.
    pub fn rounded(self) -> (i32, i32) {
        (self.x.round() as i32, self.y.round() as i32)
    }

    /// The same point with its axes exchanged, so that what works across also works down.
    pub fn turned(self) -> Self {
        Self::new(self.y, self.x)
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
        Self {
            min,
            max: min + Point::new(width, height),
        }
    }

    /// The rectangle with two opposite corners.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self {
            min: Point::new(a.x.min(b.x), a.y.min(b.y)),
            max: Point::new(a.x.max(b.x), a.y.max(b.y)),
        }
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
        Self {
            min: self.min - Point::new(margin, margin),
            max: self.max + Point::new(margin, margin),
        }
    }

    /// The rectangle, moved by a step.
    pub fn shifted(self, by: Point) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    /// The smallest rectangle around both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Self::spanning(self.min, other.min).min,
            max: Self::spanning(self.max, other.max).max,
        }
    }

    /// The same rectangle with its axes exchanged.
    pub fn turned(self) -> Self {
        Self {
            min: self.min.turned(),
            max: self.max.turned(),
        }
    }

    /// The rectangle itself if it keeps `least` from all the others, or else the nearest to the right or below that
    /// keeps `gap`.
    pub fn clear_of(self, others: &[Self], least: f64, gap: f64) -> Self {
        if others.iter().all(|other| !other.meets(self.grown(least - 1.0))) {
            return self;
        }
        let right = self.pushed_right(others.iter().copied(), gap);
        let below = self
            .turned()
            .pushed_right(others.iter().map(|other| other.turned()), gap)
            .turned();
        if right.min.x - self.min.x <= below.min.y - self.min.y {
            right
        } else {
            below
        }
    }

    /// The first place to the right, or this one, that keeps a gap from some others.
    pub(crate) fn pushed_right(mut self, others: impl Iterator<Item = Self>, gap: f64) -> Self {
        let mut level: Vec<Self> = others
            .filter(|other| other.min.y - gap < self.max.y && self.min.y < other.max.y + gap)
            .collect();
        sort_along(&mut level, |other| other.min.x);
        for other in level {
            if other.grown(gap - 1.0).meets(self) {
                self = self.shifted(Point::new(other.max.x + gap - self.min.x, 0.0));
            }
        }
        self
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

/// Sorts by a coordinate, keeping the order of equals. Every use shares one sort of numbers, which keeps the page small.
pub(crate) fn sort_along<T>(items: &mut Vec<T>, coordinate: impl Fn(&T) -> f64) {
    fn order(mut keys: Vec<(f64, usize)>) -> Vec<(f64, usize)> {
        keys.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        keys
    }
    let order = order(items.iter().map(coordinate).zip(0..).collect());
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|(_, index)| unsorted[index].take()));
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
        let x = if depth < 0.0 {
            start.x.min(end.x)
        } else {
            start.x.max(end.x)
        } + depth;
        Self {
            start,
            segments: vec![[Point::new(x, start.y), Point::new(x, end.y), end]],
        }
    }

    pub(super) fn at(start: Point) -> Self {
        Self {
            start,
            segments: Vec::new(),
        }
    }

    pub(super) fn step_to(mut self, end: Point) -> Self {
        let start = self.end();
        let pull = Point::new(0.0, (end.y - start.y) * 0.55);
        self.segments.push([start + pull, end - pull, end]);
        self
    }

    /// Goes straight towards a corner, and round it to face `next`.
    fn round(mut self, corner: Point, next: Point) -> Self {
        const RADIUS: f64 = 12.0;
        let toward = |other: Point, most: f64| {
            corner + (other - corner) * (RADIUS / (other - corner).length().max(f64::EPSILON)).min(most)
        };
        let (before, after) = (toward(self.end(), 1.0), toward(next, 0.5));
        self.segments
            .extend([[self.end(), before, before], [corner, corner, after]]);
        self
    }

    /// A way along straight pieces, with round corners.
    pub(super) fn through(points: &[Point]) -> Self {
        let (start, end) = (
            points.first().copied().unwrap_or_default(),
            points.last().copied().unwrap_or_default(),
        );
        points
            .windows(2)
            .skip(1)
            .fold(Self::at(start), |curve, pair| curve.round(pair[0], pair[1]))
            .step_to(end)
    }

    /// Whether it passes through a rectangle.
    pub fn crosses(&self, rect: Rect) -> bool {
        let starts = std::iter::once(self.start).chain(self.segments.iter().map(|segment| segment[2]));
        let mut near = starts
            .zip(&self.segments)
            .filter(|&(a, &[b, c, d])| rect.meets(Rect::spanning(a, b).union(Rect::spanning(c, d))));
        near.any(|(start, segment)| {
            let mut last = start;
            along(start, segment).any(|next| rect.meets(Rect::spanning(std::mem::replace(&mut last, next), next)))
        })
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
            .fold(Rect::spanning(self.start, self.start), |bounds, &point| {
                bounds.union(Rect::spanning(point, point))
            })
    }

    /// Points along the curve, close enough to stand for it.
    pub(crate) fn samples(&self) -> impl Iterator<Item = Point> {
        let starts = std::iter::once(self.start).chain(self.segments.iter().map(|segment| segment[2]));
        std::iter::once(self.start).chain(
            starts
                .zip(&self.segments)
                .flat_map(|(start, segment)| along(start, segment)),
        )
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
        self.samples()
            .zip(self.samples().skip(1))
            .map(to_piece)
            .fold(f64::INFINITY, f64::min)
    }
}

fn along(a: Point, &[b, c, d]: &[Point; 3]) -> impl Iterator<Item = Point> + use<> {
    const STEPS: u8 = 24;
    (1..=STEPS).map(move |step| {
        let (t, u) = (
            f64::from(step) / f64::from(STEPS),
            f64::from(STEPS - step) / f64::from(STEPS),
        );
        a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
    })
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
