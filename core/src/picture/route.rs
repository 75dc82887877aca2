//! Finds a way for a line: down from a requirement, between the cards, and down into a capability.

use super::card::PILL_HEIGHT;
use super::{Card, Curve, Picture, Point, Rect};

/// How far a line keeps from the sides of a card.
const CLEARANCE: f64 = 12.0;
/// How far to either side of a line the cards count as being in its way.
const CORRIDOR: f64 = 400.0;
/// Lines that pass the same card take turns among this many lanes.
const LANES: usize = 4;
const LANE_WIDTH: f64 = 6.0;

pub(super) struct Router {
    /// The cards with their ports, from the top down.
    obstacles: Vec<Rect>,
}

impl Router {
    pub fn new(cards: &[Card]) -> Self {
        let with_ports = |card: &Card| Rect {
            min: card.rect.min - Point::new(0.0, 4.0),
            max: card.rect.max + Point::new(0.0, PILL_HEIGHT / 2.0),
        };
        let mut obstacles: Vec<Rect> = cards.iter().map(with_ports).collect();
        obstacles.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));
        Self { obstacles }
    }

    pub fn route(&self, start: Point, tip: Point, number: usize) -> Curve {
        let end = tip - Point::new(0.0, Picture::ARROW);
        let clearance = CLEARANCE + (number % LANES) as f64 * LANE_WIDTH;
        if end.y < start.y + 8.0 {
            return self.upward(start, end, clearance);
        }
        let corridor = Rect::spanning(
            Point::new(start.x.min(end.x) - CORRIDOR, start.y),
            Point::new(start.x.max(end.x) + CORRIDOR, end.y),
        );
        let near: Vec<Rect> =
            self.meeting(corridor).filter(|rect| rect.min.y > start.y && rect.max.y < end.y).collect();
        let direct = Curve::between(start, end);
        if !near.iter().any(|rect| crosses(&direct, rect.grown(CLEARANCE / 2.0))) {
            return direct;
        }
        let mut curve = Curve::at(start);
        for row in rows(&near) {
            let here = curve.end().x;
            let is_free =
                |x: &f64| row.iter().all(|rect| !(rect.min.x - CLEARANCE..rect.max.x + CLEARANCE).contains(x));
            let x = [end.x, here]
                .into_iter()
                .find(is_free)
                .unwrap_or_else(|| nearest_gap(row, (here + end.x) / 2.0, clearance));
            let bottom = row.iter().map(|rect| rect.max.y).fold(f64::MIN, f64::max);
            curve = curve.step_to(Point::new(x, row[0].min.y)).step_to(Point::new(x, bottom));
        }
        curve.step_to(end)
    }

    /// A line to a card that is not below its start goes down, up through a gap, and down again.
    fn upward(&self, start: Point, end: Point, clearance: f64) -> Curve {
        let (low, high) = (start.y + clearance + 4.0, end.y - clearance);
        let between: Vec<Rect> =
            self.meeting(Rect::spanning(Point::new(f64::MIN, high), Point::new(f64::MAX, low))).collect();
        let x = nearest_gap(&between, (start.x + end.x) / 2.0, clearance);
        let corners = [Point::new(start.x, low), Point::new(x, low), Point::new(x, high), Point::new(end.x, high), end];
        corners.windows(2).fold(Curve::at(start), |curve, pair| curve.round(pair[0], pair[1])).step_to(end)
    }

    fn meeting(&self, area: Rect) -> impl Iterator<Item = Rect> {
        let first = self.obstacles.partition_point(|rect| rect.max.y < area.min.y);
        self.obstacles[first..]
            .iter()
            .copied()
            .take_while(move |rect| rect.min.y <= area.max.y)
            .filter(move |rect| rect.meets(area))
    }
}

/// How many cards a way passes through. Among very many they are not counted, since that takes quadratic time.
pub(super) fn crossings<'a>(curve: &Curve, cards: impl ExactSizeIterator<Item = &'a Card>) -> usize {
    const MOST_CARDS: usize = 300;
    if cards.len() > MOST_CARDS { 0 } else { cards.filter(|card| crosses(curve, card.rect.grown(-2.0))).count() }
}

fn crosses(curve: &Curve, rect: Rect) -> bool {
    rect.meets(curve.bounds())
        && curve.samples().zip(curve.samples().skip(1)).any(|(a, b)| rect.meets(Rect::spanning(a, b)))
}

/// Runs of rectangles with no room between them for a line to move sideways.
fn rows(rects: &[Rect]) -> impl Iterator<Item = &[Rect]> {
    rects.chunk_by(|above, below| below.min.y < above.max.y + CLEARANCE)
}

/// The x closest to `wished` at which a vertical line passes all the rectangles.
fn nearest_gap(rects: &[Rect], wished: f64, clearance: f64) -> f64 {
    let mut spans: Vec<(f64, f64)> = rects.iter().map(|rect| (rect.min.x, rect.max.x)).collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = f64::NEG_INFINITY;
    let in_gap = |(right, next_left): (f64, f64)| {
        let gap = (left, right);
        left = left.max(next_left);
        let margin = clearance.min((gap.1 - gap.0) / 2.0);
        (margin >= CLEARANCE / 2.0).then(|| wished.max(gap.0 + margin).min(gap.1 - margin))
    };
    let candidates = spans.into_iter().chain([(f64::INFINITY, f64::INFINITY)]).filter_map(in_gap);
    candidates.min_by(|a, b| (a - wished).abs().total_cmp(&(b - wished).abs())).unwrap_or(wished)
}
