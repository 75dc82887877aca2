//! Asks the core about the open file, and keeps its latest findings.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::view::{DataFlow, Form, Graph, NodeType, Problem, Reference, Targets};
use tela_core::{Missing, Origin, Positions, Slot};
use tela_worker::{Answer, Question, Report};

use super::renames::Renames;
use super::{Item, State};

#[derive(Clone, Copy)]
pub struct Findings {
    /// The last graph that could be read.
    pub graph: RwSignal<Arc<Graph>>,
    /// False while the text is not well-formed, so that the graph is out of date.
    pub is_readable: RwSignal<bool>,
    pub problems: RwSignal<Vec<Problem>>,
    pub node_types: RwSignal<Vec<NodeType>>,
    pub missing: RwSignal<Vec<Missing>>,
    /// Who reads what, while the canvas shows that.
    pub flow: RwSignal<Option<DataFlow>>,
    /// The form of what is selected.
    pub form: RwSignal<Option<Form>>,
    /// Which selection the form is about. Unlike its subject, that stays the same through a rename.
    pub form_number: RwSignal<u64>,
    /// The revision that the findings are about.
    revision: RwSignal<u64>,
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
            node_types: RwSignal::default(),
            missing: RwSignal::default(),
            flow: RwSignal::default(),
            form: RwSignal::default(),
            form_number: RwSignal::default(),
            revision: RwSignal::new(0),
            renames: StoredValue::default(),
            automatic: StoredValue::default(),
        }
    }

    /// Drops what is known of a file when another is opened.
    pub(super) fn clear(self) {
        self.graph.set(Arc::default());
        self.form.set(None);
        self.renames.set_value(Renames::default());
    }
}

impl State {
    pub(super) async fn ask(self, question: Question) -> Answer {
        let trail = if untrack(|| self.is_previewing()) { Vec::new() } else { self.trail.get_untracked() };
        let answer = self.core.write_value().ask(&self.design.read_untracked(), &trail, question);
        answer.await
    }

    /// Goes on without the answer that the worker failed to give. It is started again for the next question.
    pub fn survive_failure(self, cause: &str) {
        self.core.write_value().abandon();
        let text = format!("Tela failed on this file, but your text is safe. The cause: {cause}");
        self.notices.fail(text, Item::new("Download it", move || self.download_shown()));
    }

    /// Whether the findings are about the text as it is now.
    pub fn is_analysed(self) -> bool {
        self.findings.revision.get() == self.revision.get()
    }

    pub async fn targets(self, origin: Origin) -> Option<Targets> {
        if let Answer::Targets(targets) = self.ask(Question::Targets(origin)).await { Some(targets) } else { None }
    }

    pub async fn references(self, slot: Slot) -> Vec<Reference> {
        if let Answer::References(all) = self.ask(Question::References(slot)).await { all } else { Vec::new() }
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

    pub(super) async fn arranged(self) -> Option<Positions> {
        if let Answer::Positions(positions) = self.ask(Question::Arrange).await { Some(positions) } else { None }
    }

    /// Brings the findings up to date, unless they are. Of a burst of keystrokes, only the last is analysed.
    pub(super) async fn analyse(self) {
        let (findings, revision) = (self.findings, self.revision.get_untracked());
        if findings.revision.get_untracked() == revision {
            return;
        }
        let Answer::Report(report) = self.ask(Question::Report).await else { return };
        let Report { graph, problems, node_types, missing } = *report;
        findings.is_readable.set(graph.is_some());
        if let Some(graph) = graph {
            self.position(&graph).await;
            if findings.flow.read_untracked().is_some() {
                self.trace_flow().await;
            }
            if graph.boundary.is_some() && findings.graph.read_untracked().boundary.is_none() {
                self.screen.fit();
            }
            findings.graph.set(Arc::new(graph));
            if findings.node_types.with_untracked(|known| *known != node_types) {
                findings.node_types.set(node_types);
            }
            findings.missing.set(missing);
            self.supply_profiles();
        }
        findings.problems.set(problems);
        self.restage().await;
        findings.revision.set(revision);
        self.inspect().await;
    }

    /// Sees to it that each node of a new graph has a position, and that a renamed one keeps its own.
    async fn position(self, graph: &Graph) {
        let stored = untrack(|| self.positions());
        let mut positions = stored.clone();
        let before = self.findings.graph.get_untracked();
        let names =
            [&*before, graph].map(|graph| graph.nodes.iter().map(|node| node.name.as_str()).collect::<Vec<_>>());
        let renamed = self.findings.renames.write_value().detect(&names[0], &names[1]);
        if let Some((old, new)) = renamed {
            self.rename_in_selection(&old, &new);
            self.amend(|design| design.choices.rename_node(&design.entry, &old, &new));
            // A node that was just dropped on the canvas has a place of its own.
            let is_placed = names[0].len() < names[1].len() && positions.contains_key(&new);
            if let Some(position) = positions.remove(&old).filter(|_| !is_placed) {
                positions.insert(new, position);
            }
        }
        for node in graph.nodes.iter().filter(|node| !stored.contains_key(&node.name)) {
            node.position.into_iter().for_each(|given| _ = positions.entry(node.name.clone()).or_insert(given));
        }
        let newcomers = graph.nodes.iter().filter(|node| !positions.contains_key(&node.name)).count();
        if newcomers > 1 && newcomers * 2 > graph.nodes.len() {
            positions = self.arranged().await.unwrap_or(positions);
            self.findings.automatic.set_value(positions.clone());
            self.screen.fit();
        }
        graph.place_newcomers(&mut positions);
        if positions != stored {
            self.amend(|design| _ = design.layout.insert(design.entry.clone(), positions));
        }
    }

    /// Whether a field in the form of what is selected is marked with a message.
    pub async fn form_shows(self, message: &str) -> bool {
        self.inspect().await;
        self.findings.form.read_untracked().iter().flat_map(|form| &form.sections).any(|section| section.shows(message))
    }

    /// Fetches the form of what is selected.
    pub(super) async fn inspect(self) {
        if !self.findings.is_readable.get_untracked() {
            return;
        }
        let Some(subject) = untrack(|| self.inspected()) else { return self.findings.form.set(None) };
        let number = self.selections.get_value();
        if let Answer::Form(form) = self.ask(Question::Form(subject)).await {
            self.findings.form_number.set(number);
            self.findings.form.set(form);
        }
    }
}
