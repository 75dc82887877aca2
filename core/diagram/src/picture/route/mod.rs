//! Finds a route for a line: down from a requirement, between the cards, and down into a capability.
//!
//! This file tries a simple route through the gaps between cards. If that still crosses one, `grid_search` looks for a
//! better route, which is much slower.

mod grid_search;

use crate::card::REQUIREMENT_HEIGHT;
use crate::geometry::sort_by_number;
use crate::{Card, Curve, Point, Rect, Sketch};

/// How far a line keeps from the sides of a card.
const CLEARANCE: f64 = 12.0;
/// How far around the two ends of a line the cards count as obstacles.
const OBSTACLE_RANGE: Point = Point::new(400.0, 80.0);
/// Lines that pass the same card are spread over this many parallel lanes.
const LANE_COUNT: usize = 4;
const LANE_WIDTH: f64 = 6.0;
/// A line that is longer than this is not led around anything.
const MAX_ROUTED_LENGTH: f64 = 6000.0;
/// Among more cards than this, crossings are not counted, since doing so for every curve takes quadratic time.
const MAX_CARDS_TO_COUNT: usize = 300;

/// The limit on the work for one picture. Testing whether a simple route is free counts with the number of its obstacles,
/// and a search with the square of that.
const MAX_SEARCH_WORK: usize = 300_000;

/// Finds the routes for the lines of one picture.
pub(super) struct Router<'a> {
    sketch: &'a Sketch,
    /// How many more routes may be searched for.
    searches_left: usize,
    /// What is left of [`MAX_SEARCH_WORK`].
    work_left: usize,
}

impl<'a> Router<'a> {
    pub fn new(sketch: &'a Sketch, max_searches: usize) -> Self {
        Self {
            sketch,
            work_left: MAX_SEARCH_WORK,
            searches_left: max_searches,
        }
    }

    /// A route from `start` to `end`, which lie on the two `blocks`. Lines with different numbers take different lanes.
    pub fn route(&mut self, start: Point, end: Point, blocks: [usize; 2], line_number: usize) -> Curve {
        let obstacles = if (end - start).length() > MAX_ROUTED_LENGTH {
            Vec::new()
        } else {
            self.obstacles(Rect::spanning(start, end).padded(OBSTACLE_RANGE), blocks)
        };

        let lane = (line_number % LANE_COUNT) as f64;
        let clearance = CLEARANCE + lane * LANE_WIDTH;
        let simple = if end.y < start.y + 8.0 {
            route_upward(start, end, &obstacles, clearance)
        } else {
            route_downward(start, end, &obstacles, clearance)
        };
        self.work_left = self.work_left.saturating_sub(obstacles.len());
        let may_search = self.searches_left > 0 && self.work_left > 0;
        if !may_search || !obstacles.iter().any(|&obstacle| passes_through(&simple, obstacle)) {
            return simple;
        }

        // The search uses narrower lanes, so that more gaps are open to it.
        self.searches_left -= 1;
        self.work_left = self
            .work_left
            .saturating_sub(obstacles.len().min(grid_search::MAX_OBSTACLES).pow(2));
        grid_search::find_route(start, end, &obstacles, CLEARANCE - 2.0 + lane * 3.0).unwrap_or(simple)
    }

    /// The cards in an area, with their ports, from top to bottom.
    ///
    /// The line has to pass through the hosts of the blocks at its ends, so of those only the title is an obstacle.
    fn obstacles(&self, area: Rect, line_ends: [usize; 2]) -> Vec<Rect> {
        let entered_hosts: Vec<usize> = line_ends
            .into_iter()
            .flat_map(|end| self.sketch.hosts_of(end))
            .collect();

        let mut obstacles = Vec::new();
        for (index, block) in self.sketch.blocks_in(area) {
            // What is inside any other host is covered by the rectangle of that host.
            if block.host.is_some_and(|host| !entered_hosts.contains(&host)) {
                continue;
            }

            obstacles.push(if entered_hosts.contains(&index) {
                let title_width = Card::heading_width(self.sketch.node(block)) - 30.0;
                Rect::new(block.rect.min + Point::new(10.0, 10.0), title_width, 30.0)
            } else {
                Rect {
                    min: block.rect.min - Point::new(0.0, 4.0),
                    max: block.rect.max + Point::new(0.0, REQUIREMENT_HEIGHT / 2.0),
                }
            });
        }
        obstacles
    }
}

