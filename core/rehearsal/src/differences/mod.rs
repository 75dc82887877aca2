//! Finds the nodes and relationships that an update has to touch, by comparing two versions of a service.
//!
//! This is not the comparison that the user sees in `tela diff`. Here a value counts as what it evaluates to, the nodes
//! inside an abstract node are compared one by one, and a renamed node is a new node.
//!
//! `snapshot` lists each node and relationship of one version with its values, which `values` evaluates. `keys` defines
//! how they are matched between the two versions.

mod keys;
mod snapshot;
mod values;

use tela_tosca::resolved::ChangeStatus;
use tela_tosca::substitution::SubstitutionTree;

pub(crate) use self::keys::{Element, ValuePath};
use self::snapshot::take_snapshot;
use self::values::Values;

/// A node or a relationship that differs between two versions in a way that a deployment would notice.
pub(crate) struct Difference {
    pub element: Element,
    pub status: ChangeStatus,
    /// The values that differ, if both versions have the element.
    pub changed_values: Vec<ValuePath>,
}

impl Difference {
    /// What the difference means for the node. Any difference in one of its relationships changes it.
    pub fn status_of_node(&self) -> ChangeStatus {
        match self.element {
            Element::Node(_) => self.status,
            Element::Relationship { .. } => ChangeStatus::Changed,
        }
    }
}

/// The differences in the order of the new version, followed by what only the old version has.
pub(crate) fn between(old: &SubstitutionTree, new: &SubstitutionTree) -> Vec<Difference> {
    let old = take_snapshot(old);
    let new = take_snapshot(new);

    let mut differences = Vec::new();
    let mut add = |element: &Element, status, changed_values| {
        differences.push(Difference {
            element: element.clone(),
            status,
            changed_values,
        });
    };
    for (key, new_values) in &new {
        let Some(old_values) = old.get(key) else {
            add(&key.element, ChangeStatus::Added, Vec::new());
            continue;
        };
        let changed = changed_values(old_values, new_values);
        if !changed.is_empty() {
            add(&key.element, ChangeStatus::Changed, changed);
        }
    }
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        add(&key.element, ChangeStatus::Removed, Vec::new());
    }
    differences
}

fn changed_values(old: &Values, new: &Values) -> Vec<ValuePath> {
    let has_changed = |path: &&ValuePath| {
        let old = old.get(*path);
        let new = new.get(*path);
        let differs = old.map(|value| &value.yaml) != new.map(|value| &value.yaml);
        differs && old.into_iter().chain(new).any(|value| value.affects_element)
    };
    let only_in_old = old.keys().filter(|path| !new.contains_key(*path));
    new.keys().chain(only_in_old).filter(has_changed).cloned().collect()
}
