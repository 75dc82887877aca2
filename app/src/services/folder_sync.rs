//! Opens a folder on disk as a project, and saves the project back to it.

use leptos::task::spawn_local;
use tela_core::{Design, Fingerprint, FolderOptions, LeftOutReason};
use tela_worker::{FileWrite, Fingerprints, FolderScan, SyncDecisions, SyncPlan, UploadPurpose, fingerprints, request};

use super::exporter::Exporter;
use super::importer::Imported;
use super::jobs::{JobError, JobResult, Jobs};
use super::project_storage::ProjectStorage;
use super::service;
use super::tab_sync::TabSync;
use super::upload_reader::UploadReader;
use super::uploads::Uploads;
use super::worker::Worker;
use crate::platform::database::{LinkedFolder, ProjectId};
use crate::platform::file_picker::{self, PendingPick, PickerKind};
use crate::platform::folder::Folder;
use crate::platform::folder_tree::FolderTree;
use crate::platform::{blob, focus};
use crate::stores::document::DocumentStore;
use crate::stores::folder::FolderStore;
use crate::stores::library::LibraryStore;
use crate::stores::notices::NoticeStore;
use crate::stores::popups::{Popup, PopupStore, SyncQuestion};
use crate::wording::{list_names, sentence};

service! {
    pub struct FolderSync {
        document: DocumentStore,
        library: LibraryStore,
        folder: FolderStore,
        notices: NoticeStore,
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
        storage: ProjectStorage,
        tab_sync: TabSync,
        reader: UploadReader,
        uploads: Uploads,
        exporter: Exporter,
    }
}

impl FolderSync {
    /// Lets the user pick a folder. In a browser that cannot write to folders, the project is a copy of it.
    pub fn pick_and_open(&'static self) {
        if !Folder::is_supported() {
            return self
                .uploads
                .import(file_picker::pick(PickerKind::Folder), UploadPurpose::NewProject);
        }
        let picking = Folder::pick();
        spawn_local(async move {
            if let Some(folder) = picking.await {
                self.open(folder, UploadPurpose::NewProject);
            }
        });
    }

    /// Opens a drop as a writable folder if it is one, and otherwise imports its `items`.
    pub fn open_dropped(&'static self, folder: impl Future<Output = Option<Folder>> + 'static, items: PendingPick) {
        spawn_local(async move {
            match folder.await {
                Some(folder) => self.open(folder, UploadPurpose::SupplyOrOpen),
                None => self.uploads.import(items, UploadPurpose::SupplyOrOpen),
            }
        });
    }

    fn open(&'static self, folder: Folder, purpose: UploadPurpose) {
        self.jobs.try_push(async move {
            if self.uploads.import_now(vec![folder.as_picked()], purpose).await? == Imported::AsNewProject {
                let base = fingerprints(&self.document.design());
                self.link(LinkedFolder { folder, base });
            }
            Ok(())
        });
    }

    fn link(&'static self, linked: LinkedFolder) {
        let id = self.library.open_id();
        self.folder.set_linked(Some(linked.clone()));
        // If this fails, so has saving the project, and the user has been told of that.
        self.storage
            .queue_optional_write(async move { self.storage.database()?.set_linked_folder(&id, &linked).await });
    }

    /// Undoing a change that came from disk gives a text that must not overwrite the one on disk unasked. So this drops
    /// the base of such files, and they then count as changed on both sides.
    pub(super) fn record_undo(&'static self, undone: &Design, restored: &Design) {
        let Some(mut linked) = self.folder.linked() else { return };
        let reverted = self.folder.disk_changes_reverted_by(undone, restored);
        if !reverted.is_empty() {
            linked.base.retain(|path, _| !reverted.contains(path));
            self.link(linked);
        }
    }

    /// Writes the changed files to the project's folder, or downloads the project if it has none.
    pub fn save(&'static self, decisions: SyncDecisions) {
        focus::commit_text_box();
        let Some(LinkedFolder { folder, .. }) = self.folder.linked() else {
            return self.exporter.download_all();
        };
        let project = self.library.open_id();
        self.jobs.try_push(async move {
            self.save_now(&folder, &project, decisions)
                .await
                .map_err(|error| match error {
                    JobError::Refused(cause) => format!("saving to `{}` failed: {cause}", folder.name()).into(),
                    JobError::Worker(_) => error,
                })
        });
    }

    async fn save_now(&'static self, folder: &Folder, project: &ProjectId, decisions: SyncDecisions) -> JobResult {
        if !folder.request_write_permission().await {
            return Err("the browser was not allowed to write there".into());
        }
        self.document.end_preview();

        // Another tab may have changed the project, or saved it to the folder.
        self.storage.flush().await;
        self.tab_sync.adopt_changes().await;
        if !self.library.is_open(project) {
            return Err("another tab has changed the project".into());
        }
        let Some(linked) = self.folder.linked() else {
            return Ok(());
        };

        let before = self.document.snapshot();
        let scan = self.scan(&linked, &before, decisions.clone()).await?;
        let design = before.clone();
        let plan = self.worker.ask(request::PlanFolderSync { design, scan }).await??;
        if *self.document.design() != before {
            return Err("the project changed in the meantime; save again".into());
        }

        if !plan.conflicts.is_empty() {
            let paths = plan.conflicts;
            self.popups
                .open(Popup::FolderConflicts(SyncQuestion { paths, decisions }));
        } else if !plan.removals.is_empty() {
            let paths = plan.removals;
            self.popups
                .open(Popup::FolderRemovals(SyncQuestion { paths, decisions }));
        } else {
            self.carry_out(plan, linked.folder).await?;
            self.report_void_signatures().await?;
        }
        Ok(())
    }

