//! Keeps the findings up to date with the text. After a keystroke the problems come at once, and the graph and all that
//! depends on it come when the typing pauses.

use leptos::prelude::*;
use tela_core::diagram::Graph;
use tela_worker::{Request, WorkerError, request};

use super::auto_layout::{AutoLayout, PendingLayout};
use super::form_loader::FormLoader;
use super::jobs::Jobs;
use super::mode_results::ModeResults;
use super::rename_follower::RenameFollower;
use super::service;
use super::service_list::ServiceList;
use super::worker::Worker;
use crate::platform::clock;
use crate::stores::canvas::CanvasStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::panes::PaneStore;

/// For how many milliseconds the typing must pause before the graph of a small service is updated.
const TYPING_PAUSE: usize = 120;
/// A larger graph waits one millisecond more for each ten nodes, up to this many.
const MAX_EXTRA_PAUSE: usize = 400;
/// A larger graph is decoded in one task of the browser and drawn in another, so that a key can be handled in between.
const MAX_NODES_FOR_ONE_TASK: usize = 1000;

service! {
    pub struct Analyser {
        document: DocumentStore,
        findings: FindingStore,
        canvas: CanvasStore,
        panes: PaneStore,
        worker: Worker,
        jobs: Jobs,
        auto_layout: AutoLayout,
        rename_follower: RenameFollower,
        mode_results: ModeResults,
        form_loader: FormLoader,
        service_list: ServiceList,
    }
}

impl Analyser {
    pub fn schedule(&'static self) {
        self.jobs.push(self.analyse());
    }

    pub fn schedule_after_keystroke(&'static self) {
        let revision = self.document.revision();
        if self.findings.checked_revision().next() == revision {
            // The worker is not behind, so it can start before the page has drawn the keystroke.
            self.jobs.push(self.request_problems());
        } else {
            self.jobs.push(self.check());
        }

        let pause = TYPING_PAUSE + (self.findings.graph().nodes.len() / 10).min(MAX_EXTRA_PAUSE);
        self.jobs.push_after(pause as i32, async move {
            if self.document.revision() == revision {
                self.analyse().await;
            }
        });
    }

    /// Runs a job once the edits that are under way have been applied and analysed.
    pub fn when_settled(&'static self, job: impl Future<Output = ()> + 'static) {
        self.schedule();
        self.jobs.push(job);
    }

    /// Analyses a text again although that has failed.
    pub fn retry(&'static self) {
        self.findings.forget_failure();
        self.schedule();
    }

    /// What **Try again** does. After a hang there is no time limit, in case it was only a long job.
    pub fn try_again(&'static self) {
        if self.findings.is_worker_unavailable() {
            return self.worker.reload();
        }
        if matches!(self.findings.failure(), Some(WorkerError::Hung | WorkerError::Stopped)) {
            self.worker.lift_time_limit();
        }
        self.retry();
    }

    /// Brings the problems up to date, unless they are. Of a burst of keystrokes, only the last is checked.
    async fn check(&'static self) {
        if !self.findings.is_checked() {
            self.request_problems().await;
        }
    }

    /// Sends the request at once. The future stores the reply.
    fn request_problems(&'static self) -> impl Future<Output = ()> {
        let revision = self.document.revision();
        let reply = self.ask_or_record_failure(request::Problems);
        async move {
            if let Some(problems) = reply.await {
                self.findings.set_problems(revision, problems);
            }
        }
    }

    /// The future gives `None` if the worker fails, and the findings then say why there is no verdict. A text whose
    /// analysis has failed is not sent again.
    fn ask_or_record_failure<R: Request>(&'static self, request: R) -> impl Future<Output = Option<R::Reply>> {
        let revision = self.document.revision();
        let reply = self
            .findings
            .failure_of_current_text()
            .is_none()
            .then(|| self.worker.ask(request));
        async move {
            match reply?.await {
                Ok(reply) => Some(reply),
                Err(error) => {
                    self.findings.record_failure(error, revision);
                    None
                }
            }
        }
    }

    /// Brings all findings up to date, unless they are.
    pub async fn analyse(&'static self) {
        if self.findings.is_analysed() {
            return;
        }
        let revision = self.document.revision();
        self.check().await;
        // The check has failed. A graph without its problems would look like an all-clear.
        if self.findings.checked_revision() < revision {
            return;
        }

        let previous = self.findings.last_report();
        let report = self.ask_or_record_failure(request::Report { previous });
        let first_layout = self.auto_layout.request_first_layout();
        let Some(mut report) = report.await else {
            return;
        };
        self.findings.take_types(&mut report);
        if !self.findings.is_about_open_file(revision) {
            return;
        }
        self.findings.set_summary(&report);

        if let Some(graph) = report.graph.take() {
            if graph.nodes.len() > MAX_NODES_FOR_ONE_TASK {
                clock::sleep(0).await;
            }
            self.prepare_canvas_for(&graph, first_layout).await;
            if !self.findings.is_about_open_file(revision) {
                return;
            }
            if self.findings.awaits_first_graph() {
                self.panes.shows_types.set(self.has_only_types(&graph));
            }
            self.findings.set_graph(graph, report);
        }

        self.findings.mark_reported();
        self.mode_results.refresh().await;
        self.findings.mark_analysed(revision);
        self.form_loader.reload().await;
        self.service_list.refresh_if_outdated().await;
    }

    /// Does what must be done before a graph is shown, so that the canvas never draws a node without a position.
    async fn prepare_canvas_for(&self, graph: &Graph, first_layout: Option<PendingLayout>) {
        self.rename_follower.follow(graph);
        self.auto_layout.position_all_nodes(graph, first_layout).await;
        if self.findings.data_flow().is_some() {
            self.load_data_flow().await;
        }
        if graph.boundary.is_some() && self.findings.graph().boundary.is_none() {
            self.canvas.fit_all();
        }
    }

    /// Whether the open file defines types and no service. Such a file opens on the tree of types.
    fn has_only_types(&self, graph: &Graph) -> bool {
        let entry = self.document.entry();
        let has_types = self
            .findings
            .types()
            .iter()
            .any(|entry_of_type| entry_of_type.region.file == entry);
        has_types && graph.nodes.is_empty() && graph.boundary.is_none()
    }

    pub fn toggle_data_flow(&'static self) {
        self.jobs.push(async move {
            if self.findings.data_flow().is_some() {
                self.findings.set_data_flow(None);
            } else {
                self.load_data_flow().await;
            }
            if self.canvas.camera.get().fitted.is_some() {
                self.canvas.fit_all();
            }
        });
    }

    async fn load_data_flow(&self) {
        if let Some(data_flow) = self.jobs.ok_or_report(self.worker.ask(request::DataFlow).await) {
            self.findings.set_data_flow(Some(data_flow));
        }
    }

    /// Switches the style rules on or off.
    pub fn toggle_strict(&'static self) {
        self.jobs.push(async move {
            self.document
                .update_view(|design| design.options.is_strict = !design.options.is_strict)
        });
    }
}
