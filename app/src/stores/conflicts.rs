//! The conflicts that a merge has left in the project's files. They are found in the text, as git's markers.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use leptos::prelude::*;
use tela_core::{Conflict, Design, Source};

use super::document::DocumentStore;
use super::leak;

#[derive(Clone, PartialEq)]
pub struct ConflictedFile {
    pub path: String,
    pub source: Source,
    pub conflicts: Arc<[Conflict]>,
}

pub struct ConflictStore {
    document: &'static DocumentStore,
    files: Memo<Vec<ConflictedFile>>,
    /// Whether the user has asked to see the conflicts although the open file has none.
    is_list_requested: RwSignal<bool>,
}

impl ConflictStore {
    pub fn new(document: &'static DocumentStore) -> &'static Self {
        let searched_files = StoredValue::new(BTreeMap::new());
        let files = Memo::new(move |previous: Option<&Vec<ConflictedFile>>| {
            let design = document.design();
            let found = find_conflicts(
                &design,
                &searched_files.read_value(),
                previous.map_or(&[], Vec::as_slice),
            );
            searched_files.set_value(design.contents.texts.clone());
            found
        });
        leak(Self {
            document,
            files,
            is_list_requested: RwSignal::new(false),
        })
    }

    /// The files that have conflicts. The open file comes first.
    pub fn files(&self) -> impl Deref<Target = Vec<ConflictedFile>> + use<> {
        self.files.read()
    }

    pub fn count(&self) -> usize {
        self.files().iter().map(|file| file.conflicts.len()).sum()
    }

    pub fn is_open_file_conflicted(&self) -> bool {
        self.files()
            .first()
            .is_some_and(|file| file.path == self.document.entry())
    }

    /// Whether the list of conflicts takes the place of the canvas.
    pub fn is_list_shown(&self) -> bool {
        self.is_open_file_conflicted() || (self.is_list_requested.get() && self.count() > 0)
    }

    pub fn show_list(&self) {
        self.is_list_requested.set(true);
    }

    /// The list still shows while the open file has conflicts.
    pub fn hide_list(&self) {
        self.is_list_requested.set(false);
    }
}

/// Searches only the files that differ from `searched`. `previous` is the result of that earlier search.
fn find_conflicts(
    design: &Design,
    searched: &BTreeMap<String, Source>,
    previous: &[ConflictedFile],
) -> Vec<ConflictedFile> {
    let mut files = Vec::new();
    for (path, source) in &design.contents.texts {
        if searched.get(path) == Some(source) {
            files.extend(previous.iter().find(|file| file.path == *path).cloned());
            continue;
        }
        let conflicts = source.conflicts();
        if !conflicts.is_empty() {
            files.push(ConflictedFile {
                path: path.clone(),
                source: source.clone(),
                conflicts: conflicts.into(),
            });
        }
    }
    files.sort_by_cached_key(|file| file.path != design.entry);
    files
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::design;

    const CONFLICT: &str = "<<<<<<< ours\na: 1\n=======\na: 2\n>>>>>>> theirs\n";

    fn paths(files: &[ConflictedFile]) -> Vec<&str> {
        files.iter().map(|file| file.path.as_str()).collect()
    }

    #[test]
    fn the_open_file_comes_first_and_a_resolved_file_goes() {
        let before = design(&[("open.yaml", CONFLICT), ("a.yaml", CONFLICT), ("clean.yaml", "a: 1")]);
        let found = find_conflicts(&before, &BTreeMap::new(), &[]);
        assert_eq!(paths(&found), ["open.yaml", "a.yaml"]);

        let mut after = before.clone();
        after.contents.texts.insert("open.yaml".to_owned(), "a: 1".into());
        assert_eq!(
            paths(&find_conflicts(&after, &before.contents.texts, &found)),
            ["a.yaml"]
        );
    }
}
