//! The page's end of the Web Worker that runs the core. It starts the worker again if that fails to load, crashes or
//! hangs, and repeats the open questions, so that each gets an answer or a reason.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::rc::{Rc, Weak};
use std::time::Duration;

use futures::channel::oneshot;
use gloo_worker::{Bincode, Codec};
use js_sys::Uint8Array;
use leptos::prelude::*;
use tela_core::{Design, Source};
use tela_worker::{Answer, Question, Request, Update, Visit};
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, Event, MessageEvent, Worker};

/// Time is counted in ticks, so that none passes while the machine sleeps or the page itself is held up.
const TICK: Duration = Duration::from_millis(500);
const LATE: Duration = Duration::from_secs(1);
const SLOW: Duration = Duration::from_secs(5);
/// How long a download may bring no byte.
const LOAD_LIMIT: Duration = Duration::from_secs(20);
/// How long a question about next to nothing may take, and what each megabyte adds. That is some twenty times what
/// the largest projects need.
const ANSWER_LIMIT: Duration = Duration::from_secs(10);
const ANSWER_LIMIT_PER_MEGABYTE: Duration = Duration::from_secs(40);
/// How many times as long a question may take when it is repeated, or after another has been that slow.
const LIMIT_FACTOR: u32 = 5;
/// How often the worker is loaded, or a question is asked, before those who wait are told that it failed.
const ATTEMPTS: u32 = 2;
/// After that, loading is tried again in the background, with pauses that double.
const MOST_LOADS: u32 = 8;

/// Why a question got no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    NotLoaded(String),
    Crashed(String),
    Hung,
    /// The user would wait no longer.
    Stopped,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotLoaded(cause) => write!(formatter, "part of Tela could not be loaded ({cause})"),
            Self::Crashed(cause) => write!(formatter, "Tela's analysis crashed ({cause})"),
            Self::Hung => formatter.write_str("Tela's analysis did not finish"),
            Self::Stopped => formatter.write_str("you stopped the wait for Tela's analysis"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Responsive,
    /// An answer is overdue, so that the last one should no longer pass for current.
    Late,
    /// The wait is long enough to need words.
    Slow { is_loading: bool },
    /// The worker is not loaded, and questions fail at once until it is.
    Unavailable(Failure),
}

type Files = BTreeMap<String, Source>;

pub struct Core(Rc<RefCell<Supervisor>>);

struct Supervisor {
    this: Weak<RefCell<Self>>,
    status: RwSignal<Status>,
    /// None until it is first needed, and after it has failed.
    running: Option<Running>,
    /// The files as the worker has them after the last request.
    files: Rc<Files>,
    /// In the order of the questions, which is that of the answers.
    pending: VecDeque<Pending>,
    /// The time since the last answer, or since there is a question.
    waited: Duration,
    /// The time since the worker last showed that it is alive.
    silence: Duration,
    slowest_answer: Duration,
    /// Whether the user has asked to wait however long it takes.
    is_unlimited: bool,
    failed_loads: u32,
    unavailable: Option<Failure>,
}

struct Pending {
    request: Request,
    /// All the files that it is about, for a worker that has none of them.
    files: Rc<Files>,
    /// The size of the message, once it is sent.
    bytes: usize,
    failures: u32,
    reply: oneshot::Sender<Result<Answer, Failure>>,
}

struct Running {
    worker: Worker,
    is_loaded: bool,
    _listeners: [Closure<dyn Fn(Event)>; 2],
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

impl Core {
    pub fn new(status: RwSignal<Status>) -> Self {
        let supervisor = Rc::new_cyclic(|this| {
            RefCell::new(Supervisor {
                this: this.clone(),
                status,
                running: None,
                files: Rc::default(),
                pending: VecDeque::new(),
                waited: Duration::ZERO,
                silence: Duration::ZERO,
                slowest_answer: Duration::ZERO,
                is_unlimited: false,
                failed_loads: 0,
                unavailable: None,
            })
        });
        let ticking = supervisor.clone();
        set_interval(move || ticking.borrow_mut().tick(), TICK);
        Self(supervisor)
    }

