//! Where a tab was in its project. It is kept in `sessionStorage` for as long as a reload takes.

use serde::{Deserialize, Serialize};
use tela_core::{Design, SubstitutionStep};

use super::database::ProjectId;
use super::web_storage::WebStorage;

const KEY: &str = "tela.bookmark";

/// What a reload keeps besides the project itself.
#[derive(Serialize, Deserialize)]
pub struct Bookmark {
    pub project: ProjectId,
    pub substitution_path: Vec<SubstitutionStep>,
    /// The project as it was when it was opened.
    pub opened: Option<CompactVersion>,
    /// The title and the content of the version that the project is compared with.
    pub baseline: Option<(String, CompactVersion)>,
    pub is_baseline_newer: bool,
}

impl Bookmark {
    pub fn store(mut self) {
        if !WebStorage::Session.set_json(KEY, &self) {
            // There may still be room for the substitution path.
            self.opened = None;
            self.baseline = None;
            WebStorage::Session.set_json(KEY, &self);
        }
    }

    /// Reads the stored bookmark and removes it.
    pub fn take() -> Option<Self> {
        let bookmark = WebStorage::Session.get_json(KEY);
        WebStorage::Session.remove(KEY);
        bookmark
    }
}

/// Another version of a project, without the texts that the current version has too. The storage holds only a few
/// megabytes.
#[derive(Serialize, Deserialize)]
pub struct CompactVersion {
    /// The design in its stored form, with the unchanged files emptied.
    design: String,
    /// The paths of the unchanged files.
    unchanged: Vec<String>,
}

impl CompactVersion {
    pub fn new(mut version: Design, current: &Design) -> Self {
        let mut unchanged = Vec::new();
        for (path, source) in &mut version.contents.texts {
            if current.contents.texts.get(path) == Some(source) {
                *source = "".into();
                unchanged.push(path.clone());
            }
        }
        Self {
            design: version.store(),
            unchanged,
        }
    }

    /// Returns `None` if the current version no longer has one of the unchanged files.
    pub fn restore(self, current: &Design) -> Option<Design> {
        let mut design = Design::restore(self.design.as_bytes()).ok()?;
        for path in self.unchanged {
            let source = current.contents.texts.get(&path)?.clone();
            design.contents.texts.insert(path, source);
        }
        Some(design)
    }
}
