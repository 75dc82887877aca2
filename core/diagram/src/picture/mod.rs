//! A sketch in full detail: where every card, port, line and group is.
//!
//! | File | Job |
//! |---|---|
//! | `line`, `route` | The lines of relationships and mappings, and their routes between the cards |
//! | `group` | The boxes around the members of groups |
//! | `frame`, `value_box` | The boundary of a service, with its ports and its values |
//! | `flow` | The arrows of the data flow, which can be drawn over a picture |
//! | `hit`, `membership_changes` | What is under the pointer, and what a drag means for the groups |
//! | `svg` | The picture as SVG, styled by `picture.css` and `colours.css` |

mod flow;
mod frame;
mod group;
mod hit;
mod line;
mod membership_changes;
mod route;
mod svg;
mod value_box;

use std::collections::HashSet;

pub use flow::FlowPicture;
pub use frame::{Frame, FramePort};
pub use group::{DrawnGroup, GroupBox};
pub use hit::Hit;
pub use line::Line;
use line::LineDrawer;
pub use membership_changes::MembershipChanges;
pub(crate) use route::count_conflicts;
pub use svg::{Appearance, Images, MAX_IMAGE_BYTES, StatusLabel, SvgOptions, SvgShape, escape_xml, image_url};
use tela_text::collections::HashMap;

use crate::geometry::sort_by_number;
use crate::{Card, ConnectionStart, Element, Note, Point, Rect, Sketch, SketchEdge};

/// The limit on the lines that are drawn for an area.
const MAX_LINES_IN_VIEW: usize = 500;
/// How many lines may have their routes searched for, which is slow, while the user is looking at an area.
const MAX_SEARCHES_IN_VIEW: usize = 120;
/// How many lines may have their routes searched for when everything is drawn, as for an export.
const MAX_SEARCHES: usize = 2000;
/// The space that [`Sketch::bounds`] allows for the boxes of groups.
const GROUP_MARGIN: f64 = 28.0;

/// Everything that is drawn, in the coordinates of the canvas.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// The nodes. A host comes before the nodes that are nested in it.
    pub cards: Vec<Card>,
    /// The relationships and the mappings.
    pub lines: Vec<Line>,
    /// The groups, the innermost first.
    pub groups: Vec<DrawnGroup>,
    /// The boundary, if the service implements a node type.
    pub frame: Option<Frame>,
    /// The user's notes and frames.
    pub notes: Vec<Note>,
}

impl Sketch {
    /// Draws what is in or near an area, or everything if no area is given.
    pub fn picture(&self, area: Option<Rect>) -> Picture {
        self.picture_reusing_routes(&Picture::default(), area)
    }

    /// Like [`Self::picture`], but a line whose ends have not moved keeps the route that it has in an earlier picture.
    ///
    /// That is quicker, and it keeps the lines still while the view or another card moves.
    pub fn picture_reusing_routes(&self, earlier: &Picture, area: Option<Rect>) -> Picture {
        let max_searches = if area.is_some() {
            MAX_SEARCHES_IN_VIEW
        } else {
            MAX_SEARCHES
        };
        let mut drawer = LineDrawer::new(self, &earlier.lines);
        let cards = self.cards_and_lines(area, |_| true, |index| self.card(index), &mut drawer);

        let frame = Frame::around(self);
        if let Some((boundary, frame)) = self.graph().boundary.as_ref().zip(frame.as_ref()) {
            drawer.add_mappings(boundary, frame);
        }

        Picture {
            cards,
            lines: drawer.finish(max_searches),
            groups: group::draw_groups(self, area),
            frame,
            notes: self
                .notes()
                .iter()
                .filter(|note| is_in(area, note.rect()))
                .cloned()
                .collect(),
        }
    }

    /// Draws only what follows some nodes while they are dragged: their cards, their lines, and the groups that have any of
    /// them. The other end of such a line stays at the port that it has in the `resting` picture.
    pub fn picture_of_moved(&self, moved: &HashSet<String>, resting: &Picture, area: Rect) -> Picture {
        let is_moved = self.mark_with_nested(moved);
        let card_of = |index: usize| {
            let name = &self.node(&self.blocks()[index]).name;
            let at_rest = resting.card(name).filter(|_| !is_moved[index]);
            at_rest.cloned().unwrap_or_else(|| self.card(index))
        };
        let mut drawer = LineDrawer::new(self, &[]);
        let cards = self.cards_and_lines(Some(area), |index| is_moved[index], card_of, &mut drawer);

        let has_moved_node = |nodes: &[String]| {
            nodes
                .iter()
                .filter_map(|name| self.block_index(name))
                .any(|block| is_moved[block])
        };
        let mut groups = Vec::new();
        if self.graph().groups.iter().any(|group| has_moved_node(&group.nodes)) {
            groups = group::draw_groups(self, Some(area));
            groups.retain(|group| has_moved_node(&group.nodes));
        }
        Picture {
            cards,
            lines: drawer.finish(MAX_SEARCHES_IN_VIEW),
            groups,
            ..Picture::default()
        }
    }

