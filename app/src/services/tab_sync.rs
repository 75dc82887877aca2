//! Takes over what other tabs have done to the open project.

use leptos::prelude::*;
use tela_core::Design;

use super::autosave::Autosave;
use super::profile_catalog::ProfileCatalog;
use super::profile_supplier::ProfileSupplier;
use super::project_storage::ProjectStorage;
use crate::platform::crash;
use crate::platform::database::{ProjectId, StorageResult};
use crate::stores::document::DocumentStore;
use crate::stores::folder::FolderStore;
use crate::stores::library::LibraryStore;
use crate::stores::notices::NoticeStore;

pub struct TabSync {
    document: &'static DocumentStore,
    library: &'static LibraryStore,
    folder: &'static FolderStore,
    notices: &'static NoticeStore,
    storage: &'static ProjectStorage,
    autosave: &'static Autosave,
    profile_catalog: &'static ProfileCatalog,
    profile_supplier: &'static ProfileSupplier,
    /// Whether a job of [`Self::catch_up`] is waiting for its turn.
    is_scheduled: StoredValue<bool>,
}

impl TabSync {
    #[allow(clippy::too_many_arguments)]
    pub fn new(
        document: &'static DocumentStore,
        library: &'static LibraryStore,
        folder: &'static FolderStore,
        notices: &'static NoticeStore,
        storage: &'static ProjectStorage,
        autosave: &'static Autosave,
        profile_catalog: &'static ProfileCatalog,
        profile_supplier: &'static ProfileSupplier,
    ) -> &'static Self {
        Box::leak(Box::new(Self {
            document,
            library,
            folder,
            notices,
            storage,
            autosave,
            profile_catalog,
            profile_supplier,
            is_scheduled: StoredValue::new(false),
        }))
    }

    /// Takes over other tabs' changes to the project and to My profiles, once this tab's own changes are written.
    pub fn catch_up(&'static self) {
        if self.is_scheduled.get_value() {
            return;
        }
        self.is_scheduled.set_value(true);
        self.storage.when_written(async move {
            self.is_scheduled.set_value(false);
            self.adopt_changes().await;
            self.profile_catalog.refresh().await;
            self.profile_supplier.supply_missing_profiles();
            Ok(())
        });
    }

    /// Shows the open project as it is stored, unless this tab has an edit of its own that is not written yet.
    pub async fn adopt_changes(&self) {
        self.autosave.recover_from_closed_tabs().await;
        // If the storage cannot be read, this tab goes on with what it has, and its next write detects any conflict.
        _ = self.try_adopt_changes().await;
    }

    async fn try_adopt_changes(&self) -> StorageResult<()> {
        let id = self.library.open_id();
        let known_saves = self.library.stamp(&id).saves;
        // The user may edit while the storage is read. Such an edit is settled when it is written.
        let has_edited = || self.library.has_unsaved_edit(&id) || self.library.stamp(&id).saves != known_saves;

        self.storage.refresh_list().await?;
        if has_edited() {
            return Ok(());
        }
        self.library
            .is_deleted_elsewhere
            .set(self.library.undeleted_summary(&id).is_none());
        let Some(summary) = self.library.summary(&id).filter(|_| !self.document.is_previewing()) else {
            return Ok(());
        };

        let linked_folder = self.storage.database()?.linked_folder(&id).await?;
        let newer = if summary.saves == known_saves {
            None
        } else {
            Some(self.storage.load(&id).await?)
        };
        if has_edited() {
            return Ok(());
        }
        // If this tab has a folder that could not be stored, it keeps that.
        if linked_folder.is_some() {
            self.folder.set_linked(linked_folder);
        }
        if let Some(newer) = newer {
            self.library
                .saves_mut()
                .record_loaded(&id, &newer.design, &newer.summary);
            self.show_newer(id, newer.design);
        }
        Ok(())
    }

    /// This tab stays in its open file, if the newer design still has that.
    fn show_newer(&self, id: ProjectId, mut newer: Design) {
        let entry = self.document.entry();
        if newer.contents.texts.contains_key(&entry) {
            newer.entry = entry;
        }
        if newer.contents.texts != self.document.design().contents.texts {
            self.notices.info("This is the project as another tab has left it.");
        }
        crash::set_open_project(id, newer.clone());
        self.document.adopt_saved_design(newer);
    }
}
