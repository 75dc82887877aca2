//! The steps that carry out the task of one node: its lifecycle operations, with those of its relationships between
//! them (1.3 sections 5.8.5 and 7.2).

use tela_tosca::ast::implementation_parts;
use tela_tosca::substitution::is_abstract;
use tela_tosca::topology::{BoundOperation, Owner};
use tela_yaml::{Name, Node};

use self::SequenceEntry::{Incoming, Lifecycle, Outgoing};
use crate::graph::{Dependency, GraphIndex, NodeGraph, SimulatedNode, TARGET_CHANGED, implements_target_changed};
use crate::outcomes::{Decision, Task};
use crate::{Outcome, PlanStep};

/// An operation in the sequence for a task, by its name.
#[derive(Clone, Copy)]
enum SequenceEntry {
    /// An operation of the node.
    Lifecycle(&'static str),
    /// An operation of each relationship that starts at the node.
    Outgoing(&'static str),
    /// An operation of each relationship that ends at the node.
    Incoming(&'static str),
}

/// A target has started before its source is created, so it is configured for a relationship in its own sequence.
const DEPLOY: &[SequenceEntry] = &[
    Lifecycle("create"),
    Outgoing("pre_configure_source"),
    Incoming("pre_configure_target"),
    Lifecycle("configure"),
    Outgoing("post_configure_source"),
    Incoming("post_configure_target"),
    Lifecycle("start"),
    Outgoing("add_target"),
    Outgoing("add_source"),
];
const RESTART: &[SequenceEntry] = &[
    Lifecycle("stop"),
    Outgoing("pre_configure_source"),
    Lifecycle("configure"),
    Outgoing("post_configure_source"),
    Lifecycle("start"),
];
const REMOVE: &[SequenceEntry] = &[
    Outgoing("remove_target"),
    Outgoing("remove_source"),
    Lifecycle("stop"),
    Lifecycle("delete"),
];

/// The operations of a relationship that run on its target, unless they have an `operation_host`.
const RUN_ON_TARGET: [&str; 4] = [
    "pre_configure_target",
    "post_configure_target",
    "add_source",
    "remove_source",
];

/// Whether an operation of a relationship is in the sequence of its target, as opposed to that of its source.
pub(crate) fn is_in_sequence_of_target(operation: &str) -> bool {
    DEPLOY
        .iter()
        .any(|entry| matches!(entry, Incoming(name) if *name == operation))
}

/// The steps for one node, with no rounds yet. A node that fails does so at its first step.
pub(crate) fn steps_for_node(graph: &NodeGraph, index: GraphIndex, decision: &Decision) -> Vec<PlanStep> {
    let Some(task) = decision.task else {
        return Vec::new();
    };
    let builder = StepBuilder {
        graph,
        node: &graph.nodes[index],
        task,
        fails: decision.outcome == Outcome::Failed,
    };
    let mut steps = match task {
        Task::Deploy => builder.expand(DEPLOY),
        Task::Remove => builder.expand(REMOVE),
        Task::Change => builder.expand(RESTART),
        Task::Refresh => builder.refresh(&decision.causes),
    };

    if builder.fails {
        steps.truncate(1);
        if let Some(first) = steps.first_mut() {
            first.fails = true;
        }
    }
    steps
}

struct StepBuilder<'b> {
    graph: &'b NodeGraph<'b>,
    node: &'b SimulatedNode<'b>,
    task: Task,
    fails: bool,
}

impl<'b> StepBuilder<'b> {
    /// If every relationship that carries a signal implements `target_changed`, calling that is enough. Otherwise the
    /// node is restarted.
    fn refresh(&self, senders: &[GraphIndex]) -> Vec<PlanStep> {
        let carries_signal = |dependency: &&Dependency| dependency.subscribes && senders.contains(&dependency.target);
        let handles_signal =
            |dependency: &&Dependency| implements_target_changed(self.node.model, dependency.relationship);

        let signalling: Vec<&Dependency> = self.node.dependencies.iter().filter(carries_signal).collect();
        if !signalling.is_empty() && signalling.iter().all(handles_signal) {
            self.relationship_steps(signalling, TARGET_CHANGED)
        } else {
            self.expand(RESTART)
        }
    }

    /// The steps for those operations in a sequence that the node and its relationships have.
    fn expand(&self, sequence: &[SequenceEntry]) -> Vec<PlanStep> {
        let operations = self
            .node
            .model
            .bound_operations(Owner::Node(self.node.node_instance.node));
        let lifecycle = self.lifecycle_interface(&operations);

        // A node with no lifecycle gets a single step in place of its first operation. It needs none if its inner nodes
        // do the work, unless it has to fail.
        let needs_single_step = lifecycle.is_none() && (self.node.inner_nodes.is_empty() || self.fails);
        let mut single_step = needs_single_step.then(|| self.single_step());

        let mut incoming: Vec<&Dependency> = self.node.dependents.iter().collect();
        incoming.sort_by_key(|dependency| self.graph.nodes[dependency.source].name);

        let mut steps = Vec::new();
        for &entry in sequence {
            match entry {
                Lifecycle(name) => {
                    let is_named = |operation: &&BoundOperation| {
                        Some(operation.interface) == lifecycle && operation.name.as_str() == name
                    };
                    match operations.iter().find(is_named) {
                        Some(&operation) => steps.push(self.operation_step(operation, self.node, self.node)),
                        None => steps.extend(single_step.take()),
                    }
                }
                Outgoing(name) => steps.extend(self.relationship_steps(&self.node.dependencies, name)),
                Incoming(name) => steps.extend(self.relationship_steps(incoming.iter().copied(), name)),
            }
        }
        steps
    }

    /// The interface that has the operation `create`, preferring `Standard`. A node that is selected or abstract is not
    /// created by its own operations, and so has none.
    fn lifecycle_interface(&self, operations: &[BoundOperation<'b>]) -> Option<&'b Name> {
        if self.is_selected() || is_abstract(self.node.model, self.node.node_instance.node) {
            return None;
        }
        let creating = operations
            .iter()
            .filter(|operation| operation.name.as_str() == "create");
        creating
            .map(|operation| operation.interface)
            .min_by_key(|interface| interface.as_str() != "Standard")
    }

    fn is_selected(&self) -> bool {
        self.node.model.topology[self.node.node_instance.node]
            .template
            .is_selected()
    }

    /// One step for the whole task.
    fn single_step(&self) -> PlanStep {
        let word = match self.task {
            Task::Deploy if self.is_selected() => "select",
            Task::Deploy => "deploy",
            Task::Change | Task::Refresh => "update",
            Task::Remove => "remove",
        };
        PlanStep {
            operation: word.to_owned(),
            ..self.empty_step(self.node)
        }
    }

    /// A step for each of some relationships that implements an operation.
    fn relationship_steps(
        &self,
        dependencies: impl IntoIterator<Item = &'b Dependency<'b>>,
        name: &str,
    ) -> Vec<PlanStep> {
        dependencies
            .into_iter()
            .filter_map(|dependency| self.relationship_step(dependency, name))
            .collect()
    }

    fn relationship_step(&self, dependency: &Dependency, name: &str) -> Option<PlanStep> {
        let source = &self.graph.nodes[dependency.source];
        let operations = source
            .model
            .bound_operations(Owner::Relationship(dependency.relationship.id));
        let is_implemented =
            |operation: &BoundOperation| operation.name.as_str() == name && operation.implementation().is_some();
        let operation = operations.into_iter().find(is_implemented)?;

        let runs_on = match operation.implementation()?.get("operation_host").and_then(Node::text) {
            Some("TARGET") => dependency.target,
            None if RUN_ON_TARGET.contains(&name) => dependency.target,
            _ => dependency.source,
        };
        Some(PlanStep {
            relationship: Some((
                source.name.to_owned(),
                dependency.relationship.assignment.name.to_string(),
            )),
            runs_on_target: runs_on != dependency.source,
            ..self.operation_step(operation, source, &self.graph.nodes[runs_on])
        })
    }

    /// A step that calls an operation. Its implementation may name the artifacts of `owner`.
    fn operation_step(
        &self,
        operation: BoundOperation<'b>,
        owner: &SimulatedNode<'b>,
        runs_on: &SimulatedNode,
    ) -> PlanStep {
        let parts = operation.implementation().into_iter().flat_map(implementation_parts);
        let files = parts.filter_map(|part| owner.model.implementation_file(Some(owner.node_instance.node), part));
        PlanStep {
            operation: operation.name.to_string(),
            interface: Some(operation.interface.to_string()),
            artifacts: files.map(str::to_owned).collect(),
            ..self.empty_step(runs_on)
        }
    }

    fn empty_step(&self, runs_on: &SimulatedNode) -> PlanStep {
        PlanStep {
            node: self.node.name.to_owned(),
            host: self.graph.nodes[runs_on.host].name.to_owned(),
            ..PlanStep::default()
        }
    }
}
