//! The nested view: each hosted node inside its host.

use std::collections::{BTreeSet, HashMap};

use super::card::FOLD_WIDTH;
use super::{Block, Card, Point, Rect, sort_along};
use crate::graph::{Graph, Positions};

/// A node that would lie deeper stands on its own.
const MOST_DEPTH: usize = 24;
/// The room between a host's border and its guests, to the left and right and below.
const PADDING: Point = Point::new(24.0, 38.0);
const HEADING: f64 = Card::HEIGHT + 14.0;
const GAP: Point = Point::new(44.0, 60.0);

struct Nest<'a> {
    graph: &'a Graph,
    folded: &'a BTreeSet<String>,
    guests: Vec<Vec<usize>>,
    /// Of the guests of one host, those with a higher level stand in a higher row.
    levels: Vec<usize>,
    /// For each guest, one in a higher row that relates to it, under which it would like to stand.
    leaders: Vec<Option<usize>>,
    /// Each node's rectangle within its host, and how many nodes it holds.
    measures: Vec<(Rect, usize)>,
    blocks: Vec<Block>,
    by_name: HashMap<String, usize>,
}

pub(super) fn blocks(
    graph: &Graph,
    positions: &Positions,
    folded: &BTreeSet<String>,
) -> (Vec<Block>, HashMap<String, usize>) {
    let (count, ends) = (graph.nodes.len(), graph.ends());
    let hosts = hosts(graph, &ends);
    let (levels, leaders) = levels(&hosts, &ends);
    let mut nest = Nest {
        graph,
        folded,
        guests: vec![Vec::new(); count],
        levels,
        leaders,
        measures: vec![Default::default(); count],
        blocks: Vec::new(),
        by_name: HashMap::new(),
    };
    (0..count)
        .filter_map(|node| hosts[node].zip(Some(node)))
        .for_each(|(host, node)| nest.guests[host].push(node));
    let mut taken: Vec<Rect> = Vec::new();
    for node in (0..count).filter(|&node| hosts[node].is_none()) {
        let Some(&position) = positions.get(&graph.nodes[node].name) else {
            continue;
        };
        let size = nest.measure(node);
        let rect = Rect::new(Point::of(position), size.x, size.y).clear_of(&taken, 20.0, GAP.x);
        nest.place(node, rect, None);
        taken.push(rect);
    }
    (nest.blocks, nest.by_name)
}

/// The target of each node's first hosting edge, unless that would close a cycle.
fn hosts(graph: &Graph, ends: &[Option<(usize, usize)>]) -> Vec<Option<usize>> {
    let (mut hosts, mut heights): (Vec<Option<usize>>, Vec<usize>) =
        (vec![None; graph.nodes.len()], vec![0; graph.nodes.len()]);
    for (source, target) in graph
        .edges
        .iter()
        .zip(ends)
        .filter(|(edge, _)| edge.is_hosting())
        .filter_map(|(_, ends)| *ends)
    {
        let below = Vec::from_iter(std::iter::successors(Some(target), |&node| hosts[node]));
        if hosts[source].is_none() && !below.contains(&source) && below.len() + heights[source] <= MOST_DEPTH {
            hosts[source] = Some(target);
            (1..)
                .zip(below)
                .for_each(|(step, node)| heights[node] = heights[node].max(heights[source] + step));
        }
    }
    hosts
}

