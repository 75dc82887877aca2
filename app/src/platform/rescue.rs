//! What must be written at once, because the page is about to end. IndexedDB would be too late; `localStorage` is not.

use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use tela_core::Design;
use web_sys::Storage;

use super::storage::{ProjectId, Stamp, Unsaved};

const UNSAVED: &str = "tela.unsaved.";
const CRASHED: &str = "tela.crashed";

/// The designs are in their stored form.
#[derive(Serialize, Deserialize)]
struct Record {
    id: ProjectId,
    stamp: Stamp,
    design: String,
    #[serde(default)]
    replaced: Vec<String>,
}

/// An edit that another tab had no time to save.
pub struct Entry {
    pub id: ProjectId,
    pub stamp: Stamp,
    pub unsaved: Unsaved,
    key: String,
}

impl Entry {
    pub fn remove(&self) {
        _ = storage().map(|storage| storage.remove_item(&self.key));
    }
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// Each tab has a key of its own, so that none overwrites or removes what another has left.
fn key(id: &ProjectId, writer: &str) -> String {
    format!("{UNSAVED}{id}.{writer}")
}

/// Leaves an edit for another tab, or the next visit, to save.
pub fn leave(id: &ProjectId, stamp: Stamp, unsaved: &Unsaved) {
    let Some(storage) = storage() else { return };
    let key = key(id, &stamp.writer);
    let replaced = unsaved.replaced.iter().map(Design::store).collect();
    let mut record = Record {
        id: id.clone(),
        stamp,
        design: unsaved.design.store(),
        replaced,
    };
    let write = |record: &Record| serde_json::to_string(record).is_ok_and(|text| storage.set_item(&key, &text).is_ok());
    if !write(&record) {
        // There may still be room for the design alone.
        record.replaced.clear();
        write(&record);
    }
}

/// Takes back what a tab left as it was hidden, once it has come back and saved that itself.
pub fn withdraw(id: &ProjectId, writer: &str) {
    _ = storage().map(|storage| storage.remove_item(&key(id, writer)));
}

/// All that tabs other than `writer` have left.
pub fn left_by_others(writer: &str) -> Vec<Entry> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?);
    let restore = |stored: &String| Design::restore(stored.as_bytes()).ok();
    let read = |key: String| {
        let Record {
            id,
            stamp,
            design,
            replaced,
        } = serde_json::from_str(&storage.get_item(&key).ok()??).ok()?;
        let replaced = replaced.iter().filter_map(restore).collect();
        Some(Entry {
            id,
            stamp,
            unsaved: Unsaved {
                design: restore(&design)?,
                is_edit: true,
                replaced,
            },
            key,
        })
    };
    keys.filter(|key| key.starts_with(UNSAVED) && !key.ends_with(writer))
        .filter_map(read)
        .collect()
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
