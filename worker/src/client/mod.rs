//! The page's end of the protocol, without any browser API.
//!
//! The [`Client`] sends one request at a time, so that the others can still be dropped while they wait. Each waiting
//! request keeps the files that it is about, and the deltas are worked out only when it is sent. Dropping a request
//! therefore never loses a change of a file.
//!
//! If the worker fails to load, crashes or hangs, the client starts another and repeats the request. Every request ends
//! with its reply or with a [`WorkerError`]. `timing` has the limits, and `reply` the future that a caller awaits.

mod error;
mod reply;
#[cfg(test)]
mod tests;
mod timing;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

pub use error::WorkerError;
pub use reply::ReplyFuture;
use reply::{RawReplyReceiver, ReplySender};
use tela_core::{Design, SubstitutionStep};

use crate::protocol::{
    AnalysisOptions, AnyRequest, Files, Message, Request, RequestId, RequestMessage, changes_between,
};

/// How often the worker is loaded, or a request is sent, before those who wait are told that it failed.
const ATTEMPTS: u32 = 2;

/// The connection to a worker. What the worker does comes back through [`Client::handle_event`].
pub trait Transport {
    /// Starts a new worker. The error says why the browser refuses.
    fn start(&mut self) -> Result<(), String>;
    fn send(&mut self, message: Message);
    /// Ends the worker, if there is one. No event of it may arrive afterwards.
    fn terminate(&mut self);
}

/// Something that the worker has done.
#[derive(Debug)]
pub enum WorkerEvent {
    /// More of its code has arrived.
    DownloadProgress,
    Loaded,
    Reply(Message),
    /// It has failed to load, or has crashed, for the given reason.
    Error(String),
}

/// How well the worker keeps up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum WorkerStatus {
    #[default]
    Responsive,
    /// A reply is overdue, so the previous reply should no longer be shown as current.
    Late,
    /// The wait is so long that the user should be told.
    Slow { is_loading: bool },
    /// The worker is not loaded, and requests fail at once until it is.
    Unavailable(WorkerError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    /// No worker has been needed yet, or the last one has failed.
    NotRunning,
    Loading,
    Ready,
}

/// A request that has no reply yet.
struct Outstanding {
    id: RequestId,
    request: AnyRequest,
    /// The files as they were when the request was made.
    files: Rc<Files>,
    options: AnalysisOptions,
    /// The size of the encoded message, once it has been sent.
    message_bytes: u64,
    failed_attempts: u32,
    reply: ReplySender,
}

/// Sends requests to a worker, and replaces the worker when it fails.
pub struct Client {
    transport: Box<dyn Transport>,
    phase: Phase,
    last_id: RequestId,
    /// The request that the worker is working on.
    in_flight: Option<Outstanding>,
    /// The requests that have not been sent, the oldest first.
    queue: VecDeque<Outstanding>,
    /// The files that the running worker has.
    worker_files: Rc<Files>,
    /// How long requests have been outstanding since the last reply.
    waited: Duration,
    /// How long ago the worker last showed that it is alive.
    silence: Duration,
    slowest_reply: Duration,
    /// False once the user has asked to wait however long it takes.
    has_time_limit: bool,
    failed_loads: u32,
    /// Why requests fail at once, if they do.
    unavailable: Option<WorkerError>,
}

impl Client {
    /// How often [`Self::tick`] must be called. Time is counted in ticks, so that none passes while the machine sleeps
    /// or the page itself is busy.
    pub const TICK: Duration = timing::TICK;

    /// The worker is started by the first request.
    pub fn new(transport: Box<dyn Transport>) -> Self {
        Self {
            transport,
            phase: Phase::NotRunning,
            last_id: RequestId::default(),
            in_flight: None,
            queue: VecDeque::new(),
            worker_files: Rc::default(),
            waited: Duration::ZERO,
            silence: Duration::ZERO,
            slowest_reply: Duration::ZERO,
            has_time_limit: true,
            failed_loads: 0,
            unavailable: None,
        }
    }

