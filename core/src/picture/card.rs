//! A node's card. Capabilities are dots on its top edge, and requirements are labelled pills on its bottom edge.

use super::{Hit, Point, Rect};
use crate::diagnostic::Severity;
use crate::edit::Origin;
use crate::view::{Family, Fulfilment, GraphNode, RequirementPort};

/// A node as it is drawn. Its ports are placed from its top left corner.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Card {
    /// The node's name.
    pub name: String,
    /// Where it stands.
    pub rect: Rect,
    /// The name, shortened to fit.
    pub title: String,
    /// The type, shortened to fit.
    pub subtitle: String,
    /// What the node is for.
    pub family: Family,
    /// Its capabilities.
    pub dots: Vec<CapabilityDot>,
    /// Its requirements. Optional ones are left out where there are many.
    pub pills: Vec<Pill>,
    /// Its directives.
    pub directives: Vec<String>,
    /// The policies that reach it.
    pub policies: Vec<String>,
    /// The severity of each problem in it.
    pub problems: Vec<Severity>,
}

/// The port of a capability.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CapabilityDot {
    /// The capability's name.
    pub name: String,
    /// From the card's left edge.
    pub x: f64,
}

/// The port of a requirement.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pill {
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
const DOT_GAP: f64 = 18.0;
const DOT_RADIUS: f64 = 3.5;
/// The icon to the left of the text, and the margin to its right.
const AROUND_TEXT: f64 = 70.0;
/// Optional requirements get a pill until the card has this many.
const USUAL_PILLS: usize = 4;

impl Card {
    /// The height of every card.
    pub const HEIGHT: f64 = 60.0;
    /// The width of a card with little on it.
    pub const MIN_WIDTH: f64 = 170.0;

    pub(crate) fn new(node: &GraphNode, (x, y): (i32, i32)) -> Self {
        let (title, subtitle) = (shortened(&node.name, 30), shortened(&node.type_label, 34));
        let is_optional = |port: &RequirementPort| port.fulfilment == Fulfilment::Optional;
        let mut spare = USUAL_PILLS.saturating_sub(node.requirements.iter().filter(|port| !is_optional(port)).count());
        // A type's own requirements come last, and matter more than those that it inherits.
        let shown = node
            .requirements
            .iter()
            .rev()
            .filter(|port| !is_optional(port) || spare.checked_sub(1).map(|rest| spare = rest).is_some());
        let labelled: Vec<(&RequirementPort, String)> = shown.map(|port| (port, shortened(&port.name, 22))).collect();
        let row: f64 = labelled.iter().map(|(_, label)| pill_width(label) + PILL_GAP).sum::<f64>() - PILL_GAP;
        let text = text_width(&title, 13.5).max(text_width(&subtitle, 11.0)) + AROUND_TEXT;
        let width = (text.max(row + 20.0).max(Self::MIN_WIDTH) / 10.0).ceil() * 10.0;

        let mut left = ((width - row) / 2.0).round();
        let pill = |(port, label): (&RequirementPort, String)| {
            let rect = Rect::new(Point::new(left, Self::HEIGHT - PILL_HEIGHT / 2.0), pill_width(&label), PILL_HEIGHT);
            left = rect.max.x + PILL_GAP;
            Pill { name: port.name.clone(), label, rect, fulfilment: port.fulfilment }
        };
        let gaps = node.capabilities.len().saturating_sub(1) as f64;
        let gap = DOT_GAP.min((width - 70.0) / gaps.max(1.0));
        let dot = |(index, name): (usize, &String)| CapabilityDot {
            name: name.clone(),
            x: (width / 2.0 + (index as f64 - gaps / 2.0) * gap).round(),
        };
        Self {
            name: node.name.clone(),
            rect: Rect::new(Point::new(x.into(), y.into()), width, Self::HEIGHT),
            title,
            subtitle,
            family: node.family,
            dots: node.capabilities.iter().rev().enumerate().map(dot).collect(),
            pills: labelled.into_iter().map(pill).collect(),
            directives: node.directives.clone(),
            policies: node.policies.clone(),
            problems: node.problems.clone(),
        }
    }

    /// Where a line leaves for a requirement.
    pub(super) fn outlet(&self, requirement: Option<&str>) -> Point {
        let pill = self.pills.iter().find(|pill| Some(pill.name.as_str()) == requirement);
        pill.map_or(self.rect.bottom_centre(), |pill| self.rect.min + pill.rect.bottom_centre())
    }

    /// Where a line arrives at a capability.
    pub(super) fn inlet(&self, capability: Option<&str>) -> Point {
        let dot = self.dots.iter().find(|dot| Some(dot.name.as_str()) == capability);
        dot.map_or(self.rect.top_centre(), |dot| self.rect.min + Point::new(dot.x, -DOT_RADIUS))
    }

    pub(super) fn hit(&self, point: Point) -> Option<Hit> {
        if !self.rect.grown(PILL_HEIGHT).contains(point) {
            return None;
        }
        let inside = point - self.rect.min;
        if let Some(pill) = self.pills.iter().find(|pill| pill.rect.grown(PILL_GAP / 2.0).contains(inside)) {
            return Some(Hit::Port(Origin::Requirement { node: self.name.clone(), name: pill.name.clone() }));
        }
        let dot = self.dots.iter().find(|dot| (inside - Point::new(dot.x, 0.0)).length() <= DOT_GAP / 2.0);
        (dot.is_some() || self.rect.contains(point))
            .then(|| Hit::Node(self.name.clone(), dot.map(|dot| dot.name.clone())))
    }
}

pub(super) fn pill_width(label: &str) -> f64 {
    (text_width(label, 10.5) / 2.0).ceil() * 2.0 + 14.0
}

/// A generous estimate for the system font, since the core cannot measure text.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    let ems = |character: char| match character {
        'i' | 'l' | 'j' | '.' | ':' | ' ' => 0.31,
        'f' | 't' | 'r' | '-' => 0.42,
        'm' | 'w' | 'M' | 'W' => 0.95,
        'A'..='Z' => 0.72,
        _ if character.len_utf8() > 2 => 1.05,
        _ => 0.62,
    };
    text.chars().map(ems).sum::<f64>() * size
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most { text.to_owned() } else { text.chars().take(most - 1).chain(['…']).collect() }
}
