//! The lines of relationships and of substitution mappings.

use std::collections::HashMap;

use tela_text::Severity;

use super::route::Router;
use super::{Frame, Picture};
use crate::{Card, Curve, EdgeKind, Element, GraphBoundary, Point, PortSide, Sketch, SketchEdge};

/// A relationship or a mapping as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The relationship or the mapping that the line shows.
    pub element: Element,
    /// A description for tooltips and screen readers, such as `web › host → server`.
    pub title: String,
    /// The names of the nodes at its ends. A mapping has only one.
    pub nodes: Vec<String>,
    /// What kind of line it is.
    pub kind: EdgeKind,
    /// The route, which ends where the arrowhead starts.
    pub curve: Curve,
    /// The severity of the worst problem in the relationship or the mapping.
    pub problem: Option<Severity>,
}

/// Draws the lines of one picture.
pub(super) struct LineDrawer<'a> {
    sketch: &'a Sketch,
    router: Router<'a>,
    /// The routes in the previous picture.
    earlier_routes: HashMap<&'a Element, &'a Curve>,
}

impl<'a> LineDrawer<'a> {
    pub fn new(sketch: &'a Sketch, earlier: &'a [Line], max_searches: usize) -> Self {
        Self {
            sketch,
            router: Router::new(sketch, max_searches),
            earlier_routes: earlier.iter().map(|line| (&line.element, &line.curve)).collect(),
        }
    }

    /// The line of an edge between two cards. It keeps its earlier route if its ends are where they were.
    pub fn relationship(&mut self, drawn: &SketchEdge, source: &Card, target: &Card) -> Line {
        let edge = self.sketch.graph_edge(drawn);
        // A folded host shows the edges of the nodes inside it, but it does not have their ports.
        let requirement = (source.name == edge.source).then_some(edge.requirement.as_str());
        let capability = if target.name == edge.target {
            edge.capability.as_deref()
        } else {
            None
        };
        let start = source.requirement_point(requirement);
        let end = before_arrowhead(target.capability_point(capability));

        let element = Element::Relationship {
            source: edge.source.clone(),
            position: edge.position,
        };
        let curve = match self.earlier_routes.get(&element) {
            Some(&earlier) if earlier.start() == start && earlier.end() == end => earlier.clone(),
            _ => self.router.route(start, end, [drawn.from, drawn.to], drawn.edge),
        };
        Line {
            element,
            title: format!("{} › {} → {}", edge.source, edge.requirement, edge.target),
            nodes: vec![source.name.clone(), target.name.clone()],
            kind: edge.kind,
            curve,
            problem: edge.problem,
        }
    }

    /// The lines between the ports of the frame and the nodes that those are mapped to.
    pub fn mappings(&mut self, boundary: &GraphBoundary, frame: &Frame) -> Vec<Line> {
        let mut lines = Vec::new();
        for (port, drawn_port) in boundary.ports.iter().zip(&frame.ports) {
            for mapping in &port.mappings {
                let Some(block) = self.sketch.block_index(&mapping.node) else {
                    continue;
                };
                let on_card = self.sketch.card(block).port_point(port.side, mapping.port.as_deref());
                let (start, tip) = match port.side {
                    PortSide::Capability => (drawn_port.inner_point(), on_card),
                    PortSide::Requirement => (on_card, drawn_port.inner_point()),
                };
                lines.push(Line {
                    element: Element::Mapping(mapping.index),
                    title: format!("{} mapped to {}", port.name, mapping.node),
                    nodes: vec![mapping.node.clone()],
                    kind: EdgeKind::Mapping,
                    curve: self
                        .router
                        .route(start, before_arrowhead(tip), [block, block], mapping.index),
                    problem: mapping.problem,
                });
            }
        }
        lines
    }
}

/// Where a route ends if its arrowhead is to point down at `tip`.
fn before_arrowhead(tip: Point) -> Point {
    tip - Point::new(0.0, Picture::ARROWHEAD_LENGTH)
}
