//! Finds a route for each line: down from a requirement, between the cards, and down into a capability.
//!
//! A line is direct if nothing is in its way, and else goes through the `gaps` of the rows between its ends. If it then
//! still crosses a card, `grid_search` looks for a better route, which is much slower. Where there is a choice, the route
//! with the fewest conflicts with other lines wins. `track` counts those.

mod gaps;
mod grid_search;
mod track;

use track::Track;

use crate::card::REQUIREMENT_HEIGHT;
use crate::geometry::sort_by_number;
use crate::{Card, Curve, Line, Point, Rect, Sketch};

/// How far a line keeps from the sides of a card.
const CLEARANCE: f64 = 10.0;
/// How far around the two ends of a line the cards count as obstacles.
const OBSTACLE_RANGE: Point = Point::new(400.0, 80.0);
/// Lines that go around the same card are spread over this many parallel lanes.
const LANE_COUNT: usize = 4;
const LANE_WIDTH: f64 = 5.0;
/// The shapes to try for a piece that moves sideways. They keep two such pieces apart.
const SAGS: [f64; 5] = [0.0, -0.15, 0.15, -0.3, 0.3];
/// A line that is longer than this is not led around anything.
const MAX_ROUTED_LENGTH: f64 = 6000.0;
/// The same in a large graph once [`MAX_SEARCH_WORK`] is used up, since a long line there passes a good part of all cards.
const MAX_ROUTED_LENGTH_WITHOUT_WORK: f64 = 1500.0;
/// Among more cards than this, crossings are not counted, since doing so for every curve takes quadratic time.
const MAX_CARDS_TO_COUNT: usize = 300;

/// The limit on the searches for one picture. Testing whether a simple route is free counts with the number of its
/// obstacles, and a search with the square of that.
const MAX_SEARCH_WORK: usize = 300_000;
/// The limit on comparing lines for one picture, in pairs of straight pieces. Later lines ignore the others.
const MAX_COMPARISONS: usize = 30_000_000;
/// The same in a graph that is too large to be seen whole, and so gets a new picture every few frames of panning.
const MAX_COMPARISONS_IN_LARGE_GRAPH: usize = 300_000;

/// A line that needs a route.
pub(super) struct LineEnds {
    pub start: Point,
    pub end: Point,
    /// The blocks that the two points lie on.
    pub blocks: [usize; 2],
    /// The line starts in the lane of this number, which must not depend on what else is in view.
    pub number: usize,
    /// The route that the line keeps, if it has one already.
    pub kept: Option<Curve>,
}

/// Finds the routes for the lines of one picture.
pub(super) struct Router<'a> {
    sketch: &'a Sketch,
    /// The route of each line that has one so far.
    tracks: Vec<Option<Track>>,
    /// How many more routes may be searched for.
    searches_left: usize,
    /// What is left of [`MAX_SEARCH_WORK`].
    work_left: usize,
    comparisons_left: usize,
}

impl<'a> Router<'a> {
    pub fn new(sketch: &'a Sketch, max_searches: usize) -> Self {
        let is_large = sketch.blocks().len() > MAX_CARDS_TO_COUNT;
        Self {
            sketch,
            tracks: Vec::new(),
            work_left: MAX_SEARCH_WORK,
            searches_left: max_searches,
            comparisons_left: if is_large {
                MAX_COMPARISONS_IN_LARGE_GRAPH
            } else {
                MAX_COMPARISONS
            },
        }
    }

    /// A route for each line. Short lines come first, since they have no choice. Lines with conflicts then get a second
    /// turn, in which they know of all the others.
    pub fn route_all(mut self, lines: &[LineEnds]) -> Vec<Curve> {
        let kept_track = |line: &LineEnds| Some(Track::new(line.kept.as_ref()?, line.blocks));
        self.tracks = lines.iter().map(kept_track).collect();
        let kept_or_empty = |line: &LineEnds| line.kept.clone().unwrap_or(Curve::starting_at(line.start));
        let mut curves: Vec<Curve> = lines.iter().map(kept_or_empty).collect();

        let mut order = Vec::from_iter((0..lines.len()).filter(|&index| lines[index].kept.is_none()));
        sort_by_number(&mut order, |&index| (lines[index].end.y - lines[index].start.y).abs());
        for &index in &order {
            curves[index] = self.route(&lines[index]);
            self.tracks[index] = Some(Track::new(&curves[index], lines[index].blocks));
        }
        for index in order {
            let line = &lines[index];
            self.tracks[index] = None;
            let conflicts = self.conflicts(&curves[index], line);
            if conflicts > 0 && self.searches_left > 0 && self.work_left > 0 {
                let other = self.route(line);
                if self.conflicts(&other, line) < conflicts && self.comparisons_left > 0 {
                    curves[index] = other;
                }
            }
            self.tracks[index] = Some(Track::new(&curves[index], line.blocks));
        }
        curves
    }

