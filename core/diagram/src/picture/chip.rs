//! The values at the boundary: a chip for each on the frame's left or right edge, with a thread to each node that it
//! goes to or comes from.

use tela_text::Severity;

use super::lettering::{shortened, text_width};
use super::{Card, Curve, Point, Rect, Sketch, sort_along};
use crate::graph::{Direction, OuterValue};

/// A value at the boundary as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chip {
    /// Which way the value goes.
    pub direction: Direction,
    /// The property or attribute, shortened to fit.
    pub title: String,
    /// The input or output, with the value that is passed in, shortened to fit.
    pub subtitle: String,
    /// All that it says, in a sentence.
    pub meaning: String,
    /// Where it is.
    pub rect: Rect,
    /// Whether it joins the two sides.
    pub is_mapped: bool,
    /// The worst problem in it.
    pub problem: Option<Severity>,
    /// Each node that it touches, with the way there or from there.
    pub threads: Vec<(String, Curve)>,
}

const HEIGHT: f64 = 32.0;
const PITCH: f64 = HEIGHT + 8.0;
/// The room above the first chip and below the last.
const MARGIN: f64 = 28.0;
/// How far a chip reaches into the frame.
const INSET: f64 = 16.0;
/// How far above its card a thread passes other cards.
const LANE: f64 = 38.0;
/// Of more unmapped values than this, one chip gives only the number.
const MOST_UNMAPPED: usize = 2;
/// More threads than this from one chip would hide the picture.
const MOST_THREADS: usize = 60;

/// The height that a frame needs for its chips.
pub(super) fn height(values: &[OuterValue]) -> f64 {
    let rows = [Direction::In, Direction::Out].map(|direction| column(values, direction).len());
    rows[0].max(rows[1]) as f64 * PITCH + 2.0 * MARGIN
}

pub(super) fn chips(values: &[OuterValue], frame: Rect, sketch: &Sketch) -> Vec<Chip> {
    let mut all = Vec::new();
    for direction in [Direction::In, Direction::Out] {
        let heading = |name: &String| Some((name.clone(), sketch.block(name).map(|block| Card::heading(block.rect))?));
        let touched = |nodes: &[String]| Vec::from_iter(nodes.iter().filter_map(heading).take(MOST_THREADS));
        let mut column = Vec::from_iter(
            column(values, direction)
                .into_iter()
                .map(|(chip, nodes)| (chip, touched(nodes))),
        );
        // A chip stands level with its nodes, as far as its neighbours let it.
        let level = |cards: &[(String, Rect)]| match cards.len() {
            0 => f64::INFINITY,
            count => cards.iter().map(|(_, rect)| rect.centre().y).sum::<f64>() / count as f64 - HEIGHT / 2.0,
        };
        sort_along(&mut column, |(_, cards)| level(cards));
        let width = column
            .iter()
            .map(|(chip, _)| text_width(&chip.title, 11.0).max(text_width(&chip.subtitle, 10.0)))
            .fold(0.0, f64::max)
            .ceil()
            + 24.0;
        let left = if direction == Direction::In {
            frame.min.x + INSET - width
        } else {
            frame.max.x - INSET
        };
        let (mut free, count) = (frame.min.y + MARGIN, column.len());
        for (row, (mut chip, cards)) in column.into_iter().enumerate() {
            let lowest = frame.max.y - MARGIN - (count - row) as f64 * PITCH;
            let top = if cards.is_empty() {
                free
            } else {
                level(&cards).min(lowest).max(free).round()
            };
            (chip.rect, free) = (Rect::new(Point::new(left, top), width, HEIGHT), top + PITCH);
            let thread = |(name, rect): &(String, Rect)| {
                let (own, other) = (chip.rect.centre().y, rect.centre().y);
                let (start, end) = match direction {
                    Direction::In => (Point::new(chip.rect.max.x, own), Point::new(rect.min.x, other)),
                    Direction::Out => (Point::new(rect.max.x, other), Point::new(chip.rect.min.x, own)),
                };
                // A thread that passed behind another card would seem to end there, so it goes over the row.
                let lane = |x: f64| Point::new(x, rect.min.y - LANE);
                let detour = Curve::across(start, lane(start.x + LANE))
                    .across_to(lane(end.x - LANE))
                    .across_to(end);
                let direct = Curve::across(start, end);
                let count = |curve: &Curve| sketch.crossings(curve);
                let curve = if count(&detour) < count(&direct) {
                    detour
                } else {
                    direct
                };
                (name.clone(), curve)
            };
            chip.threads = cards.iter().map(thread).collect();
            all.push(chip);
        }
    }
    all
}

/// The chips of one edge, not yet placed, each with its nodes.
fn column(values: &[OuterValue], direction: Direction) -> Vec<(Chip, &[String])> {
    let (feature, parameter) = if direction == Direction::In {
        ("property", "input")
    } else {
        ("attribute", "output")
    };
    let chip = |title: &str, subtitle: &str, meaning: String| Chip {
        direction,
        title: shortened(title, 26),
        subtitle: shortened(subtitle, 28),
        meaning,
        rect: Rect::default(),
        is_mapped: false,
        problem: None,
        threads: Vec::new(),
    };
    let own = values.iter().filter(|value| value.direction == direction);
    let (mut shown, unmapped): (Vec<&OuterValue>, Vec<&OuterValue>) = own.partition(|value| value.inside.is_some());
    let summary = (unmapped.len() > MOST_UNMAPPED).then(|| {
        let names: Vec<&str> = unmapped.iter().filter_map(|value| value.name.as_deref()).collect();
        let title = format!(
            "{} {}",
            names.len(),
            if direction == Direction::In {
                "properties"
            } else {
                "attributes"
            }
        );
        (
            chip(&title, "not mapped", format!("Not mapped: {}", names.join(", "))),
            &[][..],
        )
    });
    shown.extend(unmapped.into_iter().filter(|_| summary.is_none()));
    let mut chips = Vec::new();
    for value in shown {
        let passed = value
            .passed
            .as_ref()
            .map_or(String::new(), |passed| format!(" = {passed}"));
        let plain = match (&value.name, &value.inside) {
            (Some(name), Some(inside)) => {
                // A name that is the same on both sides is said once.
                let subtitle = if name == inside && !passed.is_empty() {
                    passed.trim_start().to_owned()
                } else {
                    format!("{inside}{passed}")
                };
                Chip {
                    is_mapped: true,
                    ..chip(
                        name,
                        &subtitle,
                        format!("The {feature} {name} is mapped to {inside}{passed}"),
                    )
                }
            }
            (None, Some(inside)) if value.problem.is_none() => {
                let subtitle = value
                    .passed
                    .as_ref()
                    .map_or(parameter.to_owned(), |passed| format!("= {passed}"));
                Chip {
                    is_mapped: true,
                    ..chip(inside, &subtitle, format!("The {parameter} {inside}"))
                }
            }
            (None, Some(inside)) => chip(
                inside,
                "nothing feeds it",
                format!("Nothing feeds the {parameter} {inside}"),
            ),
            (name, None) => {
                let name = name.as_deref().unwrap_or_default();
                chip(name, "not mapped", format!("The {feature} {name} is not mapped"))
            }
        };
        chips.push((
            Chip {
                problem: value.problem,
                ..plain
            },
            value.nodes.as_slice(),
        ));
    }
    chips.extend(summary);
    chips
}
