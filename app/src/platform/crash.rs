//! The last screen of a page that has panicked. It is built by hand, since the framework may be what failed.

use std::cell::RefCell;

use leptos::prelude::document;
use tela_core::Design;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlDialogElement, Url};

use super::storage::{ProjectId, Stamp, Unsaved};
use super::{files, rescue};

const MOST_FILES: usize = 500;

thread_local! {
    static OPEN: RefCell<Option<(ProjectId, Design)>> = const { RefCell::new(None) };
    static UNSAVED: RefCell<Vec<(ProjectId, Stamp, Unsaved)>> = const { RefCell::new(Vec::new()) };
}

pub fn catch_panics() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        give_up(&panic.to_string());
    }));
}

/// Says what to offer if the page fails.
pub fn hold(id: ProjectId, design: Design) {
    OPEN.set(Some((id, design)));
}

/// Says what to leave for the next visit to save if the page fails.
pub fn hold_unsaved(edits: Vec<(ProjectId, Stamp, Unsaved)>) {
    UNSAVED.set(edits);
}

pub fn give_up(cause: &str) {
    let Some((id, design)) = OPEN.take() else { return };
    rescue::note_crash(&id);
    for (id, stamp, unsaved) in UNSAVED.take() {
        rescue::leave(&id, stamp, &unsaved);
    }
    _ = offer(&design, cause);
}

fn offer(design: &Design, cause: &str) -> Result<(), JsValue> {
    let add = |parent: &Element, tag: &str, text: &str| {
        let child = document().create_element(tag)?;
        child.set_text_content(Some(text));
        parent.append_child(&child).map(|_| child)
    };
    let body = document().body().ok_or(JsValue::NULL)?;
    body.set_text_content(None);
    let dialog = add(&body, "dialog", "")?;
    dialog.set_class_name("sheet crash");
    let sheet = add(&dialog, "div", "")?;
    add(&sheet, "h2", "Tela has stopped")?;
    add(
        &sheet,
        "p",
        "Your text is safe. Download it here, then reload the page.",
    )?;
    let list = add(&sheet, "ul", "")?;
    let others = design.files.iter().filter(|(path, _)| **path != design.entry);
    for (path, source) in design
        .files
        .get_key_value(&design.entry)
        .into_iter()
        .chain(others)
        .take(MOST_FILES)
    {
        let link = add(&add(&list, "li", "")?, "a", path)?;
        link.set_attribute(
            "href",
            &Url::create_object_url_with_blob(&files::blob(&source.encode()))?,
        )?;
        link.set_attribute("download", files::file_name(path))?;
    }
    add(&sheet, "code", cause)?;
    dialog.unchecked_into::<HtmlDialogElement>().show();
    Ok(())
}