    fn route(&mut self, line: &LineEnds) -> Curve {
        let &LineEnds { start, end, .. } = line;
        let max_length = if self.work_left == 0 && self.sketch.blocks().len() > MAX_CARDS_TO_COUNT {
            MAX_ROUTED_LENGTH_WITHOUT_WORK
        } else {
            MAX_ROUTED_LENGTH
        };
        let obstacles = if (end - start).length() > max_length {
            Vec::new()
        } else {
            self.obstacles(Rect::spanning(start, end).padded(OBSTACLE_RANGE), line.blocks)
        };
        let clearance_in = |lane: usize| CLEARANCE + ((line.number + lane) % LANE_COUNT) as f64 * LANE_WIDTH;

        let simple = if end.y < start.y + 8.0 {
            let in_lane = |_: &mut Self, lane| Some(route_upward(start, end, &obstacles, clearance_in(lane) + 2.0));
            self.best_of(LANE_COUNT, line, in_lane)
        } else {
            // Without the other lines to go by, lanes are the only way to keep them apart.
            let clearance = if self.comparisons_left == 0 {
                clearance_in(0)
            } else {
                CLEARANCE
            };
            self.route_downward(line, &obstacles, clearance)
        };
        let simple = simple.map_or_else(|| Curve::between(start, end), |(_, curve)| curve);
        self.work_left = self.work_left.saturating_sub(obstacles.len());
        if !obstacles.iter().any(|&obstacle| passes_through(&simple, obstacle)) {
            return simple;
        }

        let search = |router: &mut Self, lane| router.search(line, &obstacles, clearance_in(lane) - 2.0);
        let found = self.best_of(LANE_COUNT, line, search).map(|(_, curve)| curve);
        found
            .or_else(|| self.search(line, &obstacles, CLEARANCE - 2.0))
            .unwrap_or(simple)
    }

    /// Returns `None` if there is no route, or no time is left to look for one.
    fn search(&mut self, line: &LineEnds, obstacles: &[Rect], clearance: f64) -> Option<Curve> {
        self.searches_left = self.searches_left.checked_sub(1).filter(|_| self.work_left > 0)?;
        let work = obstacles.len().min(grid_search::MAX_OBSTACLES).pow(2);
        self.work_left = self.work_left.saturating_sub(work);
        grid_search::find_route(line.start, line.end, obstacles, clearance)
    }

    /// The direct route, or one through a gap in each row.
    fn route_downward(&mut self, line: &LineEnds, obstacles: &[Rect], clearance: f64) -> Option<(usize, Curve)> {
        let is_between = |obstacle: &&Rect| obstacle.min.y > line.start.y && obstacle.max.y < line.end.y;
        let between: Vec<Rect> = obstacles.iter().filter(is_between).copied().collect();
        let is_free = |curve: &Curve| !between.iter().any(|card| curve.crosses(card.grown(CLEARANCE / 2.0)));
        self.best_of(2, line, |router, attempt| match attempt {
            0 if is_free(&Curve::between(line.start, line.end)) => {
                Some(router.curve_through(&[], line)).filter(is_free)
            }
            1 if !between.is_empty() => {
                let area = Rect::spanning(line.start, line.end).padded(Point::new(OBSTACLE_RANGE.x, 0.0));
                let tracks = if router.comparisons_left > 0 {
                    &router.tracks[..]
                } else {
                    &[]
                };
                let others = tracks.iter().flatten();
                let others = others.filter(|other| other.bounds.intersects(area) && other.runs_down());
                let others = Vec::from_iter(others.take(gaps::MAX_OTHER_LINES));
                let waypoints = gaps::waypoints(line, &between, &others, clearance);
                router.comparisons_left = router
                    .comparisons_left
                    .saturating_sub(waypoints.len() * others.len() * 20);
                Some(router.curve_through(&waypoints, line))
            }
            _ => None,
        })
    }

