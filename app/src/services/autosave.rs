//! Saves each change in the browser, and saves what tabs that have closed had no time to.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::project_storage::{ProjectStorage, Versioning};
use crate::event::Emitter;
use crate::platform::database::{ProjectId, SaveOutcome, SaveRequest, StorageError, StorageResult, UnsavedDesign};
use crate::platform::rescue::{self, RescueKey, RescuedEdit};
use crate::platform::{clock, crash, site};
use crate::stores::document::{DocumentStore, SaveKind};
use crate::stores::folder::FolderStore;
use crate::stores::library::LibraryStore;
use crate::stores::notices::NoticeStore;
use crate::wording::list_names;

/// Added to the name of a project that is a copy of another.
pub(super) const COPY_SUFFIX: &str = " (copy)";
/// Writing a large design takes long enough to be felt, so it waits a millisecond per this many bytes for more keystrokes.
const BYTES_PER_MILLISECOND_OF_DELAY: usize = 800;
const MAX_DELAY: usize = 1000;
/// A delay of up to this many milliseconds is not worth a timer.
const NEGLIGIBLE_DELAY: usize = 10;

/// Something that has happened while saving, and that another service has to act on.
#[derive(Clone)]
pub enum SaveEvent {
    /// The browser cannot keep the work. This comes once, until saving has succeeded again.
    Failed(StorageError),
    /// Another tab has changed a project of which this tab had only changed the view.
    Outdated,
    /// Another tab has changed the project `original` first, so this tab's edit goes on as a copy with this name.
    ContinuedAsCopy { original: ProjectId, name: String },
    /// The edit of a closed tab conflicted with the stored project, and was saved as a copy.
    RecoveredAsCopy { copy: ProjectId, name: String },
}

/// What the top bar says of where the work is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveStatus {
    Failed,
    Writing,
    DeletedElsewhere,
    /// A preview is showing, which is not saved.
    Preview,
    /// The latest changes have no copy outside this browser.
    OnlyInBrowser,
    Saved,
}

pub struct Autosave {
    document: &'static DocumentStore,
    library: &'static LibraryStore,
    folder: &'static FolderStore,
    notices: &'static NoticeStore,
    storage: &'static ProjectStorage,
    has_requested_persistence: StoredValue<bool>,
    events: Emitter<SaveEvent>,
}

