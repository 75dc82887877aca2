//! Moves the workflow steps on the selected nodes into the new service.
//!
//! A workflow cannot name a node of another service. So steps that follow one another become a workflow of the new
//! service, which is mapped to an operation of the abstract node (2.0 section 15.6). One step that calls the operation
//! takes their place.

use std::collections::{HashMap, HashSet};

use tela_text::{Span, free_name};
use tela_tosca::ast::{ActivityKind, Call, Function, Workflow, WorkflowStep};
use tela_tosca::grammar::Version;
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_tosca::types::{Properties, Property};
use tela_yaml::{AnchoredComment, Name, Node, Path, Step, Value, anchored_comments};

use super::Cut;
use crate::edit::editor::{Done, invalid};

/// The interface of the abstract node that has an operation for each sequence of steps.
const INTERFACE: &str = "Steps";

/// The keynames of a step that name its successors. Alien4Cloud also has the spelling with a hyphen.
const SUCCESSOR_KEYNAMES: [&str; 3] = ["on_success", "on-success", "on_failure"];

/// Steps on selected nodes, of which each but the first runs right after the one before and in no other case.
pub(super) struct StepSequence<'a> {
    workflow: &'a Workflow,
    workflow_body: &'a Node,
    /// The inputs of the workflow that the steps read.
    inputs: Vec<&'a Property>,
    /// There is at least one.
    steps: Vec<NamedStep<'a>>,
}

#[derive(Clone, Copy)]
struct NamedStep<'a> {
    name: &'a Name,
    step: &'a WorkflowStep,
    body: &'a Node,
}

impl StepSequence<'_> {
    pub fn contains(&self, span: Span) -> bool {
        self.steps.iter().any(|step| step.body.target().span().contains(span))
    }
}

/// What is left to write once the steps are in the new service.
pub(super) struct MovedSteps {
    /// The definition of the interface type that has an operation for each sequence.
    pub interface_type: Value,
    /// The comments on the steps, with their paths in the new service.
    pub comments: Vec<AnchoredComment>,
}

/// All steps on the selected nodes, in sequences that are as long as they can be.
pub(super) fn step_sequences<'a>(model: SemanticModel<'a>, inside: &HashSet<NodeId>) -> Done<Vec<StepSequence<'a>>> {
    let topology = model.topology;
    let section = model
        .entry()
        .document()
        .service_node()
        .and_then(|service| service.get("workflows"));
    let is_selected = |name: &Name| topology.node_id(name).is_some_and(|node| inside.contains(&node));
    let mut sequences = Vec::new();
    for (workflow, workflow_inputs) in topology.service.workflows.iter().zip(&topology.workflow_inputs) {
        let Some(workflow_body) = section.and_then(|section| section.get(&workflow.name)) else {
            continue;
        };
        let mut moving = Vec::new();
        for step in &workflow.steps {
            let Some(target) = step.target.as_ref().filter(|target| is_selected(target)) else {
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
            let body = workflow_body.get("steps").and_then(|steps| steps.get(name));
            moving.extend(body.map(|body| NamedStep { name, step, body }));
        }
        for steps in in_sequences(workflow, &moving) {
            let inputs = inputs_read(&steps, workflow_inputs, model.entry_version());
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

fn inputs_read<'a>(steps: &[NamedStep], inputs: &'a Properties, version: Version) -> Vec<&'a Property> {
    let calls = steps.iter().flat_map(|step| Call::all(step.body, version));
    let reads = calls.filter(|call| call.function() == Function::GetInput);
    let names: HashSet<Name> = reads.filter_map(|call| call.head()).collect();
    inputs
        .values()
        .map(|input| &**input)
        .filter(|input| names.contains(input.name()))
        .collect()
}

fn in_sequences<'a>(workflow: &Workflow, moving: &[NamedStep<'a>]) -> Vec<Vec<NamedStep<'a>>> {
    let mut predecessor_counts: HashMap<&str, usize> = HashMap::new();
    for successor in workflow
        .steps
        .iter()
        .flat_map(|step| step.on_success.iter().chain(&step.on_failure))
    {
        *predecessor_counts.entry(successor).or_default() += 1;
    }
    let by_name: HashMap<&str, NamedStep> = moving.iter().map(|step| (step.name.as_str(), *step)).collect();
    let next_in_sequence = |current: &NamedStep| {
        let [name] = current.step.on_success.as_slice() else {
            return None;
        };
        let next = by_name.get(name.as_str())?;
        // The one step that stands for a sequence can react to a failure in only one way.
        let joins = predecessor_counts[name.as_str()] == 1 && next.step.on_failure == current.step.on_failure;
        joins.then_some(*next)
    };
    let followers: HashSet<&str> = moving
        .iter()
        .filter_map(next_in_sequence)
        .map(|step| step.name.as_str())
        .collect();
    let firsts = moving.iter().filter(|step| !followers.contains(step.name.as_str()));
    firsts
        .map(|first| std::iter::successors(Some(*first), next_in_sequence).collect())
        .collect()
}

