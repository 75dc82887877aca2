//! The services of the project, and how many problems each has.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use leptos::prelude::*;
use tela_core::{Design, Inventory, ProblemCounts};
use tela_worker::WorkerError;

use super::leak;

/// The result of checking each file, by path. A file that is still to be checked has no entry.
pub type CheckResults = BTreeMap<String, Result<ProblemCounts, WorkerError>>;

/// Identifies one pass over the files. Only the latest pass goes on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct CheckRun(u64);

#[derive(Default)]
pub struct InventoryStore {
    inventory: RwSignal<Inventory>,
    /// Whether the worker failed to list the services, so that the project may have any number of unchecked ones.
    has_failed: RwSignal<bool>,
    results: RwSignal<CheckResults>,
    /// The design that the inventory was made of.
    listed_design: StoredValue<Option<Design>>,
    /// The design that the results were made of.
    checked_design: StoredValue<Option<Design>>,
    latest_run: StoredValue<CheckRun>,
}

impl InventoryStore {
    pub fn new() -> &'static Self {
        leak(Self::default())
    }

    pub fn inventory(&self) -> impl Deref<Target = Inventory> + use<> {
        self.inventory.read()
    }

    pub fn results(&self) -> impl Deref<Target = CheckResults> + use<> {
        self.results.read()
    }

    /// Whether the project has TOSCA files besides some that were checked.
    pub fn has_files_besides(&self, checked: &BTreeSet<String>) -> bool {
        let inventory = self.inventory();
        let entries = inventory.entries.iter().map(|entry| &entry.path);
        let mut paths = entries.chain(&inventory.excluded).chain(&inventory.unused_profiles);
        self.has_failed.get() || paths.any(|path| !checked.contains(path))
    }

    /// Whether the inventory still holds. Editing the open file seldom changes it, so such edits do not count.
    pub fn is_current_for(&self, design: &Design) -> bool {
        self.listed_design
            .read_value()
            .as_ref()
            .is_some_and(|listed| differ_only_in_open_file(listed, design))
    }

    pub fn set_inventory(&self, inventory: Inventory, design: Design) {
        if *self.inventory.read_untracked() != inventory {
            self.inventory.set(inventory);
        }
        self.has_failed.set(false);
        self.listed_design.set_value(Some(design));
    }

    pub fn record_failure(&self) {
        self.has_failed.set(true);
        self.listed_design.set_value(None);
    }

    /// Starts a pass over the files of a design. Earlier results stay if the design cannot have other problems.
    pub fn start_run(&self, design: &Design) -> CheckRun {
        let is_same = self
            .checked_design
            .read_value()
            .as_ref()
            .is_some_and(|old| have_same_problems(old, design));
        if !is_same {
            self.results.set(CheckResults::new());
        }
        self.checked_design.set_value(Some(design.clone()));
        self.cancel_run();
        self.latest_run.get_value()
    }

    fn cancel_run(&self) {
        self.latest_run.write_value().0 += 1;
    }

    pub fn is_latest(&self, run: CheckRun) -> bool {
        self.latest_run.get_value() == run
    }

    pub fn set_result(&self, path: String, result: Result<ProblemCounts, WorkerError>) {
        self.results.write().insert(path, result);
    }

    /// Drops what is known of a project, once another has been opened.
    pub fn clear(&self) {
        self.inventory.set(Inventory::default());
        self.has_failed.set(false);
        self.results.set(CheckResults::new());
        self.listed_design.set_value(None);
        self.checked_design.set_value(None);
        self.cancel_run();
    }
}

fn have_same_problems(old: &Design, new: &Design) -> bool {
    old.contents.texts == new.contents.texts
        && old.contents.binaries == new.contents.binaries
        && old.options.trial_values == new.options.trial_values
        && old.options.choices == new.options.choices
        && old.options.is_strict == new.options.is_strict
}

fn differ_only_in_open_file(old: &Design, new: &Design) -> bool {
    let mut pairs = old.contents.texts.iter().zip(&new.contents.texts);
    old.entry == new.entry
        && old.contents.texts.len() == new.contents.texts.len()
        && pairs.all(|((old_path, old_source), (new_path, new_source))| {
            old_path == new_path && (old_source == new_source || *new_path == new.entry)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::design;

    #[test]
    fn only_a_change_outside_the_open_file_needs_a_new_inventory() {
        let old = design(&[("open", "1"), ("other", "1")]);
        assert!(differ_only_in_open_file(
            &old,
            &design(&[("open", "2"), ("other", "1")])
        ));
        assert!(!differ_only_in_open_file(
            &old,
            &design(&[("open", "1"), ("other", "2")])
        ));
        assert!(!differ_only_in_open_file(
            &old,
            &design(&[("open", "1"), ("renamed", "1")])
        ));
    }
}
