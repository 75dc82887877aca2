//! Reads and writes projects in the database, and keeps the library store in step with that.
//!
//! Writes have a queue of their own, so that saving never waits for the worker.

use std::collections::HashMap;
use std::rc::Rc;

use futures::FutureExt;
use leptos::prelude::*;
use tela_core::{Design, Fingerprint, VersionId};
use tela_worker::Blobs;
use web_sys::Blob;

use super::jobs::{JobResult, Jobs};
use crate::job_queue::JobQueue;
use crate::platform::database::{
    Database, LoadedProject, ProjectId, ProjectSummary, SaveOutcome, SaveRequest, StorageError, StorageResult,
    StoredLink, UnsavedDesign,
};
use crate::platform::{blob, clock};
use crate::stores::library::LibraryStore;

/// Whether a write may keep the design that it overwrites as a version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Versioning {
    WhenDue,
    Never,
}

pub struct ProjectStorage {
    library: &'static LibraryStore,
    jobs: &'static Jobs,
    database: StoredValue<StorageResult<Rc<Database>>, LocalStorage>,
    /// The contents of the binaries of all projects that this tab has opened. The browser keeps them out of memory.
    blobs: StoredValue<HashMap<Fingerprint, Blob>, LocalStorage>,
    writes: JobQueue,
}