    /// Asks about a design. Only the files that the worker does not have yet are sent.
    pub fn ask(
        &self,
        design: &Design,
        trail: &[Visit],
        question: Question,
    ) -> impl Future<Output = Result<Answer, Failure>> + use<> {
        let (reply, receiver) = oneshot::channel();
        self.0.borrow_mut().ask(design, trail, question, reply);
        async { receiver.await.unwrap_or(Err(Failure::Stopped)) }
    }

    /// Fails the open questions. A download goes on.
    pub fn stop(&self) {
        let mut supervisor = self.0.borrow_mut();
        supervisor.is_unlimited = false;
        match supervisor.is_loaded() {
            true => supervisor.running = None,
            false => supervisor.unavailable = Some(Failure::NotLoaded("it has not arrived yet".to_owned())),
        }
        let failure = supervisor.unavailable.clone().unwrap_or(Failure::Stopped);
        supervisor.fail_all(&failure);
    }

    /// Loads the worker afresh, if it is unavailable.
    pub fn reload(&self) {
        let mut supervisor = self.0.borrow_mut();
        if supervisor.unavailable.take().is_some() {
            supervisor.failed_loads = 0;
            supervisor.start();
            supervisor.publish_status();
        }
    }

    /// Lets questions take any time, until they are stopped.
    pub fn lift_limit(&self) {
        self.0.borrow_mut().is_unlimited = true;
    }
}

impl Supervisor {
    fn is_loaded(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.is_loaded)
    }

    fn ask(
        &mut self,
        design: &Design,
        trail: &[Visit],
        question: Question,
        reply: oneshot::Sender<Result<Answer, Failure>>,
    ) {
        if let Some(failure) = &self.unavailable {
            _ = reply.send(Err(failure.clone()));
            return;
        }
        let update = Update::between(&self.files, design, trail);
        if !update.files.is_empty() {
            self.files = Rc::new(design.files.clone());
        }
        let request = Request { update, question };
        let mut pending = Pending {
            request,
            files: self.files.clone(),
            bytes: 0,
            failures: 0,
            reply,
        };
        if let Some(running) = self.running.as_ref().filter(|running| running.is_loaded) {
            pending.send(&running.worker);
        }
        self.pending.push_back(pending);
        // After a load that failed, the next one has its time.
        if self.running.is_none() && self.failed_loads == 0 {
            self.start();
        }
    }

    fn start(&mut self) {
        self.silence = Duration::ZERO;
        let worker = match Worker::new("./worker-loader.js") {
            Ok(worker) => worker,
            Err(_) => return self.fail_to_load("the browser does not allow a worker".to_owned()),
        };
        let listeners = [Self::on_message, Self::on_error].map(|listener| {
            let this = self.this.clone();
            Closure::<dyn Fn(Event)>::new(move |event| {
                if let Some(supervisor) = this.upgrade() {
                    listener(&mut supervisor.borrow_mut(), event);
                }
            })
        });
        worker.set_onmessage(Some(listeners[0].as_ref().unchecked_ref()));
        worker.set_onerror(Some(listeners[1].as_ref().unchecked_ref()));
        self.running = Some(Running {
            worker,
            is_loaded: false,
            _listeners: listeners,
        });
    }

    /// The words are those of `site/worker-loader.ts`.
    fn on_message(&mut self, event: Event) {
        let (data, took) = (
            event.unchecked_into::<MessageEvent>().data(),
            std::mem::take(&mut self.silence),
        );
        match data.as_string().as_deref() {
            Some("loaded") => self.on_loaded(),
            Some(_) => {}
            None => {
                (self.slowest_answer, self.waited) = (self.slowest_answer.max(took), Duration::ZERO);
                if let Some(answered) = self.pending.pop_front() {
                    _ = answered.reply.send(Ok(Bincode::decode(data)));
                }
            }
        }
        self.publish_status();
    }

