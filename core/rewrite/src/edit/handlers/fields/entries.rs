//! Adds an entry to a field that is a map, with a value for the user to fill in next.

use tela_yaml::Value;

use super::entered_values::{escape_dollar, without_making_a_function};
use super::for_each;
use crate::edit::editor::Editor;
use crate::edit::error::{EditResult, invalid};
use crate::edit::handlers::types::add_type_member;
use crate::edit::request::{FieldPlace, NameKind};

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
