//! The page's end of the Web Worker that runs the core.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use futures::channel::oneshot;
use gloo_worker::{Spawnable, WorkerBridge};
use tela_core::{Design, Source};
use tela_worker::{Answer, CoreWorker, Question, Request, Update, Visit};

/// Starts the worker when it is first needed, and again after it has panicked.
#[derive(Default)]
pub struct Core(Option<Running>);

struct Running {
    bridge: WorkerBridge<CoreWorker>,
    /// The files as the worker has them.
    files: BTreeMap<String, Source>,
    /// Those who wait for an answer, in the order of their questions. None once the worker has panicked.
    waiting: Rc<RefCell<Option<VecDeque<oneshot::Sender<Answer>>>>>,
}

impl Running {
    fn start() -> Self {
        let waiting = Rc::new(RefCell::new(Some(VecDeque::<oneshot::Sender<Answer>>::new())));
        let queue = waiting.clone();
        let deliver = move |answer: Answer| {
            let first = queue.borrow_mut().as_mut().and_then(VecDeque::pop_front);
            if matches!(answer, Answer::Panicked(_)) {
                queue.take();
            }
            if let Some(first) = first {
                _ = first.send(answer);
            }
        };
        let bridge =
            CoreWorker::spawner().callback(deliver).with_loader(true).as_module(false).spawn("./worker_loader.js");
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
        self.0.take_if(|running| running.waiting.borrow().is_none());
        let running = self.0.get_or_insert_with(Running::start);
        let update = Update::between(&running.files, design, trail);
        if !update.files.is_empty() {
            running.files = design.files.clone();
        }
        let (sender, receiver) = oneshot::channel();
        if let Some(waiting) = running.waiting.borrow_mut().as_mut() {
            waiting.push_back(sender);
        }
        running.bridge.send(Request { update, question });
        async { receiver.await.unwrap_or(Answer::Nothing) }
    }
}
