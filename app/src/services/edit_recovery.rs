//! Makes the edits that `edit_backup` has stored, in this tab or another, once their file is open.

use leptos::prelude::*;
use tela_worker::request;

use super::edit_backup::{EditBackup, describe};
use super::editor::Editor;
use super::jobs::Jobs;
use super::navigator::Navigator;
use super::project_storage::ProjectStorage;
use super::service;
use super::tab_sync::TabSync;
use super::worker::Worker;
use crate::edit_request::EditRequest;
use crate::menu_item::MenuItem;
use crate::platform::pending_edits::{self, PendingEdits, PendingKey, ProjectFile, StoredEdits};
use crate::stores::document::DocumentStore;
use crate::stores::notices::NoticeStore;

/// Which stored edits to make.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// Only the open file's edits that their tab has given up.
    Abandoned,
    /// The project has just been opened. This includes edits of other files, which are opened for that, and edits of a
    /// hidden tab, which may have ended without notice.
    WholeProject,
}

service! {
    pub struct EditRecovery {
        document: DocumentStore,
        notices: NoticeStore,
        worker: Worker,
        jobs: Jobs,
        storage: ProjectStorage,
        navigator: Navigator,
        backup: EditBackup,
        editor: Editor,
        tab_sync: TabSync,
    }
}

impl EditRecovery {
    /// From now on, makes the stored edits of each file that is opened.
    pub fn watch_open_file(&'static self) {
        let open_file = Memo::new(move |_| self.backup.open_file());
        let on_open = move |file: &ProjectFile, previous: Option<&ProjectFile>, _: Option<()>| {
            let is_same_project = previous.is_some_and(|previous| previous.project == file.project);
            let scope = if is_same_project {
                Scope::Abandoned
            } else {
                Scope::WholeProject
            };
            self.jobs.push(self.resume(scope));
        };
        Effect::watch(move || open_file.get(), on_open, true);
    }

    /// Makes the edits that another tab has left on closing, after taking over what that tab has saved.
    pub fn adopt_abandoned_edits(&'static self) {
        let stored = pending_edits::load(&self.backup.open_file().project);
        if stored.iter().any(|(_, edits)| edits.is_abandoned) {
            self.storage.when_written(async move {
                self.tab_sync.adopt_changes().await;
                self.resume(Scope::Abandoned).await;
                Ok(())
            });
        }
    }

    async fn resume(&'static self, scope: Scope) {
        if self.document.is_read_only() {
            return;
        }
        let open_file = self.backup.open_file();
        for (key, stored) in pending_edits::load(&open_file.project) {
            if self.backup.is_still_queued(&key) || (scope == Scope::Abandoned && !stored.is_abandoned) {
                continue;
            }
            if stored.file == open_file {
                self.take_over(key, stored).await;
            } else if scope == Scope::WholeProject {
                self.navigator.open_file(stored.file.path);
            }
        }
    }

    /// The edits stay stored if the worker cannot read them now.
    async fn take_over(&'static self, key: PendingKey, stored: StoredEdits) {
        let json = stored.edits.get().to_owned();
        let Ok(Some(edits)) = self.worker.ask(request::ReadEdits { json }).await else {
            return;
        };
        // Another tab may have taken them meanwhile.
        if pending_edits::exists(&key) {
            pending_edits::remove(&key);
            self.enqueue_or_offer(PendingEdits {
                file: stored.file,
                text: stored.text,
                is_abandoned: stored.is_abandoned,
                edits,
            });
        }
    }

    /// Edits that were meant for another text are made only if the user says so.
    fn enqueue_or_offer(&'static self, stored: PendingEdits) {
        if stored
            .text
            .as_ref()
            .is_none_or(|text| *text == self.backup.open_text_fingerprint())
        {
            return self.enqueue(&stored);
        }
        let text = format!(
            "{} had not reached `{}`, which has changed since.",
            describe(&stored),
            stored.file.path
        );
        self.notices
            .error_with_button(text, MenuItem::new("Put it in", move || self.enqueue(&stored)));
    }

    fn enqueue(&self, stored: &PendingEdits) {
        for (edit, reach) in &stored.edits {
            self.editor
                .edit_in(stored.file.clone(), EditRequest::from(edit.clone()).with_reach(*reach));
        }
    }
}
