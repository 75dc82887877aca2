//! Writes the nodes and the requirement assignments that complete the topology.

use tela_yaml::Value;

use super::relationships::assign_target;
use crate::edit::completion::propose_completion;
use crate::edit::editor::Editor;
use crate::edit::error::{EditResult, invalid};
use crate::edit::request::{NameKind, ProposedTarget, Subject, TargetChoice};
use crate::edit::wording::join_counts;

pub(crate) fn complete(editor: &mut Editor, choices: &[TargetChoice]) -> EditResult {
    let mut relationship_count = 0;
    for proposal in propose_completion(editor.model, choices).proposals {
        let (choice, Some(target)) = (proposal.choice, proposal.target_name) else {
            continue;
        };
        if let ProposedTarget::NewNode(type_name) = choice.target {
            let path = editor.definition_path(NameKind::Node, &target);
            editor
                .draft
                .set(&path, Value::map([("type", Value::Text(type_name))]))?;
            editor.change.created.push(Subject::Node(target.clone()));
        }
        if editor.model.topology.node_id(&choice.node).is_some() {
            assign_target(editor, &choice.node, &choice.requirement, proposal.position, &target)?;
        } else {
            let list = editor
                .definition_path(NameKind::Node, &choice.node)
                .join("requirements");
            editor
                .draft
                .append(&list, Value::map([(choice.requirement.as_str(), Value::Text(target))]))?;
        }
        relationship_count += 1;
    }

    let Some(added) = join_counts([
        (editor.change.created.len(), "node"),
        (relationship_count, "relationship"),
    ]) else {
        return invalid("no requirement gets a target");
    };
    editor.set_notice(format!("Added {added}."));
    Ok(())
}
