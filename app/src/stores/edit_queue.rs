//! The edits that have been asked for and not yet applied, so that they can be stored if the page closes.

use std::collections::VecDeque;

use tela_core::{Edit, Fingerprint, Reach};

use super::document::Revision;
use crate::platform::pending_edits::{PendingEdits, ProjectFile};

struct QueuedEdit {
    file: ProjectFile,
    edit: Edit,
    reach: Reach,
    /// The revision at which the edit's turn came. Once the text has moved on, the edit is applied or will be refused.
    started_at: Option<Revision>,
}

/// Mirrors the edits in the job queue, the oldest first. No pane shows it, so it needs no signal.
#[derive(Default)]
pub struct EditQueue(VecDeque<QueuedEdit>);

impl EditQueue {
    pub fn push(&mut self, file: ProjectFile, edit: Edit, reach: Reach) {
        self.0.push_back(QueuedEdit {
            file,
            edit,
            reach,
            started_at: None,
        });
    }

    pub fn start_first(&mut self, revision: Revision) {
        if let Some(first) = self.0.front_mut() {
            first.started_at = Some(revision);
        }
    }

    pub fn finish_first(&mut self) {
        self.0.pop_front();
    }

    /// The edits that are not in the text at a revision, in runs of one file each. `text_of` gives the fingerprint of a
    /// file that is open.
    pub fn unapplied(
        &self,
        revision: Revision,
        is_abandoned: bool,
        text_of: impl Fn(&ProjectFile) -> Option<Fingerprint>,
    ) -> Vec<PendingEdits> {
        let is_unapplied = |queued: &&QueuedEdit| queued.started_at.is_none_or(|started_at| started_at == revision);
        let unapplied: Vec<&QueuedEdit> = self.0.iter().filter(is_unapplied).collect();
        let runs = unapplied.chunk_by(|left, right| left.file == right.file);
        runs.map(|run| PendingEdits {
            file: run[0].file.clone(),
            text: text_of(&run[0].file),
            is_abandoned,
            edits: run.iter().map(|queued| (queued.edit.clone(), queued.reach)).collect(),
        })
        .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queue_for(paths: &[&str]) -> EditQueue {
        let mut queue = EditQueue::default();
        for path in paths {
            let file = ProjectFile {
                project: "project".to_owned().into(),
                path: path.to_string(),
            };
            queue.push(file, Edit::Import("profile".to_owned()), Reach::Ask);
        }
        queue
    }

    fn run_lengths(queue: &EditQueue, revision: Revision) -> Vec<usize> {
        queue
            .unapplied(revision, true, |_| None)
            .iter()
            .map(|run| run.edits.len())
            .collect()
    }

    #[test]
    fn edits_are_stored_in_runs_of_one_file() {
        assert_eq!(
            run_lengths(&queue_for(&["a", "a", "b", "a"]), Revision::default()),
            [2, 1, 1]
        );
    }

    #[test]
    fn an_edit_that_has_changed_the_text_is_not_stored_to_be_made_again() {
        let started = Revision::default();
        let mut queue = queue_for(&["a", "a"]);
        queue.start_first(started);
        assert_eq!(run_lengths(&queue, started), [2]);
        assert_eq!(run_lengths(&queue, started.next()), [1]);
    }
}
