//! Removes the workflow steps that acted only on deleted relationships.
//!
//! A step names a requirement, and not one of its relationships. If it stayed, it would act on whichever relationships
//! of that requirement are left.

use std::collections::HashSet;

use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::ast::{Workflow, WorkflowStep};
use tela_tosca::topology::RelationshipId;
use tela_yaml::{Name, Path, Value};

use crate::edit::editor::Editor;
use crate::edit::error::{EditResult, invalid};
use crate::edit::wording::join_names;

type StepsByName<'a> = IndexMap<&'a Name, &'a WorkflowStep>;

pub(super) fn remove_steps_on(editor: &mut Editor, deleted: &HashSet<RelationshipId>) -> EditResult {
    let model = editor.model;
    let acts_only_on_deleted = |step: &WorkflowStep| {
        let relationships = model.relationships_in_step(step);
        !relationships.is_empty()
            && relationships
                .iter()
                .all(|relationship| deleted.contains(&relationship.id))
    };

    for workflow in &model.topology.service.workflows {
        let removed: StepsByName = named_steps(workflow)
            .filter(|(_, step)| acts_only_on_deleted(step))
            .collect();
        if removed.is_empty() {
            continue;
        }
        require_failure_handlers_stay_named(workflow, &removed)?;
        remove_steps(editor, workflow, &removed)?;

        let noun = if removed.len() == 1 { "step" } else { "steps" };
        let names = join_names(removed.keys());
        let sentence = format!("Removed the {noun} {names} from the workflow `{}`.", workflow.name);
        match &mut editor.change.notice {
            Some(notice) => *notice += &format!(" {sentence}"),
            None => editor.set_notice(sentence),
        }
    }
    Ok(())
}

/// The steps of a workflow without its preconditions, which have no names.
fn named_steps(workflow: &Workflow) -> impl Iterator<Item = (&Name, &WorkflowStep)> {
    workflow
        .steps
        .iter()
        .filter_map(|step| Some((step.name.as_ref()?, step)))
}

/// Refuses if a step is named only in the `on_failure` of removed steps. A step that no other step names runs at the
/// start of the workflow, so the handler for a failure would then always run.
fn require_failure_handlers_stay_named(workflow: &Workflow, removed: &StepsByName) -> EditResult {
    let stays_named = |handler: &Name| {
        named_steps(workflow).any(|(name, step)| !removed.contains_key(name) && step.on_failure.contains(handler))
    };
    for (name, step) in removed {
        let mut handlers = step.on_failure.iter();
        if let Some(handler) = handlers.find(|handler| !removed.contains_key(handler) && !stays_named(handler)) {
            return invalid(format!(
                "the step `{name}` of `{}` acts on this relationship, and `{handler}` runs only if that fails; \
                 change the workflow first",
                workflow.name
            ));
        }
    }
    Ok(())
}

/// Removes steps from a workflow. A step that led to a removed one then leads to what followed that one.
fn remove_steps(editor: &mut Editor, workflow: &Workflow, removed: &StepsByName) -> EditResult {
    let steps_path = editor
        .section_path("workflows")
        .join(workflow.name.as_str())
        .join("steps");
    editor.draft.revise(|file| {
        for name in removed.keys() {
            file.take(&steps_path.join(name.as_str()));
        }
        for (name, step) in named_steps(workflow).filter(|(name, _)| !removed.contains_key(name)) {
            for (keyname, successors) in [("on_success", &step.on_success), ("on_failure", &step.on_failure)] {
                if !successors.iter().any(|successor| removed.contains_key(successor)) {
                    continue;
                }
                let path = steps_path.concat(&Path::of(&[name, keyname]));
                let new_successors = bypass_removed(successors, removed);
                if new_successors.is_empty() {
                    file.take(&path);
                } else {
                    file.set(&path.0, Value::list_of_names(new_successors));
                }
            }
        }
    })?;
    Ok(())
}

/// The names of some steps, with each removed step replaced by the steps in its `on_success`.
fn bypass_removed<'a>(names: &'a [Name], removed: &StepsByName<'a>) -> Vec<&'a str> {
    let mut reached: IndexSet<&Name> = names.iter().collect();
    let mut next = 0;
    while let Some(&name) = reached.get_index(next) {
        if let Some(step) = removed.get(name) {
            reached.extend(&step.on_success);
        }
        next += 1;
    }
    let kept = reached.into_iter().filter(|name| !removed.contains_key(name));
    kept.map(Name::as_str).collect()
}