    /// Asks about a design as it is now. The request is queued at once, and dropping the future withdraws it.
    pub fn ask<R: Request>(
        &mut self,
        design: &Design,
        substitutions: &[SubstitutionStep],
        request: R,
    ) -> ReplyFuture<R::Reply> {
        ReplyFuture::new(self.enqueue(design, substitutions, request.into()))
    }

    fn enqueue(
        &mut self,
        design: &Design,
        substitutions: &[SubstitutionStep],
        request: AnyRequest,
    ) -> RawReplyReceiver {
        let (mut reply, receiver) = reply::channel();
        if let Some(error) = &self.unavailable {
            reply.send(Err(error.clone()));
            return receiver;
        }

        for earlier in self.in_flight.iter_mut().chain(&mut self.queue) {
            if request.supersedes(&earlier.request) {
                earlier.reply.send(Err(WorkerError::Superseded));
            }
        }
        self.last_id = self.last_id.next();
        self.queue.push_back(Outstanding {
            id: self.last_id,
            request,
            files: self.share_files(&design.contents.texts),
            options: AnalysisOptions::new(design, substitutions),
            message_bytes: 0,
            failed_attempts: 0,
            reply,
        });

        // After a failed load, `tick` starts the next attempt when its pause is over.
        if self.phase == Phase::NotRunning && self.failed_loads == 0 {
            self.start_worker();
        }
        self.send_next();
        receiver
    }

    /// Most requests are about the same files as the one before, and need no copy of them.
    fn share_files(&self, files: &Files) -> Rc<Files> {
        let latest = self.queue.back().map_or(&self.worker_files, |request| &request.files);
        if **latest == *files {
            latest.clone()
        } else {
            Rc::new(files.clone())
        }
    }

    /// Forgets the unsent requests that nobody waits for, and sends the oldest of the rest if the worker is free.
    fn send_next(&mut self) {
        self.queue.retain(|request| request.reply.is_awaited());
        if self.is_idle() {
            self.waited = Duration::ZERO;
        }
        if self.phase != Phase::Ready || self.in_flight.is_some() {
            return;
        }
        let Some(mut next) = self.queue.pop_front() else { return };

        let message = RequestMessage {
            id: next.id,
            file_changes: changes_between(&self.worker_files, &next.files),
            options: next.options.clone(),
            request: &next.request,
        };
        // Requests are plain data, so encoding cannot fail. The worker would treat an empty message as a crash.
        let encoded = Message::encode(&message).unwrap_or_default();
        next.message_bytes = encoded.size();
        self.transport.send(encoded);
        self.worker_files = next.files.clone();
        self.in_flight = Some(next);
    }

    fn is_idle(&self) -> bool {
        self.in_flight.is_none() && self.queue.is_empty()
    }

    pub fn handle_event(&mut self, event: WorkerEvent) {
        match event {
            WorkerEvent::DownloadProgress => self.silence = Duration::ZERO,
            WorkerEvent::Loaded => {
                self.phase = Phase::Ready;
                self.silence = Duration::ZERO;
                self.failed_loads = 0;
                self.unavailable = None;
            }
            WorkerEvent::Reply(message) => self.deliver_reply(message),
            WorkerEvent::Error(cause) if self.phase == Phase::Ready => self.handle_crash(WorkerError::Crashed(cause)),
            WorkerEvent::Error(cause) => self.handle_failed_load(cause),
        }
        self.send_next();
    }

    /// Ignores a reply whose id is not that of the request in flight.
    fn deliver_reply(&mut self, message: Message) {
        let id = message.decode::<RequestId>().ok();
        if let Some(mut answered) = self.in_flight.take_if(|request| Some(request.id) == id) {
            self.slowest_reply = self.slowest_reply.max(self.silence);
            self.silence = Duration::ZERO;
            self.waited = Duration::ZERO;
            answered.reply.send(Ok(message));
        }
    }

