//! Workflow steps that lead nowhere, and calls of operations that do not match them (2.0 section 13.2).

use super::members::place;
use super::values::Checker;
use super::{Facts, Report, lacks};
use crate::diagnostic::{Diagnostic, Rule};
use crate::model::{Activity, ActivityKind, Assignments, Call, Function, WorkflowStep};
use crate::tables::IndexSet;
use crate::topology::{Feature, Owner};
use crate::types::{Handler, Members, Properties};
use crate::yaml::{Name, Node};

pub(super) fn check(facts: Facts, report: &mut Report) {
    for (position, workflow) in facts.topology.service.workflows.iter().enumerate() {
        let mut checker = Checker::new(facts, Owner::Workflow(position), report);
        let names: IndexSet<&str> = workflow.steps.iter().filter_map(|step| step.name.as_deref()).collect();
        for name in workflow
            .steps
            .iter()
            .flat_map(|step| step.on_success.iter().chain(&step.on_failure))
            .filter(|name| !names.contains(name.as_str()))
        {
            let diagnostic = Diagnostic::error(
                Rule::UnknownTemplate,
                name.span(),
                format!("`{}` has no step `{name}`", workflow.name),
            );
            checker.report.push(diagnostic.choices(name, names.iter().copied()));
        }
        for step in &workflow.steps {
            let Some((members, assignments)) = subject(&mut checker, step).filter(|(members, _)| members.is_complete)
            else {
                continue;
            };
            for activity in step.activities.iter().filter(|activity| activity.kind == ActivityKind::CallOperation) {
                call(&mut checker, activity, members, assignments, &facts.topology.workflow_inputs[position]);
            }
        }
    }
}

/// The node or the relationship that a step acts on.
fn subject<'a>(checker: &mut Checker<'a>, step: &WorkflowStep) -> Option<(&'a Members, Option<&'a Assignments>)> {
    let Facts { types, topology, .. } = checker.facts;
    let id = topology.node_id(step.target.as_ref()?)?;
    let node_type = &types[topology[id].type_id?];
    let Some(name) = &step.target_relationship else {
        return Some((&node_type.members, Some(&topology[id].template.assignments)));
    };
    if let Some(relationship) = topology.relationships_of(id).find(|relationship| relationship.assignment.name == *name)
    {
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

fn call(
    checker: &mut Checker,
    activity: &Activity,
    members: &Members,
    assignments: Option<&Assignments>,
    workflow_inputs: &Properties,
) -> Option<()> {
    let (types, written) = (checker.facts.types, activity.subject.as_ref()?);
    let version = checker.facts.version(written.span());
    let (interface_name, operation_name) = written.rsplit_once('.').unwrap_or_default();
    let assigned = assignments.and_then(|own| own.interfaces.iter().find(|own| own.name.as_str() == interface_name));
    let interface = types.interface(members, interface_name, written.span().file);
    let Some((interface, (operation, Handler { inputs, .. }))) =
        interface.and_then(|own| Some((own, own.operations.get_key_value(operation_name)?)))
    else {
        let known: Vec<String> = members
            .interfaces
            .iter()
            .flat_map(|(name, own)| own.operations.keys().map(move |operation| format!("{name}.{operation}")))
            .collect();
        let diagnostic = Diagnostic::error(
            Rule::UnknownOperation,
            written.span(),
            format!("{} has no operation `{written}`", place(types, members)),
        );
        let is_settled = interface.is_none_or(|own| own.is_complete) && (assigned.is_none() || interface.is_some());
        checker.report.extend(is_settled.then(|| diagnostic.choices(written, known.iter().map(String::as_str))));
        return None;
    };
    let error = |name: &Name, message: String| {
        Diagnostic::error(Rule::OperationInputs, name.span(), message).tolerated_if(!version.is_2())
    };
    let given: Vec<(Name, &Node)> = activity
        .inputs
        .iter()
        .flat_map(Node::entries)
        .filter_map(|entry| Some((entry.key.name()?, &entry.value)))
        .collect();
    let defined = || inputs.keys().chain(interface.properties.keys());
    let before = checker.report.len();
    for (name, value) in &given {
        let Some(input) = interface.input(Some(operation), name) else {
            checker.report.push(
                error(name, format!("`{written}` has no input `{name}`")).choices(name, defined().map(Name::as_str)),
            );
            continue;
        };
        checker.value(name, value, &input.schema);
        let read = Call::of(value, version)
            .filter(|call| call.function() == Function::GetInput)
            .and_then(|call| workflow_inputs.get(call.arguments.first()?.text()?));
        if let Some(read) = read.filter(|read| input.needs_value() && !read.is_required && read.default.is_none()) {
            checker.report.push(error(
                name,
                format!("`{written}` requires `{name}`, but the workflow's input `{}` is optional", read.name()),
            ));
        }
    }
    let in_template = assigned.iter().flat_map(|own| {
        own.handlers().filter(|own| own.name == *operation).flat_map(|own| &own.inputs).chain(&own.inputs)
    });
    let has_value: Vec<&Name> =
        in_template.map(|input| &input.name).chain(given.iter().map(|(name, _)| name)).collect();
    let missing = defined().find(|name| {
        !has_value.contains(name) && interface.input(Some(operation), name).is_some_and(|input| input.needs_value())
    });
    if let Some(name) = missing.filter(|_| checker.report.len() == before) {
        checker.report.push(error(written, format!("`{written}` needs the input `{name}`")));
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

    #[test]
    fn a_call_matches_its_operation() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            interface_types:
              Care: { operations: { save: { inputs: { to: { type: string } } } } }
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
                        - call_operation: care.save  #! operation-inputs: `care.save` needs the input `to`
                        - call_operation:
                            operation: care.save
                            inputs: { to: { $get_input: size } }  #! value-type: `to` is of type `string`, but this gives `integer`
        "});
    }
}
