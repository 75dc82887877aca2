//! Runs asynchronous jobs one at a time, in the order in which they came.

use futures::channel::mpsc::{self, UnboundedSender};
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::platform::page;

#[derive(Clone, Copy)]
pub(super) struct Queue {
    sender: StoredValue<UnboundedSender<LocalBoxFuture<'static, ()>>, LocalStorage>,
    unfinished: RwSignal<usize>,
}

impl Queue {
    pub fn new() -> Self {
        let (sender, mut receiver) = mpsc::unbounded::<LocalBoxFuture<()>>();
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
        self.unfinished.update(|count| *count += 1);
        _ = self.sender.read_value().unbounded_send(job.boxed_local());
    }

    /// Other jobs do not wait for it meanwhile, but the queue counts as busy.
    pub fn push_after(self, milliseconds: i32, job: impl Future<Output = ()> + 'static) {
        self.unfinished.update(|count| *count += 1);
        spawn_local(async move {
            page::pause(milliseconds).await;
            self.push(job);
            self.unfinished.update(|count| *count -= 1);
        });
    }

    /// Waits for the jobs that are in the queue now. One of its own jobs would wait for ever.
    pub async fn finished(self) {
        let (sender, receiver) = oneshot::channel();
        self.push(async move { _ = sender.send(()) });
        _ = receiver.await;
    }

    pub fn is_busy(self) -> bool {
        self.unfinished.get() > 0
    }
}
