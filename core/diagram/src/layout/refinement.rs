//! Improves the layout of a small graph by the picture as it is really drawn. It takes the best of several variants, and
//! then swaps cards within their rows for as long as that removes crossings.
//!
//! The earlier steps order boxes. They know neither the ports nor the routes, and they order the members of a group
//! before they know what is around it.

use super::{GAP, READABLE_WIDTH, Variant};
use crate::picture::count_conflicts;
use crate::{Point, Positions, Sketch};

/// The time of drawing a picture grows with the square of its lines. This limits the sum of those squares.
const MAX_WORK: usize = 600_000;

/// The widths at which the variants wrap a layer, in turn.
const ROW_WIDTHS: [f64; 5] = [1.0, 1.35, 0.8, 1.0, 0.65];
const MAX_VARIANTS: usize = 20;
/// How many crossings are as bad as having to zoom out to half the size.
const CROSSINGS_PER_HALVING: f64 = 8.0;

/// A picture for some positions, with its faults.
struct Attempt {
    positions: Positions,
    sketch: Sketch,
    conflicts: usize,
    /// For each block, whether one of its lines has a conflict. For a nested block, its outermost host is marked.
    is_involved: Vec<bool>,
}

impl Attempt {
    fn new(positions: Positions, sketch_at: &dyn Fn(&Positions) -> Sketch) -> Self {
        let sketch = sketch_at(&positions);
        let lines = sketch.picture(None).lines;
        let counts = count_conflicts(&sketch, &lines);
        let mut is_involved = vec![false; sketch.blocks().len()];
        for (line, _) in lines.iter().zip(&counts).filter(|(_, count)| **count > 0) {
            for block in line.nodes.iter().filter_map(|name| sketch.block_index(name)) {
                is_involved[sketch.outermost(block)] = true;
            }
        }
        Self {
            positions,
            sketch,
            conflicts: counts.iter().sum(),
            is_involved,
        }
    }

    /// Weighs the conflicts against how small the picture gets in a window with an aspect ratio.
    fn cost(&self, aspect: f64) -> f64 {
        let size = self.sketch.bounds().unwrap_or_default().size();
        let reduction = (size.x.max(size.y * aspect) / READABLE_WIDTH).max(1.0);
        self.conflicts as f64 + reduction.log2() * CROSSINGS_PER_HALVING
    }
}

/// `lay_out` gives the positions of a variant, and `sketch_at` makes the sketch for some positions.
pub(super) fn best_positions(
    aspect: f64,
    lay_out: &dyn Fn(Variant) -> Positions,
    sketch_at: &dyn Fn(&Positions) -> Sketch,
) -> Positions {
    let usual = lay_out(Variant::USUAL);
    let sketch = sketch_at(&usual);
    let block_count = sketch.blocks().len();
    let affordable_attempts = MAX_WORK / (sketch.edges().len() + block_count / 4).pow(2).max(1);
    if affordable_attempts < block_count {
        return usual;
    }

    let mut best = Attempt::new(usual, sketch_at);
    for seed in 1..MAX_VARIANTS.min(affordable_attempts / 8) {
        if best.cost(aspect) == 0.0 {
            break;
        }
        let row_width = ROW_WIDTHS[seed % ROW_WIDTHS.len()];
        let attempt = Attempt::new(lay_out(Variant { seed, row_width }), sketch_at);
        if attempt.cost(aspect) < best.cost(aspect) {
            best = attempt;
        }
    }
    with_helpful_swaps(best, affordable_attempts, sketch_at).positions
}

fn with_helpful_swaps(
    mut best: Attempt,
    mut attempts_left: usize,
    sketch_at: &dyn Fn(&Positions) -> Sketch,
) -> Attempt {
    let block_count = best.sketch.blocks().len();
    let pairs = Vec::from_iter((0..block_count).flat_map(|first| (0..first).map(move |second| (first, second))));
    let mut pairs_since_gain = 0;
    for &(first, second) in pairs.iter().cycle() {
        if best.conflicts == 0 || attempts_left == 0 || pairs_since_gain == pairs.len() {
            break;
        }
        pairs_since_gain += 1;
        if (best.is_involved[first] || best.is_involved[second])
            && let Some(swapped) = with_swap(&best.sketch, &best.positions, first, second)
        {
            attempts_left -= 1;
            let attempt = Attempt::new(swapped, sketch_at);
            if attempt.conflicts < best.conflicts {
                (best, pairs_since_gain) = (attempt, 0);
            }
        }
    }
    best
}

/// The positions with two blocks exchanged, and those between them shifted by the difference of their widths.
///
/// Returns `None` if the two are in different rows or groups, or if a block would then be too near another.
fn with_swap(sketch: &Sketch, positions: &Positions, first: usize, second: usize) -> Option<Positions> {
    let blocks = sketch.blocks();
    let (mut left, mut right) = (&blocks[first], &blocks[second]);
    if left.rect.min.x > right.rect.min.x {
        std::mem::swap(&mut left, &mut right);
    }
    let is_in = |members: &[String], block| {
        members
            .iter()
            .any(|name| sketch.block_index(name).map(|member| sketch.outermost(member)) == Some(block))
    };
    let are_in_same_groups = || {
        sketch
            .graph()
            .groups
            .iter()
            .all(|group| is_in(&group.nodes, first) == is_in(&group.nodes, second))
    };
    if left.host.or(right.host).is_some() || left.rect.min.y != right.rect.min.y || !are_in_same_groups() {
        return None;
    }

    let mut swapped = positions.clone();
    let mut rects = Vec::new();
    for block in blocks.iter().filter(|block| block.host.is_none()) {
        let is_between =
            block.rect.min.y == left.rect.min.y && (left.rect.min.x..right.rect.min.x).contains(&block.rect.min.x);
        let shift = match block.node {
            node if node == left.node => right.rect.max.x - left.rect.max.x,
            node if node == right.node => left.rect.min.x - right.rect.min.x,
            _ if is_between => right.rect.width() - left.rect.width(),
            _ => 0.0,
        };
        let rect = block.rect.shifted(Point::new(shift, 0.0));
        if rects.iter().any(|other| rect.grown(GAP.x / 2.0).intersects(*other)) {
            return None;
        }
        rects.push(rect);
        swapped.insert(sketch.node(block).name.clone(), rect.min.rounded());
    }
    Some(swapped)
}