/// How many cards a curve passes through. Hosts that show their nested cards do not count. In a large graph it is 0.
pub(super) fn count_crossed_cards(sketch: &Sketch, curve: &Curve) -> usize {
    if sketch.blocks().len() > MAX_CARDS_TO_COUNT {
        return 0;
    }
    let solid = sketch
        .blocks()
        .iter()
        .filter(|block| block.nested_count == 0 || block.is_folded);
    solid.filter(|block| passes_through(curve, block.rect)).count()
}

/// Whether a curve goes into a rectangle, and does not merely touch its border.
fn passes_through(curve: &Curve, rect: Rect) -> bool {
    curve.crosses(rect.grown(-2.0))
}

/// The route to a card below the start. It is direct if nothing is in the way, and else goes through a gap in each row.
fn route_downward(start: Point, end: Point, obstacles: &[Rect], clearance: f64) -> Curve {
    let is_between = |obstacle: &Rect| obstacle.min.y > start.y && obstacle.max.y < end.y;
    let between: Vec<Rect> = obstacles.iter().copied().filter(is_between).collect();
    let direct = Curve::between(start, end);
    if !between
        .iter()
        .any(|obstacle| direct.crosses(obstacle.grown(CLEARANCE / 2.0)))
    {
        return direct;
    }

    let mut curve = Curve::starting_at(start);
    for row in between.chunk_by(|above, below| below.min.y < above.max.y + CLEARANCE) {
        let is_free = |x: &f64| {
            !row.iter()
                .any(|card| (card.min.x - CLEARANCE..card.max.x + CLEARANCE).contains(x))
        };
        let current_x = curve.end().x;
        let without_detour = [end.x, current_x].into_iter().find(is_free);
        let x = without_detour.unwrap_or_else(|| nearest_gap(row, (current_x + end.x) / 2.0, clearance));

        let top = row[0].min.y;
        let bottom = row.iter().map(|card| card.max.y).fold(f64::MIN, f64::max);
        curve = curve
            .vertically_to(Point::new(x, top))
            .vertically_to(Point::new(x, bottom));
    }
    curve.vertically_to(end)
}

/// The route to a card that is not below the start. It goes down, sideways, up through a gap, sideways and down again.
fn route_upward(start: Point, end: Point, obstacles: &[Rect], clearance: f64) -> Curve {
    let below_start = start.y + clearance + 4.0;
    let above_end = end.y - clearance;
    let is_between = |obstacle: &Rect| obstacle.min.y <= below_start && obstacle.max.y >= above_end;
    let between: Vec<Rect> = obstacles.iter().copied().filter(is_between).collect();
    let x = nearest_gap(&between, (start.x + end.x) / 2.0, clearance);
    Curve::through(&[
        start,
        Point::new(start.x, below_start),
        Point::new(x, below_start),
        Point::new(x, above_end),
        Point::new(end.x, above_end),
        end,
    ])
}

/// The x coordinate nearest to `preferred` at which a vertical line passes all the obstacles.
///
/// The line keeps `clearance` from them. In a gap that is too narrow for that, it takes the middle.
fn nearest_gap(obstacles: &[Rect], preferred: f64, clearance: f64) -> f64 {
    let mut sides: Vec<(f64, f64)> = obstacles
        .iter()
        .map(|obstacle| (obstacle.min.x, obstacle.max.x))
        .collect();
    sort_by_number(&mut sides, |&(left, _)| left);
    // This ends the gap to the right of all the obstacles.
    sides.push((f64::INFINITY, f64::INFINITY));

    let mut candidates = Vec::new();
    let mut gap_start = f64::NEG_INFINITY;
    for (left, right) in sides {
        let margin = clearance.min((left - gap_start) / 2.0);
        if margin >= CLEARANCE / 2.0 {
            candidates.push(preferred.max(gap_start + margin).min(left - margin));
        }
        gap_start = gap_start.max(right);
    }

    let distance = |x: &f64| (x - preferred).abs();
    candidates
        .into_iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(preferred)
}
