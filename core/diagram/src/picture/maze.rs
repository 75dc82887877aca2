//! Searches for a way of upright and level pieces round some rectangles, where a plain one would pass through them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Curve, Point, Rect, sort_along};

/// The cost of a search grows with the square of the obstacles.
const MOST_OBSTACLES: usize = 70;
/// What a corner costs, as a length.
const CORNER: f64 = 60.0;

/// The way leaves downwards and arrives downwards. It runs on a grid of the obstacles' edges.
pub(super) fn search(start: Point, end: Point, obstacles: &[Rect], clearance: f64) -> Option<Curve> {
    let (from, to) = (
        start + Point::new(0.0, clearance + 1.0),
        end - Point::new(0.0, clearance),
    );
    let walls = obstacles.iter().map(|rect| rect.grown(clearance));
    let walls = Vec::from_iter(walls.filter(|wall| !wall.contains(from) && !wall.contains(to)));
    if walls.len() > MOST_OBSTACLES {
        return None;
    }
    let lines = |axis: fn(Point) -> f64| {
        let mut all = Vec::from_iter(
            walls
                .iter()
                .flat_map(|wall| [wall.min, wall.max])
                .chain([from, to])
                .map(axis),
        );
        sort_along(&mut all, |&guest| guest);
        all.dedup();
        all
    };
    let (xs, ys) = (lines(|point| point.x), lines(|point| point.y));
    let place = |point: Point| {
        (
            xs.partition_point(|&x| x < point.x),
            ys.partition_point(|&y| y < point.y),
        )
    };
    let cell = |(column, row): (usize, usize)| row * xs.len() + column;
    let point = |cell: usize| Point::new(xs[cell % xs.len()], ys[cell / xs.len()]);

    // A state is twice a cell, and one more if it was reached going up or down. The piece that leaves a cell to the
    // right or downwards is numbered alike.
    let mut is_blocked = vec![false; xs.len() * ys.len() * 2];
    for ((left, top), (right, bottom)) in walls.iter().map(|wall| (place(wall.min), place(wall.max))) {
        for (column, row) in (top..bottom).flat_map(|row| (left..right).map(move |column| (column, row))) {
            is_blocked[cell((column, row)) * 2] |= row > top;
            is_blocked[cell((column, row)) * 2 + 1] |= column > left;
        }
    }
    let (first, goal) = (cell(place(from)) * 2 + 1, cell(place(to)));
    let mut best: Vec<(f64, usize)> = vec![(f64::INFINITY, first); is_blocked.len()];
    let mut queue = BinaryHeap::from([Reverse((0, first))]);
    best[first].0 = 0.0;
    let last = loop {
        let Reverse((_, state)) = queue.pop()?;
        let (here, column, row) = (state / 2, state / 2 % xs.len(), state / 2 / xs.len());
        if here == goal {
            break state;
        }
        let across = [
            (column > 0).then(|| here - 1),
            (column + 1 < xs.len()).then_some(here + 1),
        ]
        .map(|next| (next, 0));
        let upright = [
            (row > 0).then(|| here - xs.len()),
            (row + 1 < ys.len()).then_some(here + xs.len()),
        ]
        .map(|next| (next, 1));
        for (next, axis) in across
            .into_iter()
            .chain(upright)
            .filter_map(|(next, axis)| Some((next?, axis)))
        {
            let cost =
                best[state].0 + (point(next) - point(here)).length() + if axis == state % 2 { 0.0 } else { CORNER };
            if !is_blocked[here.min(next) * 2 + axis] && cost < best[next * 2 + axis].0 {
                best[next * 2 + axis] = (cost, state);
                let rest = to - point(next);
                queue.push(Reverse(((cost + rest.x.abs() + rest.y.abs()) as u64, next * 2 + axis)));
            }
        }
    };
    let back = std::iter::successors(Some(last), |&state| (state != first).then(|| best[state].1));
    let mut corners = vec![end];
    for next in back.map(|state| point(state / 2)).chain([start]) {
        if matches!(corners[..], [.., a, b] if (a.x == b.x && b.x == next.x) || (a.y == b.y && b.y == next.y)) {
            corners.pop();
        }
        corners.push(next);
    }
    corners.reverse();
    Some(Curve::through(&corners))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_is_found_out_of_a_pocket() {
        let wall = |x: f64, y: f64, width: f64, height: f64| Rect::new(Point::new(x, y), width, height);
        let pocket = [
            wall(-200.0, 100.0, 400.0, 40.0),
            wall(-200.0, -100.0, 40.0, 200.0),
            wall(160.0, -50.0, 40.0, 150.0),
        ];
        let way = search(Point::default(), Point::new(0.0, 300.0), &pocket, 10.0).unwrap();
        assert_eq!((way.start(), way.end()), (Point::default(), Point::new(0.0, 300.0)));
        assert!(pocket.iter().all(|&wall| !way.crosses(wall)), "{way}");
    }
}
