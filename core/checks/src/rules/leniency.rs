//! Lowers or drops the diagnostics for what the tools of a file's dialect let pass.

use tela_text::Severity;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::dialect::Treatment;
use tela_tosca::grammar::Holds;
use tela_yaml::Node;

use super::{Report, SemanticModel};

pub(super) fn apply(model: SemanticModel, report: &mut Report) {
    report.retain_mut(|diagnostic| match treatment(model, diagnostic) {
        Some(Treatment::Intended) => false,
        Some(Treatment::Overlooked) if diagnostic.severity == Severity::Error => {
            diagnostic.severity = Severity::Warning;
            let dialect = model.types.scope.dialect(diagnostic.span.file);
            if diagnostic.help.is_none() && !dialect.is_standard() {
                diagnostic.help = Some(format!("{} lets this pass, but other tools may not", dialect.label));
            }
            true
        }
        _ => true,
    });
}

fn treatment(model: SemanticModel, diagnostic: &Diagnostic) -> Option<Treatment> {
    let scope = &model.types.scope;
    let is_trial = scope
        .trial
        .as_ref()
        .is_some_and(|trial| trial.id == diagnostic.span.file);
    let document = scope.file(diagnostic.span.file).document();
    let root = document
        .root
        .as_ref()
        .filter(|_| document.version.language().has_dialects && !is_trial)?;
    let keys = root
        .steps_around(diagnostic.span)
        .into_iter()
        .map(|(key, _)| key.and_then(Node::text));
    document
        .dialect
        .treatment(diagnostic.rule, &Holds::sections_along(keys))
}
