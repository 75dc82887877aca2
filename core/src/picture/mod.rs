//! A graph with positions, as shapes: where every card, port and line is, and what lies under a point.

mod card;
mod chip;
mod flow;
mod frame;
mod geometry;
mod lettering;
mod route;
mod zone;

use std::collections::HashMap;

pub use card::{CapabilityDot, Card, Pill};
pub use chip::Chip;
pub use flow::{Arrow, FlowPicture};
pub use frame::{Frame, FramePort};
pub use geometry::{Curve, Point, Rect};
use route::Router;
pub use zone::{Island, Regrouping, Zone};

use crate::diagnostic::Severity;
use crate::edit::{Origin, Side, Subject};
use crate::project::Positions;
use crate::view::{Graph, Stroke};

/// Everything that is drawn, in the coordinates of the canvas.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// One for each node that has a position.
    pub cards: Vec<Card>,
    /// Relationships and mappings.
    pub lines: Vec<Line>,
    /// The groups, the innermost first.
    pub zones: Vec<Zone>,
    /// The boundary of a service that implements a node type.
    pub frame: Option<Frame>,
}

/// A relationship or a mapping.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// What it stands for.
    pub subject: Subject,
    /// Its ends in words.
    pub title: String,
    /// The nodes at its ends.
    pub nodes: Vec<String>,
    /// Its style.
    pub stroke: Stroke,
    /// Its way, which ends where the arrowhead starts.
    pub curve: Curve,
    /// The worst problem in it.
    pub problem: Option<Severity>,
}

/// What lies under a point.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hit {
    /// A card, or one of its capabilities.
    Node(String, Option<String>),
    /// A port from which a line can be drawn.
    Port(Origin),
    /// A line, a group, or the frame.
    Shape(Subject),
    /// The bare canvas.
    Nothing,
}

impl Picture {
    /// The length of an arrowhead.
    pub const ARROW: f64 = 7.0;

    /// Draws the nodes of a graph at their positions.
    pub fn new(graph: &Graph, positions: &Positions) -> Self {
        let placed =
            graph.nodes.iter().filter_map(|node| positions.get(&node.name).map(|&position| Card::new(node, position)));
        let mut cards: Vec<Card> = placed.collect();
        face_each_other(graph, &mut cards);
        let by_name: HashMap<&str, &Card> = cards.iter().map(|card| (card.name.as_str(), card)).collect();
        let router = Router::new(&cards);
        let mut lines = Vec::with_capacity(graph.edges.len());
        for edge in &graph.edges {
            let Some((source, target)) = by_name.get(edge.source.as_str()).zip(by_name.get(edge.target.as_str()))
            else {
                continue;
            };
            lines.push(Line {
                subject: Subject::Relationship { source: edge.source.clone(), position: edge.position },
                title: format!("{} › {} → {}", edge.source, edge.requirement, edge.target),
                nodes: vec![edge.source.clone(), edge.target.clone()],
                stroke: edge.stroke,
                curve: router.route(
                    source.outlet(Some(&edge.requirement)),
                    target.inlet(edge.capability.as_deref()),
                    lines.len(),
                ),
                problem: edge.problem,
            });
        }
        let frame = graph.boundary.as_ref().map(|boundary| Frame::new(boundary, &cards, &by_name));
        let outer_ports = graph.boundary.iter().flat_map(|boundary| &boundary.ports);
        for (outer, port) in outer_ports.zip(frame.iter().flat_map(|frame| &frame.ports)) {
            for wire in &outer.wires {
                let Some(card) = by_name.get(wire.node.as_str()) else { continue };
                let (start, end) = match outer.side {
                    Side::Capability => (port.rect.bottom_centre(), card.inlet(wire.port.as_deref())),
                    Side::Requirement => (card.outlet(wire.port.as_deref()), port.rect.top_centre()),
                };
                let title = format!("{} mapped to {}", outer.name, wire.node);
                let curve = router.route(start, end, lines.len());
                lines.push(Line {
                    subject: Subject::Mapping(wire.mapping),
                    title,
                    nodes: vec![wire.node.clone()],
                    stroke: Stroke::Mapping,
                    curve,
                    problem: wire.problem,
                });
            }
        }
        Self { zones: zone::zones(&graph.groups, &cards), cards, lines, frame }
    }

