//! Simulates an imperative workflow, by following `on_success` and `on_failure` from its first steps.
//!
//! Filters and preconditions are assumed to be true. In the result, each step of the workflow takes the place of a
//! node.

use std::collections::{BTreeSet, HashMap};

use tela_tosca::ast::{ActivityKind, WorkflowStep, implementation_parts};
use tela_tosca::topology::{Memberships, Owner, Relationship, SemanticModel, StepGraph, UnreachableReason};
use tela_yaml::Name;

use crate::lifecycle::is_in_sequence_of_target;
use crate::wording::list_names;
use crate::{Mark, NodeOutcome, Outcome, PlanStep, Rehearsal, Scenario};

/// A workflow that is inlined deeper than this is assumed to succeed.
const MAX_INLINE_DEPTH: usize = 32;

/// Simulates the workflow with a name. The result is empty if there is no such workflow.
pub(crate) fn rehearse(model: SemanticModel, scenario: &Scenario, name: &str) -> Rehearsal {
    let mut simulator = WorkflowSimulator {
        model,
        scenario,
        memberships: Memberships::new(model.topology),
        has_failure: HashMap::from([(name.to_owned(), false)]),
    };
    simulator.run(name, 0).unwrap_or_default()
}

struct WorkflowSimulator<'a> {
    model: SemanticModel<'a>,
    scenario: &'a Scenario,
    memberships: Memberships<'a>,
    /// For each workflow that has been started, whether one of its steps fails. It is false while the workflow runs, so
    /// a workflow that inlines itself does not recurse.
    has_failure: HashMap<String, bool>,
}

impl<'a> WorkflowSimulator<'a> {
    /// `depth` is the number of workflows around this one that inline it.
    fn run(&mut self, name: &str, depth: usize) -> Option<Rehearsal> {
        let graph = StepGraph::new(self.model.topology.workflow(name)?);
        let mut progress = Progress::new(&graph);
        let mut plan = Vec::new();

        let mut due: Vec<usize> = (0..graph.steps.len()).filter(|&step| graph.is_initial(step)).collect();
        let mut round = 0;
        while !due.is_empty() {
            round += 1;
            // The steps of one round run at the same time, so none of them sees the outcome of another.
            let mut outcomes = Vec::new();
            for &step in &due {
                let failure = self.why_step_fails(graph.steps[step], depth);
                plan.push(PlanStep {
                    round,
                    fails: failure.is_some(),
                    ..self.plan_step(graph.steps[step])
                });
                outcomes.push(match failure {
                    Some(reason) => progress.new_outcome(step, Outcome::Failed, reason, &[], round),
                    None => progress.applied_outcome(step, round),
                });
            }
            for (&step, outcome) in due.iter().zip(outcomes) {
                progress.outcomes[step] = Some(outcome);
            }
            due = progress.steps_due_after(&due);
        }
        Some(Rehearsal {
            node_outcomes: progress.all_outcomes(round),
            steps: plan,
            ..Rehearsal::default()
        })
    }

    /// The reason for the failure of a step, or `None` if it succeeds.
    fn why_step_fails(&mut self, step: &'a WorkflowStep, depth: usize) -> Option<String> {
        let is_marked = |name: &str| self.scenario.has_mark(name, Mark::Failing);
        // Only the steps of the outermost workflow can be marked.
        if depth == 0 && step.name.as_deref().is_some_and(is_marked) {
            return Some("it is set to fail".to_owned());
        }
        if let Some(reason) = self.why_target_is_missing(step) {
            return Some(reason);
        }

        let mut kinds = step.activities.iter().map(|activity| activity.kind);
        let runs_operations = kinds.any(|kind| matches!(kind, ActivityKind::CallOperation | ActivityKind::Delegate));
        if runs_operations && let Some(node) = self.responsible_nodes(step).into_iter().find(|name| is_marked(name)) {
            return Some(format!("`{node}` is set to fail"));
        }

        for activity in &step.activities {
            if activity.kind == ActivityKind::Inline
                && depth < MAX_INLINE_DEPTH
                && let Some(workflow) = &activity.subject
                && self.inlined_workflow_fails(workflow, depth + 1)
            {
                return Some(format!("a step of `{workflow}` fails"));
            }
        }
        None
    }

