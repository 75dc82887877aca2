//! Drives a client against a real [`Server`], one message at a time.

use std::cell::RefCell;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use serde::de::DeserializeOwned;
use tela_core::Cursor;

use super::*;
use crate::protocol::{FileChange, request};
use crate::server::Server;

const VALID: &str = "tosca_definitions_version: tosca_2_0\nnode_types: { App: {} }\n";

/// What the client has done to its transport.
#[derive(Default)]
struct Wire {
    started_workers: usize,
    unanswered: VecDeque<Message>,
    server: Server,
}

impl Transport for Rc<RefCell<Wire>> {
    fn start(&mut self) -> Result<(), String> {
        self.borrow_mut().started_workers += 1;
        Ok(())
    }

    fn send(&mut self, message: Message) {
        self.borrow_mut().unanswered.push_back(message);
    }

    fn terminate(&mut self) {
        let mut wire = self.borrow_mut();
        wire.unanswered.clear();
        wire.server = Server::default();
    }
}

struct Fixture {
    client: Client,
    wire: Rc<RefCell<Wire>>,
    design: Design,
}

impl Fixture {
    fn not_started() -> Self {
        let wire = Rc::new(RefCell::new(Wire::default()));
        Self {
            client: Client::new(Box::new(wire.clone())),
            wire,
            design: Design::new("main.yaml", [("main.yaml".to_owned(), VALID.into())].into()),
        }
    }

    /// A worker that has loaded and has the files.
    fn running() -> Self {
        let mut fixture = Self::not_started();
        let ping = fixture.ask(request::Ping);
        fixture.client.handle_event(WorkerEvent::Loaded);
        fixture.answer_all();
        assert_eq!(outcome(ping), Ok(()));
        fixture
    }

    fn ask<R: Request>(&mut self, request: R) -> ReplyFuture<R::Reply> {
        self.client.ask(&self.design, &[], request)
    }

    fn append(&mut self, line: &str) {
        let source = self.design.contents.texts.get_mut("main.yaml").unwrap();
        *source = format!("{}{line}\n", source.text()).as_str().into();
    }

    fn message_in_flight(&self) -> RequestMessage<AnyRequest> {
        self.wire.borrow().unanswered[0].decode().unwrap()
    }

    fn next_reply(&self) -> Option<Message> {
        let mut wire = self.wire.borrow_mut();
        let message = wire.unanswered.pop_front()?;
        Some(wire.server.respond(message).unwrap())
    }

    /// Returns how many requests the worker got.
    fn answer_all(&mut self) -> usize {
        let mut count = 0;
        while let Some(reply) = self.next_reply() {
            self.client.handle_event(WorkerEvent::Reply(reply));
            count += 1;
        }
        count
    }

    fn crash_and_reload(&mut self) {
        self.client.handle_event(WorkerEvent::Error("out of memory".to_owned()));
        self.client.handle_event(WorkerEvent::Loaded);
    }

    fn wait_seconds(&mut self, seconds: u32) {
        for _ in 0..seconds * 2 {
            self.client.tick();
        }
    }

    fn started_workers(&self) -> usize {
        self.wire.borrow().started_workers
    }
}

fn outcome<T: DeserializeOwned>(future: ReplyFuture<T>) -> Result<T, WorkerError> {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome,
        Poll::Pending => panic!("the request is still outstanding"),
    }
}

fn hover() -> request::Hover {
    request::Hover {
        cursor: Cursor::new("main.yaml", 2, 1),
    }
}

#[test]
fn each_request_is_about_the_text_at_the_time_of_asking() {
    let mut fixture = Fixture::not_started();
    let before = fixture.ask(request::Problems);
    fixture.append("unknown: 1");
    let after = fixture.ask(request::Problems);

    fixture.client.handle_event(WorkerEvent::Loaded);
    fixture.answer_all();
    assert_eq!(outcome(before).unwrap().len(), 0);
    assert_eq!(outcome(after).unwrap().len(), 1);
}

#[test]
fn a_removed_file_is_removed_in_the_worker() {
    let mut fixture = Fixture::running();
    let types = "tosca_definitions_version: tosca_2_0";
    fixture
        .design
        .contents
        .texts
        .insert("types.yaml".to_owned(), types.into());
    fixture.append("imports: [types.yaml]");
    let with_import = fixture.ask(request::Problems);
    fixture.design.contents.texts.remove("types.yaml");
    let without_import = fixture.ask(request::Problems);

    fixture.answer_all();
    assert_eq!(outcome(with_import).unwrap().len(), 0);
    assert_eq!(outcome(without_import).unwrap()[0].rule, "missing-import");
}

#[test]
fn a_dropped_request_is_not_sent_but_its_text_change_is() {
    let mut fixture = Fixture::running();
    let _in_flight = fixture.ask(request::Ping);
    fixture.append("unknown: 1");
    drop(fixture.ask(request::Problems));
    let problems = fixture.ask(request::Problems);

    assert_eq!(fixture.answer_all(), 2);
    assert_eq!(outcome(problems).unwrap().len(), 1);
}

#[test]
fn the_reply_to_a_dropped_request_goes_to_nobody_else() {
    let mut fixture = Fixture::running();
    drop(fixture.ask(request::Problems));
    fixture.append("unknown: 1");
    let problems = fixture.ask(request::Problems);

    assert_eq!(fixture.answer_all(), 2);
    assert_eq!(outcome(problems).unwrap().len(), 1);
}

