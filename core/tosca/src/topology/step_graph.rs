//! The steps of an imperative workflow as a graph, and which of them can never run (1.3 section 7.3.1.1).
//!
//! A step runs when all the steps that list it under `on_success` have succeeded, or when one step that lists it under
//! `on_failure` has failed. A step that no other step lists runs at the start.

use std::collections::{BTreeSet, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use tela_text::collections::IndexMap;
use tela_yaml::Name;

use crate::ast::{StepResult, Workflow, WorkflowStep};

/// Looking for contradictions takes quadratic time, so it is skipped if more steps than this have an `on_failure`.
const MAX_BRANCHING_STEPS: usize = 200;

/// The steps of a workflow with their predecessors and successors. A step is identified by its position in `steps`.
pub struct StepGraph<'a> {
    /// The steps by name, in the order of the file.
    pub steps: IndexMap<&'a Name, &'a WorkflowStep>,
    /// For each step, the steps that list it under `on_success`.
    pub success_predecessors: Vec<Vec<usize>>,
    /// For each step, the steps that list it under `on_failure`.
    pub failure_predecessors: Vec<Vec<usize>>,
    /// For each step, the steps that it lists under either keyname.
    pub successors: Vec<Vec<usize>>,
}

/// Why a workflow step can never run. Each variant has the position of the step that is the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnreachableReason {
    /// It waits for this step, which in turn waits for it.
    Cycle(usize),
    /// It needs this step both to succeed and to fail.
    Contradiction(usize),
    /// It follows this step, which can never run.
    AfterUnreachable(usize),
}

/// The results that earlier steps must have had by the time a step runs. Only steps with an `on_failure` are in it.
type History = BTreeSet<(usize, StepResult)>;

struct Reachability {
    /// The history of each step, or `None` if the step can never run.
    histories: Vec<Option<History>>,
    /// For each step, an earlier step that would have to both succeed and fail for its predecessors to all succeed.
    contradictions: Vec<Option<usize>>,
}

impl<'a> StepGraph<'a> {
    /// Builds the graph of a workflow. A name under `on_success` or `on_failure` that is not a step is ignored.
    pub fn new(workflow: &'a Workflow) -> Self {
        let named_steps = workflow
            .steps
            .iter()
            .filter_map(|step| Some((step.name.as_ref()?, step)));
        let steps: IndexMap<&Name, &WorkflowStep> = named_steps.collect();
        let positions =
            |names: &[Name]| -> BTreeSet<usize> { names.iter().filter_map(|name| steps.get_index_of(name)).collect() };

        let mut success_predecessors = vec![Vec::new(); steps.len()];
        let mut failure_predecessors = vec![Vec::new(); steps.len()];
        let mut successors = vec![Vec::new(); steps.len()];
        for (from, step) in steps.values().enumerate() {
            for to in positions(&step.on_success) {
                success_predecessors[to].push(from);
                successors[from].push(to);
            }
            for to in positions(&step.on_failure) {
                failure_predecessors[to].push(from);
                successors[from].push(to);
            }
        }
        Self {
            steps,
            success_predecessors,
            failure_predecessors,
            successors,
        }
    }

