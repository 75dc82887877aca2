//! Several tabs on one project: taking over their edits, finishing those of closed ones, and keeping both on a conflict.

use leptos::prelude::*;
use tela_core::Design;

use super::changed_paths::listed;
use super::history::History;
use super::{Item, State};
use crate::platform::storage::{ProjectId, Save, Saved, Stored, Unsaved};
use crate::platform::{crash, rescue, site};

const COPY_SUFFIX: &str = " (copy)";

impl State {
    /// Saves what tabs had no time to as they closed. An entry stays until it is written.
    pub(super) async fn recover(self) {
        for entry in rescue::left_by_others(&self.library.writer.get_value()) {
            if self.recover_entry(&entry).await.is_ok() {
                entry.remove();
                site::announce_change();
            }
        }
    }

    async fn recover_entry(self, entry: &rescue::Entry) -> Stored<()> {
        let library = self.library;
        // This also fetches the binaries, which a copy needs.
        let stored = library.load(&entry.id).await.ok();
        let Unsaved { design, replaced, .. } = &entry.unsaved;
        if stored.is_some_and(|stored| stored.design == *design) {
            return Ok(());
        }
        let blobs = library.blobs_of(&entry.unsaved);
        let (unsaved, stamp) = (&entry.unsaved, entry.stamp.clone());
        let save = Save {
            unsaved,
            stamp,
            blobs: &blobs,
            keeps_stored: true,
            unexported: None,
        };
        if let Saved::Overtaken = library.storage()?.save(&entry.id, save).await? {
            let mut copy = Unsaved {
                design: design.clone(),
                is_edit: true,
                replaced: replaced.clone(),
            };
            copy.design.name += COPY_SUFFIX;
            let id = ProjectId::random();
            library.store(&id, &copy, false).await?;
            let text = format!(
                "A tab that was closed had other changes. They are kept as `{}`.",
                copy.design.name
            );
            self.notices
                .offer(text, Item::new("Open it", move || self.open_project(id.clone())));
        }
        let lost = design
            .binaries
            .iter()
            .filter(|(_, content)| !blobs.contains_key(content));
        let lost = Vec::from_iter(lost.map(|(path, _)| path.clone()));
        if !lost.is_empty() {
            let text = format!(
                "A tab was closed before it had stored {} in `{}`.",
                listed(&lost),
                design.name
            );
            self.notices.error(text);
        }
        Ok(())
    }

    /// Another tab has changed a project first. An edit goes on as a copy, and a mere view is dropped.
    pub(super) fn give_way(self, id: ProjectId) {
        let library = self.library;
        let unsaved = library.unsaved.write_value().remove(&id);
        let Some(mut unsaved) = unsaved.filter(|unsaved| unsaved.is_edit) else {
            return self.catch_up();
        };
        let copy = ProjectId::random();
        unsaved.design.name += COPY_SUFFIX;
        let name = unsaved.design.name.clone();
        if library.open.get_untracked() == id {
            copy.remember();
            library.open.set(copy.clone());
            self.design.write().name.clone_from(&name);
            self.tie.set(None);
        }
        self.save_as(copy, unsaved);
        rescue::withdraw(&id, &library.writer.read_value());
        let text = format!("Another tab has changed this project, so your version goes on as `{name}`.");
        self.notices.offer(
            text,
            Item::new("Compare", move || self.compare_with_project(id.clone())),
        );
    }

    fn compare_with_project(self, id: ProjectId) {
        self.jobs.push(async move {
            if let Some(design) = self.or_say(self.library.read(&id).await, "opened") {
                self.compare_with("the other tab's version".to_owned(), design);
            }
        });
    }

    /// Takes over what other tabs have done, once this tab's own changes are written.
    pub fn catch_up(self) {
        let library = self.library;
        if std::mem::replace(&mut *library.will_catch_up.write_value(), true) {
            return;
        }
        self.when_written(async move {
            library.will_catch_up.set_value(false);
            self.take_over_changes().await;
            self.refresh_profiles().await;
            self.supply_profiles();
        });
    }

    pub(super) async fn take_over_changes(self) {
        let library = self.library;
        self.recover().await;
        let id = library.open.get_untracked();
        let known = library.stamp(&id).saves;
        // The user may edit while the storage is read. Such an edit is settled when it is written.
        let is_unchanged = || library.unsaved_edit(&id).is_none() && library.stamp(&id).saves == known;
        if library.list().await.is_err() || !is_unchanged() {
            return;
        }
        let summary = library.summary(&id);
        library
            .is_deleted
            .set(summary.as_ref().is_none_or(|summary| summary.deleted.is_some()));
        let Some(summary) = summary.filter(|_| !untrack(|| self.is_previewing())) else {
            return;
        };
        let Ok(tie) = async { library.storage()?.tie(&id).await }.await else {
            return;
        };
        let loaded = if summary.saves == known {
            None
        } else {
            Some(library.load(&id).await)
        };
        let Ok(loaded) = loaded.transpose() else { return };
        if !is_unchanged() {
            return;
        }
        // A folder that could not be stored is kept.
        if tie.is_some() {
            self.tie.set(tie);
        }
        if let Some(loaded) = loaded {
            library.build_on(&id, &loaded);
            self.show_newer(id, loaded.design);
        }
    }

    fn show_newer(self, id: ProjectId, mut design: Design) {
        let present = self.design.get_untracked();
        if design.files.contains_key(&present.entry) {
            design.entry.clone_from(&present.entry);
        }
        // Each step holds a whole design, so undoing one would also undo the other tab's work.
        self.history.set(History::default());
        if design.files != present.files {
            self.notices.tell("This is the project as another tab has left it.");
        }
        crash::hold(id, design.clone());
        self.replace(|shown| *shown = design);
    }

    /// Stores the open project again after another tab has deleted it.
    pub fn keep_deleted(self) {
        self.end_preview();
        self.amend(|_| {});
    }
}
