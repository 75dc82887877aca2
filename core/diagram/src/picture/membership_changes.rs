//! Works out which groups a drag takes nodes into or out of.

use std::collections::HashSet;

use super::{DrawnGroup, Picture};
use crate::{Point, Rect};

/// The memberships that a move would add and remove. Each is a pair of a group's name and a node's name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MembershipChanges {
    /// The memberships to add.
    pub joins: Vec<(String, String)>,
    /// The memberships to remove.
    pub leaves: Vec<(String, String)>,
}

impl Picture {
    /// What moving some nodes by an offset means for the groups.
    ///
    /// A node joins a group if the centre of its card is moved into one of the group's boxes. It leaves a group if its
    /// card is moved clear of them all. A group whose nodes all move stays as it is.
    pub fn membership_changes(&self, moved: &HashSet<String>, by: Point) -> MembershipChanges {
        let (moving_groups, fixed_groups): (Vec<&DrawnGroup>, Vec<&DrawnGroup>) =
            self.groups.iter().partition(|group| group.moves_with(moved));

        let mut changes = MembershipChanges::default();
        for card in self.cards.iter().filter(|card| moved.contains(&card.name)) {
            let destination = card.rect.shifted(by);
            // The groups that will contain the node. Inner groups come first, and a node in one is in the outer ones too.
            let moving_with_node = moving_groups.iter().filter(|group| group.nodes.contains(&card.name));
            let mut containing: Vec<&String> = moving_with_node.map(|group| &group.name).collect();

            for group in &fixed_groups {
                let is_listed = group.members.contains(&card.name);
                let is_in_inner_group = group.inner_groups.iter().any(|inner| containing.contains(&inner));
                // A node that merely lay inside a box before, without being in the group, does not join by moving there.
                let may_join = group.nodes.contains(&card.name) || !has_centre_of(group, card.rect);

                if is_listed && !touches(group, destination) {
                    changes.leaves.push((group.name.clone(), card.name.clone()));
                } else if is_listed || is_in_inner_group {
                    containing.push(&group.name);
                } else if may_join && has_centre_of(group, destination) {
                    containing.push(&group.name);
                    changes.joins.push((group.name.clone(), card.name.clone()));
                }
            }
        }
        changes
    }
}

fn has_centre_of(group: &DrawnGroup, card: Rect) -> bool {
    group
        .boxes
        .iter()
        .any(|group_box| group_box.rect.contains(card.centre()))
}

fn touches(group: &DrawnGroup, card: Rect) -> bool {
    group.boxes.iter().any(|group_box| group_box.rect.intersects(card))
}
