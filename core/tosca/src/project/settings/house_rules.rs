//! The rules that a team writes for itself under `house_rules`, and how they are read. `tela-checks` applies them.

use tela_text::{Severity, Span};
use tela_yaml::{Entry, Name, Node};

use super::Settings;
use super::reader::settings_error;
use crate::ast::Call;
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::Version;
use crate::types::{BUILT_IN_FUNCTIONS_2_0, ValueKinds, built_in_signature};

/// The keys that say what a rule demands. A rule needs at least one.
const DEMAND_KEYS: [&str; 5] = ["has_policy", "not_literal", "holds", "connected_to", "not_connected_to"];
const OTHER_KEYS: [&str; 4] = ["for", "via", "message", "severity"];

/// The functions that have a result only in a deployment, or only in a `validation` clause.
const UNAVAILABLE_FUNCTIONS: [&str; 6] = [
    "get_attribute",
    "get_artifact",
    "available_allocation",
    "node_index",
    "relationship_index",
    "value",
];

/// One entry under `house_rules`.
#[derive(Debug)]
pub struct HouseRule {
    /// The key of the entry, under which its problems are reported.
    pub id: Name,
    /// The YAML after the key.
    pub body: Node,
    /// The node type or relationship type under `for`. Without one, the rule is for every node.
    pub subject_type: Option<Name>,
    /// What each subject must meet. It is empty if the rule has a mistake, since half a rule could report wrongly.
    pub demands: Vec<Demand>,
    /// The relationship type under `via`. Only relationships of that type then count as connections.
    pub connection_type: Option<Name>,
    /// What its problems say.
    pub message: Option<Name>,
    /// The severity of its problems, unless `rules` gives it a level.
    pub severity: Severity,
}

/// One thing that a [`HouseRule`] demands of a node or a relationship.
#[derive(Debug)]
pub enum Demand {
    /// A policy of this type applies to the node.
    HasPolicy(Name),
    /// The value of this property is not written in the files.
    NotLiteral(Name),
    /// This condition of TOSCA 2.0 is true.
    Holds(Node),
    /// The node has a relationship to a node of this type.
    ConnectedTo(Name),
    /// The node has no relationship to a node of this type.
    NotConnectedTo(Name),
}

impl HouseRule {
    /// The span of the id and the body.
    pub fn span(&self) -> Span {
        self.id.span().to(self.body.span())
    }
}

impl Settings {
    pub(super) fn read_house_rules(&mut self, section: &Entry) {
        if section.value.as_map().is_none() && !section.value.is_null() {
            self.report_wrong_value(section, "a map from the id of a rule to what it demands");
        }
        for entry in section.value.entries() {
            let Some(id) = entry.key.name() else {
                let message = format!("the id of a rule cannot be {}", entry.key.describe());
                self.report(settings_error(entry.key.span(), message));
                continue;
            };
            let count_before = self.diagnostics.len();
            let mut rule = self.read_house_rule(id, entry);
            if self.diagnostics.len() > count_before {
                rule.demands.clear();
            } else {
                self.check_completeness(&mut rule);
            }
            self.house_rules.push(rule);
        }
    }

    fn read_house_rule(&mut self, id: Name, definition: &Entry) -> HouseRule {
        self.check_id(&id);
        if definition.value.as_map().is_none() {
            self.report_wrong_value(definition, "a map such as `{ for: DBMS, has_policy: Backup }`");
        }
        let mut rule = HouseRule {
            id,
            body: definition.value.clone(),
            subject_type: None,
            demands: Vec::new(),
            connection_type: None,
            message: None,
            severity: Severity::Error,
        };
        for entry in definition.value.entries() {
            self.read_house_rule_entry(&mut rule, entry);
        }
        rule
    }

