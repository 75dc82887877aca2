//! The table that gives each node its outcome. The first line that holds decides.

use std::collections::{BTreeSet, HashMap};

use tela_tosca::resolved::Status;

use crate::edits::Edited;
use crate::units::{Unit, UnitId, Units};
use crate::{Course, Mark, Outcome, Scenario};

/// The most names that a reason spells out.
const MOST_NAMES: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Verdict {
    pub outcome: Outcome,
    pub reason: String,
    pub because: Vec<UnitId>,
    pub change: Option<Status>,
    /// What it sets out to do, whether or not that fails.
    pub task: Option<Task>,
    /// Whether those that wait for it are skipped.
    stops: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    Deploy,
    Change,
    Refresh,
    Remove,
}

pub(super) struct Judge<'j> {
    units: &'j Units<'j>,
    scenario: &'j Scenario,
    /// For each node, the first of its differences that has an effect.
    changes: HashMap<&'j str, &'j Edited>,
    verdicts: Vec<Option<Verdict>>,
}

impl Verdict {
    fn new(outcome: Outcome, reason: impl Into<String>, because: Vec<UnitId>) -> Self {
        Self {
            outcome,
            reason: reason.into(),
            because,
            change: None,
            task: None,
            stops: outcome == Outcome::Failed,
        }
    }

    fn signals(&self) -> bool {
        matches!(self.outcome, Outcome::Applied | Outcome::Refreshed)
    }
}

/// "`a`, `b` and 2 more"
pub(super) fn named<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let names: BTreeSet<&str> = names.into_iter().collect();
    let mut words: Vec<String> = names.iter().take(MOST_NAMES).map(|name| format!("`{name}`")).collect();
    words.extend(
        names
            .len()
            .checked_sub(MOST_NAMES)
            .filter(|&more| more > 0)
            .map(|more| format!("{more} more")),
    );
    let last = words.pop().unwrap_or_default();
    if words.is_empty() {
        last
    } else {
        format!("{} and {last}", words.join(", "))
    }
}

impl<'j> Judge<'j> {
    pub fn new(units: &'j Units<'j>, scenario: &'j Scenario, edits: &'j [Edited]) -> Self {
        let mut changes: HashMap<&str, &Edited> = HashMap::new();
        for edited in edits {
            changes.entry(&edited.node).or_insert(edited);
        }
        Self {
            units,
            scenario,
            changes,
            verdicts: vec![None; units.all.len()],
        }
    }

    /// For the units of an older version, of which those that the newer one lacks are removed.
    pub fn of_leftovers(units: &'j Units<'j>, edits: &'j [Edited]) -> Self {
        static UPDATE: Scenario = Scenario {
            course: Course::Update,
            marks: BTreeSet::new(),
        };
        let mut judge = Self::new(units, &UPDATE, edits);
        judge
            .changes
            .retain(|name, change| change.status == Status::Removed && change.name == *name);
        judge
    }

    pub fn verdicts(mut self) -> Vec<Verdict> {
        self.units
            .outermost
            .iter()
            .for_each(|&id| self.judge(id, None, Vec::new()));
        self.verdicts.into_iter().flatten().collect()
    }

    fn is_whole_service(&self) -> bool {
        self.scenario.course != Course::Update
    }

    fn names(&self, ids: &[UnitId]) -> String {
        named(ids.iter().map(|&id| self.units.all[id].name))
    }

    fn those(&self, ids: impl IntoIterator<Item = UnitId>, test: impl Fn(&Verdict) -> bool) -> Vec<UnitId> {
        ids.into_iter()
            .filter(|&id| self.verdicts[id].as_ref().is_some_and(&test))
            .collect()
    }

    /// `whole` is what the table gives the abstract node that it is a part of, and `signals` what that passes on.
    fn judge(&mut self, id: UnitId, whole: Option<&Verdict>, mut signals: Vec<UnitId>) {
        let unit = &self.units.all[id];
        let subscribed = unit
            .dependencies
            .iter()
            .filter(|dependency| dependency.subscribes && !self.units.is_removal);
        signals.extend(self.those(subscribed.map(|dependency| dependency.target), Verdict::signals));
        let difference = self.changes.get(unit.name).copied();
        let change = difference.map(|difference| {
            if difference.name == unit.name {
                difference.status
            } else {
                Status::Changed
            }
        });
        let own = Verdict {
            change,
            ..self.look_up(unit, whole, difference, &signals)
        };
        for &part in &unit.parts {
            let passed = unit
                .dependencies
                .iter()
                .filter(|dependency| dependency.listeners.contains(&part) && signals.contains(&dependency.target));
            self.judge(part, Some(&own), passed.map(|dependency| dependency.target).collect());
        }
        self.verdicts[id] = Some(self.with_parts(unit, own));
    }