    /// Joins the start of a line, some points and its end.
    fn curve_through(&mut self, waypoints: &[Point], line: &LineEnds) -> Curve {
        let mut curve = Curve::starting_at(line.start);
        for &point in waypoints.iter().chain([&line.end]) {
            let from = curve.end();
            let is_flat = (point.x - from.x).abs() > point.y - from.y;
            let sags = if is_flat { &SAGS[..] } else { &SAGS[..1] };
            let piece =
                |_: &mut Self, index: usize| Some(Curve::starting_at(from).vertically_with_sag_to(point, sags[index]));
            let sag = self
                .best_of(sags.len(), line, piece)
                .map_or(0.0, |(index, _)| sags[index]);
            curve = curve.vertically_with_sag_to(point, sag);
        }
        curve
    }

    /// Makes up to `count` attempts at a curve. Returns the first that has the fewest conflicts, with its number.
    fn best_of(
        &mut self,
        count: usize,
        line: &LineEnds,
        attempt: impl Fn(&mut Self, usize) -> Option<Curve>,
    ) -> Option<(usize, Curve)> {
        let mut best = None;
        let mut fewest = usize::MAX;
        for index in 0..count {
            let Some(curve) = attempt(self, index) else { continue };
            let conflicts = if count == 1 { 0 } else { self.conflicts(&curve, line) };
            if conflicts < fewest {
                (best, fewest) = (Some((index, curve)), conflicts);
            }
            if fewest == 0 {
                break;
            }
        }
        best
    }

    /// The conflicts of a curve with the routes so far. It is 0 once there is no time left to count them.
    fn conflicts(&mut self, curve: &Curve, line: &LineEnds) -> usize {
        if self.comparisons_left == 0 {
            return 0;
        }
        let track = Track::new(curve, line.blocks);
        let (mut conflicts, mut comparisons) = (0, self.tracks.len());
        for other in self
            .tracks
            .iter()
            .flatten()
            .filter(|other| other.bounds.intersects(track.bounds))
        {
            conflicts += track.conflicts_with(other);
            comparisons += track.piece_count() * other.piece_count();
        }
        self.comparisons_left = self.comparisons_left.saturating_sub(comparisons);
        conflicts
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

/// The route to a card that is not below the start. It goes down, sideways, up through a gap, sideways and down again.
fn route_upward(start: Point, end: Point, obstacles: &[Rect], clearance: f64) -> Curve {
    let below_start = start.y + clearance + 4.0;
    let above_end = end.y - clearance;
    let is_between = |obstacle: &Rect| obstacle.min.y <= below_start && obstacle.max.y >= above_end;
    let between: Vec<Rect> = obstacles.iter().copied().filter(is_between).collect();
    let middle = (start.x + end.x) / 2.0;
    let gaps = gaps::gaps_between(&between, clearance).into_iter();
    let passages = gaps.map(|(left, right)| middle.max(left).min(right));
    let x = passages
        .min_by(|a, b| (a - middle).abs().total_cmp(&(b - middle).abs()))
        .unwrap_or(middle);
    Curve::through(&[
        start,
        Point::new(start.x, below_start),
        Point::new(x, below_start),
        Point::new(x, above_end),
        Point::new(end.x, above_end),
        end,
    ])
}

/// For each of some lines, how often it crosses the others or runs on top of them.
pub(crate) fn count_conflicts(sketch: &Sketch, lines: &[Line]) -> Vec<usize> {
    let track = |line: &Line| {
        let block = |name: Option<&String>| name.and_then(|name| sketch.block_index(name)).unwrap_or_default();
        Track::new(&line.curve, [block(line.nodes.first()), block(line.nodes.last())])
    };
    let tracks: Vec<Track> = lines.iter().map(track).collect();
    let mut counts = vec![0; lines.len()];
    for (index, track) in tracks.iter().enumerate() {
        for (earlier, other) in tracks[..index].iter().enumerate() {
            let conflicts = track.conflicts_with(other);
            counts[index] += conflicts;
            counts[earlier] += conflicts;
        }
    }
    counts
}
