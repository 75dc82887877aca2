//! A node's card. Capabilities are dots on its top edge, and requirements are labelled pills on its bottom edge.

use tela_text::{Severity, path};

use super::lettering::{pill_width, shortened, shortened_width, text_width};
use super::{Block, Hit, Point, Rect, sort_along};
use crate::graph::{Family, Fulfilment, GraphNode, Origin, RequirementPort};

/// A node as it is drawn. Its ports are placed from its top left corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    /// The node's name.
    pub name: String,
    /// Where it stands.
    pub rect: Rect,
    /// The name, shortened to fit.
    pub title: String,
    /// The type, shortened to fit.
    pub(crate) subtitle: String,
    /// What the node is for.
    pub family: Family,
    /// Its capabilities.
    pub(crate) dots: Vec<CapabilityDot>,
    /// Its requirements.
    pub(crate) pills: Vec<Pill>,
    /// The optional requirements for which there is no room. They are shown below the card when it is unfolded.
    pub(crate) spare_pills: Vec<Pill>,
    /// The name of the file of the parent that it comes from.
    pub parent: Option<String>,
    /// Its directives.
    pub directives: Vec<String>,
    /// If it is abstract, the implementations that are left for it.
    pub implementations: Option<Vec<String>>,
    /// The policies that reach it.
    pub policies: Vec<String>,
    /// The severity of each problem in it.
    pub problems: Vec<Severity>,
    /// How many nodes are nested in it.
    pub holds: usize,
    /// Whether those are hidden.
    pub is_folded: bool,
}

/// The port of a capability.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CapabilityDot {
    /// The capability's name.
    pub name: String,
    /// From the card's left edge.
    pub x: f64,
}

/// The port of a requirement.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pill {
    /// The requirement's name.
    pub name: String,
    /// The name, shortened to fit.
    pub label: String,
    /// From the card's top left corner.
    pub rect: Rect,
    /// Whether it has a target.
    pub fulfilment: Fulfilment,
}

pub(super) const PILL_HEIGHT: f64 = 18.0;
const PILL_GAP: f64 = 4.0;
const DOT_GAP: f64 = 16.0;
const DOT_RADIUS: f64 = 3.5;
/// The icon to the left of the text, and the margin to its right.
const AROUND_TEXT: f64 = 66.0;
/// Optional requirements get a pill while the row is no longer than this.
const USUAL_ROW: f64 = 184.0;
const MOST_TITLE: usize = 30;
const MOST_SUBTITLE: usize = 34;
const MOST_LABEL: usize = 22;
/// The room for the button that folds a host.
pub(super) const FOLD_WIDTH: f64 = 40.0;

impl Card {
    /// The height of every card that has none inside it.
    pub const HEIGHT: f64 = 60.0;
    /// The width of a card with little on it.
    pub const MIN_WIDTH: f64 = 160.0;

    /// The width that a node's name and ports need.
    pub(crate) fn width(node: &GraphNode) -> f64 {
        let (_, row) = shown_requirements(node);
        (Self::heading_width(node).max(row + 16.0).max(Self::MIN_WIDTH) / 10.0).ceil() * 10.0
    }

    /// The part of a card that has its name, without what is nested in it.
    pub(super) fn heading(rect: Rect) -> Rect {
        Rect::new(rect.min, rect.width(), Self::HEIGHT)
    }

    pub(super) fn heading_width(node: &GraphNode) -> f64 {
        let title = shortened_width(&node.name, MOST_TITLE, |text| text_width(text, 13.5));
        title.max(shortened_width(&node.type_label, MOST_SUBTITLE, |text| {
            text_width(text, 11.0)
        })) + AROUND_TEXT
    }

    /// Its ports have their places only once it [faces](Self::face) its neighbours.
    pub(super) fn new(
        node: &GraphNode,
        &Block {
            rect, holds, is_folded, ..
        }: &Block,
    ) -> Self {
        let (mandatory, optional): (Vec<_>, Vec<_>) =
            node.requirements.iter().rev().partition(|port| !is_optional(port));
        let (shown, spare) = optional.split_at(if holds > 0 && !is_folded {
            0
        } else {
            shown_requirements(node).0
        });
        let mut spare_pills: Vec<Pill> = spare.iter().copied().map(Pill::new).collect();
        for (row, pills) in (1..).zip(spare_pills.chunks_mut(3)) {
            line_up(pills, rect, f64::from(row));
        }
        Self {
            name: node.name.clone(),
            rect,
            title: shortened(&node.name, MOST_TITLE),
            subtitle: shortened(&node.type_label, MOST_SUBTITLE),
            family: node.family,
            dots: node
                .capabilities
                .iter()
                .map(|name| CapabilityDot {
                    name: name.clone(),
                    x: 0.0,
                })
                .collect(),
            pills: mandatory.iter().chain(shown).copied().map(Pill::new).collect(),
            spare_pills,
            parent: node.parent.as_deref().map(|parent| path::file_name(parent).to_owned()),
            directives: node.directives.clone(),
            implementations: node.implementations.clone(),
            policies: node.policies.clone(),
            problems: node.problems.clone(),
            holds,
            is_folded,
        }
    }

    /// Whether other cards are drawn inside it.
    pub(super) fn is_open(&self) -> bool {
        self.holds > 0 && !self.is_folded
    }

    /// The button that folds and unfolds it, from its top left corner.
    pub(super) fn fold_button(&self) -> Option<Rect> {
        (self.holds > 0).then(|| Rect::new(Point::new(self.rect.width() - FOLD_WIDTH - 6.0, 15.0), FOLD_WIDTH, 20.0))
    }

