//! Applies several fixes that each replace a scalar, with one pass over the text.

use std::collections::HashSet;

use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::SemanticModel;

use super::actions::fix_in_place;
use super::safe::fix_safely;
use crate::edit::change::PendingChange;
use crate::edit::error::{EditResult, invalid};
use crate::edit::request::Fix;

/// Applies fixes that were offered for some of `diagnostics`.
pub(crate) fn fix_together(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    fixes: &[Fix],
) -> EditResult<PendingChange> {
    let Some(first) = fixes
        .first()
        .filter(|first| fixes.iter().all(|fix| fix.goes_with(first)))
    else {
        return invalid("these fixes cannot be made together");
    };
    let mut unmatched: HashSet<&Fix> = fixes.iter().collect();
    let has_wanted_fix =
        |diagnostic: &&Diagnostic| Fix::of(model, diagnostic).is_some_and(|fix| unmatched.remove(&fix));
    let to_fix: Vec<&Diagnostic> = diagnostics.iter().filter(has_wanted_fix).collect();
    if !unmatched.is_empty() {
        return invalid("these problems are no longer there");
    }
    fix_scalars(model, &to_fix, first.is_safe)
}

/// `is_safe` must say the same of all the diagnostics' fixes. Fails if there are none.
pub(super) fn fix_scalars(
    model: SemanticModel,
    diagnostics: &[&Diagnostic],
    is_safe: bool,
) -> EditResult<PendingChange> {
    if is_safe {
        fix_safely(model, diagnostics)
    } else {
        fix_in_place(model, diagnostics)
    }
}
