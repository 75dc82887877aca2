//! Wraps the browser's APIs. Nothing here knows the stores or what is on the screen.
//!
//! - Storage: `database` (IndexedDB), and on top of `web_storage` the `bookmark`, `rescue`, `pending_edits` and `site`.
//! - Files: `file_picker` and `folder` give `picked` items, which `folder_tree` reads. `blob` reads and downloads bytes.
//! - The rest wrap one API each.

pub mod blob;
pub mod bookmark;
pub mod clipboard;
pub mod clock;
pub mod code_editor;
pub mod crash;
pub mod database;
pub mod file_picker;
pub mod focus;
pub mod folder;
pub mod folder_tree;
pub mod host_editor;
pub mod network;
pub mod page;
pub mod pending_edits;
pub mod picked;
pub mod png;
pub mod rescue;
pub mod site;
mod web_storage;
pub mod worker;

use wasm_bindgen::{JsCast, JsValue};

/// The message of a JavaScript exception, as a clause without a full stop.
fn error_message(thrown: JsValue) -> String {
    match thrown.dyn_ref::<js_sys::Error>() {
        Some(error) => String::from(error.message()).trim_end_matches('.').to_owned(),
        None => "the browser refused".to_owned(),
    }
}

/// Sixteen random hexadecimal digits.
pub fn random_id() -> String {
    let half = || (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
    format!("{:08x}{:08x}", half(), half())
}