    fn on_loaded(&mut self) {
        let Some(running) = &mut self.running else { return };
        (running.is_loaded, self.failed_loads, self.unavailable) = (true, 0, None);
        match self.pending.front_mut() {
            Some(first) => {
                first.request.update.files = first
                    .files
                    .iter()
                    .map(|(path, source)| (path.clone(), Some(source.clone())))
                    .collect();
            }
            None => self.files = Rc::default(),
        }
        for pending in &mut self.pending {
            pending.send(&running.worker);
        }
    }

    fn on_error(&mut self, event: Event) {
        // The event for a script that did not arrive has no message.
        let message = event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message);
        let cause = message
            .as_deref()
            .map_or("its download failed", |text| text.trim_start_matches("Uncaught "))
            .to_owned();
        match self.is_loaded() {
            true => self.fail_to_answer(Failure::Crashed(cause)),
            false => self.fail_to_load(cause),
        }
    }

    fn tick(&mut self) {
        if !self.pending.is_empty() {
            self.waited += TICK;
        } else if self.is_loaded() {
            return;
        }
        self.silence += TICK;
        match &self.running {
            Some(running) if running.is_loaded => {
                if self.answer_limit().is_some_and(|limit| self.silence > limit) {
                    self.fail_to_answer(Failure::Hung);
                }
            }
            Some(_) if self.silence > LOAD_LIMIT => self.fail_to_load("its download stalled".to_owned()),
            None if (1..MOST_LOADS).contains(&self.failed_loads) && self.silence >= TICK * (1 << self.failed_loads) => {
                self.start();
            }
            _ => {}
        }
        self.publish_status();
    }

    /// A hang looks like a long job from outside, so the limit grows with all that can make a job long.
    fn answer_limit(&self) -> Option<Duration> {
        let pending = self.pending.front().filter(|_| !self.is_unlimited)?;
        let bytes = pending
            .bytes
            .max(pending.files.values().map(|source| source.text().len()).sum());
        let usual = ANSWER_LIMIT + ANSWER_LIMIT_PER_MEGABYTE.mul_f64(bytes as f64 / 1e6);
        let limit = if pending.failures > 0 {
            usual * LIMIT_FACTOR
        } else {
            usual
        };
        Some(limit.max(self.slowest_answer * LIMIT_FACTOR))
    }

    fn fail_to_load(&mut self, cause: String) {
        (self.running, self.silence) = (None, Duration::ZERO);
        self.failed_loads += 1;
        if self.failed_loads >= ATTEMPTS || self.unavailable.is_some() {
            let failure = Failure::NotLoaded(cause);
            self.unavailable = Some(failure.clone());
            self.fail_all(&failure);
        }
    }

    fn fail_to_answer(&mut self, failure: Failure) {
        self.running = None;
        let Some(first) = self.pending.front_mut() else { return };
        first.failures += 1;
        match failure {
            _ if first.failures < ATTEMPTS => {}
            // The questions behind it are about the same text, and each would take as long to fail.
            Failure::Hung => self.fail_all(&failure),
            _ => {
                if let Some(first) = self.pending.pop_front() {
                    _ = first.reply.send(Err(failure));
                }
            }
        }
        if !self.pending.is_empty() {
            self.start();
        }
        self.publish_status();
    }

    fn fail_all(&mut self, failure: &Failure) {
        for pending in self.pending.drain(..) {
            _ = pending.reply.send(Err(failure.clone()));
        }
        self.publish_status();
    }

    fn publish_status(&mut self) {
        if self.pending.is_empty() {
            self.waited = Duration::ZERO;
        }
        let status = match &self.unavailable {
            Some(failure) => Status::Unavailable(failure.clone()),
            None if self.waited >= SLOW => Status::Slow {
                is_loading: !self.is_loaded(),
            },
            None if self.waited >= LATE => Status::Late,
            None => Status::Responsive,
        };
        if *self.status.read_untracked() != status {
            self.status.set(status);
        }
    }
}

impl Pending {
    fn send(&mut self, worker: &Worker) {
        let message = Bincode::encode(&self.request);
        self.bytes = message.unchecked_ref::<Uint8Array>().length() as usize;
        // A message that is lost shows as a hang.
        _ = worker.post_message(&message);
    }
}
