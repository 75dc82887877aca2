//! Adds, renames and deletes workflows and their steps, and changes the order of the steps.
//!
//! `new_step` writes the first version of a step, and `transitions` keeps the lists of the steps that follow each other.

mod new_step;
mod transitions;

use tela_diagram::ConnectionStart;
use tela_tosca::ast::{StepResult, Workflow};
use tela_tosca::topology::Mention;
use tela_yaml::{Name, Value};

use self::transitions::Transitions;
use super::rename::rename_mentioned;
use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::request::{Subject, WorkflowEdit};
use crate::edit::targets::step_refusals;
use crate::edit::wording::{counted, join_names};

pub(crate) fn edit_workflow(editor: &mut Editor, name: &str, edit: &WorkflowEdit) -> EditResult {
    match edit {
        WorkflowEdit::Create => create(editor, name),
        WorkflowEdit::Rename(new) => {
            let workflow = editor.workflow(name)?;
            require_free_workflow_name(editor, new)?;
            rename(editor, &workflow.name, new)
        }
        WorkflowEdit::AddStep { target, after } => add_step(editor, editor.workflow(name)?, target, after.as_ref()),
        WorkflowEdit::RenameStep { old, new } => rename_step(editor, editor.workflow(name)?, old, new),
        WorkflowEdit::Connect(origin, step) => connect(editor, editor.workflow(name)?, origin, step),
        WorkflowEdit::MoveEarlier(step) => {
            let mut transitions = Transitions::of(editor.workflow(name)?);
            match &transitions.before(step)[..] {
                [previous] => transitions.exchange(previous, step)?,
                [] => return invalid(format!("`{step}` waits for the success of no step")),
                several => {
                    return invalid(format!(
                        "`{step}` waits for {}; drag the lines instead",
                        join_names(several)
                    ));
                }
            }
            transitions.write(editor)
        }
        WorkflowEdit::MoveLater(step) => {
            let workflow = editor.workflow(name)?;
            let mut transitions = Transitions::of(workflow);
            match &workflow.step(step).ok_or(EditError::Stale)?.on_success[..] {
                [next] => transitions.exchange(step, next)?,
                [] => return invalid(format!("no step follows the success of `{step}`")),
                several => {
                    return invalid(format!(
                        "{} follow `{step}`; drag the lines instead",
                        join_names(several)
                    ));
                }
            }
            transitions.write(editor)
        }
    }
}

fn create(editor: &mut Editor, name: &str) -> EditResult {
    if !editor.model.language().has_workflows {
        return invalid("workflows need TOSCA 1.1 or later");
    }
    require_free_workflow_name(editor, name)?;
    editor
        .draft
        .set(&editor.workflow_path(name), Value::map([("steps", Value::map([]))]))?;
    editor.change.created = vec![Subject::Workflow(name.to_owned())];
    Ok(())
}

fn require_free_workflow_name(editor: &Editor, name: &str) -> EditResult {
    if editor.model.topology.workflow(name).is_some() {
        return invalid(format!("there is another workflow named `{name}`"));
    }
    editor.check_name_syntax(name)
}

fn rename(editor: &mut Editor, definition: &Name, new: &str) -> EditResult {
    let mention = editor.model.mention_at(definition.span());
    rename_mentioned(
        editor,
        &mention.unwrap_or_else(|| Mention::of_definition(definition)),
        new,
    )
}

fn rename_step(editor: &mut Editor, workflow: &Workflow, old: &str, new: &str) -> EditResult {
    if old != new && workflow.step(new).is_some() {
        return invalid(format!("there is another step named `{new}`"));
    }
    let definition = workflow.step(old).and_then(|step| step.name.as_ref());
    rename(editor, definition.ok_or(EditError::Stale)?, new)?;
    editor.change.created = vec![step_subject(workflow, new)];
    Ok(())
}

fn step_subject(workflow: &Workflow, name: &str) -> Subject {
    Subject::Step {
        workflow: workflow.name.to_string(),
        name: name.to_owned(),
    }
}

