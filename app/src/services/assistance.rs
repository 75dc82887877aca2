//! Asks the core what helps the user to write: completions, hovers, definitions, usages, the targets of a line,
//! search results and the table of nodes.

use tela_core::view::{
    CardValue, Completion, ConnectionTargets, Hover, NameOccurrence, ReadableValue, SearchResult, Table, TableQuery,
};
use tela_core::{ConnectionStart, Cursor, Slot};
use tela_worker::{WorkerError, request};

use super::jobs::Jobs;
use super::locator::Locator;
use super::service;
use super::worker::Worker;
use crate::stores::diagram::DiagramStore;
use crate::stores::notices::NoticeStore;

const NO_KNOWN_NAME: &str = "There is no name here whose definition is known.";

service! {
    pub struct Assistance {
        diagram: DiagramStore,
        notices: NoticeStore,
        worker: Worker,
        jobs: Jobs,
        locator: Locator,
    }
}

impl Assistance {
    pub async fn completions(&self, cursor: Cursor) -> Result<Vec<Completion>, WorkerError> {
        self.worker.ask_detail(request::Completions { cursor }).await
    }

    pub async fn hover(&self, cursor: Cursor) -> Result<Option<Hover>, WorkerError> {
        self.worker.ask_detail(request::Hover { cursor }).await
    }

    /// Returns `None` if a later search has replaced this one, or the worker has failed.
    pub async fn search(&self, query: String) -> Option<SearchResult> {
        self.worker.ask_detail(request::Search { query }).await.ok()
    }

    /// Returns `None` if a later query has replaced this one, or the worker has failed.
    pub async fn table(&self, query: TableQuery) -> Option<Table> {
        self.worker.ask_detail(request::Table { query }).await.ok()
    }

    /// Where a line may end, for highlighting while it is drawn.
    pub async fn preview_targets(&self, origin: ConnectionStart) -> Result<ConnectionTargets, WorkerError> {
        let workflow = self.diagram.workflow();
        self.worker.ask_detail(request::Targets { origin, workflow }).await
    }

    /// Where a line may end, for connecting it. Returns `None` after telling the user that the worker has failed.
    pub async fn targets(&self, origin: ConnectionStart) -> Option<ConnectionTargets> {
        self.jobs.ok_or_report(self.preview_targets(origin).await)
    }

    /// What a field could read with a function. Returns `None` after telling the user that the worker has failed.
    pub async fn references(&self, slot: Slot) -> Option<Vec<ReadableValue>> {
        self.jobs
            .ok_or_report(self.worker.ask(request::References { slot }).await)
    }

    /// What the cards of a node's type could show. Returns `None` after telling the user that the worker has failed.
    pub async fn card_values(&self, node: String) -> Option<Vec<CardValue>> {
        self.jobs
            .ok_or_report(self.worker.ask(request::CardValues { node }).await)
    }

    /// The places that have the name at the cursor. Returns `None` after telling the user why there are none.
    pub async fn usages(&self, cursor: Cursor) -> Option<Vec<NameOccurrence>> {
        let usages = self
            .jobs
            .ok_or_report(self.worker.ask(request::Usages { cursor }).await)?;
        if usages.is_empty() {
            self.notices.info(NO_KNOWN_NAME);
            return None;
        }
        Some(usages)
    }

    pub fn go_to_definition(&'static self, cursor: Cursor) {
        self.jobs.try_push(async move {
            match self.worker.ask(request::Definition { cursor }).await? {
                Some(location) => self.locator.show_location(location),
                None => self.notices.info(NO_KNOWN_NAME),
            }
            Ok(())
        });
    }
}