#[test]
fn a_reply_with_another_id_is_ignored() {
    let mut fixture = Fixture::running();
    let _first = fixture.ask(request::Problems);
    let first_reply = fixture.next_reply().unwrap();
    fixture.client.handle_event(WorkerEvent::Reply(first_reply.clone()));

    fixture.append("unknown: 1");
    let second = fixture.ask(request::Problems);
    fixture.client.handle_event(WorkerEvent::Reply(first_reply));
    fixture.answer_all();
    assert_eq!(outcome(second).unwrap().len(), 1);
}

#[test]
fn a_hover_supersedes_earlier_hovers_and_nothing_else() {
    let mut fixture = Fixture::running();
    let sent = fixture.ask(hover());
    let unsent = fixture.ask(hover());
    let ping = fixture.ask(request::Ping);
    let latest = fixture.ask(hover());

    assert_eq!(fixture.answer_all(), 3);
    assert_eq!(outcome(sent).unwrap_err(), WorkerError::Superseded);
    assert_eq!(outcome(unsent).unwrap_err(), WorkerError::Superseded);
    assert_eq!(outcome(ping), Ok(()));
    assert!(outcome(latest).unwrap().is_some());
}

#[test]
fn a_restarted_worker_gets_whole_files_and_the_same_request() {
    let mut fixture = Fixture::running();
    fixture.append("unknown: 1");
    let problems = fixture.ask(request::Problems);
    assert!(matches!(
        fixture.message_in_flight().file_changes[..],
        [(_, FileChange::Edited(_))]
    ));

    fixture.crash_and_reload();
    assert!(matches!(
        fixture.message_in_flight().file_changes[..],
        [(_, FileChange::Whole(_))]
    ));
    fixture.answer_all();
    assert_eq!(outcome(problems).unwrap().len(), 1);
}

#[test]
fn a_second_crash_fails_only_the_request_that_caused_it() {
    let mut fixture = Fixture::running();
    let problems = fixture.ask(request::Problems);
    let ping = fixture.ask(request::Ping);
    fixture.crash_and_reload();
    fixture.crash_and_reload();

    fixture.answer_all();
    assert_eq!(outcome(problems), Err(WorkerError::Crashed("out of memory".to_owned())));
    assert_eq!(outcome(ping), Ok(()));
}

#[test]
fn a_second_hang_fails_every_request() {
    let mut fixture = Fixture::running();
    let problems = fixture.ask(request::Problems);
    let ping = fixture.ask(request::Ping);
    fixture.wait_seconds(1);
    assert_eq!(fixture.client.status(), WorkerStatus::Late);
    fixture.wait_seconds(4);
    assert_eq!(fixture.client.status(), WorkerStatus::Slow { is_loading: false });
    fixture.wait_seconds(6);
    assert_eq!(fixture.started_workers(), 2);

    fixture.client.handle_event(WorkerEvent::Loaded);
    fixture.wait_seconds(51);
    assert_eq!(outcome(problems), Err(WorkerError::Hung));
    assert_eq!(outcome(ping), Err(WorkerError::Hung));
    assert_eq!(fixture.client.status(), WorkerStatus::Responsive);
}

#[test]
fn without_a_time_limit_only_the_user_ends_the_wait() {
    let mut fixture = Fixture::running();
    fixture.client.lift_time_limit();
    let problems = fixture.ask(request::Problems);
    fixture.wait_seconds(600);
    assert_eq!(fixture.started_workers(), 1);

    fixture.client.stop_waiting();
    assert_eq!(outcome(problems), Err(WorkerError::Stopped));
}

#[test]
fn after_two_failed_loads_requests_fail_at_once_until_a_load_succeeds() {
    let mut fixture = Fixture::not_started();
    let waiting = fixture.ask(request::Ping);
    fixture.client.handle_event(WorkerEvent::Error("offline".to_owned()));
    fixture.wait_seconds(1);
    fixture.client.handle_event(WorkerEvent::Error("offline".to_owned()));

    let error = WorkerError::NotLoaded("offline".to_owned());
    assert_eq!(outcome(waiting), Err(error.clone()));
    assert_eq!(outcome(fixture.ask(request::Ping)), Err(error));

    fixture.wait_seconds(2);
    assert_eq!(fixture.started_workers(), 3);
    fixture.client.handle_event(WorkerEvent::Loaded);
    assert_eq!(fixture.client.status(), WorkerStatus::Responsive);
}

#[test]
fn a_request_about_a_missing_file_is_an_error_and_not_an_empty_list() {
    let mut fixture = Fixture::running();
    fixture.design.entry = "absent.yaml".to_owned();
    let problems = fixture.ask(request::Problems);
    fixture.answer_all();
    assert_eq!(outcome(problems), Err(WorkerError::NoSuchFile));
}

#[test]
fn a_report_leaves_out_only_the_lists_that_the_page_has_received() {
    let mut fixture = Fixture::running();
    let mut report_after = |previous| {
        let report = fixture.ask(request::Report { previous });
        fixture.answer_all();
        outcome(report).unwrap()
    };
    let first = report_after(None);
    assert!(first.node_types.is_some());
    assert!(report_after(Some(first.id)).node_types.is_none());
    // The page names the first report again, so it has dropped the second.
    assert!(report_after(Some(first.id)).node_types.is_some());
}
