//! The services of the project, and their problem counts, which are worked out while their list is showing.

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::{Design, Inventory};
use tela_worker::{Answer, Question, Tally};

use super::{Popup, State};

#[derive(Clone, Copy, Default)]
pub struct Services {
    pub inventory: RwSignal<Inventory>,
    /// By path. None for a file that the worker failed on.
    pub tallies: RwSignal<BTreeMap<String, Option<Tally>>>,
    /// The design that the inventory is of.
    listed: StoredValue<Option<Design>>,
    /// The design that the tallies are of.
    counted: StoredValue<Option<Design>>,
    /// Counts the times that the counting was started. Only the latest goes on.
    runs: StoredValue<u64>,
}

impl Services {
    /// Drops what is known of a project when another is opened.
    pub(super) fn clear(self) {
        self.inventory.set(Inventory::default());
        self.tallies.set(BTreeMap::new());
        self.listed.set_value(None);
        self.counted.set_value(None);
        self.runs.update_value(|runs| *runs += 1);
    }
}

fn have_same_problems(old: &Design, new: &Design) -> bool {
    (&old.files, &old.binaries, &old.trials, &old.choices, old.is_strict)
        == (&new.files, &new.binaries, &new.trials, &new.choices, new.is_strict)
}

fn differ_only_in_open_file(old: &Design, new: &Design) -> bool {
    let mut pairs = old.files.iter().zip(&new.files);
    old.entry == new.entry
        && old.files.len() == new.files.len()
        && pairs.all(|(before, after)| before == after || (*before.0 == new.entry && *after.0 == new.entry))
}

impl State {
    /// Keeps the inventory up to date. Editing the open file seldom changes it, and does not wait for it.
    pub(super) async fn follow_services(self) {
        let is_current = |listed: &Design| differ_only_in_open_file(listed, &self.design.read_untracked());
        if !self.services.listed.read_value().as_ref().is_some_and(is_current) && !untrack(|| self.is_previewing()) {
            self.list_services().await;
        }
    }

    async fn list_services(self) {
        let design = self.design.get_untracked();
        if let Answer::Inventory(inventory) = self.ask(Question::Inventory).await {
            if *self.services.inventory.read_untracked() != inventory {
                self.services.inventory.set(inventory);
            }
            self.services.listed.set_value(Some(design));
        }
    }

    /// A folder of several services opens on their list, since none of them stands for it.
    pub(super) async fn offer_services(self) {
        if self.design.read_untracked().is_whole {
            self.list_services().await;
            if self.services.inventory.read_untracked().is_collection() {
                self.start_counting();
            }
        }
    }

    pub fn show_services(self) {
        self.jobs.push(async move {
            self.end_preview();
            self.list_services().await;
            self.start_counting();
        });
    }

    /// Shows the list. The files are checked one by one and outside the queue, so that opening one need not wait.
    fn start_counting(self) {
        let (services, design) = (self.services, self.design.get_untracked());
        if !services
            .counted
            .read_value()
            .as_ref()
            .is_some_and(|counted| have_same_problems(counted, &design))
        {
            services.tallies.set(BTreeMap::new());
        }
        services.counted.set_value(Some(design.clone()));
        services.runs.update_value(|runs| *runs += 1);
        let run = services.runs.get_value();
        self.screen.popup.set(Some(Popup::Services));
        spawn_local(async move {
            for entry in services.inventory.get_untracked().entries {
                if !matches!(*self.screen.popup.read_untracked(), Some(Popup::Services)) {
                    return;
                }
                let path = entry.path.clone();
                if services.tallies.read_untracked().contains_key(&path) {
                    continue;
                }
                let answer = self
                    .ask(Question::Tally {
                        entry,
                        trial: design.trials.get(&path).cloned(),
                    })
                    .await;
                if services.runs.get_value() != run {
                    return;
                }
                let tally = if let Answer::Tally(tally) = answer {
                    Some(tally)
                } else {
                    None
                };
                services.tallies.write().insert(path, tally);
            }
        });
    }

    /// Whether the project has TOSCA files that the problem list does not cover.
    pub fn has_uncovered_files(self) -> bool {
        let (inventory, covered) = (self.services.inventory.read(), self.findings.covered.read());
        let entries = inventory.entries.iter().map(|entry| &entry.path);
        entries
            .chain(&inventory.excluded)
            .chain(&inventory.unused_profiles)
            .any(|path| !covered.contains(path))
    }
}
