//! `tela lsp`: a language server on standard input and output. It follows version 3.17 of the Language Server Protocol.
//!
//! | Module | Job |
//! |---|---|
//! | `transport` | Reads and writes messages, and answers the requests that are cancelled while they wait |
//! | `server` | The life cycle, and the handler of each method |
//! | `client` | What the editor has said that it can do |
//! | `documents` | The texts that are open in the editor, which take the place of the files on the disk |
//! | `projects` | An [`Input`](crate::input::Input) for each folder, and so a workspace like the page's |
//! | `diagnostics` | Which services to check and when, and publishing their problems |
//! | `session` | What a handler works with |
//! | `features` | One handler for each request |
//! | `positions`, `uris`, `built_in` | Convert between the protocol's places and the core's |
//!
//! One thread does all the work, so each request is answered for exactly the text that the editor had when it asked.

mod built_in;
mod client;
mod diagnostics;
mod documents;
mod features;
mod positions;
mod projects;
mod server;
mod session;
mod transport;
mod uris;

use std::time::Duration;

use anyhow::Result;
use lsp_server::Message;
use server::{Server, State};
use transport::{Inbox, Received};

use crate::commands::Outcome;
use crate::input::Options;

/// The services that are not being edited are checked once no message has come for this long.
const PAUSE: Duration = Duration::from_millis(150);

pub fn run(options: Options) -> Result<Outcome> {
    let mut inbox = Inbox::from_standard_input();
    let mut server = Server::new(options);
    let mut is_pausing = false;
    while !matches!(server.state, State::Exited { .. }) {
        let timeout = if server.has_unchecked_edits() || (is_pausing && server.has_background_work()) {
            Some(Duration::ZERO)
        } else {
            server.has_background_work().then_some(PAUSE)
        };
        let received = inbox.next(timeout)?;
        is_pausing = matches!(received, Received::Nothing) && !server.has_unchecked_edits();
        match received {
            Received::Message(message) => {
                // An editor asks for several things after each key, and the problems must not wait for those.
                if matches!(message, Message::Request(_)) {
                    server.check_edits();
                    transport::send_all(&mut server.outbox)?;
                }
                server.handle(message);
            }
            Received::Nothing if is_pausing => server.do_background_step(),
            Received::Nothing => server.check_edits(),
            Received::End => server.exit(),
        }
        transport::send_all(&mut server.outbox)?;
        server.tidy_up();
    }
    // The specification asks for the status 1 if the editor did not shut the server down first.
    Ok(Outcome::errors_if(
        server.state != State::Exited { was_shut_down: true },
    ))
}
