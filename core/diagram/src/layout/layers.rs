//! Arranges boxes in rows, with the target of each edge below its source.
//!
//! `ranking` divides the boxes into layers, `ordering` orders them, and `spacing` places them. A layer that is too wide
//! for the window is wrapped into several rows. A large graph is not ordered beyond what `ranking` does, since it could
//! need quadratically many lanes.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::arrangement::Arrangement;
use super::ordering::RowsWithLanes;
use super::ranking::{Layers, divide_into_layers};
use super::spacing::RowSpacer;
use super::{BoxEdge, GAP, MAX_SMALL_GRAPH, READABLE_WIDTH, Variant};
use crate::{Point, Rect};

/// A layer is wrapped into no more rows than it takes to have this many boxes in each.
const MIN_BOXES_PER_ROW: f64 = 4.0;

/// Arranges boxes of the given sizes for a window with an aspect ratio. `is_thorough` is false for the parts of a large
/// graph, of which there may be thousands.
pub(super) fn arrange(
    sizes: &[Point],
    edges: &[BoxEdge],
    aspect: f64,
    variant: Variant,
    is_thorough: bool,
) -> Arrangement {
    let mut spacer = RowSpacer::new(sizes, sizes.len(), edges);
    let on_its_own = |index: usize| Arrangement {
        corners: vec![(index, Point::default())],
        size: sizes[index],
    };
    let isolated = (0..sizes.len()).filter(|&index| !spacer.has_edges(index));
    let mut parts: Vec<Arrangement> = isolated.map(on_its_own).collect();

    let is_small = sizes.len() <= MAX_SMALL_GRAPH && edges.len() <= 3 * MAX_SMALL_GRAPH;
    let ordered = |rows: &Layers| {
        let mut with_lanes = is_small.then(|| RowsWithLanes::new(rows, sizes.len(), edges))??;
        with_lanes.reduce_crossings(variant.seed, is_thorough);
        Some(with_lanes)
    };
    for layers in divide_into_layers(sizes.len(), &without_cycles(sizes.len(), edges), is_small) {
        let rows = divide_into_rows(
            ordered(&layers).map_or(layers, |layers| layers.boxes()),
            sizes,
            aspect,
            variant,
        );
        parts.push(match ordered(&rows) {
            Some(with_lanes) => {
                let all_sizes = [sizes, &with_lanes.lane_sizes()].concat();
                RowSpacer::new(&all_sizes, sizes.len(), &with_lanes.edges).arrange(&with_lanes.rows, aspect)
            }
            None => spacer.arrange(&rows, aspect),
        });
    }
    if is_thorough && is_small {
        fill_free_corners(&mut parts, sizes, edges);
    }
    Arrangement::packed(parts, aspect)
}

/// Moves boxes without edges into the free corners of the largest part, where they make the picture no larger.
fn fill_free_corners(parts: &mut Vec<Arrangement>, sizes: &[Point], edges: &[BoxEdge]) {
    let Some(largest) = (0..parts.len()).max_by_key(|&index| parts[index].corners.len()) else {
        return;
    };
    let mut largest = parts.remove(largest);
    let rect_of = |index: usize| {
        let &(_, corner) = largest.corners.iter().find(|(placed, _)| *placed == index)?;
        Some(Rect::new(corner, sizes[index].x, sizes[index].y))
    };
    let line_area = |edge: &BoxEdge| {
        let start = rect_of(edge.from)?.bottom_centre() + Point::new(edge.from_offset, 0.0);
        Some(Rect::spanning(
            start,
            rect_of(edge.to)?.top_centre() + Point::new(edge.to_offset, 0.0),
        ))
    };
    let mut occupied = Vec::from_iter(edges.iter().filter_map(line_area));
    occupied.extend(
        (0..sizes.len())
            .filter_map(rect_of)
            .map(|rect| rect.padded(GAP - Point::new(1.0, 1.0))),
    );

    parts.retain(|part| {
        let (&[(index, _)], spare) = (&part.corners[..], largest.size - part.size) else {
            return true;
        };
        let corners = [(0.0, 0.0), (spare.x, 0.0), (0.0, spare.y), (spare.x, spare.y)];
        let mut places = corners
            .into_iter()
            .map(|(x, y)| Rect::new(Point::new(x, y), part.size.x, part.size.y));
        let is_free =
            |place: &Rect| spare.x >= 0.0 && spare.y >= 0.0 && !occupied.iter().any(|rect| rect.intersects(*place));
        let Some(place) = places.find(is_free) else {
            return true;
        };
        largest.corners.push((index, place.min));
        occupied.push(place.padded(GAP));
        false
    });
    parts.push(largest);
}

/// The edges without duplicates, and with some reversed so that there is no cycle. A hosting edge is reversed only if the
/// hosting edges alone form a cycle.
fn without_cycles(box_count: usize, edges: &[BoxEdge]) -> Vec<(u32, u32)> {
    let components = component_numbers(box_count, edges.iter());
    let hosting_components = component_numbers(box_count, edges.iter().filter(|edge| edge.nests));
    // Within a cycle, a box with more edges out than in goes higher, so that few lines have to lead upwards.
    let mut surplus = vec![0; box_count];
    let mut has_hosting = vec![false; box_count];
    for edge in edges.iter().filter(|edge| components[edge.from] == components[edge.to]) {
        surplus[edge.from] += 1;
        surplus[edge.to] -= 1;
        has_hosting[components[edge.from]] |= edge.nests;
    }
    // This is a total order of the boxes, so edges that all go down in it cannot form a cycle.
    let height = |index: usize| {
        let surplus = if has_hosting[components[index]] {
            0
        } else {
            surplus[index]
        };
        (components[index], surplus, hosting_components[index], index)
    };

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
fn divide_into_rows(layers: Layers, sizes: &[Point], aspect: f64, variant: Variant) -> Vec<Vec<usize>> {
    let area_of = |&index: &usize| (sizes[index].x + GAP.x) * (sizes[index].y + GAP.y);
    let area: f64 = layers.iter().flatten().map(area_of).sum();
    let max_width = (area * aspect * 2.0).sqrt().max(READABLE_WIDTH) * variant.row_width;
    let min_boxes_per_row = (MIN_BOXES_PER_ROW * variant.row_width) as usize;

    let mut rows = Vec::new();
    for layer in layers {
        let width: f64 = layer.iter().map(|&index| sizes[index].x + GAP.x).sum();
        let row_count = ((width / max_width).ceil() as usize).clamp(1, layer.len().div_ceil(min_boxes_per_row));
        for row in 0..row_count {
            rows.push(
                layer
                    .iter()
                    .copied()
                    .skip((row + variant.seed) % row_count)
                    .step_by(row_count)
                    .collect(),
            );
        }
    }
    rows
}