fn add_step(editor: &mut Editor, workflow: &Workflow, target: &str, after: Option<&ConnectionStart>) -> EditResult {
    if workflow.body.get("implementation").is_some() {
        return invalid(format!(
            "`{}` has an implementation, so it cannot also have steps",
            workflow.name
        ));
    }
    let (name, mut body) = new_step::name_and_body(editor.model, workflow, target)?;
    if let Some(origin) = after {
        let mut transitions = Transitions::of(workflow);
        if let Some(next) = transitions.connect(origin, &name)? {
            body.set_at_keys(&["on_success"], Value::list_of_names([next.as_str()]));
        }
        transitions.write(editor)?;
    }
    let path = editor.workflow_path(&workflow.name).join("steps").join(name.as_str());
    editor.draft.set(&path, body)?;
    editor.change.created = vec![step_subject(workflow, &name)];
    Ok(())
}

fn connect(editor: &mut Editor, workflow: &Workflow, origin: &ConnectionStart, step: &str) -> EditResult {
    let refusals = step_refusals(workflow, origin);
    let (_, refusal) = refusals
        .into_iter()
        .find(|(name, _)| name.as_str() == step)
        .ok_or(EditError::Stale)?;
    if let Some(reason) = refusal {
        return invalid(reason);
    }
    let mut transitions = Transitions::of(workflow);
    transitions.connect(origin, step)?;
    write_with_notice(editor, &transitions, &[])
}

/// Writes changed transitions. The notice names the removed steps, and those that no longer wait for any other.
fn write_with_notice(editor: &mut Editor, transitions: &Transitions, removed: &[&str]) -> EditResult {
    let mut sentences = Vec::from_iter((!removed.is_empty()).then(|| format!("Deleted {}.", join_names(removed))));
    let initial = transitions.newly_initial();
    if !initial.is_empty() {
        let verb = if initial.len() == 1 { "runs" } else { "run" };
        sentences.push(format!("{} now {verb} at the start.", join_names(initial.keys())));
    }
    editor.change.notice = (!sentences.is_empty()).then(|| sentences.join(" "));
    transitions.write(editor)
}

/// Deletes a workflow, or some of its steps and transitions.
pub(super) fn delete_in_workflow(editor: &mut Editor, name: &str, subjects: &[Subject]) -> EditResult {
    let workflow = editor.workflow(name)?;
    if subjects.contains(&Subject::Workflow(name.to_owned())) {
        return delete_workflow(editor, workflow);
    }
    let mut transitions = Transitions::of(workflow);
    transitions.remove(|source, position| {
        subjects.contains(&Subject::Transition {
            workflow: name.to_owned(),
            source: source.to_owned(),
            position,
        })
    });
    let names = workflow.steps.iter().filter_map(|step| step.name.as_deref());
    let steps = Vec::from_iter(names.filter(|step| subjects.contains(&step_subject(workflow, step))));
    remove_steps_from(&mut transitions, workflow, &steps)?;
    write_with_notice(editor, &transitions, &steps)
}

/// Removes some steps of a workflow, and connects the steps around them.
pub(super) fn remove_steps(editor: &mut Editor, workflow: &Workflow, steps: &[&str]) -> EditResult {
    let mut transitions = Transitions::of(workflow);
    remove_steps_from(&mut transitions, workflow, steps)?;
    transitions.write(editor)
}

/// Refuses if that would make the handler of a failure run at the start, and so always.
fn remove_steps_from(transitions: &mut Transitions, workflow: &Workflow, steps: &[&str]) -> EditResult {
    transitions.remove_steps(steps);
    for (handler, (step, result)) in transitions.newly_initial() {
        if result == StepResult::Failure && steps.contains(&step) {
            return invalid(format!(
                "the step `{step}` of `{}` would go, and `{handler}` runs only if that fails; change the workflow first",
                workflow.name
            ));
        }
    }
    Ok(())
}

fn delete_workflow(editor: &mut Editor, workflow: &Workflow) -> EditResult {
    let name = &workflow.name;
    let usages = editor.model.usages(&Mention::of_definition(name));
    let use_count = usages
        .iter()
        .filter(|(_, usage)| !name.span().to(workflow.body.span()).contains(usage.span()))
        .count();
    if use_count > 0 {
        return invalid(format!("`{name}` is still used in {}", counted(use_count, "place")));
    }
    editor.set_notice(format!("Deleted the workflow `{name}`."));
    editor.remove(editor.workflow_path(name), 1)
}
