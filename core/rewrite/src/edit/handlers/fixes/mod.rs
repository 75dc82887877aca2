//! Applies quick fixes.
//!
//! A check attaches a [`FixAction`](tela_tosca::diagnostic::FixAction) to its diagnostic, which says what to change. From the
//! bottom up:
//!
//! - `actions` carries out each kind of action. The larger kinds have files of their own: `move_to_service`, `through_property`.
//! - `safe` applies fixes that promise to keep the meaning, and checks that they do.
//! - `single` applies one fix, whether it is safe or a guess.
//! - `together` applies several fixes that only replace scalars, in one pass.
//! - `batch` applies all the fixes of a rule or of a cause, in rounds.

mod actions;
mod batch;
mod move_to_service;
mod safe;
mod single;
mod through_property;
mod together;

pub(crate) use batch::fix_all;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Reach;
pub(crate) use together::fix_together;

use crate::edit::change::PendingChange;
use crate::edit::error::EditResult;
use crate::edit::request::Fix;

/// Applies a fix that was offered for one of `diagnostics`.
pub(crate) fn apply_fix(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    fix: &Fix,
    reach: Reach,
) -> EditResult<PendingChange> {
    if fix.has_repeats {
        batch::fix_cause(model, diagnostics, fix.find_diagnostic(model, diagnostics)?)
    } else {
        single::apply_single_fix(model, diagnostics, fix, reach)
    }
}
