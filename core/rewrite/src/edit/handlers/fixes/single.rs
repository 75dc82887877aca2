//! Applies the fix of one diagnostic.

use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Reach;

use super::actions::apply_action;
use super::safe::fix_safely;
use crate::edit::change::PendingChange;
use crate::edit::editor::Editor;
use crate::edit::error::EditResult;
use crate::edit::request::Fix;

/// `reach` matters only for a fix that guesses. A safe fix works out by itself what to do with shared text.
pub(super) fn apply_single_fix(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    fix: &Fix,
    reach: Reach,
) -> EditResult<PendingChange> {
    let diagnostic = fix.find_diagnostic(model, diagnostics)?;
    if fix.is_safe {
        return fix_safely(model, &[diagnostic]);
    }
    let mut editor = Editor::new(model, model.types.scope.file(diagnostic.span.file), reach)?;
    apply_action(&mut editor, diagnostic)?;
    editor.finish()
}
