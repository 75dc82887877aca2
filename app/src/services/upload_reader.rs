//! Reads what the user has picked or dropped. Of a folder, the core chooses the files that belong to the project.

use std::collections::{BTreeMap, BTreeSet};

use leptos::task::spawn_local;
use tela_core::{
    Blob, CandidatePaths, FolderAccess, FolderContents, FolderEntry, FolderOptions, LeftOut, LeftOutReason,
    PackageError, Source,
};
use tela_worker::{FileContent, UnpackedUpload, Upload, UploadPurpose, request};

use super::jobs::{JobResult, Jobs};
use super::project_storage::ProjectStorage;
use super::service;
use super::worker::Worker;
use crate::menu_item::MenuItem;
use crate::platform::file_picker::PendingPick;
use crate::platform::folder_tree::FolderTree;
use crate::platform::picked::{Picked, group_by_folder};
use crate::stores::notices::NoticeStore;
use crate::stores::popups::{Popup, PopupStore};
use crate::wording::list_names;

/// Paths with the contents of their files.
pub(super) type PickedContents = Vec<(String, Blob)>;

pub(super) fn upload_of(files: PickedContents) -> Upload {
    Upload::Files(files.into_iter().collect())
}

service! {
    pub struct UploadReader {
        notices: NoticeStore,
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
        storage: ProjectStorage,
    }
}

impl UploadReader {
    /// Pushes a job once the user has picked something. The queue is not held up while they choose.
    pub(super) fn when_picked(
        &'static self,
        pick: PendingPick,
        job: impl AsyncFnOnce(Vec<Picked>) -> JobResult + 'static,
    ) {
        spawn_local(async move {
            if let Some(picked) = pick.await {
                self.jobs.try_push(async move { job(picked).await });
            }
        });
    }

    /// Like [`Self::read_files`], but an archive that comes alone is marked for unpacking.
    pub(super) async fn read_upload(&self, picked: Vec<Picked>) -> JobResult<(Upload, Vec<LeftOut>)> {
        if let [only] = picked.as_slice()
            && only.is_archive()
        {
            let name = only.path.clone();
            let content = FileContent(only.read().await?);
            return Ok((Upload::Archive { name, content }, Vec::new()));
        }
        let (files, left_out) = self.read_files(picked).await?;
        Ok((upload_of(files), left_out))
    }

    /// Returns the files, and what was left out of their folders. An item that the user picked itself is never left out.
    pub(super) async fn read_files(&self, picked: Vec<Picked>) -> JobResult<(PickedContents, Vec<LeftOut>)> {
        let mut items = group_by_folder(picked);
        if !matches!(items.as_slice(), [only] if only.is_folder()) {
            return self.read_every_item(items).await;
        }
        let folder = items.remove(0);
        let name = folder.path.clone();
        let (mut files, left_out) = self
            .read_tree(&name, FolderTree::of_folder(folder), BTreeSet::new())
            .await?;
        for (path, _) in &mut files {
            *path = format!("{name}/{path}");
        }
        Ok((files, left_out))
    }

    /// Reads each item, even one that the rules for its folder would leave out.
    pub(super) async fn read_every_item(&self, items: Vec<Picked>) -> JobResult<(PickedContents, Vec<LeftOut>)> {
        if let [only] = items.as_slice()
            && !only.is_folder()
        {
            return Ok((vec![(only.path.clone(), only.read().await?)], Vec::new()));
        }
        let name = items.first().map_or("", Picked::top_name).to_owned();
        let included = items.iter().map(|item| item.path.clone()).collect();
        self.read_tree(&name, FolderTree::of_items(items), included).await
    }

    async fn read_tree(
        &self,
        name: &str,
        tree: FolderTree,
        included: BTreeSet<String>,
    ) -> JobResult<(PickedContents, Vec<LeftOut>)> {
        let options = FolderOptions {
            included,
            ..FolderOptions::default()
        };
        let contents = self.read_folder(&tree, &options).await;
        let contents = contents.map_err(|error| format!("`{name}` was not opened: {error}"))?;
        Ok((tree.whole_files(contents.files), contents.left_out))
    }

    pub(super) async fn read_folder(
        &self,
        tree: &FolderTree,
        options: &FolderOptions,
    ) -> Result<FolderContents, PackageError> {
        FolderContents::read(&BrowserFolder { reader: self, tree }, options).await
    }

    /// Decodes the files that are text. A YAML file that is not text is an error.
    pub(super) async fn decode(&self, files: PickedContents) -> JobResult<BTreeMap<String, Source>> {
        let files = files.into_iter().collect();
        Ok(self.worker.ask(request::Decode { files }).await??)
    }

    /// Decodes an upload. The contents of its binaries go to the storage, and are not in the result.
    pub(super) async fn unpack(&self, upload: Upload, purpose: UploadPurpose) -> JobResult<UnpackedUpload> {
        let mut unpacked = self.worker.ask(request::UnpackUpload { upload, purpose }).await??;
        self.storage.add_blobs(std::mem::take(&mut unpacked.blobs));
        Ok(unpacked)
    }

    /// Names the first few files that were left out, and offers the whole list.
    pub(super) fn report_left_out(&'static self, mut left_out: Vec<LeftOut>) {
        if left_out.is_empty() {
            return;
        }
        left_out.sort_by(|left, right| left.reason.cmp(&right.reason));
        let text = format!("Left out {}.", list_names(left_out.iter().map(|file| &file.path)));
        let has_unreadable = left_out
            .iter()
            .any(|file| matches!(file.reason, LeftOutReason::Unreadable(_)));

        let show_why = MenuItem::new("Show why", move || self.popups.open(Popup::LeftOut(left_out.clone())));
        if has_unreadable {
            self.notices.error_with_button(text, show_why);
        } else {
            self.notices.info_with_button(text, show_why);
        }
    }
}

/// Gives the core access to a picked folder.
struct BrowserFolder<'a> {
    reader: &'a UploadReader,
    tree: &'a FolderTree,
}

impl FolderAccess for BrowserFolder<'_> {
    async fn list(&self, folder: &str) -> Result<Vec<FolderEntry>, String> {
        self.tree.list(folder).await
    }

    async fn read(&self, paths: &[String]) -> Vec<Result<Vec<u8>, String>> {
        self.tree.read(paths).await
    }

    async fn named_paths(&self, files: Vec<(String, Vec<u8>)>) -> Result<Vec<CandidatePaths>, String> {
        let files = files.into_iter().collect();
        let reply = self.reader.worker.ask(request::NamedPaths { files }).await;
        self.reader
            .jobs
            .ok_or_report(reply)
            .ok_or("its TOSCA files could not be analysed".to_owned())?
    }
}
