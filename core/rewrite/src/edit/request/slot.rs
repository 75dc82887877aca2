//! The address that a form gives to each field, and that an edit of the field comes back with.
//!
//! The file may change between the moment when a form is built and the moment when one of its edits arrives. A path
//! that leads through a list may then point at another item. So a slot also records what was on its path.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use tela_yaml::Node;

use super::place::FieldPlace;

/// The address of a field: its place, and a record of the data on the path to that place. If an item on that path moves
/// within its list, an edit follows the item. If the item cannot be found for certain, the edit is refused.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot(pub FieldPlace, pub(super) Observations);

impl Slot {
    /// A slot that has recorded nothing yet. Pass it to [`SlotObserver::observe`](super::SlotObserver::observe) before
    /// use.
    pub fn new(place: FieldPlace) -> Self {
        Self(place, Observations::default())
    }
}

/// What was on the path to a place when the form was built, from the outermost step to the innermost.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Observations {
    /// The observations on the path to the value.
    pub value: Vec<Observation>,
    /// The observations on the path to what clearing the field removes. Only a [`FieldPlace::Operand`] has any.
    pub removal: Vec<Observation>,
}

/// What was at one step of the path to a place.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Observation {
    /// The path led through this item of a list.
    Item(ObservedItem),
    /// The digest of data that the edit replaces as a whole, with a value that the form worked out from that data.
    WholeValue(Option<Digest>),
    /// Whether a member of a type existed. Filling in a member that has been renamed would bring back its old name.
    MemberExists(bool),
}

/// Enough about one item of a list to recognise it after the list has changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct ObservedItem {
    list_length: usize,
    /// The digest of the item, or `None` for the place after the last item.
    item: Option<Digest>,
    /// One digest of all the other items of the list, in their order.
    siblings: Digest,
    /// Whether no other item of the list had the same data.
    is_unique: bool,
}

impl ObservedItem {
    pub fn new(list: &[Digest], index: usize) -> Self {
        let item = list.get(index).copied();
        let mut siblings = DefaultHasher::new();
        for (position, sibling) in list.iter().enumerate() {
            if position != index {
                sibling.hash(&mut siblings);
            }
        }
        Self {
            list_length: list.len(),
            item,
            siblings: siblings.finish(),
            is_unique: list.iter().filter(|&&digest| Some(digest) == item).count() == 1,
        }
    }

    /// The index, in the list as it is now, of the item that was observed at `old_index`. Returns `None` in doubt.
    pub fn current_index(&self, list: &[Digest], old_index: usize) -> Option<usize> {
        if Self::new(list, old_index) == *self {
            return Some(old_index);
        }
        let Some(item) = self.item else {
            return Some(list.len());
        };

        let equal_items: Vec<usize> = (0..list.len()).filter(|&index| list[index] == item).collect();
        if let [index] = equal_items[..]
            && self.is_unique
        {
            return Some(index);
        }

        // The data does not identify the item, so the edit is made only if the item has kept its position.
        let current = Self::new(list.get(..self.list_length)?, old_index);
        let is_unchanged = current.item == self.item;
        let has_same_siblings = current.siblings == self.siblings;
        let has_kept_position = if list.len() == self.list_length {
            is_unchanged || has_same_siblings
        } else {
            is_unchanged && has_same_siblings
        };
        has_kept_position.then_some(old_index)
    }
}

/// A hash of some YAML data, which ignores its style and its comments.
pub(super) type Digest = u64;

/// Hashes the data of a node. Stored slots contain these hashes, so a change here makes their edits stale.
pub(super) fn digest(node: &Node) -> Digest {
    let scalar = node.scalar().map(|(text, kind)| (text, kind as u8));
    let items: Vec<Digest> = node.items().iter().map(digest).collect();
    let entries: Vec<(Digest, Digest)> = node
        .entries()
        .iter()
        .map(|entry| (digest(&entry.key), digest(&entry.value)))
        .collect();
    hash((scalar, items, entries))
}

pub(super) fn hash(value: impl Hash) -> Digest {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unique_item_is_followed_when_it_moves() {
        assert_eq!(ObservedItem::new(&[1, 2, 3], 1).current_index(&[2, 3], 1), Some(0));
    }

    #[test]
    fn an_item_that_changed_in_place_is_still_found() {
        assert_eq!(ObservedItem::new(&[1, 2, 3], 1).current_index(&[1, 9, 3], 1), Some(1));
    }

    #[test]
    fn a_removed_item_is_not_mistaken_for_its_successor() {
        assert_eq!(ObservedItem::new(&[1, 2, 3], 1).current_index(&[1, 3], 1), None);
    }

    #[test]
    fn one_of_two_equal_items_is_not_followed() {
        assert_eq!(ObservedItem::new(&[1, 2, 2], 1).current_index(&[2, 2], 1), None);
    }
}
