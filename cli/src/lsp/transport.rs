//! Reads messages from standard input, and writes them to standard output.
//!
//! A thread reads ahead, so that a request which is cancelled while it waits is never worked on. `lsp-server` has threads of
//! its own for this, but they end at the first malformed message.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, RequestId, Response};
use lsp_types::notification::{Cancel, Notification as _};
use serde_json::json;

pub(super) enum Received {
    Message(Message),
    /// The time has run out.
    Nothing,
    /// The editor has closed the pipe.
    End,
}

pub(super) struct Inbox {
    receiver: Receiver<io::Result<Message>>,
    waiting: VecDeque<Message>,
}

impl Inbox {
    pub fn from_standard_input() -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Some(result) = Message::read(&mut input).transpose() {
                let is_broken = result
                    .as_ref()
                    .is_err_and(|error| error.kind() != ErrorKind::InvalidData);
                if is_broken || sender.send(result).is_err() {
                    return;
                }
            }
        });
        Self {
            receiver,
            waiting: VecDeque::new(),
        }
    }

    /// The next message. With no timeout, this waits until there is one.
    pub fn next(&mut self, timeout: Option<Duration>) -> io::Result<Received> {
        loop {
            while let Ok(result) = self.receiver.try_recv() {
                self.accept(result)?;
            }
            if let Some(message) = self.waiting.pop_front() {
                return Ok(Received::Message(message));
            }
            match self.receiver.recv_timeout(timeout.unwrap_or(Duration::MAX)) {
                Ok(result) => self.accept(result)?,
                Err(RecvTimeoutError::Timeout) => return Ok(Received::Nothing),
                Err(RecvTimeoutError::Disconnected) => return Ok(Received::End),
            }
        }
    }

    fn accept(&mut self, result: io::Result<Message>) -> io::Result<()> {
        match result {
            Ok(Message::Notification(notification)) if notification.method == Cancel::METHOD => {
                match serde_json::from_value(notification.params["id"].clone()) {
                    Ok(id) => self.cancel(id)?,
                    Err(_) => send_parse_error()?,
                }
            }
            Ok(message) => self.waiting.push_back(message),
            Err(_) => send_parse_error()?,
        }
        Ok(())
    }

    /// A request that no longer waits has had its answer, and needs no other.
    fn cancel(&mut self, id: RequestId) -> io::Result<()> {
        let count_before = self.waiting.len();
        self.waiting
            .retain(|message| !matches!(message, Message::Request(request) if request.id == id));
        if self.waiting.len() == count_before {
            return Ok(());
        }
        let response = Response::new_err(
            id,
            ErrorCode::RequestCanceled as i32,
            "the request was cancelled".to_owned(),
        );
        Message::from(response).write(&mut io::stdout().lock())
    }
}

pub(super) fn send_all(outbox: &mut Vec<Message>) -> io::Result<()> {
    outbox
        .drain(..)
        .try_for_each(|message| message.write(&mut io::stdout().lock()))
}

/// JSON-RPC answers this with a null id, which a [`Response`] cannot have.
fn send_parse_error() -> io::Result<()> {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": "a message is malformed" });
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

#[cfg(test)]
mod tests {
    use lsp_server::{Notification, Request};

    use super::*;

    #[test]
    fn a_request_that_is_cancelled_while_it_waits_is_never_handed_out() {
        let (sender, receiver) = mpsc::channel();
        let request = |id: i32| Message::from(Request::new(id.into(), "textDocument/hover".to_owned(), ()));
        let cancel = Notification::new(Cancel::METHOD.to_owned(), json!({ "id": 1 }));
        for message in [request(1), request(2), cancel.into()] {
            sender.send(Ok(message)).unwrap();
        }

        let mut inbox = Inbox {
            receiver,
            waiting: VecDeque::new(),
        };
        let first = inbox.next(None).unwrap();
        assert!(matches!(first, Received::Message(Message::Request(request)) if request.id == 2.into()));
        assert!(matches!(inbox.next(Some(Duration::ZERO)).unwrap(), Received::Nothing));
    }
}
