//! A graph with positions, as shapes: where every card, port and line is, and what lies under a point.

mod card;
mod chip;
mod flow;
mod frame;
mod geometry;
mod guides;
mod lettering;
mod maze;
mod nesting;
mod route;
mod shapes;
mod sketch;
mod svg;
mod zone;

use std::collections::HashMap;

pub use card::Card;
use card::Pill;
use chip::Chip;
pub use flow::{Arrow, FlowPicture};
pub use frame::{Frame, FramePort};
pub(crate) use geometry::sort_along;
pub use geometry::{Curve, Point, Rect};
pub use guides::{Alignment, Guide};
use route::Router;
pub use shapes::{Flag, Looks, Shape};
pub use sketch::{Block, Sketch, SketchEdge};
use tela_text::Severity;
pub use zone::{Island, Regrouping, Zone};

use crate::graph::{Element, Origin, Side, Stroke};

/// Everything that is drawn, in the coordinates of the canvas.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// The nodes, hosts before what is nested in them.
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
pub struct Line {
    /// What it stands for.
    pub element: Element,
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
pub enum Hit {
    /// A card, or one of its capabilities.
    Node(String, Option<String>),
    /// A port from which a line can be drawn.
    Port(Origin),
    /// The button that folds a host.
    Fold(String),
    /// A line, a group, or the frame.
    Shape(Element),
    /// The bare canvas.
    Nothing,
}

/// Of more lines than this near an area, only those with an end in it are drawn.
const MOST_LINES: usize = 500;

impl Sketch {
    /// Draws what comes near an area, or everything.
    pub fn picture(&self, area: Option<Rect>) -> Picture {
        self.picture_after(&Picture::default(), area)
    }

    /// As [`picture`](Self::picture), but a line whose ends have not moved keeps the way that it had.
    ///
    /// That is quicker, and lines lie still while the view or another card moves.
    pub fn picture_after(&self, earlier: &Picture, area: Option<Rect>) -> Picture {
        let (blocks, graph) = (self.blocks(), self.graph());
        let is_near = |rect: Rect| area.is_none_or(|area| area.meets(rect));
        let mut links = Vec::from_iter(
            self.links()
                .iter()
                .filter(|link| is_near(blocks[link.from].rect.union(blocks[link.to].rect))),
        );
        if area.is_some() && links.len() > MOST_LINES {
            links.retain(|link| is_near(blocks[link.from].rect) || is_near(blocks[link.to].rect));
            sort_along(&mut links, |link| {
                (blocks[link.from].rect.min - blocks[link.to].rect.min).length()
            });
            links.truncate(MOST_LINES);
        }
        let shown = Vec::from_iter((0..blocks.len()).filter(|&index| is_near(blocks[index].rect)));
        let mut cards: HashMap<usize, Card> = HashMap::new();
        for index in links
            .iter()
            .flat_map(|link| [link.from, link.to])
            .chain(shown.iter().copied())
        {
            cards.entry(index).or_insert_with(|| self.card(index));
        }
        let router = Router::new(self, earlier, if area.is_some() { 60 } else { 2000 });
        let line = |&SketchEdge { edge: number, from, to }: &SketchEdge| {
            let edge = &graph.edges[number];
            let (source, target) = (&cards[&from], &cards[&to]);
            let start = source.outlet(Some(edge.requirement.as_str()).filter(|_| source.name == edge.source));
            let tip = target.inlet(edge.capability.as_deref().filter(|_| target.name == edge.target));
            let element = Element::Relationship {
                source: edge.source.clone(),
                position: edge.position,
            };
            Line {
                curve: router
                    .kept(&element, start, tip)
                    .unwrap_or_else(|| router.route(start, tip, [from, to], number)),
                element,
                title: format!("{} › {} → {}", edge.source, edge.requirement, edge.target),
                nodes: vec![source.name.clone(), target.name.clone()],
                stroke: edge.stroke,
                problem: edge.problem,
            }
        };
        let mut lines = Vec::from_iter(links.into_iter().map(line));
        let frame = graph.boundary.as_ref().map(|boundary| Frame::new(boundary, self));
        let outer_ports = graph.boundary.iter().flat_map(|boundary| &boundary.ports);
        for (outer, port) in outer_ports.zip(frame.iter().flat_map(|frame| &frame.ports)) {
            for (wire, index) in outer
                .wires
                .iter()
                .filter_map(|wire| Some((wire, self.index(&wire.node)?)))
            {
                let (start, end) = match outer.side {
                    Side::Capability => (port.rect.bottom_centre(), self.card(index).inlet(wire.port.as_deref())),
                    Side::Requirement => (self.card(index).outlet(wire.port.as_deref()), port.rect.top_centre()),
                };
                lines.push(Line {
                    element: Element::Mapping(wire.mapping),
                    title: format!("{} mapped to {}", outer.name, wire.node),
                    nodes: vec![wire.node.clone()],
                    stroke: Stroke::Mapping,
                    curve: router.route(start, end, [index, index], wire.mapping),
                    problem: wire.problem,
                });
            }
        }
        Picture {
            zones: zone::zones(self, area),
            cards: shown.iter().filter_map(|index| cards.remove(index)).collect(),
            lines,
            frame,
        }
    }
}

impl Picture {
    /// The length of an arrowhead.
    pub const ARROW: f64 = 7.0;

