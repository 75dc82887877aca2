//! Turns the text that a user has typed into a field into data that means exactly that text.

use tela_tosca::ast::{self, Call};
use tela_yaml::{Path, Value};

use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::request::FieldPlace;

/// A string. In a TOSCA value it is escaped, so that it is not read as a function.
pub(super) fn entered_text(editor: &Editor, place: &FieldPlace, text: &str) -> Value {
    match place {
        FieldPlace::Value { .. } => Value::Text(escape_dollar(editor, text)),
        _ => Value::text(text),
    }
}

/// In a 2.0 value, a string or a key that starts with `$` is a function, unless the sign is doubled.
pub(super) fn escape_dollar(editor: &Editor, text: &str) -> String {
    if editor.file.document().version.language().has_dollar_functions {
        ast::escape_dollar(text)
    } else {
        text.to_owned()
    }
}

/// A number in a form that YAML 1.1 and 1.2 read alike. The notice says so if that form differs from what was typed.
/// Text that is no number stays a string, for the checks to report.
pub(super) fn entered_number(editor: &mut Editor, place: &FieldPlace, text: &str) -> Value {
    let typed = text.trim();
    let Some(number) = tela_yaml::portable_number(typed) else {
        return entered_text(editor, place, text);
    };
    if number != typed {
        let mut notice = format!("`{typed}` is written as `{number}`, which tools for YAML 1.1 and 1.2 read alike.");
        let looks_octal = typed.starts_with('0') && typed.chars().all(|digit| digit.is_digit(8));
        if looks_octal {
            notice += &format!(" For an octal number, type `0o{number}`.");
        }
        editor.set_notice(notice);
    }
    Value::Literal(number)
}

/// Any value as YAML. Refuses text of which a part would not reach the file, such as a comment, a tag or an anchor.
pub(super) fn entered_yaml(editor: &Editor, text: &str) -> EditResult<Value> {
    let value = editor.parse_value(text)?;
    let tree = tela_yaml::parse(editor.file.id, text).map_err(|_| EditError::Unreadable)?;
    if let Some(error) = tree.errors.first() {
        return invalid(error.message.clone());
    }
    if let Some(comment) = tela_yaml::comments_in(text, &tree.root, 0..text.len()).first() {
        return invalid(format!(
            "in YAML, `{comment}` is a comment; to keep it, put the text in quotes"
        ));
    }
    if let Some(property) = tela_yaml::first_tag_or_anchor(text, &tree.root) {
        return invalid(format!(
            "in YAML, `{property}` is a tag or an anchor; to keep it, put the text in quotes"
        ));
    }
    Ok(value)
}

/// Runs an edit of the entry at a path, and refuses it if the map around that entry was data and has become a function.
///
/// In 1.x, a map whose only key is `concat` or the like is a function, and there is no way to escape the key.
pub(super) fn without_making_a_function<'a>(
    editor: &mut Editor<'a>,
    entry: &Path,
    edit: impl FnOnce(&mut Editor<'a>) -> EditResult,
) -> EditResult {
    let map_path = entry.prefix(entry.len().saturating_sub(1));
    let version = editor.file.document().version;
    let was_data = editor.draft.get(&map_path).is_some_and(|map| {
        let is_in_value = editor
            .model
            .topology
            .sites
            .iter()
            .any(|site| site.value.span().contains(map.span()));
        is_in_value && map.as_map().is_some() && Call::from_node(map, version).is_none()
    });

    edit(editor)?;

    if was_data
        && let Some(map) = editor.draft.get(&map_path)
        && let Some(call) = Call::from_node(map, version)
    {
        return invalid(format!(
            "a map with only the key `{}` would be read as a function; it needs another entry",
            call.name
        ));
    }
    Ok(())
}
