//! Draws each group as a box around the cards of its members, or as several boxes if one would enclose other cards.

use std::collections::{HashMap, HashSet};

use tela_text::Severity;

use super::is_in;
use crate::geometry::sort_by_number;
use crate::text_width::{shortened, text_width};
use crate::{Card, GraphGrouping, Point, Rect, Sketch};

const LABEL_HEIGHT: f64 = 18.0;
const MAX_TITLE_LENGTH: usize = 28;
/// The space between a box and the cards inside it.
const PADDING_AROUND_CARDS: Point = Point::new(14.0, 20.0);
/// The space between a box and the box of a smaller group inside it.
const PADDING_AROUND_BOXES: Point = Point::new(9.0, 9.0);
/// A group with more nodes than this gets one box, whatever else lies in it, since splitting takes quadratic time.
const MAX_NODES_TO_SPLIT: usize = 100;
/// With more other cards than this among its members, a group gets a box for each member.
const MAX_OBSTACLES: usize = 300;
/// How often a label moves aside before it is left on top of another.
const MAX_LABEL_MOVES: usize = 16;
/// The size of the cells by which [`Labels`] are stored. No label is larger.
const LABEL_CELL: Point = Point::new(400.0, LABEL_HEIGHT);

/// A group as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawnGroup {
    /// The name of the group.
    pub name: String,
    /// The name, shortened to fit.
    pub title: String,
    /// One box, or several if a single one would enclose the card of a node that is not in the group.
    pub boxes: Vec<GroupBox>,
    /// The names of all the nodes in the group, directly or through other groups.
    pub nodes: Vec<String>,
    /// The severity of the worst problem in the group's definition.
    pub problem: Option<Severity>,
    /// The index of the group in the graph, which gives its colour.
    pub(super) index: usize,
    /// The nodes and groups that the group lists itself.
    pub(super) members: Vec<String>,
    /// All the groups in this one, directly or through others.
    pub(super) inner_groups: Vec<String>,
}

/// One box of a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupBox {
    /// The outline.
    pub rect: Rect,
    /// The label on the top edge that shows the group's title.
    pub label: Rect,
}

impl DrawnGroup {
    /// Whether all the group's nodes are among `moving`, so that the group moves with them.
    pub fn moves_with(&self, moving: &HashSet<String>) -> bool {
        self.nodes.iter().all(|node| moving.contains(node))
    }
}

/// Draws the groups that are in an area, or all of them. Small groups come first, so that larger ones can enclose them.
pub(super) fn draw_groups(sketch: &Sketch, area: Option<Rect>) -> Vec<DrawnGroup> {
    let mut groups: Vec<(usize, &GraphGrouping)> = sketch.graph().groups.iter().enumerate().collect();
    sort_by_number(&mut groups, |(_, group)| {
        (group.nodes.len() + group.groups.len()) as f64
    });

    let mut group_counts: HashMap<&String, usize> = HashMap::new();
    for node in groups.iter().flat_map(|(_, group)| &group.nodes) {
        *group_counts.entry(node).or_default() += 1;
    }

    let mut drawn: Vec<DrawnGroup> = Vec::new();
    // Each drawn group under its node that is in the fewest groups. Only a group with that node can enclose it.
    let mut drawn_by_node: HashMap<&String, Vec<usize>> = HashMap::new();
    let mut labels = Labels::default();
    for (index, group) in groups {
        let members: Vec<usize> = group.nodes.iter().filter_map(|name| sketch.block_index(name)).collect();
        let bounds = Rect::around(members.iter().map(|&block| sketch.blocks()[block].rect));
        let Some(bounds) = bounds.filter(|&bounds| is_in(area, bounds)) else {
            continue;
        };

        let title = shortened(&group.name, MAX_TITLE_LENGTH);
        let overlapping = group.nodes.iter().filter_map(|node| drawn_by_node.get(node)).flatten();
        let inner_boxes = boxes_of_subsets(group, overlapping.map(|&position| &drawn[position]));
        let mut boxes = Vec::new();
        for cards in split_around_other_cards(sketch, &members, bounds) {
            let enclosed = inner_boxes.iter().filter(|inner| cards.contains(inner.centre()));
            let enclosed = enclosed.map(|inner| inner.padded(PADDING_AROUND_BOXES));
            let rect = enclosed.fold(cards.padded(PADDING_AROUND_CARDS), Rect::union);
            boxes.push(GroupBox {
                rect,
                label: labels.place(&title, rect),
            });
        }

        if let Some(rarest) = group.nodes.iter().min_by_key(|node| group_counts[node]) {
            drawn_by_node.entry(rarest).or_default().push(drawn.len());
        }
        drawn.push(DrawnGroup {
            name: group.name.clone(),
            title,
            boxes,
            nodes: group.nodes.clone(),
            problem: group.problem,
            index,
            members: group.members.clone(),
            inner_groups: group.groups.clone(),
        });
    }
    drawn
}

