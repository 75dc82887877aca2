//! A diagnostic with its places worked out.

use serde::{Deserialize, Serialize};
use tela_checks::findings;
use tela_checks::summary::Cause;
use tela_rewrite::edit::{Fix, NameKind, Subject};
use tela_text::{Region, Severity, Span};
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_tosca::topology::{Relationship, SemanticModel};

/// One mistake.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem {
    /// The id of the rule, as in `docs/rules.md`.
    pub rule: String,
    /// How serious it is.
    pub severity: Severity,
    /// The narrowest text at fault or, for something missing, the name of its owner.
    pub region: Region,
    /// What is wrong. Names are in backticks.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Other places that bear on it, each with a label.
    pub related: Vec<(Region, String)>,
    /// The other places at which the same cause shows.
    pub repeats: Vec<Region>,
    /// The type, or the part of the service, that it is in.
    pub subject: Option<Subject>,
    /// What it is about, where the region does not tell.
    pub topic: Option<Topic>,
    /// What would mend it, for [`Edit::Fix`](tela_rewrite::edit::Edit::Fix).
    pub fix: Option<Fix>,
    /// Whether it goes away if the settings turn its rule off.
    pub can_turn_off: bool,
}

impl Problem {
    /// What is the same when the checks of several services report one problem. Each of them puts the warning on a
    /// library at its own import.
    pub fn identity(&self) -> (Region, String) {
        let in_library = self
            .related
            .first()
            .filter(|_| self.rule == Rule::Library.id())
            .map(|(region, _)| region);
        (in_library.unwrap_or(&self.region).clone(), self.message.clone())
    }
}

pub fn problem(model: SemanticModel, diagnostic: &Diagnostic) -> Problem {
    let region = |span: Span| model.types.scope.file(span.file).region(span);
    Problem {
        rule: diagnostic.rule.id().to_owned(),
        severity: diagnostic.severity,
        region: region(diagnostic.span),
        message: diagnostic.message.clone(),
        help: diagnostic.help.clone(),
        related: diagnostic
            .related
            .iter()
            .map(|(span, label)| (region(*span), label.clone()))
            .collect(),
        repeats: Vec::new(),
        subject: subject_at(model, diagnostic.span),
        topic: diagnostic.topic.clone(),
        fix: Fix::of(model, diagnostic),
        can_turn_off: findings::is_adjustable(model, diagnostic),
    }
}

pub fn problem_of_cause(model: SemanticModel, cause: &Cause) -> Problem {
    let repeats = cause
        .repeats
        .iter()
        .map(|diagnostic| model.region(diagnostic.span))
        .collect();
    Problem {
        repeats,
        fix: Fix::of_cause(model, cause),
        ..problem(model, &cause.first)
    }
}

/// A type goes by its own name, which holds in the file that the span is in.
pub(super) fn subject_at(model: SemanticModel, span: Span) -> Option<Subject> {
    let topology = model.topology;
    if model
        .types
        .scope
        .trial
        .as_ref()
        .is_some_and(|trial| trial.id == span.file)
    {
        return Some(Subject::Service);
    }
    if let Some(definition) = model
        .types
        .scope
        .type_around(span)
        .map(|id| model.types.scope.definition(id))
    {
        return Some(Subject::Type(definition.kind, definition.name.to_string()));
    }
    if let Some(id) = topology.node_at(span) {
        let source = topology.name(id).to_string();
        let is_drawn_at = |relationship: &Relationship| {
            relationship.assignment.item.span().contains(span) && relationship.target.node().is_some()
        };
        return Some(
            match topology
                .relationships_of(id)
                .find(|relationship| is_drawn_at(relationship))
            {
                Some(relationship) => Subject::Relationship {
                    source,
                    position: relationship.position,
                },
                None => Subject::Node(source),
            },
        );
    }
    for kind in [NameKind::Group, NameKind::Policy] {
        if let Some(grouping) = kind
            .groupings(&topology.service)
            .iter()
            .find(|grouping| grouping.span().contains(span))
        {
            return Some(kind.subject(&grouping.name));
        }
    }
    if topology
        .service
        .substitution_mappings
        .as_ref()
        .is_some_and(|mappings| mappings.span.contains(span))
    {
        return Some(Subject::Boundary);
    }
    let service = model.entry().document().service_node()?;
    ["inputs", "outputs"]
        .iter()
        .filter_map(|keyname| service.get(keyname))
        .any(|section| section.span().contains(span))
        .then_some(Subject::Service)
}

/// The diagnostics that lie within a span. They are sorted by place.
pub(super) fn within(diagnostics: &[Diagnostic], span: Span) -> impl Iterator<Item = &Diagnostic> {
    let start = |span: Span| (span.file, span.start());
    let first = diagnostics.partition_point(|diagnostic| start(diagnostic.span) < start(span));
    let following = diagnostics[first..]
        .iter()
        .take_while(move |diagnostic| start(diagnostic.span) <= (span.file, span.end()));
    following.filter(move |diagnostic| span.contains(diagnostic.span))
}
