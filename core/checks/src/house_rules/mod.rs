//! Applies the rules that a project defines under `house_rules` in its `tela.yaml`.
//!
//! This file finds the subjects of each rule, and turns what breaks it into diagnostics. `policies`, `literals`,
//! `conditions` and `connections` each judge one kind of demand. `type_match` says which types a name in a rule means,
//! and `unknown_names` reports the names that mean nothing.
//!
//! These diagnostics are kept apart from those of [`rules`](crate::rules), which edits act on: a change of type removes
//! the values that have become errors, and must not remove one only because it breaks a house rule.

mod conditions;
mod connections;
mod literals;
mod policies;
#[cfg(test)]
mod tests;
mod type_match;
mod unknown_names;

use tela_text::Span;
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_tosca::project::{Demand, HouseRule};
use tela_tosca::topology::{NodeId, Owner, SemanticModel};
use type_match::TypeMatch;

/// What a house rule finds in one service.
#[derive(Debug, Default)]
pub struct RuleOutcome {
    /// How many nodes or relationships the rule is for.
    pub subject_count: usize,
    /// Each place that breaks the rule, with the node template that it belongs to.
    pub violations: Vec<(NodeId, Diagnostic)>,
    /// The nodes for which a demand depends on something that is not known before deployment.
    pub undecided: Vec<NodeId>,
    /// Warnings about the rule itself, in `tela.yaml`.
    pub mistakes: Vec<Diagnostic>,
}

/// A node template or a relationship that a rule is for.
#[derive(Clone, Copy)]
struct Subject<'a> {
    model: SemanticModel<'a>,
    owner: Owner,
    /// The node itself, or the source of the relationship.
    node: NodeId,
}

/// Whether a subject meets a demand.
enum Verdict {
    Met,
    Undecided,
    Broken(Vec<Violation>),
}

struct Violation {
    span: Span,
    /// What is wrong, in Tela's words.
    finding: String,
    related: Option<(Span, String)>,
}

/// Applies one rule to a service. Its diagnostics have the rule's own severity.
///
/// In an excerpt, this also covers the templates that are only read, since an edit of a policy or a group can make one of
/// those break a rule.
pub fn apply(model: SemanticModel, rule: &HouseRule) -> RuleOutcome {
    let mut outcome = RuleOutcome::default();
    if rule.demands.is_empty() {
        return outcome;
    }
    let subject_type = rule
        .subject_type
        .as_deref()
        .map(|name| TypeMatch::of_subject(model, name));
    let subjects = subjects_of(model, subject_type.as_ref());
    outcome.subject_count = subjects.len();
    outcome.mistakes = unknown_names::check(model, rule, subject_type.as_ref());

    for (position, demand) in rule.demands.iter().enumerate() {
        let verdicts = judge(model, rule, demand, &subjects, &mut outcome.mistakes);
        for (subject, verdict) in subjects.iter().zip(verdicts) {
            match verdict {
                Verdict::Met => {}
                Verdict::Undecided => outcome.undecided.push(subject.node),
                Verdict::Broken(violations) => {
                    let diagnostics = violations
                        .into_iter()
                        .map(|found| found.into_diagnostic(rule, position));
                    outcome
                        .violations
                        .extend(diagnostics.map(|found| (subject.node, found)));
                }
            }
        }
    }
    outcome
}

/// Leaves out the templates of which a part could not be read, since that part may meet the rule.
fn subjects_of<'a>(model: SemanticModel<'a>, subject_type: Option<&TypeMatch>) -> Vec<Subject<'a>> {
    let topology = model.topology;
    let mut subjects = Vec::new();
    for owner in topology.nodes_and_relationships() {
        let Some(node) = topology.owning_node(owner) else {
            continue;
        };
        let is_subject = match (subject_type, owner) {
            (None, _) => owner == Owner::Node(node),
            (Some(wanted), Owner::Relationship(id)) => wanted.includes(topology.relationship(id).members.type_id),
            (Some(wanted), _) => wanted.includes(topology[node].type_id),
        };
        if is_subject && !topology[node].template.assignments.is_incomplete {
            subjects.push(Subject { model, owner, node });
        }
    }
    subjects
}

/// One verdict for each subject.
fn judge(
    model: SemanticModel,
    rule: &HouseRule,
    demand: &Demand,
    subjects: &[Subject],
    mistakes: &mut Vec<Diagnostic>,
) -> Vec<Verdict> {
    let connections = |target_type: &str| connections::Connections {
        target_type: TypeMatch::new(model, TypeKind::Node, target_type),
        relationship_type: (rule.connection_type.as_deref())
            .map(|name| TypeMatch::new(model, TypeKind::Relationship, name)),
    };
    match demand {
        Demand::HasPolicy(policy_type) => policies::judge(model, policy_type, subjects),
        Demand::NotLiteral(property) => subjects
            .iter()
            .map(|subject| literals::judge(subject, property))
            .collect(),
        Demand::Holds(condition) => conditions::judge(model, condition, subjects, mistakes),
        Demand::ConnectedTo(target_type) => connections(target_type).judge_required(subjects),
        Demand::NotConnectedTo(target_type) => connections(target_type).judge_forbidden(subjects),
    }
}

impl Subject<'_> {
    /// The subject in words for a message.
    fn describe(&self) -> String {
        let node = self.model.topology.name(self.node);
        match self.owner {
            Owner::Relationship(id) => {
                let requirement = &self.model.topology.relationship(id).assignment.name;
                format!("the relationship `{requirement}` of `{node}`")
            }
            _ => format!("`{node}`"),
        }
    }

    /// Where a problem of the subject as a whole is reported.
    fn name_span(&self) -> Span {
        match self.owner {
            Owner::Relationship(id) => {
                self.span_or_node_name(self.model.topology.relationship(id).assignment.key.span())
            }
            _ => self.model.topology.name(self.node).span(),
        }
    }

    /// Whether a span is in the text of the node template, and not in a type or in another template that this one copies.
    fn contains(&self, span: Span) -> bool {
        self.model.topology.node_at(span) == Some(self.node)
    }

    fn span_or_node_name(&self, span: Span) -> Span {
        if self.contains(span) {
            span
        } else {
            self.model.topology.name(self.node).span()
        }
    }
}

impl Verdict {
    fn broken(span: Span, finding: String) -> Self {
        Self::Broken(vec![Violation::new(span, finding)])
    }
}

impl Violation {
    fn new(span: Span, finding: String) -> Self {
        Self {
            span,
            finding,
            related: None,
        }
    }

    /// The team's own words come first, and Tela's finding is then the help.
    fn into_diagnostic(self, rule: &HouseRule, demand_position: usize) -> Diagnostic {
        let diagnostic = match &rule.message {
            Some(message) => Diagnostic::error(Rule::HouseRule, self.span, message.trim()).help(self.finding),
            None => Diagnostic::error(Rule::HouseRule, self.span, self.finding),
        };
        Diagnostic {
            severity: rule.severity,
            related: Vec::from_iter(self.related),
            ..diagnostic.about(Topic::HouseRule(rule.id.to_string(), demand_position))
        }
    }
}