    /// Reads the folder as opening it would, and also whatever lies at the paths of the project's own files. A file that
    /// was left out is thus not taken in, unless the project has its path, and it is then a conflict.
    async fn scan(&self, linked: &LinkedFolder, design: &Design, decisions: SyncDecisions) -> JobResult<FolderScan> {
        // Binaries can be large, and one that the project has not changed is not overwritten anyway.
        let unchanged = design
            .contents
            .binaries
            .iter()
            .filter(|&(path, fingerprint)| linked.base.get(path) == Some(fingerprint));
        let options = FolderOptions {
            included: linked.base.keys().chain(design.contents.paths()).cloned().collect(),
            known: unchanged.map(|(path, _)| path.clone()).collect(),
            ..FolderOptions::default()
        };
        let tree = FolderTree::of_folder(linked.folder.as_picked());
        let contents = self
            .reader
            .read_folder(&tree, &options)
            .await
            .map_err(|error| error.to_string())?;

        // A file of the project that cannot be read may have changed, so it must be neither overwritten nor taken as gone.
        for left_out in &contents.left_out {
            let unread = &left_out.path;
            let is_affected = |path: &String| path == unread || (unread.ends_with('/') && path.starts_with(unread));
            if matches!(left_out.reason, LeftOutReason::Unreadable(_)) && options.included.iter().any(is_affected) {
                return Err(format!("`{unread}` cannot be read").into());
            }
        }
        Ok(FolderScan {
            base: linked.base.clone(),
            files: tree.whole_files(contents.files).into_iter().collect(),
            unread: contents.known,
            decisions,
        })
    }

    async fn carry_out(&'static self, plan: SyncPlan, folder: Folder) -> JobResult {
        if !plan.taken_from_disk.is_empty() {
            self.storage.add_blobs(plan.blobs);
            self.folder.record_disk_changes(&plan.taken_from_disk, &plan.design);
            self.document.update_keeping_version(|design| *design = plan.design);
        }
        let saved = self.document.snapshot();
        let summary = summarise(&folder.name(), &plan.writes, &plan.taken_from_disk);

        // The base is stored even if a write fails, since the writes before that one have changed the folder.
        let mut base = plan.base;
        let written = self.write_all(&folder, &plan.writes, &mut base).await;
        self.link(LinkedFolder { folder, base });
        written?;

        self.storage.record_export(saved, None);
        self.notices.info(summary);
        Ok(())
    }

    /// Updates `base` after each write that succeeds.
    async fn write_all(&self, folder: &Folder, writes: &[(String, FileWrite)], base: &mut Fingerprints) -> JobResult {
        for (path, write) in writes {
            let with_path = |cause| format!("`{path}`: {cause}");
            let (fingerprint, content) = match write {
                FileWrite::Text(source) => {
                    let bytes = source.encode();
                    (Fingerprint::of(&bytes), blob::from_bytes(&bytes))
                }
                FileWrite::Binary(fingerprint) => {
                    let content = self.storage.blob(fingerprint);
                    (
                        fingerprint.clone(),
                        content.ok_or_else(|| format!("this browser no longer has `{path}`"))?,
                    )
                }
                FileWrite::Remove => {
                    folder.remove(path).await.map_err(with_path)?;
                    base.remove(path);
                    continue;
                }
            };
            folder.write(path, &content).await.map_err(with_path)?;
            base.insert(path.clone(), fingerprint);
        }
        Ok(())
    }

    async fn report_void_signatures(&self) -> JobResult {
        let design = self.document.snapshot();
        let notes = self.worker.ask(request::IntegrityNotes { design }).await?;
        if !notes.is_empty() {
            self.notices.error(sentence(&notes.join("; ")));
        }
        Ok(())
    }
}

/// What a save has done, in a sentence for each kind of change.
fn summarise(folder: &str, writes: &[(String, FileWrite)], taken_from_disk: &[String]) -> String {
    let (removed, written): (Vec<_>, Vec<_>) = writes.iter().partition(|(_, write)| *write == FileWrite::Remove);
    let list = |writes: &[&(String, FileWrite)]| list_names(writes.iter().map(|(path, _)| path));

    let mut sentences = Vec::new();
    if writes.is_empty() {
        sentences.push(format!("`{folder}` has all your changes."));
    }
    if !written.is_empty() {
        sentences.push(format!("Saved {} to `{folder}`.", list(&written)));
    }
    if !removed.is_empty() {
        sentences.push(format!("Removed {} from `{folder}`.", list(&removed)));
    }
    if !taken_from_disk.is_empty() {
        sentences.push(format!(
            "Took in what had changed on disk: {}.",
            list_names(taken_from_disk)
        ));
    }
    sentences.join(" ")
}
