//! Turns a diagnostic into a problem, which has lines and columns in place of spans, and a fix that can be sent back.

use serde::{Deserialize, Serialize};
use tela_checks::findings;
use tela_checks::summary::DiagnosticGroup;
use tela_rewrite::edit::{Fix, Subject};
use tela_text::{Region, Severity};
use tela_tosca::diagnostic::{Diagnostic, DiagnosticId, Rule, Topic};
use tela_tosca::topology::SemanticModel;

use crate::subjects::subject_at;

/// One mistake, as the designer lists it and the command prints it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem {
    /// The diagnostic that it reports. A field of a form that shows the same diagnostic has the same id.
    pub id: DiagnosticId,
    /// The id of the rule, as in `docs/rules.md`.
    pub rule: String,
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// The narrowest text at fault or, for something missing, the name of its owner.
    pub region: Region,
    /// What is wrong. Names are in backticks.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Other places that help to explain it, each with a label.
    pub related: Vec<(Region, String)>,
    /// The other places that have the same problem from the same cause.
    pub repeats: Vec<Region>,
    /// The type, or the part of the service, that contains it.
    pub subject: Option<Subject>,
    /// What it is about, if the region does not tell, such as which property is missing.
    pub topic: Option<Topic>,
    /// Its quick fix, which is applied with [`Edit::Fix`](tela_rewrite::edit::Edit::Fix).
    pub fix: Option<Fix>,
    /// Whether it goes away if the settings turn its rule off, or if a comment excuses its place.
    pub can_turn_off: bool,
}

impl Problem {
    /// A key that is equal when the checks of several services report the same problem, so that it is listed once.
    ///
    /// Each service puts the warning about a library at its own import, so the key has the place in the library instead.
    pub fn identity(&self) -> (Region, String) {
        let region = match self.related.first() {
            Some((in_library, _)) if self.rule == Rule::Library.id() => in_library,
            _ => &self.region,
        };
        (region.clone(), self.message.clone())
    }
}

/// The problem for a single diagnostic.
pub fn problem(model: SemanticModel, diagnostic: &Diagnostic) -> Problem {
    let related = diagnostic.related.iter();
    Problem {
        id: diagnostic.id(),
        rule: diagnostic.rule_id().to_owned(),
        severity: diagnostic.severity,
        region: model.region(diagnostic.span),
        message: diagnostic.message.clone(),
        help: diagnostic.help.clone(),
        related: related
            .map(|(span, label)| (model.region(*span), label.clone()))
            .collect(),
        repeats: Vec::new(),
        subject: subject_at(model, diagnostic.span),
        topic: diagnostic.topic.clone(),
        fix: Fix::of(model, diagnostic),
        can_turn_off: findings::is_adjustable(model, diagnostic),
    }
}

/// One problem for a group of diagnostics that have the same cause. Its fix also covers the repeats in the same file.
pub fn problem_of_group(model: SemanticModel, group: &DiagnosticGroup) -> Problem {
    Problem {
        repeats: group.repeats.iter().map(|repeat| model.region(repeat.span)).collect(),
        fix: Fix::of_cause(model, group),
        ..problem(model, &group.first)
    }
}
