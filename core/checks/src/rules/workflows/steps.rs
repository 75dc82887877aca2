//! A workflow step leads to a step that does not exist, or asks of its target what that does not have
//! (2.0 section 13.2).

use std::collections::HashMap;

use tela_text::collections::IndexSet;
use tela_tosca::ast::{GroupOrPolicy, TypeKind, Workflow, WorkflowStep};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{Lookup, TypeId};
use tela_tosca::topology::{Feature, Memberships, Owner, SemanticModel};
use tela_yaml::Name;

use super::operation_calls::{CallTarget, check_operation_call, may_have_operation, operation_calls};
use crate::Report;
use crate::messages::{type_label, unknown_member};
use crate::rules::operations::kinds_and_hosts::{InterfaceOwner, invalid_operation_host};
use crate::value_checker::ValueChecker;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let memberships = Memberships::new(model.topology);
    let mut types_by_group = HashMap::new();
    for (position, workflow) in model.topology.service.workflows.iter().enumerate() {
        check_next_steps(workflow, report);

        let mut checker = ValueChecker::new(model, Owner::Workflow(position), report);
        for step in &workflow.steps {
            checker.report.extend(missing_or_invalid_host(model, step));
            if let Some(group) = step.target.as_ref().and_then(|target| memberships.group(target)) {
                let member_types = types_by_group
                    .entry(&group.name)
                    .or_insert_with(|| types_in_group(model, group, &memberships));
                check_step_on_group(model, step, group, member_types.as_ref(), checker.report);
            } else {
                check_step_on_node(&mut checker, step);
            }
        }
    }
}

fn check_next_steps(workflow: &Workflow, report: &mut Report) {
    let step_names: IndexSet<&str> = workflow.steps.iter().filter_map(|step| step.name.as_deref()).collect();
    for step in &workflow.steps {
        for next in step.on_success.iter().chain(&step.on_failure) {
            if !step_names.contains(next.as_str()) {
                let message = format!("`{}` has no step `{next}`", workflow.name);
                let error = Diagnostic::error(Rule::UnknownTemplate, next.span(), message);
                report.push(error.suggest_among(next, step_names.iter().copied()));
            }
        }
    }
}

/// Checks the `operation_host` of a step (1.3 section 3.6.27.1).
fn missing_or_invalid_host(model: SemanticModel, step: &WorkflowStep) -> Option<Diagnostic> {
    match (&step.operation_host, &step.target_relationship) {
        (None, None) => None,
        (None, Some(requirement)) => {
            let calls_operation = operation_calls(&step.activities).next().is_some();
            (calls_operation && model.language().has_operation_host).then(|| {
                let message = "a step that calls an operation of a relationship needs `operation_host`";
                Diagnostic::warning(Rule::MissingKeyname, requirement.span(), message).help("give `SOURCE` or `TARGET`")
            })
        }
        (Some(host), Some(_)) => invalid_operation_host(host, InterfaceOwner::Relationship),
        // A step on a group may name a node template or a node type to run on.
        (Some(host), None) if may_name_node(model, host) => None,
        (Some(host), None) => invalid_operation_host(host, InterfaceOwner::Node),
    }
}

fn may_name_node(model: SemanticModel, name: &Name) -> bool {
    model.topology.node_id(name).is_some() || model.types.lookup(name, TypeKind::Node) != Lookup::Undefined
}

fn check_step_on_node(checker: &mut ValueChecker, step: &WorkflowStep) {
    if let Some(target) = resolve_target(checker.model, step, checker.report)
        && target.members.is_complete
    {
        for activity in operation_calls(&step.activities) {
            check_operation_call(checker, activity, target);
        }
    }
}

