//! Connects a [`tela_worker::Client`] to a Web Worker.
//!
//! This holds the `Worker` itself, since gloo's bridge can neither end a worker nor report that its script did not load.

use futures::channel::mpsc::{self, UnboundedReceiver};
use tela_worker::{Message, Transport, WorkerEvent};
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::{host_editor, page};

/// Runs `worker/src/main.rs` in a Web Worker.
pub struct WebWorker {
    worker: Option<Worker>,
    /// Handles both the messages and the errors of whichever worker is running.
    listener: Closure<dyn Fn(Event)>,
}

impl WebWorker {
    /// Returns the transport, and the stream of what its workers do.
    pub fn connect() -> (Self, UnboundedReceiver<WorkerEvent>) {
        let (sender, events) = mpsc::unbounded();
        let listener = Closure::new(move |event| {
            _ = sender.unbounded_send(translate(event));
        });
        (Self { worker: None, listener }, events)
    }
}

impl Transport for WebWorker {
    fn start(&mut self) -> Result<(), String> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        // `app/site/worker-loader.ts` tells by this name that it should begin with the reduced module.
        if page::is_loading_first_visit() {
            options.set_name("first visit");
        }
        let address = host_editor::worker_address().unwrap_or("./worker-loader.js".to_owned());
        let worker = Worker::new_with_options(&address, &options).map_err(|_| "the browser does not allow a worker")?;
        worker.set_onmessage(Some(self.listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(self.listener.as_ref().unchecked_ref()));
        self.worker = Some(worker);
        Ok(())
    }

    fn send(&mut self, message: Message) {
        if let Some(worker) = &self.worker {
            // A message that is lost shows as a hang.
            _ = worker.post_message(&message.to_js());
        }
    }

    fn terminate(&mut self) {
        if let Some(worker) = self.worker.take() {
            worker.set_onmessage(None);
            worker.set_onerror(None);
            worker.terminate();
        }
    }
}

fn translate(event: Event) -> WorkerEvent {
    if let Some(message) = event.dyn_ref::<MessageEvent>() {
        let data = message.data();
        // The strings come from `app/site/worker-loader.ts`.
        return match data.as_string().as_deref() {
            Some("loaded") => WorkerEvent::Loaded,
            Some(_) => WorkerEvent::DownloadProgress,
            None => WorkerEvent::Reply(Message::from_js(data.unchecked_ref())),
        };
    }
    match event.dyn_ref::<ErrorEvent>() {
        Some(error) => WorkerEvent::Error(error.message().trim_start_matches("Uncaught ").to_owned()),
        // A script that did not arrive gives a plain event without a message.
        None => WorkerEvent::Error("its download failed".to_owned()),
    }
}
