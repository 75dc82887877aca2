//! Asks the core about the open file, and keeps its latest findings.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
use tela_core::view::{DataFlow, Dialects, Form, Graph, NodeType, Problem, Reference, Targets, TypeEntry};
use tela_core::{Missing, Origin, Positions, Slot};
use tela_worker::{Answer, Question, Report};

use super::State;
use super::renames::Renames;
use crate::platform::worker::Failure;

#[derive(Clone, Copy)]
pub struct Findings {
    /// The last graph that could be read.
    pub graph: RwSignal<Arc<Graph>>,
    /// False while the text is not well-formed, so that the graph is out of date.
    pub is_readable: RwSignal<bool>,
    pub problems: RwSignal<Vec<Problem>>,
    /// False from the opening of a file until its problems and its graph have come.
    pub has_report: RwSignal<bool>,
    /// Why the last analysis of the open file got no answer.
    pub(super) failure: RwSignal<Option<Failure>>,
    /// The revision that it failed on, which is not analysed again unless the user asks.
    pub(super) failed_revision: StoredValue<Option<u64>>,
    /// The paths of the files that the problems are about.
    pub covered: RwSignal<BTreeSet<String>>,
    /// The ids of the rules that the settings turn off.
    pub rules_off: RwSignal<Vec<String>>,
    pub node_types: RwSignal<Vec<NodeType>>,
    pub types: RwSignal<Vec<TypeEntry>>,
    pub missing: RwSignal<Vec<Missing>>,
    /// Whether the open file, or one that it imports, is 1.x.
    pub can_upgrade: RwSignal<bool>,
    pub dialects: RwSignal<Option<Dialects>>,
    /// Whether nothing is known yet of the open file.
    is_fresh: StoredValue<bool>,
    /// Who reads what, while the canvas shows that.
    pub flow: RwSignal<Option<DataFlow>>,
    /// The form of what is selected.
    pub form: RwSignal<Option<Form>>,
    /// Which selection the form is about. Unlike its subject, that stays the same through a rename.
    pub form_number: RwSignal<u64>,
    /// The revision that the findings are about.
    revision: RwSignal<u64>,
    /// The revision that the problems are about, which come first.
    checked: RwSignal<u64>,
    /// The revision at which the open file was opened.
    pub(super) opened: StoredValue<u64>,
    renames: StoredValue<Renames>,
    /// The positions that the open file got when it had none.
    pub(super) automatic: StoredValue<Positions>,
}

impl Findings {
    pub(super) fn new() -> Self {
        Self {
            graph: RwSignal::default(),
            is_readable: RwSignal::new(true),
            problems: RwSignal::default(),
            has_report: RwSignal::default(),
            failure: RwSignal::default(),
            failed_revision: StoredValue::default(),
            covered: RwSignal::default(),
            rules_off: RwSignal::default(),
            node_types: RwSignal::default(),
            types: RwSignal::default(),
            missing: RwSignal::default(),
            can_upgrade: RwSignal::default(),
            dialects: RwSignal::default(),
            is_fresh: StoredValue::default(),
            flow: RwSignal::default(),
            form: RwSignal::default(),
            form_number: RwSignal::default(),
            revision: RwSignal::new(0),
            checked: RwSignal::new(0),
            opened: StoredValue::default(),
            renames: StoredValue::default(),
            automatic: StoredValue::default(),
        }
    }

    /// Drops what is known of a file when another is opened.
    pub(super) fn clear(self) {
        self.graph.set(Arc::default());
        self.form.set(None);
        self.has_report.set(false);
        self.is_readable.set(true);
        self.problems.set(Vec::new());
        self.rules_off.set(Vec::new());
        self.missing.set(Vec::new());
        self.dialects.set(None);
        self.can_upgrade.set(false);
        self.forget_failure();
        self.is_fresh.set_value(true);
        self.renames.set_value(Renames::default());
    }

    pub(super) fn forget_failure(self) {
        self.failed_revision.set_value(None);
        if self.failure.read_untracked().is_some() {
            self.failure.set(None);
        }
    }

    /// Whether an answer about a revision is about a file that is no longer open.
    fn is_of_other_file(self, revision: u64) -> bool {
        revision < self.opened.get_value()
    }
}

