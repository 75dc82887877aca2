//! Downloads the project's files, one at a time or as an archive.

use std::sync::Arc;

use futures::FutureExt;
use tela_core::{Design, Edit, Fingerprint, Reach, SharingExtras};
use tela_worker::browser::external_blob;
use tela_worker::{Blobs, ExportScope, FileContent, request};

use super::analyser::Analyser;
use super::jobs::{JobResult, Jobs};
use super::project_storage::ProjectStorage;
use super::service;
use super::worker::Worker;
use crate::menu_item::MenuItem;
use crate::platform::database::StorageError;
use crate::platform::{blob, clipboard, focus};
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::notices::NoticeStore;
use crate::stores::panes::{PaneStore, TextFile};
use crate::stores::popups::ShareSnapshot;
use crate::wording::{file_name, sentence};

service! {
    pub struct Exporter {
        document: DocumentStore,
        findings: FindingStore,
        panes: PaneStore,
        notices: NoticeStore,
        worker: Worker,
        jobs: Jobs,
        analyser: Analyser,
        storage: ProjectStorage,
    }
}

impl Exporter {
    /// Downloads what the text pane shows. This waits for the edits under way, but not for a worker that may be hung.
    pub fn download_shown_file(&'static self) {
        if self.findings.is_worker_slow() {
            let TextFile { path, source } = self.panes.shown_file();
            return blob::download_source(&path, &source);
        }
        focus::commit_text_box();
        self.jobs.push(async move {
            let TextFile { path, source } = self.panes.shown_file();
            blob::download_source(&path, &source);
            self.storage.record_export(self.document.snapshot(), Some(path));
        });
    }

    pub fn download_file(&'static self, path: String) {
        self.jobs.try_push(async move { self.download_file_now(path) });
    }

    fn download_file_now(&self, path: String) -> JobResult {
        let design = self.document.snapshot();
        if let Some(source) = design.contents.texts.get(&path) {
            blob::download_source(&path, source);
        } else {
            let content = design
                .contents
                .binaries
                .get(&path)
                .and_then(|fingerprint| self.storage.blob(fingerprint));
            let content = content.ok_or_else(|| format!("this browser no longer has the content of `{path}`"))?;
            blob::download(file_name(&path), content);
        }
        self.storage.record_export(design, Some(path));
        Ok(())
    }

    /// A project of one file is downloaded as that file, and any other as a zip of its files as they are.
    pub fn download_all(&'static self) {
        focus::commit_text_box();
        self.jobs.try_push(async move {
            let design = self.document.snapshot();
            if design.contents.paths().count() == 1 {
                self.download_file_now(design.entry)
            } else {
                self.download_whole_project(ExportScope::Files).await
            }
        });
    }

    /// Tells the user that the browser cannot keep their work, and offers the way out.
    pub fn offer_download_after(&'static self, cause: StorageError) {
        let text = format!("This browser cannot keep your work: {cause}. It lasts only until you close the tab.");
        self.notices
            .error_with_button(text, MenuItem::new("Download it", move || self.download_all()));
    }

    pub fn download_csar(&'static self) {
        self.jobs.try_push(self.download_whole_project(ExportScope::Csar));
    }

    pub fn download_csar_with_profiles(&'static self) {
        self.jobs
            .try_push(self.download_whole_project(ExportScope::CsarWithProfiles));
    }

    /// Downloads a CSAR of a design that was made from the open one, and so is no backup of it.
    pub fn download_derived_csar(&'static self, design: Design) {
        self.jobs.try_push(self.download_archive(design, ExportScope::Csar));
    }

    /// Downloads a CSAR of what a link holds, together with the binaries that a link cannot hold.
    pub fn download_shared(&'static self, snapshot: Arc<ShareSnapshot>, extras: SharingExtras) {
        self.jobs
            .try_push(self.download_archive(snapshot.design.clone(), ExportScope::Shared(extras)));
    }

    /// Only an archive of the whole project counts as a backup.
    async fn download_whole_project(&self, scope: ExportScope) -> JobResult {
        let design = self.document.snapshot();
        self.download_archive(design.clone(), scope).await?;
        self.storage.record_export(design, None);
        Ok(())
    }

    async fn download_archive(&self, design: Design, scope: ExportScope) -> JobResult {
        let extension = if matches!(scope, ExportScope::Files) {
            "zip"
        } else {
            "csar"
        };
        let name = format!("{}.{extension}", design.name);

        let blobs = self.binaries_of(&design);
        let archive = self.worker.ask(request::Export { design, blobs, scope }).await??;
        blob::download(&name, blob::from_content(&archive.content));

        let notes: String = archive
            .notes
            .iter()
            .map(|note| format!(" {}", sentence(note)))
            .collect();
        if !archive.faults.is_empty() {
            self.notices
                .error(format!("Exported `{name}`, but {}.{notes}", archive.faults.join("; ")));
        } else if !notes.is_empty() {
            self.notices.info(format!("Exported `{name}`.{notes}"));
        }
        Ok(())
    }

    /// The contents of the binaries that this browser has.
    fn binaries_of(&self, design: &Design) -> Blobs {
        let with_content = |fingerprint: &Fingerprint| {
            let content = external_blob(self.storage.blob(fingerprint)?);
            Some((fingerprint.clone(), FileContent(content)))
        };
        design.contents.binaries.values().filter_map(with_content).collect()
    }

    /// Downloads the open file with the positions in the nodes' metadata. The project's own file stays as it is.
    pub fn download_with_positions(&'static self) {
        self.jobs.try_push(async move {
            let request = request::PlanEdit {
                edit: Edit::WritePositions(self.document.positions()),
                reach: Reach::Here,
            };
            let revision = self.document.revision();
            let change = self.worker.ask(request).await?.map_err(|error| error.to_string())?;
            if self.document.revision() != revision {
                return Err("the text changed in the meantime, so nothing was downloaded".into());
            }
            let mut change = self.document.with_edits_applied(change);
            // The change is empty if the file has these positions already.
            let (path, source) = change
                .files
                .pop()
                .unwrap_or_else(|| (self.document.entry(), self.document.source()));
            blob::download_source(&path, &source);
            Ok(())
        });
    }

    pub fn download_resolved(&'static self) {
        focus::commit_text_box();
        let download = async move {
            self.analyser.analyse().await;
            if !self.findings.is_readable() {
                return Err("this file cannot be read as TOSCA, so there is no service to export".into());
            }
            let json = self.worker.ask(request::Resolve).await?;
            blob::download(
                &with_extension(&self.document.entry(), "json"),
                blob::from_bytes(json.as_bytes()),
            );
            Ok(())
        };
        self.analyser.when_settled(self.jobs.reporting(download.boxed_local()));
    }

    pub fn copy_yaml(&'static self) {
        self.jobs
            .push(async move { self.copy(self.document.source().text(), "the YAML").await });
    }

    /// Puts a text on the clipboard. `noun` says in the notice what it is.
    pub(super) async fn copy(&self, text: &str, noun: &str) {
        if clipboard::write(text).await {
            self.notices.info(format!("Copied {noun}."));
        } else {
            self.notices
                .error("The browser did not allow copying. Download the file instead.");
        }
    }
}

/// The name of a file with another extension, such as `shop.svg` for `services/shop.yaml`.
pub(super) fn with_extension(path: &str, extension: &str) -> String {
    let name = file_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    format!("{stem}.{extension}")
}
