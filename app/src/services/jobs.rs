//! The queue in which edits, undoing, opening and exporting run one after another, and how a job's failure is told.

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use tela_worker::WorkerError;

use super::worker::Worker;
use crate::job_queue::JobQueue;
use crate::platform::database::StorageError;
use crate::stores::notices::NoticeStore;
use crate::wording::sentence;

/// Why something that the user has asked for was not done. Its `Display` is a whole sentence.
#[derive(Debug, thiserror::Error)]
pub enum JobError {
    /// The worker gave no reply.
    #[error("That was not done, since {0}.")]
    Worker(#[from] WorkerError),
    /// Any other reason, as a clause without a capital letter or a full stop.
    #[error("{}", sentence(.0))]
    Refused(String),
}

pub type JobResult<T = ()> = Result<T, JobError>;

impl From<String> for JobError {
    fn from(clause: String) -> Self {
        Self::Refused(clause)
    }
}

impl From<&str> for JobError {
    fn from(clause: &str) -> Self {
        Self::Refused(clause.to_owned())
    }
}

impl JobError {
    /// `participle` says what could not be done to a stored project, such as "opened".
    pub fn storage(participle: &str, cause: StorageError) -> Self {
        Self::Refused(format!("that cannot be {participle}: {cause}"))
    }
}

pub struct Jobs {
    notices: &'static NoticeStore,
    worker: &'static Worker,
    queue: JobQueue,
}

impl Jobs {
    pub fn new(notices: &'static NoticeStore, worker: &'static Worker) -> &'static Self {
        let queue = JobQueue::new();
        Box::leak(Box::new(Self { notices, worker, queue }))
    }

    pub fn push(&self, job: impl Future<Output = ()> + 'static) {
        self.queue.push(job);
    }

    /// Pushes a job that can fail. The user is told if it does.
    pub fn try_push(&'static self, job: impl Future<Output = JobResult> + 'static) {
        self.queue.push(self.reporting(job.boxed_local()));
    }

    /// Runs a job, and tells the user if it fails. The job is boxed so that this is compiled only once.
    pub async fn reporting(&self, job: LocalBoxFuture<'static, JobResult>) {
        self.ok_or_report(job.await);
    }

    /// Pushes a job after a delay, during which the page counts as busy.
    pub fn push_after(&self, milliseconds: i32, job: impl Future<Output = ()> + 'static) {
        self.queue.push_after(milliseconds, job);
    }

    pub fn is_busy(&self) -> bool {
        self.queue.is_busy()
    }

    /// Tells the user of an error, for a flow that goes on without the value.
    pub fn ok_or_report<T>(&self, result: Result<T, impl Into<JobError>>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.report(error.into());
                None
            }
        }
    }

    pub fn report(&self, error: JobError) {
        if matches!(error, JobError::Worker(WorkerError::Hung)) {
            // It may have been a long job after all.
            self.worker.lift_time_limit();
            self.notices.error(format!("{error} Repeat it to wait with no limit."));
        } else {
            self.notices.error(error.to_string());
        }
    }
}
