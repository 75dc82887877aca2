//! Divides a graph into layers, and gives each layer a first order.
//!
//! Each box goes right above the highest of its targets. In a small graph, boxes then move up or down while that shortens
//! the edges. A few sweeps move each box towards the mean position of its neighbours.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use crate::geometry::{mean, sort_by_number};

/// How often the layers are gone through, down and then up again.
const SWEEP_COUNT: usize = 4;

/// The boxes of one connected component: the layers from top to bottom, each from left to right.
pub(super) type Layers = Vec<Vec<usize>>;

/// The layers of each connected component. The edges must have no cycle. Boxes without edges are left out.
pub(super) fn divide_into_layers(box_count: usize, edges: &[(u32, u32)], is_small: bool) -> Vec<Layers> {
    let mut sources = vec![Vec::new(); box_count];
    let mut targets = vec![Vec::new(); box_count];
    let mut connected = UnionFind::new(box_count);
    for &(from, to) in edges {
        let (from, to) = (from as usize, to as usize);
        targets[from].push(to);
        sources[to].push(from);
        connected.union(from, to);
    }

    let mut heights = heights(&sources, &targets);
    if is_small {
        shorten_edges(&mut heights, &sources, &targets);
    }
    let mut components: BTreeMap<usize, Layers> = BTreeMap::new();
    for index in (0..box_count).filter(|&index| !sources[index].is_empty() || !targets[index].is_empty()) {
        let layers = components.entry(connected.find_mut(index)).or_default();
        if layers.len() <= heights[index] {
            layers.resize(heights[index] + 1, Vec::new());
        }
        layers[heights[index]].push(index);
    }

    // The position of each box in its layer, from 0 at the left to 1 at the right.
    let mut positions = vec![0.0; box_count];
    for layers in components.values_mut() {
        layers.retain(|layer| !layer.is_empty());
        layers.reverse();
        for layer in layers.iter() {
            spread(layer, &mut positions);
        }
        for _ in 0..SWEEP_COUNT {
            for layer in layers.iter_mut() {
                order_by_neighbours(layer, &sources, &mut positions);
            }
            for layer in layers.iter_mut().rev() {
                order_by_neighbours(layer, &targets, &mut positions);
            }
        }
    }
    components.into_values().collect()
}

/// For each box, the length of the longest chain of edges that starts at it.
fn heights(sources: &[Vec<usize>], targets: &[Vec<usize>]) -> Vec<usize> {
    let mut heights = vec![0; targets.len()];
    let mut pending_targets: Vec<usize> = targets.iter().map(Vec::len).collect();
    let mut ready: Vec<usize> = (0..targets.len()).filter(|&index| targets[index].is_empty()).collect();
    while let Some(index) = ready.pop() {
        for &source in &sources[index] {
            heights[source] = heights[source].max(heights[index] + 1);
            pending_targets[source] -= 1;
            if pending_targets[source] == 0 {
                ready.push(source);
            }
        }
    }
    heights
}

/// Changes the heights so that the edges are shorter in total, and still all lead down.
fn shorten_edges(heights: &mut [usize], sources: &[Vec<usize>], targets: &[Vec<usize>]) {
    let surplus = |index: usize| sources[index].len() as isize - targets[index].len() as isize;
    let mut top_down = Vec::from_iter(0..heights.len());
    sort_by_number(&mut top_down, |&index| -(heights[index] as f64));
    for &index in &top_down {
        if let Some(lowest_source) = sources[index].iter().map(|&source| heights[source]).min()
            && surplus(index) >= 0
        {
            heights[index] = lowest_source - 1;
        }
    }

    // A box can move only together with its neighbours in the next layer, and theirs. Each move shortens the edges, so
    // the loop ends.
    let mut has_moved = true;
    while std::mem::take(&mut has_moved) {
        for &index in &top_down {
            for (step, neighbours) in [(1, sources), (-1, targets)] {
                let mut moving = vec![index];
                let mut next = 0;
                while let Some(&pushing) = moving.get(next) {
                    for &neighbour in &neighbours[pushing] {
                        if heights[neighbour].abs_diff(heights[pushing]) == 1 && !moving.contains(&neighbour) {
                            moving.push(neighbour);
                        }
                    }
                    next += 1;
                }
                let gain: isize = moving.iter().map(|&index| step * surplus(index)).sum();
                if gain > 0 && (step > 0 || moving.iter().all(|&index| heights[index] > 0)) {
                    for index in moving {
                        heights[index] = heights[index].saturating_add_signed(step);
                    }
                    has_moved = true;
                }
            }
        }
    }
}

fn order_by_neighbours(layer: &mut Vec<usize>, neighbours: &[Vec<usize>], positions: &mut [f64]) {
    for &index in layer.iter() {
        let of_neighbours = neighbours[index].iter().map(|&neighbour| positions[neighbour]);
        positions[index] = mean(of_neighbours).unwrap_or(positions[index]);
    }
    sort_by_number(layer, |&index| positions[index]);
    spread(layer, positions);
}

fn spread(layer: &[usize], positions: &mut [f64]) {
    for (place, &index) in layer.iter().enumerate() {
        positions[index] = (place as f64 + 0.5) / layer.len() as f64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_box_is_above_its_targets_and_crossed_edges_are_untangled() {
        let crossed = [(0, 3), (1, 2), (2, 4), (3, 4), (0, 4)];
        let apart = [(6, 7)];
        let components = divide_into_layers(8, &[&crossed[..], &apart].concat(), false);
        assert_eq!(
            components,
            [vec![vec![0, 1], vec![3, 2], vec![4]], vec![vec![6], vec![7]]]
        );
    }

    #[test]
    fn in_a_small_graph_a_target_moves_up_to_its_source() {
        let chain_and_leaf = [(0, 1), (1, 2), (2, 3), (0, 4)];
        assert_eq!(
            divide_into_layers(5, &chain_and_leaf, true),
            [vec![vec![0], vec![1, 4], vec![2], vec![3]]]
        );
    }
}
