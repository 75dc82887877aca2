//! The page's end of the Web Worker that runs the core.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use futures::channel::oneshot;
use gloo_worker::{Spawnable, WorkerBridge};
use tela_core::{Design, Source};
use tela_worker::{Answer, CoreWorker, Question, Request, Update, Visit};

/// Starts the worker when it is first needed, and again after it has failed.
#[derive(Default)]
pub struct Core(Option<Running>);

struct Running {
    bridge: WorkerBridge<CoreWorker>,
    /// The files as the worker has them.
    files: BTreeMap<String, Source>,
    /// Those who wait for an answer, in the order of their questions.
    waiting: Rc<RefCell<VecDeque<oneshot::Sender<Answer>>>>,
}

impl Running {
    fn start() -> Self {
        let waiting = Rc::new(RefCell::new(VecDeque::<oneshot::Sender<Answer>>::new()));
        let queue = waiting.clone();
        let deliver = move |answer: Answer| {
            let first = queue.borrow_mut().pop_front();
            if let Some(first) = first {
                _ = first.send(answer);
            }
        };
        let bridge =
            CoreWorker::spawner().callback(deliver).with_loader(true).as_module(false).spawn("./worker-loader.js");
        Self { bridge, files: BTreeMap::new(), waiting }
    }
}

impl Core {
    /// Asks about a design. Only the files that the worker does not have yet are sent.
    pub fn ask(
        &mut self,
        design: &Design,
        trail: &[Visit],
        question: Question,
    ) -> impl Future<Output = Answer> + use<> {
        let running = self.0.get_or_insert_with(Running::start);
        let update = Update::between(&running.files, design, trail);
        if !update.files.is_empty() {
            running.files = design.files.clone();
        }
        let (sender, receiver) = oneshot::channel();
        running.waiting.borrow_mut().push_back(sender);
        running.bridge.send(Request { update, question });
        async { receiver.await.unwrap_or(Answer::Nothing) }
    }

    /// Gives up on a worker that has failed. Those who wait for it get no answer.
    pub fn abandon(&mut self) {
        self.0.take().into_iter().for_each(|running| running.waiting.borrow_mut().clear());
    }
}
