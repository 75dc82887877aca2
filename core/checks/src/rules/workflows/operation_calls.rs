//! A `call_operation` activity names an operation that its target lacks, or a notification (2.0 section 13.2.3).

use tela_tosca::ast::{Activity, ActivityKind, Assignments};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Members;
use tela_yaml::Name;

use super::inputs::{CalleeInputs, check_passed_inputs};
use crate::messages::type_label;
use crate::value_checker::ValueChecker;

/// The node or the relationship whose operation is called.
#[derive(Clone, Copy)]
pub(super) struct CallTarget<'a> {
    /// What its type defines.
    pub members: &'a Members,
    /// What its template assigns. There is no template for a requirement that has no assignment.
    pub assignments: Option<&'a Assignments>,
}

/// The `call_operation` activities among some activities.
pub(super) fn operation_calls(activities: &[Activity]) -> impl Iterator<Item = &Activity> {
    activities
        .iter()
        .filter(|activity| activity.kind == ActivityKind::CallOperation)
}

pub(super) fn check_operation_call(checker: &mut ValueChecker, activity: &Activity, target: CallTarget) {
    let model = checker.model;
    let Some(full_name) = &activity.subject else { return };
    let (interface_name, operation_name) = split_operation_name(full_name);

    let Some(interface) = model
        .types
        .interface(target.members, interface_name, full_name.span().file)
    else {
        let is_added_by_template = target
            .assignments
            .is_some_and(|assignments| assignments.interface(interface_name).is_some());
        if !is_added_by_template {
            checker
                .report
                .push(unknown_called_operation(model, target.members, full_name));
        }
        return;
    };
    let Some(operation) = interface.operations.get(operation_name) else {
        if interface.is_complete {
            checker
                .report
                .push(unknown_called_operation(model, target.members, full_name));
        }
        return;
    };
    if operation.is_notification {
        let message = format!("`{full_name}` is a notification, which cannot be called");
        let error = Diagnostic::error(Rule::UnknownOperation, full_name.span(), message);
        checker
            .report
            .push(error.warning_if_lenient(model.language_at(full_name.span())));
        return;
    }

    let assigned_inputs = target
        .assignments
        .into_iter()
        .flat_map(|assignments| assignments.inputs_of(interface_name, operation_name));
    let inputs = CalleeInputs {
        callee: full_name,
        defined: interface.inputs_of(operation_name),
        supplied_elsewhere: assigned_inputs.map(|input| &input.name).collect(),
    };
    check_passed_inputs(checker, activity, &inputs);
}

/// Whether some members have an operation such as `Standard.create`, or an incomplete interface that may have it.
pub(super) fn may_have_operation(model: SemanticModel, members: &Members, full_name: &Name) -> bool {
    let (interface_name, operation_name) = split_operation_name(full_name);
    let Some(interface) = model.types.interface(members, interface_name, full_name.span().file) else {
        return false;
    };
    let operation = interface.operations.get(operation_name);
    !interface.is_complete || operation.is_some_and(|operation| !operation.is_notification)
}

/// Splits `Standard.create` into the interface and the operation. Both are empty if there is no dot.
fn split_operation_name(full_name: &str) -> (&str, &str) {
    full_name.rsplit_once('.').unwrap_or_default()
}

fn unknown_called_operation(model: SemanticModel, members: &Members, full_name: &Name) -> Diagnostic {
    let mut choices = Vec::new();
    for (interface_name, interface) in &members.interfaces {
        for (operation_name, operation) in &interface.operations {
            if !operation.is_notification {
                choices.push(format!("{interface_name}.{operation_name}"));
            }
        }
    }
    let message = format!("{} has no operation `{full_name}`", type_label(model.types, members));
    Diagnostic::error(Rule::UnknownOperation, full_name.span(), message)
        .suggest_among(full_name, choices.iter().map(String::as_str))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
}
