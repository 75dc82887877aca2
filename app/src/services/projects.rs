//! Creates, opens, renames, deletes and restores the projects in the browser.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::Design;
use tela_core::Orchestrator;

use super::autosave::{Autosave, COPY_SUFFIX};
use super::jobs::{JobError, JobResult, Jobs};
use super::profile_catalog::ProfileCatalog;
use super::profile_supplier::ProfileSupplier;
use super::project_storage::ProjectStorage;
use super::service;
use crate::menu_item::MenuItem;
use crate::platform::database::{ProjectId, ProjectSummary, UnsavedDesign};
use crate::platform::{clock, crash, pending_edits, site};
use crate::starters::blank_design;
use crate::starters::{BLANKS, Starter};
use crate::stores::document::DocumentStore;
use crate::stores::folder::FolderStore;
use crate::stores::library::{LibraryStore, unused_name};
use crate::stores::notices::NoticeStore;

/// For how many milliseconds a deleted project stays in the bin.
const TIME_IN_BIN: f64 = 30.0 * 24.0 * 3_600_000.0;

service! {
    pub struct Projects {
        document: DocumentStore,
        library: LibraryStore,
        folder: FolderStore,
        notices: NoticeStore,
        jobs: Jobs,
        storage: ProjectStorage,
        autosave: Autosave,
        profile_catalog: ProfileCatalog,
        profile_supplier: ProfileSupplier,
    }
}

impl Projects {
    /// Reads the list of projects again in the background. If that fails, the list stays as it was.
    pub fn refresh_list(&'static self) {
        spawn_local(async move {
            _ = self.storage.refresh_list().await;
        });
    }

    pub fn open_starter(&'static self, starter: &'static Starter) {
        self.jobs.push(async move { self.create(starter.design()) });
    }

    /// Starts an empty project for a target, or without one.
    pub fn open_blank(&'static self, target: Option<&'static Orchestrator>) {
        self.jobs.push(async move { self.create(blank_design(target)) });
    }

    /// Opens a design that came from outside as a new project. The project that was open stays in the list.
    pub(super) fn create(&self, design: Design) {
        let id = ProjectId::random();
        self.library.saves_mut().record_imported(&id, &design);
        self.add(id, design);
    }

    fn add(&self, id: ProjectId, mut design: Design) {
        design.name = unused_name(&design.name, &self.library.ordinary_projects());
        self.switch_to(id.clone(), design.clone());
        self.autosave.save(id, UnsavedDesign::edit(design));
        self.storage.queue_optional_write(self.storage.refresh_list());
    }

    fn switch_to(&self, id: ProjectId, design: Design) {
        id.remember();
        crash::set_open_project(id.clone(), design.clone());
        self.library.set_open_id(id);
        self.library.is_deleted_elsewhere.set(false);
        self.folder.set_linked(None);
        self.document.open_project(design);
    }

    pub fn open(&'static self, id: ProjectId) {
        self.storage.when_written(self.load(id));
    }

    /// Opens a stored project now.
    pub(super) async fn load(&self, id: ProjectId) -> JobResult {
        let cannot_open = |cause| JobError::storage("opened", cause);
        // Without a database there is no folder, but this tab may still hold the project as an unsaved edit.
        let linked_folder = match self.storage.database() {
            Ok(database) => database.linked_folder(&id).await.map_err(cannot_open)?,
            Err(_) => None,
        };
        let design = self.storage.read_for_editing(&id).await.map_err(cannot_open)?;
        self.switch_to(id, design);
        self.folder.set_linked(linked_folder);
        Ok(())
    }

    /// Tells the user of the copy that was made of a closed tab's changes.
    pub fn offer_recovered_copy(&'static self, copy: ProjectId, name: &str) {
        let text = format!("A tab that was closed had other changes. They are kept as `{name}`.");
        self.notices
            .info_with_button(text, MenuItem::new("Open it", move || self.open(copy.clone())));
    }

    pub fn rename_open_project(&self, name: &str) {
        self.document.end_preview();
        self.document
            .update_without_undo(|design| name.clone_into(&mut design.name));
    }

