//! The data flow over a picture. Values travel between the sides of cards, which relationships leave free.

use super::lettering::{pill_width, shortened};
use super::{Card, Chip, Curve, Point, Rect, Sketch, chip, sort_along};
use crate::graph::{DataFlow, DataRead};

/// The data flow as it is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlowPicture {
    /// From each node that is read to its reader.
    pub(crate) arrows: Vec<Arrow>,
    /// The inputs on the left, and the outputs on the right.
    pub(crate) chips: Vec<Chip>,
}

/// The way of some values from one node to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrow {
    /// All that it says, in a sentence.
    pub meaning: String,
    /// The names of the values, shortened to fit.
    pub label: String,
    /// Where that stands.
    pub tag: Rect,
    /// Its way.
    pub curve: Curve,
    /// Whether it arrives going right.
    pub(crate) points_right: bool,
    /// Whether a value is read too early.
    pub is_early: bool,
}

/// The room between the outermost cards and the chips.
const MARGIN: f64 = 70.0;
/// How far from the middle of a card's side the arrows leave and arrive, so that they meet no thread.
const OFFSET: f64 = 10.0;

impl FlowPicture {
    /// Draws a flow between the blocks of a sketch: all of it, or the arrows that come near an area.
    pub fn new(flow: &DataFlow, sketch: &Sketch, area: Option<Rect>) -> Self {
        let heading = |name: &str| sketch.block(name).map(|block| Card::heading(block.rect));
        let mut arrows: Vec<Arrow> = Vec::new();
        for read in &flow.reads {
            let Some((from, to)) = heading(&read.node).zip(heading(&read.reader)) else {
                continue;
            };
            if (from != to || read.node == read.reader) && area.is_none_or(|area| area.meets(from.union(to))) {
                arrows.push(arrow(read, from, to, sketch, &arrows));
            }
        }
        let inside = arrows
            .iter()
            .map(|arrow| arrow.tag)
            .chain(sketch.bounds())
            .reduce(Rect::union)
            .unwrap_or_default();
        let mut frame = inside.grown(MARGIN);
        frame.max.y = frame.max.y.max(frame.min.y + chip::height(&flow.values));
        Self {
            arrows,
            chips: chip::chips(&flow.values, frame, sketch),
        }
    }

    /// The rectangle around everything, if there is anything.
    pub fn bounds(&self) -> Option<Rect> {
        self.arrows
            .iter()
            .map(|arrow| arrow.tag)
            .chain(self.chips.iter().map(|chip| chip.rect))
            .reduce(Rect::union)
    }
}

fn arrow(read: &DataRead, from: Rect, to: Rect, sketch: &Sketch, others: &[Arrow]) -> Arrow {
    let names = read.names.join(", ");
    let label = shortened(&names, 28);
    let (width, start_y, end_y) = (pill_width(&label), from.centre().y + OFFSET, to.centre().y - OFFSET);
    // Side by side, the way needs room for its label, unless it also goes up or down.
    let room = if (start_y - end_y).abs() < Card::HEIGHT {
        width + 20.0
    } else {
        30.0
    };
    let (start, end, depth) = (
        |x: f64| Point::new(x, start_y),
        |x: f64| Point::new(x, end_y),
        width * 0.7 + 30.0,
    );
    let straight = [
        (to.min.x - from.max.x >= room).then(|| (Curve::across(start(from.max.x), end(to.min.x)), true)),
        (from.min.x - to.max.x >= room).then(|| (Curve::across(start(from.min.x), end(to.max.x)), false)),
    ];
    let right = (Curve::bow(start(from.max.x), end(to.max.x), depth), false);
    let left = (Curve::bow(start(from.min.x), end(to.min.x), -depth), true);
    let (curve, points_right) = straight
        .into_iter()
        .flatten()
        .chain([right.clone(), left])
        .min_by_key(|(curve, _)| sketch.crossings(curve))
        .unwrap_or(right);
    // The label stands as near the middle of the way as cards and other labels let it.
    let mut places = Vec::from_iter(
        curve
            .samples()
            .map(|point| Rect::new(point - Point::new(width / 2.0, 8.0), width, 16.0))
            .zip(0..),
    );
    let middle = places.len() as f64 / 2.0;
    sort_along(&mut places, |&(_, step)| (f64::from(step) + 0.5 - middle).abs());
    let cards = sketch
        .blocks()
        .iter()
        .filter(|block| block.holds == 0)
        .map(|block| block.rect);
    let reach = curve.bounds().grown(width);
    let taken = Vec::from_iter(
        others
            .iter()
            .map(|other| other.tag)
            .chain(cards)
            .filter(|rect| rect.meets(reach)),
    );
    let free = places
        .iter()
        .find(|(tag, _)| taken.iter().all(|rect| !rect.meets(*tag)));
    Arrow {
        meaning: format!(
            "{} reads {names} of {}{}",
            read.reader,
            read.node,
            if read.is_early { " too early" } else { "" }
        ),
        label,
        tag: free.unwrap_or(&places[0]).0,
        curve,
        points_right,
        is_early: read.is_early,
    }
}
