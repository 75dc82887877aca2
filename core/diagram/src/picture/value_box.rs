//! Draws the values that go into a service and come out of it.
//!
//! Each value is a small box on the left or the right edge of a frame. A connector joins it to each node that reads it,
//! or that it reads.

use tela_text::Severity;

use super::route::count_crossed_cards;
use crate::geometry::{mean, sort_by_number};
use crate::text_width::{shortened, text_width};
use crate::{BoundaryValue, Curve, Point, Rect, Sketch, ValueDirection};

const HEIGHT: f64 = 32.0;
/// The distance from the top of one box to the top of the next.
const ROW_HEIGHT: f64 = HEIGHT + 8.0;
/// The space above the first box and below the last.
const MARGIN: f64 = 28.0;
/// How far a box reaches into the frame.
const INSET: f64 = 16.0;
/// How far above its card a connector runs when it has to pass other cards.
const DETOUR_HEIGHT: f64 = 38.0;
/// If more values than this are not mapped, one box gives only their number.
const MAX_UNMAPPED: usize = 2;
/// The same for values that are mapped, but have nothing to show: no connector, no passed value and no problem.
const MAX_UNCONNECTED: usize = 4;
/// More connectors than this from one box would hide the picture.
const MAX_CONNECTORS: usize = 60;
const MAX_TITLE_LENGTH: usize = 26;
const MAX_SUBTITLE_LENGTH: usize = 28;

/// A value that goes into a service or comes out of it, as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ValueBox {
    pub text: ValueText,
    pub rect: Rect,
    /// The name of each node that the value involves, with the curve that joins the two. All curves run to the right.
    pub connectors: Vec<(String, Curve)>,
}

/// What a box says about its value.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ValueText {
    /// Usually the name of the property or the attribute, shortened to fit.
    pub title: String,
    /// Usually the name of the input or the output with the value that is passed in, shortened to fit.
    pub subtitle: String,
    /// A whole sentence, for the tooltip and for screen readers.
    pub description: String,
    /// Whether the value is connected on both sides of the boundary.
    pub is_mapped: bool,
    /// The severity of the worst problem in the mapping.
    pub problem: Option<Severity>,
}

/// The height that a frame needs for the boxes of some values.
pub(super) fn height_needed(values: &[BoundaryValue]) -> f64 {
    let row_count = |direction| describe_column(values, direction).len();
    row_count(ValueDirection::In).max(row_count(ValueDirection::Out)) as f64 * ROW_HEIGHT + 2.0 * MARGIN
}

/// The boxes of some values: those that go in on the left edge of a frame, and the others on its right edge.
pub(super) fn place_values(values: &[BoundaryValue], frame: Rect, sketch: &Sketch) -> Vec<ValueBox> {
    let mut boxes = place_column(values, ValueDirection::In, frame, sketch);
    boxes.extend(place_column(values, ValueDirection::Out, frame, sketch));
    boxes
}

/// A box that has no position yet.
struct UnplacedBox<'a> {
    text: ValueText,
    /// The name and the heading of each card that gets a connector.
    cards: Vec<(&'a String, Rect)>,
}

impl UnplacedBox<'_> {
    /// The top at which the box is level with its cards, or `None` if it has none.
    fn preferred_top(&self) -> Option<f64> {
        Some(mean(self.cards.iter().map(|(_, card)| card.centre().y))? - HEIGHT / 2.0)
    }

    fn text_width(&self) -> f64 {
        text_width(&self.text.title, 11.0).max(text_width(&self.text.subtitle, 10.0))
    }
}

/// Places the boxes of one edge. Each is level with its cards, as far as its neighbours allow.
fn place_column(values: &[BoundaryValue], direction: ValueDirection, frame: Rect, sketch: &Sketch) -> Vec<ValueBox> {
    let mut column = Vec::new();
    for (text, nodes) in describe_column(values, direction) {
        let cards = nodes.iter().filter_map(|name| Some((name, sketch.heading_of(name)?)));
        column.push(UnplacedBox {
            text,
            cards: cards.take(MAX_CONNECTORS).collect(),
        });
    }
    sort_by_number(&mut column, |unplaced| {
        unplaced.preferred_top().unwrap_or(f64::INFINITY)
    });

    let width = column.iter().map(UnplacedBox::text_width).fold(0.0, f64::max).ceil() + 24.0;
    let left = match direction {
        ValueDirection::In => frame.min.x + INSET - width,
        ValueDirection::Out => frame.max.x - INSET,
    };

    let row_count = column.len();
    let mut boxes = Vec::new();
    let mut min_top = frame.min.y + MARGIN;
    for (row, unplaced) in column.into_iter().enumerate() {
        // Room must be left for the boxes below this one.
        let max_top = frame.max.y - MARGIN - (row_count - row) as f64 * ROW_HEIGHT;
        let top = unplaced
            .preferred_top()
            .map_or(min_top, |top| top.min(max_top).max(min_top).round());
        min_top = top + ROW_HEIGHT;

        let rect = Rect::new(Point::new(left, top), width, HEIGHT);
        let connect = |&(name, card): &(&String, Rect)| (name.clone(), connector(rect, card, direction, sketch));
        let connectors = unplaced.cards.iter().map(connect).collect();
        boxes.push(ValueBox {
            text: unplaced.text,
            rect,
            connectors,
        });
    }
    boxes
}

