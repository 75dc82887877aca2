//! Orders the boxes of each row so that few edges cross.
//!
//! An edge that passes a row gets a *lane* there, which is ordered like a box. Every edge then joins two neighbouring
//! rows. Sweeps sort each row by the positions of its neighbours, and move each box to its best place in its row.

use super::BoxEdge;
use super::ranking::Layers;
use crate::Point;
use crate::geometry::{mean, sort_by_number};

const LANE_WIDTH: f64 = 8.0;
/// With more lanes than this, ordering would take too long.
const MAX_LANES: usize = 1500;
/// How often the rows are swept from each first order.
const SWEEP_COUNT: usize = 6;
/// The limit on the pairs of edges that are compared, which decides how many first orders are tried.
const MAX_COMPARISONS: usize = 3_000_000;
const MAX_FIRST_ORDERS: usize = 24;

/// The rows of one connected component with its lanes. The lanes have the indices after those of all boxes.
pub(super) struct RowsWithLanes {
    pub rows: Layers,
    /// Each leads from one row to the next.
    pub edges: Vec<BoxEdge>,
    box_count: usize,
    /// For each lane, the two boxes that its edge joins.
    lane_ends: Vec<(usize, usize)>,
    /// For each box and lane, its index in its row.
    places: Vec<usize>,
    /// For each box and lane, the other ends of its edges: those above it, and those below it.
    neighbours: [Vec<Vec<EdgeEnd>>; 2],
}

/// A box or a lane, with the distance from its centre at which an edge meets it.
type EdgeEnd = (usize, f64);

const ABOVE: usize = 0;
const BELOW: usize = 1;

impl RowsWithLanes {
    /// Adds lanes to some rows. Edges of other components are ignored. Returns `None` if there would be too many lanes.
    pub fn new(boxes: &Layers, box_count: usize, all_edges: &[BoxEdge]) -> Option<Self> {
        let mut row_of = vec![None; box_count];
        // The position of each box and lane in its row, from 0 at the left to 1 at the right.
        let mut positions = vec![0.0; box_count];
        for (number, row) in boxes.iter().enumerate() {
            for (place, &index) in row.iter().enumerate() {
                row_of[index] = Some(number);
                positions[index] = (place as f64 + 0.5) / row.len() as f64;
            }
        }

        let (mut rows, mut edges, mut lane_ends) = (boxes.clone(), Vec::new(), Vec::new());
        for edge in all_edges {
            let Some((from_row, to_row)) = row_of[edge.from].zip(row_of[edge.to]) else {
                continue;
            };
            let mut rest = if from_row < to_row { *edge } else { edge.reversed() };
            let ends = (rest.from, rest.to);
            for row in &mut rows[from_row.min(to_row) + 1..from_row.max(to_row)] {
                let lane = positions.len();
                positions.push((positions[rest.from] + positions[rest.to]) / 2.0);
                lane_ends.push(ends);
                row.push(lane);
                edges.push(BoxEdge {
                    to: lane,
                    to_offset: 0.0,
                    ..rest
                });
                (rest.from, rest.from_offset) = (lane, 0.0);
            }
            edges.push(rest);
            if lane_ends.len() > MAX_LANES {
                return None;
            }
        }

        let mut neighbours = [ABOVE, BELOW].map(|_| vec![Vec::new(); positions.len()]);
        for edge in &edges {
            neighbours[BELOW][edge.from].push((edge.to, edge.to_offset));
            neighbours[ABOVE][edge.to].push((edge.from, edge.from_offset));
        }
        let mut result = Self {
            rows,
            edges,
            box_count,
            lane_ends,
            places: vec![0; positions.len()],
            neighbours,
        };
        for row in 0..boxes.len() {
            result.sort_row(row, &positions);
        }
        Some(result)
    }

    /// The rows without their lanes.
    pub fn boxes(&self) -> Layers {
        let boxes_of = |row: &Vec<usize>| row.iter().copied().filter(|&index| index < self.box_count).collect();
        self.rows.iter().map(boxes_of).collect()
    }

    /// The size of each lane. One that has an end in common with the lane to its left takes no room, since their lines can
    /// be bundled.
    pub fn lane_sizes(&self) -> Vec<Point> {
        let mut sizes = vec![Point::new(LANE_WIDTH, 0.0); self.lane_ends.len()];
        for pair in self.rows.iter().flat_map(|row| row.windows(2)) {
            if let [Some(left), Some(right)] = [pair[0], pair[1]].map(|index| index.checked_sub(self.box_count)) {
                let (left_ends, right_ends) = (self.lane_ends[left], self.lane_ends[right]);
                if left_ends.0 == right_ends.0 || left_ends.1 == right_ends.1 {
                    sizes[right].x = 0.0;
                }
            }
        }
        sizes
    }

