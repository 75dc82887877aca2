//! Adds imports to a file.

use tela_tosca::ast::{Import, ImportSource};
use tela_yaml::{Path, Value};

use crate::edit::editor::Editor;
use crate::edit::error::{EditResult, invalid};

/// Adds `- profile: name` to the imports of the entry file.
pub(crate) fn import_profile(editor: &mut Editor, profile: &str) -> EditResult {
    let document = editor.model.entry().document();
    if !document.version.language().has_profiles {
        return invalid("importing a profile by name needs TOSCA 2.0");
    }
    let imports_profile =
        |import: &Import| matches!(&import.source, Some(ImportSource::Profile(name)) if name.as_str() == profile);
    if document.imports.iter().any(imports_profile) {
        return invalid(format!("this file imports `{profile}` already"));
    }
    add_import(editor, Value::map([("profile", Value::text(profile))]))
}

/// Appends an import definition to the imports of the file that is being edited.
pub(super) fn add_import(editor: &mut Editor, import: Value) -> EditResult {
    editor.draft.append(&Path::of(&["imports"]), import)?;
    Ok(())
}
