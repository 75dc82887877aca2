//! Files from a picker or a drop, and downloads.

use futures::channel::oneshot;
use gloo_file::{Blob, ObjectUrl};
use js_sys::{Array, Function, Promise, Reflect};
use leptos::prelude::{document, set_timeout};
use tela_core::{DecodeError, Source};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, HtmlElement,
    HtmlInputElement,
};

/// A file that the user has handed over, with as much of its path as the browser tells.
pub struct Offered {
    pub path: String,
    file: File,
}

impl Offered {
    /// Of a folder's files, only YAML and scripts that are not hidden are taken.
    fn is_wanted(&self) -> bool {
        let is_text = has_ending(&self.path, &["yaml", "yml"]) || is_script(&self.path);
        !self.path.contains('/') || (is_text && !self.path.contains("/."))
    }

    pub async fn read(self) -> Result<(String, Source), String> {
        let Self { path, file } = self;
        let failed = |cause: &dyn std::fmt::Display| format!("`{path}` was not opened: {cause}.");
        if has_ending(&path, &["zip", "csar", "tar", "tgz", "gz"]) {
            return Err(failed(&"it is an archive; unpack it and open its folder"));
        }
        if file.size() > Source::LIMIT as f64 {
            return Err(failed(&DecodeError::TooLarge));
        }
        let bytes =
            gloo_file::futures::read_as_bytes(&gloo_file::File::from(file)).await.map_err(|error| failed(&error))?;
        let source = Source::decode(&bytes).map_err(|error| failed(&error))?;
        Ok((path, source))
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
    files.map(offer).filter(Offered::is_wanted).collect()
}

/// The files of a drop, with those in its folders. The transfer is read at once, since it is emptied after the event.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Vec<Offered>> + use<> {
    let items = transfer.items();
    let mut entries: Vec<FileSystemEntry> =
        (0..items.length()).filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?).collect();
    let mut offered = if entries.is_empty() { listed(transfer.files()) } else { Vec::new() };
    async move {
        while let Some(entry) = entries.pop() {
            if entry.is_file() {
                let path = entry.full_path().trim_start_matches('/').to_owned();
                let entry: FileSystemFileEntry = entry.unchecked_into();
                let file = called_back(|done, failed| entry.file_with_callback_and_callback(done, failed)).await;
                offered
                    .extend(file.map(|file| Offered { path, file: file.unchecked_into() }).filter(Offered::is_wanted));
            } else if !entry.name().starts_with('.') {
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

pub fn download(name: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new_with_options(bytes, Some("application/yaml")));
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

pub fn is_script(path: &str) -> bool {
    has_ending(path, &["sh", "bash", "py", "rb", "pl", "ps1", "bat", "cmd", "sql", "pp", "tf", "j2", "proto"])
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}
