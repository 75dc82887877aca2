//! Lowers or drops the diagnostics for what the tools of a file's dialect accept.
//!
//! The checks report every breach of the specification. The record of a dialect lists the breaches that its tools
//! accept, by rule and by the section of the file that they are in.

use tela_text::Severity;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::dialect::Treatment;
use tela_tosca::grammar::KeynameContent;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Node;

use crate::Report;

/// Whether the tools mean to accept what a diagnostic reports, so that [`apply`] drops it.
pub(crate) fn is_intended(model: SemanticModel, diagnostic: &Diagnostic) -> bool {
    treatment_by_tools(model, diagnostic) == Some(Treatment::Intended)
}

pub(crate) fn apply(model: SemanticModel, report: &mut Report) {
    report.retain_mut(|diagnostic| match treatment_by_tools(model, diagnostic) {
        Some(Treatment::Intended) => false,
        Some(Treatment::Overlooked) if diagnostic.severity == Severity::Error => {
            lower_to_warning(model, diagnostic);
            true
        }
        _ => true,
    });
}

/// How the tools of its file treat the mistake that a diagnostic reports. Returns `None` if they refuse it.
fn treatment_by_tools(model: SemanticModel, diagnostic: &Diagnostic) -> Option<Treatment> {
    let scope = &model.types.scope;
    let span = diagnostic.span;
    let is_in_trial_values = scope.trial.as_ref().is_some_and(|file| file.id == span.file);
    if is_in_trial_values || !model.language_at(span).has_dialects {
        return None;
    }

    let document = scope.file(span.file).document();
    let steps = document.root.as_ref()?.steps_around(span);
    let keys = steps.into_iter().map(|(key, _)| key.and_then(Node::text));
    document
        .dialect
        .treatment(diagnostic.rule, &KeynameContent::sections_along(keys))
}

fn lower_to_warning(model: SemanticModel, diagnostic: &mut Diagnostic) {
    diagnostic.severity = Severity::Warning;
    let dialect = model.types.scope.dialect(diagnostic.span.file);
    if diagnostic.help.is_none() && !dialect.is_standard() {
        diagnostic.help = Some(format!("{} lets this pass, but other tools may not", dialect.label));
    }
}
