//! The card that shows a node: how large it is, and where its ports are.
//!
//! ```text
//! ╭──────o───o───o──────╮    capabilities are dots on the top edge
//! │ icon  title         │
//! │       subtitle      │
//! ╰─( host )─( db )─────╯    requirements are labels on the bottom edge
//! ```
//!
//! A port that is optional and has no line takes no room. It is shown only while the card is *expanded*.

use tela_text::{Severity, path};

use crate::geometry::sort_by_number;
use crate::text_width::{label_width, shortened, shortened_width, text_width};
use crate::{Fulfilment, GraphNode, NodeFamily, Point, PortSide, Rect, RequirementPort};

pub(crate) const REQUIREMENT_HEIGHT: f64 = 18.0;
/// The space between the labels of two requirements.
pub(crate) const REQUIREMENT_GAP: f64 = 4.0;
/// The distance between the dots of two capabilities, if there is room for it.
pub(crate) const CAPABILITY_SPACING: f64 = 16.0;
const CAPABILITY_RADIUS: f64 = 3.5;
/// The width of the button that folds a host.
pub(crate) const FOLD_BUTTON_WIDTH: f64 = 40.0;
/// The width of the icon to the left of the text, together with the margin to the right of the text.
const WIDTH_AROUND_TEXT: f64 = 66.0;
const OPTIONAL_REQUIREMENTS_PER_ROW: usize = 3;

const MAX_TITLE_LENGTH: usize = 30;
const MAX_SUBTITLE_LENGTH: usize = 34;
const MAX_REQUIREMENT_LENGTH: usize = 22;

/// A node as it is drawn. The positions of its ports are relative to its top left corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    /// The name of the node.
    pub name: String,
    /// Where the card is on the canvas.
    pub rect: Rect,
    /// The name, shortened to fit.
    pub title: String,
    /// The details of the node, or else the name of its type, shortened to fit.
    pub(crate) subtitles: Vec<String>,
    pub(crate) logo: Option<String>,
    pub(crate) image: Option<String>,
    pub(crate) colour: Option<[u8; 3]>,
    /// The broad kind of node, which gives its icon and its colour.
    pub family: NodeFamily,
    pub(crate) capabilities: Vec<CapabilityDot>,
    /// The requirements that have a target or need one. They are on the bottom edge.
    pub(crate) requirements: Vec<RequirementLabel>,
    /// The other requirements. They are in rows below those.
    pub(crate) optional_requirements: Vec<RequirementLabel>,
    /// The file name of the parent service that the node comes from.
    pub parent: Option<String>,
    /// The directives of the node, such as `select`.
    pub directives: Vec<String>,
    /// For an abstract node, the paths of the services that may implement it.
    pub implementations: Option<Vec<String>>,
    /// The names of the policies that target the node.
    pub policies: Vec<String>,
    /// The severity of each problem in the node.
    pub problems: Vec<Severity>,
    /// How many nodes are nested in this one, at any depth.
    pub nested_count: usize,
    /// Whether the nested nodes are hidden.
    pub is_folded: bool,
}

/// The port of a capability.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CapabilityDot {
    pub name: String,
    /// The distance from the card's left edge.
    pub x: f64,
    /// Whether a relationship ends here.
    pub is_used: bool,
}

/// The port of a requirement.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RequirementLabel {
    pub name: String,
    /// The name, shortened to fit.
    pub text: String,
    /// Where the label is, relative to the card's top left corner.
    pub rect: Rect,
    pub fulfilment: Fulfilment,
}

impl Card {
    /// The height of a card that has no other cards inside it.
    pub const HEIGHT: f64 = 60.0;
    /// The width of a card with a short name and few requirements.
    pub const MIN_WIDTH: f64 = 160.0;

    /// The width that a node's name and requirements need, rounded up to a multiple of 10.
    pub(crate) fn width_for(node: &GraphNode) -> f64 {
        let width_of = |port: &RequirementPort| shortened_width(&port.name, MAX_REQUIREMENT_LENGTH, label_width);
        let shown = node.requirements.iter().filter(|port| !port.is_optional());
        let row_width = shown.map(|port| width_of(port) + REQUIREMENT_GAP).sum::<f64>() + 12.0;
        let width = Self::heading_width(node).max(row_width).max(Self::MIN_WIDTH);
        (width / 10.0).ceil() * 10.0
    }

    /// The rectangle of a card that has no other cards inside it.
    pub fn rect_for(node: &GraphNode, top_left: Point) -> Rect {
        Rect::new(top_left, Self::width_for(node), Self::HEIGHT)
    }

