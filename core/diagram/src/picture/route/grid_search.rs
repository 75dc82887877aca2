//! Searches for a route of horizontal and vertical pieces around some obstacles.
//!
//! It is an A* search on a grid whose lines are the sides of the obstacles. Each corner adds to the cost of a route.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::geometry::sort_by_number;
use crate::{Curve, Point, Rect};

/// The cost of a search grows with the square of the number of obstacles, so it is not tried with more than this.
pub(super) const MAX_OBSTACLES: usize = 70;
/// What a corner costs, as a length.
const CORNER_COST: f64 = 60.0;

/// Returns a route that leaves `start` downwards, arrives at `end` downwards, and keeps `clearance` from the obstacles.
/// Returns `None` if there is none, or if there are too many obstacles.
pub(super) fn find_route(start: Point, end: Point, obstacles: &[Rect], clearance: f64) -> Option<Curve> {
    let below_start = start + Point::new(0.0, clearance + 1.0);
    let above_end = end - Point::new(0.0, clearance);
    let mut obstacles: Vec<Rect> = obstacles.iter().map(|obstacle| obstacle.grown(clearance)).collect();
    obstacles.retain(|obstacle| !obstacle.contains(below_start) && !obstacle.contains(above_end));
    if obstacles.len() > MAX_OBSTACLES {
        return None;
    }

    let grid = Grid::new(&obstacles, [below_start, above_end]);
    let end_to_start = grid.shortest_path_reversed(below_start, above_end)?;

    let mut corners = vec![end];
    for point in end_to_start.into_iter().chain([start]) {
        if matches!(corners[..], [.., a, b] if are_in_line(a, b, point)) {
            corners.pop();
        }
        corners.push(point);
    }
    corners.reverse();
    Some(Curve::through(&corners))
}

fn are_in_line(a: Point, b: Point, c: Point) -> bool {
    (a.x == b.x && b.x == c.x) || (a.y == b.y && b.y == c.y)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Axis {
    Horizontal,
    Vertical,
}

/// A crossing of two grid lines, together with an axis.
///
/// In the search, the axis is the one along which the crossing was reached, since that decides whether the next step is a
/// corner. In [`Grid::is_blocked`], it selects the piece that leaves the crossing to the right or downwards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    /// The crossings are numbered row by row.
    crossing: usize,
    axis: Axis,
}

impl State {
    /// The index into a list that has an element for each state.
    fn index(self) -> usize {
        self.crossing * 2 + self.axis as usize
    }
}

struct Grid {
    /// The x coordinates of the vertical lines, in ascending order.
    columns: Vec<f64>,
    /// The y coordinates of the horizontal lines, in ascending order.
    rows: Vec<f64>,
    /// For each piece of a line between two crossings, whether it is inside an obstacle.
    is_blocked: Vec<bool>,
}

impl Grid {
    /// The grid of the lines along the sides of the obstacles and through the two ends of the route.
    fn new(obstacles: &[Rect], ends: [Point; 2]) -> Self {
        let lines = |coordinate: fn(Point) -> f64| {
            let corners = obstacles.iter().flat_map(|obstacle| [obstacle.min, obstacle.max]);
            let mut lines: Vec<f64> = corners.chain(ends).map(coordinate).collect();
            sort_by_number(&mut lines, |&line| line);
            lines.dedup();
            lines
        };
        let columns = lines(|point| point.x);
        let rows = lines(|point| point.y);
        let is_blocked = vec![false; columns.len() * rows.len() * 2];

        let mut grid = Self {
            columns,
            rows,
            is_blocked,
        };
        for obstacle in obstacles {
            grid.block_inside_of(*obstacle);
        }
        grid
    }

    /// Blocks the pieces inside an obstacle. Those along its sides stay open.
    fn block_inside_of(&mut self, obstacle: Rect) {
        let (left, top) = self.column_and_row(obstacle.min);
        let (right, bottom) = self.column_and_row(obstacle.max);
        for row in top..bottom {
            for column in left..right {
                let crossing = row * self.columns.len() + column;
                self.is_blocked[State {
                    crossing,
                    axis: Axis::Horizontal,
                }
                .index()] |= row > top;
                self.is_blocked[State {
                    crossing,
                    axis: Axis::Vertical,
                }
                .index()] |= column > left;
            }
        }
    }

