//! Puts the steps of a workflow in the place of the step that runs it, so that two services can be compared although
//! only one of them has that workflow.

use crate::resolved::{Activity, Expression, InputScope, Named, Step, Workflow};

/// Inlines each workflow for which `is_new` holds. One that cannot be inlined stays, and so shows as a difference.
pub(super) fn inline_workflows(workflows: &mut Named<Workflow>, is_new: impl Fn(&str) -> bool) {
    let (mut new, kept): (Named<Workflow>, Named<Workflow>) = std::mem::take(workflows)
        .into_iter()
        .partition(|(name, _)| is_new(name));
    *workflows = kept;
    for caller in workflows.values_mut() {
        for step_name in Vec::from_iter(caller.steps.keys().cloned()) {
            let Some(Activity::Inline { inline: name, .. }) = caller.steps[&step_name].activities.first().cloned()
            else {
                continue;
            };
            if let Some(steps) = new
                .get(&name)
                .and_then(|called| inlined_steps(caller, &step_name, called))
            {
                caller.steps.extend(steps);
                new.remove(&name);
            }
        }
    }
    workflows.extend(new);
}

/// The steps that do the same in `caller` as the one of `step_name`. The first of them has that name too.
fn inlined_steps(caller: &Workflow, step_name: &str, called: &Workflow) -> Option<Named<Step>> {
    let step = &caller.steps[step_name];
    let [Activity::Inline { inputs, .. }] = step.activities.as_slice() else {
        return None;
    };
    let is_passed_on = |name: &String| {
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
    if !(only_calls && only_has_steps && called.inputs.keys().all(is_passed_on)) {
        return None;
    }
    // Only a single line of steps succeeds and fails just as one step does.
    let (mut steps, mut next) = (Named::new(), Some(step_name.to_owned()));
    while let Some(name) = next {
        let mut inner = called.steps.get(&name)?.clone();
        let is_taken = steps.contains_key(&name) || (name != step_name && caller.steps.contains_key(&name));
        if is_taken || inner.on_success.len() > 1 || !inner.on_failure.is_empty() {
            return None;
        }
        next = inner.on_success.first().cloned();
        if next.is_none() {
            inner.on_success.clone_from(&step.on_success);
        }
        inner.on_failure.clone_from(&step.on_failure);
        steps.insert(name, inner);
    }
    (steps.len() == called.steps.len()).then_some(steps)
}