    /// Stores the open project again after another tab has deleted it.
    pub fn keep_deleted_project(&self) {
        self.document.end_preview();
        self.document.update_without_undo(|_| {});
    }

    pub fn duplicate(&'static self, id: ProjectId) {
        self.storage.when_written(async move {
            let mut design = self
                .storage
                .read(&id)
                .await
                .map_err(|cause| JobError::storage("duplicated", cause))?;
            design.name += COPY_SUFFIX;
            self.add(ProjectId::random(), design);
            Ok(())
        });
    }

    /// Moves a project or a library into the bin, and offers to undo that.
    pub fn delete(&'static self, id: ProjectId) {
        self.storage.when_written(async move {
            _ = self.storage.refresh_list().await;
            let name = self
                .library
                .summary(&id)
                .map(|summary| summary.name)
                .unwrap_or_default();
            let noun = if id.is_profile_library() { "library" } else { "project" };
            let unsaved = self.close_and_delete(&id).await;

            let undo = move || {
                if let Some(unsaved) = &unsaved {
                    self.autosave.save(id.clone(), unsaved.clone());
                }
                self.restore(id.clone());
            };
            self.notices
                .info_with_button(format!("Deleted the {noun} `{name}`."), MenuItem::new("Undo", undo));
            Ok(())
        });
    }

    /// Moves a project into the bin. If it is open, another is opened first. Returns what the storage had no room for.
    pub(super) async fn close_and_delete(&'static self, id: &ProjectId) -> Option<UnsavedDesign> {
        if self.library.is_open(id) {
            let next = self
                .library
                .ordinary_projects()
                .into_iter()
                .find(|project| project.id != *id);
            let has_opened_next = match next {
                Some(next) => self.jobs.ok_or_report(self.load(next.id).await).is_some(),
                None => false,
            };
            if !has_opened_next {
                self.create(BLANKS[0].design());
            }
        }
        // An edit that is still to be written would take the project out of the bin again.
        self.storage.flush().await;
        self.move_to_bin(id.clone());
        self.library.saves_mut().take_unsaved(id)
    }

    pub(super) fn move_to_bin(&'static self, id: ProjectId) {
        self.set_deletion_time(id, Some(clock::now()));
    }

    /// Takes a project out of the bin.
    pub fn restore(&'static self, id: ProjectId) {
        self.set_deletion_time(id, None);
    }

    fn set_deletion_time(&'static self, id: ProjectId, deleted_at: Option<f64>) {
        self.storage.queue_write(async move {
            if let Ok(database) = self.storage.database() {
                let update = |summary: &mut ProjectSummary| summary.deleted = deleted_at;
                if let Err(cause) = database.update_summary(&id, update).await {
                    self.jobs.report(JobError::storage("done", cause));
                }
            }
            site::announce_change();
            _ = self.storage.refresh_list().await;
            // The project may be a library of My profiles.
            self.jobs.push(async move {
                self.profile_catalog.refresh().await;
                self.profile_supplier.supply_missing_profiles();
            });
        });
    }

    pub fn empty_bin(&'static self) {
        self.purge_deleted_before(f64::INFINITY);
    }

    pub(super) fn purge_expired(&'static self) {
        self.purge_deleted_before(clock::now() - TIME_IN_BIN);
    }

    fn purge_deleted_before(&'static self, time: f64) {
        for project in self.library.summaries() {
            if let Some(deleted_at) = project.deleted.filter(|&deleted_at| deleted_at <= time) {
                self.storage.queue_write(self.purge(project.id, deleted_at));
            }
        }
    }

    async fn purge(&self, id: ProjectId, deleted_at: f64) {
        let result = async { self.storage.database()?.purge(&id, deleted_at).await };
        if let Err(cause) = result.await {
            self.jobs.report(JobError::storage("removed", cause));
        }
        pending_edits::remove_all(&id);
        site::announce_change();
        _ = self.storage.refresh_list().await;
        self.autosave.retry();
    }
}
