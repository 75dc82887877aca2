//! Chooses where a line passes each row of cards between its ends.
//!
//! Each row offers a few *passages* in its gaps. The cheapest sequence of them is found row by row, as a shortest path.
//! Its cost is the distance that the line moves sideways, plus a penalty for each other line that it crosses or covers.

use super::track::Track;
use super::{CLEARANCE, LineEnds};
use crate::geometry::sort_by_number;
use crate::{Point, Rect};

/// The distance between two lines that pass through one gap.
const LANE_WIDTH: f64 = 8.0;
/// Only this many passages of a row are tried, the nearest to the straight line.
const MAX_PASSAGES: usize = 40;
/// The other lines are kept as the bits of a `u128`.
pub(super) const MAX_OTHER_LINES: usize = 128;

// The penalties, as the detours that are worth making to avoid them.
const BEND_COST: f64 = 12.0;
const CROSSING_COST: f64 = 400.0;
const COVERING_COST: f64 = 2000.0;

/// The intervals of x in which a vertical line passes some obstacles, from left to right.
///
/// The line keeps `clearance` from them. In a gap that is too narrow for that, it takes the middle.
pub(super) fn gaps_between(obstacles: &[Rect], clearance: f64) -> Vec<(f64, f64)> {
    let mut sides = Vec::from_iter(obstacles.iter().map(|obstacle| (obstacle.min.x, obstacle.max.x)));
    sort_by_number(&mut sides, |&(left, _)| left);
    // This ends the gap to the right of all the obstacles.
    sides.push((f64::INFINITY, f64::INFINITY));

    let mut gaps = Vec::new();
    let mut gap_start = f64::NEG_INFINITY;
    for (left, right) in sides {
        let margin = clearance.min((left - gap_start) / 2.0);
        if margin >= CLEARANCE / 2.0 {
            gaps.push((gap_start + margin, left - margin));
        }
        gap_start = gap_start.max(right);
    }
    gaps
}

/// The points at which a line enters and leaves each row of `cards`, which are sorted from top to bottom.
///
/// `others` are the lines to avoid. All of them must run down.
pub(super) fn waypoints(line: &LineEnds, cards: &[Rect], others: &[&Track], clearance: f64) -> Vec<Point> {
    let mut rows = vec![Row::at_point(line.start)];
    for cards in cards.chunk_by(|above, below| below.min.y < above.max.y + CLEARANCE) {
        rows.push(Row::between(cards, line, others, clearance));
    }
    rows.push(Row::at_point(line.end));

    for index in 0..rows.len() {
        let (above, below) = rows.split_at_mut(index);
        below[0].reach_from(above.last(), others);
    }

    let mut points = Vec::new();
    let mut chosen = 0;
    for pair in rows[1..].windows(2).rev() {
        chosen = pair[1].passages[chosen].previous;
        let x = pair[0].passages[chosen].x;
        points.extend([Point::new(x, pair[0].bottom), Point::new(x, pair[0].top)]);
    }
    points.reverse();
    points
}

/// A row of cards, or an end of the line.
struct Row {
    top: f64,
    bottom: f64,
    passages: Vec<Passage>,
}

/// A vertical way through a row.
#[derive(Default)]
struct Passage {
    x: f64,
    /// At first the cost of the passage itself, and then that of the cheapest route up to its lower end.
    cost: f64,
    /// The passage of the row above that this route comes from.
    previous: usize,
    sides_at_bottom: Sides,
}

/// Which of the other lines are to the left and to the right of a point, one bit for each.
#[derive(Clone, Copy, Default)]
struct Sides {
    left: u128,
    right: u128,
}

impl Sides {
    /// `xs` are where the other lines are at the height of the point.
    fn of(x: f64, xs: &[f64]) -> Self {
        Self {
            left: bits(xs.iter().map(|&other| other < x - 0.5)),
            right: bits(xs.iter().map(|&other| other > x + 0.5)),
        }
    }

