//! Finds what is under the pointer.

use super::{DrawnGroup, Frame, GroupBox, Picture};
use crate::card::{CAPABILITY_SPACING, REQUIREMENT_GAP, REQUIREMENT_HEIGHT, RequirementLabel};
use crate::{Card, ConnectionStart, Element, Point};

/// What is at a point of a picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hit {
    /// The card of the named node. The second name is that of a capability, if the point is on its dot.
    Node(String, Option<String>),
    /// A port from which a line can be dragged.
    Port(ConnectionStart),
    /// The button that folds the named host.
    FoldButton(String),
    /// A line, a group or the frame.
    Element(Element),
    /// The empty canvas.
    Nothing,
}

impl Picture {
    /// The topmost thing at a point. Lines and outlines are hit from as far away as `tolerance`.
    ///
    /// `expanded` are the nodes that are showing their optional ports.
    pub fn hit(&self, point: Point, tolerance: f64, expanded: &[String]) -> Hit {
        expanded
            .iter()
            .filter_map(|name| self.card(name))
            .find_map(|card| hit_requirement(card, &card.optional_requirements, point))
            .or_else(|| self.cards.iter().rev().find_map(|card| hit_card(card, point)))
            .or_else(|| hit_frame(self.frame.as_ref()?, point, tolerance))
            .or_else(|| self.hit_group(|group_box| group_box.label.contains(point)))
            .or_else(|| self.hit_line(point, tolerance))
            .or_else(|| self.hit_group(|group_box| group_box.rect.has_on_border(point, tolerance)))
            .or_else(|| self.hit_inside_of_host(point))
            .unwrap_or(Hit::Nothing)
    }

    fn hit_group(&self, is_hit: impl Fn(&GroupBox) -> bool) -> Option<Hit> {
        let has_hit_box = |group: &&DrawnGroup| group.boxes.iter().any(&is_hit);
        let group = self.groups.iter().find(has_hit_box)?;
        Some(Hit::Element(Element::Group(group.name.clone())))
    }

    fn hit_line(&self, point: Point, tolerance: f64) -> Option<Hit> {
        let in_reach = self
            .lines
            .iter()
            .filter_map(|line| Some((line, line.curve.distance_within(point, tolerance)?)));
        let (nearest, _) = in_reach.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
        Some(Hit::Element(nearest.element.clone()))
    }

    /// The space around the nested cards belongs to their host, unless a line or a group is drawn over it.
    fn hit_inside_of_host(&self, point: Point) -> Option<Hit> {
        let host = self.cards.iter().rfind(|card| card.rect.contains(point))?;
        Some(Hit::Node(host.name.clone(), None))
    }
}

/// Tests the ports, the fold button and the heading of a card.
fn hit_card(card: &Card, point: Point) -> Option<Hit> {
    if !card.rect.grown(REQUIREMENT_HEIGHT).contains(point) {
        return None;
    }
    if let Some(hit) = hit_requirement(card, &card.requirements, point) {
        return Some(hit);
    }

    let in_card = point - card.rect.min;
    if card.fold_button().is_some_and(|button| button.contains(in_card)) {
        return Some(Hit::FoldButton(card.name.clone()));
    }

    let mut dots = card.capabilities.iter();
    if let Some(dot) = dots.find(|dot| (in_card - Point::new(dot.x, 0.0)).length() <= CAPABILITY_SPACING / 2.0) {
        return Some(Hit::Node(card.name.clone(), Some(dot.name.clone())));
    }
    Card::heading(card.rect)
        .contains(point)
        .then(|| Hit::Node(card.name.clone(), None))
}

fn hit_requirement(card: &Card, labels: &[RequirementLabel], point: Point) -> Option<Hit> {
    let in_card = point - card.rect.min;
    let label = labels
        .iter()
        .find(|label| label.rect.grown(REQUIREMENT_GAP / 2.0).contains(in_card))?;
    Some(Hit::Port(ConnectionStart::Requirement {
        node: card.name.clone(),
        name: label.name.clone(),
    }))
}

fn hit_frame(frame: &Frame, point: Point, tolerance: f64) -> Option<Hit> {
    if let Some(port) = frame.ports.iter().find(|port| port.rect.grown(2.0).contains(point)) {
        return Some(Hit::Port(ConnectionStart::Boundary(port.side, port.name.clone())));
    }
    let is_on_frame = frame.rect.has_on_border(point, tolerance)
        || frame.tab.contains(point)
        || frame.values.iter().any(|value| value.rect.contains(point));
    is_on_frame.then_some(Hit::Element(Element::Boundary))
}
