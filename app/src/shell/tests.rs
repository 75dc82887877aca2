//! Runs whole flows without a browser: the real stores and services, with the worker's server in the same thread.

use std::cell::Cell;
use std::rc::Rc;

use any_spawner::Executor;
use futures::channel::mpsc::{self, UnboundedSender};
use leptos::prelude::*;
use tela_core::diagram::Point;
use tela_core::{Cursor, Edit, NameKind};
use tela_worker::{Message, Server, Transport, WorkerError, WorkerEvent};

use super::app::{App, Environment};
use super::wiring;
use crate::actions::{Action, Actions};
use crate::edit_request::EditRequest;
use crate::platform::clock;
use crate::stores::findings::node_names;
use crate::stores::popups::Popup;
use crate::testing::{SERVICE, design, node};

/// A worker that answers at once, or crashes on every request while it is broken.
struct InProcessWorker {
    server: Server,
    events: UnboundedSender<WorkerEvent>,
    is_broken: Rc<Cell<bool>>,
}

impl Transport for InProcessWorker {
    fn start(&mut self) -> Result<(), String> {
        self.server = Server::default();
        self.events.unbounded_send(WorkerEvent::Loaded).unwrap();
        Ok(())
    }

    fn send(&mut self, message: Message) {
        let event = if self.is_broken.get() {
            WorkerEvent::Error("out of memory".to_owned())
        } else {
            WorkerEvent::Reply(self.server.respond(message).unwrap())
        };
        self.events.unbounded_send(event).unwrap();
    }

    fn terminate(&mut self) {}
}

struct Page {
    app: &'static App,
    is_worker_broken: Rc<Cell<bool>>,
    _owner: Owner,
}

impl Page {
    /// A page that has opened and analysed [`SERVICE`].
    fn new() -> Self {
        // This fails in every test but the first, since the executor is set once for the process.
        _ = Executor::init_futures_executor();
        let owner = Owner::new();
        owner.set();

        let (events, worker_events) = mpsc::unbounded();
        let is_worker_broken = Rc::new(Cell::new(false));
        let app = App::new(Environment {
            is_embedded: false,
            post_to_editor: None,
            is_narrow: false,
            tab_id: "tab".to_owned(),
            transport: Box::new(InProcessWorker {
                server: Server::default(),
                events,
                is_broken: is_worker_broken.clone(),
            }),
            worker_events,
        });
        wiring::connect_stores(app);
        app.canvas.camera.write().resize(Point::new(1200.0, 800.0));
        app.document.open_project(design(&[("main.yaml", SERVICE)]));

        let page = Self {
            app,
            is_worker_broken,
            _owner: owner,
        };
        page.settle();
        page
    }

    /// Runs all jobs, including the one that waits for the typing to pause.
    fn settle(&self) {
        Executor::poll_local();
        clock::advance(1000);
        Executor::poll_local();
        assert!(!self.app.jobs.is_busy());
    }

    fn run(&self, action: Action) {
        let actions = Actions::new(self.app);
        assert!(actions.is_enabled(action), "{action:?} is disabled");
        actions.run(action);
        self.settle();
    }

    fn select(&self, name: &str) {
        self.app.selection.select(vec![node(name)]);
        self.settle();
    }

    fn text(&self) -> String {
        self.app.document.source().text().to_owned()
    }

    fn nodes(&self) -> String {
        node_names(&self.app.findings.graph()).join(" ")
    }

    fn notices(&self) -> Vec<String> {
        self.app.notices.shown().into_iter().map(|notice| notice.text).collect()
    }
}

#[test]
fn an_opened_file_gets_a_verdict_a_position_for_each_node_and_a_form() {
    let page = Page::new();
    assert!(page.app.findings.has_verdict() && page.app.findings.problems().is_empty());
    assert_eq!(
        page.app.document.positions().keys().collect::<Vec<_>>(),
        ["spare", "vm", "web"]
    );
    page.select("web");
    assert_eq!(page.app.form.form().as_ref().unwrap().subject, node("web"));
}

#[test]
fn after_a_keystroke_the_problems_come_at_once_and_the_graph_after_a_pause() {
    let page = Page::new();
    page.app
        .editor
        .type_text(&format!("{SERVICE}    typed: {{ type: Unknown }}\n"));
    Executor::poll_local();
    assert_eq!(page.app.findings.problems().len(), 1);
    assert_eq!(page.nodes(), "vm web spare");
    page.settle();
    assert_eq!(page.nodes(), "vm web spare typed");
}

#[test]
fn a_name_that_is_retyped_keeps_its_position_and_its_selection() {
    let page = Page::new();
    page.select("spare");
    let position = page.app.document.positions()["spare"];
    page.app.editor.type_text(&SERVICE.replace("spare", "extra"));
    page.settle();
    assert_eq!(page.app.selection.subjects(), [node("extra")]);
    assert_eq!(page.app.document.positions()["extra"], position);
}