    /// Orders the ports by where the other ends of their lines are, so that the lines do not cross at the card.
    ///
    /// The dots that are in use go in the middle.
    pub(super) fn face(&mut self, of_pill: impl Fn(&str) -> Option<f64>, of_dot: impl Fn(&str) -> Option<f64>) {
        let centre = self.rect.centre().x;
        let place = |x: Option<f64>, unused: f64| x.unwrap_or(unused);
        let goes_right = self
            .pills
            .iter()
            .filter_map(|pill| of_pill(&pill.name))
            .reduce(f64::min)
            .is_some_and(|x| x > centre + 40.0);
        let aside = if goes_right { f64::NEG_INFINITY } else { f64::INFINITY };
        sort_along(&mut self.pills, |pill| place(of_pill(&pill.name), aside));
        // The lines of a host's guests leave through its middle, so its own pills keep to the left.
        let room = if self.is_open() {
            Rect::new(self.rect.min, row_width(&self.pills) + 24.0, self.rect.height())
        } else {
            self.rect
        };
        line_up(&mut self.pills, room, 0.0);

        sort_along(&mut self.dots, |dot| place(of_dot(&dot.name), f64::INFINITY));
        let unused = self.dots.iter().filter(|dot| of_dot(&dot.name).is_none()).count();
        if unused < self.dots.len() {
            self.dots.rotate_right(unused / 2);
        }
        let gaps = self.dots.len().saturating_sub(1) as f64;
        let gap = DOT_GAP.min((self.rect.width() - 70.0) / gaps.max(1.0));
        for (index, dot) in self.dots.iter_mut().enumerate() {
            dot.x = (self.rect.width() / 2.0 + (index as f64 - gaps / 2.0) * gap).round();
        }
    }

    /// Where a line leaves for a requirement.
    pub(super) fn outlet(&self, requirement: Option<&str>) -> Point {
        let pill = self
            .pills
            .iter()
            .chain(&self.spare_pills)
            .find(|pill| Some(pill.name.as_str()) == requirement);
        pill.map_or(self.rect.bottom_centre(), |pill| {
            self.rect.min + pill.rect.bottom_centre()
        })
    }

    /// Where a line arrives at a capability.
    pub(super) fn inlet(&self, capability: Option<&str>) -> Point {
        let dot = self.dots.iter().find(|dot| Some(dot.name.as_str()) == capability);
        dot.map_or(self.rect.top_centre(), |dot| {
            self.rect.min + Point::new(dot.x, -DOT_RADIUS)
        })
    }

    pub(super) fn hit(&self, point: Point) -> Option<Hit> {
        if !self.rect.grown(PILL_HEIGHT).contains(point) {
            return None;
        }
        let dot = self
            .dots
            .iter()
            .find(|dot| (point - self.rect.min - Point::new(dot.x, 0.0)).length() <= DOT_GAP / 2.0);
        let heading = Self::heading(self.rect);
        let on_button = self
            .fold_button()
            .filter(|button| button.contains(point - self.rect.min))
            .map(|_| Hit::Fold(self.name.clone()));
        let on_body = || {
            (dot.is_some() || heading.contains(point))
                .then(|| Hit::Node(self.name.clone(), dot.map(|dot| dot.name.clone())))
        };
        self.hit_among(&self.pills, point).or(on_button).or_else(on_body)
    }

    pub(super) fn hit_among(&self, pills: &[Pill], point: Point) -> Option<Hit> {
        let pill = pills
            .iter()
            .find(|pill| pill.rect.grown(PILL_GAP / 2.0).contains(point - self.rect.min))?;
        Some(Hit::Port(Origin::Requirement {
            node: self.name.clone(),
            name: pill.name.clone(),
        }))
    }
}

impl Pill {
    fn new(port: &RequirementPort) -> Self {
        let label = shortened(&port.name, MOST_LABEL);
        Self {
            name: port.name.clone(),
            rect: Rect::new(Point::default(), pill_width(&label), PILL_HEIGHT),
            label,
            fulfilment: port.fulfilment,
        }
    }
}

fn is_optional(port: &RequirementPort) -> bool {
    port.fulfilment == Fulfilment::Optional
}

/// How many optional requirements get a pill, and the width of the whole row. A type's own requirements come last, and
/// matter more than those that it inherits.
fn shown_requirements(node: &GraphNode) -> (usize, f64) {
    let width = |port: &RequirementPort| shortened_width(&port.name, MOST_LABEL, pill_width);
    let mandatory = node.requirements.iter().filter(|port| !is_optional(port));
    let (mut count, mut row) = (0, mandatory.map(|port| width(port) + PILL_GAP).sum::<f64>() - PILL_GAP);
    for own in node
        .requirements
        .iter()
        .rev()
        .filter(|port| is_optional(port))
        .map(width)
    {
        if row + own > USUAL_ROW {
            break;
        }
        (count, row) = (count + 1, row + own + PILL_GAP);
    }
    (count, row)
}

fn row_width(pills: &[Pill]) -> f64 {
    pills.iter().map(|pill| pill.rect.width() + PILL_GAP).sum::<f64>() - PILL_GAP
}

/// Centres pills in a row. Row 0 is on the card's bottom edge.
fn line_up(pills: &mut [Pill], card: Rect, row: f64) {
    let top = card.height() - PILL_HEIGHT / 2.0 + row * (PILL_HEIGHT + PILL_GAP);
    let mut left = ((card.width() - row_width(pills)) / 2.0).round();
    for pill in pills {
        pill.rect = Rect::new(Point::new(left, top), pill.rect.width(), PILL_HEIGHT);
        left = pill.rect.max.x + PILL_GAP;
    }
}
