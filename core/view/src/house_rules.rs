//! Describes the house rules of a project for their form, each with the nodes of a service that break it.

use serde::{Deserialize, Serialize};
use tela_checks::allow_comments::AllowComments;
use tela_rewrite::edit::settings::HouseRuleText;
use tela_text::Severity;
use tela_text::collections::IndexSet;
use tela_tosca::ast::TypeKind;
use tela_tosca::project::{HouseRule, RuleLevel, Settings};
use tela_tosca::topology::{NodeId, SemanticModel};

/// The key, the label and the hint of each field, with the kinds of type that it names.
const FIELDS: [(&str, &str, &str, &[TypeKind]); 9] = [
    ("for", "For", "any node", &[TypeKind::Node, TypeKind::Relationship]),
    ("has_policy", "Has a policy", "a policy type", &[TypeKind::Policy]),
    (
        "not_literal",
        "Not written in files",
        "properties, with commas between them",
        &[],
    ),
    (
        "holds",
        "Meets",
        "YAML: $less_than: [$get_property: [SELF, port], 1024]",
        &[],
    ),
    ("connected_to", "Connected to", "a node type", &[TypeKind::Node]),
    ("not_connected_to", "Not connected to", "a node type", &[TypeKind::Node]),
    ("via", "Connections by", "any relationship", &[TypeKind::Relationship]),
    ("message", "Message", "what its problems say", &[]),
    ("severity", "Severity", "error", &[]),
];

/// The house rules that apply to a service.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HouseRules {
    /// The fields of a rule, in the order of [`HouseRuleText::values`].
    pub fields: Vec<HouseRuleField>,
    /// The rules, in the order of the file.
    pub rules: Vec<HouseRuleReport>,
}

/// One text box in the form of a rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HouseRuleField {
    /// The key in `tela.yaml`.
    pub key: String,
    /// What the form calls it.
    pub label: String,
    /// What the box shows while it is empty.
    pub hint: String,
    /// The texts that the box offers.
    pub suggestions: Vec<String>,
}

/// One rule, with what it finds in a service. The lists have the names of node templates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HouseRuleReport {
    /// The rule as it is written.
    pub text: HouseRuleText,
    /// The severity of its problems. It is `None` if the rule is turned off.
    pub severity: Option<Severity>,
    /// How many nodes or relationships it is for.
    pub subject_count: usize,
    /// The nodes that break it.
    pub breaking: Vec<String>,
    /// The nodes that break it where a comment allows that.
    pub excused: Vec<String>,
    /// The nodes for which it depends on something that is not known before deployment.
    pub undecided: Vec<String>,
    /// What is wrong with the rule itself.
    pub mistakes: Vec<String>,
}

/// The house rules of the entry file's settings.
pub fn house_rules(model: SemanticModel) -> HouseRules {
    let settings = model.types.scope.project.settings(&model.entry().path);
    let field = |(key, label, hint, kinds): (&str, &str, &str, &[TypeKind])| {
        let type_names = kinds.iter().flat_map(|&kind| model.visible_types(kind).into_values());
        let severities = ["error", "warning"].into_iter().filter(|_| key == "severity");
        HouseRuleField {
            key: key.to_owned(),
            label: label.to_owned(),
            hint: hint.to_owned(),
            suggestions: type_names.chain(severities.map(str::to_owned)).collect(),
        }
    };
    HouseRules {
        fields: FIELDS.map(field).into(),
        rules: settings
            .house_rules
            .iter()
            .map(|rule| report(model, settings, rule))
            .collect(),
    }
}

fn report(model: SemanticModel, settings: &Settings, rule: &HouseRule) -> HouseRuleReport {
    let outcome = tela_checks::house_rules::apply(model, rule);
    let mut comments = AllowComments::new(model);
    let (excused, breaking): (Vec<_>, Vec<_>) = outcome
        .violations
        .iter()
        .partition(|(_, violation)| comments.excuse(violation));
    let mistakes = settings.diagnostics.iter().chain(&outcome.mistakes);
    let mistakes: IndexSet<&String> = mistakes
        .filter(|mistake| rule.span().contains(mistake.span))
        .map(|mistake| &mistake.message)
        .collect();
    HouseRuleReport {
        text: HouseRuleText::of(rule, FIELDS.map(|(key, ..)| key)),
        severity: match settings.house_rule_level(rule) {
            RuleLevel::On(severity) => Some(severity),
            RuleLevel::Off => None,
        },
        subject_count: outcome.subject_count,
        breaking: distinct_names(model, breaking.iter().map(|(node, _)| *node)),
        excused: distinct_names(model, excused.iter().map(|(node, _)| *node)),
        undecided: distinct_names(model, outcome.undecided),
        mistakes: mistakes.into_iter().cloned().collect(),
    }
}

fn distinct_names(model: SemanticModel, nodes: impl IntoIterator<Item = NodeId>) -> Vec<String> {
    let distinct = IndexSet::from_iter(nodes);
    distinct
        .into_iter()
        .map(|node| model.topology.name(node).to_string())
        .collect()
}