    /// The cards of the wanted blocks in an area. The lines that start or end at a wanted block go to the `drawer`.
    fn cards_and_lines(
        &self,
        area: Option<Rect>,
        is_wanted: impl Fn(usize) -> bool,
        card_of: impl Fn(usize) -> Card,
        drawer: &mut LineDrawer,
    ) -> Vec<Card> {
        let mut edges: Vec<&SketchEdge> = self.edges().iter().collect();
        edges.retain(|edge| is_wanted(edge.from) || is_wanted(edge.to));
        self.keep_edges_to_draw(&mut edges, area);
        let blocks = self.blocks();
        let shown: Vec<usize> = (0..blocks.len())
            .filter(|&index| is_wanted(index) && is_in(area, blocks[index].rect))
            .collect();

        // A line needs the ports at both its ends, even if one of those cards is out of view.
        let line_ends = edges.iter().flat_map(|edge| [edge.from, edge.to]);
        let mut cards: HashMap<usize, Card> = HashMap::default();
        for index in line_ends.chain(shown.iter().copied()) {
            cards.entry(index).or_insert_with(|| card_of(index));
        }

        for edge in edges {
            drawer.add_relationship(edge, &cards[&edge.from], &cards[&edge.to]);
        }
        shown.iter().filter_map(|index| cards.remove(index)).collect()
    }

    /// A rectangle around all that a picture would show but for its lines, or `None` if there is nothing. It is quick.
    pub fn bounds(&self) -> Option<Rect> {
        let margin = if self.graph().groups.is_empty() {
            0.0
        } else {
            GROUP_MARGIN
        };
        let cards = self.bounds_of_blocks().map(|rect| rect.grown(margin));
        let frame = Frame::around(self).map(|frame| frame.bounds());
        Rect::around(
            frame
                .into_iter()
                .chain(cards)
                .chain(self.notes().iter().map(Note::rect)),
        )
    }

    /// Keeps the edges that may pass through an area. If there are too many, only the shortest of those with an end in the area
    /// are drawn.
    fn keep_edges_to_draw(&self, edges: &mut Vec<&SketchEdge>, area: Option<Rect>) {
        let rect = |block: usize| self.blocks()[block].rect;
        edges.retain(|edge| is_in(area, rect(edge.from).union(rect(edge.to))));

        if area.is_some() && edges.len() > MAX_LINES_IN_VIEW {
            edges.retain(|edge| is_in(area, rect(edge.from)) || is_in(area, rect(edge.to)));
            sort_by_number(edges, |edge| (rect(edge.from).min - rect(edge.to).min).length());
            edges.truncate(MAX_LINES_IN_VIEW);
        }
    }
}

impl Picture {
    /// The length of the arrowhead at the end of a line.
    pub const ARROWHEAD_LENGTH: f64 = 7.0;

    /// The card of a node.
    pub fn card(&self, name: &str) -> Option<&Card> {
        self.cards.iter().find(|card| card.name == name)
    }

    /// The boxes of a group.
    pub fn group(&self, name: &str) -> Option<&DrawnGroup> {
        self.groups.iter().find(|group| group.name == name)
    }

    /// The line of a relationship or a mapping.
    pub fn line(&self, element: &Element) -> Option<&Line> {
        self.lines.iter().find(|line| line.element == *element)
    }

    /// The point from which to draw the line that the user is dragging.
    pub fn start_point(&self, start: &ConnectionStart) -> Option<Point> {
        match start {
            ConnectionStart::Requirement { node, name } => Some(self.card(node)?.requirement_point(Some(name))),
            ConnectionStart::Relationship { source, position } => {
                let element = Element::Relationship {
                    source: source.clone(),
                    position: *position,
                };
                Some(self.line(&element)?.curve.start())
            }
            ConnectionStart::Boundary(side, name) => {
                let mut ports = self.frame.as_ref()?.ports.iter();
                ports
                    .find(|port| port.side == *side && port.name == *name)
                    .map(FramePort::inner_point)
            }
        }
    }

    /// The rectangle around everything, or `None` if the picture is empty.
    pub fn bounds(&self) -> Option<Rect> {
        let cards = self.cards.iter().map(|card| card.rect);
        let frame = self.frame.as_ref().map(Frame::bounds);
        let group_boxes = self.groups.iter().flat_map(|group| &group.boxes);
        let groups = group_boxes.flat_map(|group_box| [group_box.rect, group_box.label]);
        let lines = self.lines.iter().map(|line| line.curve.bounds());
        let notes = self.notes.iter().flat_map(|note| [note.rect(), note.text_rect()]);
        Rect::around(cards.chain(frame).chain(groups).chain(lines).chain(notes))
    }
}

/// Whether a rectangle is at least partly in the area that is drawn. `None` is the whole canvas.
fn is_in(area: Option<Rect>, rect: Rect) -> bool {
    area.is_none_or(|area| area.intersects(rect))
}
