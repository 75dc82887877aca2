//! Removes the workflow steps that acted only on deleted relationships.
//!
//! A step names a requirement, and not one of its relationships. If it stayed, it would act on whichever relationships
//! of that requirement are left.

use std::collections::HashSet;

use tela_tosca::ast::WorkflowStep;
use tela_tosca::topology::RelationshipId;

use crate::edit::editor::Editor;
use crate::edit::error::EditResult;
use crate::edit::handlers::workflows::remove_steps;
use crate::edit::wording::join_names;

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
        let removed = workflow.steps.iter().filter(|step| acts_only_on_deleted(step));
        let removed: Vec<&str> = removed.filter_map(|step| step.name.as_deref()).collect();
        if removed.is_empty() {
            continue;
        }
        remove_steps(editor, workflow, &removed)?;

        let noun = if removed.len() == 1 { "step" } else { "steps" };
        let names = join_names(&removed);
        let sentence = format!("Removed the {noun} {names} from the workflow `{}`.", workflow.name);
        match &mut editor.change.notice {
            Some(notice) => *notice += &format!(" {sentence}"),
            None => editor.set_notice(sentence),
        }
    }
    Ok(())
}
