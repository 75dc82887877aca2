//! Decides the outcome of each node, by the table under "Outcomes" in `docs/rehearsal.md`.

use std::collections::{BTreeSet, HashMap};

use tela_tosca::resolved::ChangeStatus;

use crate::differences::{Difference, Element};
use crate::graph::{Direction, GraphIndex, NodeGraph, SimulatedNode};
use crate::wording::{list_names, past_tense};
use crate::{Mark, Outcome, Scenario, ScenarioKind};

/// The outcomes that an abstract node can take from its inner nodes, the most severe first.
const BY_SEVERITY: [Outcome; 5] = [
    Outcome::Failed,
    Outcome::Skipped,
    Outcome::Removed,
    Outcome::Applied,
    Outcome::Refreshed,
];

/// The outcome of one node, with what the later stages need to know about it.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub outcome: Outcome,
    pub reason: String,
    /// The nodes whose outcomes directly cause this one.
    pub causes: Vec<GraphIndex>,
    /// How the node differs from the version that is running.
    pub change: Option<ChangeStatus>,
    /// What is attempted on the node, whether or not that fails.
    pub task: Option<Task>,
    /// Whether the nodes that wait for this one are skipped.
    blocks_others: bool,
}

/// The work that is done on a node. Each kind has its own sequence of operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Deploy,
    Change,
    Refresh,
    Remove,
}

impl Decision {
    fn new(outcome: Outcome, reason: impl Into<String>) -> Self {
        Self {
            outcome,
            reason: reason.into(),
            causes: Vec::new(),
            change: None,
            task: None,
            blocks_others: outcome == Outcome::Failed,
        }
    }

    /// The decision for a task that succeeds.
    fn perform(task: Task, reason: impl Into<String>) -> Self {
        let outcome = match task {
            Task::Deploy | Task::Change => Outcome::Applied,
            Task::Refresh => Outcome::Refreshed,
            Task::Remove => Outcome::Removed,
        };
        Self {
            task: Some(task),
            ..Self::new(outcome, reason)
        }
    }

    /// The decision for a task that is attempted and fails.
    fn fail(task: Task, reason: impl Into<String>) -> Self {
        Self {
            task: Some(task),
            ..Self::new(Outcome::Failed, reason)
        }
    }

    fn caused_by(self, causes: Vec<GraphIndex>) -> Self {
        Self { causes, ..self }
    }

    /// Whether the node signals the nodes that subscribe to it.
    fn sends_signal(&self) -> bool {
        matches!(self.outcome, Outcome::Applied | Outcome::Refreshed)
    }

    fn is_failed_or_skipped(&self) -> bool {
        matches!(self.outcome, Outcome::Failed | Outcome::Skipped)
    }
}

/// Returns one decision for each node of the graph, in the same order.
pub(crate) fn decide(graph: &NodeGraph, scenario: &Scenario, differences: &[Difference]) -> Vec<Decision> {
    Simulation::new(graph, scenario, differences).run()
}

/// Like [`decide`], for the graph of the version that is running. The nodes that the new version lacks are removed,
/// and nothing is done to the others.
pub(crate) fn decide_for_old_version(graph: &NodeGraph, differences: &[Difference]) -> Vec<Decision> {
    let scenario = Scenario {
        kind: ScenarioKind::Update,
        marks: BTreeSet::new(),
    };
    let mut simulation = Simulation::new(graph, &scenario, differences);
    simulation
        .differences
        .retain(|_, difference| difference.status_of_node() == ChangeStatus::Removed);
    simulation.run()
}

struct Simulation<'s> {
    graph: &'s NodeGraph<'s>,
    scenario: &'s Scenario,
    /// The first difference in each node or in one of its relationships, by the name of the node.
    differences: HashMap<&'s str, &'s Difference>,
    /// The decision for each node that has been visited.
    decisions: Vec<Option<Decision>>,
}

impl<'s> Simulation<'s> {
    fn new(graph: &'s NodeGraph<'s>, scenario: &'s Scenario, differences: &'s [Difference]) -> Self {
        let mut by_node = HashMap::new();
        for difference in differences {
            by_node.entry(difference.element.node()).or_insert(difference);
        }
        Self {
            graph,
            scenario,
            differences: by_node,
            decisions: vec![None; graph.nodes.len()],
        }
    }

