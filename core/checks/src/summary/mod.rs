//! Turns the diagnostics of a service into its list of problems: one for each cause, and one for each library.
//!
//! The canvas and the forms mark every place, so they read the diagnostics as they are.

mod libraries;
mod reliance;

use std::collections::hash_map::{Entry, HashMap};

use tela_text::Severity;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;

/// A diagnostic, and the others that have the same cause.
pub struct Cause {
    pub first: Diagnostic,
    pub repeats: Vec<Diagnostic>,
}

/// Those of the entry file come first, and each file's in the order of its text.
pub fn summarise(model: SemanticModel, diagnostics: &[Diagnostic]) -> Vec<Cause> {
    let mut diagnostics = libraries::fold(model, diagnostics);
    let entry = model.entry().id;
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file != entry, diagnostic.span));
    by_cause(diagnostics)
}

pub(super) fn by_cause(diagnostics: Vec<Diagnostic>) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    let mut positions = HashMap::new();
    for diagnostic in diagnostics {
        if has_one_cause(&diagnostic) {
            // Several files may import what is missing.
            let file = Some(diagnostic.span.file).filter(|_| diagnostic.rule != Rule::MissingImport);
            match positions.entry((file, diagnostic.rule, diagnostic.severity, diagnostic.message.clone())) {
                Entry::Occupied(position) => {
                    let cause: &mut Cause = &mut causes[*position.get()];
                    cause.repeats.push(diagnostic);
                    continue;
                }
                Entry::Vacant(position) => _ = position.insert(causes.len()),
            }
        }
        causes.push(Cause {
            first: diagnostic,
            repeats: Vec::new(),
        });
    }
    causes
}

/// Whether diagnostics that read the same come from one habit or from one missing definition. Two wrong values are two
/// mistakes, however alike they are.
fn has_one_cause(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Warning
        || matches!(
            diagnostic.rule,
            Rule::UnknownType | Rule::UnknownInput | Rule::UnknownTemplate
        )
}

/// Runs the checks on a service, and returns the first diagnostic of each cause, as the list of problems shows them.
pub fn check(model: SemanticModel) -> Vec<Diagnostic> {
    let findings = crate::findings::Findings::of(model);
    let causes = summarise(model, findings.shown());
    causes.into_iter().map(|cause| cause.first).collect()
}
