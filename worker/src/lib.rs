//! Runs `tela-core` in a Web Worker, so that typing never waits for it and a panic costs only a restart.

mod delivery;
mod filing;
mod protocol;
mod reconciling;
mod session;
mod tally;
mod upgrading;

pub use delivery::{Blobs, Content, Delivery, Purpose, RawFiles, Taken};
pub use filing::{Archive, Export, Filing};
use gloo_worker::{HandlerId, Worker, WorkerScope};
pub use protocol::{Answer, Question, Report, Request, Staged, Update, Visit};
pub use reconciling::{Decisions, Disk, Fingerprints, Reconciled, Winner, Writing, fingerprints};
use session::Session;
pub use tally::Tally;
pub use upgrading::{DiffLine, Proposal};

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

    fn update(&mut self, _: &WorkerScope<Self>, (): ()) {}

    fn received(&mut self, scope: &WorkerScope<Self>, request: Request, page: HandlerId) {
        scope.respond(page, self.0.answer(request));
        self.0.retired = None;
    }
}
