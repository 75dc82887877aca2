//! Carries a reply from the client to whoever asked. It stays encoded on the way, so only the last step is generic.

use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures_channel::oneshot;
use serde::de::DeserializeOwned;

use super::error::WorkerError;
use crate::protocol::{Message, NoSuchFile, ReplyMessage};

/// An encoded [`ReplyMessage`], or the reason why there is none.
type RawReply = Result<Message, WorkerError>;

pub(super) type RawReplyReceiver = oneshot::Receiver<RawReply>;

pub(super) fn channel() -> (ReplySender, RawReplyReceiver) {
    let (sender, receiver) = oneshot::channel();
    (ReplySender(Some(sender)), receiver)
}

/// The client's end of the channel. It is empty once it has been used.
pub(super) struct ReplySender(Option<oneshot::Sender<RawReply>>);

impl ReplySender {
    /// Whether the caller still holds the future, and has been told nothing yet.
    pub fn is_awaited(&self) -> bool {
        self.0.as_ref().is_some_and(|sender| !sender.is_canceled())
    }

    /// Does nothing unless the reply is awaited.
    pub fn send(&mut self, reply: RawReply) {
        if let Some(sender) = self.0.take() {
            _ = sender.send(reply);
        }
    }
}

/// The reply to a request. Dropping it withdraws a request that has not been sent, and ignores the reply to one that has.
#[must_use = "dropping the future withdraws the request"]
pub struct ReplyFuture<T> {
    receiver: RawReplyReceiver,
    reply_type: PhantomData<fn() -> T>,
}

impl<T> ReplyFuture<T> {
    pub(super) fn new(receiver: RawReplyReceiver) -> Self {
        Self {
            receiver,
            reply_type: PhantomData,
        }
    }

    /// A future for a request that is not sent at all, because it is known to fail.
    pub fn failed(error: WorkerError) -> Self {
        let (mut sender, receiver) = channel();
        sender.send(Err(error));
        Self::new(receiver)
    }
}

impl<T: DeserializeOwned> Future for ReplyFuture<T> {
    type Output = Result<T, WorkerError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        let encoded = ready!(poll_raw_reply(&mut self.receiver, context))?;
        let message: ReplyMessage<T> = encoded.decode().map_err(undecodable)?;
        Poll::Ready(message.reply.map_err(|NoSuchFile| WorkerError::NoSuchFile))
    }
}

fn poll_raw_reply(receiver: &mut RawReplyReceiver, context: &mut Context) -> Poll<RawReply> {
    Pin::new(receiver)
        .poll(context)
        .map(|received| received.unwrap_or(Err(WorkerError::Stopped)))
}

fn undecodable(error: bincode::Error) -> WorkerError {
    WorkerError::Crashed(error.to_string())
}
