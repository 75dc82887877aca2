//! Runs through an imperative workflow along `on_success` and `on_failure`. Filters and preconditions are taken to hold.

use std::collections::HashMap;

use tela_tosca::ast::{ActivityKind, WorkflowStep, implementation_parts};
use tela_tosca::topology::{Block, Memberships, Owner, Relationship, SemanticModel, StepGraph};
use tela_yaml::{Name, Node};

use crate::outcomes::named;
use crate::weaving::is_in_turn_of_target;
use crate::{Mark, NodeOutcome, Outcome, Rehearsal, Scenario, Step};

/// Workflows that run inline within more others than this are taken to succeed.
const MOST_DEPTH: usize = 32;

struct Runner<'a> {
    model: SemanticModel<'a>,
    scenario: &'a Scenario,
    memberships: Memberships<'a>,
    /// Whether each workflow that runs inline has a step that fails.
    inlined: HashMap<String, bool>,
}

pub(super) fn rehearse(model: SemanticModel, scenario: &Scenario, name: &str) -> Rehearsal {
    let inlined = HashMap::from([(name.to_owned(), false)]);
    Runner {
        model,
        scenario,
        memberships: Memberships::new(model.topology),
        inlined,
    }
    .run(name, 0)
    .unwrap_or_default()
}

impl<'a> Runner<'a> {
    fn run(&mut self, name: &str, depth: usize) -> Option<Rehearsal> {
        let graph = StepGraph::new(
            self.model
                .topology
                .service
                .workflows
                .iter()
                .find(|workflow| workflow.name.as_str() == name)?,
        );
        let (count, names) = (graph.steps.len(), |steps: &[usize]| {
            steps
                .iter()
                .map(|&step| graph.name(step).to_string())
                .collect::<Vec<String>>()
        });
        let (mut node_outcomes, mut steps): (Vec<Option<NodeOutcome>>, Vec<Step>) = (vec![None; count], Vec::new());
        let mut due: Vec<usize> = (0..count).filter(|&step| graph.is_initial(step)).collect();
        let with = |node_outcomes: &[Option<NodeOutcome>], steps: &[usize], outcome: Outcome| -> Vec<usize> {
            steps
                .iter()
                .copied()
                .filter(|&step| {
                    node_outcomes[step]
                        .as_ref()
                        .is_some_and(|earlier| earlier.outcome == outcome)
                })
                .collect()
        };
        let node_outcome =
            |step: usize, outcome: Outcome, reason: String, because: Vec<String>, round: usize| NodeOutcome {
                name: graph.name(step).to_string(),
                whole: None,
                outcome,
                reason,
                because,
                change: None,
                round,
            };
        for round in 1.. {
            let mut ran = Vec::new();
            for &step in &due {
                let failed = names(&with(&node_outcomes, &graph.rescues[step], Outcome::Failed));
                let (reason, because) = match names(&graph.joins[step]) {
                    _ if !failed.is_empty() => (format!("{} failed", named(failed.iter().map(String::as_str))), failed),
                    joined if joined.is_empty() => ("nothing comes before it".to_owned(), joined),
                    joined => (
                        format!("{} succeeded", named(joined.iter().map(String::as_str))),
                        joined,
                    ),
                };
                let failure = self.failure(graph.steps[step], depth);
                steps.push(Step {
                    round,
                    fails: failure.is_some(),
                    ..self.step(graph.steps[step])
                });
                ran.push((
                    step,
                    match failure {
                        Some(reason) => node_outcome(step, Outcome::Failed, reason, Vec::new(), round),
                        None => node_outcome(step, Outcome::Applied, reason, because, round),
                    },
                ));
            }
            ran.into_iter()
                .for_each(|(step, outcome)| node_outcomes[step] = Some(outcome));
            let is_due = |&step: &usize| {
                let is_joined = !graph.joins[step].is_empty()
                    && with(&node_outcomes, &graph.joins[step], Outcome::Applied) == graph.joins[step];
                node_outcomes[step].is_none()
                    && (is_joined || !with(&node_outcomes, &graph.rescues[step], Outcome::Failed).is_empty())
            };
            let mut next: Vec<usize> = due.iter().flat_map(|&step| &graph.successors[step]).copied().collect();
            next.sort_unstable();
            next.dedup();
            due = next.into_iter().filter(is_due).collect();
            if due.is_empty() {
                break;
            }
        }
        let (blocks, last) = (graph.blocks(), steps.last().map_or(0, |step| step.round));
        let passed_over = |step: usize| {
            let done = with(&node_outcomes, &graph.joins[step], Outcome::Applied);
            let missing = names(
                &graph.joins[step]
                    .iter()
                    .copied()
                    .filter(|predecessor| !done.contains(predecessor))
                    .collect::<Vec<_>>(),
            );
            let (reason, because) = match (blocks[step], names(&graph.rescues[step])) {
                (Some(block @ (Block::Loop(other) | Block::Contradiction(other) | Block::After(other))), _) => (
                    format!("it can never run, since it {}", graph.explain(step, block)),
                    names(&[other]),
                ),
                (None, _) if !missing.is_empty() => (
                    format!("{} did not succeed", named(missing.iter().map(String::as_str))),
                    missing,
                ),
                (None, rescued) => (
                    format!("{} did not fail", named(rescued.iter().map(String::as_str))),
                    rescued,
                ),
            };
            node_outcome(step, Outcome::Skipped, reason, because, last)
        };
        let node_outcomes = (0..count)
            .map(|step| node_outcomes[step].clone().unwrap_or_else(|| passed_over(step)))
            .collect();
        Some(Rehearsal {
            node_outcomes,
            steps,
            ..Rehearsal::default()
        })
    }

