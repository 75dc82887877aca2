//! Runs `tela-core` in a Web Worker, so that typing never waits for it and a panic costs only a restart.

mod protocol;
mod session;

use std::cell::OnceCell;

use gloo_worker::{HandlerId, Worker, WorkerScope};
pub use protocol::{Answer, Question, Report, Request, Staged, Update, Visit};
use session::Session;

/// Answers each request in turn.
#[derive(Debug, Default)]
pub struct CoreWorker(Session);

impl Worker for CoreWorker {
    type Message = ();
    type Input = Request;
    type Output = Answer;

    fn create(_: &WorkerScope<Self>) -> Self {
        Self::default()
    }

    fn connected(&mut self, scope: &WorkerScope<Self>, page: HandlerId) {
        thread_local!(static PAGE: OnceCell<(WorkerScope<CoreWorker>, HandlerId)> = const { OnceCell::new() });
        PAGE.with(|cell| _ = cell.set((scope.clone(), page)));
        std::panic::set_hook(Box::new(|panic| {
            PAGE.with(|cell| cell.get().map(|(scope, page)| scope.respond(*page, Answer::Panicked(panic.to_string()))));
        }));
    }

    fn update(&mut self, _: &WorkerScope<Self>, (): ()) {}

    fn received(&mut self, scope: &WorkerScope<Self>, request: Request, page: HandlerId) {
        scope.respond(page, self.0.answer(request));
    }
}