/// Raises each guest above those of its host that it, or something in it, relates to.
fn levels(hosts: &[Option<usize>], ends: &[Option<(usize, usize)>]) -> (Vec<usize>, Vec<Option<usize>>) {
    const MOST_LEVELS: usize = 8;
    let lineage = |node: usize| {
        std::iter::successors(Some(node), |&guest| hosts[guest]).filter(|&follower| hosts[follower].is_some())
    };
    let siblings = |&(source, target): &(usize, usize)| {
        lineage(source)
            .find_map(|a| lineage(target).find(|&b| hosts[a] == hosts[b]).map(|b| (a, b)))
            .filter(|(a, b)| a != b)
    };
    let (pairs, mut levels) = (
        Vec::from_iter(ends.iter().flatten().filter_map(siblings)),
        vec![0; hosts.len()],
    );
    for &(above, below) in std::iter::repeat_n(&pairs, MOST_LEVELS).flatten() {
        levels[above] = levels[above].max(levels[below] + 1).min(MOST_LEVELS);
    }
    let mut leaders = vec![None; hosts.len()];
    pairs
        .iter()
        .rev()
        .filter(|&&(above, below)| levels[above] > levels[below])
        .for_each(|&(above, below)| leaders[below] = Some(above));
    (levels, leaders)
}

impl Nest<'_> {
    fn is_folded(&self, node: usize) -> bool {
        !self.guests[node].is_empty() && self.folded.contains(&self.graph.nodes[node].name)
    }

    /// The size of a node with its guests, which stand in centred rows.
    fn measure(&mut self, node: usize) -> Point {
        let mut guests = self.guests[node].clone();
        let first_leader = |guest: usize| {
            std::iter::successors(Some(guest), |&shown| self.leaders[shown])
                .last()
                .unwrap_or(guest)
        };
        sort_along(&mut guests, |&guest| first_leader(guest) as f64);
        sort_along(&mut guests, |&guest| -(self.levels[guest] as f64));
        let sizes: Vec<Point> = guests.iter().map(|&guest| self.measure(guest)).collect();
        self.measures[node].1 = guests.iter().map(|&guest| self.measures[guest].1 + 1).sum();
        let own = &self.graph.nodes[node];
        let heading = Card::width(own).max(if guests.is_empty() {
            0.0
        } else {
            (Card::heading_width(own) + FOLD_WIDTH).ceil()
        });
        if guests.is_empty() || self.is_folded(node) {
            return Point::new(heading, Card::HEIGHT);
        }
        let longest = (sizes
            .iter()
            .map(|size| (size.x + GAP.x) * (size.y + GAP.y))
            .sum::<f64>()
            * 4.0)
            .sqrt()
            .max(900.0);
        let mut rows: Vec<(Point, Vec<(usize, Point)>)> = Vec::new();
        for (guest, size) in guests.into_iter().zip(sizes) {
            match rows
                .last_mut()
                .filter(|(room, row)| room.x + size.x < longest && self.levels[row[0].0] == self.levels[guest])
            {
                Some((room, row)) => {
                    *room = Point::new(room.x + GAP.x + size.x, room.y.max(size.y));
                    row.push((guest, size));
                }
                None => rows.push((size, vec![(guest, size)])),
            }
        }
        let (width, mut top) = (
            rows.iter()
                .map(|(room, _)| room.x + 2.0 * PADDING.x)
                .fold(heading, f64::max),
            HEADING,
        );
        for (room, row) in rows {
            let mut left = ((width - room.x) / 2.0).round();
            for (guest, size) in row {
                self.measures[guest].0 = Rect::new(Point::new(left, top), size.x, size.y);
                left += size.x + GAP.x;
            }
            top += room.y + GAP.y;
        }
        Point::new(width, top - GAP.y + PADDING.y)
    }

    fn place(&mut self, node: usize, rect: Rect, host: Option<usize>) {
        let (index, is_folded) = (self.blocks.len(), self.is_folded(node));
        self.blocks.push(Block {
            node,
            rect,
            host,
            holds: self.measures[node].1,
            is_folded,
        });
        let mut shown = vec![node];
        while let Some(next) = shown.pop() {
            self.by_name.insert(self.graph.nodes[next].name.clone(), index);
            shown.extend(self.guests[next].iter().filter(|_| is_folded));
        }
        for guest in self.guests[node].clone().into_iter().filter(|_| !is_folded) {
            self.place(guest, self.measures[guest].0.shifted(rect.min), Some(index));
        }
    }
}
