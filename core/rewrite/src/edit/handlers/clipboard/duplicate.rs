//! Copies node templates and policies within their file.

use tela_tosca::types::Reference;
use tela_yaml::{ItemInsertion, Node};

use super::restore::{NewNames, restore_references};
use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult};
use crate::edit::excerpts::item_excerpt;
use crate::edit::naming::{successors, without_number};
use crate::edit::request::{IncomingReferences, NameKind, Subject};

/// Adds a copy of each node. References among the originals lead to the copies in the copied text, and each copy joins
/// the groups and policies of its original.
pub(crate) fn duplicate(editor: &mut Editor, originals: &[String]) -> EditResult {
    duplicate_as(editor, originals, |editor, original, _| name_for_copy(editor, original))
}

/// Like [`duplicate`]. `name_for` gets the name of an original and those of the copies so far, and gives a free name.
pub(super) fn duplicate_as(
    editor: &mut Editor,
    originals: &[String],
    name_for: impl Fn(&Editor, &str, &NewNames) -> String,
) -> EditResult {
    let section = editor.section_path("node_templates");
    let mut copy_names = NewNames::default();
    for original in originals {
        editor.editable_node(original)?;
        let copy_name = name_for(editor, original, &copy_names);
        editor.draft.duplicate_entry(&section, original, &copy_name)?;
        editor.change.created.push(Subject::Node(copy_name.clone()));
        copy_names.insert(original.clone(), copy_name);
    }

    for original in originals {
        let references = references_in_copies(editor, original, &copy_names)?;
        if !references.is_empty() {
            editor.draft.rename(&references, &copy_names[original.as_str()])?;
        }
    }

    let memberships = IncomingReferences::memberships_only(editor.model, originals);
    editor.change.notice = restore_references(editor, &memberships, &copy_names)?.pop();
    Ok(())
}

/// Adds a copy of a policy, with its comments, after the last policy.
pub(crate) fn duplicate_policy(editor: &mut Editor, original: &str) -> EditResult {
    editor.editable_definition(NameKind::Policy, original)?;
    let is_free = |name: &String| editor.free_name(NameKind::Policy, name) == *name;
    let copy_name = successors(original).find(is_free).unwrap_or_default();
    let section = editor.section_path(NameKind::Policy.keyname());

    let policies = editor.draft.get(&section).cloned().ok_or(EditError::Unreadable)?;
    if let Some(item) = policies.items().iter().find(|item| item.get(original).is_some()) {
        let insertion = ItemInsertion {
            list: section.clone(),
            index: usize::MAX,
            yaml: item_excerpt(editor.draft.text(), &policies, item),
        };
        editor.draft.insert_items(&[insertion])?;
        let copy = editor.draft.get(&section.join(policies.items().len()));
        let key = copy.and_then(|copy| Some(copy.entry(original)?.key.clone()));
        editor.draft.rename(key.as_slice(), &copy_name)?;
    } else {
        editor.draft.duplicate_entry(&section, original, &copy_name)?;
    }
    editor.change.created.push(Subject::Policy(copy_name));
    Ok(())
}

/// A copy of `web` is `web_2`. A copy of `web_2` is `web_3` if there is a node `web`, and otherwise `web_2_2`.
fn name_for_copy(editor: &Editor, original: &str) -> String {
    let stem = without_number(original);
    let is_numbered_copy = editor.model.topology.node_id(stem).is_some();
    editor.free_name(NameKind::Node, if is_numbered_copy { stem } else { original })
}

/// The scalars of the draft that are inside one of the copies and that name the node `target`.
fn references_in_copies(editor: &Editor, target: &str, copy_names: &NewNames) -> EditResult<Vec<Node>> {
    let definition = editor.model.topology.name(editor.node(target)?);
    let counterpart_in_copy = |reference: &Reference| {
        let mut path = editor.original_path_to(reference.name.span())?;
        let template = path.prefix(Editor::NODE_DEPTH);
        let (_, copy_name) = copy_names
            .iter()
            .find(|(original, _)| template == editor.definition_path(NameKind::Node, original))?;
        path.0[Editor::NODE_DEPTH - 1] = copy_name.as_str().into();
        editor.draft.get(&path).cloned()
    };

    let references = editor.model.index.references_to(definition);
    let in_this_file = references.filter(|reference| reference.name.span().file == definition.span().file);
    Ok(in_this_file.filter_map(counterpart_in_copy).collect())
}