impl State {
    /// Whether the findings are about the text as it is now.
    pub fn is_analysed(self) -> bool {
        self.findings.revision.get() == self.revision.get()
    }

    /// Whether the problems are about the text as it is now.
    pub fn is_checked(self) -> bool {
        self.findings.checked.get() == self.revision.get()
    }

    pub async fn targets(self, origin: Origin) -> Option<Targets> {
        if let Answer::Targets(targets) = self.ask(Question::Targets(origin)).await {
            Some(targets)
        } else {
            None
        }
    }

    pub async fn references(self, slot: Slot) -> Vec<Reference> {
        if let Answer::References(all) = self.ask(Question::References(slot)).await {
            all
        } else {
            Vec::new()
        }
    }

    pub fn toggle_flow(self) {
        self.jobs.push(async move {
            match self.findings.flow.get_untracked() {
                Some(_) => self.findings.flow.set(None),
                None => self.trace_flow().await,
            }
            if self.screen.camera.read_untracked().fitted.is_some() {
                self.screen.fit();
            }
        });
    }

    async fn trace_flow(self) {
        if let Answer::DataFlow(flow) = self.ask(Question::DataFlow).await {
            self.findings.flow.set(Some(flow));
        }
    }

    pub(super) async fn arranged(
        self,
        folded: Option<BTreeSet<String>>,
        only: Option<Vec<String>>,
    ) -> Option<Positions> {
        let size = self.screen.camera.get_untracked().size;
        let question = Question::Arrange {
            aspect: size.x / size.y,
            folded,
            only,
        };
        if let Answer::Positions(positions) = self.ask(question).await {
            Some(positions)
        } else {
            None
        }
    }

    /// Brings the problems up to date, unless they are. Of a burst of keystrokes, only the last is checked.
    async fn check(self) {
        if !untrack(|| self.is_checked()) {
            self.start_check().await;
        }
    }

    fn start_check(self) -> impl Future<Output = ()> + use<> {
        let (findings, revision, answer) = (
            self.findings,
            self.revision.get_untracked(),
            self.ask(Question::Problems),
        );
        async move {
            let Answer::Problems(problems) = answer.await else {
                return;
            };
            if findings.checked.get_untracked() < revision && !findings.is_of_other_file(revision) {
                if *findings.problems.read_untracked() != problems {
                    findings.problems.set(problems);
                }
                findings.checked.set(revision);
            }
        }
    }

    /// Has the findings follow a keystroke. The problems come at once, and the rest when the typing pauses.
    pub(super) fn analyse_typing(self) {
        const PAUSE: i32 = 120;
        let (revision, size) = (
            self.revision.get_untracked(),
            self.findings.graph.read_untracked().nodes.len(),
        );
        // Unless the worker is behind, it starts before the page has drawn the keystroke.
        match self.findings.checked.get_untracked() + 1 == revision {
            true => self.jobs.push(self.start_check()),
            false => self.jobs.push(self.check()),
        }
        self.jobs.push_after(PAUSE + (size / 10).min(400) as i32, async move {
            if self.revision.get_untracked() == revision {
                self.analyse().await;
            }
        });
    }

