//! Places boxes that have their rows and their order, so that the edges between them are as vertical as they can be.

use std::collections::BTreeSet;

use super::arrangement::Arrangement;
use super::{BoxEdge, GAP, MAX_SMALL_GRAPH};
use crate::geometry::mean;
use crate::{Point, Rect};

/// How often the rows are gone through, down and then up again.
const SWEEP_COUNT: usize = 8;
/// More rows than this may continue in another column, as a long text does.
const MAX_ROWS_IN_ONE_COLUMN: usize = 12;
/// How much more a hosting edge counts than another, so that a stack of hosts is straightened before anything else.
const HOSTING_WEIGHT: f64 = 4.0;

/// One box at the other end of an edge.
#[derive(Clone, Copy)]
struct Neighbour {
    index: usize,
    /// How far to the right of this neighbour's centre a box must be for the edge to be vertical.
    offset: f64,
    weight: f64,
}

/// Neighbouring boxes in a row that would overlap, and so are placed together with just the gap between them.
struct Run {
    /// The sum of the distances by which the boxes want to move from the row's leftmost packing.
    total_shift: f64,
    count: usize,
}

impl Run {
    fn shift(&self) -> f64 {
        self.total_shift / self.count as f64
    }
}

/// Chooses the x coordinates of boxes. Each list is indexed like the boxes.
pub(super) struct RowSpacer<'a> {
    sizes: &'a [Point],
    /// The indices from this one on are those of lanes, which keep room for an edge and need no gap around them.
    box_count: usize,
    /// The x coordinate of the centre of each box so far.
    centres: Vec<f64>,
    neighbours: Vec<Vec<Neighbour>>,
    /// The boxes that each box is hosted on.
    hosts: Vec<Vec<usize>>,
    /// The boxes that are hosted on each box.
    guests: Vec<Vec<Neighbour>>,
}

impl<'a> RowSpacer<'a> {
    pub fn new(sizes: &'a [Point], box_count: usize, edges: &[BoxEdge]) -> Self {
        let mut spacer = Self {
            sizes,
            box_count,
            centres: vec![0.0; sizes.len()],
            neighbours: vec![Vec::new(); sizes.len()],
            hosts: vec![Vec::new(); sizes.len()],
            guests: vec![Vec::new(); sizes.len()],
        };
        for edge in edges {
            let weight = if edge.nests { HOSTING_WEIGHT } else { 1.0 };
            let source = Neighbour {
                index: edge.from,
                offset: edge.from_offset - edge.to_offset,
                weight,
            };
            let target = Neighbour {
                index: edge.to,
                offset: edge.to_offset - edge.from_offset,
                weight,
            };
            spacer.neighbours[edge.from].push(target);
            spacer.neighbours[edge.to].push(source);
            if edge.nests {
                spacer.hosts[edge.from].push(edge.to);
                spacer.guests[edge.to].push(source);
            }
        }
        spacer
    }

    pub fn has_edges(&self, index: usize) -> bool {
        !self.neighbours[index].is_empty()
    }

    /// Arranges the rows of one connected component, for a window with an aspect ratio.
    pub fn arrange(&mut self, rows: &[Vec<usize>], aspect: f64) -> Arrangement {
        for row in rows {
            self.place_row(row, |_, _| 0.0);
        }

        // The many rows of a large graph stay centred, since the sweeps would make them drift sideways.
        let is_tall = rows.len() > MAX_ROWS_IN_ONE_COLUMN;
        let sweep_count = if is_tall && self.box_count > MAX_SMALL_GRAPH {
            0
        } else {
            SWEEP_COUNT
        };
        for _ in 0..sweep_count {
            for row in rows.iter().chain(rows.iter().rev()) {
                self.place_row(row, Self::centre_among_neighbours);
            }
        }
        for row in rows {
            self.place_row(row, Self::centre_under_guests);
        }

        let one_column = self.stack(rows);
        let column_count = (aspect * one_column.size.y / one_column.size.x).sqrt().round() as usize;
        if is_tall && column_count >= 2 {
            self.stack_in_columns(rows, column_count)
        } else {
            one_column
        }
    }

    /// The weighted mean of the positions at which each edge of a box would be vertical.
    fn centre_among_neighbours(&self, index: usize) -> f64 {
        let mut sum = 0.0;
        let mut total_weight = 0.0;
        for neighbour in &self.neighbours[index] {
            sum += (self.centres[neighbour.index] + neighbour.offset) * neighbour.weight;
            total_weight += neighbour.weight;
        }
        sum / total_weight
    }

    /// The position right under the middle of what a box hosts. A box that hosts nothing stays where it is.
    fn centre_under_guests(&self, index: usize) -> f64 {
        let positions = self.guests[index]
            .iter()
            .map(|guest| self.centres[guest.index] + guest.offset);
        mean(positions).unwrap_or(self.centres[index])
    }

    /// Puts the boxes of a row as close to their preferred centres as their order and the gaps between them allow.
    ///
    /// Boxes that would overlap form a run, which is placed at the mean of what its boxes prefer.
    fn place_row(&mut self, row: &[usize], preferred_centre: impl Fn(&Self, usize) -> f64) {
        // The centres that the boxes would have if they were packed to the right of 0.
        let mut packed_centres = Vec::with_capacity(row.len());
        let mut runs: Vec<Run> = Vec::new();
        let mut left = 0.0;
        for &index in row {
            let width = self.sizes[index].x + if index < self.box_count { GAP.x } else { 0.0 };
            packed_centres.push(left + width / 2.0);

            let mut run = Run {
                total_shift: preferred_centre(self, index) - left - width / 2.0,
                count: 1,
            };
            while let Some(overlapping) = runs.pop_if(|previous| previous.shift() > run.shift()) {
                run.total_shift += overlapping.total_shift;
                run.count += overlapping.count;
            }
            runs.push(run);
            left += width;
        }

        let shifts = runs.iter().flat_map(|run| std::iter::repeat_n(run.shift(), run.count));
        for ((&index, packed_centre), shift) in row.iter().zip(packed_centres).zip(shifts) {
            self.centres[index] = packed_centre + shift;
        }
    }

    /// Puts rows one below the other.
    fn stack(&self, rows: &[Vec<usize>]) -> Arrangement {
        let mut boxes = Vec::new();
        let mut top = 0.0;
        for row in rows {
            for &index in row {
                let size = self.sizes[index];
                boxes.push((
                    index,
                    Rect::new(Point::new(self.centres[index] - size.x / 2.0, top), size.x, size.y),
                ));
            }
            top += row.iter().map(|&index| self.sizes[index].y).fold(0.0, f64::max) + GAP.y;
        }
        let mut arrangement = Arrangement::new(&boxes);
        arrangement.corners.retain(|&(index, _)| index < self.box_count);
        arrangement
    }

    /// Divides the rows among about `column_count` columns. A column never ends between a box and its host.
    fn stack_in_columns(&self, rows: &[Vec<usize>], column_count: usize) -> Arrangement {
        let rows_per_column = rows.len().div_ceil(column_count);
        let mut columns = Vec::new();
        let mut hosts_to_come: BTreeSet<usize> = BTreeSet::new();
        let mut start = 0;
        for (end, row) in (1..).zip(rows) {
            hosts_to_come.extend(row.iter().flat_map(|&index| &self.hosts[index]));
            for index in row {
                hosts_to_come.remove(index);
            }
            if end == rows.len() || (hosts_to_come.is_empty() && end - start >= rows_per_column) {
                columns.push(self.stack(&rows[start..end]));
                start = end;
            }
        }
        Arrangement::in_rows(columns, f64::INFINITY)
    }
}