/// Returns the node or the relationship that a step acts on. It reports a `target_relationship` that does not exist.
fn resolve_target<'a>(model: SemanticModel<'a>, step: &WorkflowStep, report: &mut Report) -> Option<CallTarget<'a>> {
    let node = model.topology.node_id(step.target.as_ref()?)?;
    let node_type = model.type_of(node)?;
    let Some(requirement_name) = &step.target_relationship else {
        let assignments = &model.topology[node].template.assignments;
        return Some(CallTarget {
            members: &node_type.members,
            assignments: Some(assignments),
        });
    };

    if let Some(relationship) = model.relationships_in_step(step).first() {
        return Some(CallTarget {
            members: &relationship.members,
            assignments: Some(&relationship.assignments),
        });
    }
    if let Some(requirement) = node_type.requirements.get(requirement_name) {
        return Some(CallTarget {
            members: &requirement.relationship,
            assignments: None,
        });
    }
    if node_type.members.is_complete {
        let label = type_label(model.types, &node_type.members);
        report.push(unknown_member(
            &label,
            Feature::Requirement,
            requirement_name,
            node_type.requirements.keys(),
        ));
    }
    None
}

/// The types of the nodes in a group, and the type of the group itself. Returns `None` if one is not fully known.
fn types_in_group<'a>(
    model: SemanticModel<'a>,
    group: &'a GroupOrPolicy,
    memberships: &Memberships<'a>,
) -> Option<IndexSet<TypeId>> {
    let nodes = memberships
        .transitive_members(group)
        .into_iter()
        .filter_map(|name| model.topology.nodes.get(name));
    let group_type = model.grouping_type(group, TypeKind::Group);
    let types: IndexSet<TypeId> = nodes
        .map(|node| node.type_id)
        .chain([group_type])
        .collect::<Option<_>>()?;
    let are_complete = types.iter().all(|&id| model.types[id].members.is_complete);
    are_complete.then_some(types)
}

/// At least one member of a group must have each operation that a step calls on the group.
fn check_step_on_group(
    model: SemanticModel,
    step: &WorkflowStep,
    group: &GroupOrPolicy,
    member_types: Option<&IndexSet<TypeId>>,
    report: &mut Report,
) {
    if let Some(requirement) = &step.target_relationship {
        let message = format!(
            "`{}` is a group, and only a node has a `target_relationship`",
            group.name
        );
        let error = Diagnostic::error(Rule::UnknownRequirement, requirement.span(), message);
        report.push(error.warning_if_lenient(model.language()));
        return;
    }

    let Some(member_types) = member_types else { return };
    if !group.assignments.interfaces.is_empty() || group.members.is_empty() {
        return;
    }
    for operation in operation_calls(&step.activities).filter_map(|activity| activity.subject.as_ref()) {
        let may_exist = member_types
            .iter()
            .any(|&id| may_have_operation(model, &model.types[id].members, operation));
        if !may_exist {
            let message = format!("no member of `{}` has an operation `{operation}`", group.name);
            report.push(Diagnostic::warning(Rule::UnknownOperation, operation.span(), message));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_step_suits_its_target() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                vm: { type: Compute }
                db: { type: DBMS, requirements: [host: vm] }
              groups:
                all: { type: tosca.groups.Root, members: [vm, db] }
              workflows:
                both:
                  implementation: both.bpmn
                  steps: {}  #! invalid-definition (warning): `both` has an `implementation`, so it cannot also have `steps`
                nightly:
                  steps:
                    a: { target: all, operation_host: DBMS, activities: [call_operation: Standard.stop] }
                    b: { target: all, activities: [call_operation: Standard.halt] }  #! unknown-operation (warning): no member of `all` has an operation `Standard.halt`
                    c: { target: all, target_relationship: host, activities: [] }  #! unknown-requirement (warning): `all` is a group, and only a node has a `target_relationship`
                    d: { target: db, target_relationship: host, operation_host: SELF, activities: [] }  #! value-constraint (warning): an operation of a relationship cannot run on `SELF` | expected `SOURCE`, `TARGET` or `ORCHESTRATOR`
                    e: { target: db, target_relationship: host, activities: [call_operation: Configure.add_target] }  #! missing-keyname (warning): a step that calls an operation of a relationship needs `operation_host` | give `SOURCE` or `TARGET`
        "});
    }
}
