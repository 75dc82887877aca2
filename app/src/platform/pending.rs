//! Edits that had not been made when their page or their project was left. `localStorage` takes them at once.

use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use tela_core::{Edit, Fingerprint, Reach};
use web_sys::Storage;

use super::storage::{ProjectId, random_word};

const PREFIX: &str = "tela.pending.";

/// One file of one project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectFile {
    pub project: ProjectId,
    pub path: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PendingEdits {
    pub file: ProjectFile,
    /// The text that they were meant for, if that was still at hand.
    pub text: Option<Fingerprint>,
    /// False while the tab that stored them is only hidden, and may still make them.
    pub is_abandoned: bool,
    pub edits: Vec<(Edit, Reach)>,
}

/// Keys sort by the time at which they were made.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(String);

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// None if the browser refuses.
pub fn store(edits: &PendingEdits) -> Option<Key> {
    let storage = storage()?;
    // Several may be stored within a millisecond.
    let key = format!(
        "{PREFIX}{}.{:06}.{}",
        js_sys::Date::now(),
        storage.length().ok()?,
        random_word()
    );
    storage.set_item(&key, &serde_json::to_string(edits).ok()?).ok()?;
    Some(Key(key))
}

pub fn remove(key: &Key) {
    _ = storage().map(|storage| storage.remove_item(&key.0));
}

pub fn remove_all(project: &ProjectId) {
    for (key, _) in stored(project) {
        remove(&key);
    }
}

/// Those of a project, the oldest first.
pub fn stored(project: &ProjectId) -> Vec<(Key, PendingEdits)> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?);
    let read = |key: String| {
        let edits: PendingEdits = serde_json::from_str(&storage.get_item(&key).ok()??).ok()?;
        (edits.file.project == *project).then_some((Key(key), edits))
    };
    let mut all = Vec::from_iter(keys.filter(|key| key.starts_with(PREFIX)).filter_map(read));
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}
