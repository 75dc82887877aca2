//! Finds a way for a line: down from a requirement, between the cards, and down into a capability.

use std::cell::Cell;
use std::collections::HashMap;

use super::card::PILL_HEIGHT;
use super::{Card, Curve, Picture, Point, Rect, Sketch, maze, sort_along};
use crate::graph::Element;

/// How far a line keeps from the sides of a card.
const CLEARANCE: f64 = 12.0;
/// How far to either side of a line the cards count as being in its way.
const CORRIDOR: f64 = 400.0;
/// Lines that pass the same card take turns among this many lanes.
const LANES: usize = 4;
const LANE_WIDTH: f64 = 6.0;

/// A line that is longer than this is not led round anything.
const LONGEST: f64 = 6000.0;

pub(super) struct Router<'a> {
    sketch: &'a Sketch,
    earlier: HashMap<&'a Element, &'a Curve>,
    tallest: f64,
    /// How many more lines may have their way searched for, which is slow.
    searches: Cell<usize>,
}

impl<'a> Router<'a> {
    pub fn new(sketch: &'a Sketch, earlier: &'a Picture, searches: usize) -> Self {
        let earlier = earlier.lines.iter().map(|line| (&line.element, &line.curve)).collect();
        let tallest = sketch
            .blocks()
            .iter()
            .map(|block| block.rect.height())
            .fold(0.0, f64::max);
        Self {
            sketch,
            earlier,
            tallest,
            searches: Cell::new(searches),
        }
    }

    /// The way that a line had in the earlier picture, if its ends are where they were.
    pub fn kept(&self, element: &Element, start: Point, tip: Point) -> Option<Curve> {
        let &curve = self.earlier.get(element)?;
        (curve.start() == start && curve.end() == tip - Point::new(0.0, Picture::ARROW)).then(|| curve.clone())
    }

    /// `ends` are the blocks that the line belongs to. Lines with different numbers keep apart where they can.
    pub fn route(&self, start: Point, tip: Point, ends: [usize; 2], number: usize) -> Curve {
        let (end, lane) = (tip - Point::new(0.0, Picture::ARROW), (number % LANES) as f64);
        let span = Rect::spanning(start, end);
        let is_far = (end - start).length() > LONGEST;
        let corridor = Rect {
            min: span.min - Point::new(CORRIDOR, 80.0),
            max: span.max + Point::new(CORRIDOR, 80.0),
        };
        let near = if is_far {
            Vec::new()
        } else {
            self.obstacles(corridor, ends)
        };
        let clearance = CLEARANCE + lane * LANE_WIDTH;
        let plain = if end.y < start.y + 8.0 {
            upward(start, end, &near, clearance)
        } else {
            downward(start, end, &near, clearance)
        };
        if self.searches.get() == 0 || !near.iter().any(|rect| plain.crosses(rect.grown(-2.0))) {
            return plain;
        }
        self.searches.set(self.searches.get() - 1);
        maze::search(start, end, &near, CLEARANCE - 2.0 + lane * 3.0).unwrap_or(plain)
    }

    /// The cards in an area with their ports, from the top down. Of a host that the line starts or ends in, only the
    /// name is in its way.
    fn obstacles(&self, area: Rect, ends: [usize; 2]) -> Vec<Rect> {
        let (blocks, order) = (self.sketch.blocks(), &self.sketch.downward);
        let entered = Vec::from_iter(ends.into_iter().flat_map(|end| self.sketch.lineage(end).skip(1)));
        let first = order.partition_point(|&index| blocks[index].rect.min.y + self.tallest < area.min.y);
        let level = order[first..]
            .iter()
            .take_while(|&&index| blocks[index].rect.min.y <= area.max.y);
        let obstacle = |index: &usize| {
            let block = Some(&blocks[*index])
                .filter(|block| block.rect.meets(area) && block.host.is_none_or(|host| entered.contains(&host)))?;
            let Rect { min, max } = block.rect;
            Some(match entered.contains(index) {
                true => Rect::new(
                    min + Point::new(10.0, 10.0),
                    Card::heading_width(self.sketch.node(block)) - 30.0,
                    30.0,
                ),
                false => Rect {
                    min: min - Point::new(0.0, 4.0),
                    max: max + Point::new(0.0, PILL_HEIGHT / 2.0),
                },
            })
        };
        level.filter_map(obstacle).collect()
    }
}

