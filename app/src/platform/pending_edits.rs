//! Edits that had not been applied when their page was closed or their file was left. They go into `localStorage`,
//! which writes at once.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tela_core::{Edit, Fingerprint, Reach};

use super::database::ProjectId;
use super::web_storage::WebStorage;
use super::{clock, random_id};

const KEY_PREFIX: &str = "tela.pending.";

/// One file of one project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectFile {
    pub project: ProjectId,
    pub path: String,
}

/// Consecutive edits of one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PendingEdits<Edits = Vec<(Edit, Reach)>> {
    pub file: ProjectFile,
    /// The fingerprint of the text that the edits were meant for. It is known only if the file was still open.
    pub text: Option<Fingerprint>,
    /// False while the tab that stored the edits is only hidden, and may still apply them.
    pub is_abandoned: bool,
    pub edits: Edits,
}

/// Pending edits that are still JSON. The worker reads that, since the code for it would lengthen every first visit.
pub type StoredEdits = PendingEdits<Box<RawValue>>;

/// The key of stored edits. Keys sort by the time at which they were made.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PendingKey(String);

/// Returns `None` if the browser refuses.
pub fn store(edits: &PendingEdits) -> Option<PendingKey> {
    // The count orders keys that are made within one millisecond.
    let count = WebStorage::Local.keys_with_prefix("").len();
    let key = format!("{KEY_PREFIX}{}.{count:06}.{}", clock::now(), random_id());
    WebStorage::Local.set_json(&key, edits).then_some(PendingKey(key))
}

pub fn remove(key: &PendingKey) {
    WebStorage::Local.remove(&key.0);
}

pub fn exists(key: &PendingKey) -> bool {
    WebStorage::Local.get(&key.0).is_some()
}

pub fn remove_all(project: &ProjectId) {
    for (key, _) in load(project) {
        remove(&key);
    }
}

/// The stored edits of a project, the oldest first.
pub fn load(project: &ProjectId) -> Vec<(PendingKey, StoredEdits)> {
    let mut keys = WebStorage::Local.keys_with_prefix(KEY_PREFIX);
    keys.sort_unstable();
    let read = |key: String| {
        let edits: StoredEdits = WebStorage::Local.get_json(&key)?;
        (edits.file.project == *project).then_some((PendingKey(key), edits))
    };
    keys.into_iter().filter_map(read).collect()
}
