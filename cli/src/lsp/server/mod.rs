//! The server's life cycle, and the dispatch of each message to its handler. `notifications` has the handlers that change
//! documents and folders, and `capabilities` what the server announces.

mod capabilities;
mod notifications;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use lsp_server::{ErrorCode, Message, Request, Response, ResponseError};
use lsp_types::notification::{Exit, Notification as _, PublishDiagnostics};
use lsp_types::request::{self as methods, Request as _};
use serde_json::Value;

use super::diagnostics::{Diagnostics, Step};
use super::features::{actions, completion, designer, hints, hover, navigation, rename, symbols};
use super::session::Session;
use crate::input::Options;
use crate::messages;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Uninitialised,
    Running,
    ShutDown,
    Exited { was_shut_down: bool },
}

pub(super) struct Server<'a> {
    pub state: State,
    /// The messages to send.
    pub outbox: Vec<Message>,
    session: Session<'a>,
    diagnostics: Diagnostics,
}

type Answer = Result<Value, ResponseError>;

impl<'a> Server<'a> {
    pub fn new(options: Options<'a>) -> Self {
        Self {
            state: State::Uninitialised,
            outbox: Vec::new(),
            session: Session::new(options),
            diagnostics: Diagnostics::default(),
        }
    }

    pub fn handle(&mut self, message: Message) {
        match message {
            Message::Request(Request { id, method, params }) => {
                let response_result = self.answer(&method, params);
                self.outbox.append(&mut self.session.requests);
                self.outbox.push(Response { id, response_result }.into());
            }
            Message::Notification(notification) if notification.method == Exit::METHOD => self.exit(),
            Message::Notification(notification) if self.state == State::Running => {
                let method = notification.method.clone();
                if let Err(error) = self.guarded(|server| server.notice(notification)) {
                    messages::error(format_args!("{method}: {error:#}"));
                }
                self.outbox.append(&mut self.session.requests);
                self.publish();
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
    }

    pub fn exit(&mut self) {
        self.state = State::Exited {
            was_shut_down: self.state == State::ShutDown,
        };
    }

    fn answer(&mut self, method: &str, parameters: Value) -> Answer {
        match (self.state, method) {
            (State::Uninitialised, methods::Initialize::METHOD) => {
                self.state = State::Running;
                Ok(capabilities::initialise(&mut self.session, &parameters))
            }
            (State::Uninitialised, _) => Err(error(ErrorCode::ServerNotInitialized, "`initialize` must come first")),
            (State::Running, methods::Initialize::METHOD) => {
                Err(error(ErrorCode::InvalidRequest, "the server runs already"))
            }
            (State::Running, methods::Shutdown::METHOD) => {
                self.state = State::ShutDown;
                Ok(Value::Null)
            }
            (State::Running, _) => self.dispatch(method, parameters),
            _ => Err(error(ErrorCode::InvalidRequest, "the server has been shut down")),
        }
    }

    fn dispatch(&mut self, method: &str, parameters: Value) -> Answer {
        macro_rules! handlers {
            ($($request:ty => $handler:expr,)+) => {
                match method {
                    $(<$request>::METHOD => self.call::<$request>(parameters, $handler),)+
                    _ => Err(error(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
                }
            };
        }
        handlers! {
            methods::Completion => completion::complete,
            methods::HoverRequest => hover::hover,
            methods::GotoDefinition => navigation::definition,
            methods::References => navigation::references,
            methods::DocumentLinkRequest => navigation::links,
            methods::PrepareRenameRequest => rename::prepare,
            methods::Rename => rename::rename,
            methods::CodeActionRequest => actions::list,
            methods::CodeActionResolveRequest => actions::resolve,
            methods::ExecuteCommand => actions::execute,
            methods::DocumentSymbolRequest => symbols::of_document,
            methods::WorkspaceSymbolRequest => symbols::of_workspace,
            methods::InlayHintRequest => hints::computed_values,
            designer::DesignRequest => designer::design,
        }
    }

    fn call<R: methods::Request>(
        &mut self,
        parameters: Value,
        handler: fn(&mut Session, R::Params) -> Result<R::Result>,
    ) -> Answer {
        let parameters = serde_json::from_value(parameters).map_err(|cause| error(ErrorCode::InvalidParams, cause))?;
        let result = self.guarded(|server| Ok(serde_json::to_value(handler(&mut server.session, parameters)?)?));
        result.map_err(|cause| error(ErrorCode::RequestFailed, format!("{cause:#}")))
    }

    /// Turns a panic into an error. The projects may then be half changed, so they are dropped and read again.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| {
            self.session.projects.forget_disk();
            Err(anyhow!(
                "Tela has hit a fault of its own, which the server's log describes"
            ))
        })
    }
}

/// The work that no request has asked for.
impl Server<'_> {
    pub fn has_unchecked_edits(&self) -> bool {
        self.state == State::Running && self.diagnostics.has_unchecked_edits()
    }

    pub fn has_background_work(&self) -> bool {
        self.state == State::Running && self.diagnostics.has_background_work()
    }

    pub fn check_edits(&mut self) {
        while self.has_unchecked_edits() {
            self.do_background_step();
        }
    }

    pub fn do_background_step(&mut self) {
        let Some(step) = self.diagnostics.take_step(&self.session) else {
            return;
        };
        match (
            self.guarded(|server| server.diagnostics.run(&step, &mut server.session)),
            &step,
        ) {
            (Ok(()), _) => {}
            (Err(error), Step::Check(entry)) => self.diagnostics.record_failure(entry, &format!("{error:#}")),
            (Err(error), _) => messages::error(format_args!("{error:#}")),
        }
        self.publish();
    }

    /// Does what the workspaces leave until an answer has been sent.
    pub fn tidy_up(&mut self) {
        // After a panic here, the next check is merely a full one.
        _ = self.guarded(|server| {
            server.session.projects.tidy_up();
            Ok(())
        });
    }

    fn publish(&mut self) {
        for parameters in self.diagnostics.take_notifications(&self.session) {
            let notification = lsp_server::Notification::new(PublishDiagnostics::METHOD.to_owned(), parameters);
            self.outbox.push(notification.into());
        }
    }
}

fn error(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError {
        code: code as i32,
        message: message.to_string(),
        data: None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_panic_fails_its_own_request_and_no_other() {
        let mut server = Server::new(Options {
            profiles: &[],
            inputs: None,
            target: None,
            is_strict: false,
        });
        server.answer("initialize", json!({})).unwrap();
        let document = json!({ "uri": "untitled:a", "languageId": "yaml", "version": 1, "text": "tosca_definitions_version: tosca_2_0" });
        let opened =
            lsp_server::Notification::new("textDocument/didOpen".to_owned(), json!({ "textDocument": document }));
        server.handle(opened.into());
        let place = json!({ "textDocument": document, "position": { "line": 0, "character": 1 } });

        let failed = server.call::<methods::HoverRequest>(place.clone(), |_, _| panic!("a fault"));
        assert_eq!(failed.unwrap_err().code, ErrorCode::RequestFailed as i32);
        let hover = server.answer("textDocument/hover", place).unwrap();
        assert_eq!(hover["range"]["end"]["character"], 25);
    }
}
