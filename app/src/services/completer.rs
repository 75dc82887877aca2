//! Proposes targets for the open requirements of the topology, and writes them once the user agrees.

use std::sync::Arc;

use tela_core::{Edit, TargetChoice};
use tela_worker::{CompletionPreview, request};

use super::analyser::Analyser;
use super::edit_planner::EditPlanner;
use super::editor::Editor;
use super::jobs::{JobResult, Jobs};
use super::service;
use super::worker::Worker;
use crate::edit_request::{EditRequest, Placement};
use crate::platform::page;
use crate::stores::document::{DocumentStore, Revision};
use crate::stores::popups::{Popup, PopupStore};

service! {
    pub struct Completer {
        document: DocumentStore,
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
        analyser: Analyser,
        planner: EditPlanner,
        editor: Editor,
    }
}

impl Completer {
    pub fn propose(&'static self) {
        self.analyser.when_settled(async move {
            if let Some(preview) = self.preview(Vec::new()).await {
                self.popups
                    .open(Popup::Completion(Arc::new(preview), self.document.revision()));
            }
        });
    }

    /// The proposals with some of the user's own choices. Returns `None` after telling the user why there are none.
    pub async fn preview(&self, choices: Vec<TargetChoice>) -> Option<CompletionPreview> {
        self.jobs.ok_or_report(self.ask_core(choices).await)
    }

    async fn ask_core(&self, choices: Vec<TargetChoice>) -> JobResult<CompletionPreview> {
        let request = request::ProposeCompletion {
            choices,
            is_dark: page::is_dark(),
        };
        Ok(self.worker.ask(request).await?.map_err(|error| error.to_string())?)
    }

    pub fn accept(&'static self, choices: Vec<TargetChoice>, proposed_at: Revision) {
        self.jobs.try_push(async move {
            self.planner.require_revision(proposed_at)?;
            let request = EditRequest::from(Edit::Complete(choices));
            self.editor.apply(request.with_placement(Placement::NearRelated)).await;
            Ok(())
        });
    }
}
