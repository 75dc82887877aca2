//! Finds the workflow steps on the inner nodes, and groups them into sequences that can each move as one workflow.

use std::collections::{HashMap, HashSet};

use tela_text::Span;
use tela_tosca::ast::{ActivityKind, Call, FunctionKind, Workflow, WorkflowStep};
use tela_tosca::grammar::Version;
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_tosca::types::{Properties, Property};
use tela_yaml::{Name, Node};

use crate::edit::error::{EditResult, invalid};

/// Steps on inner nodes, of which each but the first runs right after the one before it, and in no other case.
pub(super) struct StepSequence<'a> {
    pub workflow: &'a Workflow,
    pub workflow_body: &'a Node,
    /// The inputs of the workflow that the steps read.
    pub inputs: Vec<&'a Property>,
    /// The steps in the order in which they run. There is at least one.
    pub steps: Vec<NamedStep<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct NamedStep<'a> {
    pub name: &'a Name,
    step: &'a WorkflowStep,
    pub body: &'a Node,
}

impl StepSequence<'_> {
    /// Whether a span is in the text of one of the steps.
    pub fn contains(&self, span: Span) -> bool {
        self.steps
            .iter()
            .any(|step| step.body.resolve_alias().span().contains(span))
    }
}

/// All the steps on inner nodes, in sequences that are as long as they can be.
pub(super) fn find_step_sequences<'a>(
    model: SemanticModel<'a>,
    inner_nodes: &HashSet<NodeId>,
) -> EditResult<Vec<StepSequence<'a>>> {
    let topology = model.topology;
    let service = model.entry().document().service_node();
    let mut sequences = Vec::new();

    for (workflow, workflow_inputs) in topology.service.workflows.iter().zip(&topology.workflow_inputs) {
        let Some(workflow_body) = service.and_then(|service| service.get("workflows")?.get(&workflow.name)) else {
            continue;
        };
        let moving = steps_on_inner_nodes(model, inner_nodes, workflow, workflow_body)?;
        for steps in split_into_sequences(workflow, &moving) {
            let inputs = inputs_read_by(&steps, workflow_inputs, model.entry_version());
            sequences.push(StepSequence {
                workflow,
                workflow_body,
                inputs,
                steps,
            });
        }
    }
    Ok(sequences)
}

/// Refuses a precondition on an inner node, and a step that inlines a workflow, since neither can move.
fn steps_on_inner_nodes<'a>(
    model: SemanticModel,
    inner_nodes: &HashSet<NodeId>,
    workflow: &'a Workflow,
    workflow_body: &'a Node,
) -> EditResult<Vec<NamedStep<'a>>> {
    let is_inner = |name: &&Name| {
        model
            .topology
            .node_id(name)
            .is_some_and(|node| inner_nodes.contains(&node))
    };
    let mut steps = Vec::new();
    for step in &workflow.steps {
        let Some(target) = step.target.as_ref().filter(is_inner) else {
            continue;
        };
        let Some(name) = &step.name else {
            return invalid(format!(
                "the workflow `{}` has a precondition on `{target}`, which would be in another service",
                workflow.name
            ));
        };
        if step
            .activities
            .iter()
            .any(|activity| activity.kind == ActivityKind::Inline)
        {
            return invalid(format!(
                "the step `{name}` on `{target}` runs another workflow, which would be in another service"
            ));
        }
        if let Some(body) = workflow_body.get("steps").and_then(|steps| steps.get(name)) {
            steps.push(NamedStep { name, step, body });
        }
    }
    Ok(steps)
}

fn split_into_sequences<'a>(workflow: &Workflow, moving: &[NamedStep<'a>]) -> Vec<Vec<NamedStep<'a>>> {
    let mut predecessor_counts: HashMap<&str, usize> = HashMap::new();
    for step in &workflow.steps {
        for successor in step.on_success.iter().chain(&step.on_failure) {
            *predecessor_counts.entry(successor).or_default() += 1;
        }
    }

    let moving_by_name: HashMap<&str, NamedStep> = moving.iter().map(|step| (step.name.as_str(), *step)).collect();
    let next_in_sequence = |current: &NamedStep| {
        let [name] = current.step.on_success.as_slice() else {
            return None;
        };
        let next = moving_by_name.get(name.as_str())?;
        // The one step that replaces a sequence can react to a failure in only one way.
        let fails_alike = next.step.on_failure == current.step.on_failure;
        (predecessor_counts[name.as_str()] == 1 && fails_alike).then_some(*next)
    };

    let followers: HashSet<&str> = moving
        .iter()
        .filter_map(next_in_sequence)
        .map(|step| step.name.as_str())
        .collect();
    let first_steps = moving.iter().filter(|step| !followers.contains(step.name.as_str()));
    first_steps
        .map(|first| std::iter::successors(Some(*first), next_in_sequence).collect())
        .collect()
}

fn inputs_read_by<'a>(steps: &[NamedStep], inputs: &'a Properties, version: Version) -> Vec<&'a Property> {
    let read_names: HashSet<Name> = steps
        .iter()
        .flat_map(|step| Call::all_in(step.body, version))
        .filter(|call| call.function() == FunctionKind::GetInput)
        .filter_map(|call| call.head())
        .collect();
    let inputs = inputs.values().map(|input| &**input);
    inputs.filter(|input| read_names.contains(input.name())).collect()
}
