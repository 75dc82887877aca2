//! Lays out each connected component in rows. The library ranks and orders the nodes; the spacing is done here,
//! since its own leaves graphs much wider than a window.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rust_sugiyama::configure::{Config, RankingType};

use super::{COLUMN_GAP, ROW_PITCH};
use crate::picture::{Card, Point, Rect};
use crate::view::Graph;

/// Up to this many nodes, there is time for shorter edges and fewer crossings.
const SMALL_GRAPH: usize = 150;
const SWEEPS: usize = 8;

/// The cards of each component, with the positions of their nodes in the graph.
pub(super) fn components(graph: &Graph) -> Vec<Vec<(usize, Rect)>> {
    let widths: Vec<f64> = graph.nodes.iter().map(|node| Card::new(node, (0, 0)).rect.width()).collect();
    let numbers: HashMap<&str, u32> =
        graph.nodes.iter().zip(0..).map(|(node, number)| (node.name.as_str(), number)).collect();
    let edges = graph
        .edges
        .iter()
        .filter_map(|edge| Some((*numbers.get(edge.source.as_str())?, *numbers.get(edge.target.as_str())?)));
    // The library panics on a loop.
    let edges = Vec::from_iter(edges.filter(|(source, target)| source != target).collect::<BTreeSet<(u32, u32)>>());
    let vertices: Vec<(u32, (f64, f64))> = (0..).zip(widths.iter().map(|&width| (width, Card::HEIGHT))).collect();
    let is_small = graph.nodes.len() <= SMALL_GRAPH;
    let config = Config {
        ranking_type: if is_small { RankingType::MinimizeEdgeLength } else { RankingType::Up },
        transpose: is_small,
        dummy_vertices: is_small,
        ..Config::default()
    };
    let mut spacer = Spacer { centres: vec![0.0; widths.len()], neighbours: vec![Vec::new(); widths.len()], widths };
    for &(source, target) in &edges {
        spacer.neighbours[source as usize].push(target as usize);
        spacer.neighbours[target as usize].push(source as usize);
    }
    let components = rust_sugiyama::from_vertices_and_edges(&vertices, &edges, &config);
    components.into_iter().map(|(places, ..)| spacer.space(&rows(places))).collect()
}

/// The nodes of each rank from left to right. A rank that is too long for the component is dealt into several rows.
fn rows(mut places: Vec<(usize, (f64, f64))>) -> Vec<Vec<usize>> {
    let longest = ((places.len() as f64).sqrt() * 1.2).round().max(4.0) as usize;
    places.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));
    let mut ranks: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
    for (index, (_, y)) in places {
        ranks.entry(y.round() as i64).or_default().push(index);
    }
    let deal = |rank: Vec<usize>| {
        let count = rank.len().div_ceil(longest);
        (0..count).map(move |row| rank.iter().copied().skip(row).step_by(count).collect())
    };
    ranks.into_values().flat_map(deal).collect()
}

struct Spacer {
    widths: Vec<f64>,
    centres: Vec<f64>,
    neighbours: Vec<Vec<usize>>,
}

impl Spacer {
    /// Sweeps down and up, drawing each node towards the nodes that it is related to.
    fn space(&mut self, rows: &[Vec<usize>]) -> Vec<(usize, Rect)> {
        for row in rows {
            self.settle(row, |_, _| 0.0);
        }
        for row in std::iter::repeat_n(rows.iter().chain(rows.iter().rev()), SWEEPS).flatten() {
            self.settle(row, |spacer, node| {
                let neighbours = &spacer.neighbours[node];
                neighbours.iter().map(|&other| spacer.centres[other]).sum::<f64>() / neighbours.len().max(1) as f64
            });
        }
        let rect = |node: usize, row: usize| {
            Rect::new(
                Point::new(self.centres[node] - self.widths[node] / 2.0, row as f64 * ROW_PITCH),
                self.widths[node],
                Card::HEIGHT,
            )
        };
        rows.iter()
            .enumerate()
            .flat_map(|(number, row)| row.iter().map(move |&node| (node, rect(node, number))))
            .collect()
    }

    /// Puts the nodes of a row as close to their wishes as their order and their gaps allow.
    ///
    /// Nodes that would overlap form a block, which stands at the mean of its members' wishes.
    fn settle(&mut self, row: &[usize], wish: impl Fn(&Self, usize) -> f64) {
        let mut offsets = Vec::with_capacity(row.len());
        let mut blocks: Vec<(f64, usize)> = Vec::new();
        let mut free = 0.0;
        for &node in row {
            offsets.push(free + self.widths[node] / 2.0);
            let (mut sum, mut count) = (wish(self, node) - free - self.widths[node] / 2.0, 1);
            while let Some((left, members)) =
                blocks.pop_if(|(left, members)| *left / *members as f64 > sum / count as f64)
            {
                (sum, count) = (sum + left, count + members);
            }
            blocks.push((sum, count));
            free += self.widths[node] + COLUMN_GAP;
        }
        let shifts = blocks.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count));
        for ((&node, offset), shift) in row.iter().zip(offsets).zip(shifts) {
            self.centres[node] = offset + shift;
        }
    }
}
