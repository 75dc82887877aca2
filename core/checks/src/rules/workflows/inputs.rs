//! An activity calls an operation or a workflow without an input that it requires, or with one that it does not define.

use std::collections::HashSet;

use tela_text::collections::IndexMap;
use tela_tosca::ast::{Activity, Call, FunctionKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::Owner;
use tela_tosca::types::Property;
use tela_yaml::{Name, Node};

use crate::rules::operations::parameter_assignments::assignment_of_fixed_input;
use crate::value_checker::ValueChecker;

/// The inputs of the operation or the workflow that an activity calls.
pub(super) struct CalleeInputs<'a> {
    /// The name of the operation or the workflow, where the activity writes it.
    pub callee: &'a Name,
    pub defined: IndexMap<&'a Name, &'a Property>,
    /// The inputs that have a value even if the activity passes none.
    pub supplied_elsewhere: HashSet<&'a Name>,
}

pub(super) fn check_passed_inputs(checker: &mut ValueChecker, activity: &Activity, inputs: &CalleeInputs) {
    let model = checker.model;
    let callee = inputs.callee;
    let error = |place: &Name, message: String| {
        Diagnostic::error(Rule::OperationInputs, place.span(), message)
            .warning_if_lenient(model.language_at(callee.span()))
    };
    let entries = activity.inputs.iter().flat_map(Node::entries);
    let passed: IndexMap<Name, &Node> = entries
        .filter_map(|entry| Some((entry.key.name()?, &entry.value)))
        .collect();

    let count_before = checker.report.len();
    for (name, value) in &passed {
        let Some(input) = inputs.defined.get(name) else {
            // A template may add an input that the type does not define (2.0 section 11.5).
            if !inputs.supplied_elsewhere.contains(name) {
                let choices = inputs.defined.keys().map(|defined| defined.as_str());
                checker
                    .report
                    .push(error(name, format!("`{callee}` has no input `{name}`")).suggest_among(name, choices));
            }
            continue;
        };

        checker.check_value(name, value, &input.schema);
        checker
            .report
            .extend(assignment_of_fixed_input(model, input, name, value));
        if input.needs_value()
            && let Some(optional) = optional_workflow_input(checker, value)
        {
            let message = format!("`{callee}` requires `{name}`, but the workflow's input `{optional}` is optional");
            checker.report.push(error(name, message));
        }
    }

    // If something was reported above, an input that seems to be missing may only be misspelt.
    if checker.report.len() > count_before {
        return;
    }
    let has_value = |name: &Name| passed.contains_key(name) || inputs.supplied_elsewhere.contains(name);
    let missing = inputs
        .defined
        .iter()
        .find(|(name, input)| input.needs_value() && !has_value(name));
    if let Some((name, _)) = missing {
        checker
            .report
            .push(error(callee, format!("`{callee}` needs the input `{name}`")));
    }
}

/// If a value is `get_input` of an input of the workflow that may have no value, returns the name of that input.
fn optional_workflow_input(checker: &ValueChecker, value: &Node) -> Option<Name> {
    let Owner::Workflow(position) = checker.owner else {
        return None;
    };
    let call = Call::from_node(value, checker.model.version_at(value.span()))?;
    if call.function() != FunctionKind::GetInput {
        return None;
    }
    let name = call.head()?;
    let input = checker.model.topology.workflow_inputs[position].get(&name)?;
    (!input.is_required && input.default.is_none()).then_some(name)
}
