//! The modes in which the canvas shows something about the design: a rehearsal, or a comparison.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::diff::Diff;
use tela_core::picture::Sketch;
use tela_core::rehearsal::{Course, Mark, Rehearsal, Scenario};
use tela_core::view::{Graph, Problem};
use tela_core::{Design, Positions, Subject};
use tela_worker::{Answer, Comparison, Question, Staged};

use super::{Focus, LeftTab, RightTab, State};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Design,
    Rehearse,
    Compare,
}

/// The version that the design is compared with.
#[derive(Clone)]
pub struct Baseline {
    /// Fit to follow "compared with".
    pub title: String,
    pub design: Design,
}

impl Baseline {
    pub(super) fn opened(design: Design) -> Self {
        Self {
            title: "the version that was opened".to_owned(),
            design,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Stage {
    pub(super) opened: StoredValue<Option<Design>>,
    pub mode: RwSignal<Mode>,
    pub baseline: RwSignal<Option<Baseline>>,
    /// Whether a comparison leads from the design to the baseline, as for a link that has come back.
    pub is_baseline_newer: RwSignal<bool>,
    pub scenario: RwSignal<Scenario>,
    /// Whether an update takes its changes from the baseline.
    pub is_of_edits: RwSignal<bool>,
    pub rehearsal: RwSignal<Arc<Rehearsal>>,
    pub diff: RwSignal<Arc<Diff>>,
    /// What the canvas draws in place of the design: that with what it has lost, a part of it, or a workflow.
    pub shown: RwSignal<Option<(Arc<Graph>, Positions)>>,
    /// The round of the rehearsal that is running. None once all have.
    pub round: RwSignal<Option<usize>>,
    pub is_playing: RwSignal<bool>,
    pub focus: RwSignal<Option<Focus>>,
    /// The mode that the rehearsal or the comparison is of. None while there is none to go by.
    answered: RwSignal<Option<Mode>>,
    /// Why the baseline cannot be read.
    pub fault: RwSignal<Option<Problem>>,
}

impl Stage {
    /// Moves along the timeline, which has a place before the first round and one after the last.
    pub fn seek(self, round: usize) {
        let round = Some(round).filter(|&round| round <= self.rehearsal.read_untracked().rounds());
        self.round.set(round);
        if round.is_none() {
            self.is_playing.set(false);
        }
    }

    pub fn position(self) -> usize {
        self.round.get().unwrap_or_else(|| self.rehearsal.read().rounds() + 1)
    }

    pub fn toggle_playing(self) {
        if self.round.get_untracked().is_none() {
            self.seek(0);
        }
        self.is_playing.update(|is_playing| *is_playing ^= true);
    }

    pub fn is_workflow(self) -> bool {
        self.mode.get() == Mode::Rehearse && matches!(self.scenario.read().course, Course::Workflow(_))
    }

    /// Drops what is about the file that was open.
    pub(super) fn clear(self) {
        self.answered.set(None);
        self.scenario.set(Scenario::default());
        self.is_of_edits.set(false);
        self.shown.set(None);
        self.focus.set(None);
    }
}

impl State {
    pub fn set_mode(self, mode: Mode) {
        self.jobs.push(async move {
            let (screen, stage) = (self.screen, self.stage);
            stage.mode.set(mode);
            if mode != Mode::Design {
                self.show_types(false);
            }
            stage.focus.set(None);
            screen.is_welcoming.set(false);
            if mode != Mode::Design && screen.right.get_untracked().is_some() {
                screen.show(RightTab::Inspector);
                screen.left.update(|tab| *tab = tab.map(|_| LeftTab::Types));
            }
            self.restage().await;
        });
    }

    /// Whether there is a rehearsal or a comparison of the open file to show.
    pub fn is_staged(self) -> bool {
        self.stage.answered.get() == Some(self.stage.mode.get()) && self.has_verdict()
    }

    /// What the canvas draws.
    pub fn shown_graph(self) -> Arc<Graph> {
        self.stage
            .shown
            .read()
            .as_ref()
            .map_or_else(|| self.findings.graph.get(), |(graph, _)| graph.clone())
    }

    /// The name of the one node, part or step that is selected, whether or not the design has it.
    pub fn focused(self) -> Option<String> {
        if let [Subject::Node(name)] = self.selection.read().as_slice() {
            Some(name.clone())
        } else {
            None
        }
    }

    pub fn rehearse(self, course: Course, is_of_edits: bool) {
        self.stage.scenario.write().course = course;
        self.stage.is_of_edits.set(is_of_edits);
        self.set_mode(Mode::Rehearse);
    }

    /// To mark a node as changed makes a first deployment an update.
    pub fn toggle_mark(self, mark: Mark) {
        let Some(name) = untrack(|| self.focused()) else { return };
        self.stage.scenario.update(|scenario| {
            if !scenario.marks.remove(&(name.clone(), mark)) {
                scenario.marks.insert((name, mark));
                if mark == Mark::Changed && scenario.course == Course::Deployment {
                    scenario.course = Course::Update;
                }
            }
        });
        self.jobs.push(self.restage());
    }

    pub fn clear_marks(self) {
        self.stage.scenario.write().marks.clear();
        self.jobs.push(self.restage());
    }

    pub fn compare_with_opened(self) {
        self.start_comparing(self.stage.opened.get_value().map(Baseline::opened), false);
    }

    pub(super) fn compare_with(self, title: String, design: Design) {
        self.start_comparing(Some(Baseline { title, design }), false);
    }

    pub(super) fn compare_with_newer(self, title: String, design: Design) {
        self.start_comparing(Some(Baseline { title, design }), true);
    }

    pub fn swap_compared(self) {
        self.start_comparing(
            self.stage.baseline.get_untracked(),
            !self.stage.is_baseline_newer.get_untracked(),
        );
    }

    fn start_comparing(self, baseline: Option<Baseline>, is_baseline_newer: bool) {
        self.stage.answered.set(None);
        self.stage.baseline.set(baseline);
        self.stage.is_baseline_newer.set(is_baseline_newer);
        self.set_mode(Mode::Compare);
    }

    /// Brings the rehearsal or the comparison up to date.
    pub(super) async fn restage(self) {
        let (stage, graph) = (self.stage, self.findings.graph.get_untracked());
        if matches!(&stage.scenario.read_untracked().course, Course::Workflow(name) if !graph.workflows.contains(name))
        {
            stage.scenario.write().course = Course::Deployment;
        }
        let baseline = || {
            stage
                .baseline
                .read_untracked()
                .as_ref()
                .map(|baseline| baseline.design.clone())
        };
        let question = match stage.mode.get_untracked() {
            Mode::Design => {
                stage.answered.set(None);
                None
            }
            _ if !self.findings.is_readable.get_untracked() || untrack(|| self.failure()).is_some() => {
                return stage.answered.set(None);
            }
            Mode::Compare => baseline().map(|other| {
                let (ours, is_other_newer) = (self.design.get_untracked(), stage.is_baseline_newer.get_untracked());
                Question::Compare(Box::new(Comparison {
                    ours,
                    other,
                    is_other_newer,
                }))
            }),
            Mode::Rehearse => Some(Question::Rehearse {
                scenario: stage.scenario.get_untracked(),
                since: stage.is_of_edits.get_untracked().then(baseline).flatten(),
            }),
        };
        let mut staged = self.focused_part(&graph).await.unwrap_or_default();
        if question.is_none() && staged.graph.is_none() && stage.shown.read_untracked().is_none() {
            return;
        }
        let mut answered = None;
        if let Some(question) = question
            && let Answer::Staged(answer) = self.ask(question).await
        {
            (staged, answered) = (*answer, Some(stage.mode.get_untracked()));
        }
        stage.answered.set(answered);
        let Staged {
            fault,
            rehearsal,
            diff,
            graph: shown,
            positions,
        } = staged;
        let names = |graph: &Graph| {
            graph
                .nodes
                .iter()
                .map(|node| node.name.clone())
                .collect::<Vec<String>>()
        };
        let before = stage
            .shown
            .with_untracked(|old| names(old.as_ref().map_or(&graph, |(old, _)| old)));
        if before != names(shown.as_ref().unwrap_or(&graph)) {
            self.screen.fit();
        }
        let place = |shown: Graph| {
            let positions = positions.unwrap_or_else(|| self.with_ghosts(&shown, graph.nodes.len()));
            (Arc::new(shown), positions)
        };
        stage.shown.set(shown.map(place));
        stage.rehearsal.set(Arc::new(rehearsal));
        stage.diff.set(Arc::new(diff));
        stage.fault.set(fault);
        stage.seek(usize::MAX);
    }

    /// A node that is gone stands where it stood, if that place is still free. `kept` nodes come before those.
    fn with_ghosts(self, graph: &Graph, kept: usize) -> Positions {
        let (baseline, entry) = (self.stage.baseline.read_untracked(), untrack(|| self.entry()));
        let mut positions = baseline
            .as_ref()
            .and_then(|baseline| baseline.design.layout.get(&entry))
            .cloned()
            .unwrap_or_default();
        positions.extend(untrack(|| self.positions()));

        let sketch = Sketch::flat(Arc::new(graph.clone()), &positions);
        for ghost in sketch.blocks().iter().filter(|block| block.node >= kept) {
            if sketch
                .blocks()
                .iter()
                .any(|other| other.node != ghost.node && other.rect.meets(ghost.rect))
            {
                positions.remove(&sketch.node(ghost).name);
            }
        }
        graph.place_newcomers(&mut positions);
        positions
    }
}
