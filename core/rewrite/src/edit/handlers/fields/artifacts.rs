//! Gives an artifact that is written inside an operation a name, by which several operations can share it.

use tela_text::free_name;
use tela_tosca::ast::{NodeTemplate, implementation_parts};
use tela_yaml::{Path, Value};

use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult};
use crate::edit::request::FieldHolder;

/// Moves the artifact at `inline_path` in a node template to the node's `artifacts`, under a name made from `stem`.
/// Every operation of the node that has an equal artifact then refers to that name.
pub(super) fn name_artifact(editor: &mut Editor, node: &str, inline_path: &Path, stem: &str) -> EditResult {
    let model = editor.model;
    let id = editor.node(node)?;
    let holder = FieldHolder::Node(node.to_owned());
    let old_path = editor.prepare_path(&holder, inline_path)?;
    let artifact = Value::of(editor.draft.get(&old_path).ok_or(EditError::Distorted)?);

    let name = free_name([stem.to_owned()], |name| {
        model.artifact_names(id).any(|taken| taken.as_str() == name)
    });
    let new_path = editor.prepare_path(&holder, &Path::of(&["artifacts", &name]))?;
    editor.draft.set(&new_path, artifact.clone())?;
    editor.draft.copy_value_text(&old_path, &new_path);

    let mut uses = inline_uses(&model.topology[id].template, &artifact);
    uses.retain(|path| path != inline_path);
    uses.push(inline_path.clone());
    for path in &uses {
        let path = editor.prepare_path(&holder, path)?;
        editor.draft.set(&path, Value::text(&name))?;
    }

    editor.set_notice(match uses.len() {
        1 => format!("Added the artifact `{name}`."),
        count => format!("Added the artifact `{name}`, which {count} operations now share."),
    });
    Ok(())
}

/// The paths, from a node template, at which its operations have an artifact with the given data.
fn inline_uses(template: &NodeTemplate, artifact: &Value) -> Vec<Path> {
    let operations = template
        .assignments
        .interfaces
        .iter()
        .flat_map(|interface| interface.operations_and_notifications());
    operations
        .flat_map(|operation| &operation.implementation)
        .flat_map(implementation_parts)
        .filter(|part| Value::of(part) == *artifact)
        .filter_map(|part| template.body.path_to(part.span()))
        .collect()
}
