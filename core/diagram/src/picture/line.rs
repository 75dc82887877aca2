//! The lines of relationships and of substitution mappings.

use std::collections::HashMap;

use tela_text::Severity;

use super::route::{LineEnds, Router};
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

/// Collects the lines of one picture, and then routes them together.
pub(super) struct LineDrawer<'a> {
    sketch: &'a Sketch,
    /// The routes in the previous picture.
    earlier_routes: HashMap<&'a Element, &'a Curve>,
    /// The lines so far, without their routes.
    lines: Vec<Line>,
    ends: Vec<LineEnds>,
}

impl<'a> LineDrawer<'a> {
    pub fn new(sketch: &'a Sketch, earlier: &'a [Line]) -> Self {
        Self {
            sketch,
            earlier_routes: earlier.iter().map(|line| (&line.element, &line.curve)).collect(),
            lines: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// Adds the line of an edge between two cards.
    pub fn add_relationship(&mut self, drawn: &SketchEdge, source: &Card, target: &Card) {
        let edge = self.sketch.graph_edge(drawn);
        // A folded host shows the edges of the nodes inside it, but it does not have their ports.
        let requirement = (source.name == edge.source).then_some(edge.requirement.as_str());
        let capability = edge.capability.as_deref().filter(|_| target.name == edge.target);
        let line = Line {
            element: Element::Relationship {
                source: edge.source.clone(),
                position: edge.position,
            },
            title: format!("{} › {} → {}", edge.source, edge.requirement, edge.target),
            nodes: vec![source.name.clone(), target.name.clone()],
            kind: edge.kind,
            curve: Curve::starting_at(source.requirement_point(requirement)),
            problem: edge.problem,
        };
        self.add(
            line,
            target.capability_point(capability),
            [drawn.from, drawn.to],
            drawn.edge,
        );
    }

    /// Adds the lines between the ports of the frame and the nodes that those are mapped to.
    pub fn add_mappings(&mut self, boundary: &GraphBoundary, frame: &Frame) {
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
                let line = Line {
                    element: Element::Mapping(mapping.index),
                    title: format!("{} mapped to {}", port.name, mapping.node),
                    nodes: vec![mapping.node.clone()],
                    kind: EdgeKind::Mapping,
                    curve: Curve::starting_at(start),
                    problem: mapping.problem,
                };
                self.add(line, tip, [block, block], mapping.index);
            }
        }
    }

    /// Adds a line whose arrowhead is to point down at `tip`. It keeps its earlier route if its ends are where they were.
    fn add(&mut self, line: Line, tip: Point, blocks: [usize; 2], number: usize) {
        let (start, end) = (line.curve.start(), tip - Point::new(0.0, Picture::ARROWHEAD_LENGTH));
        let earlier = self.earlier_routes.get(&line.element).copied();
        self.ends.push(LineEnds {
            start,
            end,
            blocks,
            number,
            kept: earlier
                .filter(|earlier| earlier.start() == start && earlier.end() == end)
                .cloned(),
        });
        self.lines.push(line);
    }

    /// The lines with their routes. At most `max_searches` of those may take the slow search.
    pub fn finish(mut self, max_searches: usize) -> Vec<Line> {
        let curves = Router::new(self.sketch, max_searches).route_all(&self.ends);
        for (line, curve) in self.lines.iter_mut().zip(curves) {
            line.curve = curve;
        }
        self.lines
    }
}