    /// Lets [`Self::TICK`] pass, and acts on the time limits.
    pub fn tick(&mut self) {
        if !self.is_idle() {
            self.waited += Self::TICK;
        } else if self.phase == Phase::Ready {
            return;
        }
        self.silence += Self::TICK;

        match self.phase {
            Phase::Ready if self.is_hung() => self.handle_crash(WorkerError::Hung),
            Phase::Loading if self.silence > timing::DOWNLOAD_STALL_LIMIT => {
                self.handle_failed_load("its download stalled".to_owned());
            }
            Phase::NotRunning if timing::is_reload_due(self.failed_loads, self.silence) => self.start_worker(),
            _ => {}
        }
        self.send_next();
    }

    fn is_hung(&self) -> bool {
        let Some(request) = &self.in_flight else { return false };
        let project_bytes = request.files.values().map(|source| source.text().len() as u64).sum();
        let bytes = request.message_bytes.max(project_bytes);
        self.has_time_limit && self.silence > timing::reply_limit(bytes, request.failed_attempts, self.slowest_reply)
    }

    pub fn status(&self) -> WorkerStatus {
        match &self.unavailable {
            Some(error) => WorkerStatus::Unavailable(error.clone()),
            None if self.waited >= timing::SLOW => WorkerStatus::Slow {
                is_loading: self.phase != Phase::Ready,
            },
            None if self.waited >= timing::LATE => WorkerStatus::Late,
            None => WorkerStatus::Responsive,
        }
    }

    /// Fails all outstanding requests. A busy worker is ended, but a download goes on.
    pub fn stop_waiting(&mut self) {
        self.has_time_limit = true;
        if self.phase == Phase::Ready {
            self.terminate_worker();
            self.fail_all(&WorkerError::Stopped);
        } else {
            self.become_unavailable("it has not arrived yet".to_owned());
        }
    }

    /// Loads the worker afresh if it is unavailable, and does nothing otherwise.
    pub fn reload(&mut self) {
        if self.unavailable.take().is_some() {
            self.failed_loads = 0;
            self.start_worker();
        }
    }

    /// Lets requests take any time, until [`Self::stop_waiting`] is called.
    pub fn lift_time_limit(&mut self) {
        self.has_time_limit = false;
    }

    fn start_worker(&mut self) {
        self.terminate_worker();
        match self.transport.start() {
            Ok(()) => self.phase = Phase::Loading,
            Err(cause) => self.handle_failed_load(cause),
        }
    }

    fn terminate_worker(&mut self) {
        self.transport.terminate();
        self.phase = Phase::NotRunning;
        self.worker_files = Rc::default();
        self.silence = Duration::ZERO;
    }

    fn handle_failed_load(&mut self, cause: String) {
        self.terminate_worker();
        self.failed_loads += 1;
        if self.failed_loads >= ATTEMPTS || self.unavailable.is_some() {
            self.become_unavailable(cause);
        }
    }

    fn become_unavailable(&mut self, cause: String) {
        let error = WorkerError::NotLoaded(cause);
        self.fail_all(&error);
        self.unavailable = Some(error);
    }

    /// Repeats the request in flight on a new worker, or fails it if that has been tried.
    fn handle_crash(&mut self, error: WorkerError) {
        self.terminate_worker();
        if let Some(mut request) = self.in_flight.take() {
            request.failed_attempts += 1;
            if request.failed_attempts < ATTEMPTS {
                self.queue.push_front(request);
            } else {
                // The requests behind one that hangs are about the same text, and each would take as long to fail.
                if error == WorkerError::Hung {
                    self.fail_all(&error);
                }
                request.reply.send(Err(error));
            }
        }
        if !self.queue.is_empty() {
            self.start_worker();
        }
    }

    fn fail_all(&mut self, error: &WorkerError) {
        for mut request in self.in_flight.take().into_iter().chain(self.queue.drain(..)) {
            request.reply.send(Err(error.clone()));
        }
        self.waited = Duration::ZERO;
    }
}
