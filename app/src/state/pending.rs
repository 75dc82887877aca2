//! Edits on their way to the worker. One that is cut off is stored, and made when its file is next open.

use std::collections::VecDeque;

use leptos::prelude::*;
use tela_core::picture::Point;
use tela_core::{Edit, Fingerprint, Given, Reach};

use super::{Item, State};
use crate::platform::pending::{self, Key, PendingEdits, ProjectFile};

const LONGEST_QUOTE: usize = 80;

struct QueuedEdit {
    file: ProjectFile,
    edit: Edit,
    reach: Reach,
    /// The revision at which its turn came. Once that has passed, it is made or will be refused.
    started_at: Option<u64>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pending {
    queued: StoredValue<VecDeque<QueuedEdit>>,
    /// The stored copies of those, made when the page seemed about to end.
    copies: StoredValue<Vec<Key>>,
    is_closing: StoredValue<bool>,
}

impl State {
    /// The open file of the open project.
    pub fn project_file(self) -> ProjectFile {
        ProjectFile {
            project: self.library.open.get(),
            path: self.entry(),
        }
    }

    /// An edit from a form, which is never made in any file but the one that the form was drawn for.
    pub fn edit_in(self, file: ProjectFile, edit: Edit) {
        self.enqueue_in(file, edit, Reach::Ask);
    }

    fn enqueue_in(self, file: ProjectFile, edit: Edit, reach: Reach) {
        self.track(
            QueuedEdit {
                file: file.clone(),
                edit: edit.clone(),
                reach,
                started_at: None,
            },
            async move {
                match untrack(|| self.project_file()) == file {
                    true => _ = self.apply(edit, reach, None).await,
                    false => self.postpone(PendingEdits {
                        file,
                        text: None,
                        is_abandoned: true,
                        edits: vec![(edit, reach)],
                    }),
                }
            },
        );
    }

    /// An edit of whichever file is open when its turn comes.
    pub(super) fn enqueue(self, edit: Edit, reach: Reach, place: Option<Point>) {
        let queued = QueuedEdit {
            file: untrack(|| self.project_file()),
            edit: edit.clone(),
            reach,
            started_at: None,
        };
        self.track(queued, async move { _ = self.apply(edit, reach, place).await });
    }

    fn track(self, queued: QueuedEdit, job: impl Future<Output = ()> + 'static) {
        self.pending.queued.write_value().push_back(queued);
        self.jobs.push(async move {
            if let Some(first) = self.pending.queued.write_value().front_mut() {
                first.started_at = Some(self.revision.get_untracked());
            }
            job.await;
            self.pending.queued.write_value().pop_front();
            if !self.pending.copies.read_value().is_empty() {
                self.store_pending_edits();
            }
        });
    }

    fn postpone(self, edits: PendingEdits) {
        let (what, path) = (describe(&edits), &edits.file.path);
        match pending::store(&edits) {
            Some(_) => self
                .notices
                .tell(format!("{what} goes into `{path}` when that is next open.")),
            None => self
                .notices
                .error(format!("{what} did not reach `{path}`, which is no longer open.")),
        }
    }

    /// A page that was closing may come back from the browser's cache.
    pub fn set_closing(self, is_closing: bool) {
        self.pending.is_closing.set_value(is_closing);
    }

    /// Stores the edits that have not landed, in case the page ends before they do.
    pub fn store_pending_edits(self) {
        for key in std::mem::take(&mut *self.pending.copies.write_value()) {
            pending::remove(&key);
        }
        if untrack(|| self.is_read_only()) {
            return;
        }
        let (open, revision) = (untrack(|| self.project_file()), self.revision.get_untracked());
        let (queued, is_abandoned) = (self.pending.queued.read_value(), self.pending.is_closing.get_value());
        let waiting = Vec::from_iter(
            queued
                .iter()
                .filter(|edit| edit.started_at.is_none_or(|at| at == revision)),
        );
        for run in waiting.chunk_by(|a, b| a.file == b.file) {
            let file = run[0].file.clone();
            let text = (file == open).then(|| self.text_fingerprint());
            let edits = run.iter().map(|queued| (queued.edit.clone(), queued.reach)).collect();
            self.pending.copies.write_value().extend(pending::store(&PendingEdits {
                file,
                text,
                is_abandoned,
                edits,
            }));
        }
    }

    /// Of the open file and its trial values.
    fn text_fingerprint(self) -> Fingerprint {
        let design = self.design.read_untracked();
        let sources = [design.files.get(&design.entry), design.trials.get(&design.entry)];
        Fingerprint::of(
            sources
                .map(|source| source.map_or("", |source| source.text()))
                .join("\0")
                .as_bytes(),
        )
    }

    /// Has the stored edits of each file made when it is opened.
    pub(super) fn follow_open_file(self) {
        let open = Memo::new(move |_| self.project_file());
        let resume = move |file: &ProjectFile, before: Option<&ProjectFile>, _: Option<()>| {
            let is_other_project = before.is_none_or(|before| before.project != file.project);
            self.jobs.push(async move { self.resume_edits(is_other_project) });
        };
        if !self.is_embedded {
            Effect::watch(move || open.get(), resume, true);
        }
    }

    /// Makes the edits that another tab has left on closing, after taking over what it has saved.
    pub fn adopt_abandoned_edits(self) {
        if pending::stored(&self.library.open.get_untracked())
            .iter()
            .any(|(_, stored)| stored.is_abandoned)
        {
            self.when_written(async move {
                self.take_over_changes().await;
                self.resume_edits(false);
            });
        }
    }

    /// A project that was just opened also takes the edits of a hidden tab, which may have ended without notice.
    fn resume_edits(self, is_just_opened: bool) {
        let open = untrack(|| self.project_file());
        for (key, stored) in pending::stored(&open.project) {
            let is_own = self.pending.copies.read_value().contains(&key);
            if is_own || !(stored.is_abandoned || is_just_opened) || untrack(|| self.is_read_only()) {
                continue;
            }
            if stored.file != open {
                if is_just_opened {
                    self.open_file(stored.file.path);
                }
                continue;
            }
            pending::remove(&key);
            let is_same_text = stored.text.as_ref().is_none_or(|text| *text == self.text_fingerprint());
            let question = format!(
                "{} had not reached `{}`, which has changed since.",
                describe(&stored),
                open.path
            );
            let resume = move || {
                for (edit, reach) in stored.edits.clone() {
                    self.enqueue_in(stored.file.clone(), edit, reach);
                }
            };
            match is_same_text {
                true => resume(),
                false => self.notices.fail(question, Item::new("Put it in", resume)),
            }
        }
    }
}

/// The subject of a sentence about some edits, which quotes the last text that was typed.
fn describe(stored: &PendingEdits) -> String {
    let typed = stored.edits.iter().rev().find_map(|(edit, _)| match edit {
        Edit::Set(_, Given::Text(text) | Given::Number(text) | Given::Yaml(text)) => Some(text),
        _ => None,
    });
    match typed.filter(|text| text.chars().count() <= LONGEST_QUOTE && !text.contains(['\n', '`'])) {
        Some(text) => format!("The value `{text}`"),
        None => "Your last edit".to_owned(),
    }
}