    /// The reason for failure if the node, the group or the relationship that a step acts on does not exist.
    fn why_target_is_missing(&self, step: &WorkflowStep) -> Option<String> {
        let target = step.target.as_ref()?;
        let Some(node) = self.model.topology.node_id(target) else {
            let is_group = self.memberships.group(target).is_some();
            return (!is_group).then(|| format!("there is no node or group `{target}`"));
        };

        // A requirement that must have a target gets one at deployment.
        let requirement = step.target_relationship.as_ref()?;
        let will_exist =
            !self.model.relationships_in_step(step).is_empty() || self.model.needs_target(node, requirement);
        (!will_exist).then(|| format!("`{target}` has no relationship `{requirement}`"))
    }

    /// The nodes whose sequences would have the operations of a step in a plan without the workflow. The step fails if
    /// one of them is marked as failing, so that the workflow and the plan fail alike.
    fn responsible_nodes(&self, step: &'a WorkflowStep) -> Vec<&'a Name> {
        let model = self.model;
        let Some(target) = &step.target else {
            return Vec::new();
        };
        if let Some(group) = self.memberships.group(target) {
            return std::iter::once(target)
                .chain(self.memberships.transitive_members(group))
                .collect();
        }

        let configures_its_target = |relationship: &Relationship| {
            let called = model.operations_called_by(step, Owner::Relationship(relationship.id));
            !called.is_empty() && called.iter().all(|operation| is_in_sequence_of_target(operation.name))
        };
        match model.relationships_in_step(step)[..] {
            [only] if configures_its_target(only) => only
                .target
                .node()
                .map(|node| model.topology.name(node))
                .into_iter()
                .collect(),
            _ => vec![target],
        }
    }

    fn inlined_workflow_fails(&mut self, name: &str, depth: usize) -> bool {
        if let Some(&fails) = self.has_failure.get(name) {
            return fails;
        }
        self.has_failure.insert(name.to_owned(), false);
        let fails = self
            .run(name, depth)
            .is_some_and(|rehearsal| rehearsal.steps.iter().any(|step| step.fails));
        self.has_failure.insert(name.to_owned(), fails);
        fails
    }

    /// Describes a step of the workflow for the plan, with no round yet.
    fn plan_step(&self, step: &WorkflowStep) -> PlanStep {
        let model = self.model;
        let node = step.target.as_ref().and_then(|name| model.topology.node_id(name));
        let owners: Vec<Owner> = if step.target_relationship.is_some() {
            let relationships = model.relationships_in_step(step);
            relationships
                .iter()
                .map(|relationship| Owner::Relationship(relationship.id))
                .collect()
        } else {
            node.map(Owner::Node).into_iter().collect()
        };

        let files = owners
            .into_iter()
            .flat_map(|owner| model.operations_called_by(step, owner))
            .filter_map(|operation| operation.implementation())
            .flat_map(implementation_parts)
            .filter_map(|part| model.implementation_file(node, part));
        PlanStep {
            node: step.name.as_deref().unwrap_or_default().to_owned(),
            operation: step.summary(),
            host: step.target.as_deref().unwrap_or_default().to_owned(),
            artifacts: files.map(str::to_owned).collect(),
            ..PlanStep::default()
        }
    }
}

/// The steps of one workflow that have run so far. A step is identified by its position in the graph.
struct Progress<'g> {
    graph: &'g StepGraph<'g>,
    outcomes: Vec<Option<NodeOutcome>>,
}

impl<'g> Progress<'g> {
    fn new(graph: &'g StepGraph<'g>) -> Self {
        Self {
            graph,
            outcomes: vec![None; graph.steps.len()],
        }
    }

