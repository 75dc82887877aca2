//! The fix for `policies`, `node_templates` or `groups` that are written inside a node template or a group.
//!
//! The definitions move up to the service, where TOSCA has them, and a membership records where they were: a policy
//! gets its old owner as a target, and a node or a group becomes a member of its old owner.

use tela_text::{Span, free_name};
use tela_yaml::{Node, Path, Step, Value};

use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::handlers::groupings::write_member;
use crate::edit::request::NameKind;

/// `key` is the span of the keyname of the misplaced section.
pub(super) fn move_section(editor: &mut Editor, key: Span) -> EditResult {
    let path = editor.draft.root().path_to(key).ok_or(EditError::Distorted)?;
    let [_service, _section, Step::Key(owner), Step::Key(keyname)] = path.0.as_slice() else {
        return Err(EditError::Distorted);
    };
    let kinds = [NameKind::Policy, NameKind::Node, NameKind::Group];
    let kind = kinds
        .into_iter()
        .find(|kind| kind.keyname() == keyname)
        .ok_or(EditError::Distorted)?;

    let section = editor.draft.get(&path).ok_or(EditError::Distorted)?.clone();
    if section.as_list().is_some() {
        for (index, item) in section.items().iter().enumerate() {
            move_definitions(editor, kind, owner, &path.join(index), item)?;
        }
    } else {
        move_definitions(editor, kind, owner, &path, &section)?;
    }

    let owner_depth = path.len() - 1;
    editor.remove(path, owner_depth)
}

/// `written` is at `path`. It is a map of definitions, or the bare name of something that the service already has.
fn move_definitions(editor: &mut Editor, kind: NameKind, owner: &str, path: &Path, written: &Node) -> EditResult {
    if let Some(name) = written.text() {
        link_to_owner(editor, kind, name, owner)?;
    }
    for entry in written.entries() {
        let old_name = entry.key.text().ok_or(EditError::Distorted)?;
        let name = copy_to_service(editor, kind, owner, &path.join(old_name), old_name, &entry.value)?;
        link_to_owner(editor, kind, &name, owner)?;
    }
    Ok(())
}

/// Copies the definition at `old_path` to the service with its comments, and returns the name that it has there.
/// Policies that differ only in their targets become one policy.
fn copy_to_service(
    editor: &mut Editor,
    kind: NameKind,
    owner: &str,
    old_path: &Path,
    name: &str,
    body: &Node,
) -> EditResult<String> {
    if let Some(existing) = editor.draft.get(&editor.definition_path(kind, name)) {
        if kind != NameKind::Policy {
            let noun = kind.noun();
            return invalid(format!(
                "the service has another {noun} named `{name}`; rename one of them first"
            ));
        }
        if existing.get("targets").is_some() && without_targets(existing) == without_targets(body) {
            return Ok(name.to_owned());
        }
    }

    let name = free_name([name.to_owned(), format!("{owner}_{name}")], |name| {
        editor.is_in_draft(kind, name)
    });
    let new_path = editor.definition_path(kind, &name);
    editor.draft.set(&new_path, Value::of(body))?;
    editor.draft.copy_value_text(old_path, &new_path);
    editor.draft.copy_comments_above(old_path, &new_path);
    Ok(name)
}

fn without_targets(policy: &Node) -> Value {
    let mut data = Value::of(policy);
    data.take(&Path::of(&["targets"]));
    data
}

fn link_to_owner(editor: &mut Editor, kind: NameKind, name: &str, owner: &str) -> EditResult {
    if !editor.is_in_draft(kind, name) {
        return invalid(format!("there is no {} `{name}`", kind.noun()));
    }
    if kind == NameKind::Policy {
        write_member(editor, NameKind::Policy, name, owner)
    } else {
        write_member(editor, NameKind::Group, owner, name)
    }
}
