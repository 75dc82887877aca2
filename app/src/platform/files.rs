//! Files from a picker or a drop, and downloads.

use futures::channel::oneshot;
use gloo_file::{Blob, ObjectUrl};
use js_sys::{Array, Function, Promise, Reflect};
use leptos::prelude::{document, set_timeout};
use tela_core::{DecodeError, Package, PackageError, Source};
use tela_worker::{Delivery, RawFiles};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, HtmlElement,
    HtmlInputElement,
};

/// A file that the user has handed over, with as much of its path as the browser tells.
pub struct Offered {
    pub path: String,
    pub(super) file: File,
}

/// Whether a file or a folder of this name is left where it is.
pub(super) fn is_private(name: &str) -> bool {
    matches!(name, ".git" | ".DS_Store")
}

impl Offered {
    async fn bytes(&self) -> Result<Vec<u8>, String> {
        read(&self.file.clone().into()).await.map_err(|cause| format!("`{}` was not opened: {cause}", self.path))
    }
}

pub async fn read(blob: &web_sys::Blob) -> Result<Vec<u8>, String> {
    let buffer = JsFuture::from(blob.array_buffer()).await.map_err(super::cause)?;
    Ok(js_sys::Uint8Array::new(&buffer).to_vec())
}

/// Nothing is read of files that are past a limit.
fn check_limits(offered: &[Offered]) -> Result<(), String> {
    let bytes: f64 = offered.iter().map(|own| own.file.size()).sum();
    match offered {
        [only] if Package::is_yaml(&only.path) && bytes > Source::LIMIT as f64 => {
            Err(format!("`{}` was not opened: {}", only.path, DecodeError::TooLarge))
        }
        [first, ..] if bytes > Package::MOST_BYTES as f64 || offered.len() > Package::MOST_FILES => {
            let name = first.path.split('/').next().unwrap_or_default();
            Err(format!("`{name}` was not opened: {}", PackageError::TooLarge))
        }
        _ => Ok(()),
    }
}

/// What could be read of some files.
pub struct Readable<T> {
    pub read: T,
    /// The paths of the others.
    pub unread: Vec<String>,
}

/// One file that cannot be read, such as a link that leads nowhere, does not keep the others from opening.
pub async fn contents(offered: &[Offered]) -> Result<Readable<RawFiles>, String> {
    check_limits(offered)?;
    let (mut read, mut unread) = (Vec::new(), Vec::new());
    for batch in offered.chunks(64) {
        let results = futures::future::join_all(batch.iter().map(Offered::bytes)).await;
        for (file, result) in batch.iter().zip(results) {
            match result {
                Ok(bytes) => read.push((file.path.clone(), bytes)),
                Err(cause) if offered.len() == 1 => return Err(cause),
                Err(_) => unread.push(file.path.clone()),
            }
        }
    }
    Ok(Readable { read: read.into_iter().collect(), unread })
}

/// An archive that comes alone is to be unpacked, if `unpacks`.
pub async fn delivery(offered: &[Offered], unpacks: bool) -> Result<Readable<Delivery>, String> {
    match offered {
        [only] if unpacks && Package::is_archive(&only.path) => {
            check_limits(offered)?;
            let archive = Delivery::Archive { name: file_name(&only.path).to_owned(), bytes: only.bytes().await? };
            Ok(Readable { read: archive, unread: Vec::new() })
        }
        _ => contents(offered).await.map(|Readable { read, unread }| Readable { read: Delivery::Files(read), unread }),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picking {
    Files,
    Folder,
}

/// Opens the browser's picker at once, while the click still counts. The future gives None if it is cancelled.
pub fn pick(picking: Picking) -> impl Future<Output = Option<Vec<Offered>>> {
    let (sender, receiver) = oneshot::channel();
    let input = document().create_element("input").ok().map(JsCast::unchecked_into::<HtmlInputElement>);
    if let Some(input) = &input {
        input.set_type("file");
        input.set_multiple(true);
        input.set_webkitdirectory(picking == Picking::Folder);
        let done = Closure::once_into_js(move || sender.send(()).is_ok());
        for event in ["change", "cancel"] {
            _ = input.add_event_listener_with_callback(event, done.unchecked_ref());
        }
        input.click();
    }
    async move {
        _ = receiver.await;
        input?.files().filter(|files| files.length() > 0).map(|files| listed(Some(files)))
    }
}

fn listed(list: Option<FileList>) -> Vec<Offered> {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    let offer = |file: File| {
        let in_folder = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        Offered { path: in_folder.filter(|path| !path.is_empty()).unwrap_or(file.name()), file }
    };
    files.map(offer).filter(|own| !own.path.split('/').any(is_private)).collect()
}

/// The files of a drop, with those in its folders. The transfer is read at once, since it is emptied after the event.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Vec<Offered>> + use<> {
    let items = transfer.items();
    let mut entries: Vec<FileSystemEntry> =
        (0..items.length()).filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?).collect();
    let mut offered = if entries.is_empty() { listed(transfer.files()) } else { Vec::new() };
    async move {
        while let Some(entry) = entries.pop().filter(|_| offered.len() <= Package::MOST_FILES) {
            if is_private(&entry.name()) {
                continue;
            }
            if entry.is_file() {
                let path = entry.full_path().trim_start_matches('/').to_owned();
                let entry: FileSystemFileEntry = entry.unchecked_into();
                let file = called_back(|done, failed| entry.file_with_callback_and_callback(done, failed)).await;
                offered.extend(file.map(|file| Offered { path, file: file.unchecked_into() }));
            } else {
                // A folder's entries come in batches, the last of which is empty.
                let reader = entry.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
                let next =
                    || called_back(|done, failed| _ = reader.read_entries_with_callback_and_callback(done, failed));
                while let Some(batch) = next().await.map(|batch| Array::from(&batch)).filter(|batch| batch.length() > 0)
                {
                    entries.extend(batch.iter().map(JsCast::unchecked_into));
                }
            }
        }
        offered
    }
}

async fn called_back(start: impl Fn(&Function, &Function)) -> Option<JsValue> {
    JsFuture::from(Promise::new(&mut |done, failed| start(&done, &failed))).await.ok()
}

pub fn blob(bytes: &[u8]) -> web_sys::Blob {
    // A browser would add an ending to a file that it takes for plain text.
    Blob::new_with_options(bytes, Some("application/octet-stream")).into()
}

pub fn download(name: &str, content: web_sys::Blob) {
    let url = ObjectUrl::from(Blob::from(content));
    let Ok(link) = document().create_element("a") else { return };
    _ = link.set_attribute("href", &url).and(link.set_attribute("download", name));
    link.unchecked_into::<HtmlElement>().click();
    // The browser reads the URL some time after the click.
    set_timeout(move || drop(url), std::time::Duration::from_secs(60));
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
