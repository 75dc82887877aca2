//! The input of a simulation: what is done to the service, and what is assumed about its nodes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// What to simulate. The default is a first deployment in which nothing fails.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scenario {
    /// What is done to the service.
    pub kind: ScenarioKind,
    /// The marks on nodes, or on the steps of a workflow, each with the name of the node or the step. A node inside an
    /// abstract node has the name that it has in the flattened service, such as `db_server`.
    pub marks: BTreeSet<(String, Mark)>,
}

/// What is done to a service.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScenarioKind {
    /// The service is deployed for the first time, so every node counts as changed.
    #[default]
    Deployment,
    /// The service is running, and some nodes have changed.
    Update,
    /// The service is taken down. Each node is removed after the nodes that depend on it.
    Removal,
    /// The workflow with this name runs.
    Workflow(String),
}

/// An assumption that the user makes about a node, or about a step of a workflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Mark {
    /// The node differs from what is running.
    Changed,
    /// The node fails, unless it is skipped.
    Failing,
    /// The node fails if it is refreshed.
    FailingRefresh,
    /// The node is left out of this run.
    Unscheduled,
}

impl Scenario {
    /// Whether a node or a step has a mark.
    pub fn has_mark(&self, name: &str, mark: Mark) -> bool {
        // Most scenarios have no marks, and then the name need not be copied.
        !self.marks.is_empty() && self.marks.contains(&(name.to_owned(), mark))
    }

    /// Moves the marks of a renamed node, and those of its inner nodes, to the new name. `nodes` has the names of all
    /// the nodes after the rename.
    pub fn follow_rename(&mut self, old: &str, new: &str, nodes: &[&str]) {
        // In a workflow, a name such as `db_start` is that of a step, and not that of a node inside `db`.
        let has_inner_nodes = !matches!(self.kind, ScenarioKind::Workflow(_));
        let renamed = |name: String| match name.strip_prefix(old) {
            Some("") => new.to_owned(),
            Some(suffix) if suffix.starts_with('_') && has_inner_nodes && !nodes.contains(&name.as_str()) => {
                format!("{new}{suffix}")
            }
            _ => name,
        };
        let marks = std::mem::take(&mut self.marks);
        self.marks = marks.into_iter().map(|(name, mark)| (renamed(name), mark)).collect();
    }
}
