//! Lays out from the inside: what belongs together is arranged first, and then counts as one box.

use std::collections::{HashMap, HashSet};

use super::layers::{self, SMALL_GRAPH, Tie};
use crate::picture::{Point, Sketch, SketchEdge, sort_along};

/// The room for a group's outline and label.
const AROUND_GROUP: Point = Point::new(12.0, 10.0);

/// Some outermost blocks that move as one.
#[derive(Default)]
struct Unit {
    blocks: Vec<usize>,
    size: Point,
}

struct Units<'a> {
    sketch: &'a Sketch,
    /// Each under the number of one of its blocks. Those that have been merged are empty.
    units: Vec<Unit>,
    /// For each outermost block: its unit, its corner within that, and the links of all that is in it.
    unit_of: Vec<usize>,
    corners: Vec<Point>,
    links: Vec<Vec<SketchEdge>>,
}

/// The top left corner of each outermost block, by its number.
pub(super) fn arrange(sketch: &Sketch, aspect: f64) -> Vec<Point> {
    let mut units = Units::new(sketch);
    let outermost = Vec::from_iter((0..sketch.blocks().len()).filter(|&block| sketch.blocks()[block].host.is_none()));
    // In a large graph, a machine with all that it hosts is what the eye can follow.
    if outermost.len() > SMALL_GRAPH {
        let mut seen = HashSet::new();
        for &block in &outermost {
            if seen.insert(block) {
                let stack = units.hosted_with([block], |_, _| true);
                seen.extend(stack.iter().copied());
                units.merge(stack, aspect, Point::default());
            }
        }
    }
    let mut groups = Vec::from_iter(&sketch.graph().groups);
    sort_along(&mut groups, |group| group.nodes.len() as f64);
    for group in groups {
        let members = group
            .nodes
            .iter()
            .filter_map(|name| sketch.lineage(sketch.index(name)?).last());
        let members = Vec::from_iter(members.map(|block| units.unit_of[block]));
        // What is hosted between two members has to come along, or a host would stand above its guest.
        let above: HashSet<usize> = units
            .hosted_with(members.clone(), |link, block| link.to == block)
            .into_iter()
            .collect();
        let mut between = units.hosted_with(members, |link, block| link.from == block);
        between.retain(|unit| above.contains(unit));
        units.merge(between, aspect.max(2.5), AROUND_GROUP);
    }
    units.merge(
        outermost
            .into_iter()
            .filter(|&block| units.unit_of[block] == block)
            .collect(),
        aspect,
        Point::default(),
    );
    units.corners
}

impl<'a> Units<'a> {
    fn new(sketch: &'a Sketch) -> Self {
        let (blocks, mut links) = (sketch.blocks(), vec![Vec::new(); sketch.blocks().len()]);
        let outermost = |block: usize| sketch.lineage(block).last().unwrap_or(block);
        for link in sketch.links() {
            [link.from, link.to]
                .into_iter()
                .for_each(|end| links[outermost(end)].push(*link));
        }
        let unit = |block: usize| Unit {
            blocks: vec![block],
            size: blocks[block].rect.max - blocks[block].rect.min,
        };
        Self {
            sketch,
            units: (0..blocks.len()).map(unit).collect(),
            unit_of: (0..blocks.len()).collect(),
            corners: vec![Point::default(); blocks.len()],
            links,
        }
    }

    /// The unit of any block, and how far the block's middle is to the right of the unit's.
    fn locate(&self, block: usize) -> (usize, f64) {
        let (blocks, outermost) = (self.sketch.blocks(), self.sketch.lineage(block).last().unwrap_or(block));
        let unit = self.unit_of[outermost];
        (
            unit,
            self.corners[outermost].x + blocks[block].rect.centre().x
                - blocks[outermost].rect.min.x
                - self.units[unit].size.x / 2.0,
        )
    }

    fn links_of(&self, unit: usize) -> impl Iterator<Item = (&SketchEdge, usize)> {
        self.units[unit]
            .blocks
            .iter()
            .flat_map(|&block| self.links[block].iter().map(move |link| (link, block)))
    }

    /// Some units, and all that hosting links lead to from them. `follows` is given a link and its near end.
    fn hosted_with(
        &self,
        units: impl IntoIterator<Item = usize>,
        follows: fn(&SketchEdge, usize) -> bool,
    ) -> Vec<usize> {
        let mut seen = HashSet::new();
        let (mut found, mut done) = (Vec::from_iter(units.into_iter().filter(|&unit| seen.insert(unit))), 0);
        while let Some(&unit) = found.get(done) {
            let links = self
                .links_of(unit)
                .filter(|&(link, block)| follows(link, block) && self.sketch.graph().edges[link.edge].is_hosting());
            found.extend(
                links
                    .flat_map(|(link, _)| [link.from, link.to])
                    .map(|end| self.locate(end).0)
                    .filter(|&other| seen.insert(other)),
            );
            done += 1;
        }
        found
    }

    fn merge(&mut self, mut members: Vec<usize>, aspect: f64, margin: Point) {
        members.sort_unstable();
        let Some(&first) = members.first() else { return };
        let numbers: HashMap<usize, usize> = members.iter().copied().zip(0..).collect();
        let tie = |unit: usize, link: &SketchEdge| {
            let ((source, left), (target, right)) = (self.locate(link.from), self.locate(link.to));
            let is_hosting = self.sketch.graph().edges[link.edge].is_hosting();
            (source == unit && target != unit).then_some(Tie {
                from: numbers[&unit],
                to: *numbers.get(&target)?,
                shift: left - right,
                is_hosting,
            })
        };
        let ties = Vec::from_iter(
            members
                .iter()
                .flat_map(|&unit| self.links_of(unit).filter_map(move |(link, _)| tie(unit, link))),
        );
        let sizes = Vec::from_iter(members.iter().map(|&unit| self.units[unit].size));
        let piece = layers::arrange(&sizes, &ties, aspect);
        let mut merged = Unit {
            blocks: Vec::new(),
            size: piece.size + margin * 2.0,
        };
        for (number, corner) in piece.corners {
            for block in std::mem::take(&mut self.units[members[number]]).blocks {
                (self.unit_of[block], self.corners[block]) = (first, self.corners[block] + corner + margin);
                merged.blocks.push(block);
            }
        }
        self.units[first] = merged;
    }
}
