//! Where a tab was in its project, kept in `sessionStorage` for as long as a reload takes.

use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use tela_core::Design;
use tela_worker::Visit;
use web_sys::Storage;

use super::storage::ProjectId;

const KEY: &str = "tela.bookmark";

#[derive(Serialize, Deserialize)]
pub struct Bookmark {
    pub project: ProjectId,
    pub trail: Vec<Visit>,
    /// The project as it was when it was opened.
    pub opened: Option<OtherVersion>,
    /// What it is compared with, and the title of that.
    pub baseline: Option<(String, OtherVersion)>,
    pub is_baseline_newer: bool,
}

/// A version of a project, without the texts that the present one has too. The storage holds only a few megabytes.
#[derive(Serialize, Deserialize)]
pub struct OtherVersion {
    /// In its stored form.
    design: String,
    unchanged: Vec<String>,
}

impl OtherVersion {
    pub fn new(mut other: Design, present: &Design) -> Self {
        let mut unchanged = Vec::new();
        for (path, source) in &mut other.files {
            if present.files.get(path) == Some(source) {
                *source = "".into();
                unchanged.push(path.clone());
            }
        }
        Self {
            design: other.store(),
            unchanged,
        }
    }

    pub fn restore(self, present: &Design) -> Option<Design> {
        let mut design = Design::restore(self.design.as_bytes()).ok()?;
        for path in self.unchanged {
            let source = present.files.get(&path)?.clone();
            design.files.insert(path, source);
        }
        Some(design)
    }
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}

impl Bookmark {
    pub fn keep(self) {
        let write = |bookmark: &Self| storage()?.set_item(KEY, &serde_json::to_string(bookmark).ok()?).ok();
        if write(&self).is_none() {
            // There may still be room for the trail.
            write(&Self {
                opened: None,
                baseline: None,
                ..self
            });
        }
    }

    /// It is given only once.
    pub fn take() -> Option<Self> {
        let text = storage()?.get_item(KEY).ok()??;
        _ = storage()?.remove_item(KEY);
        serde_json::from_str(&text).ok()
    }
}
