//! Files from a picker or a drop, and downloads.

use futures::channel::oneshot;
use gloo_file::{Blob, ObjectUrl};
use js_sys::Reflect;
use leptos::prelude::{document, set_timeout};
use tela_core::{DecodeError, EntryKind, Package, PackageError, Source};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileList, FileSystemEntry, HtmlElement, HtmlInputElement};

use super::tree::Item;

/// A file or a folder that the user has handed over, with as much of its path as the browser tells.
#[derive(Clone)]
pub struct Offered {
    pub path: String,
    pub(super) item: Item,
}

impl Offered {
    pub fn is_folder(&self) -> bool {
        self.item.kind() == EntryKind::Folder
    }

    /// One that lies in a folder is only a file of that folder.
    pub fn is_archive(&self) -> bool {
        !self.is_folder() && !self.path.contains('/') && Package::is_archive(&self.path)
    }

    /// Nothing is read of a file that is past a limit.
    pub async fn bytes(&self) -> Result<Vec<u8>, String> {
        let bytes = match self.item.kind() {
            EntryKind::File(size) if Package::is_yaml(&self.path) && size > Source::LIMIT as u64 => {
                Err(DecodeError::TooLarge.to_string())
            }
            EntryKind::File(size) if size > Package::MOST_BYTES => Err(PackageError::TooLarge.to_string()),
            _ => self.item.bytes().await,
        };
        bytes.map_err(|cause| format!("`{}` was not opened: {cause}", self.path))
    }
}

pub async fn read(blob: &web_sys::Blob) -> Result<Vec<u8>, String> {
    let buffer = JsFuture::from(blob.array_buffer()).await.map_err(super::cause)?;
    Ok(js_sys::Uint8Array::new(&buffer).to_vec())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picking {
    Files,
    Folder,
}

/// Opens the browser's picker at once, while the click still counts. The future gives None if it is cancelled.
pub fn pick(picking: Picking) -> impl Future<Output = Option<Vec<Offered>>> {
    let (sender, receiver) = oneshot::channel();
    let input = document()
        .create_element("input")
        .ok()
        .map(JsCast::unchecked_into::<HtmlInputElement>);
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
        input?
            .files()
            .filter(|files| files.length() > 0)
            .map(|files| listed(Some(files)))
    }
}

fn listed(list: Option<FileList>) -> Vec<Offered> {
    let files = list
        .iter()
        .flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    let offer = |file: File| {
        let in_folder = Reflect::get(&file, &"webkitRelativePath".into())
            .ok()
            .and_then(|path| path.as_string());
        Offered {
            path: in_folder.filter(|path| !path.is_empty()).unwrap_or(file.name()),
            item: Item::File(Ok(file)),
        }
    };
    files.map(offer).collect()
}

/// The files and folders of a drop. The transfer is read at once, since it is emptied after the event.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Vec<Offered>> + use<> {
    let items = transfer.items();
    let entries: Vec<FileSystemEntry> = (0..items.length())
        .filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?)
        .collect();
    let mut offered = if entries.is_empty() {
        listed(transfer.files())
    } else {
        Vec::new()
    };
    async move {
        for entry in entries {
            offered.push(Item::of_entry(entry).await);
        }
        offered
    }
}

pub fn blob(bytes: &[u8]) -> web_sys::Blob {
    // A browser would add an ending to a file that it takes for plain text.
    Blob::new_with_options(bytes, Some("application/octet-stream")).into()
}

pub fn download(name: &str, content: web_sys::Blob) {
    let url = ObjectUrl::from(Blob::from(content));
    let Ok(link) = document().create_element("a") else {
        return;
    };
    _ = link
        .set_attribute("href", &url)
        .and(link.set_attribute("download", name));
    link.unchecked_into::<HtmlElement>().click();
    // The browser reads the URL some time after the click.
    set_timeout(move || drop(url), std::time::Duration::from_secs(60));
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
