//! Rectangles, and how to move one away from others.

use super::{Point, sort_by_number};

/// A rectangle whose sides are parallel to the axes.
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

    /// The rectangle with two opposite corners, in any order.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self {
            min: Point::new(a.x.min(b.x), a.y.min(b.y)),
            max: Point::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    /// The rectangle without width or height at a point.
    pub(crate) fn at_point(point: Point) -> Self {
        Self { min: point, max: point }
    }

    /// The smallest rectangle that contains all of some rectangles, or `None` if there are none.
    pub(crate) fn around(rects: impl IntoIterator<Item = Self>) -> Option<Self> {
        rects.into_iter().reduce(Self::union)
    }

    /// The distance from the left side to the right side.
    pub fn width(self) -> f64 {
        self.max.x - self.min.x
    }

    /// The distance from the top to the bottom.
    pub fn height(self) -> f64 {
        self.max.y - self.min.y
    }

    /// The width and the height.
    pub(crate) fn size(self) -> Point {
        self.max - self.min
    }

    /// The point in the middle.
    pub fn centre(self) -> Point {
        (self.min + self.max) * 0.5
    }

    pub(crate) fn top_centre(self) -> Point {
        Point::new(self.centre().x, self.min.y)
    }

    pub(crate) fn bottom_centre(self) -> Point {
        Point::new(self.centre().x, self.max.y)
    }

    /// The rectangle with a margin added on all sides. A negative margin shrinks it.
    pub fn grown(self, margin: f64) -> Self {
        self.padded(Point::new(margin, margin))
    }

    /// The rectangle with `padding.x` added on the left and the right, and `padding.y` above and below.
    pub(crate) fn padded(self, padding: Point) -> Self {
        Self {
            min: self.min - padding,
            max: self.max + padding,
        }
    }

    /// The rectangle, moved by an offset.
    pub fn shifted(self, by: Point) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    /// The smallest rectangle that contains both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Self::spanning(self.min, other.min).min,
            max: Self::spanning(self.max, other.max).max,
        }
    }

    /// The rectangle with x and y exchanged, as in [`Point::transposed`].
    pub(crate) fn transposed(self) -> Self {
        Self {
            min: self.min.transposed(),
            max: self.max.transposed(),
        }
    }

    /// Whether a point is inside the rectangle or on its border.
    pub fn contains(self, point: Point) -> bool {
        self.intersects(Self::at_point(point))
    }

    /// Whether a point is within `tolerance` of the border, on either side of it.
    pub(crate) fn has_on_border(self, point: Point, tolerance: f64) -> bool {
        self.grown(tolerance).contains(point) && !self.grown(-tolerance).contains(point)
    }

    /// Whether two rectangles overlap or touch.
    pub fn intersects(self, other: Self) -> bool {
        self.min.x <= other.max.x && other.min.x <= self.max.x && self.min.y <= other.max.y && other.min.y <= self.max.y
    }

    /// Returns the rectangle as it is if it is at least `min_distance` from all obstacles. Otherwise it is moved to the
    /// right or down, whichever is nearer, until it is `gap` away from them.
    pub fn moved_clear_of(self, obstacles: &[Self], min_distance: f64, gap: f64) -> Self {
        let with_distance = self.grown(min_distance - 1.0);
        if !obstacles.iter().any(|obstacle| obstacle.intersects(with_distance)) {
            return self;
        }

        let right = self.moved_right_of(obstacles.iter().copied(), gap);
        let transposed_obstacles = obstacles.iter().map(|obstacle| obstacle.transposed());
        let below = self.transposed().moved_right_of(transposed_obstacles, gap).transposed();
        if right.min.x - self.min.x <= below.min.y - self.min.y {
            right
        } else {
            below
        }
    }

    /// Moves the rectangle to the right as far as is needed to keep a gap from all obstacles.
    pub(crate) fn moved_right_of(mut self, obstacles: impl Iterator<Item = Self>, gap: f64) -> Self {
        let is_at_same_height =
            |obstacle: &Self| obstacle.min.y - gap < self.max.y && self.min.y < obstacle.max.y + gap;
        let mut in_the_way: Vec<Self> = obstacles.filter(is_at_same_height).collect();
        sort_by_number(&mut in_the_way, |obstacle| obstacle.min.x);

        for obstacle in in_the_way {
            if obstacle.grown(gap - 1.0).intersects(self) {
                self = self.shifted(Point::new(obstacle.max.x + gap - self.min.x, 0.0));
            }
        }
        self
    }
}
