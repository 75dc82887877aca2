//! Saving each change in the browser, and saying so when that fails.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::Design;

use super::{Item, State};
use crate::platform::storage::{ProjectId, Saved, Stored, Unsaved};
use crate::platform::{crash, page, rescue, site};

const BYTES_PER_MILLISECOND: usize = 800;

impl State {
    pub(super) fn save(self, design: &Design) {
        let unsaved = Unsaved {
            design: design.clone(),
            is_edit: true,
            replaced: Vec::new(),
        };
        self.save_as(self.library.open.get_untracked(), unsaved);
    }

    /// Changes how the design is looked at: the open file, folded hosts, or positions that Tela has worked out. That
    /// is saved too, but gives way to the edits of other tabs.
    pub(super) fn amend_view(self, change: impl FnOnce(&mut Design)) {
        self.replace(|design| {
            change(design);
            if !untrack(|| self.is_read_only()) {
                let unsaved = Unsaved {
                    design: design.clone(),
                    is_edit: false,
                    replaced: Vec::new(),
                };
                self.save_as(self.library.open.get_untracked(), unsaved);
            }
        });
    }

    /// Keeps the design as it is now among the earlier versions. Call it just before the change that replaces it.
    pub(super) fn keep_version(self) {
        if !untrack(|| self.is_read_only()) {
            let design = self.design.get_untracked();
            let unsaved = Unsaved {
                design: design.clone(),
                is_edit: true,
                replaced: vec![design],
            };
            self.save_as(self.library.open.get_untracked(), unsaved);
        }
    }

    /// Changes that come before the write has begun join it.
    pub(super) fn save_as(self, id: ProjectId, mut unsaved: Unsaved) {
        let library = self.library;
        let bytes: usize = unsaved.design.files.values().map(|source| source.text().len()).sum();
        let earlier = library.unsaved.write_value().remove(&id);
        if let Some(earlier) = earlier {
            unsaved.is_edit |= earlier.is_edit;
            unsaved.replaced.splice(..0, earlier.replaced);
        }
        if id == library.open.get_untracked() {
            crash::hold(id.clone(), unsaved.design.clone());
        }
        library.unsaved.write_value().insert(id.clone(), unsaved);
        self.note_unsaved();
        if !library.queued.write_value().insert(id.clone()) {
            return;
        }
        // Writing a large design takes long enough to be felt, so it waits for more keystrokes.
        let wait = (bytes / BYTES_PER_MILLISECOND).min(1000) as i32;
        library.writes.push(async move {
            if wait > 10 {
                page::pause(wait).await;
            }
            self.recover().await;
            library.queued.write_value().remove(&id);
            let result = self.write(id).await;
            self.note_unsaved();
            self.report_saving(result);
        });
    }

    /// After a panic nothing can be asked of the state, so the crash handler is told beforehand what it must rescue.
    fn note_unsaved(self) {
        let all = self.library.unsaved.read_value();
        let edits = all.iter().filter(|(_, unsaved)| unsaved.is_edit);
        crash::hold_unsaved(
            edits
                .map(|(id, unsaved)| (id.clone(), self.library.stamp(id), unsaved.clone()))
                .collect(),
        );
    }

    fn report_saving(self, result: Stored<()>) {
        let library = self.library;
        let had_failed = library.has_failed.get_untracked();
        if let (Err(cause), false) = (result, had_failed) {
            let text = format!("This browser cannot keep your work: {cause}. It lasts only until you close the tab.");
            self.notices
                .fail(text, Item::new("Download it", move || self.download_all()));
        }
        let is_stuck = |id: &ProjectId| had_failed || !library.queued.read_value().contains(id);
        let has_failed = library.unsaved.read_value().keys().any(is_stuck);
        library.has_failed.set(has_failed);
    }

    /// Tries again to write what could not be, after room has been made.
    pub(super) fn retry_saving(self) {
        for (id, unsaved) in self.library.unsaved.get_value() {
            self.save_as(
                id,
                Unsaved {
                    replaced: Vec::new(),
                    ..unsaved
                },
            );
        }
    }

    async fn write(self, id: ProjectId) -> Stored<()> {
        let library = self.library;
        let Some(unsaved) = library.unsaved.read_value().get(&id).cloned() else {
            return Ok(());
        };
        let saved = self.store_somehow(&id, &unsaved).await;
        let has_more = library.queued.read_value().contains(&id);
        match saved {
            Ok(Saved::Written(_)) if has_more => {
                if let Some(later) = library.unsaved.write_value().get_mut(&id) {
                    later.replaced.drain(..unsaved.replaced.len().min(later.replaced.len()));
                }
                self.announce_edit(&id, &unsaved);
            }
            Ok(Saved::Written(_)) => {
                library.unsaved.write_value().remove(&id);
                rescue::withdraw(&id, &library.writer.read_value());
                self.announce_edit(&id, &unsaved);
            }
            Ok(Saved::Overtaken) => self.give_way(id),
            Err(cause) if unsaved.is_edit => return Err(cause),
            // A view is not worth an alarm.
            Err(_) if has_more => {}
            Err(_) => _ = library.unsaved.write_value().remove(&id),
        }
        Ok(())
    }

    /// A browser closes the connection when its site data is cleared, and a full one may have room for the design
    /// without its versions.
    async fn store_somehow(self, id: &ProjectId, unsaved: &Unsaved) -> Stored<Saved> {
        let library = self.library;
        if let Ok(saved) = library.store(id, unsaved, true).await {
            return Ok(saved);
        }
        library.connect().await;
        if let Ok(saved) = library.store(id, unsaved, true).await {
            return Ok(saved);
        }
        let saved = library
            .store(
                id,
                &Unsaved {
                    replaced: Vec::new(),
                    ..unsaved.clone()
                },
                false,
            )
            .await?;
        if !unsaved.replaced.is_empty() {
            self.notices
                .error("This browser has no room for the version that was replaced. Undo brings it back.");
        }
        Ok(saved)
    }

    fn announce_edit(self, id: &ProjectId, written: &Unsaved) {
        let library = self.library;
        if !written.is_edit {
            return;
        }
        site::announce_change();
        if *id == library.open.get_untracked() {
            library.is_deleted.set(false);
        }
        // Some browsers put the question to the user, so it waits until there is work to lose.
        let has_work = id.is_library() || !untrack(|| library.unexported()).is_empty();
        if has_work && !library.has_asked_to_persist.get_value() {
            library.has_asked_to_persist.set_value(true);
            spawn_local(async move { library.is_persistent.set(site::is_persistent(true).await) });
        }
    }

    /// Runs a job after the writes before it, one of which may be of the project that it reads.
    pub(super) fn when_written(self, job: impl Future<Output = ()> + 'static) {
        match untrack(|| self.library.writes.is_busy()) {
            true => self.library.writes.push(async move { self.jobs.push(job) }),
            false => self.jobs.push(job),
        }
    }
}