impl ProjectStorage {
    pub fn new(library: &'static LibraryStore, jobs: &'static Jobs) -> &'static Self {
        Box::leak(Box::new(Self {
            library,
            jobs,
            database: StoredValue::new_local(Err(StorageError::Forbidden)),
            blobs: StoredValue::new_local(HashMap::new()),
            writes: JobQueue::new(),
        }))
    }

    pub async fn connect(&self) {
        self.database.set_value(Database::open().await.map(Rc::new));
    }

    pub(super) fn database(&self) -> StorageResult<Rc<Database>> {
        self.database.get_value()
    }

    pub(super) fn queue_write(&self, write: impl Future<Output = ()> + 'static) {
        self.writes.push(write);
    }

    /// Queues a write whose failure needs no notice.
    pub(super) fn queue_optional_write(&self, write: impl Future<Output = StorageResult<()>> + 'static) {
        self.writes.push(async move {
            _ = write.await;
        });
    }

    /// Waits for the writes that are queued now.
    pub(super) async fn flush(&self) {
        self.writes.flush().await;
    }

    pub fn is_writing(&self) -> bool {
        self.writes.is_busy()
    }

    /// Pushes a job after the queued writes, since one of those may be of the project that the job reads.
    pub(super) fn when_written(&'static self, job: impl Future<Output = JobResult> + 'static) {
        let job = self.jobs.reporting(job.boxed_local());
        if self.is_writing() {
            self.writes.push(async move { self.jobs.push(job) });
        } else {
            self.jobs.push(job);
        }
    }

    /// Reads the list of projects again, since other tabs may have changed it. If that fails, the list stays as it was.
    pub async fn refresh_list(&self) -> StorageResult<()> {
        let summaries = match self.database() {
            Ok(database) => database.list().await?,
            Err(_) => Vec::new(),
        };
        self.library.set_summaries(summaries, clock::now());
        Ok(())
    }

    /// Reads a project from the database, and makes its binaries available.
    pub(super) async fn load(&self, id: &ProjectId) -> StorageResult<LoadedProject> {
        let loaded = self.database()?.load(id).await?;
        self.blobs.write_value().extend(loaded.blobs.clone());
        Ok(loaded)
    }

    /// The latest design of a project, which is this tab's unsaved edit if it has one.
    pub(super) async fn read(&self, id: &ProjectId) -> StorageResult<Design> {
        match self.unsaved_design(id) {
            Some(design) => Ok(design),
            None => Ok(self.load(id).await?.design),
        }
    }

    /// Like [`Self::read`], for a project that this tab is going to change.
    pub(super) async fn read_for_editing(&self, id: &ProjectId) -> StorageResult<Design> {
        if let Some(design) = self.unsaved_design(id) {
            return Ok(design);
        }
        let loaded = self.load(id).await?;
        self.library
            .saves_mut()
            .record_loaded(id, &loaded.design, &loaded.summary);
        Ok(loaded.design)
    }

    fn unsaved_design(&self, id: &ProjectId) -> Option<Design> {
        self.library
            .saves()
            .unsaved_edit(id)
            .map(|unsaved| unsaved.design.clone())
    }

    pub(super) async fn write(
        &self,
        id: &ProjectId,
        unsaved: &UnsavedDesign,
        versioning: Versioning,
    ) -> StorageResult<SaveOutcome> {
        let now = clock::now();
        let mut plan = self.library.saves().plan_write(id, unsaved, now);
        plan.keeps_stored_version &= versioning == Versioning::WhenDue;
        let request = SaveRequest {
            unsaved,
            stamp: self.library.stamp(id),
            blobs: &self.blobs_of(unsaved),
            keeps_stored_version: plan.keeps_stored_version,
            unexported: Some(plan.unexported.clone()),
        };

        let outcome = self.database()?.save(id, request).await?;
        if let SaveOutcome::Written(saves) = outcome {
            self.library.saves_mut().record_written(id, unsaved, plan, saves, now);
        }
        Ok(outcome)
    }

    pub(super) fn add_blobs(&self, blobs: Blobs) {
        for (fingerprint, content) in blobs {
            self.blobs
                .write_value()
                .insert(fingerprint, blob::from_content(&content));
        }
    }

    /// The content of a binary, if this browser has it.
    pub fn blob(&self, fingerprint: &Fingerprint) -> Option<Blob> {
        self.blobs.read_value().get(fingerprint).cloned()
    }

    /// The available contents of the binaries of a design, and of the versions that are written with it.
    pub(super) fn blobs_of(&self, unsaved: &UnsavedDesign) -> HashMap<Fingerprint, Blob> {
        let designs = unsaved.replaced.iter().chain([&unsaved.design]);
        let fingerprints = designs.flat_map(|design| design.contents.binaries.values());
        fingerprints
            .filter_map(|fingerprint| Some((fingerprint.clone(), self.blob(fingerprint)?)))
            .collect()
    }

    /// Records that one file of the open project, or with `None` every file, has left the browser as it is in `design`.
    pub(super) fn record_export(&'static self, design: Design, only_path: Option<String>) {
        let id = self.library.open_id();
        // If this fails, the next visit warns of files that need no warning.
        self.queue_optional_write(async move {
            if !self
                .library
                .saves_mut()
                .record_export(&id, &design, only_path.as_deref())
            {
                return Ok(());
            }
            let saves = self.library.saves().known_saves(&id);
            let unexported = self.library.saves().unexported(&id);
            let update = |summary: &mut ProjectSummary| {
                if summary.saves == saves {
                    summary.unexported = Some(unexported);
                }
            };
            self.database()?.update_summary(&id, update).await
        });
    }

    /// Keeps a link that was made from the open project, since it may be the base of a later merge.
    pub(super) fn record_sent_link(&'static self, version: VersionId, link: String) {
        self.record_link(version, link, true);
    }

    /// Keeps a link that was opened as the open project, or merged into it.
    pub(super) fn record_received_link(&'static self, version: VersionId, link: String) {
        self.record_link(version, link, false);
    }

    fn record_link(&'static self, version: VersionId, link: String, is_sent: bool) {
        let stored = StoredLink {
            project: self.library.open_id(),
            is_sent,
            version,
            link,
        };
        // If this fails, a later merge says that it lacks the version.
        self.queue_optional_write(async move { self.database()?.store_link(stored).await });
    }

    /// The links that this browser has of the ancestors of a design, the latest first.
    pub(super) async fn ancestor_links(&self, design: &Design) -> Vec<StoredLink> {
        let Ok(database) = self.database() else {
            return Vec::new();
        };
        let versions: Vec<VersionId> = design.ancestors().cloned().collect();
        database.find_links(&versions).await.unwrap_or_default()
    }
}
