//! Draws the data flow over a picture. Its arrows run between the sides of cards, which relationships do not use.

use super::is_in;
use super::route::count_crossed_cards;
use super::value_box::{self, ValueBox};
use crate::geometry::sort_by_number;
use crate::text_width::{label_width, shortened};
use crate::{Card, Curve, DataFlow, DataRead, Point, Rect, Sketch};

/// The space between the outermost cards and the boxes of the inputs and outputs.
const MARGIN: f64 = 70.0;
/// How far below the middle of a card's side an arrow leaves, and how far above it one arrives. The middle itself is for
/// the connectors of inputs and outputs.
const ARROW_OFFSET: f64 = 10.0;
const LABEL_HEIGHT: f64 = 16.0;
const MAX_LABEL_LENGTH: usize = 28;

/// The data flow as it is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlowPicture {
    /// An arrow from each node that is read to its reader.
    pub(super) arrows: Vec<FlowArrow>,
    /// The inputs on the left, and the outputs on the right.
    pub(super) values: Vec<ValueBox>,
}

/// The arrow for the values that one node reads from another.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct FlowArrow {
    /// A whole sentence, for the tooltip and for screen readers.
    pub description: String,
    /// The names of the values, shortened to fit.
    pub label: String,
    pub label_rect: Rect,
    pub curve: Curve,
    pub pointing: Pointing,
    /// Whether a value is read too early.
    pub is_early: bool,
}

/// The direction of a horizontal arrowhead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pointing {
    Left,
    Right,
}

impl FlowPicture {
    /// Draws a flow between the blocks of a sketch. If an area is given, only the arrows in or near it are drawn.
    pub fn new(flow: &DataFlow, sketch: &Sketch, area: Option<Rect>) -> Self {
        let mut arrows: Vec<FlowArrow> = Vec::new();
        for read in &flow.reads {
            let Some((from, to)) = sketch.heading_of(&read.node).zip(sketch.heading_of(&read.reader)) else {
                continue;
            };
            let is_inside_folded_host = from == to && read.node != read.reader;
            if !is_inside_folded_host && is_in(area, from.union(to)) {
                arrows.push(FlowArrow::new(read, from, to, sketch, &arrows));
            }
        }

        let labels = arrows.iter().map(|arrow| arrow.label_rect);
        let mut frame = Rect::around(labels.chain(sketch.bounds()))
            .unwrap_or_default()
            .grown(MARGIN);
        frame.max.y = frame.max.y.max(frame.min.y + value_box::height_needed(&flow.values));
        Self {
            arrows,
            values: value_box::place_values(&flow.values, frame, sketch),
        }
    }

    /// The rectangle around all labels and boxes, or `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        let labels = self.arrows.iter().map(|arrow| arrow.label_rect);
        Rect::around(labels.chain(self.values.iter().map(|value| value.rect)))
    }
}

impl FlowArrow {
    /// The arrow between the headings of two cards. Its label avoids those of the `earlier` arrows.
    fn new(read: &DataRead, from: Rect, to: Rect, sketch: &Sketch, earlier: &[Self]) -> Self {
        let names = read.names.join(", ");
        let label = shortened(&names, MAX_LABEL_LENGTH);
        let width = label_width(&label);
        let (curve, pointing) = choose_curve(from, to, width, sketch);
        let too_early = if read.is_early { " too early" } else { "" };
        Self {
            description: format!("{} reads {names} of {}{too_early}", read.reader, read.node),
            label,
            label_rect: place_label(&curve, width, sketch, earlier),
            curve,
            pointing,
            is_early: read.is_early,
        }
    }
}

/// Takes the curve that crosses the fewest cards. It prefers a direct one between the facing sides of the two cards, and
/// then one that bulges out from their right sides, or else from their left sides.
fn choose_curve(from: Rect, to: Rect, label_width: f64, sketch: &Sketch) -> (Curve, Pointing) {
    let start_y = from.centre().y + ARROW_OFFSET;
    let end_y = to.centre().y - ARROW_OFFSET;
    let start_at = |x: f64| Point::new(x, start_y);
    let end_at = |x: f64| Point::new(x, end_y);

    // Between cards in one row, the gap must be wide enough for the label.
    let is_in_one_row = (start_y - end_y).abs() < Card::HEIGHT;
    let min_gap = if is_in_one_row { label_width + 20.0 } else { 30.0 };
    let direct = |start_x: f64, end_x: f64| Curve::starting_at(start_at(start_x)).horizontally_to(end_at(end_x));
    let mut candidates = Vec::new();
    if to.min.x - from.max.x >= min_gap {
        candidates.push((direct(from.max.x, to.min.x), Pointing::Right));
    }
    if from.min.x - to.max.x >= min_gap {
        candidates.push((direct(from.min.x, to.max.x), Pointing::Left));
    }

    let depth = label_width * 0.7 + 30.0;
    candidates.push((
        Curve::bulging(start_at(from.max.x), end_at(to.max.x), depth),
        Pointing::Left,
    ));
    candidates.push((
        Curve::bulging(start_at(from.min.x), end_at(to.min.x), -depth),
        Pointing::Right,
    ));

    let best = (0..candidates.len()).min_by_key(|&index| count_crossed_cards(sketch, &candidates[index].0));
    candidates.swap_remove(best.unwrap_or_default())
}

/// Places a label on a curve, as near its middle as the cards and the labels of earlier arrows allow.
fn place_label(curve: &Curve, width: f64, sketch: &Sketch, earlier: &[FlowArrow]) -> Rect {
    let centred_on = |point: Point| Rect::new(point - Point::new(width / 2.0, LABEL_HEIGHT / 2.0), width, LABEL_HEIGHT);
    let mut candidates: Vec<(usize, Rect)> = curve.samples().map(centred_on).enumerate().collect();
    let middle = candidates.len() as f64 / 2.0;
    sort_by_number(&mut candidates, |&(index, _)| (index as f64 + 0.5 - middle).abs());

    let labels = earlier.iter().map(|arrow| arrow.label_rect);
    let cards = sketch
        .blocks()
        .iter()
        .filter(|block| block.nested_count == 0)
        .map(|block| block.rect);
    let near_curve = curve.bounds().grown(width);
    let obstacles: Vec<Rect> = labels.chain(cards).filter(|rect| rect.intersects(near_curve)).collect();

    let free = candidates
        .iter()
        .find(|(_, label)| !obstacles.iter().any(|obstacle| obstacle.intersects(*label)));
    let (_, label) = free.unwrap_or(&candidates[0]);
    *label
}