/// Straight down if nothing is in the way, and otherwise through a gap in each row.
fn downward(start: Point, end: Point, near: &[Rect], clearance: f64) -> Curve {
    let between = Vec::from_iter(
        near.iter()
            .copied()
            .filter(|rect| rect.min.y > start.y && rect.max.y < end.y),
    );
    let direct = Curve::between(start, end);
    if !between.iter().any(|rect| direct.crosses(rect.grown(CLEARANCE / 2.0))) {
        return direct;
    }
    let mut curve = Curve::at(start);
    for row in between.chunk_by(|above, below| below.min.y < above.max.y + CLEARANCE) {
        let here = curve.end().x;
        let is_free = |x: &f64| {
            row.iter()
                .all(|rect| !(rect.min.x - CLEARANCE..rect.max.x + CLEARANCE).contains(x))
        };
        let x = [end.x, here]
            .into_iter()
            .find(is_free)
            .unwrap_or_else(|| nearest_gap(row, (here + end.x) / 2.0, clearance));
        let bottom = row.iter().map(|rect| rect.max.y).fold(f64::MIN, f64::max);
        curve = curve
            .step_to(Point::new(x, row[0].min.y))
            .step_to(Point::new(x, bottom));
    }
    curve.step_to(end)
}

/// A line to a card that is not below its start goes down, up through a gap, and down again.
fn upward(start: Point, end: Point, near: &[Rect], clearance: f64) -> Curve {
    let (low, high) = (start.y + clearance + 4.0, end.y - clearance);
    let between = Vec::from_iter(
        near.iter()
            .copied()
            .filter(|rect| rect.min.y <= low && rect.max.y >= high),
    );
    let x = nearest_gap(&between, (start.x + end.x) / 2.0, clearance);
    Curve::through(&[
        start,
        Point::new(start.x, low),
        Point::new(x, low),
        Point::new(x, high),
        Point::new(end.x, high),
        end,
    ])
}

impl Sketch {
    /// How many cards a way passes through. Among very many they are not counted, since that takes quadratic time.
    pub(super) fn crossings(&self, curve: &Curve) -> usize {
        const MOST_CARDS: usize = 300;
        let blocks = self
            .blocks()
            .iter()
            .filter(|block| self.blocks().len() <= MOST_CARDS && (block.holds == 0 || block.is_folded));
        blocks.filter(|block| curve.crosses(block.rect.grown(-2.0))).count()
    }
}

/// The x closest to `wished` at which a vertical line passes all the rectangles.
fn nearest_gap(rects: &[Rect], wished: f64, clearance: f64) -> f64 {
    let mut spans: Vec<(f64, f64)> = rects.iter().map(|rect| (rect.min.x, rect.max.x)).collect();
    sort_along(&mut spans, |span| span.0);
    let mut left = f64::NEG_INFINITY;
    let in_gap = |(right, next_left): (f64, f64)| {
        let gap = (left, right);
        left = left.max(next_left);
        let margin = clearance.min((gap.1 - gap.0) / 2.0);
        (margin >= CLEARANCE / 2.0).then(|| wished.max(gap.0 + margin).min(gap.1 - margin))
    };
    let candidates = spans
        .into_iter()
        .chain([(f64::INFINITY, f64::INFINITY)])
        .filter_map(in_gap);
    candidates
        .min_by(|a, b| (a - wished).abs().total_cmp(&(b - wished).abs()))
        .unwrap_or(wished)
}
