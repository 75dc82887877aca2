//! Asks the worker about the open design.

use futures::StreamExt;
use futures::channel::mpsc::UnboundedReceiver;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_worker::{Client, ReplyFuture, Request, Transport, WorkerEvent};

use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;

pub struct Worker {
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    client: StoredValue<Client, LocalStorage>,
}

impl Worker {
    pub fn new(
        document: &'static DocumentStore,
        findings: &'static FindingStore,
        transport: Box<dyn Transport>,
        mut events: UnboundedReceiver<WorkerEvent>,
    ) -> &'static Self {
        let worker: &'static Self = Box::leak(Box::new(Self {
            document,
            findings,
            client: StoredValue::new_local(Client::new(transport)),
        }));
        spawn_local(async move {
            while let Some(event) = events.next().await {
                worker.with_client(|client| client.handle_event(event));
            }
        });
        worker
    }

    /// Asks about the design as it is now. The request is queued at once, and dropping the future withdraws it.
    pub fn ask<R: Request>(&self, request: R) -> ReplyFuture<R::Reply> {
        let substitution_path = self.document.substitution_path();
        self.with_client(|client| client.ask(&self.document.design(), &substitution_path, request))
    }

    /// Asks for a detail of the analysis, such as a form or a hover. If the analysis of this text has failed, the request
    /// fails at once, since it would only crash or hang the worker again.
    pub fn ask_detail<R: Request>(&self, request: R) -> ReplyFuture<R::Reply> {
        match self.findings.failure_of_current_text() {
            Some(error) => ReplyFuture::failed(error),
            None => self.ask(request),
        }
    }

    /// Must be called every [`Client::TICK`].
    pub fn tick(&self) {
        self.with_client(Client::tick);
    }

    /// Fails all requests that are waiting.
    pub fn stop_waiting(&self) {
        self.with_client(Client::stop_waiting);
    }

    /// Loads the worker afresh if it could not be loaded, and does nothing otherwise.
    pub fn reload(&self) {
        self.with_client(Client::reload);
    }

    pub fn lift_time_limit(&self) {
        self.with_client(Client::lift_time_limit);
    }

    /// Any call may change the client's status, which the panes read from the findings.
    fn with_client<T>(&self, call: impl FnOnce(&mut Client) -> T) -> T {
        let result = call(&mut self.client.write_value());
        self.publish_status();
        result
    }

    fn publish_status(&self) {
        self.findings.set_worker_status(self.client.read_value().status());
    }
}