    /// The penalty for going on to a lower point. Each of the `present` lines that changes sides has been crossed.
    fn crossing_cost(self, lower: Self, present: u128) -> f64 {
        let changed = (self.left & lower.right) | (self.right & lower.left);
        f64::from((changed & present).count_ones()) * CROSSING_COST
    }
}

fn bits(flags: impl Iterator<Item = bool>) -> u128 {
    flags.enumerate().map(|(index, flag)| u128::from(flag) << index).sum()
}

fn runs_between(track: &Track, top: f64, bottom: f64) -> bool {
    track.start().y < bottom - 1.0 && track.end().y > top + 1.0
}

impl Row {
    fn at_point(Point { x, y }: Point) -> Self {
        Self {
            top: y,
            bottom: y,
            passages: vec![Passage {
                x,
                ..Passage::default()
            }],
        }
    }

    fn between(cards: &[Rect], line: &LineEnds, others: &[&Track], clearance: f64) -> Self {
        let top = cards[0].min.y;
        let bottom = cards.iter().map(|card| card.max.y).fold(top, f64::max);
        let middle = (top + bottom) / 2.0;
        let (start, end) = (line.start, line.end);
        let straight_x = start.x + (end.x - start.x) * (middle - start.y) / (end.y - start.y);

        // Lines from or to one port may be bundled. Any other line has to be passed at its side.
        let mut beside_others = Vec::new();
        let mut covered = Vec::new();
        for other in others.iter().filter(|other| runs_between(other, top, bottom)) {
            let x = other.x_at(middle);
            beside_others.extend([x - LANE_WIDTH, x + LANE_WIDTH]);
            let may_bundle = other.start() == start || other.end() == end;
            beside_others.extend(may_bundle.then_some(x));
            covered.push((x, may_bundle));
        }

        let mut xs = Vec::new();
        for (left, right) in gaps_between(cards, clearance) {
            xs.extend([straight_x, start.x, end.x].map(|x| x.max(left).min(right)));
            xs.extend(beside_others.iter().filter(|x| (left..=right).contains(x)));
        }
        sort_by_number(&mut xs, |x| (x - straight_x).abs());
        xs.dedup();
        xs.truncate(MAX_PASSAGES);

        let passage = |x: f64| {
            let is_in_the_way = |&(other, may_bundle): &(f64, bool)| {
                let distance = (other - x).abs();
                distance < LANE_WIDTH - 1.0 && !(may_bundle && distance < 0.5)
            };
            let penalty = if covered.iter().any(is_in_the_way) {
                COVERING_COST
            } else {
                0.0
            };
            Passage {
                x,
                cost: penalty + (x - straight_x).abs() / 20.0,
                ..Passage::default()
            }
        };
        Self {
            top,
            bottom,
            passages: xs.into_iter().map(passage).collect(),
        }
    }

    /// Finds the cheapest way to each passage from the row above.
    fn reach_from(&mut self, above: Option<&Self>, others: &[&Track]) {
        let [xs_at_top, xs_at_bottom] =
            [self.top, self.bottom].map(|y| Vec::from_iter(others.iter().map(|other| other.x_at(y))));
        let present = |top: f64, bottom: f64| bits(others.iter().map(|other| runs_between(other, top, bottom)));
        let present_in_row = present(self.top, self.bottom);
        let present_above = above.map_or(0, |above| present(above.bottom, self.top));

        for passage in &mut self.passages {
            let sides_at_top = Sides::of(passage.x, &xs_at_top);
            passage.sides_at_bottom = Sides::of(passage.x, &xs_at_bottom);
            passage.cost += sides_at_top.crossing_cost(passage.sides_at_bottom, present_in_row);

            let cost_from = |previous: &Passage| {
                let distance = (passage.x - previous.x).abs();
                let crossings = previous.sides_at_bottom.crossing_cost(sides_at_top, present_above);
                previous.cost + distance + distance.min(BEND_COST) + crossings
            };
            let costs = above.iter().flat_map(|above| &above.passages).map(cost_from);
            if let Some((previous, cost)) = costs.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b)) {
                passage.previous = previous;
                passage.cost += cost;
            }
        }
    }
}