    /// Brings all the findings up to date, unless they are.
    pub(super) async fn analyse(self) {
        let (findings, revision) = (self.findings, self.revision.get_untracked());
        if findings.revision.get_untracked() == revision {
            return;
        }
        self.check().await;
        // The text may have changed while its check failed, and a graph without its problems would be an all-clear.
        if findings.checked.get_untracked() < revision {
            return;
        }
        let Answer::Report(report) = self.ask(Question::Report).await else {
            return;
        };
        let Report {
            graph,
            node_types,
            types,
            missing,
            can_upgrade,
            dialects,
            covered,
            rules_off,
        } = *report;
        // The worker sends these only when they change, so they are kept whichever file they came with.
        if let Some(types) = types {
            findings.types.set(types);
        }
        if let Some(node_types) = node_types {
            findings.node_types.set(node_types);
        }
        if findings.is_of_other_file(revision) {
            return;
        }
        findings.forget_failure();
        findings.covered.set(covered);
        findings.rules_off.set(rules_off);
        findings.is_readable.set(graph.is_some());
        if let Some(graph) = graph {
            self.position(&graph).await;
            if findings.flow.read_untracked().is_some() {
                self.trace_flow().await;
            }
            if graph.boundary.is_some() && findings.graph.read_untracked().boundary.is_none() {
                self.screen.fit();
            }
            if findings.is_of_other_file(revision) {
                return;
            }
            // A file that holds only types opens on their tree.
            if std::mem::take(&mut *findings.is_fresh.write_value()) {
                let entry = untrack(|| self.entry());
                let has_types = findings
                    .types
                    .read_untracked()
                    .iter()
                    .any(|listed| listed.region.file == entry);
                self.screen
                    .shows_types
                    .set(has_types && graph.nodes.is_empty() && graph.boundary.is_none());
            }
            findings.can_upgrade.set(can_upgrade);
            findings.dialects.set(dialects);
            findings.graph.set(Arc::new(graph));
            findings.missing.set(missing);
            self.supply_profiles();
        }
        if !findings.has_report.get_untracked() {
            findings.has_report.set(true);
        }
        self.restage().await;
        findings.revision.set(revision);
        self.inspect().await;
        self.follow_services().await;
    }

    /// Sees to it that each node of a new graph has a position, and that a renamed one keeps its own.
    async fn position(self, graph: &Graph) {
        let before = self.findings.graph.get_untracked();
        let names =
            [&*before, graph].map(|graph| graph.nodes.iter().map(|node| node.name.as_str()).collect::<Vec<_>>());
        let renamed = self.findings.renames.write_value().detect(&names[0], &names[1]);
        if let Some((old, new)) = renamed {
            self.rename_in_selection(&old, &new);
            self.stage.scenario.write().follow_rename(&old, &new, &names[1]);
            // A node that was just dropped on the canvas has a place of its own.
            let own = untrack(|| self.positions())
                .remove(&new)
                .filter(|_| names[0].len() < names[1].len());
            self.amend_view(|design| {
                design.follow_rename(&old, &new);
                design
                    .positions_mut()
                    .extend(own.map(|position| (new.clone(), position)));
            });
            self.stage
                .focus
                .write()
                .iter_mut()
                .filter(|focus| focus.node == old)
                .for_each(|focus| focus.node.clone_from(&new));
        }
        let (stored, folded) = untrack(|| (self.positions(), self.design.read().folded().cloned()));
        let mut positions = stored.clone();
        self.complete(graph, &mut positions, folded).await;
        if positions != stored {
            self.amend_view(|design| {
                *design.positions_mut() = positions;
                if stored.is_empty() && design.folded().is_none() {
                    design.note_first_arrangement();
                }
            });
        }
    }

    /// Gives each node a position: a free one, or if most have none, that of a new arrangement.
    pub(super) async fn complete(self, graph: &Graph, positions: &mut Positions, folded: Option<BTreeSet<String>>) {
        let is_settled = (folded.is_none() || !positions.is_empty()) && graph.adopt_positions(positions);
        if !is_settled && let Some(arranged) = self.arranged(folded, None).await {
            self.findings.automatic.set_value(arranged.clone());
            *positions = arranged;
            self.screen.fit();
        }
        graph.place_newcomers(positions);
    }

    /// Whether a field in the form of what is selected is marked with a message.
    pub async fn form_shows(self, message: &str) -> bool {
        self.inspect().await;
        self.findings
            .form
            .read_untracked()
            .iter()
            .flat_map(|form| &form.sections)
            .any(|section| section.shows(message))
    }

    /// Fetches the form of what is selected.
    pub(super) async fn inspect(self) {
        if !self.findings.is_readable.get_untracked() {
            return;
        }
        let Some(subject) = untrack(|| self.inspected()) else {
            return self.findings.form.set(None);
        };
        let number = self.selections.get_value();
        // The form of what was selected before must not stand in for one that did not come.
        let form = if let Answer::Form(form) = self.ask(Question::Form(subject)).await {
            form
        } else {
            None
        };
        self.findings.form_number.set(number);
        self.findings.form.set(form);
    }
}
