//! Turns a picture into SVG elements, which `picture.css` styles. The page shows them, and an export joins them.
//!
//! This file decides the order of the shapes, and makes those of lines, groups, the frame and the data flow. `card`,
//! `icon` and `note` make the others, and `markup` writes single elements. `export` writes a whole file, with a `legend`.

mod card;
mod export;
mod icon;
mod legend;
mod markup;
mod note;

use std::sync::Arc;

use card::card_shape;
pub use export::SvgOptions;
pub use icon::{Images, MAX_IMAGE_BYTES, image_url};
pub use markup::escape_xml;
use markup::{Markup, class_if, px, severity_class};

use super::flow::{FlowArrow, Pointing};
use super::value_box::ValueBox;
use super::{DrawnGroup, FlowPicture, Frame, Line, Picture};
use crate::{Card, Curve, EdgeKind, Element, Point, PortSide};

/// The CSS classes whose colours the groups take in turn.
const GROUP_COLOURS: [&str; 5] = ["compute", "application", "network", "storage", "container"];

/// A longer line than this is not dashed. A browser works out every dash in each frame, even those far out of view.
const MAX_DASHED_LENGTH: f64 = 3000.0;

/// The state of the user interface that affects how a picture looks, such as the selection. `()` is the plain state.
pub trait Appearance {
    /// Further CSS classes for a card, a line, a group or the frame.
    fn classes(&self, _element: &Element) -> String {
        String::new()
    }

    /// Whether an element is selected, which highlights the lines that touch it.
    fn is_selected(&self, _element: &Element) -> bool {
        false
    }

    /// The status to show above the card of a node.
    fn status(&self, _node: &str) -> Option<StatusLabel> {
        None
    }

    /// Whether the card of a node also shows its optional ports.
    fn is_expanded(&self, _node: &str) -> bool {
        false
    }

    /// What [`image_url`] gives for the picture at a path of the project, if its content is at hand.
    fn image(&self, _path: &str) -> Option<Arc<str>> {
        None
    }

    /// Whether the line that the user is dragging may end at a port. The node is `None` for a port of the boundary.
    fn accepts_connection(&self, _node: Option<&str>, _side: PortSide, _port: &str) -> bool {
        false
    }
}

impl Appearance for () {}

/// What a rehearsal or a comparison says about a node. Each icon is SVG elements on a square of 24 pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StatusLabel {
    /// The status, such as "failed" or "added".
    pub word: String,
    /// The icon in front of the word.
    pub icon: &'static str,
    /// Further icons after the word, each with its description.
    pub badges: Vec<(&'static str, &'static str)>,
}

/// One `<g>` element of a picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SvgShape {
    /// Identifies the shape from one picture to the next, so that the page can keep its element.
    pub key: String,
    /// The CSS classes.
    pub class: String,
    /// The name for screen readers, if the shape is one thing. It is not escaped.
    pub label: Option<String>,
    /// The name of the node, if the shape is a card.
    pub node: Option<String>,
    /// The point on the canvas that the coordinates in the markup are relative to.
    pub origin: Point,
    /// The content of the element, in which all text is escaped.
    pub markup: String,
}

impl SvgShape {
    /// A shape without a label, whose markup is in the coordinates of the canvas.
    fn new(key: impl Into<String>, class: impl Into<String>, markup: Markup) -> Self {
        Self {
            key: key.into(),
            class: class.into(),
            markup: markup.finish(),
            ..Self::default()
        }
    }

    fn with_label(self, label: String) -> Self {
        Self {
            label: Some(label),
            ..self
        }
    }
}

impl Picture {
    /// The shapes of the picture from back to front, with those of a data flow if one is given.
    pub fn shapes(&self, flow: Option<&FlowPicture>, appearance: &dyn Appearance) -> Vec<SvgShape> {
        let frame = self.frame.as_ref();
        let (hosts, other_cards): (Vec<&Card>, Vec<&Card>) =
            self.cards.iter().partition(|card| card.shows_nested_cards());
        let outermost_first = self.groups.iter().rev();
        let (group_outlines, group_labels): (Vec<SvgShape>, Vec<SvgShape>) = outermost_first
            .map(|group| group_outlines_and_labels(group, appearance))
            .unzip();
        // Under a data flow, the relationships are faint.
        let line_class = class_if(flow.is_some(), "faint");

        let mut shapes = Vec::from_iter(icon::image_definitions(&self.cards, appearance));
        shapes.extend(note::note_shapes(&self.notes, true));
        shapes.extend(frame.map(|frame| frame_shape(frame, appearance)));
        shapes.extend(hosts.into_iter().map(|card| card_shape(card, appearance)));
        shapes.extend(group_outlines);
        shapes.extend(frame.map(|frame| values_shape("values", &frame.values, appearance)));
        shapes.extend(flow.map(|flow| values_shape("flow", &flow.values, appearance)));
        shapes.extend(self.lines.iter().map(|line| line_shape(line, line_class, appearance)));
        shapes.extend(group_labels);
        shapes.extend(frame.map(|frame| frame_ports_shape(frame, appearance)));
        shapes.extend(other_cards.into_iter().map(|card| card_shape(card, appearance)));
        shapes.extend(flow.iter().flat_map(|flow| &flow.arrows).map(flow_arrow_shape));
        shapes.extend(note::note_shapes(&self.notes, false));
        shapes
    }
}

impl Curve {
    /// The SVG elements of a line along this curve, with an arrowhead that points down from its end.
    pub fn markup(&self) -> String {
        // The arrowhead overlaps the line by a pixel, so that no gap shows between them.
        let left = px(self.end().x) - 4;
        let top = px(self.end().y) - 1;
        let height = px(Picture::ARROWHEAD_LENGTH) + 1;

        let mut markup = Markup::default();
        markup.arrow(self, format_args!("M {left} {top} h 8 l -4 {height} z"));
        markup.finish()
    }
}