    /// Looks for the order with the fewest crossings. If `is_thorough`, it also starts from other orders than the given one.
    /// With a seed other than 0, it does not start from the given one at all.
    pub fn reduce_crossings(&mut self, seed: usize, is_thorough: bool) {
        if seed > 0 {
            self.shuffle(seed << 8);
        }
        let degree = |&index: &usize| self.neighbours[BELOW][index].len();
        let edge_pairs: usize = self
            .rows
            .iter()
            .map(|row| row.iter().map(degree).sum::<usize>().pow(2))
            .sum();
        let affordable = MAX_COMPARISONS / (SWEEP_COUNT * edge_pairs).max(1);
        let first_orders = if is_thorough {
            affordable.clamp(1, MAX_FIRST_ORDERS)
        } else {
            1
        };

        let (mut fewest, mut best) = (self.crossings(), self.rows.clone());
        for sweep in 0..first_orders * SWEEP_COUNT {
            if fewest == 0 {
                break;
            }
            if sweep > 0 && sweep % SWEEP_COUNT == 0 {
                self.shuffle((seed << 8) + sweep);
            }
            // Every other first order starts at the bottom.
            self.sweep((sweep + sweep / SWEEP_COUNT) % 2);
            let crossings = self.crossings();
            if crossings < fewest {
                (fewest, best) = (crossings, self.rows.clone());
            }
        }
        self.rows = best;
    }

    /// Gives each row an order that depends only on the seed, so that a layout is the same every time.
    fn shuffle(&mut self, seed: usize) {
        let scrambled = |index: usize| {
            f64::from(
                (((seed << 12) + index) as u32)
                    .wrapping_mul(0x9E37_79B9)
                    .rotate_left(15)
                    .wrapping_mul(0x85EB_CA6B),
            )
        };
        let keys = Vec::from_iter((0..self.places.len()).map(scrambled));
        for row in 0..self.rows.len() {
            self.sort_row(row, &keys);
        }
    }

    /// Sorts each row by its neighbours on one side, starting from that side. Then it moves single boxes.
    fn sweep(&mut self, side: usize) {
        let row_count = self.rows.len();
        let in_order = || (0..row_count).map(move |row| if side == ABOVE { row } else { row_count - 1 - row });
        let mut keys = vec![0.0; self.places.len()];
        for row in in_order() {
            let mut key = 0.0;
            for &index in &self.rows[row] {
                // A box without such neighbours stays beside the one to its left.
                key = mean(self.neighbours[side][index].iter().map(|&end| self.position(end))).unwrap_or(key);
                keys[index] = key;
            }
            self.sort_row(row, &keys);
        }
        for row in in_order().rev().chain(in_order()) {
            for index in self.rows[row].clone() {
                self.move_to_best_place(row, index);
            }
        }
    }

    fn move_to_best_place(&mut self, row: usize, index: usize) {
        let current = self.places[index];
        self.rows[row].remove(current);
        // The crossings at each place, less those at the left end of the row.
        let mut crossings = vec![0];
        for (place, &other) in self.rows[row].iter().enumerate() {
            crossings.push(crossings[place] + self.crossings_added_by_passing(index, other));
        }
        let best = (0..crossings.len()).min_by_key(|&place| (crossings[place], place.abs_diff(current)));
        self.rows[row].insert(best.unwrap_or(current), index);
        self.number_row(row);
    }

    /// How the number of crossings changes if a box goes from the left side of another to its right side.
    fn crossings_added_by_passing(&self, index: usize, other: usize) -> isize {
        let mut added = 0;
        for neighbours in &self.neighbours {
            for &ours in &neighbours[index] {
                for &theirs in &neighbours[other] {
                    added += self.position(theirs).total_cmp(&self.position(ours)) as isize;
                }
            }
        }
        added
    }

    fn crossings(&self) -> usize {
        let mut by_row = vec![Vec::new(); self.rows.len()];
        let mut row_of = vec![0; self.places.len()];
        for (number, row) in self.rows.iter().enumerate() {
            for &index in row {
                row_of[index] = number;
            }
        }

        let mut count = 0;
        for edge in &self.edges {
            let (from, to) = (
                self.position((edge.from, edge.from_offset)),
                self.position((edge.to, edge.to_offset)),
            );
            let earlier: &mut Vec<(f64, f64)> = &mut by_row[row_of[edge.from]];
            count += earlier
                .iter()
                .filter(|other| (other.0 - from) * (other.1 - to) < 0.0)
                .count();
            earlier.push((from, to));
        }
        count
    }

    /// A number that grows from left to right. The offset only decides among the edges of one box.
    fn position(&self, (index, offset): EdgeEnd) -> f64 {
        self.places[index] as f64 + offset * 1e-6
    }

    fn sort_row(&mut self, row: usize, keys: &[f64]) {
        sort_by_number(&mut self.rows[row], |&index| keys[index]);
        self.number_row(row);
    }

    fn number_row(&mut self, row: usize) {
        for (place, &index) in self.rows[row].iter().enumerate() {
            self.places[index] = place;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_edge_gets_a_lane_on_the_side_where_it_crosses_nothing() {
        let edges = [(0, 3), (1, 2), (2, 5), (3, 4), (0, 4)].map(|(from, to)| BoxEdge {
            from,
            to,
            from_offset: 0.0,
            to_offset: 0.0,
            nests: false,
        });
        let mut rows = RowsWithLanes::new(&vec![vec![0, 1], vec![2, 3], vec![4, 5]], 6, &edges).unwrap();
        assert_eq!(rows.rows[1].len(), 3);
        assert!(rows.crossings() > 0);
        rows.reduce_crossings(0, false);
        assert_eq!(rows.crossings(), 0);
    }
}
