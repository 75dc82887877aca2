//! The scenario that is rehearsed, its result, and the place on the timeline.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::diagram::Graph;
use tela_core::rehearsal::{Mark, Rehearsal, Scenario, ScenarioKind};

use super::mode::{Mode, ModeStore};
use super::{leak, part_of};

/// A place on the timeline. Position 0 is before the first round, and position `rounds + 1` is after the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Playback {
    /// The round that is running, or `None` at the end.
    round: Option<usize>,
    is_playing: bool,
}

impl Playback {
    fn position(self, rounds: usize) -> usize {
        self.round.unwrap_or(rounds + 1)
    }

    fn seek(&mut self, position: usize, rounds: usize) {
        self.round = (position <= rounds).then_some(position);
        self.is_playing &= self.round.is_some();
    }

    /// Playing from the end starts again.
    fn toggle_playing(&mut self) {
        self.round.get_or_insert(0);
        self.is_playing = !self.is_playing;
    }

    /// A step on from the end goes to the first round.
    fn step(&mut self, offset: isize, rounds: usize) {
        self.is_playing = false;
        let is_restart = offset > 0 && self.round.is_none();
        let position = if is_restart {
            1
        } else {
            self.position(rounds).saturating_add_signed(offset)
        };
        self.seek(position, rounds);
    }
}

/// What the user has chosen to rehearse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScenarioChoice {
    Kind(ScenarioKind),
    /// An update in which whatever differs from the baseline counts as changed.
    MyEdits,
}

pub struct RehearsalStore {
    mode: &'static ModeStore,
    scenario: RwSignal<Scenario>,
    uses_baseline: RwSignal<bool>,
    result: RwSignal<Arc<Rehearsal>>,
    playback: RwSignal<Playback>,
    is_playing: Memo<bool>,
}

impl RehearsalStore {
    pub fn new(mode: &'static ModeStore) -> &'static Self {
        let playback = RwSignal::new(Playback::default());
        leak(Self {
            mode,
            scenario: RwSignal::default(),
            uses_baseline: RwSignal::default(),
            result: RwSignal::default(),
            playback,
            is_playing: part_of(playback, |playback| playback.is_playing),
        })
    }

    pub fn scenario(&self) -> Scenario {
        self.scenario.get()
    }

    pub fn scenario_kind(&self) -> ScenarioKind {
        self.scenario.read().kind.clone()
    }

    pub fn choice(&self) -> ScenarioChoice {
        if self.uses_baseline.get() {
            ScenarioChoice::MyEdits
        } else {
            ScenarioChoice::Kind(self.scenario_kind())
        }
    }

    /// Whether the canvas shows the steps of a workflow.
    pub fn shows_workflow(&self) -> bool {
        self.mode.is(Mode::Rehearse) && matches!(self.scenario.read().kind, ScenarioKind::Workflow(_))
    }

    pub fn result(&self) -> Arc<Rehearsal> {
        self.result.get()
    }

    /// The round that is running. It is 0 before the first, and `None` after the last.
    pub fn round(&self) -> Option<usize> {
        self.playback.get().round
    }

    /// Like [`Self::round`], but the end is one past the last round.
    pub fn position(&self) -> usize {
        self.round()
            .unwrap_or_else(|| self.playback.get().position(self.result().rounds()))
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing.get()
    }

    pub fn seek(&self, position: usize) {
        let rounds = self.result.read_untracked().rounds();
        self.playback.write().seek(position, rounds);
    }

    pub fn step(&self, offset: isize) {
        let rounds = self.result.read_untracked().rounds();
        self.playback.write().step(offset, rounds);
    }

    pub fn toggle_playing(&self) {
        self.playback.write().toggle_playing();
    }

    pub fn choose(&self, choice: ScenarioChoice) {
        self.uses_baseline.set(choice == ScenarioChoice::MyEdits);
        self.scenario.write().kind = match choice {
            ScenarioChoice::Kind(scenario_kind) => scenario_kind,
            ScenarioChoice::MyEdits => ScenarioKind::Update,
        };
    }

    pub fn set_scenario(&self, scenario: Scenario) {
        self.scenario.set(scenario);
    }

    pub fn toggle_mark(&self, node: String, mark: Mark) {
        toggle_mark(&mut self.scenario.write(), node, mark);
    }

    pub fn clear_marks(&self) {
        self.scenario.write().marks.clear();
    }

    /// Moves the marks of a renamed node. `names` are those of all nodes after the rename.
    pub fn follow_rename(&self, old: &str, new: &str, names: &[&str]) {
        self.scenario.write().follow_rename(old, new, names);
    }

    /// Goes back to a first deployment if the chosen workflow is not in the graph.
    pub fn forget_missing_workflow(&self, graph: &Graph) {
        if matches!(self.scenario_kind(), ScenarioKind::Workflow(name) if !graph.workflows.contains(&name)) {
            self.scenario.write().kind = ScenarioKind::Deployment;
        }
    }

    /// Shows a result at the end of its timeline.
    pub fn set_result(&self, result: Rehearsal) {
        self.result.set(Arc::new(result));
        self.playback.set(Playback::default());
    }

    /// Drops the scenario of the previous file.
    pub fn clear(&self) {
        self.scenario.set(Scenario::default());
        self.uses_baseline.set(false);
    }
}

/// In a first deployment every node counts as changed, so marking one as changed makes the scenario an update.
fn toggle_mark(scenario: &mut Scenario, node: String, mark: Mark) {
    let entry = (node, mark);
    if !scenario.marks.remove(&entry) {
        scenario.marks.insert(entry);
        if mark == Mark::Changed && scenario.kind == ScenarioKind::Deployment {
            scenario.kind = ScenarioKind::Update;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playing_starts_again_from_the_end_and_stops_there() {
        let mut playback = Playback::default();
        playback.toggle_playing();
        assert_eq!((playback.position(2), playback.is_playing), (0, true));
        playback.seek(2, 2);
        assert!(playback.is_playing);
        playback.seek(3, 2);
        assert_eq!(playback, Playback::default());
    }

    #[test]
    fn stepping_wraps_forward_but_not_back() {
        let mut playback = Playback::default();
        let positions = [1, -1, -1, 1, 1, 1, -1].map(|offset| {
            playback.step(offset, 2);
            playback.position(2)
        });
        assert_eq!(positions, [1, 0, 0, 1, 2, 3, 2]);
    }

    #[test]
    fn marking_a_node_as_changed_makes_an_update() {
        let mut scenario = Scenario::default();
        toggle_mark(&mut scenario, "web".to_owned(), Mark::Failing);
        assert_eq!(scenario.kind, ScenarioKind::Deployment);
        toggle_mark(&mut scenario, "web".to_owned(), Mark::Changed);
        assert_eq!(scenario.kind, ScenarioKind::Update);
        toggle_mark(&mut scenario, "web".to_owned(), Mark::Failing);
        assert!(!scenario.has_mark("web", Mark::Failing) && scenario.has_mark("web", Mark::Changed));
    }
}
