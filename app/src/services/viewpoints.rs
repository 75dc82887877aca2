//! Captures how the design is being looked at, for a link, and restores that when a link is opened.

use leptos::prelude::*;
use tela_core::rehearsal::{Mark, Scenario};

use super::analyser::Analyser;
use super::mode_switcher::ModeSwitcher;
use super::service;
use crate::stores::canvas::{CameraTarget, CanvasStore};
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::mode::{Mode, ModeStore};
use crate::stores::panes::{PaneStore, RightTab};
use crate::stores::rehearsal::RehearsalStore;
use crate::stores::selection::SelectionStore;
use crate::viewpoint::Viewpoint;

service! {
    pub struct Viewpoints {
        document: DocumentStore,
        findings: FindingStore,
        diagram: DiagramStore,
        selection: SelectionStore,
        mode: ModeStore,
        rehearsal: RehearsalStore,
        canvas: CanvasStore,
        panes: PaneStore,
        analyser: Analyser,
        mode_switcher: ModeSwitcher,
    }
}

impl Viewpoints {
    pub(super) fn capture(&self) -> Viewpoint {
        let view = self.canvas.view();
        let bounds = self.diagram.sketch().bounds();
        let is_all_in_view = bounds.is_none_or(|bounds| view.contains(bounds.min) && view.contains(bounds.max));
        Viewpoint {
            substitution_path: self.document.substitution_path(),
            open_workflow: self.mode.open_workflow(),
            selection: self.selection.subjects(),
            area: (!is_all_in_view).then_some(view),
            rehearsal: self.mode.is(Mode::Rehearse).then(|| self.standalone_scenario()),
            shows_yaml: self.panes.right.get() == Some(RightTab::Yaml),
            shows_data_flow: self.findings.data_flow().is_some(),
        }
    }

    /// Whoever opens the link lacks the baseline, so the nodes that differ from it are marked as changed.
    fn standalone_scenario(&self) -> Scenario {
        let mut scenario = self.rehearsal.scenario();
        for outcome in &self.rehearsal.result().node_outcomes {
            if outcome.change.is_some() {
                scenario.marks.insert((outcome.name.clone(), Mark::Changed));
            }
        }
        scenario
    }

    /// Call this straight after the design is opened, before it is analysed.
    pub(super) fn restore(&'static self, viewpoint: Viewpoint) {
        self.document.restore_substitution_path(viewpoint.substitution_path);
        self.mode.set_open_workflow(viewpoint.open_workflow);
        self.selection.select(viewpoint.selection);
        if let Some(scenario) = viewpoint.rehearsal {
            self.rehearsal.set_scenario(scenario);
            self.mode_switcher.switch_to(Mode::Rehearse);
        }
        if viewpoint.shows_data_flow != self.findings.data_flow().is_some() {
            self.analyser.toggle_data_flow();
        }

        self.analyser.when_settled(async move {
            if viewpoint.shows_yaml && self.panes.right.get().is_some() {
                self.panes.right.set(Some(RightTab::Yaml));
            }
            if let Some(area) = viewpoint.area {
                self.canvas.aim_at(CameraTarget::Area(area));
            }
        });
    }
}
