//! Workflow steps that lead nowhere, or that ask of their target what it does not have (2.0 section 13.2).

use std::collections::HashMap;

use tela_text::collections::IndexSet;
use tela_tosca::ast::{ActivityKind, Assignments, Grouping, TypeKind, Workflow, WorkflowStep};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{Lookup, TypeId};
use tela_tosca::topology::{Feature, Memberships, Owner};
use tela_tosca::types::Members;
use tela_yaml::Name;

use super::activities::{self, Callee};
use super::members::place;
use super::operation_kinds::operation_host;
use super::values::Checker;
use super::{Report, SemanticModel, lacks};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let memberships = Memberships::new(model.topology);
    let mut types_in_groups = HashMap::new();
    for (position, workflow) in model.topology.service.workflows.iter().enumerate() {
        next_steps(workflow, report);
        let mut checker = Checker::new(model, Owner::Workflow(position), report);
        for step in &workflow.steps {
            checker.report.extend(host(model, step));
            match step.target.as_ref().and_then(|target| memberships.group(target)) {
                Some(group) => {
                    let types = types_in_groups
                        .entry(&group.name)
                        .or_insert_with(|| types_in(model, group, &memberships));
                    group_step(model, step, group, types.as_ref(), checker.report);
                }
                None => node_step(&mut checker, step),
            }
        }
    }
}

fn next_steps(workflow: &Workflow, report: &mut Report) {
    let names: IndexSet<&str> = workflow.steps.iter().filter_map(|step| step.name.as_deref()).collect();
    for name in workflow
        .steps
        .iter()
        .flat_map(|step| step.on_success.iter().chain(&step.on_failure))
    {
        if !names.contains(name.as_str()) {
            let message = format!("`{}` has no step `{name}`", workflow.name);
            report.push(
                Diagnostic::error(Rule::UnknownTemplate, name.span(), message).choices(name, names.iter().copied()),
            );
        }
    }
}

/// A step on a group may name a node type or a template to run on (1.3 section 3.6.27.1).
fn host(model: SemanticModel, step: &WorkflowStep) -> Option<Diagnostic> {
    let Some(host) = &step.operation_host else {
        let calls = step
            .activities
            .iter()
            .any(|activity| activity.kind == ActivityKind::CallOperation);
        let requirement = step
            .target_relationship
            .as_ref()
            .filter(|_| calls && model.language().has_operation_host)?;
        let message = "a step that calls an operation of a relationship needs `operation_host`";
        return Some(
            Diagnostic::warning(Rule::MissingKeyname, requirement.span(), message).help("give `SOURCE` or `TARGET`"),
        );
    };
    let is_relationship = step.target_relationship.is_some();
    let is_node =
        model.topology.node_id(host).is_some() || model.types.lookup(host, TypeKind::Node) != Lookup::Undefined;
    operation_host(host, is_relationship).filter(|_| is_relationship || !is_node)
}

fn node_step(checker: &mut Checker, step: &WorkflowStep) {
    let Some((members, assignments)) = subject(checker, step).filter(|(members, _)| members.is_complete) else {
        return;
    };
    for activity in step
        .activities
        .iter()
        .filter(|activity| activity.kind == ActivityKind::CallOperation)
    {
        activities::call(checker, activity, Callee { members, assignments });
    }
}

/// The type of a group and those of the nodes in it. None if one is not fully known.
fn types_in<'a>(
    model: SemanticModel<'a>,
    group: &'a Grouping,
    memberships: &Memberships<'a>,
) -> Option<IndexSet<TypeId>> {
    let nodes = memberships
        .reach(group)
        .into_iter()
        .filter_map(|name| model.topology.nodes.get(name));
    let all = nodes
        .map(|node| node.type_id)
        .chain([model.grouping_type(group, TypeKind::Group)]);
    all.map(|id| id.filter(|&id| model.types[id].members.is_complete))
        .collect()
}

fn group_step(
    model: SemanticModel,
    step: &WorkflowStep,
    group: &Grouping,
    types: Option<&IndexSet<TypeId>>,
    report: &mut Report,
) {
    if let Some(requirement) = &step.target_relationship {
        let message = format!(
            "`{}` is a group, and only a node has a `target_relationship`",
            group.name
        );
        let diagnostic = Diagnostic::error(Rule::UnknownRequirement, requirement.span(), message);
        report.push(diagnostic.tolerated_in(model.language()));
        return;
    }
    let Some(types) = types.filter(|_| group.assignments.interfaces.is_empty() && !group.members.is_empty()) else {
        return;
    };
    let calls = step
        .activities
        .iter()
        .filter(|activity| activity.kind == ActivityKind::CallOperation);
    for operation in calls.filter_map(|activity| activity.subject.as_ref()) {
        if !types
            .iter()
            .any(|&id| may_have(model, &model.types[id].members, operation))
        {
            let message = format!("no member of `{}` has an operation `{operation}`", group.name);
            report.push(Diagnostic::warning(Rule::UnknownOperation, operation.span(), message));
        }
    }
}

/// Whether some members may have an operation that is named as `Interface.operation`.
pub(super) fn may_have(model: SemanticModel, members: &Members, written: &Name) -> bool {
    let (interface, operation) = written.rsplit_once('.').unwrap_or_default();
    model
        .types
        .interface(members, interface, written.span().file)
        .is_some_and(|interface| {
            !interface.is_complete
                || interface
                    .operations
                    .get(operation)
                    .is_some_and(|handler| !handler.is_notification)
        })
}

/// The node or the relationship that a step acts on.
fn subject<'a>(checker: &mut Checker<'a>, step: &WorkflowStep) -> Option<(&'a Members, Option<&'a Assignments>)> {
    let SemanticModel { types, topology, .. } = checker.model;
    let id = topology.node_id(step.target.as_ref()?)?;
    let node_type = &types[topology[id].type_id?];
    let Some(name) = &step.target_relationship else {
        return Some((&node_type.members, Some(&topology[id].template.assignments)));
    };
    if let Some(relationship) = checker.model.relationships_in_step(step).first() {
        return Some((&relationship.members, Some(&relationship.assignments)));
    }
    let requirement = node_type.requirements.get(name);
    if requirement.is_none() && node_type.members.is_complete {
        checker.report.push(lacks(
            &place(types, &node_type.members),
            Feature::Requirement,
            name,
            node_type.requirements.keys(),
        ));
    }
    requirement.map(|requirement| (&*requirement.relationship, None))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
