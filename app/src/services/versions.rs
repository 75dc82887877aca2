//! Compares the open project with one of its earlier versions, says what each changed, or restores one.

use tela_core::Design;
use tela_core::diff::Difference;
use tela_worker::request;

use super::jobs::{JobError, JobResult, Jobs};
use super::mode_switcher::ModeSwitcher;
use super::project_storage::ProjectStorage;
use super::service;
use super::tab_sync::TabSync;
use super::worker::Worker;
use crate::changed_paths::removed_paths;
use crate::platform::database::{ProjectId, Version};
use crate::stores::comparison::{Baseline, OurSide};
use crate::stores::document::DocumentStore;
use crate::stores::library::LibraryStore;
use crate::stores::notices::NoticeStore;
use crate::wording::{capitalised, list_names};

/// How many differences the summary of a version names.
const MAX_NAMED_DIFFERENCES: usize = 3;

service! {
    pub struct Versions {
        document: DocumentStore,
        library: LibraryStore,
        notices: NoticeStore,
        worker: Worker,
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

    /// Says what a version changed of the one before. With `None`, that version is the design as it is now.
    pub async fn summary(&self, previous: Version, version: Option<Version>) -> JobResult<String> {
        let id = self.library.open_id();
        let new = match version {
            Some(version) => self.load(&id, version).await?,
            None => Some(self.document.snapshot()),
        };
        let (old, new) = self
            .load(&id, previous)
            .await?
            .zip(new)
            .ok_or("another project is open now")?;
        let differences = self
            .worker
            .ask(request::Differences {
                old: old.into(),
                new: new.into(),
            })
            .await?;
        Ok(summarise(&differences))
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

fn summarise(differences: &[Difference]) -> String {
    let describe = |difference: &Difference| {
        format!(
            "{} {} `{}`",
            difference.status.word(),
            difference.item.noun(),
            difference.name
        )
        .replace(" ``", "")
    };
    let named = Vec::from_iter(differences.iter().take(MAX_NAMED_DIFFERENCES).map(describe));
    match differences.len() - named.len() {
        0 if named.is_empty() => "Nothing but comments, formatting or positions".to_owned(),
        0 => capitalised(&named.join(", ")),
        more => capitalised(&format!("{} and {more} more", named.join(", "))),
    }
}
