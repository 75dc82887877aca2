//! Resolves the conflicts that a merge has left in a file.

use tela_core::ConflictResolution;
use tela_worker::FileOperation;

use super::jobs::Jobs;
use super::project_files::ProjectFiles;
use super::service;
use crate::stores::canvas::CanvasStore;
use crate::stores::conflicts::{ConflictStore, ConflictedFile};
use crate::stores::document::DocumentStore;

service! {
    pub struct ConflictResolver {
        document: DocumentStore,
        conflicts: ConflictStore,
        canvas: CanvasStore,
        jobs: Jobs,
        project_files: ProjectFiles,
    }
}

impl ConflictResolver {
    /// Resolves the conflict at an index, or with `None` all conflicts of the file, as one undo step.
    pub fn resolve(&'static self, file: ConflictedFile, only_index: Option<usize>, resolution: ConflictResolution) {
        self.jobs.try_push(async move {
            if self.document.design().contents.texts.get(&file.path) != Some(&file.source) {
                return Err("the text changed in the meantime, so that conflict was not resolved".into());
            }
            let resolved = file
                .source
                .with_conflicts_resolved(|index| only_index.is_none_or(|only| only == index).then_some(resolution));

            // A side that has no text at all has deleted the file.
            let is_deleted = resolved.text().is_empty() && self.document.design().contents.texts.len() > 1;
            if is_deleted {
                self.project_files.apply(FileOperation::Remove(file.path));
            } else {
                self.document.update(|design| {
                    design.contents.texts.insert(file.path, resolved);
                });
            }

            if self.conflicts.count() > 0 {
                self.conflicts.show_list();
            } else {
                self.conflicts.hide_list();
            }
            self.canvas.fit_all();
            Ok(())
        });
    }
}
