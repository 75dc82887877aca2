//! A group as a region around its cards, and what a move of cards means for the groups.

use std::collections::HashSet;

use tela_text::Severity;

use super::lettering::{shortened, text_width};
use super::{Card, Hit, Picture, Point, Rect, Sketch, sort_along};
use crate::graph::{Element, GraphGrouping};

/// A group as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// The group's name.
    pub name: String,
    /// The name, shortened to fit.
    pub title: String,
    /// One region, or several where one would take in a card of another node.
    pub islands: Vec<Island>,
    /// The nodes that it holds, also through groups.
    pub nodes: Vec<String>,
    /// The worst problem in it.
    pub problem: Option<Severity>,
    /// Its position among the groups, which gives its colour.
    pub(super) number: usize,
    members: Vec<String>,
    groups: Vec<String>,
}

/// One region of a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Island {
    /// Its outline.
    pub rect: Rect,
    /// Where its title stands.
    pub label: Rect,
}

/// The memberships that a move would add and remove. Each pair is a group and a node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Regrouping {
    /// Those to add.
    pub joins: Vec<(String, String)>,
    /// Those to remove.
    pub leaves: Vec<(String, String)>,
}

const LABEL_HEIGHT: f64 = 18.0;
/// The room around the cards, and around a region within.
const AROUND_CARDS: Point = Point::new(14.0, 20.0);
const AROUND_REGIONS: Point = Point::new(9.0, 9.0);
/// A group of more nodes than this is one region, whatever lies in it, since splitting it takes quadratic time.
const MOST_SPLIT: usize = 100;

/// The zones that come near an area, or all.
pub(super) fn zones(sketch: &Sketch, area: Option<Rect>) -> Vec<Zone> {
    let mut order: Vec<(usize, &GraphGrouping)> = sketch.graph.groups.iter().enumerate().collect();
    sort_along(&mut order, |(_, group)| (group.nodes.len() + group.groups.len()) as f64);
    let mut zones: Vec<Zone> = Vec::new();
    for (number, group) in order {
        let own = Vec::from_iter(group.nodes.iter().filter_map(|name| sketch.index(name)));
        let whole = own.iter().map(|&index| sketch.blocks()[index].rect).reduce(Rect::union);
        let Some(whole) = whole.filter(|whole| area.is_none_or(|area| area.meets(*whole))) else {
            continue;
        };
        let (nodes, title): (HashSet<&String>, String) = (group.nodes.iter().collect(), shortened(&group.name, 28));
        let mut islands = Vec::new();
        for cluster in clusters(sketch, &own, whole) {
            let inner = zones
                .iter()
                .filter(|zone| zone.nodes.iter().all(|node| nodes.contains(node)))
                .flat_map(|zone| &zone.islands);
            let within = inner
                .filter(|island| cluster.contains(island.rect.centre()))
                .map(|island| padded(island.rect, AROUND_REGIONS));
            let rect = within.fold(padded(cluster, AROUND_CARDS), Rect::union);
            let mut label = Rect::new(
                rect.min + Point::new(10.0, -LABEL_HEIGHT / 2.0),
                text_width(&title, 11.0).ceil() + 16.0,
                LABEL_HEIGHT,
            );
            while let Some(other) = zones
                .iter()
                .flat_map(|zone| &zone.islands)
                .find(|other| other.label.meets(label))
            {
                label = label.shifted(Point::new(other.label.max.x + 4.0 - label.min.x, 0.0));
            }
            islands.push(Island { rect, label });
        }
        let GraphGrouping {
            name,
            members,
            nodes,
            groups,
            problem,
            ..
        } = group.clone();
        zones.push(Zone {
            name,
            title,
            islands,
            nodes,
            problem,
            number,
            members,
            groups,
        });
    }
    zones
}

fn padded(rect: Rect, by: Point) -> Rect {
    Rect {
        min: rect.min - by,
        max: rect.max + by,
    }
}

/// Rectangles that hold some cards, and none of the others.
fn clusters(sketch: &Sketch, own: &[usize], whole: Rect) -> Vec<Rect> {
    if own.len() > MOST_SPLIT {
        return vec![whole];
    }
    let (blocks, mut clusters) = (sketch.blocks(), Vec::<Rect>::new());
    // A member's hosts and guests are no obstacles, but the names of its hosts are.
    let hosts = Vec::from_iter(own.iter().flat_map(|&index| sketch.lineage(index).skip(1)));
    let others = (0..blocks.len())
        .filter(|&index| blocks[index].rect.meets(whole) && sketch.lineage(index).all(|block| !own.contains(&block)));
    let obstacles = Vec::from_iter(others.map(|index| {
        if hosts.contains(&index) {
            Card::heading(blocks[index].rect)
        } else {
            blocks[index].rect
        }
    }));
    for mut rect in own.iter().map(|&index| blocks[index].rect) {
        while let Some(at) = clusters
            .iter()
            .position(|cluster| obstacles.iter().all(|other| !other.meets(cluster.union(rect))))
        {
            rect = rect.union(clusters.remove(at));
        }
        clusters.push(rect);
    }
    clusters
}

impl Zone {
    pub(super) fn hit_label(&self, point: Point) -> Option<Hit> {
        self.islands
            .iter()
            .any(|island| island.label.contains(point))
            .then(|| Hit::Shape(Element::Group(self.name.clone())))
    }

    pub(super) fn hit_outline(&self, point: Point, reach: f64) -> Option<Hit> {
        let is_on =
            |island: &Island| island.rect.grown(reach).contains(point) && !island.rect.grown(-reach).contains(point);
        self.islands
            .iter()
            .any(is_on)
            .then(|| Hit::Shape(Element::Group(self.name.clone())))
    }

    /// Whether all of it moves with some nodes.
    pub fn moves_with(&self, nodes: &HashSet<String>) -> bool {
        self.nodes.iter().all(|node| nodes.contains(node))
    }
}

impl Picture {
    /// A card joins a region that its middle is moved into, and leaves one that it is moved clear of.
    pub fn regrouping(&self, moved: &HashSet<String>, by: Point) -> Regrouping {
        let mut regrouping = Regrouping::default();
        let resting: Vec<&Zone> = self.zones.iter().filter(|zone| !zone.moves_with(moved)).collect();
        for card in self.cards.iter().filter(|card| moved.contains(&card.name)) {
            let after = card.rect.shifted(by);
            // The groups that will hold it. The inner come first, and hold it for the outer.
            let mut holders: Vec<&String> = self
                .zones
                .iter()
                .filter(|zone| zone.moves_with(moved) && zone.nodes.contains(&card.name))
                .map(|zone| &zone.name)
                .collect();
            for zone in &resting {
                let holds = |rect: Rect| zone.islands.iter().any(|island| island.rect.contains(rect.centre()));
                let pair = (zone.name.clone(), card.name.clone());
                let (is_member, is_within) = (
                    zone.members.contains(&card.name),
                    zone.groups.iter().any(|inner| holders.contains(&inner)),
                );
                if is_member && zone.islands.iter().all(|island| !island.rect.meets(after)) {
                    regrouping.leaves.push(pair);
                } else if is_member || is_within {
                    holders.push(&zone.name);
                } else if holds(after) && (zone.nodes.contains(&card.name) || !holds(card.rect)) {
                    holders.push(&zone.name);
                    regrouping.joins.push(pair);
                }
            }
        }
        regrouping
    }
}
