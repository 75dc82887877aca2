//! Replaces a step that runs another workflow by the steps of that workflow, so that two services can be compared
//! although only one of them has that workflow.

use crate::resolved::{Activity, Expression, InputScope, Named, Step, Workflow};

/// Inlines each workflow for which `is_new` is true. One that cannot be inlined stays, and so shows as a difference.
pub(super) fn inline_workflows(workflows: &mut Named<Workflow>, is_new: impl Fn(&str) -> bool) {
    let mut new: Named<Workflow> = workflows.extract_if(.., |name, _| is_new(name)).collect();
    for caller in workflows.values_mut() {
        let step_names: Vec<String> = caller.steps.keys().cloned().collect();
        for step_name in step_names {
            let first_activity = caller.steps[&step_name].activities.first().cloned();
            if let Some(Activity::Inline { inline: name, .. }) = first_activity
                && let Some(called) = new.get(&name)
                && can_inline(caller, &caller.steps[&step_name], called)
                && let Some(steps) = inlined_steps(caller, &step_name, called)
            {
                caller.steps.extend(steps);
                new.remove(&name);
            }
        }
    }
    workflows.extend(new);
}

/// Whether `step` does nothing but run `called` with the inputs of `caller`, and `called` has nothing but steps.
fn can_inline(caller: &Workflow, step: &Step, called: &Workflow) -> bool {
    let [Activity::Inline { inputs, .. }] = step.activities.as_slice() else {
        return false;
    };
    let is_passed_unchanged = |name: &String| {
        let read = Expression::Input {
            scope: InputScope::Workflow,
            name: name.clone(),
            steps: Vec::new(),
        };
        inputs.get(name) == Some(&read) && caller.inputs.get(name) == called.inputs.get(name)
    };
    let only_calls = step.filter.is_none() && step.extensions.is_empty();
    let only_has_steps = called.precondition.is_none()
        && called.implementation.is_none()
        && called.outputs.is_empty()
        && called.extensions.is_empty();
    only_calls && only_has_steps && called.inputs.keys().all(is_passed_unchanged)
}

/// The steps of `called`, linked to the successors of the step that they replace in `caller`. The first of them must
/// have the same name as that step.
///
/// Returns `None` unless the steps form a single chain, since only a chain succeeds and fails as one step does.
fn inlined_steps(caller: &Workflow, step_name: &str, called: &Workflow) -> Option<Named<Step>> {
    let replaced = &caller.steps[step_name];
    let mut steps = Named::new();
    let mut next = Some(step_name.to_owned());
    while let Some(name) = next {
        let mut step = called.steps.get(&name)?.clone();
        let is_taken = steps.contains_key(&name) || (name != step_name && caller.steps.contains_key(&name));
        if is_taken || step.on_success.len() > 1 || !step.on_failure.is_empty() {
            return None;
        }
        next = step.on_success.first().cloned();
        if next.is_none() {
            step.on_success.clone_from(&replaced.on_success);
        }
        step.on_failure.clone_from(&replaced.on_failure);
        steps.insert(name, step);
    }
    (steps.len() == called.steps.len()).then_some(steps)
}