impl EdgeKind {
    /// The CSS class of such a line, and what a legend says of it.
    fn class_and_meaning(self) -> (&'static str, &'static str) {
        match self {
            Self::Hosting => ("hosting", "is hosted on"),
            Self::Binding | Self::Attachment => ("attaching", "is bound to, or attaches"),
            Self::Connecting => ("connecting", "connects to"),
            Self::Depending => ("depending", "depends on"),
            Self::Mapping => ("mapping", "is mapped to"),
            Self::Success => ("success", "on success"),
            Self::Failure => ("failure", "on failure"),
        }
    }
}

fn line_shape(line: &Line, extra_class: &str, appearance: &dyn Appearance) -> SvgShape {
    let is_long = (line.curve.end() - line.curve.start()).length() > MAX_DASHED_LENGTH;
    let (kind, _) = line.kind.class_and_meaning();
    let touches_selection = line
        .nodes
        .iter()
        .any(|name| appearance.is_selected(&Element::Node(name.clone())));
    let classes = [
        "line",
        kind,
        class_if(is_long, "far"),
        extra_class,
        class_if(touches_selection, "related"),
        severity_class(line.problem),
        &appearance.classes(&line.element),
    ];

    let key = match &line.element {
        Element::Relationship { source, position } => format!("line {position} {source}"),
        Element::Mapping(index) => format!("mapping {index} {}", line.title),
        Element::Boundary | Element::Node(_) | Element::Group(_) => String::new(),
    };
    SvgShape {
        key,
        class: classes.join(" "),
        label: Some(line.title.clone()),
        markup: line.curve.markup(),
        ..SvgShape::default()
    }
}

/// The two shapes of a group. Its outlines are drawn under the lines, and its labels over them.
fn group_outlines_and_labels(group: &DrawnGroup, appearance: &dyn Appearance) -> (SvgShape, SvgShape) {
    let mut outlines = Markup::default();
    let mut labels = Markup::default();
    for group_box in &group.boxes {
        outlines.rect("outline", group_box.rect, 14.0);
        labels.described_group("tab", &format!("Group {}", group.name), |markup| {
            markup.label(group_box.label, &group.title);
        });
    }

    let colour = if group.problem.is_some() {
        severity_class(group.problem).to_owned()
    } else {
        format!("family {}", GROUP_COLOURS[group.index % GROUP_COLOURS.len()])
    };
    let class = format!(
        "zone {colour} {}",
        appearance.classes(&Element::Group(group.name.clone()))
    );
    (
        SvgShape::new(format!("zone {}", group.name), &class, outlines),
        SvgShape::new(format!("label {}", group.name), &class, labels),
    )
}

fn frame_shape(frame: &Frame, appearance: &dyn Appearance) -> SvgShape {
    let mut markup = Markup::default();
    markup.rect("outline", frame.rect, 18.0);
    markup.group("tab", |markup| markup.label(frame.tab, &frame.title));

    let class = format!(
        "frame {} {}",
        severity_class(frame.problem),
        appearance.classes(&Element::Boundary)
    );
    SvgShape::new("frame", class, markup).with_label(format!("Boundary of {}", frame.title))
}

fn frame_ports_shape(frame: &Frame, appearance: &dyn Appearance) -> SvgShape {
    let mut markup = Markup::default();
    for port in &frame.ports {
        let fulfilled = class_if(port.is_mapped, "fulfilled");
        let fits = class_if(appearance.accepts_connection(None, port.side, &port.name), "fits");
        let description = match port.side {
            PortSide::Capability => format!("Outer capability {}", port.name),
            PortSide::Requirement => format!("Outer requirement {}", port.name),
        };
        markup.described_group(
            &format!("requirement-port outer {fulfilled} {fits}"),
            &description,
            |markup| {
                markup.label(port.rect, &port.label);
            },
        );
    }
    SvgShape::new("ports", "", markup)
}

/// One shape for the boxes of some values and their connectors. `name` is both its key and its class.
fn values_shape(name: &str, values: &[ValueBox], appearance: &dyn Appearance) -> SvgShape {
    let mut markup = Markup::default();
    for value in values {
        let mapped = class_if(value.text.is_mapped, "mapped");
        let class = format!("value {} {mapped}", severity_class(value.text.problem));
        markup.group(&class, |markup| draw_value(markup, value, appearance));
    }
    SvgShape::new(name, name, markup)
}

fn draw_value(markup: &mut Markup, value: &ValueBox, appearance: &dyn Appearance) {
    for (node, curve) in &value.connectors {
        let touches_selection =
            appearance.is_selected(&Element::Node(node.clone())) || appearance.is_selected(&Element::Boundary);
        let class = if touches_selection { "thread related" } else { "thread" };
        markup.group(class, |markup| markup.horizontal_arrow(curve, Pointing::Right));
    }

    let top = value.rect.top_centre();
    markup.described_group("", &value.text.description, |markup| {
        markup.rect("", value.rect, 6.0);
        markup.text("title", top + Point::new(0.0, 13.0), &value.text.title);
        markup.text("subtitle", top + Point::new(0.0, 26.0), &value.text.subtitle);
    });
}

fn flow_arrow_shape(arrow: &FlowArrow) -> SvgShape {
    let mut markup = Markup::default();
    markup.title(&arrow.description);
    markup.horizontal_arrow(&arrow.curve, arrow.pointing);
    markup.group("tab", |markup| markup.label(arrow.label_rect, &arrow.label));

    let class = format!("arrow {}", class_if(arrow.is_early, "warning"));
    SvgShape::new(format!("arrow {}", arrow.description), class, markup).with_label(arrow.description.clone())
}
