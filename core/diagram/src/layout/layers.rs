//! Arranges boxes in rows, with the target of each edge below its source.
//!
//! For a small graph, rust-sugiyama assigns the boxes to layers and orders each layer. Its coordinates are used for
//! nothing else, since they make a graph much wider than a window. Its time grows with the number of layers that the
//! edges cross, so a large graph is left to [`quick_layers`].

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rust_sugiyama::configure::{Config, RankingType};

use super::arrangement::Arrangement;
use super::quick_layers::{Layers, quick_layers};
use super::spacing::RowSpacer;
use super::{BoxEdge, GAP, MAX_SMALL_GRAPH, READABLE_WIDTH};
use crate::Point;
use crate::geometry::sort_by_number;

/// A layer is wrapped into no more rows than it takes to have this many boxes in each.
const MIN_BOXES_PER_ROW: usize = 4;

/// Arranges boxes of the given sizes for a window with an aspect ratio.
pub(super) fn arrange(sizes: &[Point], edges: &[BoxEdge], aspect: f64) -> Arrangement {
    let mut spacer = RowSpacer::new(sizes, edges);

    let (connected, isolated): (Vec<usize>, Vec<usize>) = (0..sizes.len()).partition(|&index| spacer.has_edges(index));
    let on_its_own = |index: usize| Arrangement {
        corners: vec![(index, Point::default())],
        size: sizes[index],
    };
    let mut parts: Vec<Arrangement> = isolated.into_iter().map(on_its_own).collect();

    let acyclic_edges = without_cycles(sizes.len(), edges);
    let components = if sizes.len() <= MAX_SMALL_GRAPH && edges.len() <= 3 * MAX_SMALL_GRAPH {
        careful_layers(&connected, &acyclic_edges)
    } else {
        quick_layers(sizes.len(), &acyclic_edges)
    };
    for layers in components {
        parts.push(spacer.arrange(&divide_into_rows(layers, sizes, aspect), aspect));
    }
    Arrangement::packed(parts, aspect)
}

/// The layers of each connected component, with short edges and few crossings. `connected` are the boxes that have edges.
fn careful_layers(connected: &[usize], edges: &[(u32, u32)]) -> Vec<Layers> {
    let config = Config {
        ranking_type: RankingType::MinimizeEdgeLength,
        transpose: true,
        dummy_vertices: true,
        ..Config::default()
    };
    let vertices: Vec<_> = connected.iter().map(|&index| (index as u32, (1.0, 1.0))).collect();
    let mut components = Vec::new();
    for (mut positions, ..) in rust_sugiyama::from_vertices_and_edges(&vertices, edges, &config) {
        sort_by_number(&mut positions, |&(_, (x, _))| x);
        let mut layers: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
        for (vertex, (_, y)) in positions {
            layers.entry(y.round() as i64).or_default().push(connected[vertex]);
        }
        components.push(layers.into_values().collect());
    }
    components
}

/// The edges without duplicates, and with some reversed so that there is no cycle. A hosting edge is reversed only if the
/// hosting edges alone form a cycle.
fn without_cycles(box_count: usize, edges: &[BoxEdge]) -> Vec<(u32, u32)> {
    let components = component_numbers(box_count, edges.iter());
    let hosting_components = component_numbers(box_count, edges.iter().filter(|edge| edge.is_hosting));
    // This is a total order of the boxes, so edges that all go down in it cannot form a cycle.
    let height = |index: usize| (components[index], hosting_components[index], index);

    let mut downward = BTreeSet::new();
    for &BoxEdge { from, to, .. } in edges {
        let (upper, lower) = if height(from) > height(to) {
            (from, to)
        } else {
            (to, from)
        };
        downward.insert((upper as u32, lower as u32));
    }
    downward.into_iter().collect()
}

/// For each box, the number of its strongly connected component. The number of an edge's target is never greater than
/// that of its source.
fn component_numbers<'a>(box_count: usize, edges: impl Iterator<Item = &'a BoxEdge>) -> Vec<usize> {
    let mut graph: DiGraph<(), ()> = DiGraph::new();
    for _ in 0..box_count {
        graph.add_node(());
    }
    for edge in edges {
        graph.add_edge(NodeIndex::new(edge.from), NodeIndex::new(edge.to), ());
    }

    let mut numbers = vec![0; box_count];
    for (number, component) in kosaraju_scc(&graph).into_iter().enumerate() {
        for node in component {
            numbers[node.index()] = number;
        }
    }
    numbers
}

/// Turns layers into rows of boxes.
///
/// A layer that is too wide for the window is wrapped into several rows. Its boxes go to those rows in turn, so that
/// each stays near its neighbours in the layers above and below.
fn divide_into_rows(layers: Layers, sizes: &[Point], aspect: f64) -> Vec<Vec<usize>> {
    let area_of = |&index: &usize| (sizes[index].x + GAP.x) * (sizes[index].y + GAP.y);
    let area: f64 = layers.iter().flatten().map(area_of).sum();
    let max_width = (area * aspect * 2.0).sqrt().max(READABLE_WIDTH);

    let mut rows = Vec::new();
    for layer in layers {
        let width: f64 = layer.iter().map(|&index| sizes[index].x + GAP.x).sum();
        let row_count = ((width / max_width).ceil() as usize).clamp(1, layer.len().div_ceil(MIN_BOXES_PER_ROW));
        for row in 0..row_count {
            rows.push(layer.iter().copied().skip(row).step_by(row_count).collect());
        }
    }
    rows
}
