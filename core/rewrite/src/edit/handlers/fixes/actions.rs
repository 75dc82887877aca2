//! Carries out each kind of [`FixAction`]. A new kind needs a new arm in [`apply_action`].

use tela_diagram::ConnectionStart;
use tela_text::Span;
use tela_tosca::diagnostic::{Diagnostic, FixAction};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Node, Path, Reach};

use super::move_to_service::move_section;
use super::through_property::read_input_through_property;
use crate::edit::change::PendingChange;
use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult};
use crate::edit::handlers::expose::map_through_parameter;
use crate::edit::handlers::imports::add_import;
use crate::edit::handlers::relationships::connect;

/// Carries out the fix of a diagnostic. The editor must be for the file that has the diagnostic.
pub(super) fn apply_action(editor: &mut Editor, diagnostic: &Diagnostic) -> EditResult {
    let suggested_fix = diagnostic.fix.as_ref().ok_or(EditError::Distorted)?;
    match &suggested_fix.action {
        FixAction::ReplaceScalar(new_text) => {
            let scalar = editor
                .draft
                .root()
                .written_at(diagnostic.span)
                .ok_or(EditError::Distorted)?
                .clone();
            Ok(editor.draft.rename_with_aliases(&scalar, new_text)?)
        }
        FixAction::SetValue { below, keys, yaml } => set_below(editor, *below, keys, yaml),
        FixAction::Adapt(changes) => {
            editor.draft.keeps_comments = true;
            Ok(editor.draft.revise(|data| data.apply(changes))?)
        }
        FixAction::AddImport(yaml) => add_import(editor, editor.parse_value(yaml)?.in_block()),
        FixAction::MapThroughParameter(position) => map_through_parameter(editor, *position),
        FixAction::AddDependency {
            source,
            requirement,
            target,
        } => add_dependency(editor, source, requirement, target),
        FixAction::ReadThroughProperty { node } => read_input_through_property(editor, node, diagnostic.span),
        FixAction::MoveToService => move_section(editor, diagnostic.span),
    }
}

/// Carries out the fixes of several diagnostics of one file, where their text is written. All aliases of that text
/// change with it.
///
/// The diagnostics must be in the order of the text. If there are several, each fix may change the text only at the
/// place of its own diagnostic.
pub(super) fn fix_in_place(model: SemanticModel, diagnostics: &[&Diagnostic]) -> EditResult<PendingChange> {
    let first = diagnostics.first().ok_or(EditError::Distorted)?;
    let mut editor = Editor::new(model, model.file_of(first.span), Reach::All)?;

    if let Some(replacements) = scalar_replacements(editor.draft.root(), diagnostics) {
        editor.draft.rename_each_with_aliases(&replacements)?;
    } else {
        // The last comes first, so that the spans of the remaining diagnostics stay valid.
        for diagnostic in diagnostics.iter().rev() {
            apply_action(&mut editor, diagnostic)?;
        }
    }
    editor.finish()
}

/// The new text of a scalar, if replacing that scalar is all that the fix of a diagnostic does.
pub(super) fn replacement_text(diagnostic: &Diagnostic) -> Option<&str> {
    match &diagnostic.fix.as_ref()?.action {
        FixAction::ReplaceScalar(new_text) => Some(new_text),
        _ => None,
    }
}

/// The scalar of each diagnostic with its new text. Returns `None` if any fix does more than replace a scalar.
fn scalar_replacements(root: &Node, diagnostics: &[&Diagnostic]) -> Option<Vec<(Node, String)>> {
    let mut replacements = Vec::new();
    for diagnostic in diagnostics {
        let scalar = root.written_at(diagnostic.span)?;
        replacements.push((scalar.clone(), replacement_text(diagnostic)?.to_owned()));
    }
    Some(replacements)
}

/// Writes `yaml` at `keys` below the entry at a span, or with `None`, below the root.
fn set_below(editor: &mut Editor, entry: Option<Span>, keys: &[String], yaml: &str) -> EditResult {
    let start = match entry {
        Some(span) => editor.draft.root().path_to(span).ok_or(EditError::Distorted)?,
        None => Path::default(),
    };
    // The entry is then a requirement assignment. Both it and its relationship may be in their short notations.
    if keys.first().is_some_and(|key| key == "relationship") {
        editor.expand_short_notation(&start, "node")?;
        editor.expand_short_notation(&start.join("relationship"), "type")?;
    }
    let path = keys.iter().fold(start, |path, key| path.join(key.as_str()));
    let value = editor.parse_value(yaml)?.in_block();
    Ok(editor.draft.set(&path, value)?)
}

fn add_dependency(editor: &mut Editor, source: &str, requirement: &str, target: &str) -> EditResult {
    let origin = ConnectionStart::Requirement {
        node: source.to_owned(),
        name: requirement.to_owned(),
    };
    connect(editor, &origin, target, None)?;
    // A fix does not change what is selected.
    editor.change.created.clear();
    Ok(())
}
