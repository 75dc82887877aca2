//! What a page that is about to end must write at once. IndexedDB would be too late, so this uses `localStorage`.

use serde::{Deserialize, Serialize};
use tela_core::Design;

use super::database::{ProjectId, SaveStamp, UnsavedDesign};
use super::web_storage::WebStorage;

const UNSAVED_PREFIX: &str = "tela.unsaved.";
const CRASHED_KEY: &str = "tela.crashed";

/// An edit that a tab has had no time to save. Another tab, or the next visit, saves it.
pub struct RescuedEdit {
    pub id: ProjectId,
    pub stamp: SaveStamp,
    pub unsaved: UnsavedDesign,
}

/// The JSON of a [`RescuedEdit`]. The designs are in their stored form.
#[derive(Serialize, Deserialize)]
struct Record {
    id: ProjectId,
    stamp: SaveStamp,
    design: String,
    #[serde(default)]
    replaced: Vec<String>,
}

/// The key under which a [`RescuedEdit`] was found.
pub struct RescueKey(String);

impl RescueKey {
    /// Each tab has a key of its own, so that no tab overwrites or removes what another has left.
    pub fn new(id: &ProjectId, tab_id: &str) -> Self {
        Self(format!("{UNSAVED_PREFIX}{id}.{tab_id}"))
    }

    /// Removes the rescued edit, once it has been saved properly.
    pub fn remove(&self) {
        WebStorage::Local.remove(&self.0);
    }
}

impl RescuedEdit {
    pub fn store(&self) {
        let key = RescueKey::new(&self.id, &self.stamp.writer).0;
        let mut record = Record {
            id: self.id.clone(),
            stamp: self.stamp.clone(),
            design: self.unsaved.design.store(),
            replaced: self.unsaved.replaced.iter().map(Design::store).collect(),
        };
        if !WebStorage::Local.set_json(&key, &record) {
            // There may still be room for the design alone.
            record.replaced.clear();
            WebStorage::Local.set_json(&key, &record);
        }
    }

    fn load(key: &str) -> Option<Self> {
        let record: Record = WebStorage::Local.get_json(key)?;
        let restore = |stored: &String| Design::restore(stored.as_bytes()).ok();
        let unsaved = UnsavedDesign {
            design: restore(&record.design)?,
            is_edit: true,
            replaced: record.replaced.iter().filter_map(restore).collect(),
        };
        Some(Self {
            id: record.id,
            stamp: record.stamp,
            unsaved,
        })
    }
}

/// The edits that all tabs but the given one have left.
pub fn left_by_other_tabs(tab_id: &str) -> Vec<(RescueKey, RescuedEdit)> {
    let mut edits = Vec::new();
    for key in WebStorage::Local.keys_with_prefix(UNSAVED_PREFIX) {
        if !key.ends_with(tab_id)
            && let Some(edit) = RescuedEdit::load(&key)
        {
            edits.push((RescueKey(key), edit));
        }
    }
    edits
}

pub(super) fn record_crash(id: &ProjectId) {
    WebStorage::Local.set(CRASHED_KEY, &id.to_string());
}

/// The project that was open when the page last crashed. Reading the record removes it.
pub fn take_crashed_project() -> Option<ProjectId> {
    let id = WebStorage::Local.get(CRASHED_KEY)?;
    WebStorage::Local.remove(CRASHED_KEY);
    Some(id.into())
}
