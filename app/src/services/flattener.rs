//! Replaces the abstract nodes of the open service by their implementations, as a preview or as a download.

use leptos::prelude::*;
use tela_core::{Flattened, Subject};
use tela_worker::request;

use super::jobs::{JobResult, Jobs};
use super::revealer::Revealer;
use super::service;
use super::worker::Worker;
use crate::platform::blob;
use crate::stores::document::{DocumentStore, Preview};
use crate::stores::notices::NoticeStore;
use crate::stores::panes::{PaneStore, RightTab};
use crate::wording::{list_at_most, sentence};

const MAX_NAMED_FILES: usize = 5;

service! {
    pub struct Flattener {
        document: DocumentStore,
        panes: PaneStore,
        notices: NoticeStore,
        worker: Worker,
        jobs: Jobs,
        revealer: Revealer,
    }
}

impl Flattener {
    /// If the service cannot be flattened, this shows the node at fault.
    async fn flatten(&self) -> JobResult<Flattened> {
        let error = match self.worker.ask(request::Flatten).await? {
            Ok(flattened) => return Ok(flattened),
            Err(error) => error,
        };
        if let Some(node) = error.node {
            self.revealer.reveal(Subject::Node(node));
            self.panes.right.set(Some(RightTab::Inspector));
        }
        Err(format!("this service cannot be flattened: {}", error.message).into())
    }

    pub fn start_preview(&'static self) {
        self.jobs.try_push(async move {
            let revision = self.document.revision();
            let flattened = self.flatten().await?;
            if revision != self.document.revision() || self.document.is_previewing() {
                return Ok(());
            }

            let mut notes: Vec<String> = flattened.notes.iter().map(|note| sentence(note)).collect();
            notes.extend(needed_files_note(&flattened));
            let preview = Preview {
                substituted: flattened.substitutions.len(),
                notes,
                meaning_changes: flattened.meaning_changes,
            };
            self.document.start_preview(preview, flattened.path, flattened.source);
            Ok(())
        });
    }

    /// Adds the flattened service to the project as one undo step, and stays in it.
    pub fn keep_preview(&'static self) {
        self.jobs.push(async move {
            let previewed = self.document.snapshot();
            self.document.end_preview();
            self.document.update(|design| *design = previewed);
        });
    }

    pub fn download(&'static self) {
        self.jobs.try_push(async move {
            let flattened = self.flatten().await?;
            if !flattened.meaning_changes.is_empty() && !self.document.is_previewing() {
                // The preview lists the changes of meaning, and has its own button to download.
                self.start_preview();
                return Ok(());
            }

            blob::download_source(&flattened.path, &flattened.source);
            if let Some(note) = needed_files_note(&flattened) {
                self.notices.info(note);
            }
            if !flattened.notes.is_empty() {
                self.notices
                    .info("Not all could be carried over as it was. Press Flatten to see what.");
            }
            Ok(())
        });
    }
}

/// A sentence that names the files of the project which a flattened service still needs, if there are any.
fn needed_files_note(flattened: &Flattened) -> Option<String> {
    let names = list_at_most(MAX_NAMED_FILES, &flattened.needed_files);
    (!flattened.needed_files.is_empty()).then(|| format!("The flattened service needs {names} beside it."))
}
