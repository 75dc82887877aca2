//! The projects in the browser's storage, as this tab knows them. `save_tracker` knows what is still to be written.

mod save_tracker;

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

use leptos::prelude::*;
pub use save_tracker::SaveTracker;

use super::leak;
use crate::platform::database::{ProjectId, ProjectSummary, SaveStamp};
use crate::platform::rescue::RescuedEdit;

pub struct LibraryStore {
    tab_id: String,
    open_id: RwSignal<ProjectId>,
    summaries: RwSignal<Vec<ProjectSummary>>,
    saves: RwSignal<SaveTracker>,
    /// Whether another tab has deleted the open project.
    pub is_deleted_elsewhere: RwSignal<bool>,
    /// Whether the browser has promised not to clear the storage on its own.
    pub is_persistent: RwSignal<bool>,
}

impl LibraryStore {
    /// `tab_id` is a random word that tells this tab from others.
    pub fn new(tab_id: String) -> &'static Self {
        leak(Self {
            // Until a project is opened, any id will do that no stored project has.
            open_id: RwSignal::new(tab_id.clone().into()),
            tab_id,
            summaries: RwSignal::default(),
            saves: RwSignal::default(),
            is_deleted_elsewhere: RwSignal::new(false),
            is_persistent: RwSignal::new(false),
        })
    }

    pub fn tab_id(&self) -> &str {
        &self.tab_id
    }

    pub fn open_id(&self) -> ProjectId {
        self.open_id.get()
    }

    pub fn is_open(&self, id: &ProjectId) -> bool {
        *self.open_id.read() == *id
    }

    /// All stored projects, including the libraries of My profiles and the projects in the bin.
    pub fn summaries(&self) -> Vec<ProjectSummary> {
        self.summaries.get()
    }

    pub fn summary(&self, id: &ProjectId) -> Option<ProjectSummary> {
        self.summaries.read().iter().find(|summary| summary.id == *id).cloned()
    }

    /// The summary of a project, unless that is in the bin.
    pub fn undeleted_summary(&self, id: &ProjectId) -> Option<ProjectSummary> {
        self.summary(id).filter(|summary| summary.deleted.is_none())
    }

    /// The projects that are neither in the bin nor libraries of My profiles, the most recently changed first.
    pub fn ordinary_projects(&self) -> Vec<ProjectSummary> {
        let mut summaries = self.summaries();
        summaries.retain(|summary| summary.deleted.is_none() && !summary.id.is_profile_library());
        summaries
    }

    /// The paths of the open project whose latest change has no copy outside this browser.
    pub fn unexported(&self) -> BTreeSet<String> {
        self.saves().unexported(&self.open_id())
    }

    pub fn has_unsaved_edit(&self, id: &ProjectId) -> bool {
        self.saves().unsaved_edit(id).is_some()
    }

    pub fn stamp(&self, id: &ProjectId) -> SaveStamp {
        SaveStamp {
            saves: self.saves().known_saves(id),
            writer: self.tab_id.clone(),
        }
    }

    /// The edits that would be lost if the page ended now.
    pub fn edits_to_rescue(&self) -> Vec<RescuedEdit> {
        let saves = self.saves();
        let edits = saves.all_unsaved().filter(|(_, unsaved)| unsaved.is_edit);
        edits
            .map(|(id, unsaved)| RescuedEdit {
                id: id.clone(),
                stamp: self.stamp(id),
                unsaved: unsaved.clone(),
            })
            .collect()
    }

    pub fn saves(&self) -> impl Deref<Target = SaveTracker> + use<> {
        self.saves.read()
    }

    pub fn saves_mut(&self) -> impl DerefMut<Target = SaveTracker> {
        self.saves.write()
    }

    pub fn set_open_id(&self, id: ProjectId) {
        self.open_id.set(id);
    }

    /// Takes the list from the database, and adds the projects that could not be stored there.
    pub fn set_summaries(&self, mut summaries: Vec<ProjectSummary>, now: f64) {
        for (id, unsaved) in self.saves().all_unsaved() {
            if unsaved.is_edit && summaries.iter().all(|summary| summary.id != *id) {
                let summary = ProjectSummary {
                    id: id.clone(),
                    name: unsaved.design.name.clone(),
                    files: unsaved.design.contents.texts.len(),
                    modified: now,
                    ..ProjectSummary::default()
                };
                summaries.insert(0, summary);
            }
        }
        self.summaries.set(summaries);
    }
}

/// The wanted name if none of some projects has it, and otherwise that name with the first free number.
pub fn unused_name(wanted: &str, projects: &[ProjectSummary]) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while projects.iter().any(|project| project.name == name) {
        number += 1;
        name = format!("{wanted} {number}");
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_taken_gets_the_first_free_number() {
        let projects = ["Shop", "Shop 2", "Shop 4"].map(|name| ProjectSummary {
            name: name.to_owned(),
            ..ProjectSummary::default()
        });
        assert_eq!(unused_name("Wiki", &projects), "Wiki");
        assert_eq!(unused_name("Shop", &projects), "Shop 3");
    }
}
