//! Renames a definition, and every reference to it in any file of the project.
//!
//! This file finds out what the user means to rename and checks the new name. `by_name` helps with types and members
//! that are given by their names. `project_wide` then makes the rename, in these steps:
//!
//! 1. `replacement` replaces the name in every mention.
//! 2. `captures` checks that exactly the same places refer to the definition as before.
//! 3. `implied` writes out what only an equality of two names had said.
//! 4. The equivalence check compares each affected service, under the renaming that `expected` describes.

mod by_name;
mod captures;
mod expected;
mod implied;
mod project_wide;
mod replacement;

use tela_text::{Cursor, Span};
use tela_tosca::ast::TypeKind;
use tela_tosca::topology::{Mention, ProjectMentions};
use tela_yaml::{Name, Node, Path, Step};

use self::replacement::NameChange;
use crate::edit::change::PendingChange;
use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::request::{FieldPlace, MemberKind, NameKind, Subject};
use crate::edit::wording::join_sentences;

/// Renames a node, an input, an output, a group or a policy.
pub(crate) fn rename_in_service(editor: &mut Editor, kind: NameKind, old: &str, new: &str) -> EditResult {
    let definition = editor.editable_definition(kind, old)?;
    if old == new {
        return Ok(());
    }
    editor.check_new_name(kind, new)?;

    let occurrences = editor.model.project_mentions(&Mention::of_definition(definition));
    if let Some(file) = editor.file.duplicate_entry_with(old, &spans_of(&occurrences)) {
        return Err(EditError::UnreadableUse {
            name: old.to_owned(),
            file,
        });
    }
    rename_occurrences(editor, &occurrences, NameChange { old, new })?;

    if matches!(kind, NameKind::Group | NameKind::Policy) {
        editor.change.created.push(kind.subject(new));
    }
    Ok(())
}

/// Renames a type. `kind` is needed only if types of several kinds have the old name.
pub(crate) fn rename_type(editor: &mut Editor, kind: Option<TypeKind>, old: &str, new: &str) -> EditResult {
    let id = by_name::find_type(editor.model, kind, old)?;
    rename_mentioned(editor, &Mention::of_definition(editor.model.types.name(id)), new)
}

/// Renames a member that a type defines or inherits, with all its refinements.
pub(crate) fn rename_member(
    editor: &mut Editor,
    kind: MemberKind,
    type_name: &str,
    old: &str,
    new: &str,
) -> EditResult {
    let name = by_name::find_member(editor.model, kind, type_name, old)?;
    let mention = editor
        .model
        .mention_at(name.span())
        .unwrap_or_else(|| Mention::of_definition(name));
    rename_mentioned(editor, &mention, new)
}

/// Renames whatever the name at a cursor refers to.
pub(crate) fn rename_at(editor: &mut Editor, cursor: &Cursor, new: &str) -> EditResult {
    let model = editor.model;
    match model.span_at_cursor(cursor).and_then(|span| model.mention_at(span)) {
        Some(mention) => rename_mentioned(editor, &mention, new),
        None => invalid("there is no name here whose definition is known"),
    }
}

/// Renames the entry that a field of a form shows. A key that defines nothing, as in `metadata`, is simply replaced.
pub(crate) fn rename_entry(editor: &mut Editor, place: &FieldPlace, new: &str) -> EditResult {
    let (holder, path) = match place {
        FieldPlace::Parameters(kind, Some(old)) => return rename_in_service(editor, *kind, old, new),
        FieldPlace::Keyname(holder, path) => holder.outermost(path),
        _ => return invalid("this field has no name"),
    };
    let path = editor.prepare_path(holder, &path)?;
    let key = key_at(editor, &path).ok_or(EditError::Distorted)?.clone();
    match editor.model.mention_at(key.span()) {
        Some(mention) => rename_mentioned(editor, &mention, new),
        None => Ok(editor.draft.rename(&[key], new)?),
    }
}

/// The key of the entry at a path. If the path leads to an item of a list, this is the key of the first entry in it.
fn key_at<'e>(editor: &'e Editor, path: &Path) -> Option<&'e Node> {
    let entry = match path.0.last() {
        Some(Step::Key(key)) => editor.draft.get(&path.prefix(path.len() - 1))?.entry(key),
        _ => editor.entries_at(path).first(),
    };
    Some(&entry?.key)
}

/// Renames the definition that a mention refers to. A type or a member of one is renamed in all services that use it.
pub(super) fn rename_mentioned(editor: &mut Editor, mention: &Mention, new: &str) -> EditResult {
    let model = editor.model;
    let is_mentioned = |name: &Name| name.span() == mention.origin;
    for kind in NameKind::ALL {
        if kind.defined_names(model.topology).into_iter().any(is_mentioned) {
            return rename_in_service(editor, kind, mention.word(), new);
        }
    }

    let occurrences = model.project_mentions(mention);
    let Some(old) = name_at_definition(&occurrences) else {
        return invalid(format!(
            "`{}` is built into Tela, and cannot be renamed",
            mention.word()
        ));
    };
    if old.as_str() == new {
        return Ok(());
    }
    editor.check_name_syntax(new)?;
    editor.require_all_uses_known(old, &spans_of(&occurrences))?;

    let name_change = NameChange { old, new };
    let mut renamed_type = None;
    if let Some(id) = model
        .types
        .scope
        .type_ids()
        .find(|&id| is_mentioned(model.types.name(id)))
    {
        let kind = model.types.scope.definition(id).kind;
        editor.check_new_type_name(kind, new, old.span().file)?;
        let name_in_entry_file = model.visible_types(kind).swap_remove(&id);
        renamed_type = name_in_entry_file.map(|name| Subject::Type(kind, name_change.applied_to(&name)));
    }
    rename_occurrences(editor, &occurrences, name_change)?;
    editor.change.created.extend(renamed_type);
    Ok(())
}

/// The name as it is written at the first definition. Returns `None` if any of the definitions that must keep the same
/// name is not in a file of the project, and so is built in.
fn name_at_definition<'n>(occurrences: &'n ProjectMentions) -> Option<&'n Name> {
    let name_at = |span: &Span| {
        let mut names = occurrences.mentions.iter().map(|(_, mention)| &mention.name);
        names.find(|name| name.span() == *span)
    };
    let definitions: Vec<&Name> = occurrences.origins.iter().map(name_at).collect::<Option<_>>()?;
    definitions.first().copied()
}

fn rename_occurrences(editor: &mut Editor, occurrences: &ProjectMentions, name_change: NameChange) -> EditResult {
    let change = project_wide::rename(editor.model, occurrences, name_change)?;

    let mut sentences = Vec::new();
    if change.files.len() > 1 {
        sentences.push(format!(
            "Renamed `{}` in {} files.",
            name_change.old,
            change.files.len()
        ));
    }
    sentences.extend(change.remarks.iter().cloned());
    editor.change = PendingChange {
        notice: join_sentences(&sentences),
        ..change
    };
    Ok(())
}

fn spans_of(occurrences: &ProjectMentions) -> Vec<Span> {
    occurrences
        .mentions
        .iter()
        .map(|(_, mention)| mention.name.span())
        .collect()
}