    /// The rectangle around everything, if there is anything.
    pub fn bounds(&self) -> Option<Rect> {
        let frame = self.frame.iter().flat_map(|frame| frame.chips.iter().map(|chip| chip.rect).chain([frame.rect]));
        self.cards
            .iter()
            .map(|card| card.rect)
            .chain(frame)
            .chain(self.zones.iter().flat_map(|zone| &zone.islands).map(|island| island.rect))
            .reduce(Rect::union)
    }

    /// A node's card.
    pub fn card(&self, name: &str) -> Option<&Card> {
        self.cards.iter().find(|card| card.name == name)
    }

    /// A group's regions.
    pub fn zone(&self, name: &str) -> Option<&Zone> {
        self.zones.iter().find(|zone| zone.name == name)
    }

    /// The line of a relationship or mapping.
    pub fn line(&self, subject: &Subject) -> Option<&Line> {
        self.lines.iter().find(|line| line.subject == *subject)
    }

    /// The point from which a line is drawn.
    pub fn start(&self, origin: &Origin) -> Option<Point> {
        match origin {
            Origin::Requirement { node, name } => Some(self.card(node)?.outlet(Some(name))),
            Origin::Relationship { source, position } => {
                Some(self.line(&Subject::Relationship { source: source.clone(), position: *position })?.curve.start())
            }
            Origin::Boundary(side, name) => {
                let port = self.frame.as_ref()?.ports.iter().find(|port| port.side == *side && port.name == *name)?;
                Some(if *side == Side::Capability { port.rect.bottom_centre() } else { port.rect.top_centre() })
            }
        }
    }

    /// The topmost thing at a point. Thin things are hit from as far as `reach`.
    ///
    /// `unfolded` is the node, if any, whose spare pills are showing.
    pub fn hit(&self, point: Point, reach: f64, unfolded: Option<&str>) -> Hit {
        let on_spare =
            unfolded.and_then(|name| self.card(name)).and_then(|card| card.hit_among(&card.spare_pills, point));
        let on_card = || self.cards.iter().rev().find_map(|card| card.hit(point));
        let on_line = || {
            let near = self
                .lines
                .iter()
                .map(|line| (line.curve.distance(point, reach), line))
                .filter(|&(distance, _)| distance <= reach);
            near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, line)| Hit::Shape(line.subject.clone()))
        };
        on_spare
            .or_else(on_card)
            .or_else(|| self.frame.as_ref()?.hit(point, reach))
            .or_else(|| self.zones.iter().find_map(|zone| zone.hit_label(point)))
            .or_else(on_line)
            .or_else(|| self.zones.iter().find_map(|zone| zone.hit_outline(point, reach)))
            .unwrap_or(Hit::Nothing)
    }
}

fn face_each_other(graph: &Graph, cards: &mut [Card]) {
    let centres: HashMap<String, f64> = cards.iter().map(|card| (card.name.clone(), card.rect.centre().x)).collect();
    let mut far_ends: HashMap<(Side, &str, &str), Vec<f64>> = HashMap::new();
    for edge in &graph.edges {
        far_ends
            .entry((Side::Requirement, &edge.source, &edge.requirement))
            .or_default()
            .extend(centres.get(&edge.target));
        if let Some(capability) = &edge.capability {
            far_ends.entry((Side::Capability, &edge.target, capability)).or_default().extend(centres.get(&edge.source));
        }
    }
    for card in cards {
        let name = card.name.clone();
        let mean = |side: Side, port: &str| {
            far_ends.get(&(side, &name, port)).map(|ends| ends.iter().sum::<f64>() / ends.len().max(1) as f64)
        };
        card.face(|port| mean(Side::Requirement, port), |port| mean(Side::Capability, port));
    }
}
