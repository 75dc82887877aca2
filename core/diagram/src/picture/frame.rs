//! Draws the boundary of a service that implements a node type: a frame around all its nodes, with that type's ports.

use tela_text::Severity;

use super::value_box::{self, ValueBox};
use crate::geometry::{mean, sort_by_number};
use crate::text_width::{label_width, shortened, text_width};
use crate::{BoundaryPort, GraphBoundary, Point, PortSide, Rect, Sketch};

/// The space between the cards and the frame.
const MARGIN: Point = Point::new(44.0, 66.0);
const PORT_HEIGHT: f64 = 22.0;
const PORT_GAP: f64 = 14.0;
const MAX_TITLE_LENGTH: usize = 48;
const MAX_PORT_LENGTH: usize = 28;

/// The boundary as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// The outline.
    pub rect: Rect,
    /// The name of the substituted type, shortened to fit.
    pub title: String,
    /// The tab on the top edge that shows the title.
    pub tab: Rect,
    /// The capabilities on the top edge and the requirements on the bottom edge, in the order of
    /// [`GraphBoundary::ports`].
    pub ports: Vec<FramePort>,
    /// The values that come in on the left edge, and those that go out on the right edge.
    pub(super) values: Vec<ValueBox>,
    /// The severity of the worst problem in the mappings.
    pub problem: Option<Severity>,
}

/// A capability or a requirement of the substituted type, as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct FramePort {
    /// Whether it is a capability or a requirement.
    pub side: PortSide,
    /// The name of the capability or the requirement.
    pub name: String,
    /// The name, shortened to fit.
    pub label: String,
    /// Where the port is on the canvas.
    pub rect: Rect,
    /// Whether the port is mapped to a node.
    pub is_mapped: bool,
}

impl Frame {
    /// The frame around the blocks of a sketch, or `None` if its graph has no boundary.
    pub(super) fn around(sketch: &Sketch) -> Option<Self> {
        let boundary = sketch.graph().boundary.as_ref()?;
        let without_nodes = Rect::new(Point::default(), 320.0, 120.0);
        let mut rect = sketch.bounds_of_blocks().unwrap_or(without_nodes).padded(MARGIN);
        rect.max.y = rect.max.y.max(rect.min.y + value_box::height_needed(&boundary.values));

        let title = shortened(&boundary.type_name, MAX_TITLE_LENGTH);
        let tab_width = text_width(&title, 13.2).ceil() + 20.0;
        let tab = Rect::new(rect.min + Point::new(14.0, -PORT_HEIGHT / 2.0), tab_width, PORT_HEIGHT);

        let ports = place_ports(boundary, sketch, rect, tab);
        for on_edge in ports.iter().map(|port| port.rect).chain([tab]) {
            rect.max.x = rect.max.x.max(on_edge.max.x + PORT_GAP);
        }

        Some(Self {
            rect,
            title,
            tab,
            ports,
            values: value_box::place_values(&boundary.values, rect, sketch),
            problem: boundary.problem,
        })
    }

    /// The rectangle around the outline and the values that stick out of it.
    pub(super) fn bounds(&self) -> Rect {
        self.values.iter().map(|value| value.rect).fold(self.rect, Rect::union)
    }
}

impl FramePort {
    /// The point on the inner side of the port, where its lines start or end.
    pub(super) fn inner_point(&self) -> Point {
        match self.side {
            PortSide::Capability => self.rect.bottom_centre(),
            PortSide::Requirement => self.rect.top_centre(),
        }
    }
}

/// Places each port in line with what it is mapped to, as far as its neighbours allow. A port that is not mapped takes
/// the first gap that is wide enough.
fn place_ports(boundary: &GraphBoundary, sketch: &Sketch, frame: Rect, tab: Rect) -> Vec<FramePort> {
    let preferred_xs: Vec<Option<f64>> = boundary
        .ports
        .iter()
        .map(|port| x_of_mapped_ports(port, sketch))
        .collect();
    let mut left_to_right: Vec<usize> = (0..boundary.ports.len()).collect();
    sort_by_number(&mut left_to_right, |&index| {
        preferred_xs[index].unwrap_or(f64::INFINITY)
    });

    let mut placed: Vec<(usize, FramePort)> = Vec::new();
    for index in left_to_right {
        let port = &boundary.ports[index];
        let label = shortened(&port.name, MAX_PORT_LENGTH);
        let width = label_width(&label) + 10.0;
        let (min_left, edge_y) = match port.side {
            PortSide::Capability => (tab.max.x + PORT_GAP, frame.min.y),
            PortSide::Requirement => (tab.min.x, frame.max.y),
        };
        let rect_at = |left: f64| Rect::new(Point::new(left, edge_y - PORT_HEIGHT / 2.0), width, PORT_HEIGHT);

        let mut rect = rect_at(preferred_xs[index].map_or(min_left, |x| (x - width / 2.0).round().max(min_left)));
        while let Some((_, in_the_way)) = placed
            .iter()
            .find(|(_, port)| port.rect.grown(PORT_GAP - 1.0).intersects(rect))
        {
            rect = rect_at(in_the_way.rect.max.x + PORT_GAP);
        }

        let is_mapped = !port.mappings.is_empty();
        placed.push((
            index,
            FramePort {
                side: port.side,
                name: port.name.clone(),
                label,
                rect,
                is_mapped,
            },
        ));
    }

    sort_by_number(&mut placed, |&(index, _)| index as f64);
    placed.into_iter().map(|(_, port)| port).collect()
}

/// The mean x coordinate of the ports on cards that a port of the boundary is mapped to.
fn x_of_mapped_ports(port: &BoundaryPort, sketch: &Sketch) -> Option<f64> {
    mean(port.mappings.iter().filter_map(|mapping| {
        let card = sketch.card(sketch.block_index(&mapping.node)?);
        Some(card.port_point(port.side, mapping.port.as_deref()).x)
    }))
}
