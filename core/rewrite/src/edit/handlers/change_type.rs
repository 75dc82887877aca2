//! Gives a node another type, and removes the assignments that do not fit the new type.
//!
//! This module has no rules of its own for what fits. It runs the checks after changing the type, and removes each part
//! of the template that has a new error.

use std::collections::{BTreeMap, HashSet};

use tela_checks::rules;
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_yaml::{Node, Path, Removal, Step, Value};

use crate::edit::editor::Editor;
use crate::edit::equivalence::is_error;
use crate::edit::error::{EditError, EditResult};
use crate::edit::request::NameKind;
use crate::edit::wording::counted;

/// `old_diagnostics` are those of the service before the edit.
pub(crate) fn change_type(
    editor: &mut Editor,
    node: &str,
    type_name: &str,
    old_diagnostics: &[Diagnostic],
) -> EditResult {
    editor.editable_node(node)?;
    editor.node_type(type_name)?;
    let template = editor.definition_path(NameKind::Node, node);
    let type_path = editor.prepare_template(node, &Path::of(&["type"]))?.join("type");
    editor.draft.set(&type_path, Value::text(type_name))?;

    let unfit_parts = parts_with_new_errors(editor, &template, old_diagnostics)?;
    let removals = unfit_parts.keys().map(|path| Removal {
        path: path.clone(),
        keep_depth: template.len(),
    });
    editor.draft.remove(removals.collect())?;

    let mut sentences = vec![format!("Changed the type of `{node}`.")];
    if unfit_parts.is_empty() {
        sentences.push("All that it had still fits.".to_owned());
    } else {
        let descriptions: Vec<String> = unfit_parts.into_values().collect();
        sentences.push(format!("Removed what does not fit: {}.", descriptions.join(", ")));
    }
    let remaining = count_new_errors(old_diagnostics, errors_of_draft(editor));
    if remaining > 0 {
        sentences.push(format!("That leaves {} to fix.", counted(remaining, "new problem")));
    }
    editor.set_notice(sentences.join(" "));
    Ok(())
}

/// The errors that the service would have if the edit ended here.
fn errors_of_draft(editor: &Editor) -> Vec<Diagnostic> {
    let project = editor.applied_to(&editor.model.types.scope.project);
    let Some(service) = project.load_service(&editor.model.entry().path) else {
        return Vec::new();
    };
    rules::run(service.model()).into_iter().filter(is_error).collect()
}

/// The paths of the parts of a template that have an error which they did not have before, each with a description.
fn parts_with_new_errors(
    editor: &Editor,
    template: &Path,
    old_diagnostics: &[Diagnostic],
) -> EditResult<BTreeMap<Path, String>> {
    let old_root = editor.file.document().root.as_ref().ok_or(EditError::Unreadable)?;
    let new_root = editor.draft.root();
    let known: HashSet<DiagnosticKey> = old_diagnostics
        .iter()
        .map(|old| DiagnosticKey::of(old, old_root))
        .collect();

    let mut parts = BTreeMap::new();
    for error in errors_of_draft(editor) {
        // Removing something cannot supply a missing property.
        let is_removable = error.span.file == editor.file.id && error.rule != Rule::MissingProperty;
        if is_removable
            && !known.contains(&DiagnosticKey::of(&error, new_root))
            && let Some(path) = new_root.path_to(error.span)
            && path.0.starts_with(&template.0)
        {
            parts.extend(part_containing(template, &path));
        }
    }
    Ok(parts)
}

/// Identifies a diagnostic across an edit. Spans shift when the text changes, so it has a path instead.
#[derive(PartialEq, Eq, Hash)]
struct DiagnosticKey {
    rule: Rule,
    topic: Option<Topic>,
    path: Option<Path>,
}

impl DiagnosticKey {
    fn of(diagnostic: &Diagnostic, root: &Node) -> Self {
        Self {
            rule: diagnostic.rule,
            topic: diagnostic.topic.clone(),
            path: root.path_to(diagnostic.span),
        }
    }
}

/// The smallest part of a template that can be removed and that contains a path, with a description for the notice.
fn part_containing(template: &Path, path: &Path) -> Option<(Path, String)> {
    let key = |depth: usize| match path.0.get(template.len() + depth)? {
        Step::Key(key) => Some(key.as_str()),
        Step::Index(_) => None,
    };
    let (length, description) = match (key(0)?, key(3)) {
        ("properties", _) => (2, format!("the property `{}`", key(1)?)),
        ("attributes", _) => (2, format!("the attribute `{}`", key(1)?)),
        ("capabilities", Some(name)) => (4, format!("`{name}` of the capability `{}`", key(1)?)),
        ("capabilities", None) => (2, format!("the capability `{}`", key(1)?)),
        ("requirements", _) => (2, format!("the requirement `{}`", key(2)?)),
        ("interfaces", Some(name)) if key(2) == Some("operations") => (4, format!("the operation `{name}`")),
        ("interfaces", _) => (2, format!("the interface `{}`", key(1)?)),
        _ => return None,
    };
    Some((path.prefix(template.len() + length), description))
}

/// Counts the errors that no old diagnostic accounts for. Paths are not compared, as removing list items changes them.
fn count_new_errors(old_diagnostics: &[Diagnostic], mut errors: Vec<Diagnostic>) -> usize {
    for old in old_diagnostics {
        let is_same =
            |error: &Diagnostic| error.rule == old.rule && error.severity == old.severity && error.topic == old.topic;
        if let Some(position) = errors.iter().position(is_same) {
            errors.swap_remove(position);
        }
    }
    errors.len()
}
