//! What must be written at once, because the page is about to end. IndexedDB would be too late; `localStorage` is not.

use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use tela_core::Design;
use web_sys::Storage;

use super::storage::{ProjectId, Stamp};

const UNSAVED: &str = "tela.unsaved.";
const CRASHED: &str = "tela.crashed";

#[derive(Serialize, Deserialize)]
struct Unsaved {
    id: ProjectId,
    stamp: Stamp,
    /// In its stored form.
    design: String,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// Leaves a design for the next visit to save.
pub fn leave(id: &ProjectId, stamp: Stamp, design: &Design) {
    let unsaved = serde_json::to_string(&Unsaved { id: id.clone(), stamp, design: design.store() });
    _ = storage().zip(unsaved.ok()).map(|(storage, unsaved)| storage.set_item(&format!("{UNSAVED}{id}"), &unsaved));
}

pub fn forget(id: &ProjectId) {
    _ = storage().map(|storage| storage.remove_item(&format!("{UNSAVED}{id}")));
}

/// All that earlier visits have left.
pub fn left() -> Vec<(ProjectId, Stamp, Design)> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?);
    let read = |key: String| {
        let Unsaved { id, stamp, design } = serde_json::from_str(&storage.get_item(&key).ok()??).ok()?;
        Some((id, stamp, Design::restore(design.as_bytes()).ok()?))
    };
    keys.filter(|key| key.starts_with(UNSAVED)).filter_map(read).collect()
}

pub(super) fn note_crash(id: &ProjectId) {
    _ = storage().map(|storage| storage.set_item(CRASHED, &id.to_string()));
}

/// The project that was open when the page last crashed. It is told only once.
pub fn take_crashed() -> Option<ProjectId> {
    let id = storage()?.get_item(CRASHED).ok()??;
    _ = storage()?.remove_item(CRASHED);
    Some(id.into())
}