    fn read_house_rule_entry(&mut self, rule: &mut HouseRule, entry: &Entry) {
        const TYPE_NAME: &str = "the name of a type";
        let demands = &mut rule.demands;
        match entry.key.text().unwrap_or_default() {
            "for" => rule.subject_type = self.read_name(entry, TYPE_NAME),
            "via" => rule.connection_type = self.read_name(entry, TYPE_NAME),
            "message" => rule.message = self.read_name(entry, "text"),
            "has_policy" => demands.extend(self.read_name(entry, TYPE_NAME).map(Demand::HasPolicy)),
            "connected_to" => demands.extend(self.read_name(entry, TYPE_NAME).map(Demand::ConnectedTo)),
            "not_connected_to" => demands.extend(self.read_name(entry, TYPE_NAME).map(Demand::NotConnectedTo)),
            "not_literal" => {
                let properties = self.read_strings(entry, "a list of properties");
                demands.extend(properties.into_iter().map(Demand::NotLiteral));
            }
            "holds" => {
                self.check_condition(entry);
                demands.push(Demand::Holds(entry.value.clone()));
            }
            "severity" => match entry.value.text() {
                Some("error") => rule.severity = Severity::Error,
                Some("warning") => rule.severity = Severity::Warning,
                _ => self.report_wrong_value(entry, "`warning` or `error`"),
            },
            key => {
                let error = settings_error(entry.key.span(), format!("a house rule has no key `{key}`"));
                self.report(error.suggest_among(key, DEMAND_KEYS.into_iter().chain(OTHER_KEYS)));
            }
        }
    }

    fn read_name(&mut self, entry: &Entry, expected: &str) -> Option<Name> {
        let name = entry.value.name();
        if name.is_none() {
            self.report_wrong_value(entry, expected);
        }
        name
    }

    /// An id has to fit into a `# tela: allow` comment, and must not be taken for one of Tela's own.
    fn check_id(&mut self, id: &Name) {
        let message = if Rule::from_id(id).is_some() {
            format!("`{id}` is the id of one of Tela's own rules")
        } else if id.is_empty() || !id.chars().all(Rule::is_id_character) {
            "the id of a rule can have only letters, digits, `-`, `_` and `.`".to_owned()
        } else {
            return;
        };
        self.report(settings_error(id.span(), message));
    }

    fn check_completeness(&mut self, rule: &mut HouseRule) {
        let is_about_connections =
            |demand: &Demand| matches!(demand, Demand::ConnectedTo(_) | Demand::NotConnectedTo(_));
        if rule.demands.is_empty() {
            let error = settings_error(rule.id.span(), format!("the rule `{}` demands nothing", rule.id));
            self.report(error.suggest_among("", DEMAND_KEYS));
        } else if let Some(connection_type) = &rule.connection_type
            && !rule.demands.iter().any(is_about_connections)
        {
            let message = "`via` needs `connected_to` or `not_connected_to`".to_owned();
            self.report(settings_error(connection_type.span(), message));
            rule.demands.clear();
        }
    }

    fn check_condition(&mut self, entry: &Entry) {
        let may_give_boolean = |call: Call| {
            let signature = built_in_signature(call.bare_name(), Version::V2_0);
            signature.is_none_or(|signature| [ValueKinds::BOOLEAN, ValueKinds::ANY].contains(&signature.result))
        };
        if !Call::from_node(&entry.value, Version::V2_0).is_some_and(may_give_boolean) {
            self.report_wrong_value(entry, "a condition of TOSCA 2.0, such as a call of `$equal`");
        }
        let calls = Call::all_in(&entry.value, Version::V2_0);
        self.diagnostics.extend(calls.iter().filter_map(mistake_in_call));
    }
}

fn mistake_in_call(call: &Call) -> Option<Diagnostic> {
    let name = &call.name;
    let error = |message: String| settings_error(name.span(), message);
    let Some(signature) = built_in_signature(call.bare_name(), Version::V2_0) else {
        let functions = BUILT_IN_FUNCTIONS_2_0.split(' ').map(|function| format!("${function}"));
        let functions = Vec::from_iter(functions);
        let unknown = error(format!("there is no built-in function `{name}`"));
        return Some(unknown.suggest_among(name, functions.iter().map(String::as_str)));
    };
    if UNAVAILABLE_FUNCTIONS.contains(&call.bare_name()) {
        Some(error(format!("`{name}` has no result while a design is checked")))
    } else if !signature.accepts_count(call.arguments.len()) {
        Some(error(format!("`{name}` takes {}", signature.describe_arity())))
    } else {
        None
    }
}
