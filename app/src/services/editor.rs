//! Changes the text, by typing or by an edit from the canvas or a form.
//!
//! Typing takes effect at once. An edit waits for its turn in the job queue, is planned by the core (`edit_planner`), and
//! is then applied (`change_applier`).

use std::sync::Arc;

use tela_core::{Change, Edit, Fix, Reach, Source, Subject};

use super::analyser::Analyser;
use super::change_applier::ChangeApplier;
use super::edit_backup::EditBackup;
use super::edit_planner::EditPlanner;
use super::jobs::Jobs;
use super::revealer::Revealer;
use super::service;
use crate::edit_request::{EditRequest, UnconfirmedEdit};
use crate::platform::pending_edits::ProjectFile;
use crate::stores::document::{DocumentStore, Revision, Run};
use crate::stores::form::FormStore;
use crate::stores::panes::{PaneStore, TextFile};
use crate::stores::popups::{Popup, PopupStore};
use crate::stores::selection::SelectionStore;

service! {
    pub struct Editor {
        document: DocumentStore,
        selection: SelectionStore,
        panes: PaneStore,
        form: FormStore,
        popups: PopupStore,
        jobs: Jobs,
        analyser: Analyser,
        revealer: Revealer,
        planner: EditPlanner,
        applier: ChangeApplier,
        backup: EditBackup,
    }
}

impl Editor {
    /// Takes the whole text of the text pane, whose line breaks are all LF.
    pub fn type_text(&self, text: &str) {
        let TextFile { path, source } = self.panes.shown_file();
        self.document.update_in_run(Some(Run::Typing), |design| {
            design.contents.texts.insert(path, source.with_typed_text(text));
        });
    }

    /// The open file of the open project, for [`Self::edit_in`].
    pub fn open_file(&self) -> ProjectFile {
        self.backup.open_file()
    }

    /// Queues an edit of whichever file is open when its turn comes.
    pub fn edit(&'static self, request: impl Into<EditRequest>) {
        self.enqueue(None, request.into());
    }

    /// Queues an edit from a form. If another file is open when its turn comes, it is stored until its own file is.
    pub fn edit_in(&'static self, file: ProjectFile, request: EditRequest) {
        self.enqueue(Some(file), request);
    }

    fn enqueue(&'static self, only_in: Option<ProjectFile>, request: EditRequest) {
        self.backup
            .track(only_in.clone().unwrap_or_else(|| self.open_file()), &request);
        self.jobs.push(async move {
            self.backup.start_next();
            match only_in {
                Some(file) if file != self.open_file() => self.backup.postpone(file, request),
                _ => {
                    self.apply(request).await;
                }
            }
            self.backup.finish_next();
        });
    }

    /// Applies a quick fix, and shows the subject that it is in.
    pub fn fix(&'static self, fix: Fix, subject: Option<Subject>) {
        self.edit(EditRequest::from(Edit::Fix(fix)).with_reach(Reach::All));
        if let Some(subject) = subject {
            self.revealer.reveal(subject);
        }
    }

    /// Queues an edit of the selection. [`Self::with_selection`] says which selection that is.
    pub fn edit_selection(&'static self, request: fn(&SelectionStore) -> EditRequest) {
        self.with_selection(request, async move |request| {
            self.apply(request).await;
        });
    }

    /// Runs a job on something that is read from the selection, once the edits before it have been applied.
    ///
    /// If those edits select what they create, the job gets that. If the user selects something else meanwhile, the job
    /// gets the selection at the time of this call. If another file is opened, the job is dropped.
    pub fn with_selection<T: 'static>(
        &'static self,
        read: impl Fn(&SelectionStore) -> T + 'static,
        job: impl AsyncFnOnce(T) + 'static,
    ) {
        let at_call = read(self.selection);
        let user_selection = self.selection.user_id();
        let opened_at = self.document.opened_at();
        self.analyser.when_settled(async move {
            if self.document.opened_at() == opened_at {
                let has_user_reselected = self.selection.user_id() != user_selection;
                job(if has_user_reselected {
                    at_call
                } else {
                    read(self.selection)
                })
                .await;
            }
        });
    }

    /// Makes an edit now. Returns what it has created.
    pub async fn apply(&self, request: EditRequest) -> Vec<Subject> {
        self.analyser.analyse().await;
        let Some(change) = self.planner.plan(&request).await else {
            self.form.reset_controls();
            return Vec::new();
        };
        if !change.meaning_changes.is_empty() {
            let unconfirmed = Arc::new(UnconfirmedEdit { request, change });
            self.popups
                .open(Popup::ChangedMeaning(unconfirmed, self.document.revision()));
            return Vec::new();
        }
        self.apply_change(&request, change).await
    }

    /// Makes an edit that the user has agreed to although it changes the meaning.
    pub fn confirm(&'static self, edit: Arc<UnconfirmedEdit>, planned_at: Revision) {
        self.jobs.try_push(async move {
            self.planner.require_revision(planned_at)?;
            self.apply_change(&edit.request, edit.change.clone()).await;
            Ok(())
        });
    }

    async fn apply_change(&self, request: &EditRequest, change: Change<Source>) -> Vec<Subject> {
        let created = change.created.clone();
        self.applier.apply(request, change);
        self.analyser.analyse().await;
        if !created.is_empty() {
            self.revealer.uncover_selection(None).await;
        }
        created
    }
}
