//! The last screen of a page that has panicked.
//!
//! After a panic neither Leptos nor the stores can be trusted. So the screen is built with plain DOM calls, and this
//! module is told beforehand what it will have to rescue.

use std::cell::RefCell;

use leptos::prelude::document;
use tela_core::Design;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlDialogElement, Url};

use super::blob;
use super::database::ProjectId;
use super::rescue::{self, RescuedEdit};
use crate::wording::file_name;

const MAX_FILES: usize = 500;

thread_local! {
    static OPEN_PROJECT: RefCell<Option<(ProjectId, Design)>> = const { RefCell::new(None) };
    static UNSAVED_EDITS: RefCell<Vec<RescuedEdit>> = const { RefCell::new(Vec::new()) };
}

pub fn install_panic_hook() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        show_crash_screen(&panic.to_string());
    }));
}

/// Sets the project whose files the crash screen offers for download.
pub fn set_open_project(id: ProjectId, design: Design) {
    OPEN_PROJECT.set(Some((id, design)));
}

/// Sets the edits that a crash leaves for the next visit to save.
pub fn set_unsaved_edits(edits: Vec<RescuedEdit>) {
    UNSAVED_EDITS.set(edits);
}

/// Rescues the unsaved edits, and replaces the page with a list of the project's files.
pub fn show_crash_screen(cause: &str) {
    let Some((id, design)) = OPEN_PROJECT.take() else {
        return;
    };
    rescue::record_crash(&id);
    for edit in UNSAVED_EDITS.take() {
        edit.store();
    }
    _ = build_screen(&design, cause);
}

fn build_screen(design: &Design, cause: &str) -> Result<(), JsValue> {
    let body = document().body().ok_or(JsValue::NULL)?;
    body.set_text_content(None);
    let dialog = append(&body, "dialog", "")?;
    dialog.set_class_name("sheet crash");
    let sheet = append(&dialog, "div", "")?;
    append(&sheet, "h2", "Tela has stopped")?;
    append(
        &sheet,
        "p",
        "Your text is safe. Download it here, then reload the page.",
    )?;

    let list = append(&sheet, "ul", "")?;
    let open_file = design.contents.texts.get_key_value(&design.entry);
    let other_files = design.contents.texts.iter().filter(|(path, _)| **path != design.entry);
    for (path, source) in open_file.into_iter().chain(other_files).take(MAX_FILES) {
        let link = append(&append(&list, "li", "")?, "a", path)?;
        link.set_attribute(
            "href",
            &Url::create_object_url_with_blob(&blob::from_bytes(&source.encode()))?,
        )?;
        link.set_attribute("download", file_name(path))?;
    }

    append(&sheet, "code", cause)?;
    dialog.unchecked_into::<HtmlDialogElement>().show();
    Ok(())
}

fn append(parent: &Element, tag: &str, text: &str) -> Result<Element, JsValue> {
    let child = document().create_element(tag)?;
    child.set_text_content(Some(text));
    parent.append_child(&child)?;
    Ok(child)
}