    fn column_and_row(&self, point: Point) -> (usize, usize) {
        (
            self.columns.partition_point(|&x| x < point.x),
            self.rows.partition_point(|&y| y < point.y),
        )
    }

    fn crossing_at(&self, point: Point) -> usize {
        let (column, row) = self.column_and_row(point);
        row * self.columns.len() + column
    }

    fn point_of(&self, crossing: usize) -> Point {
        Point::new(
            self.columns[crossing % self.columns.len()],
            self.rows[crossing / self.columns.len()],
        )
    }

    /// The states that one step along an open piece leads to.
    fn steps_from(&self, crossing: usize) -> impl Iterator<Item = State> {
        let width = self.columns.len();
        let (column, row) = (crossing % width, crossing / width);
        let horizontal = |crossing: usize| State {
            crossing,
            axis: Axis::Horizontal,
        };
        let vertical = |crossing: usize| State {
            crossing,
            axis: Axis::Vertical,
        };
        let neighbours = [
            (column > 0).then(|| horizontal(crossing - 1)),
            (column + 1 < width).then(|| horizontal(crossing + 1)),
            (row > 0).then(|| vertical(crossing - width)),
            (row + 1 < self.rows.len()).then(|| vertical(crossing + width)),
        ];
        neighbours.into_iter().flatten().filter(move |next| {
            let piece = State {
                crossing: crossing.min(next.crossing),
                axis: next.axis,
            };
            !self.is_blocked[piece.index()]
        })
    }

    /// The crossings on the cheapest path between two points of the grid, from `to` back to `from`.
    fn shortest_path_reversed(&self, from: Point, to: Point) -> Option<Vec<Point>> {
        let first = State {
            crossing: self.crossing_at(from),
            axis: Axis::Vertical,
        };
        let goal = self.crossing_at(to);
        let mut costs = vec![f64::INFINITY; self.is_blocked.len()];
        let mut predecessors = vec![first; self.is_blocked.len()];
        let mut queue = BinaryHeap::from([Reverse((0, first))]);
        costs[first.index()] = 0.0;

        let last = loop {
            let Reverse((_, state)) = queue.pop()?;
            if state.crossing == goal {
                break state;
            }
            for next in self.steps_from(state.crossing) {
                let length = (self.point_of(next.crossing) - self.point_of(state.crossing)).length();
                let corner = if next.axis == state.axis { 0.0 } else { CORNER_COST };
                let cost = costs[state.index()] + length + corner;
                if cost < costs[next.index()] {
                    costs[next.index()] = cost;
                    predecessors[next.index()] = state;
                    let remaining = to - self.point_of(next.crossing);
                    let estimate = cost + remaining.x.abs() + remaining.y.abs();
                    queue.push(Reverse((estimate as u64, next)));
                }
            }
        };

        let states = std::iter::successors(Some(last), |&state| {
            (state != first).then(|| predecessors[state.index()])
        });
        Some(states.map(|state| self.point_of(state.crossing)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_leaves_a_dead_end_without_crossing_its_walls() {
        let wall = |x: f64, y: f64, width: f64, height: f64| Rect::new(Point::new(x, y), width, height);
        let below = wall(-200.0, 100.0, 400.0, 40.0);
        let left = wall(-200.0, -100.0, 40.0, 200.0);
        let right = wall(160.0, -50.0, 40.0, 150.0);
        let walls = [below, left, right];
        let end = Point::new(0.0, 300.0);

        let route = find_route(Point::default(), end, &walls, 10.0).unwrap();

        assert_eq!((route.start(), route.end()), (Point::default(), end));
        assert!(walls.iter().all(|&wall| !route.crosses(wall)), "{route}");
    }
}