    /// The name of a step.
    pub fn name(&self, step: usize) -> &'a Name {
        self.steps.keys()[step]
    }

    /// Whether a step runs at the start, because no step lists it.
    pub fn is_initial(&self, step: usize) -> bool {
        self.predecessors(step).next().is_none()
    }

    /// For each step, whether it is the named one or leads to it. A transition from the named step to such a step would make
    /// a cycle.
    pub fn leading_to(&self, name: &str) -> Vec<bool> {
        let mut leads_to = vec![false; self.steps.len()];
        let mut pending = Vec::from_iter(self.steps.keys().position(|step| step.as_str() == name));
        while let Some(step) = pending.pop() {
            if !std::mem::replace(&mut leads_to[step], true) {
                pending.extend(self.predecessors(step));
            }
        }
        leads_to
    }

    fn predecessors(&self, step: usize) -> impl Iterator<Item = usize> {
        self.success_predecessors[step]
            .iter()
            .chain(&self.failure_predecessors[step])
            .copied()
    }

    /// For each step, why it can never run, or `None` if it can. Only one step of a cycle has the cycle as its reason.
    pub fn unreachable_reasons(&self) -> Vec<Option<UnreachableReason>> {
        let Reachability {
            histories,
            contradictions,
        } = self.reachability();
        let is_unreachable = |step: &usize| histories[*step].is_none();
        let unreachable_predecessors = |step: usize| self.predecessors(step).filter(is_unreachable);

        let mut graph: DiGraph<(), ()> = DiGraph::new();
        for _ in &self.steps {
            graph.add_node(());
        }
        for step in (0..self.steps.len()).filter(is_unreachable) {
            for predecessor in unreachable_predecessors(step) {
                graph.add_edge(NodeIndex::new(step), NodeIndex::new(predecessor), ());
            }
        }

        let mut reasons = vec![None; self.steps.len()];
        for component in kosaraju_scc(&graph) {
            let component: BTreeSet<usize> = component
                .into_iter()
                .map(NodeIndex::index)
                .filter(is_unreachable)
                .collect();
            // A cycle that follows another unreachable step is not the root cause.
            let mut predecessors = component.iter().flat_map(|&step| unreachable_predecessors(step));
            let is_root_cause = predecessors.all(|predecessor| component.contains(&predecessor));

            for &step in &component {
                reasons[step] = match unreachable_predecessors(step).next() {
                    Some(predecessor) if is_root_cause && component.first() == Some(&step) => {
                        Some(UnreachableReason::Cycle(predecessor))
                    }
                    Some(predecessor) => Some(UnreachableReason::AfterUnreachable(predecessor)),
                    None => contradictions[step].map(UnreachableReason::Contradiction),
                };
            }
        }
        reasons
    }

    /// A data-flow analysis, which passes histories on from the initial steps until none changes. A history only
    /// shrinks as more ways to its step are found, so the loop ends.
    fn reachability(&self) -> Reachability {
        let count = self.steps.len();
        let is_branching = |step: usize| !self.steps[step].on_failure.is_empty();
        let tracks_results = (0..count).filter(|&step| is_branching(step)).count() <= MAX_BRANCHING_STEPS;

        let mut histories: Vec<Option<History>> = vec![None; count];
        let mut contradictions = vec![None; count];
        let mut pending: VecDeque<usize> = (0..count).filter(|&step| self.is_initial(step)).collect();
        while let Some(step) = pending.pop_front() {
            let history_after = |predecessor: usize, result: StepResult| {
                let mut history = histories[predecessor].clone()?;
                if tracks_results && is_branching(predecessor) {
                    history.insert((predecessor, result));
                }
                Some(history)
            };

            // One way to the step is that all its `on_success` predecessors succeed.
            let after_successes = self.history_after_successes(step, history_after);
            contradictions[step] = after_successes.as_ref().and_then(find_contradiction);
            let after_successes = after_successes.filter(|_| contradictions[step].is_none());

            // Each `on_failure` predecessor is another way. Only what all the ways have in common is certain.
            let failures = self.failure_predecessors[step].iter();
            let after_failures = failures.filter_map(|&predecessor| history_after(predecessor, StepResult::Failure));
            let Some(mut history) = after_failures.chain(after_successes).reduce(|a, b| &a & &b) else {
                continue;
            };
            if let Some(earlier) = &histories[step] {
                history = earlier & &history;
            }
            if histories[step].as_ref() != Some(&history) {
                histories[step] = Some(history);
                pending.extend(&self.successors[step]);
            }
        }
        Reachability {
            histories,
            contradictions,
        }
    }

    /// The union of the histories of the `on_success` predecessors of a step. Returns `None` if one of them has not
    /// been reached, or if the step runs only after failures.
    fn history_after_successes(
        &self,
        step: usize,
        history_after: impl Fn(usize, StepResult) -> Option<History>,
    ) -> Option<History> {
        if self.success_predecessors[step].is_empty() && !self.is_initial(step) {
            return None;
        }
        let mut history = History::new();
        for &predecessor in &self.success_predecessors[step] {
            history.extend(history_after(predecessor, StepResult::Success)?);
        }
        Some(history)
    }

    /// A reason in words, to follow the name of the step in a sentence: "waits for itself".
    pub fn explain(&self, step: usize, reason: UnreachableReason) -> String {
        match reason {
            UnreachableReason::Cycle(cause) if cause == step => "waits for itself".to_owned(),
            UnreachableReason::Cycle(cause) => format!("waits for `{}`, which comes after it", self.name(cause)),
            UnreachableReason::Contradiction(cause) => {
                format!("needs `{}` both to succeed and to fail", self.name(cause))
            }
            UnreachableReason::AfterUnreachable(cause) => {
                format!("follows `{}`, which can never run", self.name(cause))
            }
        }
    }
}

/// The first step that a history needs both to succeed and to fail.
fn find_contradiction(history: &History) -> Option<usize> {
    let has_both_results = |&step: &usize| {
        history.contains(&(step, StepResult::Failure)) && history.contains(&(step, StepResult::Success))
    };
    history.iter().map(|&(step, _)| step).find(has_both_results)
}