    /// The width that a node's icon, title and subtitle need.
    pub(crate) fn heading_width(node: &GraphNode) -> f64 {
        let title = shortened_width(&node.name, MAX_TITLE_LENGTH, |text| text_width(text, 13.5));
        let subtitles = subtitles(node).iter();
        let widths = subtitles.map(|line| shortened_width(line, MAX_SUBTITLE_LENGTH, |text| text_width(text, 11.0)));
        widths.fold(title, f64::max) + WIDTH_AROUND_TEXT
    }

    /// The top part of a card's rectangle, which has the title. The cards that are nested in it are below that.
    pub(crate) fn heading(card: Rect) -> Rect {
        Rect::new(card.min, card.width(), Self::HEIGHT)
    }

    /// Creates a card whose ports on the edges are not placed yet. [`Self::place_requirements`] and
    /// [`Self::place_capabilities`] do that.
    pub(crate) fn new(node: &GraphNode, rect: Rect, nested_count: usize, is_folded: bool) -> Self {
        // A type's own requirements come last, and matter more than those that it inherits.
        let labels = node.requirements.iter().rev().map(RequirementLabel::new);
        let (mut optional_requirements, requirements): (Vec<_>, Vec<_>) =
            labels.partition(|label| label.fulfilment == Fulfilment::Optional);
        let first_row = u32::from(!requirements.is_empty());
        for (row, labels) in (first_row..).zip(optional_requirements.chunks_mut(OPTIONAL_REQUIREMENTS_PER_ROW)) {
            centre_in_row(labels, rect, row);
        }

        let unplaced_dot = |name: &String| CapabilityDot {
            name: name.clone(),
            x: 0.0,
            is_used: false,
        };
        Self {
            name: node.name.clone(),
            rect,
            title: shortened(&node.name, MAX_TITLE_LENGTH),
            subtitles: subtitles(node)
                .iter()
                .map(|line| shortened(line, MAX_SUBTITLE_LENGTH))
                .collect(),
            logo: node.logo.clone(),
            image: node.image.clone(),
            colour: node.colour,
            family: node.family,
            capabilities: node.capabilities.iter().map(unplaced_dot).collect(),
            requirements,
            optional_requirements,
            parent: node.parent.as_deref().map(|parent| path::file_name(parent).to_owned()),
            directives: node.directives.clone(),
            implementations: node.implementations.clone(),
            policies: node.policies.clone(),
            problems: node.problems.clone(),
            nested_count,
            is_folded,
        }
    }

    /// Places the requirements in the order of their targets, so that their lines do not cross below the card.
    ///
    /// `target_x` gives the x coordinate of a requirement's targets, or `None` if it has no line.
    pub(crate) fn place_requirements(&mut self, target_x: impl Fn(&str) -> Option<f64>) {
        // The requirements without a line go to the right, unless all the lines lead that way.
        let leftmost_target = self
            .requirements
            .iter()
            .filter_map(|label| target_x(&label.name))
            .reduce(f64::min);
        let all_lead_right = leftmost_target.is_some_and(|x| x > self.rect.centre().x + 40.0);
        let unconnected_x = if all_lead_right {
            f64::NEG_INFINITY
        } else {
            f64::INFINITY
        };
        sort_by_number(&mut self.requirements, |label| {
            target_x(&label.name).unwrap_or(unconnected_x)
        });

        // The lines of nested cards leave their host through its middle, so the host's own requirements stay left.
        let area = if self.shows_nested_cards() {
            Rect::new(self.rect.min, row_width(&self.requirements) + 24.0, self.rect.height())
        } else {
            self.rect
        };
        centre_in_row(&mut self.requirements, area, 0);
    }

    /// Places the capabilities in the order of their sources, with those that have a line in the middle.
    ///
    /// `source_x` gives the x coordinate of the nodes that use a capability, or `None` if it has no line.
    pub(crate) fn place_capabilities(&mut self, source_x: impl Fn(&str) -> Option<f64>) {
        sort_by_number(&mut self.capabilities, |dot| {
            source_x(&dot.name).unwrap_or(f64::INFINITY)
        });
        let unconnected_count = self
            .capabilities
            .iter()
            .filter(|dot| source_x(&dot.name).is_none())
            .count();
        if unconnected_count < self.capabilities.len() {
            self.capabilities.rotate_right(unconnected_count / 2);
        }

        let gap_count = self.capabilities.len().saturating_sub(1) as f64;
        let spacing = CAPABILITY_SPACING.min((self.rect.width() - 70.0) / gap_count.max(1.0));
        for (index, dot) in self.capabilities.iter_mut().enumerate() {
            dot.is_used = source_x(&dot.name).is_some();
            dot.x = (self.rect.width() / 2.0 + (index as f64 - gap_count / 2.0) * spacing).round();
        }
    }

