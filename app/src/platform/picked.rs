//! One type for the three ways in which a browser hands over files and folders.

use std::collections::BTreeMap;

use futures::future::join_all;
use js_sys::{Array, Function, Promise, Reflect};
use tela_core::{Blob, DecodeError, FolderEntryKind, Package, PackageError, Source};
use tela_worker::browser::external_blob;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    File, FileSystemDirectoryEntry, FileSystemDirectoryHandle, FileSystemEntry, FileSystemFileEntry,
    FileSystemFileHandle, FileSystemHandle,
};

use super::{blob, error_message};

/// How many files the browser is asked for at once.
pub(super) const BATCH_SIZE: usize = 64;

/// A file or a folder that the user has picked or dropped.
#[derive(Clone)]
pub struct Picked {
    /// As much of its path as the browser tells.
    pub path: String,
    pub(super) content: PickedContent,
}

#[derive(Clone)]
pub(super) enum PickedContent {
    /// A file, or the reason why the browser withholds it.
    File(Result<File, String>),
    /// A folder from the File System Access API.
    Handle(FileSystemDirectoryHandle),
    /// A folder from a drop.
    Entry(FileSystemDirectoryEntry),
    /// A folder from an `<input>`, which gives all the files below it with their paths.
    Members(Vec<Picked>),
}

impl Picked {
    pub(super) async fn from_entry(entry: FileSystemEntry) -> Self {
        let path = entry.name();
        let content = if entry.is_file() {
            let entry: FileSystemFileEntry = entry.unchecked_into();
            let file = await_callback(|resolve, reject| entry.file_with_callback_and_callback(resolve, reject)).await;
            PickedContent::File(file.map(JsCast::unchecked_into))
        } else {
            PickedContent::Entry(entry.unchecked_into())
        };
        Self { path, content }
    }

    async fn from_handle(handle: FileSystemHandle) -> Self {
        let path = handle.name();
        let content = match handle.dyn_into::<FileSystemFileHandle>() {
            Ok(handle) => {
                let file = JsFuture::from(handle.get_file()).await;
                PickedContent::File(file.map(JsCast::unchecked_into).map_err(error_message))
            }
            Err(folder) => PickedContent::Handle(folder.unchecked_into()),
        };
        Self { path, content }
    }

    pub fn is_folder(&self) -> bool {
        self.content.kind() == FolderEntryKind::Folder
    }

    pub fn is_inside_folder(&self) -> bool {
        self.path.contains('/')
    }

    /// An archive inside a folder counts as an ordinary file of that folder.
    pub fn is_archive(&self) -> bool {
        !self.is_folder() && !self.is_inside_folder() && Package::is_archive(&self.path)
    }

    /// The first name of its path, such as `shop` for `shop/main.yaml`.
    pub fn top_name(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }

    /// The content of the file, unless that is over a size limit. It is read only if it may be text.
    pub async fn read(&self) -> Result<Blob, String> {
        let bytes = match self.content.kind() {
            FolderEntryKind::File(size) if Package::is_yaml(&self.path) && size > Source::MAX_BYTES as u64 => {
                Err(DecodeError::TooLarge.to_string())
            }
            FolderEntryKind::File(size) if size > Package::MAX_BYTES => Err(PackageError::TooLarge.to_string()),
            _ => match self.content.large_file(&self.path) {
                Some(blob) => Ok(blob),
                None => self.content.read(&self.path).await.map(Blob::from),
            },
        };
        bytes.map_err(|cause| format!("`{}` was not opened: {cause}", self.path))
    }
}

impl PickedContent {
    pub fn kind(&self) -> FolderEntryKind {
        match self {
            Self::File(file) => FolderEntryKind::File(file.as_ref().map_or(0, |file| file.size() as u64)),
            _ => FolderEntryKind::Folder,
        }
    }

    /// A file at a path, if it is too large to be text. Its content stays with the browser.
    pub fn large_file(&self, path: &str) -> Option<Blob> {
        match self {
            Self::File(Ok(file)) if !Package::may_be_text(path, file.size() as u64) => {
                Some(external_blob(file.clone().into()))
            }
            _ => None,
        }
    }

    /// Reads the file at a path, or only the start of a [large one](Self::large_file).
    pub async fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let Self::File(file) = self else {
            return Err("it is a folder".to_owned());
        };
        let mut content: web_sys::Blob = file.clone()?.into();
        if self.large_file(path).is_some() {
            content = content
                .slice_with_f64_and_f64(0.0, Package::INSPECTED_BYTES as f64)
                .map_err(error_message)?;
        }
        blob::read(&content).await
    }

    /// What lies directly in a folder. The path of each child is its name.
    pub async fn children(self) -> Result<Vec<Picked>, String> {
        match self {
            Self::File(_) => Ok(Vec::new()),
            Self::Members(members) => Ok(group_by_folder(members)),
            Self::Handle(folder) => children_of_handle(&folder).await.map_err(error_message),
            Self::Entry(folder) => children_of_entry(&folder).await,
        }
    }
}

/// Replaces the items that lie in folders by those folders: `a/x` and `a/y` become a folder `a` with `x` and `y`.
pub fn group_by_folder(items: Vec<Picked>) -> Vec<Picked> {
    let mut children = Vec::new();
    let mut folders: BTreeMap<String, Vec<Picked>> = BTreeMap::new();
    for Picked { path, content } in items {
        match path.split_once('/') {
            Some((folder, rest)) => {
                let path = rest.to_owned();
                folders
                    .entry(folder.to_owned())
                    .or_default()
                    .push(Picked { path, content });
            }
            None => children.push(Picked { path, content }),
        }
    }
    for (path, members) in folders {
        let content = PickedContent::Members(members);
        children.push(Picked { path, content });
    }
    children
}

async fn children_of_handle(folder: &FileSystemDirectoryHandle) -> Result<Vec<Picked>, JsValue> {
    let iterator = folder.values();
    let mut handles: Vec<FileSystemHandle> = Vec::new();
    while let Ok(handle) = Reflect::get(&JsFuture::from(iterator.next()?).await?, &"value".into())?.dyn_into() {
        handles.push(handle);
    }

    let mut children = Vec::new();
    for batch in handles.chunks(BATCH_SIZE) {
        children.extend(join_all(batch.iter().cloned().map(Picked::from_handle)).await);
    }
    Ok(children)
}

async fn children_of_entry(folder: &FileSystemDirectoryEntry) -> Result<Vec<Picked>, String> {
    let reader = folder.create_reader();
    let read_batch = |resolve: &Function, reject: &Function| {
        _ = reader.read_entries_with_callback_and_callback(resolve, reject);
    };
    let mut children = Vec::new();
    // The entries come in batches, the last of which is empty.
    loop {
        let batch = Array::from(&await_callback(&read_batch).await?).to_vec();
        if batch.is_empty() {
            return Ok(children);
        }
        children.extend(
            join_all(
                batch
                    .into_iter()
                    .map(|entry| Picked::from_entry(entry.unchecked_into())),
            )
            .await,
        );
    }
}

/// Awaits an API that takes one callback for success and one for failure.
async fn await_callback(start: impl Fn(&Function, &Function)) -> Result<JsValue, String> {
    let promise = Promise::new(&mut |resolve, reject| start(&resolve, &reject));
    JsFuture::from(promise).await.map_err(error_message)
}