impl Autosave {
    pub fn new(
        document: &'static DocumentStore,
        library: &'static LibraryStore,
        folder: &'static FolderStore,
        notices: &'static NoticeStore,
        storage: &'static ProjectStorage,
    ) -> &'static Self {
        Box::leak(Box::new(Self {
            document,
            library,
            folder,
            notices,
            storage,
            has_requested_persistence: StoredValue::new(false),
            events: Emitter::new(),
        }))
    }

    pub fn subscribe(&self, listener: impl Fn(SaveEvent) + Send + Sync + 'static) {
        self.events.subscribe(listener);
    }

    pub fn status(&self) -> SaveStatus {
        if self.library.saves().has_failed() {
            SaveStatus::Failed
        } else if self.storage.is_writing() {
            SaveStatus::Writing
        } else if self.library.is_deleted_elsewhere.get() {
            SaveStatus::DeletedElsewhere
        } else if self.document.is_previewing() {
            SaveStatus::Preview
        } else if self.library.unexported().is_empty() {
            SaveStatus::Saved
        } else {
            SaveStatus::OnlyInBrowser
        }
    }

    pub fn save_open_design(&'static self, kind: SaveKind) {
        let design = self.document.snapshot();
        let change = UnsavedDesign {
            is_edit: kind != SaveKind::View,
            replaced: if kind == SaveKind::Version {
                vec![design.clone()]
            } else {
                Vec::new()
            },
            design,
        };
        self.save(self.library.open_id(), change);
    }

    /// Queues a write of a project. Further changes that come before the write has begun join it.
    pub(super) fn save(&'static self, id: ProjectId, change: UnsavedDesign) {
        if self.library.is_open(&id) {
            crash::set_open_project(id.clone(), change.design.clone());
        }
        let bytes: usize = change
            .design
            .contents
            .texts
            .values()
            .map(|source| source.text().len())
            .sum();
        let needs_write = self.library.saves_mut().add_change(&id, change);
        crash::set_unsaved_edits(self.library.edits_to_rescue());
        if !needs_write {
            return;
        }

        let delay = (bytes / BYTES_PER_MILLISECOND_OF_DELAY).min(MAX_DELAY);
        self.storage.queue_write(async move {
            if delay > NEGLIGIBLE_DELAY {
                clock::sleep(delay as i32).await;
            }
            self.recover_from_closed_tabs().await;
            let result = self.write(id).await;
            crash::set_unsaved_edits(self.library.edits_to_rescue());

            let had_failed = self.library.saves().has_failed();
            if let (Err(cause), false) = (result, had_failed) {
                self.events.emit(SaveEvent::Failed(cause));
            }
            self.library.saves_mut().update_failure();
        });
    }

    /// Tries again to write what could not be written, after room has been made.
    pub(super) fn retry(&'static self) {
        let mut changes = Vec::new();
        for (id, unsaved) in self.library.saves().all_unsaved() {
            // The tracker still has the versions, and would otherwise get them twice.
            let change = UnsavedDesign {
                is_edit: unsaved.is_edit,
                ..UnsavedDesign::edit(unsaved.design.clone())
            };
            changes.push((id.clone(), change));
        }
        for (id, change) in changes {
            self.save(id, change);
        }
    }

    /// Leaves the unsaved edits for another tab or the next visit. Call it when the page is about to end.
    pub fn rescue(&self) {
        for edit in self.library.edits_to_rescue() {
            edit.store();
        }
    }

    async fn write(&'static self, id: ProjectId) -> StorageResult<()> {
        let Some(unsaved) = self.library.saves_mut().begin_write(&id) else {
            return Ok(());
        };
        match self.write_with_retries(&id, &unsaved).await {
            Ok(SaveOutcome::Written(_)) => {
                let is_all_written = self.library.saves_mut().finish_write(&id, &unsaved);
                if is_all_written {
                    RescueKey::new(&id, self.library.tab_id()).remove();
                }
                if unsaved.is_edit {
                    self.announce_edit(&id);
                }
            }
            Ok(SaveOutcome::Conflict) => self.yield_to_other_tab(id),
            Err(cause) if unsaved.is_edit => return Err(cause),
            // A lost change of the view is not worth an alarm.
            Err(_) => {
                self.library.saves_mut().finish_write(&id, &unsaved);
            }
        }
        Ok(())
    }

    async fn write_with_retries(&self, id: &ProjectId, unsaved: &UnsavedDesign) -> StorageResult<SaveOutcome> {
        if let Ok(outcome) = self.storage.write(id, unsaved, Versioning::WhenDue).await {
            return Ok(outcome);
        }
        // A browser closes the connection when its site data is cleared.
        self.storage.connect().await;
        if let Ok(outcome) = self.storage.write(id, unsaved, Versioning::WhenDue).await {
            return Ok(outcome);
        }

        // A full storage may still have room for the design without any versions.
        let mut without_versions = unsaved.clone();
        without_versions.replaced.clear();
        let outcome = self.storage.write(id, &without_versions, Versioning::Never).await?;
        if !unsaved.replaced.is_empty() {
            self.notices
                .error("This browser has no room for the version that was replaced. Undo brings it back.");
        }
        Ok(outcome)
    }

    fn announce_edit(&'static self, id: &ProjectId) {
        site::announce_change();
        if self.library.is_open(id) {
            self.library.is_deleted_elsewhere.set(false);
        }
        // Some browsers ask the user about persistence, so the request waits until there is work to lose.
        let has_work = id.is_profile_library() || !self.library.unexported().is_empty();
        if has_work && !self.has_requested_persistence.get_value() {
            self.has_requested_persistence.set_value(true);
            spawn_local(async move { self.library.is_persistent.set(site::request_persistence().await) });
        }
    }

    /// Another tab has changed a project first. This tab's edit goes on as a copy, and a mere view is dropped.
    fn yield_to_other_tab(&'static self, original: ProjectId) {
        let unsaved = self.library.saves_mut().take_unsaved(&original);
        let Some(mut unsaved) = unsaved.filter(|unsaved| unsaved.is_edit) else {
            return self.events.emit(SaveEvent::Outdated);
        };
        let copy = ProjectId::random();
        unsaved.design.name += COPY_SUFFIX;
        let name = unsaved.design.name.clone();

        if self.library.is_open(&original) {
            copy.remember();
            self.library.set_open_id(copy.clone());
            self.document.rename_without_saving(name.clone());
            self.folder.set_linked(None);
        }
        self.save(copy, unsaved);
        RescueKey::new(&original, self.library.tab_id()).remove();
        self.events.emit(SaveEvent::ContinuedAsCopy { original, name });
    }

    /// Saves the edits that other tabs have left as they closed. Each stays in `localStorage` until it is written.
    pub(super) async fn recover_from_closed_tabs(&self) {
        for (key, edit) in rescue::left_by_other_tabs(self.library.tab_id()) {
            if self.recover(&edit).await.is_ok() {
                key.remove();
                site::announce_change();
            }
        }
    }

    async fn recover(&self, edit: &RescuedEdit) -> StorageResult<()> {
        let design = &edit.unsaved.design;
        // Loading also fetches the binaries, which a copy needs.
        if self
            .storage
            .load(&edit.id)
            .await
            .is_ok_and(|stored| stored.design == *design)
        {
            return Ok(());
        }

        let blobs = self.storage.blobs_of(&edit.unsaved);
        let request = SaveRequest {
            unsaved: &edit.unsaved,
            stamp: edit.stamp.clone(),
            blobs: &blobs,
            keeps_stored_version: true,
            unexported: None,
        };
        if let SaveOutcome::Conflict = self.storage.database()?.save(&edit.id, request).await? {
            let copy = ProjectId::random();
            let mut renamed = edit.unsaved.clone();
            renamed.design.name += COPY_SUFFIX;
            self.storage.write(&copy, &renamed, Versioning::Never).await?;
            let name = renamed.design.name;
            self.events.emit(SaveEvent::RecoveredAsCopy { copy, name });
        }

        let lost = design
            .contents
            .binaries
            .iter()
            .filter(|(_, fingerprint)| !blobs.contains_key(fingerprint));
        let lost_paths: Vec<&String> = lost.map(|(path, _)| path).collect();
        if !lost_paths.is_empty() {
            let names = list_names(lost_paths);
            self.notices.error(format!(
                "A tab was closed before it had stored {names} in `{}`.",
                design.name
            ));
        }
        Ok(())
    }
}