    /// By what factors the title and the subtitles could be enlarged and still fit.
    pub(crate) fn room_for_text(&self) -> [f64; 2] {
        let fold_button = self.fold_button().map_or(0.0, Rect::width);
        let room = self.rect.width() - WIDTH_AROUND_TEXT + 8.0 - fold_button;
        let widest_subtitle = self
            .subtitles
            .iter()
            .map(|line| text_width(line, 11.0))
            .fold(0.0, f64::max);
        [text_width(&self.title, 13.5), widest_subtitle].map(|width| (room / width.max(1.0)).max(1.0))
    }

    /// Whether other cards are drawn inside this one.
    pub(crate) fn shows_nested_cards(&self) -> bool {
        self.nested_count > 0 && !self.is_folded
    }

    /// The rectangle around the card and all its ports, while it is expanded.
    pub fn expanded_rect(&self) -> Rect {
        let labels = self.requirements.iter().chain(&self.optional_requirements);
        let rects = labels.map(|label| label.rect.shifted(self.rect.min).grown(REQUIREMENT_GAP));
        rects.fold(self.rect, Rect::union)
    }

    /// The button that folds and unfolds a host, relative to the card's top left corner.
    pub(crate) fn fold_button(&self) -> Option<Rect> {
        let top_left = Point::new(self.rect.width() - FOLD_BUTTON_WIDTH - 6.0, 15.0);
        (self.nested_count > 0).then(|| Rect::new(top_left, FOLD_BUTTON_WIDTH, 20.0))
    }

    /// The point on the canvas where a line meets a port of either kind.
    pub(crate) fn port_point(&self, side: PortSide, name: Option<&str>) -> Point {
        match side {
            PortSide::Capability => self.capability_point(name),
            PortSide::Requirement => self.requirement_point(name),
        }
    }

    /// The point on the canvas where the line of a requirement starts. Without a port, it is the middle of the edge.
    pub(crate) fn requirement_point(&self, name: Option<&str>) -> Point {
        let mut labels = self.requirements.iter().chain(&self.optional_requirements);
        match labels.find(|label| Some(label.name.as_str()) == name) {
            Some(label) => self.rect.min + label.rect.bottom_centre(),
            None => self.rect.bottom_centre(),
        }
    }

    /// The point on the canvas where a line to a capability ends. Without a port, it is the middle of the edge.
    pub(crate) fn capability_point(&self, name: Option<&str>) -> Point {
        match self.capabilities.iter().find(|dot| Some(dot.name.as_str()) == name) {
            Some(dot) => self.rect.min + Point::new(dot.x, -CAPABILITY_RADIUS),
            None => self.rect.top_centre(),
        }
    }
}

impl RequirementLabel {
    fn new(port: &RequirementPort) -> Self {
        let text = shortened(&port.name, MAX_REQUIREMENT_LENGTH);
        Self {
            name: port.name.clone(),
            rect: Rect::new(Point::default(), label_width(&text), REQUIREMENT_HEIGHT),
            text,
            fulfilment: port.fulfilment,
        }
    }
}

fn subtitles(node: &GraphNode) -> &[String] {
    match node.details.as_slice() {
        [] => std::slice::from_ref(&node.type_label),
        details => details,
    }
}

fn row_width(labels: &[RequirementLabel]) -> f64 {
    labels
        .iter()
        .map(|label| label.rect.width() + REQUIREMENT_GAP)
        .sum::<f64>()
        - REQUIREMENT_GAP
}

/// Places labels side by side, centred under a card. Row 0 is on the card's bottom edge, and the others are below it.
fn centre_in_row(labels: &mut [RequirementLabel], card: Rect, row: u32) {
    let top = card.height() - REQUIREMENT_HEIGHT / 2.0 + f64::from(row) * (REQUIREMENT_HEIGHT + REQUIREMENT_GAP);
    let mut left = ((card.width() - row_width(labels)) / 2.0).round();
    for label in labels {
        label.rect = Rect::new(Point::new(left, top), label.rect.width(), REQUIREMENT_HEIGHT);
        left = label.rect.max.x + REQUIREMENT_GAP;
    }
}
