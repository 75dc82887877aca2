//! Lays out boxes in rows. The library ranks and orders them; the spacing is done here, since its own leaves graphs much
//! wider than a window.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rust_sugiyama::configure::{Config, RankingType};

use super::packing::Piece;
use super::{GAP, READABLE};
use crate::picture::{Point, Rect, sort_along};

/// Up to this many boxes, there is time for shorter edges and fewer crossings.
pub(super) const SMALL_GRAPH: usize = 150;
const SWEEPS: usize = 8;
/// More rows than this may go on in another column, as a long text does.
const MOST_ROWS: usize = 12;

/// An edge between two boxes.
pub(super) struct Tie {
    pub from: usize,
    pub to: usize,
    /// How far the target's middle is to the right of the source's when the line is upright.
    pub shift: f64,
    pub is_hosting: bool,
}

pub(super) fn arrange(sizes: &[Point], ties: &[Tie], aspect: f64) -> Piece {
    let is_small = sizes.len() <= SMALL_GRAPH && ties.len() <= 3 * SMALL_GRAPH;
    let config = Config {
        ranking_type: if is_small {
            RankingType::MinimizeEdgeLength
        } else {
            RankingType::Down
        },
        transpose: is_small,
        dummy_vertices: is_small,
        ..Config::default()
    };
    let mut spacer = Spacer {
        sizes,
        centres: vec![0.0; sizes.len()],
        pulls: vec![Vec::new(); sizes.len()],
        hosts: vec![Vec::new(); sizes.len()],
        guests: vec![Vec::new(); sizes.len()],
    };
    for &Tie {
        from,
        to,
        shift,
        is_hosting,
    } in ties
    {
        // A stack of hosts is drawn upright before anything else is.
        let weight = if is_hosting { 4.0 } else { 1.0 };
        spacer.pulls[from].push((to, -shift, weight));
        spacer.pulls[to].push((from, shift, weight));
        spacer.hosts[from].extend(is_hosting.then_some(to));
        spacer.guests[to].extend(is_hosting.then_some((from, shift)));
    }
    // The library's time grows with the square of the components, so a box on its own does not go through it.
    let (alone, tied): (Vec<usize>, Vec<usize>) = (0..sizes.len()).partition(|&index| spacer.pulls[index].is_empty());
    let vertices = Vec::from_iter(tied.iter().map(|&index| (index as u32, (1.0, 1.0))));
    let components = rust_sugiyama::from_vertices_and_edges(&vertices, &downward(sizes.len(), ties), &config);
    let mut pieces = Vec::from_iter(alone.into_iter().map(|index| Piece {
        corners: vec![(index, Point::default())],
        size: sizes[index],
    }));
    for (places, ..) in components {
        let places = places
            .into_iter()
            .map(|(position, place)| (tied[position], place))
            .collect();
        pieces.push(spacer.space(&rows(places, sizes, aspect), aspect));
    }
    Piece::packed(pieces, aspect)
}

/// The edges, with some turned round so that they have no cycle. Hosting edges are the last to be turned.
fn downward(count: usize, ties: &[Tie]) -> Vec<(u32, u32)> {
    // For each box, the number of its knot. A target's is no greater than its source's.
    let knots = |is_wanted: fn(&&Tie) -> bool| {
        let mut graph: DiGraph<(), ()> = DiGraph::new();
        (0..count).for_each(|_| _ = graph.add_node(()));
        ties.iter()
            .filter(is_wanted)
            .for_each(|tie| _ = graph.add_edge(NodeIndex::new(tie.from), NodeIndex::new(tie.to), ()));
        let mut numbers = vec![0; count];
        for (number, knot) in kosaraju_scc(&graph).into_iter().enumerate() {
            knot.into_iter().for_each(|node| numbers[node.index()] = number);
        }
        numbers
    };
    let (by_all, by_hosting) = (knots(|_| true), knots(|tie| tie.is_hosting));
    let height = |index: usize| (by_all[index], by_hosting[index], index);
    let edge = |tie: &Tie| {
        if height(tie.from) > height(tie.to) {
            (tie.from as u32, tie.to as u32)
        } else {
            (tie.to as u32, tie.from as u32)
        }
    };
    Vec::from_iter(ties.iter().map(edge).collect::<BTreeSet<(u32, u32)>>())
}

/// The boxes of each rank from left to right. A rank that is too long for the window is dealt into several rows.
fn rows(mut places: Vec<(usize, (f64, f64))>, sizes: &[Point], aspect: f64) -> Vec<Vec<usize>> {
    sort_along(&mut places, |&(_, (x, _))| x);
    let area: f64 = places
        .iter()
        .map(|&(index, _)| (sizes[index].x + GAP.x) * (sizes[index].y + GAP.y))
        .sum();
    let mut ranks: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
    places
        .into_iter()
        .for_each(|(index, (_, y))| ranks.entry(y.round() as i64).or_default().push(index));
    let deal = |rank: Vec<usize>| {
        let width: f64 = rank.iter().map(|&index| sizes[index].x + GAP.x).sum();
        let count =
            ((width / (area * aspect * 2.0).sqrt().max(READABLE)).ceil() as usize).clamp(1, rank.len().div_ceil(4));
        (0..count).map(move |row| rank.iter().copied().skip(row).step_by(count).collect())
    };
    ranks.into_values().flat_map(deal).collect()
}

