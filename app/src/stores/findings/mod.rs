//! The latest results of analysing the open file: its problems, its graph and the types in scope.
//!
//! `progress` tracks which revision they are about. `rename_detector` compares each graph with the one before.

mod progress;
mod rename_detector;

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use leptos::prelude::*;
use progress::Progress;
use rename_detector::RenameDetector;
pub use rename_detector::{NodeRename, rename_between};
use tela_core::Orchestrator;
use tela_core::diagram::{DataFlow, Graph};
use tela_core::view::{Dialects, PaletteEntry, Problem, TypeEntry};
use tela_core::{MissingImport, Positions};
use tela_worker::{FileReport, RequestId, WorkerError, WorkerStatus};

use super::document::{DocumentStore, Revision};
use super::{leak, part_of};
use crate::event::Emitter;

/// Emitted when the graph and the list of missing imports have been replaced.
#[derive(Clone, Copy)]
pub struct GraphUpdated;

pub struct FindingStore {
    document: &'static DocumentStore,
    progress: RwSignal<Progress>,
    checked: Memo<Revision>,
    analysed: Memo<Revision>,
    has_report: Memo<bool>,
    failure: Memo<Option<WorkerError>>,
    worker_status: Memo<WorkerStatus>,

    problems: RwSignal<Vec<Problem>>,
    graph: RwSignal<Arc<Graph>>,
    is_readable: RwSignal<bool>,
    checked_files: RwSignal<BTreeSet<String>>,
    rules_off: RwSignal<Vec<String>>,
    house_rule_count: RwSignal<usize>,
    excused_count: RwSignal<usize>,
    target: RwSignal<Option<&'static Orchestrator>>,
    node_types: RwSignal<Vec<PaletteEntry>>,
    types: RwSignal<Vec<TypeEntry>>,
    missing: RwSignal<Vec<MissingImport>>,
    can_upgrade: RwSignal<bool>,
    dialects: RwSignal<Option<Dialects>>,
    data_flow: RwSignal<Option<DataFlow>>,

    last_report: StoredValue<Option<RequestId>>,
    /// Whether the open file has had no graph yet.
    awaits_first_graph: StoredValue<bool>,
    rename_detector: StoredValue<RenameDetector>,
    automatic_positions: StoredValue<Positions>,
    events: Emitter<GraphUpdated>,
}

impl FindingStore {
    pub fn new(document: &'static DocumentStore) -> &'static Self {
        let progress = RwSignal::new(Progress::default());
        leak(Self {
            document,
            progress,
            checked: part_of(progress, |progress| progress.checked),
            analysed: part_of(progress, |progress| progress.analysed),
            has_report: part_of(progress, |progress| progress.has_report),
            failure: part_of(progress, Progress::error),
            worker_status: part_of(progress, |progress| progress.worker_status.clone()),
            problems: RwSignal::default(),
            graph: RwSignal::default(),
            is_readable: RwSignal::new(true),
            checked_files: RwSignal::default(),
            rules_off: RwSignal::default(),
            house_rule_count: RwSignal::default(),
            excused_count: RwSignal::default(),
            target: RwSignal::default(),
            node_types: RwSignal::default(),
            types: RwSignal::default(),
            missing: RwSignal::default(),
            can_upgrade: RwSignal::default(),
            dialects: RwSignal::default(),
            data_flow: RwSignal::default(),
            last_report: StoredValue::default(),
            awaits_first_graph: StoredValue::default(),
            rename_detector: StoredValue::default(),
            automatic_positions: StoredValue::default(),
            events: Emitter::new(),
        })
    }

    pub fn subscribe(&self, listener: impl Fn(GraphUpdated) + Send + Sync + 'static) {
        self.events.subscribe(listener);
    }

    pub fn problems(&self) -> impl Deref<Target = Vec<Problem>> + use<> {
        self.problems.read()
    }

    /// The latest graph. Unless [`Self::is_readable`], it lacks the entries with syntax errors, or is out of date.
    pub fn graph(&self) -> Arc<Graph> {
        self.graph.get()
    }

    /// False while the text cannot be parsed.
    pub fn is_readable(&self) -> bool {
        self.is_readable.get()
    }

    /// The paths of the files that the problems are about.
    pub fn checked_files(&self) -> impl Deref<Target = BTreeSet<String>> + use<> {
        self.checked_files.read()
    }

    /// The ids of the rules that `tela.yaml` turns off.
    pub fn rules_off(&self) -> Vec<String> {
        self.rules_off.get()
    }

    pub fn house_rule_count(&self) -> usize {
        self.house_rule_count.get()
    }

    /// How many problems are not listed, since a comment excuses them.
    pub fn excused_count(&self) -> usize {
        self.excused_count.get()
    }

    /// The tool that `tela.yaml` names as the target.
    pub fn target(&self) -> Option<&'static Orchestrator> {
        self.target.get()
    }