    fn look_up(
        &self,
        unit: &Unit,
        whole: Option<&Verdict>,
        difference: Option<&Edited>,
        signals: &[UnitId],
    ) -> Verdict {
        let has = |mark: Mark| self.scenario.has(unit.name, mark);
        let outer = Vec::from_iter(unit.whole);
        let stoppers = self.those(unit.waits_for.iter().copied(), |verdict| verdict.stops);
        let change = self.change(unit, whole, difference);
        let task = change.as_ref().map(|&(task, ..)| task);
        let verdict = match (whole, unit.next_in_cycle) {
            (Some(whole), _) if matches!(whole.outcome, Outcome::Skipped | Outcome::Failed) => {
                let reason = format!("it is a part of {}, which {}", self.names(&outer), past(whole.outcome));
                return Verdict::new(Outcome::Skipped, reason, outer);
            }
            (_, Some(next)) => {
                let reason = format!(
                    "it is in a cycle: it waits for {}, which waits for it",
                    self.names(&[next])
                );
                return Verdict::new(Outcome::Failed, reason, vec![next]);
            }
            _ if !stoppers.is_empty() => {
                let failed = self.those(stoppers.iter().copied(), |verdict| verdict.outcome == Outcome::Failed);
                let (named, outcome) = if failed.is_empty() {
                    (&stoppers, Outcome::Skipped)
                } else {
                    (&failed, Outcome::Failed)
                };
                let verb = if self.units.is_removal {
                    "is still needed by"
                } else {
                    "depends on"
                };
                let is_plural = named.iter().any(|other| *other != named[0]) && outcome == Outcome::Skipped;
                let what = if is_plural { "were skipped" } else { past(outcome) };
                let reason = format!("it {verb} {}, which {what}", self.names(named));
                return Verdict {
                    stops: true,
                    ..Verdict::new(Outcome::Skipped, reason, stoppers)
                };
            }
            _ if has(Mark::Unscheduled) => {
                return Verdict {
                    stops: self.is_whole_service(),
                    ..Verdict::new(Outcome::Skipped, "it is unscheduled", Vec::new())
                };
            }
            _ if has(Mark::Failing) => {
                return Verdict {
                    task: task.or(Some(Task::Change)),
                    ..Verdict::new(Outcome::Failed, "it is set to fail", Vec::new())
                };
            }
            _ => change,
        };
        let signalled = || format!("it subscribes to {}", self.names(signals));
        match verdict {
            Some((Task::Remove, reason, because)) => Verdict {
                task,
                ..Verdict::new(Outcome::Removed, reason, because)
            },
            Some((_, reason, because)) => Verdict {
                task,
                ..Verdict::new(Outcome::Applied, reason, because)
            },
            None if signals.is_empty() => Verdict::new(
                Outcome::Unchanged,
                "it has not changed, and nothing signals it",
                Vec::new(),
            ),
            None if has(Mark::FailingRefresh) => {
                let reason = format!("{}, and its refresh is set to fail", signalled());
                Verdict {
                    task: Some(Task::Refresh),
                    ..Verdict::new(Outcome::Failed, reason, signals.to_vec())
                }
            }
            None => Verdict {
                task: Some(Task::Refresh),
                ..Verdict::new(Outcome::Refreshed, signalled(), signals.to_vec())
            },
        }
    }

    /// If a node counts as changed: what that takes, why, and because of which node.
    fn change(
        &self,
        unit: &Unit,
        whole: Option<&Verdict>,
        difference: Option<&Edited>,
    ) -> Option<(Task, String, Vec<UnitId>)> {
        let (task, reason) = match (&self.scenario.course, difference) {
            (Course::Deployment, _) => (Task::Deploy, "this is its first deployment".to_owned()),
            (Course::Removal, _) => (Task::Remove, "the service is taken down".to_owned()),
            (_, Some(own)) if own.name != unit.name => (
                Task::Change,
                format!("its relationship `{}` was {}", own.name, own.status.word()),
            ),
            (
                _,
                Some(Edited {
                    status: Status::Added, ..
                }),
            ) => (Task::Deploy, "it was added".to_owned()),
            (
                _,
                Some(Edited {
                    status: Status::Removed,
                    ..
                }),
            ) => (Task::Remove, "the service no longer has it".to_owned()),
            (_, Some(own)) => {
                let labels = own.labels.iter().map(String::as_str);
                (Task::Change, format!("{} changed", named(labels)))
            }
            _ if self.scenario.has(unit.name, Mark::Changed) => (Task::Change, "it is marked as changed".to_owned()),
            _ => {
                let outer = Vec::from_iter(unit.whole);
                let reason = format!("it is a part of {}, which has changed", self.names(&outer));
                return whole
                    .filter(|whole| whole.outcome == Outcome::Applied)
                    .map(|_| (Task::Change, reason, outer));
            }
        };
        Some((task, reason, Vec::new()))
    }

    /// An abstract node that gets its turn takes the gravest outcome of its parts, if that is graver than its own.
    fn with_parts(&self, unit: &Unit, own: Verdict) -> Verdict {
        let gravest = [
            Outcome::Failed,
            Outcome::Skipped,
            Outcome::Removed,
            Outcome::Applied,
            Outcome::Refreshed,
        ];
        let counts = |outcome: &Outcome| *outcome != Outcome::Skipped || self.is_whole_service();
        if matches!(own.outcome, Outcome::Failed | Outcome::Skipped) {
            return own;
        }
        for outcome in gravest
            .into_iter()
            .filter(counts)
            .take_while(|&outcome| outcome != own.outcome)
        {
            let parts = self.those(unit.parts.iter().copied(), |part| part.outcome == outcome);
            if !parts.is_empty() {
                let stops = matches!(outcome, Outcome::Failed | Outcome::Skipped);
                let reason = match parts.len() {
                    1 => format!("its part {} {}", self.names(&parts), past(outcome)),
                    _ => format!(
                        "its parts {} {}",
                        self.names(&parts),
                        past(outcome).replace("was", "were")
                    ),
                };
                return Verdict {
                    stops,
                    change: own.change,
                    ..Verdict::new(outcome, reason, parts)
                };
            }
        }
        own
    }
}

fn past(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Failed => "failed",
        Outcome::Skipped => "was skipped",
        Outcome::Removed => "was removed",
        Outcome::Applied => "was applied",
        Outcome::Refreshed => "was refreshed",
        Outcome::Unchanged => "was unchanged",
    }
}