/// The boxes of those drawn groups whose nodes are all in `group` too.
fn boxes_of_subsets<'a>(group: &GraphGrouping, drawn: impl Iterator<Item = &'a DrawnGroup>) -> Vec<Rect> {
    let nodes: HashSet<&String> = group.nodes.iter().collect();
    let subsets = drawn.filter(|smaller| smaller.nodes.iter().all(|node| nodes.contains(node)));
    subsets
        .flat_map(|subset| &subset.boxes)
        .map(|group_box| group_box.rect)
        .collect()
}

/// The labels that have found a free place, by the cell of a grid that has their top left corner.
#[derive(Default)]
struct Labels(HashMap<(i64, i64), Vec<Rect>>);

impl Labels {
    /// Places a label at the top left of a box, and moves it to the right of any label that is there.
    fn place(&mut self, title: &str, outline: Rect) -> Rect {
        let width = text_width(title, 11.8).ceil() + 16.0;
        let preferred = Rect::new(outline.min + Point::new(10.0, -LABEL_HEIGHT / 2.0), width, LABEL_HEIGHT);
        let mut label = preferred;
        for _ in 0..=MAX_LABEL_MOVES {
            let Some(in_the_way) = self.overlapping(label) else {
                self.0.entry(Self::cell_of(label)).or_default().push(label);
                return label;
            };
            label = label.shifted(Point::new(in_the_way.max.x + 4.0 - label.min.x, 0.0));
        }
        preferred
    }

    fn overlapping(&self, label: Rect) -> Option<Rect> {
        let (column, row) = Self::cell_of(label);
        let cells = (column - 1..=column + 1).flat_map(|column| (row - 1..=row + 1).map(move |row| (column, row)));
        let mut nearby = cells.filter_map(|cell| self.0.get(&cell)).flatten();
        nearby.find(|placed| placed.intersects(label)).copied()
    }

    fn cell_of(label: Rect) -> (i64, i64) {
        (
            (label.min.x / LABEL_CELL.x).floor() as i64,
            (label.min.y / LABEL_CELL.y).floor() as i64,
        )
    }
}

/// Covers the blocks of a group's members with as few rectangles as it readily can, none of which touches another card.
/// `bounds` is the rectangle around all the members.
fn split_around_other_cards(sketch: &Sketch, members: &[usize], bounds: Rect) -> Vec<Rect> {
    if members.len() > MAX_NODES_TO_SPLIT {
        return vec![bounds];
    }
    let obstacles = obstacles_within(sketch, members, bounds);
    if obstacles.len() > MAX_OBSTACLES {
        return members.iter().map(|&member| sketch.blocks()[member].rect).collect();
    }
    let is_free = |rect: Rect| !obstacles.iter().any(|obstacle| obstacle.intersects(rect));

    let mut rects: Vec<Rect> = Vec::new();
    for &member in members {
        let mut rect = sketch.blocks()[member].rect;
        while let Some(index) = rects.iter().position(|earlier| is_free(earlier.union(rect))) {
            rect = rect.union(rects.remove(index));
        }
        rects.push(rect);
    }
    rects
}

/// What a group's boxes must not enclose. The cards that are nested in a member do not count, and of a member's host only
/// the heading does. The list ends once it is longer than [`MAX_OBSTACLES`].
fn obstacles_within(sketch: &Sketch, members: &[usize], bounds: Rect) -> Vec<Rect> {
    let hosts: Vec<usize> = members.iter().flat_map(|&member| sketch.hosts_of(member)).collect();
    let is_in_member =
        |index: usize| members.contains(&index) || sketch.hosts_of(index).any(|host| members.contains(&host));

    let others = sketch.blocks_in(bounds).filter(|&(index, _)| !is_in_member(index));
    others
        .take(MAX_OBSTACLES + 1)
        .map(|(index, block)| {
            if hosts.contains(&index) {
                Card::heading(block.rect)
            } else {
                block.rect
            }
        })
        .collect()
}