impl Cut<'_> {
    /// Writes the sequences of steps on both sides. None if there are none.
    pub fn move_steps(&mut self, interface_type_name: &str) -> Done<Option<MovedSteps>> {
        let sequences = std::mem::take(&mut self.step_sequences);
        if sequences.is_empty() {
            return Ok(None);
        }
        let workflows = &self.model.topology.service.workflows;
        let (mut operations, mut new_names) = (Value::map([]), HashMap::new());
        for sequence in &sequences {
            let prefix = format!("{}_", sequence.workflow.name);
            let first_step = sequence.steps[0].name;
            // A dot would separate the name of an interface from that of an operation.
            let wish = [&prefix, first_step.strip_prefix(&prefix).unwrap_or(first_step)]
                .concat()
                .replace('.', "_");
            let name = free_name([wish], |name| {
                operations.get(name).is_some() || workflows.iter().any(|workflow| workflow.name.as_str() == name)
            });
            for step in &sequence.steps {
                new_names.insert([sequence.workflow.name.as_str(), step.name.as_str()], name.clone());
            }
            operations.put(&[&name], self.operation_definition(sequence)?);
            self.service.put(&["workflows", &name], self.inner_workflow(sequence));
            self.service.put(
                &["substitution_mappings", "interfaces", INTERFACE, &name],
                Value::text(&name),
            );
            self.outer
                .extend(sequence.steps.iter().map(|step| (step.body.span(), None)));
            self.outer
                .insert(sequence.steps[0].body.span(), Some(self.calling_step(sequence, &name)));
        }
        self.node_type
            .put(&["interfaces", INTERFACE, "type"], Value::text(interface_type_name));
        let has_operations_keyname = self.model.language().has_operations_keyname;
        let interface_type = if has_operations_keyname {
            Value::map([("operations", operations)])
        } else {
            operations
        };
        Ok(Some(MovedSteps {
            interface_type,
            comments: self.comments_on_steps(&new_names),
        }))
    }

    /// `new_names` has the new workflow of each step, by the names of its old workflow and of the step.
    fn comments_on_steps(&self, new_names: &HashMap<[&str; 2], String>) -> Vec<AnchoredComment> {
        let file = self.model.entry();
        let all = file
            .document()
            .root
            .iter()
            .flat_map(|root| anchored_comments(file.source.text(), root));
        let moved = |mut comment: AnchoredComment| {
            let [_, Step::Key(section), Step::Key(workflow), _, Step::Key(step), ..] = comment.path.0.as_slice() else {
                return None;
            };
            let new_name = new_names
                .get(&[workflow.as_str(), step.as_str()])
                .filter(|_| section == "workflows")?
                .clone();
            comment.path.0[2] = Step::Key(new_name);
            Some(comment)
        };
        all.filter_map(moved).collect()
    }

    fn operation_definition(&self, sequence: &StepSequence) -> Done<Value> {
        let description = format!("A part of the workflow {}.", sequence.workflow.name);
        let mut operation = Value::map([("description", Value::Text(description))]);
        for input in &sequence.inputs {
            operation.put(&["inputs", input.name()], self.definer.value(&input.schema)?);
            if !input.is_required {
                operation.put(&["inputs", input.name(), "required"], Value::literal(false));
            }
        }
        Ok(operation)
    }

    fn inner_workflow(&self, sequence: &StepSequence) -> Value {
        let mut workflow = Value::map([]);
        for input in &sequence.inputs {
            let definition = sequence
                .workflow_body
                .get("inputs")
                .and_then(|inputs| inputs.get(input.name()));
            workflow.put(&["inputs", input.name()], definition.map_or(Value::Null, Value::of));
        }
        for (position, step) in sequence.steps.iter().enumerate() {
            let mut body = self.written(step.body, true);
            let is_last = position + 1 == sequence.steps.len();
            for keyname in SUCCESSOR_KEYNAMES
                .into_iter()
                .filter(|&keyname| is_last || keyname == "on_failure")
            {
                body.take(&Path::of(&[keyname]));
            }
            workflow.add(&["steps"], Value::of(step.name.node()), body);
        }
        workflow
    }

    /// The step that takes the place of a sequence, under the name of its first step.
    fn calling_step(&self, sequence: &StepSequence, operation: &str) -> Value {
        let version = self.model.entry_version();
        let mut call = Value::Text(format!("{INTERFACE}.{operation}"));
        if !sequence.inputs.is_empty() {
            let names = sequence.inputs.iter().map(|input| input.name().as_str());
            let values = names.map(|name| (name, Call::write("get_input", Value::text(name), version)));
            call = Value::map([("operation", call), ("inputs", Value::map(values))]);
        }
        let activities = Value::list([Value::map([("call_operation", call)])]);
        let mut step = Value::map([("target", Value::text(self.name)), ("activities", activities)]);
        let last = sequence.steps[sequence.steps.len() - 1].body;
        for keyname in SUCCESSOR_KEYNAMES {
            if let Some(successors) = last.get(keyname) {
                step.put(&[keyname], Value::of(successors));
            }
        }
        step
    }
}
