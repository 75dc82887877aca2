//! An `inline` activity passes the wrong inputs or leads back to its own workflow, or `set_state` names an unknown
//! state (2.0 section 13.2.3).

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use tela_tosca::ast::{Activity, ActivityKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Owner, SemanticModel};
use tela_yaml::Name;

use super::inputs::{CalleeInputs, check_passed_inputs};
use crate::Report;
use crate::value_checker::ValueChecker;

/// The states of 1.3 section 3.4.1, then those that its examples use, then those of a job in Alien4Cloud and Yorc.
const STATES: &str = "initial creating created configuring configured starting started stopping deleting error \
    stopped deleted available \
    submitting submitted executing executed canceling canceled";

/// One workflow that inlines another. Both are given by their positions among the workflows of the service.
struct Inlining<'a> {
    outer: usize,
    inner: usize,
    /// The name of the inner workflow, where the activity writes it.
    name: &'a Name,
}

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let workflows = model.topology.service.workflows.iter().enumerate();
    let positions: HashMap<&Name, usize> = workflows
        .map(|(position, workflow)| (&workflow.name, position))
        .collect();

    let mut checker = ValueChecker::new(model, Owner::Service, report);
    let mut inlinings = Vec::new();
    let mut seen_states = HashSet::new();
    for (owner, activity) in all_activities(model) {
        let Some(name) = &activity.subject else { continue };
        match activity.kind {
            ActivityKind::Inline => {
                let Some(&inner) = positions.get(name) else { continue };
                checker.owner = owner;
                check_inputs_of_inlined_workflow(&mut checker, activity, name, inner);
                if let Owner::Workflow(outer) = owner {
                    inlinings.push(Inlining { outer, inner, name });
                }
            }
            ActivityKind::SetState if model.language().has_normative_states && seen_states.insert(name) => {
                checker.report.extend(unknown_state(name));
            }
            _ => {}
        }
    }
    check_inlining_cycles(&inlinings, report);
}

/// The activities of all workflow steps and of all triggers, each with the workflow or the service that it is in.
fn all_activities(model: SemanticModel<'_>) -> Vec<(Owner, &Activity)> {
    let service = &model.topology.service;
    let mut activities = Vec::new();
    for (position, workflow) in service.workflows.iter().enumerate() {
        for activity in workflow.steps.iter().flat_map(|step| &step.activities) {
            activities.push((Owner::Workflow(position), activity));
        }
    }
    for trigger in service.policies.iter().flat_map(|policy| &policy.triggers) {
        for activity in &trigger.activities {
            activities.push((Owner::Service, activity));
        }
    }
    activities
}

fn unknown_state(state: &Name) -> Option<Diagnostic> {
    if STATES.split_whitespace().any(|known| known == state.as_str()) {
        return None;
    }
    let warning = Diagnostic::warning(
        Rule::ValueConstraint,
        state.span(),
        format!("`{state}` is not a state of a node"),
    );
    Some(warning.suggest_among(state, STATES.split_whitespace()))
}

fn check_inputs_of_inlined_workflow(checker: &mut ValueChecker, activity: &Activity, name: &Name, position: usize) {
    let workflow_inputs = &checker.model.topology.workflow_inputs;
    let inputs = CalleeInputs {
        callee: name,
        defined: workflow_inputs[position]
            .iter()
            .map(|(name, input)| (name, input.as_ref()))
            .collect(),
        // Processors let an inlined workflow see the inputs of the workflow that it becomes part of.
        supplied_elsewhere: match checker.owner {
            Owner::Workflow(outer) => workflow_inputs[outer].keys().collect(),
            _ => HashSet::new(),
        },
    };

    if checker.model.language().is_lenient {
        checker.with_errors_as_warnings(|checker| check_passed_inputs(checker, activity, &inputs));
    } else {
        check_passed_inputs(checker, activity, &inputs);
    }
}

/// Warns once of each set of workflows that inline each other. It is no error, since a step's filter may end the cycle.
fn check_inlining_cycles(inlinings: &[Inlining], report: &mut Report) {
    let edges = inlinings
        .iter()
        .map(|inlining| (NodeIndex::new(inlining.outer), NodeIndex::new(inlining.inner)));
    let graph = DiGraph::<(), ()>::from_edges(edges);

    // An edge is part of a cycle if both of its ends are in the same strongly connected component.
    let mut component_of = HashMap::new();
    for (component, workflows) in kosaraju_scc(&graph).into_iter().enumerate() {
        for workflow in workflows {
            component_of.insert(workflow.index(), component);
        }
    }

    let mut reported = HashSet::new();
    for inlining in inlinings {
        let component = component_of.get(&inlining.outer);
        if component == component_of.get(&inlining.inner) && reported.insert(component) {
            let message = format!("inlining `{}` leads back to this workflow", inlining.name);
            report.push(Diagnostic::warning(
                Rule::InvalidDefinition,
                inlining.name.span(),
                message,
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
