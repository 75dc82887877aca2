//! The boundary of a service that implements a node type: a frame around all its nodes, with that type's ports.

use tela_text::Severity;

use super::lettering::{pill_width, shortened, text_width};
use super::{Chip, Hit, Point, Rect, Sketch, chip, sort_along};
use crate::graph::{Element, GraphBoundary, Origin, OuterPort, Side};

/// The boundary as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// Its outline.
    pub rect: Rect,
    /// The substituted type, shortened to fit.
    pub title: String,
    /// The tab on the top edge that holds the title.
    pub tab: Rect,
    /// Capabilities on the top edge and requirements on the bottom edge, in the order of the graph's.
    pub ports: Vec<FramePort>,
    /// The values that come in on the left edge, and go out on the right edge.
    pub(crate) chips: Vec<Chip>,
    /// The worst problem in the mappings.
    pub problem: Option<Severity>,
}

/// A port of the substituted type.
#[derive(Clone, Debug, PartialEq)]
pub struct FramePort {
    /// Whether it is a capability or a requirement.
    pub side: Side,
    /// Its name.
    pub name: String,
    /// The name, shortened to fit.
    pub label: String,
    /// Where it is.
    pub rect: Rect,
    /// Whether it leads anywhere.
    pub is_mapped: bool,
}

const MARGIN: Point = Point::new(50.0, 80.0);
const PORT_HEIGHT: f64 = 22.0;
const PORT_GAP: f64 = 14.0;

impl Frame {
    pub(super) fn new(boundary: &GraphBoundary, sketch: &Sketch) -> Self {
        let inside = sketch.inside().unwrap_or(Rect::new(Point::default(), 320.0, 120.0));
        let mut rect = Rect {
            min: inside.min - MARGIN,
            max: inside.max + MARGIN,
        };
        rect.max.y = rect.max.y.max(rect.min.y + chip::height(&boundary.values));
        let title = shortened(&boundary.type_name, 48);
        let tab = Rect::new(
            rect.min + Point::new(14.0, -PORT_HEIGHT / 2.0),
            text_width(&title, 12.5).ceil() + 20.0,
            PORT_HEIGHT,
        );
        // A port stands in line with what it is mapped to, as far as its neighbours let it.
        let wished = |port: &OuterPort| {
            let ends = port.wires.iter().filter_map(|wire| {
                let (card, inner) = (sketch.card(sketch.index(&wire.node)?), wire.port.as_deref());
                Some(
                    if port.side == Side::Capability {
                        card.inlet(inner)
                    } else {
                        card.outlet(inner)
                    }
                    .x,
                )
            });
            let (sum, count) = ends.fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
            (count > 0.0).then(|| sum / count)
        };
        let wishes: Vec<Option<f64>> = boundary.ports.iter().map(wished).collect();
        let mut order: Vec<usize> = (0..wishes.len()).collect();
        sort_along(&mut order, |&index| wishes[index].unwrap_or(f64::INFINITY));
        let mut ports: Vec<(usize, FramePort)> = Vec::new();
        for index in order {
            let OuterPort { side, name, wires } = &boundary.ports[index];
            let (start, y) = if *side == Side::Capability {
                (tab.max.x + PORT_GAP, rect.min.y)
            } else {
                (tab.min.x, rect.max.y)
            };
            let label = shortened(name, 28);
            let width = pill_width(&label) + 10.0;
            // One that leads nowhere takes the first gap that is wide enough.
            let mut place = Rect::new(
                Point::new(
                    wishes[index].map_or(start, |x| (x - width / 2.0).round().max(start)),
                    y - PORT_HEIGHT / 2.0,
                ),
                width,
                PORT_HEIGHT,
            );
            while let Some((_, other)) = ports
                .iter()
                .find(|(_, other)| other.rect.grown(PORT_GAP - 1.0).meets(place))
            {
                place = Rect::new(Point::new(other.rect.max.x + PORT_GAP, place.min.y), width, PORT_HEIGHT);
            }
            rect.max.x = rect.max.x.max(place.max.x + PORT_GAP);
            ports.push((
                index,
                FramePort {
                    side: *side,
                    name: name.clone(),
                    label,
                    rect: place,
                    is_mapped: !wires.is_empty(),
                },
            ));
        }
        rect.max.x = rect.max.x.max(tab.max.x + PORT_GAP);
        sort_along(&mut ports, |&(index, _)| index as f64);
        Self {
            rect,
            title,
            tab,
            chips: chip::chips(&boundary.values, rect, sketch),
            ports: ports.into_iter().map(|(_, port)| port).collect(),
            problem: boundary.problem,
        }
    }

    pub(super) fn hit(&self, point: Point, reach: f64) -> Option<Hit> {
        let port = self.ports.iter().find(|port| port.rect.grown(2.0).contains(point));
        let is_on_outline = self.rect.grown(reach).contains(point) && !self.rect.grown(-reach).contains(point);
        let on_frame =
            (is_on_outline || self.tab.contains(point) || self.chips.iter().any(|chip| chip.rect.contains(point)))
                .then_some(Hit::Shape(Element::Boundary));
        port.map(|port| Hit::Port(Origin::Boundary(port.side, port.name.clone())))
            .or(on_frame)
    }
}
