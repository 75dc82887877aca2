//! Runs asynchronous jobs one at a time, in the order in which they were pushed.

use futures::channel::mpsc::{self, UnboundedSender};
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::platform::clock;

type Job = LocalBoxFuture<'static, ()>;

#[derive(Clone, Copy)]
pub struct JobQueue {
    sender: StoredValue<UnboundedSender<Job>, LocalStorage>,
    unfinished: RwSignal<usize>,
}

impl JobQueue {
    pub fn new() -> Self {
        let (sender, mut receiver) = mpsc::unbounded::<Job>();
        let unfinished = RwSignal::new(0);
        spawn_local(async move {
            while let Some(job) = receiver.next().await {
                job.await;
                unfinished.update(|count| *count -= 1);
            }
        });
        Self {
            sender: StoredValue::new_local(sender),
            unfinished,
        }
    }

    pub fn push(self, job: impl Future<Output = ()> + 'static) {
        self.push_boxed(job.boxed_local());
    }

    fn push_boxed(self, job: Job) {
        self.unfinished.update(|count| *count += 1);
        _ = self.sender.read_value().unbounded_send(job);
    }

    /// Pushes a job after a delay. Other jobs can run meanwhile, but the queue counts as busy.
    pub fn push_after(self, milliseconds: i32, job: impl Future<Output = ()> + 'static) {
        self.unfinished.update(|count| *count += 1);
        spawn_local(async move {
            clock::sleep(milliseconds).await;
            self.push(job);
            self.unfinished.update(|count| *count -= 1);
        });
    }

    /// Waits for the jobs that are in the queue now. A job of the same queue must not call this, or it waits for ever.
    pub async fn flush(self) {
        let (sender, receiver) = oneshot::channel();
        self.push(async move {
            _ = sender.send(());
        });
        _ = receiver.await;
    }

    pub fn is_busy(self) -> bool {
        self.unfinished.get() > 0
    }
}