    /// The node types for the palette. Until [`Self::has_report`], they are those of the previous file.
    pub fn node_types(&self) -> impl Deref<Target = Vec<PaletteEntry>> + use<> {
        self.node_types.read()
    }

    /// The tree of types. Until [`Self::has_report`], it is that of the previous file.
    pub fn types(&self) -> impl Deref<Target = Vec<TypeEntry>> + use<> {
        self.types.read()
    }

    /// The imports that cannot be found.
    pub fn missing(&self) -> Vec<MissingImport> {
        self.missing.get()
    }

    /// Whether the open file, or one that it imports, is TOSCA 1.x.
    pub fn can_upgrade(&self) -> bool {
        self.can_upgrade.get()
    }

    pub fn dialects(&self) -> Option<Dialects> {
        self.dialects.get()
    }

    /// Which values read which others. It is `None` unless the canvas shows that.
    pub fn data_flow(&self) -> impl Deref<Target = Option<DataFlow>> + use<> {
        self.data_flow.read()
    }

    /// Whether the problems are about the text as it is now.
    pub fn is_checked(&self) -> bool {
        self.checked.get() == self.document.revision()
    }

    /// The revision that the problems are about.
    pub fn checked_revision(&self) -> Revision {
        self.checked.get()
    }

    /// Whether all findings are about the text as it is now.
    pub fn is_analysed(&self) -> bool {
        self.analysed.get() == self.document.revision()
    }

    /// False from the opening of a file until its problems and its graph have come.
    pub fn has_report(&self) -> bool {
        self.has_report.get()
    }

    /// Whether the problems may be shown as the verdict on the open file.
    pub fn has_verdict(&self) -> bool {
        let revision = self.document.revision();
        self.progress.read().has_verdict(revision)
    }

    /// Why nothing is known of the open file as it is now.
    pub fn failure(&self) -> Option<WorkerError> {
        self.failure.get()
    }

    /// The error with which the analysis of exactly this text has failed.
    pub fn failure_of_current_text(&self) -> Option<WorkerError> {
        let revision = self.document.revision();
        self.progress.read().failure_at(revision)
    }

    /// Whether the graph is up to date and the worker can answer questions about it.
    pub fn is_usable(&self) -> bool {
        self.is_readable() && self.failure().is_none()
    }

    pub fn worker_status(&self) -> WorkerStatus {
        self.worker_status.get()
    }

    /// Whether the worker has kept the page waiting for so long that it may never answer.
    pub fn is_worker_slow(&self) -> bool {
        matches!(self.worker_status(), WorkerStatus::Slow { .. })
    }

    pub fn is_worker_unavailable(&self) -> bool {
        matches!(self.worker_status(), WorkerStatus::Unavailable(_))
    }

    /// Whether a reply about a revision is about the file that is open now.
    pub fn is_about_open_file(&self, revision: Revision) -> bool {
        self.progress.read_untracked().is_about_open_file(revision)
    }

    pub fn last_report(&self) -> Option<RequestId> {
        self.last_report.get_value()
    }