    fn run(mut self) -> Vec<Decision> {
        for &index in &self.graph.top_level {
            self.visit(index, None, Vec::new());
        }
        self.decisions.into_iter().flatten().collect()
    }

    /// Decides a node and its inner nodes.
    ///
    /// If the node is inside an abstract node, `parent` is the decision for that node before its inner nodes are taken
    /// into account, and `signals` has the senders of the signals that it passes on to this node.
    fn visit(&mut self, index: GraphIndex, parent: Option<&Decision>, mut signals: Vec<GraphIndex>) {
        let node = &self.graph.nodes[index];
        if self.graph.direction == Direction::DependenciesFirst {
            let subscriptions = node.dependencies.iter().filter(|dependency| dependency.subscribes);
            signals.extend(self.select(
                subscriptions.map(|dependency| dependency.target),
                Decision::sends_signal,
            ));
        }

        let mut decision = self.apply_rules(node, parent, &signals);
        decision.change = self
            .differences
            .get(node.name)
            .map(|difference| difference.status_of_node());

        for &inner in &node.inner_nodes {
            let passed_on = node
                .dependencies
                .iter()
                .filter(|dependency| {
                    dependency.inner_subscribers.contains(&inner) && signals.contains(&dependency.target)
                })
                .map(|dependency| dependency.target);
            self.visit(inner, Some(&decision), passed_on.collect());
        }
        self.decisions[index] = Some(self.combine_with_inner_nodes(node, decision));
    }

    /// The rows of the table. The first that applies decides.
    fn apply_rules(&self, node: &SimulatedNode, parent: Option<&Decision>, signals: &[GraphIndex]) -> Decision {
        let has_mark = |mark: Mark| self.scenario.has_mark(node.name, mark);

        if let Some(decision) = self.decide_if_blocked(node, parent) {
            return decision;
        }
        if has_mark(Mark::Unscheduled) {
            return Decision {
                blocks_others: self.needs_every_node(),
                ..Decision::new(Outcome::Skipped, "it is unscheduled")
            };
        }

        let changed = self.decide_if_changed(node, parent);
        if has_mark(Mark::Failing) {
            let task = changed.and_then(|decision| decision.task).unwrap_or(Task::Change);
            return Decision::fail(task, "it is set to fail");
        }
        if let Some(decision) = changed {
            return decision;
        }
        if signals.is_empty() {
            return Decision::new(Outcome::Unchanged, "it has not changed, and nothing signals it");
        }

        let reason = format!("it subscribes to {}", self.list(signals));
        let decision = if has_mark(Mark::FailingRefresh) {
            Decision::fail(Task::Refresh, format!("{reason}, and its refresh is set to fail"))
        } else {
            Decision::perform(Task::Refresh, reason)
        };
        decision.caused_by(signals.to_vec())
    }

    /// The decision for a node that cannot start, because of its abstract node, a cycle, or a node that it waits for.
    fn decide_if_blocked(&self, node: &SimulatedNode, parent: Option<&Decision>) -> Option<Decision> {
        if let Some(parent) = parent
            && parent.is_failed_or_skipped()
        {
            let causes = node.parent.as_slice();
            let reason = format!(
                "it is a part of {}, which {}",
                self.list(causes),
                past_tense(parent.outcome, 1)
            );
            return Some(Decision::new(Outcome::Skipped, reason).caused_by(causes.to_vec()));
        }
        if let Some(next) = node.next_in_cycle {
            let reason = format!(
                "it is in a cycle: it waits for {}, which waits for it",
                self.list(&[next])
            );
            return Some(Decision::new(Outcome::Failed, reason).caused_by(vec![next]));
        }

        let blockers = self.select(node.needs.iter().copied(), |decision| decision.blocks_others);
        if blockers.is_empty() {
            return None;
        }
        // If any of them has failed, the reason names only those that have.
        let failed = self.select(blockers.iter().copied(), |decision| decision.outcome == Outcome::Failed);
        let (named, outcome) = if failed.is_empty() {
            (&blockers, Outcome::Skipped)
        } else {
            (&failed, Outcome::Failed)
        };
        let distinct: BTreeSet<&GraphIndex> = named.iter().collect();
        let verb = match self.graph.direction {
            Direction::DependenciesFirst => "depends on",
            Direction::DependentsFirst => "is still needed by",
        };
        let reason = format!(
            "it {verb} {}, which {}",
            self.list(named),
            past_tense(outcome, distinct.len())
        );
        Some(Decision {
            blocks_others: true,
            ..Decision::new(Outcome::Skipped, reason).caused_by(blockers)
        })
    }