struct Spacer<'a> {
    sizes: &'a [Point],
    centres: Vec<f64>,
    /// For each box, the others that draw it: each with how far from its middle, and how strongly.
    pulls: Vec<Vec<(usize, f64, f64)>>,
    hosts: Vec<Vec<usize>>,
    guests: Vec<Vec<(usize, f64)>>,
}

impl Spacer<'_> {
    /// Sweeps down and up, drawing each box towards those that it is tied to.
    fn space(&mut self, rows: &[Vec<usize>], aspect: f64) -> Piece {
        rows.iter().for_each(|row| self.settle(row, |_, _| 0.0));
        // Very many rows stay centred, since they would drift sideways.
        let sweeps = if self.sizes.len() > SMALL_GRAPH && rows.len() > MOST_ROWS {
            0
        } else {
            SWEEPS
        };
        for row in std::iter::repeat_n(rows.iter().chain(rows.iter().rev()), sweeps).flatten() {
            self.settle(row, |spacer, index| {
                let pulls = spacer.pulls[index]
                    .iter()
                    .map(|&(other, shift, weight)| ((spacer.centres[other] + shift) * weight, weight));
                let (sum, weight) = pulls.fold((0.0, 0.0), |(sum, total), (pull, weight)| (sum + pull, total + weight));
                sum / weight
            });
        }
        // Last, a host goes right under the middle of what it hosts.
        for row in rows {
            self.settle(row, |spacer, index| {
                let guests = &spacer.guests[index];
                let sum: f64 = guests.iter().map(|&(guest, shift)| spacer.centres[guest] + shift).sum();
                if guests.is_empty() {
                    spacer.centres[index]
                } else {
                    sum / guests.len() as f64
                }
            });
        }
        let whole = self.stacked(rows);
        let columns = (aspect * whole.size.y / whole.size.x).sqrt().round() as usize;
        if rows.len() <= MOST_ROWS || columns < 2 {
            return whole;
        }
        // A column ends only where no host is still to come.
        let (mut pieces, mut start, mut awaited) = (Vec::new(), 0, BTreeSet::<usize>::new());
        for (end, row) in (1..).zip(rows) {
            awaited.extend(row.iter().flat_map(|&index| &self.hosts[index]));
            row.iter().for_each(|index| _ = awaited.remove(index));
            if end == rows.len() || (awaited.is_empty() && end - start >= rows.len().div_ceil(columns)) {
                pieces.push(self.stacked(&rows[std::mem::replace(&mut start, end)..end]));
            }
        }
        Piece::shelved(pieces, f64::INFINITY)
    }

    fn stacked(&self, rows: &[Vec<usize>]) -> Piece {
        let (mut boxes, mut top) = (Vec::new(), 0.0);
        for row in rows {
            let rect = |index: usize| {
                Rect::new(
                    Point::new(self.centres[index] - self.sizes[index].x / 2.0, top),
                    self.sizes[index].x,
                    self.sizes[index].y,
                )
            };
            boxes.extend(row.iter().map(|&index| (index, rect(index))));
            top += row.iter().map(|&index| self.sizes[index].y).fold(0.0, f64::max) + GAP.y;
        }
        Piece::new(&boxes)
    }

    /// Puts the nodes of a row as close to their wishes as their order and their gaps allow.
    ///
    /// Nodes that would overlap form a block, which stands at the mean of its members' wishes.
    fn settle(&mut self, row: &[usize], wish: impl Fn(&Self, usize) -> f64) {
        let mut offsets = Vec::with_capacity(row.len());
        let mut blocks: Vec<(f64, usize)> = Vec::new();
        let mut free = 0.0;
        for &node in row {
            offsets.push(free + self.sizes[node].x / 2.0);
            let (mut sum, mut count) = (wish(self, node) - free - self.sizes[node].x / 2.0, 1);
            while let Some((left, members)) =
                blocks.pop_if(|(left, members)| *left / *members as f64 > sum / count as f64)
            {
                (sum, count) = (sum + left, count + members);
            }
            blocks.push((sum, count));
            free += self.sizes[node].x + GAP.x;
        }
        let shifts = blocks
            .into_iter()
            .flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count));
        for ((&node, offset), shift) in row.iter().zip(offsets).zip(shifts) {
            self.centres[node] = offset + shift;
        }
    }
}
