//! Undoes and redoes steps, in any pane.

use tela_core::Design;

use super::analyser::Analyser;
use super::folder_sync::FolderSync;
use super::jobs::Jobs;
use super::navigator::Navigator;
use super::service;
use crate::file_kind::FileKind;
use crate::stores::document::{Direction, DocumentStore};
use crate::stores::notices::NoticeStore;

service! {
    pub struct UndoRedo {
        document: DocumentStore,
        notices: NoticeStore,
        jobs: Jobs,
        analyser: Analyser,
        navigator: Navigator,
        folder_sync: FolderSync,
    }
}

impl UndoRedo {
    /// Moves one step in the history, and shows the file in which that step was made.
    pub fn step(&'static self, direction: Direction) {
        self.jobs.push(async move {
            let Some(restored) = self.document.step_history(direction) else {
                return;
            };
            let current = self.document.snapshot();
            let script = changed_script(&current, &restored);
            if direction == Direction::Undo {
                self.folder_sync.record_undo(&current, &restored);
            }

            self.notices.dismiss_transient();
            self.document.update_without_undo(|design| *design = restored);
            if let Some(path) = script {
                self.navigator.show_side_file(path);
            }
            self.analyser.analyse().await;
        });
    }
}

/// The path of a script that both designs have, with different texts.
fn changed_script(current: &Design, restored: &Design) -> Option<String> {
    let (path, _) = restored.contents.texts.iter().find(|&(path, source)| {
        let has_changed = current
            .contents
            .texts
            .get(path)
            .is_some_and(|current_source| current_source != source);
        has_changed && FileKind::of(current, path) == FileKind::Script
    })?;
    Some(path.clone())
}
