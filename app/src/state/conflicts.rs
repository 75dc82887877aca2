//! The conflicts that a merge has left in the project's files, and resolving them.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::{Conflict, Design, Resolution, Source};
use tela_worker::Filing;

use super::State;

#[derive(Clone, PartialEq)]
pub struct ConflictedFile {
    pub path: String,
    pub source: Source,
    pub conflicts: Arc<[Conflict]>,
}

#[derive(Clone, Copy)]
pub struct Conflicts {
    /// The open file comes first.
    pub files: Memo<Vec<ConflictedFile>>,
    /// Whether the user has asked to see those of other files than the open one.
    is_list_wanted: RwSignal<bool>,
}

impl Conflicts {
    pub(super) fn new(design: RwSignal<Design>) -> Self {
        // Only the texts that have changed since the last time are searched.
        let searched = StoredValue::new(design.get_untracked().files);
        let files = Memo::new(move |known: Option<&Vec<ConflictedFile>>| {
            let design = design.read();
            let mut files = Vec::new();
            for (path, source) in &design.files {
                if let Some(known) = known.filter(|_| searched.read_value().get(path) == Some(source)) {
                    files.extend(known.iter().find(|file| file.path == *path).cloned());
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
            searched.set_value(design.files.clone());
            files.sort_by_key(|file| file.path != design.entry);
            files
        });
        Self {
            files,
            is_list_wanted: RwSignal::new(false),
        }
    }

    pub fn count(self) -> usize {
        self.files.read().iter().map(|file| file.conflicts.len()).sum()
    }
}

impl State {
    pub fn is_open_file_conflicted(self) -> bool {
        self.conflicts
            .files
            .read()
            .first()
            .is_some_and(|file| file.path == self.entry())
    }

    /// Whether the list of conflicts takes the place of the canvas.
    pub fn shows_conflicts(self) -> bool {
        self.is_open_file_conflicted() || (self.conflicts.is_list_wanted.get() && self.conflicts.count() > 0)
    }

    pub fn show_conflicts(self, is_wanted: bool) {
        self.conflicts.is_list_wanted.set(is_wanted);
    }

    /// Resolves the conflict at a position, or with None all that the file has, as one step.
    pub fn resolve(self, file: ConflictedFile, position: Option<usize>, resolution: Resolution) {
        self.try_job(async move {
            let ConflictedFile { path, source, .. } = file;
            if self.design.read_untracked().files.get(&path) != Some(&source) {
                return Err("the text changed in the meantime, so that conflict was not resolved".to_owned());
            }
            let resolved = source.resolved(|other| position.is_none_or(|wanted| wanted == other).then_some(resolution));
            // A side that has no text at all has deleted the file.
            if resolved.text().is_empty() && self.design.read_untracked().files.len() > 1 {
                self.file(Filing::Remove(path));
            } else {
                self.commit(None, |design| _ = design.files.insert(path, resolved));
            }
            self.show_conflicts(untrack(|| self.conflicts.count()) > 0);
            self.screen.fit();
            Ok(())
        });
    }
}
