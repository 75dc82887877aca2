//! Adds an entry to a field that is a map, with a value for the user to fill in next. Also renames the key of an entry,
//! and moves an item of a list.

use tela_tosca::topology::FunctionUse;
use tela_yaml::{Node, Path, Step, Value};

use super::entered_values::{escape_dollar, without_making_a_function};
use super::for_each;
use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::handlers::types::add_type_member;
use crate::edit::request::{FieldHolder, FieldPlace, NameKind};

/// Refuses a key that the map has already.
pub(crate) fn add_entry(editor: &mut Editor, place: &FieldPlace, entered_key: &str) -> EditResult {
    if let FieldPlace::Several(places) = place {
        return for_each(editor, places, |editor, place| add_entry(editor, place, entered_key));
    }
    let key = key_to_write(editor, place, entered_key)?;
    let (map, initial_value) = match place {
        FieldPlace::TypeMembers(kind, type_name, keyname) => {
            return add_type_member(editor, *kind, type_name, keyname, &key);
        }
        FieldPlace::Parameters(kind, None) => {
            editor.check_new_name(*kind, &key)?;
            (editor.section_path(kind.keyname()), blank_parameter(*kind))
        }
        FieldPlace::Keyname(holder, path) => (editor.prepare_path(holder, path)?, Value::text("")),
        FieldPlace::Value {
            holder,
            path,
            blank_entry,
            ..
        } => (editor.prepare_path(holder, path)?, editor.parse_value(blank_entry)?),
        _ => return invalid("this field has no entries"),
    };

    let entry = map.join(key.as_str());
    if editor.draft.get(&entry).is_some() {
        return invalid(format!("there is an entry `{key}` already"));
    }
    without_making_a_function(editor, &entry, |editor| Ok(editor.draft.set(&entry, initial_value)?))
}

/// Gives another key to the entry at a path in a value that is a map. The entry keeps its place and its comments.
pub(crate) fn rename_key(editor: &mut Editor, holder: &FieldHolder, path: &Path, entered_key: &str) -> EditResult {
    let entry = editor.prepare_path(holder, path)?;
    let [.., Step::Key(old)] = &entry.0[..] else {
        return invalid("this field has no key");
    };
    let new = escape_dollar(editor, entered_key);
    let map = editor
        .draft
        .get(&entry.prefix(entry.len() - 1))
        .ok_or(EditError::Stale)?;
    if new != *old && map.get(&new).is_some() {
        return invalid(format!("there is an entry `{new}` already"));
    }
    let key = map.entry(old).ok_or(EditError::Stale)?.key.clone();

    // A key defines no name, so nothing says for certain which functions read it.
    let reads_key = |reading: &&FunctionUse| {
        reading
            .call
            .arguments
            .iter()
            .skip(1)
            .any(|argument| Node::text(argument) == Some(old))
    };
    if let Some(reading) = editor.model.function_uses().iter().find(reads_key) {
        editor.set_notice(format!(
            "The function in `{}` names `{old}`. Check whether it reads this entry.",
            reading.name
        ));
    }
    without_making_a_function(editor, &entry, |editor| Ok(editor.draft.rename(&[key], &new)?))
}

/// Exchanges an item of a list with the one before it.
pub(crate) fn move_up(editor: &mut Editor, place: &FieldPlace) -> EditResult {
    let item = match place {
        FieldPlace::Operand(value, _) => return move_up(editor, value),
        FieldPlace::Keyname(holder, path) => editor.prepare_path(holder, path)?,
        _ => return invalid("this field cannot be moved"),
    };
    let [.., Step::Index(index @ 1..)] = item.0[..] else {
        return invalid("nothing comes before this");
    };
    Ok(editor.draft.exchange_items(&item.prefix(item.len() - 1), index)?)
}

/// The keys of a typed value or of metadata may be any text. All other keys are names, which are trimmed.
fn key_to_write(editor: &Editor, place: &FieldPlace, entered_key: &str) -> EditResult<String> {
    match place {
        FieldPlace::Value {
            definition: Some(_), ..
        } => Ok(escape_dollar(editor, entered_key)),
        FieldPlace::Keyname(..) => Ok(entered_key.to_owned()),
        _ if entered_key.trim().is_empty() => invalid("a name cannot be empty"),
        _ => Ok(entered_key.trim().to_owned()),
    }
}

/// The least that an input or an output must have.
fn blank_parameter(kind: NameKind) -> Value {
    if kind == NameKind::Input {
        Value::map([("type", Value::text("string"))])
    } else {
        Value::map([("value", Value::text(""))])
    }
}