#[test]
fn a_half_typed_line_hides_only_its_own_entry() {
    let page = Page::new();
    page.app.editor.type_text(&format!(
        "{SERVICE}    broken: {{ type: [\n    typed: {{ type: Unknown }}\n"
    ));
    page.settle();
    let rules: Vec<String> = page
        .app
        .findings
        .problems()
        .iter()
        .map(|problem| problem.rule.clone())
        .collect();
    assert_eq!(rules, ["yaml-syntax", "unknown-type"]);
    assert_eq!(page.nodes(), "vm web spare typed");
    assert!(!Actions::new(page.app).is_enabled(Action::AddNode));
}

#[test]
fn a_node_that_a_syntax_error_hides_is_not_taken_as_renamed() {
    let page = Page::new();
    page.select("spare");
    let broken = SERVICE.replace("    spare:", "    other: { type: Compute }\n    spare: \"");
    page.app.editor.type_text(&broken);
    page.settle();
    assert_eq!(page.nodes(), "vm web other");
    page.app.editor.type_text(&broken.replace('"', ""));
    page.settle();
    assert_eq!(page.app.selection.subjects(), [node("spare")]);
}

#[test]
fn a_new_node_is_placed_and_selected_in_one_undo_step() {
    let page = Page::new();
    page.app.editor.edit(EditRequest::add_node(
        "tosca.nodes.Compute".to_owned(),
        Some(Point::new(900.0, 40.0)),
    ));
    page.settle();
    let added = page.app.selection.single_node().unwrap();
    assert_eq!(page.app.document.positions()[&added], (900, 40));

    page.run(Action::Undo);
    assert_eq!(page.text(), SERVICE);
    assert!(!Actions::new(page.app).is_enabled(Action::Undo));
}

#[test]
fn a_command_that_waits_behind_an_edit_acts_on_what_that_edit_selects() {
    let page = Page::new();
    page.select("spare");
    Actions::new(page.app).run(Action::Duplicate);
    page.run(Action::Delete);
    assert_eq!(page.nodes(), "vm web spare");
    assert!(page.app.selection.is_empty());
}

#[test]
fn a_command_that_waits_does_not_act_on_what_the_user_selects_later() {
    let page = Page::new();
    page.select("spare");
    Actions::new(page.app).run(Action::Delete);
    page.select("web");
    assert_eq!(page.nodes(), "vm web");
}

#[test]
fn a_new_implementation_is_entered_and_leaving_it_selects_its_node() {
    let page = Page::new();
    page.select("spare");
    page.run(Action::NewImplementation);
    assert_ne!(page.app.document.entry(), "main.yaml");
    assert_eq!(page.app.document.substitution_path()[0].node, "spare");

    page.run(Action::LeaveImplementation);
    assert_eq!(page.app.document.entry(), "main.yaml");
    assert_eq!(page.app.selection.subjects(), [node("spare")]);
}

#[test]
fn folding_a_host_deselects_what_it_hides_and_revealing_that_unfolds_it() {
    let page = Page::new();
    page.run(Action::Nest);
    page.select("web");
    page.app.nesting.toggle_folding(vec!["vm".to_owned()]);
    assert!(page.app.selection.is_empty());
    page.app.revealer.reveal(node("web"));
    assert!(page.app.document.folded_hosts().unwrap().is_empty());
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let page = Page::new();
    page.app.editor.edit(Edit::Rename {
        kind: NameKind::Node,
        old: "spare".to_owned(),
        new: "vm".to_owned(),
    });
    page.settle();
    assert_eq!(page.text(), SERVICE);
    assert!(page.notices()[0].contains("`vm`"), "{:?}", page.notices());
}

#[test]
fn a_crash_takes_the_verdict_away_until_the_analysis_works_again() {
    let page = Page::new();
    page.is_worker_broken.set(true);
    page.app.editor.type_text(&format!("{SERVICE}# A comment\n"));
    page.settle();
    assert!(!page.app.findings.has_verdict());
    assert_eq!(
        page.app.findings.failure(),
        Some(WorkerError::Crashed("out of memory".to_owned()))
    );

    page.is_worker_broken.set(false);
    page.run(Action::TryAgain);
    assert!(page.app.findings.has_verdict());
}

#[test]
fn a_crash_is_never_taken_for_an_empty_result() {
    let page = Page::new();
    page.is_worker_broken.set(true);
    let crashed = ["That was not done, since Tela's analysis crashed (out of memory)."];

    page.app.assistance.go_to_definition(Cursor::new("main.yaml", 9, 16));
    page.settle();
    assert_eq!(page.notices(), crashed);

    page.run(Action::Services);
    assert!(!matches!(page.app.popups.current(), Some(Popup::Services)));

    page.run(Action::CompareMode);
    assert!(!page.app.mode.has_result());
    assert_eq!(page.notices(), crashed);
}
