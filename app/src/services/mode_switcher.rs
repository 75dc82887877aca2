//! Switches between designing, rehearsing and comparing, and changes what each of those modes is about.

use leptos::prelude::*;
use tela_core::Subject;
use tela_core::rehearsal::{Mark, ScenarioKind};

use super::jobs::Jobs;
use super::mode_results::ModeResults;
use super::service;
use crate::stores::comparison::{Baseline, ComparisonStore, OurSide};
use crate::stores::mode::{Focus, Mode, ModeStore};
use crate::stores::panes::{LeftTab, PaneStore, RightTab};
use crate::stores::rehearsal::{RehearsalStore, ScenarioChoice};
use crate::stores::selection::SelectionStore;

service! {
    pub struct ModeSwitcher {
        mode: ModeStore,
        rehearsal: RehearsalStore,
        comparison: ComparisonStore,
        selection: SelectionStore,
        panes: PaneStore,
        jobs: Jobs,
        mode_results: ModeResults,
    }
}

impl ModeSwitcher {
    pub fn switch_to(&'static self, mode: Mode) {
        self.jobs.push(async move {
            self.mode.set(mode);
            if mode != Mode::Design {
                self.show_canvas();
                self.show_result_tabs();
            }
            self.mode.set_focus(None);
            self.panes.shows_welcome.set(false);
            self.mode_results.refresh().await;
        });
    }

    /// The results of a mode take the places of the palette and the inspector. Folded panes stay folded.
    fn show_result_tabs(&self) {
        if self.panes.right.get().is_some() {
            self.panes.show_right(RightTab::Inspector);
            self.panes.left.update(|tab| *tab = tab.and(Some(LeftTab::Palette)));
        }
    }

    /// Shows what the mode has to say of the selection: its form, its outcome or its changes.
    pub fn show_details(&self) {
        self.panes.show_right(RightTab::Inspector);
    }

    /// Like [`Self::show_details`], but leaves the YAML in sight if it is.
    pub fn unfold_details(&self) {
        if self.panes.right.get().is_none() {
            self.show_details();
        }
    }

    /// Shows the canvas in place of the tree of types or the table.
    pub fn show_canvas(&self) {
        self.panes.shows_table.set(false);
        self.hide_type_tree();
    }

    /// Switches between the canvas and the table of nodes.
    pub fn toggle_table(&self) {
        self.panes
            .shows_table
            .update(|shows_table| *shows_table = !*shows_table);
        self.selection.deselect_hidden();
    }

    pub fn hide_type_tree(&self) {
        self.set_shows_types(false);
    }

    /// Shows the tree of types in place of the canvas.
    pub fn show_type_tree(&self) {
        self.set_shows_types(true);
    }

    fn set_shows_types(&self, shows_types: bool) {
        if self.panes.shows_types.get() != shows_types {
            self.panes.shows_types.set(shows_types);
            self.selection.deselect_hidden();
        }
    }

    /// Limits the canvas to the surroundings of a node, or with `None` shows the whole design again.
    pub fn set_focus(&'static self, focus: Option<Focus>) {
        self.jobs.push(async move {
            self.mode.set_focus(focus);
            self.mode_results.refresh().await;
            self.selection.deselect_hidden();
        });
    }

    /// Opens a workflow for editing, or with `None` goes back to the topology.
    pub fn edit_workflow(&'static self, name: Option<String>) {
        self.selection
            .select(vec![name.clone().map_or(Subject::Service, Subject::Workflow)]);
        self.mode.set_open_workflow(name);
        self.show_canvas();
        self.switch_to(Mode::Design);
    }

    /// While designing, puts the workflow or the topology that has a subject on the canvas.
    pub fn show_diagram_of(&'static self, subject: &Subject) {
        let workflow = subject.workflow().map(str::to_owned);
        if self.mode.is(Mode::Design) && self.mode.open_workflow() != workflow {
            self.mode.set_open_workflow(workflow);
            self.jobs.push(self.mode_results.refresh());
        }
    }

    /// Rehearses the open workflow, or else what was rehearsed last.
    pub fn start_rehearsing(&'static self) {
        match self.mode.open_workflow() {
            Some(name) => self.rehearse(ScenarioChoice::Kind(ScenarioKind::Workflow(name))),
            None => self.switch_to(Mode::Rehearse),
        }
    }

    /// An open workflow stays open only if it is the one to rehearse, so that leaving the rehearsal keeps the same drawing.
    pub fn rehearse(&'static self, choice: ScenarioChoice) {
        let is_rehearsed =
            |name: &String| matches!(&choice, ScenarioChoice::Kind(ScenarioKind::Workflow(chosen)) if chosen == name);
        self.mode
            .set_open_workflow(self.mode.open_workflow().filter(is_rehearsed));
        self.rehearsal.choose(choice);
        self.switch_to(Mode::Rehearse);
    }

    /// Sets or clears a mark on the selected node or step.
    pub fn toggle_mark(&self, mark: Mark) {
        if let Some(node) = self.selection.single_card() {
            self.rehearsal.toggle_mark(node, mark);
            self.jobs.push(self.mode_results.refresh());
        }
    }

    pub fn clear_marks(&self) {
        self.rehearsal.clear_marks();
        self.jobs.push(self.mode_results.refresh());
    }

    pub fn compare_with(&'static self, baseline: Baseline, our_side: OurSide) {
        self.start_comparing(Some(baseline), our_side);
    }

    pub fn compare_with_opened_version(&'static self) {
        self.start_comparing(self.comparison.opened_version(), OurSide::Newer);
    }

    pub fn swap_compared_sides(&'static self) {
        self.start_comparing(self.comparison.baseline(), self.comparison.our_side().opposite());
    }

    fn start_comparing(&'static self, baseline: Option<Baseline>, our_side: OurSide) {
        self.mode.set_has_result(false);
        self.comparison.set_baseline(baseline, our_side);
        self.switch_to(Mode::Compare);
    }
}
