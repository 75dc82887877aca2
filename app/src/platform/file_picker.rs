//! Gets files and folders from the browser's picker, or from a drop.

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use js_sys::Reflect;
use leptos::prelude::document;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, File, FileList, FileSystemEntry, HtmlInputElement};

use super::picked::{Picked, PickedContent};

/// The items that the user is choosing. It gives `None` if they cancel.
pub type PendingPick = LocalBoxFuture<'static, Option<Vec<Picked>>>;

/// What a picker lets the user choose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PickerKind {
    Files,
    Folder,
}

/// Opens the picker at once, since the browser allows that only while it handles a click or a key.
pub fn pick(kind: PickerKind) -> PendingPick {
    let Ok(input) = document().create_element("input") else {
        return async { None }.boxed_local();
    };
    let input: HtmlInputElement = input.unchecked_into();
    input.set_type("file");
    input.set_multiple(true);
    input.set_webkitdirectory(kind == PickerKind::Folder);

    let (sender, closed) = oneshot::channel();
    let on_close = Closure::once_into_js(move || sender.send(()).is_ok());
    for event in ["change", "cancel"] {
        _ = input.add_event_listener_with_callback(event, on_close.unchecked_ref());
    }
    input.click();

    async move {
        _ = closed.await;
        Some(from_file_list(input.files())).filter(|picked| !picked.is_empty())
    }
    .boxed_local()
}

/// The files and folders of a drop or a paste. The transfer is read at once, since it is emptied after the event.
pub fn dropped(transfer: &DataTransfer) -> PendingPick {
    let items = transfer.items();
    let entries: Vec<FileSystemEntry> = (0..items.length())
        .filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?)
        .collect();
    let mut picked = if entries.is_empty() {
        from_file_list(transfer.files())
    } else {
        Vec::new()
    };
    async move {
        for entry in entries {
            picked.push(Picked::from_entry(entry).await);
        }
        Some(picked)
    }
    .boxed_local()
}

fn from_file_list(list: Option<FileList>) -> Vec<Picked> {
    let Some(list) = list else { return Vec::new() };
    (0..list.length())
        .filter_map(|index| list.get(index))
        .map(from_file)
        .collect()
}

fn from_file(file: File) -> Picked {
    let path_in_folder = Reflect::get(&file, &"webkitRelativePath".into())
        .ok()
        .and_then(|path| path.as_string());
    Picked {
        path: path_in_folder.filter(|path| !path.is_empty()).unwrap_or(file.name()),
        content: PickedContent::File(Ok(file)),
    }
}