    /// The rectangle around everything, if there is anything.
    fn bounds(&self) -> Option<Rect> {
        let frame = self
            .frame
            .iter()
            .flat_map(|frame| frame.chips.iter().map(|chip| chip.rect).chain([frame.rect]));
        let zones = self
            .zones
            .iter()
            .flat_map(|zone| &zone.islands)
            .flat_map(|island| [island.rect, island.label]);
        let lines = self.lines.iter().map(|line| line.curve.bounds());
        self.cards
            .iter()
            .map(|card| card.rect)
            .chain(frame)
            .chain(zones)
            .chain(lines)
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
    pub fn line(&self, element: &Element) -> Option<&Line> {
        self.lines.iter().find(|line| line.element == *element)
    }

    /// The point from which a line is drawn.
    pub fn start(&self, origin: &Origin) -> Option<Point> {
        match origin {
            Origin::Requirement { node, name } => Some(self.card(node)?.outlet(Some(name))),
            Origin::Relationship { source, position } => Some(
                self.line(&Element::Relationship {
                    source: source.clone(),
                    position: *position,
                })?
                .curve
                .start(),
            ),
            Origin::Boundary(side, name) => {
                let port = self
                    .frame
                    .as_ref()?
                    .ports
                    .iter()
                    .find(|port| port.side == *side && port.name == *name)?;
                Some(if *side == Side::Capability {
                    port.rect.bottom_centre()
                } else {
                    port.rect.top_centre()
                })
            }
        }
    }

    /// The topmost thing at a point. Thin things are hit from as far as `reach`.
    ///
    /// `unfolded` is the node, if any, whose spare pills are showing.
    pub fn hit(&self, point: Point, reach: f64, unfolded: Option<&str>) -> Hit {
        let on_spare = unfolded
            .and_then(|name| self.card(name))
            .and_then(|card| card.hit_among(&card.spare_pills, point));
        let on_card = || self.cards.iter().rev().find_map(|card| card.hit(point));
        let on_line = || {
            let near = self
                .lines
                .iter()
                .map(|line| (line.curve.distance(point, reach), line))
                .filter(|&(distance, _)| distance <= reach);
            near.min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, line)| Hit::Shape(line.element.clone()))
        };
        on_spare
            .or_else(on_card)
            .or_else(|| self.frame.as_ref()?.hit(point, reach))
            .or_else(|| self.zones.iter().find_map(|zone| zone.hit_label(point)))
            .or_else(on_line)
            .or_else(|| self.zones.iter().find_map(|zone| zone.hit_outline(point, reach)))
            .or_else(|| {
                self.cards
                    .iter()
                    .rfind(|card| card.rect.contains(point))
                    .map(|host| Hit::Node(host.name.clone(), None))
            })
            .unwrap_or(Hit::Nothing)
    }
}
