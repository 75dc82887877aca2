//! Compares the open project with one of its earlier versions, or restores one.

use tela_core::Design;

use super::jobs::{JobError, JobResult, Jobs};
use super::mode_switcher::ModeSwitcher;
use super::project_storage::ProjectStorage;
use super::service;
use super::tab_sync::TabSync;
use crate::changed_paths::removed_paths;
use crate::platform::database::{ProjectId, Version};
use crate::stores::comparison::{Baseline, OurSide};
use crate::stores::document::DocumentStore;
use crate::stores::library::LibraryStore;
use crate::stores::notices::NoticeStore;
use crate::wording::list_names;

service! {
    pub struct Versions {
        document: DocumentStore,
        library: LibraryStore,
        notices: NoticeStore,
        jobs: Jobs,
        storage: ProjectStorage,
        mode_switcher: ModeSwitcher,
        tab_sync: TabSync,
    }
}

impl Versions {
    /// Returns `Ok(None)` if the user has gone to another project since the version was listed.
    async fn load(&self, id: &ProjectId, version: Version) -> JobResult<Option<Design>> {
        let loading = async { self.storage.database()?.load_version(id, version).await };
        let design = loading.await.map_err(|cause| JobError::storage("opened", cause))?;
        Ok(self.library.is_open(id).then_some(design))
    }

    pub fn compare_with(&'static self, version: Version, title: String) {
        let id = self.library.open_id();
        self.jobs.try_push(async move {
            if let Some(design) = self.load(&id, version).await? {
                self.mode_switcher
                    .compare_with(Baseline { title, design }, OurSide::Newer);
            }
            Ok(())
        });
    }

    /// Restores a version as one undo step. The design that it replaces becomes a version too.
    pub fn restore(&'static self, version: Version) {
        let id = self.library.open_id();
        self.storage.when_written(async move {
            self.tab_sync.adopt_changes().await;
            let Some(mut restored) = self.load(&id, version).await? else {
                return Ok(());
            };
            self.document.end_preview();
            self.document.clear_substitution_path();

            let removed = removed_paths(&self.document.design(), &restored);
            let lacking = if removed.is_empty() {
                String::new()
            } else {
                format!(", which lacks {}", list_names(removed))
            };
            self.document.update_keeping_version(|design| {
                restored.name.clone_from(&design.name);
                *design = restored;
            });
            self.notices.info(format!(
                "Restored that version{lacking}. The one that it replaced is among the earlier versions."
            ));
            Ok(())
        });
    }
}
