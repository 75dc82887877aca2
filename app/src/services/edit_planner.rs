//! Has the core work out what an edit would change, and tells the user if it is refused.

use tela_core::{Change, EditError, Source};
use tela_worker::request;

use super::jobs::{JobResult, Jobs};
use super::service;
use super::worker::Worker;
use crate::edit_request::EditRequest;
use crate::stores::document::{DocumentStore, Revision};
use crate::stores::findings::FindingStore;
use crate::stores::notices::NoticeStore;
use crate::stores::popups::{Popup, PopupStore};

service! {
    pub struct EditPlanner {
        document: DocumentStore,
        findings: FindingStore,
        notices: NoticeStore,
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
    }
}

impl EditPlanner {
    /// The change for the text as it is now. Returns `None` if the edit changes nothing, or after telling the user why it
    /// cannot be made.
    pub async fn plan(&self, request: &EditRequest) -> Option<Change<Source>> {
        if self.document.is_embedded() {
            self.notices
                .info("This view is read-only. Open it in Tela to change it.");
            return None;
        }
        if self.document.is_previewing() {
            self.notices
                .info("This is a preview. Go back to the design to change it, or keep the preview as a file.");
            return None;
        }
        if let Some(error) = self.findings.failure() {
            self.notices.error(format!(
                "That was not done, since {error}. The YAML can still be edited."
            ));
            return None;
        }
        self.jobs.ok_or_report(self.ask_core(request).await)?
    }

    async fn ask_core(&self, request: &EditRequest) -> JobResult<Option<Change<Source>>> {
        let revision = self.document.revision();
        let (edit, reach) = (request.edit.clone(), request.reach);
        let result = self.worker.ask(request::PlanEdit { edit, reach }).await?;
        self.require_revision(revision)?;

        match result {
            Ok(change) if change.files.is_empty() && change.trial_values.is_none() && change.choices.is_none() => {
                Ok(None)
            }
            Ok(change) => Ok(Some(self.document.with_edits_applied(change))),
            Err(EditError::Shared) => {
                self.popups.open(Popup::SharedValue(request.clone()));
                Ok(None)
            }
            Err(error) => Err(error.to_string().into()),
        }
    }

    /// Refuses a change that was planned for an earlier text. Typing does not wait for the job queue, so this can happen.
    pub fn require_revision(&self, planned_at: Revision) -> JobResult {
        if planned_at != self.document.revision() {
            return Err("the text changed in the meantime, so that edit was not made".into());
        }
        Ok(())
    }
}
