//! Shortens the diagnostics of a service to its list of problems: one for each cause, and one for each library.
//!
//! `libraries` replaces the harmless problems of each library with one warning, and asks `dependencies` which of them
//! are harmless. `causes` then groups the diagnostics that come from the same mistake.
//!
//! The canvas and the forms mark every faulty place, so they do not use this summary.

mod causes;
mod dependencies;
mod libraries;

pub use causes::DiagnosticGroup;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::SemanticModel;

use crate::findings::ServiceDiagnostics;

/// Groups the diagnostics of a service into problems.
///
/// The problems of the entry file come first. Within a file, they are in the order of the text.
pub fn summarise(model: SemanticModel, diagnostics: &[Diagnostic]) -> Vec<DiagnosticGroup> {
    let mut diagnostics = libraries::collapse(model, diagnostics);
    let entry_file = model.entry().id;
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file != entry_file, diagnostic.span));
    causes::by_cause(diagnostics)
}

/// Checks a service, and returns the first diagnostic of each problem, as the list of problems shows them.
pub fn check(model: SemanticModel) -> Vec<Diagnostic> {
    let diagnostics = ServiceDiagnostics::of(model);
    let groups = summarise(model, diagnostics.shown());
    groups.into_iter().map(|group| group.first).collect()
}
