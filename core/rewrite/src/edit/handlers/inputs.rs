//! Adds inputs to the service.

use tela_tosca::ast::Call;
use tela_tosca::grammar::Version;
use tela_yaml::{Node, Path, ScalarKind, Step, Value};

use crate::edit::definition_writer::get_input;
use crate::edit::editor::Editor;
use crate::edit::error::EditResult;
use crate::edit::request::{FieldHolder, NameKind};

/// What a new input has when a deployment gives it no value.
pub(super) enum WhenOmitted {
    /// The input is required.
    Error,
    /// The input has `required: false`.
    NoValue,
    /// The input has this `default`.
    Default(Value),
}

impl WhenOmitted {
    /// For an input without a default, which feeds a property that is required or not.
    pub fn without_default(is_required: bool) -> Self {
        if is_required { Self::Error } else { Self::NoValue }
    }
}

/// Adds an input, and says so in the notice.
pub(super) fn add_input(editor: &mut Editor, name: &str, definition: Value, when_omitted: WhenOmitted) -> EditResult {
    let path = editor.definition_path(NameKind::Input, name);
    editor.draft.set(&path, definition.in_block())?;
    match when_omitted {
        WhenOmitted::Error => {}
        WhenOmitted::NoValue => editor.draft.set(&path.join("required"), Value::literal(false))?,
        WhenOmitted::Default(value) => editor.draft.set(&path.join("default"), value)?,
    }
    editor.set_notice(format!("Added the input `{name}`."));
    Ok(())
}

/// Replaces the value at a path below a holder by a `get_input` of a new input. The old value becomes the default of
/// the input, unless it is a function. `definition` is the YAML that defines the input, if the value's type is known.
pub(super) fn replace_with_new_input(
    editor: &mut Editor,
    holder: &FieldHolder,
    path: &Path,
    definition: Option<&str>,
) -> EditResult {
    let version = editor.model.entry_version();
    let name = editor.free_name(NameKind::Input, last_name_in(path, version).unwrap_or("input"));
    let path = editor.prepare_path(holder, path)?;

    let old_value = editor.draft.get(&path);
    let may_have_comments = old_value.is_some_and(|value| value.scalar().is_none() && !value.is_flow());
    let literal = old_value.filter(|value| Call::from_node(value, version).is_none());
    let when_omitted = literal.map_or(WhenOmitted::Error, |value| WhenOmitted::Default(Value::of(value)));
    let definition = match definition {
        Some(yaml) => editor.parse_value(yaml)?,
        None => Value::map([("type", Value::text(literal.map_or("string", type_of_literal)))]),
    };

    add_input(editor, &name, definition, when_omitted)?;
    if may_have_comments {
        let default_path = editor.definition_path(NameKind::Input, &name).join("default");
        editor.draft.copy_value_text(&path, &default_path);
    }
    Ok(editor.draft.set(&path, get_input(&name, version))?)
}

/// The last key of a path that is not the name of a function.
fn last_name_in(path: &Path, version: Version) -> Option<&str> {
    path.0.iter().rev().find_map(|step| match step {
        Step::Key(key) if !Call::is_function(key, version) => Some(key.as_str()),
        _ => None,
    })
}

fn type_of_literal(value: &Node) -> &'static str {
    if value.as_list().is_some() {
        "list"
    } else if value.as_map().is_some() {
        "map"
    } else if value.is(ScalarKind::Integer) {
        "integer"
    } else if value.is(ScalarKind::Float) {
        "float"
    } else if value.is(ScalarKind::Boolean) {
        "boolean"
    } else {
        "string"
    }
}