    fn has_outcome(&self, step: usize, outcome: Outcome) -> bool {
        self.outcomes[step]
            .as_ref()
            .is_some_and(|actual| actual.outcome == outcome)
    }

    /// The steps that list a step under `on_failure`, and have failed.
    fn failed_predecessors(&self, step: usize) -> Vec<usize> {
        let predecessors = self.graph.failure_predecessors[step].iter().copied();
        predecessors
            .filter(|&predecessor| self.has_outcome(predecessor, Outcome::Failed))
            .collect()
    }

    /// The steps that list a step under `on_success`, and have not succeeded.
    fn missing_successes(&self, step: usize) -> Vec<usize> {
        let predecessors = self.graph.success_predecessors[step].iter().copied();
        predecessors
            .filter(|&predecessor| !self.has_outcome(predecessor, Outcome::Applied))
            .collect()
    }

    /// The steps that can run now that `finished` have run, in the order of the file.
    fn steps_due_after(&self, finished: &[usize]) -> Vec<usize> {
        let is_due = |&step: &usize| {
            let follows_successes =
                !self.graph.success_predecessors[step].is_empty() && self.missing_successes(step).is_empty();
            self.outcomes[step].is_none() && (follows_successes || !self.failed_predecessors(step).is_empty())
        };
        let successors: BTreeSet<usize> = finished
            .iter()
            .flat_map(|&step| &self.graph.successors[step])
            .copied()
            .collect();
        successors.into_iter().filter(is_due).collect()
    }

    /// The outcome of a step that runs and succeeds.
    fn applied_outcome(&self, step: usize, round: usize) -> NodeOutcome {
        let failed = self.failed_predecessors(step);
        let succeeded = &self.graph.success_predecessors[step];
        let (reason, causes) = if !failed.is_empty() {
            (format!("{} failed", self.list(&failed)), &failed)
        } else if !succeeded.is_empty() {
            (format!("{} succeeded", self.list(succeeded)), succeeded)
        } else {
            ("nothing comes before it".to_owned(), succeeded)
        };
        self.new_outcome(step, Outcome::Applied, reason, causes, round)
    }

    /// The outcome of every step once the workflow has ended. The steps that have not run are skipped.
    fn all_outcomes(&self, last_round: usize) -> Vec<NodeOutcome> {
        let unreachable_reasons = self.graph.unreachable_reasons();
        let outcome_of = |step: usize| match &self.outcomes[step] {
            Some(outcome) => outcome.clone(),
            None => self.skipped_outcome(step, unreachable_reasons[step], last_round),
        };
        (0..self.outcomes.len()).map(outcome_of).collect()
    }

    fn skipped_outcome(&self, step: usize, unreachable: Option<UnreachableReason>, round: usize) -> NodeOutcome {
        let missing = self.missing_successes(step);
        let (reason, causes) = match unreachable {
            Some(
                reason @ (UnreachableReason::Cycle(cause)
                | UnreachableReason::Contradiction(cause)
                | UnreachableReason::AfterUnreachable(cause)),
            ) => (
                format!("it can never run, since it {}", self.graph.explain(step, reason)),
                vec![cause],
            ),
            None if !missing.is_empty() => (format!("{} did not succeed", self.list(&missing)), missing),
            None => {
                let not_failed = self.graph.failure_predecessors[step].clone();
                (format!("{} did not fail", self.list(&not_failed)), not_failed)
            }
        };
        self.new_outcome(step, Outcome::Skipped, reason, &causes, round)
    }

    fn new_outcome(
        &self,
        step: usize,
        outcome: Outcome,
        reason: String,
        causes: &[usize],
        round: usize,
    ) -> NodeOutcome {
        NodeOutcome {
            name: self.graph.name(step).to_string(),
            abstract_node: None,
            outcome,
            reason,
            caused_by: causes.iter().map(|&cause| self.graph.name(cause).to_string()).collect(),
            change: None,
            round,
        }
    }

    fn list(&self, steps: &[usize]) -> String {
        list_names(steps.iter().map(|&step| self.graph.name(step).as_str()))
    }
}
