//! Merges the positions of the nodes on the canvas. These never conflict: in case of doubt, ours stay.

use tela_diagram::{Card, Positions};

/// Moves each node in `ours` to where they have put it, unless we have moved it too, or have put another node there.
pub(super) fn merge_positions(base: &Positions, ours: &mut Positions, theirs: &Positions) {
    let is_moved = |(name, position): &(&String, &(i32, i32))| base.get(*name) != Some(*position);
    let occupied_by_us: Vec<(i32, i32)> = ours.iter().filter(is_moved).map(|(_, &position)| position).collect();

    for (name, &position) in theirs.iter().filter(is_moved) {
        let is_occupied = || occupied_by_us.iter().any(|&occupied| cards_overlap(occupied, position));
        if ours.get(name) == base.get(name) && !is_occupied() {
            ours.insert(name.clone(), position);
        }
    }
}

/// Whether two cards at these positions would overlap, or nearly so.
fn cards_overlap((x1, y1): (i32, i32), (x2, y2): (i32, i32)) -> bool {
    f64::from(x1.abs_diff(x2)) < Card::MIN_WIDTH && f64::from(y1.abs_diff(y2)) < 2.0 * Card::HEIGHT
}
