//! Points, and the arithmetic on them.

use std::ops::{Add, Mul, Sub};

/// A point on the canvas. The type also serves for the offset from one point to another, and for a size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// The coordinate that grows to the right.
    pub x: f64,
    /// The coordinate that grows downwards.
    pub y: f64,
}

impl Point {
    /// The point with these coordinates.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// Converts one of the stored [`Positions`](crate::Positions).
    pub fn of((x, y): (i32, i32)) -> Self {
        Self::new(x.into(), y.into())
    }

    /// The nearest whole coordinates, which is how [`Positions`](crate::Positions) are stored.
    pub fn rounded(self) -> (i32, i32) {
        (self.x.round() as i32, self.y.round() as i32)
    }

    /// The point with x and y exchanged, which lets code for the horizontal direction serve the vertical one too.
    pub(crate) fn transposed(self) -> Self {
        Self::new(self.y, self.x)
    }

    /// The length of one offset along another, times the length of that other.
    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The same across the other. Its sign tells the side.
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The length of an offset, or the distance of a point from the origin.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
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
