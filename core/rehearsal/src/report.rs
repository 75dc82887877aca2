//! The result of a simulation: the outcome of each node, and the plan of the operations that would run.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tela_text::collections::IndexSet;
use tela_tosca::resolved::ChangeStatus;

/// The result of a simulation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rehearsal {
    /// The outcome of each node, with the inner nodes of an abstract node directly after it. For a workflow, it is the
    /// outcome of each step.
    pub node_outcomes: Vec<NodeOutcome>,
    /// The operations that run, ordered by round.
    pub steps: Vec<PlanStep>,
    /// For each set of nodes that wait for each other, the names of the nodes along one cycle.
    pub cycles: Vec<Vec<String>>,
    /// For each abstract node that has no implementation, a sentence that says why. Names in it are in backticks.
    pub notes: Vec<String>,
}

/// The outcome of one node, or of one step of a workflow, with its causes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeOutcome {
    /// The name of the node.
    pub name: String,
    /// The abstract node whose implementation has this node.
    pub abstract_node: Option<String>,
    /// What happens to the node.
    pub outcome: Outcome,
    /// Why, as a clause such as "it depends on `db`, which failed".
    pub reason: String,
    /// The names of the nodes whose outcomes directly cause this one.
    pub caused_by: Vec<String>,
    /// How the node differs from the version that is running, if one was given.
    pub change: Option<ChangeStatus>,
    /// The round at whose end the outcome is settled. It is 0 if that is so before anything runs.
    pub round: usize,
}

/// What happens to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The node is deployed or changed. For a step of a workflow, the step has run.
    Applied,
    /// The node reacts to a change in a node that it subscribes to.
    Refreshed,
    /// The node is taken down.
    Removed,
    /// Nothing needs to be done to the node.
    Unchanged,
    /// Nothing is tried, because the node is unscheduled or waits for a node that does not succeed.
    Skipped,
    /// An operation of the node fails, or the node is in a cycle.
    Failed,
}

/// One operation in the plan. Each takes one round, and a host runs one at a time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanStep {
    /// The node whose sequence of operations has this one. For a workflow, it is the name of the step.
    pub node: String,
    /// The name of the operation. For a node that has no lifecycle operations, it is a word such as `deploy`.
    pub operation: String,
    /// The interface of the operation, if the step is one operation.
    pub interface: Option<String>,
    /// For an operation of a relationship, the name of its source and the name of its requirement.
    pub relationship: Option<(String, String)>,
    /// Whether an operation of a relationship runs on its target, as opposed to its source.
    #[serde(skip)]
    pub runs_on_target: bool,
    /// The node that the operation runs on, which is the last in a chain of `HostedOn` relationships.
    pub host: String,
    /// The files that implement the operation.
    pub artifacts: Vec<String>,
    /// The round in which it runs, counted from 1. The steps of one round run at the same time.
    pub round: usize,
    /// Whether this is the step at which its node fails.
    pub fails: bool,
    /// Whether it is on the critical path: the longest chain of steps in which each waits for the one before.
    pub is_critical: bool,
}

impl Rehearsal {
    /// How many rounds the plan takes.
    pub fn rounds(&self) -> usize {
        self.steps.last().map_or(0, |step| step.round)
    }

    /// The names of the nodes along the [critical path](PlanStep::is_critical).
    pub fn longest_chain(&self) -> Vec<&str> {
        let critical_steps = self.steps.iter().filter(|step| step.is_critical);
        let mut nodes: Vec<&str> = critical_steps.map(|step| step.node.as_str()).collect();
        nodes.dedup();
        nodes
    }

    /// The outcome of a node, followed by all the outcomes that cause it, the nearest first.
    pub fn causes(&self, name: &str) -> Vec<&NodeOutcome> {
        let by_name: HashMap<&str, &NodeOutcome> = self
            .node_outcomes
            .iter()
            .map(|node| (node.name.as_str(), node))
            .collect();

        // This is a breadth-first search, in which `names` is the queue.
        let mut names = IndexSet::from_iter([name]);
        let mut causes = Vec::new();
        while let Some(&node) = names.get_index(causes.len()).and_then(|name| by_name.get(name)) {
            names.extend(node.caused_by.iter().map(String::as_str));
            causes.push(node);
        }
        causes
    }
}

impl Outcome {
    /// The name of the outcome in lower case.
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

impl PlanStep {
    /// The step in words: `start`, or for a relationship `add_target of app › database`.
    pub fn title(&self) -> String {
        match &self.relationship {
            Some((source, requirement)) => format!("{} of {source} › {requirement}", self.operation),
            None => self.operation.clone(),
        }
    }
}
