//! The activities of workflow steps and triggers: what they call, and the inputs that they pass (2.0 section 13.2.3).

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use tela_text::collections::IndexMap;
use tela_tosca::ast::{Activity, ActivityKind, Assignments, Call, Function};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::Owner;
use tela_tosca::types::{Members, Property};
use tela_yaml::{Name, Node};

use super::members::place;
use super::parameters::fixed_value;
use super::values::Checker;
use super::{Report, SemanticModel};

/// The states of 1.3 section 3.4.1, then those that its examples use, then those of a job in Alien4Cloud and Yorc.
const STATES: &str = "initial creating created configuring configured starting started stopping deleting error \
    stopped deleted available \
    submitting submitted executing executed canceling canceled";

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let service = &model.topology.service;
    let positions: HashMap<&Name, usize> = service
        .workflows
        .iter()
        .map(|workflow| &workflow.name)
        .zip(0..)
        .collect();
    let mut activities: Vec<(Owner, &Activity)> = Vec::new();
    for (position, workflow) in service.workflows.iter().enumerate() {
        let of_steps = workflow.steps.iter().flat_map(|step| &step.activities);
        activities.extend(of_steps.map(|activity| (Owner::Workflow(position), activity)));
    }
    let of_triggers = service
        .policies
        .iter()
        .flat_map(|policy| &policy.triggers)
        .flat_map(|trigger| &trigger.activities);
    activities.extend(of_triggers.map(|activity| (Owner::Service, activity)));

    let mut checker = Checker::new(model, Owner::Service, report);
    let (mut inlinings, mut states) = (Vec::new(), HashSet::new());
    for (owner, activity) in activities {
        let Some(subject) = &activity.subject else { continue };
        checker.owner = owner;
        match (activity.kind, positions.get(subject)) {
            (ActivityKind::Inline, Some(&inlined)) => {
                inline(&mut checker, activity, subject, inlined);
                if let Owner::Workflow(position) = owner {
                    inlinings.push((position, inlined, subject));
                }
            }
            // 2.0 has no normative states.
            (ActivityKind::SetState, _) if model.language().has_normative_states && states.insert(subject) => {
                checker.report.extend(unknown_state(subject));
            }
            _ => {}
        }
    }
    endless_inlining(&inlinings, report);
}

fn unknown_state(state: &Name) -> Option<Diagnostic> {
    STATES.split_whitespace().all(|known| known != state.as_str()).then(|| {
        Diagnostic::warning(
            Rule::ValueConstraint,
            state.span(),
            format!("`{state}` is not a state of a node"),
        )
        .choices(state, STATES.split_whitespace())
    })
}

/// Takes each workflow that inlines another, that other, and the name by which it does so.
fn endless_inlining(inlinings: &[(usize, usize, &Name)], report: &mut Report) {
    let edges = inlinings
        .iter()
        .map(|&(outer, inner, _)| (NodeIndex::new(outer), NodeIndex::new(inner)));
    let mut components = HashMap::new();
    for (component, workflows) in kosaraju_scc(&DiGraph::<(), ()>::from_edges(edges))
        .into_iter()
        .enumerate()
    {
        components.extend(workflows.into_iter().map(|workflow| (workflow.index(), component)));
    }
    let mut reported = HashSet::new();
    for (outer, inner, name) in inlinings {
        if components.get(outer) == components.get(inner) && reported.insert(components.get(outer)) {
            // A step's filter may end it.
            let message = format!("inlining `{name}` leads back to this workflow");
            report.push(Diagnostic::warning(Rule::InvalidDefinition, name.span(), message));
        }
    }
}

fn inline(checker: &mut Checker, activity: &Activity, workflow: &Name, position: usize) {
    let inputs = &checker.model.topology.workflow_inputs;
    let defined = inputs[position].iter().map(|(name, input)| (name, &**input)).collect();
    // Processors let an inlined workflow see the inputs of the one that it becomes part of.
    let shared = match checker.owner {
        Owner::Workflow(outer) => inputs[outer].keys().collect(),
        _ => HashSet::new(),
    };
    let check = |checker: &mut Checker| passed_inputs(checker, activity, workflow, &defined, shared);
    if !checker.model.language().is_lenient {
        check(checker)
    } else {
        checker.leniently(check)
    }
}

/// The node or the relationship whose operation is called.
#[derive(Clone, Copy)]
pub(super) struct Callee<'a> {
    pub members: &'a Members,
    pub assignments: Option<&'a Assignments>,
}

pub(super) fn call(checker: &mut Checker, activity: &Activity, Callee { members, assignments }: Callee) {
    let (types, Some(written)) = (checker.model.types, &activity.subject) else {
        return;
    };
    let (interface_name, operation_name) = written.rsplit_once('.').unwrap_or_default();
    let assigned = assignments.and_then(|assignments| assignments.interface(interface_name));
    let interface = types.interface(members, interface_name, written.span().file);
    let Some((interface, operation)) = interface.and_then(|found| Some((found, found.operations.get(operation_name)?)))
    else {
        let is_settled = interface.map_or(assigned.is_none(), |interface| interface.is_complete);
        checker
            .report
            .extend(is_settled.then(|| unknown_operation(checker.model, members, written)));
        return;
    };
    if operation.is_notification {
        let message = format!("`{written}` is a notification, which cannot be called");
        let diagnostic = Diagnostic::error(Rule::UnknownOperation, written.span(), message);
        checker
            .report
            .push(diagnostic.tolerated_in(checker.model.language_at(written.span())));
        return;
    }

    let defined = interface.inputs_of(operation_name);
    let in_template = assignments
        .into_iter()
        .flat_map(|given| given.inputs_of(interface_name, operation_name));
    passed_inputs(
        checker,
        activity,
        written,
        &defined,
        in_template.map(|input| &input.name).collect(),
    );
}

