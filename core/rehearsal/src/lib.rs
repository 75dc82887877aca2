//! Simulates a deployment, an update, a removal or a workflow. Nothing runs. `docs/rehearsal.md` has the rules.

#![warn(missing_docs)]

mod edits;
mod outcomes;
mod schedule;
mod units;
mod weaving;
mod workflow;

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use tela_text::collections::IndexSet;
use tela_tosca::resolved::Status;
use tela_tosca::substitution::Tree;
use tela_tosca::topology::SemanticModel;

use self::outcomes::Judge;
use self::schedule::Schedule;
use self::units::Units;

/// What to simulate. By default it is a first deployment in which nothing goes wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scenario {
    /// What is done.
    pub course: Course,
    /// What is assumed of nodes, or of the steps of a workflow, by name. A part of an abstract node is named as in the
    /// flattened service.
    pub marks: BTreeSet<(String, Mark)>,
}

/// What is done to a service.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Course {
    /// It is deployed for the first time, so every node counts as changed.
    #[default]
    Deployment,
    /// It is running, and some nodes have changed.
    Update,
    /// It is taken down, dependents first.
    Removal,
    /// One of its workflows runs.
    Workflow(String),
}

/// An assumption about a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Mark {
    /// It differs from what is running.
    Changed,
    /// It fails when its turn comes.
    Failing,
    /// It fails if it is refreshed.
    FailingRefresh,
    /// It is left out this time.
    Unscheduled,
}

/// What becomes of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It is deployed or changed. A step of a workflow has run.
    Applied,
    /// Something that it subscribes to has changed, and it takes that in.
    Refreshed,
    /// It is taken down.
    Removed,
    /// It is as it should be already.
    Unchanged,
    /// Its turn does not come.
    Skipped,
    /// It is tried, and fails.
    Failed,
}

/// The result of a simulation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rehearsal {
    /// One for each node, with the parts of an abstract node after it; or one for each step of a workflow.
    pub node_outcomes: Vec<NodeOutcome>,
    /// What is done, round by round.
    pub steps: Vec<Step>,
    /// Each knot of nodes that wait for each other, as a way round it.
    pub cycles: Vec<Vec<String>>,
    /// Why an abstract node is rehearsed without its parts, a sentence each. Names are in backticks.
    pub notes: Vec<String>,
}

/// The outcome of one node, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeOutcome {
    /// The node.
    pub name: String,
    /// The abstract node that it is a part of.
    pub whole: Option<String>,
    /// What becomes of it.
    pub outcome: Outcome,
    /// Why, as a clause. Names are in backticks.
    pub reason: String,
    /// The nodes whose outcomes lead to this one, by name.
    pub because: Vec<String>,
    /// How it differs from the older version, if one was given.
    pub change: Option<Status>,
    /// The round after which its outcome stands, or 0 if it does from the start.
    pub round: usize,
}

/// One operation. Each takes one round, and a host does one at a time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// The node in whose turn it runs.
    pub node: String,
    /// The operation, or a word for all that is done to a node that is planned as a whole.
    pub operation: String,
    /// The operation's interface, unless the node is planned as a whole.
    pub interface: Option<String>,
    /// The source and the requirement, if it is an operation of a relationship.
    pub relationship: Option<(String, String)>,
    /// Whether an operation of a relationship runs on its target, and not on its source.
    #[serde(skip)]
    pub runs_on_target: bool,
    /// The node at the bottom of the stack on which it runs.
    pub host: String,
    /// The files that it needs.
    pub artifacts: Vec<String>,
    /// From 1. The steps of one round run side by side.
    pub round: usize,
    /// Whether it is the one that fails.
    pub fails: bool,
    /// Whether it is on the longest chain of steps that each wait for the last.
    pub is_critical: bool,
}

impl Scenario {
    /// Moves the marks of a node, and those of its parts, to its new name. `nodes` are the names after the rename.
    pub fn follow_rename(&mut self, old: &str, new: &str, nodes: &[&str]) {
        // The name of a step may start with that of a node, as the name of a part does.
        let has_parts = !matches!(self.course, Course::Workflow(_));
        let follow = |(name, mark): (String, Mark)| match name.strip_prefix(old) {
            Some("") => (new.to_owned(), mark),
            Some(part) if part.starts_with('_') && has_parts && !nodes.contains(&name.as_str()) => {
                (format!("{new}{part}"), mark)
            }
            _ => (name, mark),
        };
        self.marks = std::mem::take(&mut self.marks).into_iter().map(follow).collect();
    }