/// The curve from the box of an incoming value to a card, or from a card to the box of an outgoing value.
fn connector(value_box: Rect, card: Rect, direction: ValueDirection, sketch: &Sketch) -> Curve {
    let (from, to) = match direction {
        ValueDirection::In => (value_box, card),
        ValueDirection::Out => (card, value_box),
    };
    let start = Point::new(from.max.x, from.centre().y);
    let end = Point::new(to.min.x, to.centre().y);
    let direct = Curve::starting_at(start).horizontally_to(end);

    // A connector that passed behind another card would seem to end there, so it may go over the row instead.
    let above_row = card.min.y - DETOUR_HEIGHT;
    let detour = Curve::starting_at(start)
        .horizontally_to(Point::new(start.x + DETOUR_HEIGHT, above_row))
        .horizontally_to(Point::new(end.x - DETOUR_HEIGHT, above_row))
        .horizontally_to(end);
    if count_crossed_cards(sketch, &detour) < count_crossed_cards(sketch, &direct) {
        detour
    } else {
        direct
    }
}

/// The text of each box on one edge, with the names of the nodes that it is connected to.
fn describe_column(values: &[BoundaryValue], direction: ValueDirection) -> Vec<(ValueText, &[String])> {
    let values = values.iter().filter(|value| value.direction == direction);
    let (mapped, unmapped): (Vec<&BoundaryValue>, Vec<&BoundaryValue>) =
        values.partition(|value| value.mapped_to.is_some());
    let has_nothing_to_show = |value: &&BoundaryValue| {
        value.name == value.mapped_to
            && value.nodes.is_empty()
            && value.passed_value.is_none()
            && value.problem.is_none()
    };
    let (unconnected, connected): (Vec<&BoundaryValue>, Vec<&BoundaryValue>) =
        mapped.into_iter().partition(has_nothing_to_show);

    let mut column: Vec<(ValueText, &[String])> = Vec::new();
    for (values, max_boxes) in [
        (connected, usize::MAX),
        (unconnected, MAX_UNCONNECTED),
        (unmapped, MAX_UNMAPPED),
    ] {
        if values.len() > max_boxes {
            column.push((ValueText::summarising(&values, direction), &[]));
        } else {
            column.extend(values.into_iter().map(|value| (ValueText::of(value), &value.nodes[..])));
        }
    }
    column
}

impl ValueText {
    fn new(title: &str, subtitle: &str, description: String) -> Self {
        Self {
            title: shortened(title, MAX_TITLE_LENGTH),
            subtitle: shortened(subtitle, MAX_SUBTITLE_LENGTH),
            description,
            is_mapped: false,
            problem: None,
        }
    }

    fn mapped(self) -> Self {
        Self {
            is_mapped: true,
            ..self
        }
    }

    fn of(value: &BoundaryValue) -> Self {
        let (member, parameter) = match value.direction {
            ValueDirection::In => ("property", "input"),
            ValueDirection::Out => ("attribute", "output"),
        };
        let equals_value = value.passed_value.as_ref().map(|passed| format!("= {passed}"));

        let text = match (&value.name, &value.mapped_to) {
            (Some(name), Some(mapped_to)) => {
                let target = match &equals_value {
                    Some(equals_value) => format!("{mapped_to} {equals_value}"),
                    None => mapped_to.clone(),
                };
                // A name that is the same on both sides is shown once, if there is a value to show instead.
                let subtitle = match &equals_value {
                    Some(equals_value) if name == mapped_to => equals_value,
                    _ => &target,
                };
                Self::new(name, subtitle, format!("The {member} {name} is mapped to {target}")).mapped()
            }
            (None, Some(name)) if value.problem.is_none() => {
                let subtitle = equals_value.as_deref().unwrap_or(parameter);
                Self::new(name, subtitle, format!("The {parameter} {name}")).mapped()
            }
            (None, Some(name)) => Self::new(
                name,
                "nothing feeds it",
                format!("Nothing feeds the {parameter} {name}"),
            ),
            (name, None) => {
                let name = name.as_deref().unwrap_or_default();
                Self::new(name, "not mapped", format!("The {member} {name} is not mapped"))
            }
        };
        Self {
            problem: value.problem,
            ..text
        }
    }

    /// The text of one box that replaces many values. Either all of them are mapped, or none is.
    fn summarising(values: &[&BoundaryValue], direction: ValueDirection) -> Self {
        let names: Vec<&str> = values.iter().filter_map(|value| value.name.as_deref()).collect();
        let (members, parameters) = match direction {
            ValueDirection::In => ("properties", "inputs"),
            ValueDirection::Out => ("attributes", "outputs"),
        };
        let (title, names) = (format!("{} {members}", names.len()), names.join(", "));
        if values.iter().any(|value| value.mapped_to.is_some()) {
            let description = format!("Mapped to {parameters} of the same names: {names}");
            Self::new(&title, "by name", description).mapped()
        } else {
            Self::new(&title, "not mapped", format!("Not mapped: {names}"))
        }
    }
}