/// The same for a trigger, whose processor may supply inputs from the event.
pub(super) fn call_from_trigger(checker: &mut Checker, activity: &Activity, callee: Callee) {
    checker.leniently(|checker| call(checker, activity, callee));
}

fn unknown_operation(model: SemanticModel, members: &Members, written: &Name) -> Diagnostic {
    let mut known = Vec::new();
    for (name, interface) in &members.interfaces {
        let operations = interface
            .operations
            .iter()
            .filter(|(_, handler)| !handler.is_notification);
        known.extend(operations.map(|(operation, _)| format!("{name}.{operation}")));
    }
    let message = format!("{} has no operation `{written}`", place(model.types, members));
    Diagnostic::error(Rule::UnknownOperation, written.span(), message)
        .choices(written, known.iter().map(String::as_str))
}

/// Checks the inputs that an activity passes to `callee`. Those in `provided` have a value without it.
fn passed_inputs(
    checker: &mut Checker,
    activity: &Activity,
    callee: &Name,
    defined: &IndexMap<&Name, &Property>,
    provided: HashSet<&Name>,
) {
    let model = checker.model;
    let language = model.language_at(callee.span());
    let error = |name: &Name, message: String| {
        Diagnostic::error(Rule::OperationInputs, name.span(), message).tolerated_in(language)
    };
    let entries = activity.inputs.iter().flat_map(Node::entries);
    let given: IndexMap<Name, &Node> = entries
        .filter_map(|entry| Some((entry.key.name()?, &entry.value)))
        .collect();

    let before = checker.report.len();
    for (name, value) in &given {
        let Some(input) = defined.get(name) else {
            // A template may have added it (2.0 section 11.5).
            if !provided.contains(name) {
                let choices = defined.keys().map(|name| name.as_str());
                checker
                    .report
                    .push(error(name, format!("`{callee}` has no input `{name}`")).choices(name, choices));
            }
            continue;
        };
        checker.value(name, value, &input.schema);
        checker.report.extend(fixed_value(model, input, name, value));
        if let Some(optional) = optional_input(checker, value).filter(|_| input.needs_value()) {
            let message = format!("`{callee}` requires `{name}`, but the workflow's input `{optional}` is optional");
            checker.report.push(error(name, message));
        }
    }
    // An input that seems to be missing may be one that is misspelt above.
    let is_missing = |(name, input): &(&&Name, &&Property)| {
        input.needs_value() && !provided.contains(*name) && !given.contains_key(**name)
    };
    if let Some((name, _)) = defined
        .iter()
        .find(is_missing)
        .filter(|_| checker.report.len() == before)
    {
        checker
            .report
            .push(error(callee, format!("`{callee}` needs the input `{name}`")));
    }
}

/// The input of the workflow that a value reads, if that may have no value.
fn optional_input(checker: &Checker, value: &Node) -> Option<Name> {
    let Owner::Workflow(position) = checker.owner else {
        return None;
    };
    let call =
        Call::of(value, checker.model.version(value.span())).filter(|call| call.function() == Function::GetInput)?;
    let name = call.head()?;
    let input = checker.model.topology.workflow_inputs[position].get(&name)?;
    (!input.is_required && input.default.is_none()).then_some(name)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_call_matches_its_operation() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            interface_types:
              Care: { operations: { save: { inputs: { to: { type: string } } } }, notifications: { full: {} } }
            node_types:
              Store: { interfaces: { care: { type: Care } } }
            service_template:
              node_templates:
                store: { type: Store }
              workflows:
                nightly:
                  inputs: { size: { type: integer } }
                  steps:
                    first:
                      target: store
                      on_success: [frist]  #! unknown-template: `nightly` has no step `frist` | did you mean `first`?
                      activities:
                        - call_operation: care.safe  #! unknown-operation: `Store` has no operation `care.safe` | did you mean `care.save`?
                        - call_operation: care.full  #! unknown-operation: `care.full` is a notification, which cannot be called
                        - call_operation: care.save  #! operation-inputs: `care.save` needs the input `to`
                        - call_operation:
                            operation: care.save
                            inputs: { to: { $get_input: size } }  #! value-type: `to` is of type `string`, but this gives `integer`
        "});
    }

    #[test]
    fn an_inlined_workflow_gets_its_inputs_and_ends() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates: { vm: { type: Compute } }
              workflows:
                outer:
                  steps:
                    only:
                      target: vm
                      activities:
                        - set_state: statred  #! value-constraint (warning): `statred` is not a state of a node | did you mean `started`?
                        - inline: { workflow: inner, inputs: { size: 1 } }  #! invalid-definition (warning): inlining `inner` leads back to this workflow
                        - inline: inner  #! operation-inputs (warning): `inner` needs the input `size`
                        - inline: { workflow: inner, inputs: { size: large } }  #! value-type (warning): `size` takes an integer, but this is the string `large`
                        - inline: { workflow: inner, inputs: { sise: 1 } }  #! operation-inputs (warning): `inner` has no input `sise` | did you mean `size`?
                inner:
                  inputs: { size: { type: integer } }
                  steps: { only: { target: vm, activities: [inline: outer] } }
        "});
    }
}