    /// The positions of the last automatic layout, which tell whether the user has moved a node since.
    pub fn automatic_positions(&self) -> Positions {
        self.automatic_positions.get_value()
    }

    pub fn set_automatic_positions(&self, positions: Positions) {
        self.automatic_positions.set_value(positions);
    }

    pub fn set_worker_status(&self, status: WorkerStatus) {
        if self.progress.read_untracked().worker_status != status {
            self.progress.write().worker_status = status;
        }
    }

    /// Drops what is known of a file, once another has been opened.
    pub fn clear(&self) {
        let opened_at = self.document.opened_at();
        self.progress.write().open_file(opened_at);
        self.graph.set(Arc::default());
        self.is_readable.set(true);
        self.problems.set(Vec::new());
        self.rules_off.set(Vec::new());
        self.excused_count.set(0);
        self.missing.set(Vec::new());
        self.dialects.set(None);
        self.can_upgrade.set(false);
        self.awaits_first_graph.set_value(true);
        self.rename_detector.set_value(RenameDetector::default());
    }

    /// Stores the problems of a revision, unless they are stale.
    pub fn set_problems(&self, revision: Revision, problems: Vec<Problem>) {
        let is_fresh = self.progress.write().accept_problems(revision);
        if is_fresh && *self.problems.read_untracked() != problems {
            self.problems.set(problems);
        }
    }

    pub fn record_failure(&self, error: WorkerError, asked: Revision) {
        let current = self.document.revision();
        self.progress.write().record_failure(error, asked, current);
    }

    pub fn forget_failure(&self) {
        self.progress.write().failure = None;
    }

    /// Takes the lists of types out of a report. The worker sends them only when they change, so this must be called
    /// even for a report about a file that is no longer open.
    pub fn take_types(&self, report: &mut FileReport) {
        self.last_report.set_value(Some(report.id));
        if let Some(types) = report.types.take() {
            self.types.set(types);
        }
        if let Some(node_types) = report.node_types.take() {
            self.node_types.set(node_types);
        }
    }

    /// Stores what a report says even of a file that cannot be parsed.
    pub fn set_summary(&self, report: &FileReport) {
        self.forget_failure();
        self.checked_files.set(report.checked_files.clone());
        self.rules_off.set(report.rules_off.clone());
        self.house_rule_count.set(report.house_rule_count);
        self.excused_count.set(report.excused_count);
        self.target.set(report.target.as_deref().and_then(Orchestrator::named));
        self.is_readable.set(report.is_readable);
    }

    /// Compares the next graph with the last one that had all its nodes. A node that is missing only because of a syntax
    /// error must not look as if it was renamed.
    pub fn detect_rename(&self, next: &Graph) -> Option<NodeRename> {
        if !self.is_readable.get_untracked() {
            return None;
        }
        self.rename_detector.write_value().detect(&node_names(next))
    }

    pub fn awaits_first_graph(&self) -> bool {
        self.awaits_first_graph.get_value()
    }

    /// Stores a graph, and the parts of its report that are known only together with a graph.
    pub fn set_graph(&self, graph: Arc<Graph>, report: FileReport) {
        self.awaits_first_graph.set_value(false);
        self.can_upgrade.set(report.can_upgrade);
        self.dialects.set(report.dialects);
        self.graph.set(graph);
        self.missing.set(report.missing);
        self.events.emit(GraphUpdated);
    }

    pub fn set_data_flow(&self, data_flow: Option<DataFlow>) {
        self.data_flow.set(data_flow);
    }

    pub fn mark_reported(&self) {
        self.progress.write().has_report = true;
    }

    pub fn mark_analysed(&self, revision: Revision) {
        self.progress.write().analysed = revision;
    }
}

/// The names of the nodes of a graph, in the order of the file.
pub fn node_names(graph: &Graph) -> Vec<&str> {
    graph.nodes.iter().map(|node| node.name.as_str()).collect()
}