    /// The decision for a node that counts as changed, assuming that it does not fail.
    fn decide_if_changed(&self, node: &SimulatedNode, parent: Option<&Decision>) -> Option<Decision> {
        match self.scenario.kind {
            ScenarioKind::Deployment => return Some(Decision::perform(Task::Deploy, "this is its first deployment")),
            ScenarioKind::Removal => return Some(Decision::perform(Task::Remove, "the service is taken down")),
            ScenarioKind::Update | ScenarioKind::Workflow(_) => {}
        }
        if let Some(difference) = self.differences.get(node.name) {
            return Some(decide_for_difference(difference));
        }
        if self.scenario.has_mark(node.name, Mark::Changed) {
            return Some(Decision::perform(Task::Change, "it is marked as changed"));
        }
        if parent.is_some_and(|parent| parent.outcome == Outcome::Applied) {
            let causes = node.parent.as_slice();
            let reason = format!("it is a part of {}, which has changed", self.list(causes));
            return Some(Decision::perform(Task::Change, reason).caused_by(causes.to_vec()));
        }
        None
    }

    /// An abstract node takes the most severe outcome of its inner nodes, if that is more severe than its own.
    fn combine_with_inner_nodes(&self, node: &SimulatedNode, decision: Decision) -> Decision {
        if decision.is_failed_or_skipped() {
            return decision;
        }
        for outcome in BY_SEVERITY
            .into_iter()
            .take_while(|&outcome| outcome != decision.outcome)
        {
            let inner_nodes = self.select(node.inner_nodes.iter().copied(), |inner| inner.outcome == outcome);
            if inner_nodes.is_empty() || (outcome == Outcome::Skipped && !self.needs_every_node()) {
                continue;
            }
            let noun = if inner_nodes.len() == 1 { "part" } else { "parts" };
            let reason = format!(
                "its {noun} {} {}",
                self.list(&inner_nodes),
                past_tense(outcome, inner_nodes.len())
            );
            return Decision {
                blocks_others: matches!(outcome, Outcome::Failed | Outcome::Skipped),
                change: decision.change,
                ..Decision::new(outcome, reason).caused_by(inner_nodes)
            };
        }
        decision
    }

    /// Whether leaving a node out affects the others. In an update it does not, since the node goes on running.
    fn needs_every_node(&self) -> bool {
        self.scenario.kind != ScenarioKind::Update
    }

    /// The nodes that have been decided, and whose decisions pass a test.
    fn select(&self, nodes: impl Iterator<Item = GraphIndex>, passes: impl Fn(&Decision) -> bool) -> Vec<GraphIndex> {
        nodes
            .filter(|&index| self.decisions[index].as_ref().is_some_and(&passes))
            .collect()
    }

    fn list(&self, nodes: &[GraphIndex]) -> String {
        list_names(nodes.iter().map(|&index| self.graph.nodes[index].name))
    }
}

fn decide_for_difference(difference: &Difference) -> Decision {
    let Difference {
        element,
        status,
        changed_values,
    } = difference;
    match (element, status) {
        (Element::Relationship { .. }, _) => Decision::perform(
            Task::Change,
            format!("its relationship `{element}` was {}", status.word()),
        ),
        (Element::Node(_), ChangeStatus::Added) => Decision::perform(Task::Deploy, "it was added"),
        (Element::Node(_), ChangeStatus::Removed) => Decision::perform(Task::Remove, "the service no longer has it"),
        (Element::Node(_), _) => {
            let labels = changed_values.iter().map(ToString::to_string);
            Decision::perform(Task::Change, format!("{} changed", list_names(labels)))
        }
    }
}