    /// Whether it has a mark on a node or a step.
    pub fn has(&self, name: &str, mark: Mark) -> bool {
        !self.marks.is_empty() && self.marks.contains(&(name.to_owned(), mark))
    }
}

impl Outcome {
    /// Its name in lower case.
    pub fn word(self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Refreshed => "refreshed",
            Self::Removed => "removed",
            Self::Unchanged => "unchanged",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
        }
    }
}

impl Step {
    /// The operation, and for that of a relationship also which.
    pub fn title(&self) -> String {
        match &self.relationship {
            Some((source, requirement)) => format!("{} of {source} › {requirement}", self.operation),
            None => self.operation.clone(),
        }
    }
}

impl Rehearsal {
    /// How many rounds it takes.
    pub fn rounds(&self) -> usize {
        self.steps.last().map_or(0, |step| step.round)
    }

    /// The nodes along the longest chain of steps.
    pub fn longest_chain(&self) -> Vec<&str> {
        let mut nodes: Vec<&str> = self
            .steps
            .iter()
            .filter(|step| step.is_critical)
            .map(|step| step.node.as_str())
            .collect();
        nodes.dedup();
        nodes
    }

    /// The outcome of a node, then those that lead to it, the nearest first.
    pub fn causes(&self, name: &str) -> Vec<&NodeOutcome> {
        let by_name: HashMap<&str, &NodeOutcome> = self
            .node_outcomes
            .iter()
            .map(|node_outcome| (node_outcome.name.as_str(), node_outcome))
            .collect();
        let (mut names, mut found) = (IndexSet::from_iter([name]), Vec::new());
        while let Some(&node_outcome) = names.get_index(found.len()).and_then(|name| by_name.get(name)) {
            names.extend(node_outcome.because.iter().map(String::as_str));
            found.push(node_outcome);
        }
        found
    }
}

pub fn rehearse(model: SemanticModel, scenario: &Scenario, since: Option<SemanticModel>) -> Rehearsal {
    if let Course::Workflow(name) = &scenario.course {
        return workflow::rehearse(model, scenario, name);
    }
    let (tree, since) = (Tree::grow(model), since.filter(|_| scenario.course == Course::Update));
    let changes = since.map(|old| edits::between(old, model)).unwrap_or_default();
    let mut schedule = Schedule::default();
    let mut removed = Vec::new();
    if let Some(old_tree) = since.map(Tree::grow) {
        let units = Units::new(&old_tree, true, true);
        let verdicts = Judge::of_leftovers(&units, &changes).verdicts();
        removed = schedule.add(&units, &verdicts);
        removed.retain(|(node_outcome, _)| node_outcome.change == Some(Status::Removed));
    }
    let mut rehearsal = run(&tree, true, scenario, &changes, schedule, removed);
    rehearsal.notes = tree.gaps.iter().map(|gap| gap.reason.clone()).collect();
    rehearsal
}

/// A deployment or a removal in which nothing goes wrong, and abstract nodes stay whole. One with an unscheduled part
/// is left out whole.
pub fn plan(model: SemanticModel, course: Course, unscheduled: &[String]) -> Rehearsal {
    let tree = Tree::grow(model);
    let rehearse = |has_parts: bool, unscheduled: Vec<String>| {
        let marks = unscheduled.into_iter().map(|name| (name, Mark::Unscheduled)).collect();
        let scenario = Scenario {
            course: course.clone(),
            marks,
        };
        run(&tree, has_parts, &scenario, &[], Schedule::default(), Vec::new())
    };
    if unscheduled.is_empty() {
        return rehearse(false, Vec::new());
    }
    let skipped = rehearse(true, unscheduled.to_vec())
        .node_outcomes
        .into_iter()
        .filter(|node_outcome| node_outcome.outcome == Outcome::Skipped);
    rehearse(false, skipped.map(|node_outcome| node_outcome.name).collect())
}

fn run(
    tree: &Tree,
    has_parts: bool,
    scenario: &Scenario,
    changes: &[edits::Edited],
    mut schedule: Schedule,
    earlier: Vec<schedule::Pending>,
) -> Rehearsal {
    let units = Units::new(tree, has_parts, scenario.course == Course::Removal);
    let mut node_outcomes = schedule.add(&units, &Judge::new(&units, scenario, changes).verdicts());
    node_outcomes.extend(earlier);
    let (node_outcomes, steps) = schedule.run(node_outcomes);
    Rehearsal {
        node_outcomes,
        steps,
        cycles: units.cycles(),
        notes: Vec::new(),
    }
}