    /// Why a step fails, if it does.
    fn failure(&mut self, step: &'a WorkflowStep, depth: usize) -> Option<String> {
        let is_failing = |name: &str| self.scenario.has(name, Mark::Failing);
        if depth == 0 && is_failing(step.name.as_deref()?) {
            return Some("it is set to fail".to_owned());
        }
        if let Some(reason) = self.missing_subject(step) {
            return Some(reason);
        }
        let works = step
            .activities
            .iter()
            .any(|activity| matches!(activity.kind, ActivityKind::CallOperation | ActivityKind::Delegate));
        if let Some(node) = self
            .nodes_at_work(step)
            .into_iter()
            .find(|name| works && is_failing(name))
        {
            return Some(format!("`{node}` is set to fail"));
        }
        let inlined = step
            .activities
            .iter()
            .filter(|activity| activity.kind == ActivityKind::Inline && depth < MOST_DEPTH);
        inlined
            .filter_map(|activity| activity.subject.as_deref())
            .find(|name| self.fails(name, depth + 1))
            .map(|name| format!("a step of `{name}` fails"))
    }

    /// Says so if there is nothing for a step to act on.
    fn missing_subject(&self, step: &WorkflowStep) -> Option<String> {
        let (topology, target) = (self.model.topology, step.target.as_ref()?);
        let Some(node) = topology.node_id(target) else {
            return self
                .memberships
                .group(target)
                .is_none()
                .then(|| format!("there is no node or group `{target}`"));
        };
        let requirement = step.target_relationship.as_ref()?;
        // A requirement that must have a target gets one at deployment.
        let will_exist =
            !self.model.relationships_in_step(step).is_empty() || self.model.needs_target(node, requirement);
        (!will_exist).then(|| format!("`{target}` has no relationship `{requirement}`"))
    }

    /// The nodes in whose turn a plan has what a step does.
    fn nodes_at_work(&self, step: &'a WorkflowStep) -> Vec<&'a Name> {
        let (model, Some(target)) = (self.model, &step.target) else {
            return Vec::new();
        };
        let relationships = model.relationships_in_step(step);
        let prepares_target = |relationship: &Relationship| {
            let called = model.bindings_called(step, Owner::Relationship(relationship.id));
            !called.is_empty() && called.iter().all(|binding| is_in_turn_of_target(binding.name))
        };
        match (self.memberships.group(target), &relationships[..]) {
            (Some(group), _) => std::iter::once(target).chain(self.memberships.reach(group)).collect(),
            (_, [only]) if prepares_target(only) => {
                Vec::from_iter(only.target.node().map(|it| model.topology.name(it)))
            }
            _ => vec![target],
        }
    }

    fn fails(&mut self, workflow: &str, depth: usize) -> bool {
        if !self.inlined.contains_key(workflow) {
            self.inlined.insert(workflow.to_owned(), false);
            let fails = self
                .run(workflow, depth)
                .is_some_and(|run| run.steps.iter().any(|step| step.fails));
            self.inlined.insert(workflow.to_owned(), fails);
        }
        self.inlined[workflow]
    }

    fn step(&self, step: &WorkflowStep) -> Step {
        let node = step.target.as_ref().and_then(|name| self.model.topology.node_id(name));
        let owners: Vec<Owner> = match step.target_relationship {
            Some(_) => self
                .model
                .relationships_in_step(step)
                .iter()
                .map(|it| Owner::Relationship(it.id))
                .collect(),
            None => Vec::from_iter(node.map(Owner::Node)),
        };
        let called = owners
            .into_iter()
            .flat_map(|owner| self.model.bindings_called(step, owner));
        let parts = called
            .filter_map(|binding| binding.implementation())
            .flat_map(implementation_parts);
        Step {
            node: step.name.as_deref().unwrap_or_default().to_owned(),
            operation: step.summary(),
            host: step.target.as_deref().unwrap_or_default().to_owned(),
            artifacts: parts
                .filter_map(|part: &Node| self.model.artifact_file(node, part))
                .map(str::to_owned)
                .collect(),
            ..Step::default()
        }
    }
}
