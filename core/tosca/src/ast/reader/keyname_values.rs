//! Checks the value of a known keyname: first its shape, and then whether it is among the allowed words or numbers.

use tela_yaml::{Entry, Name, Node, ScalarKind};

use super::Reader;
use crate::ast::{Call, ComputedKeyname, one_or_many};
use crate::diagnostic::{Diagnostic, Rule, SuggestedFix};
use crate::dialect::Quirk;
use crate::grammar::{Keyname, KeynameShape, Section, sections};

/// The values of `status` (1.3 section 3.6.10.3).
const STATUSES: [&str; 4] = ["supported", "unsupported", "experimental", "deprecated"];

/// The directives of a capability assignment and of a requirement assignment (2.0 sections 8.3 and 8.5.2).
const SCOPE_DIRECTIVES: [&str; 2] = ["internal", "external"];

impl Reader {
    /// Reports a value that does not have the shape of its keyname. Returns whether the value can be used.
    pub(super) fn check_shape(&mut self, keyname: &Keyname, entry: &Entry) -> bool {
        let Keyname { name, shape, .. } = *keyname;
        let Entry { key, value } = entry;
        if keyname.since > self.version && !self.declares_dialect {
            let message = format!(
                "`{name}` came with TOSCA {}, but this file is {}",
                keyname.since.number(),
                self.version.number()
            );
            self.report_nonstandard(key.span(), message);
        }

        // A computed value is unknown until deployment, and so is all that depends on it. Nothing depends on a
        // description.
        if ComputedKeyname::of(name, value, self.version).is_some() {
            return name == "description";
        }
        if shape == KeynameShape::Any {
            return true;
        }
        if value.is_null() {
            let message = format!("`{name}` is empty, but must be {}", shape.noun());
            if shape == KeynameShape::Text && name != "description" {
                self.report(Diagnostic::error(Rule::WrongShape, key.span(), message));
            } else {
                self.report_nonstandard(key.span(), message);
            }
            return false;
        }
        if self.check_special_notation(keyname, entry) || has_shape(value, shape) {
            return true;
        }

        let culprit = if value.scalar().is_some() { value } else { key };
        let message = format!("`{name}` must be {}, but is {}", shape.noun(), value.describe());
        self.report(Diagnostic::error(Rule::WrongShape, culprit.span(), message));
        false
    }

    /// Checks the notations that can be read even if they are not quite right. Returns whether the value is in one.
    fn check_special_notation(&mut self, keyname: &Keyname, Entry { key, value }: &Entry) -> bool {
        let name = keyname.name;
        let is_list = value.as_list().is_some();
        let is_map = value.as_map().is_some();
        match keyname.shape {
            KeynameShape::Text if value.text().is_some() && !value.is(ScalarKind::String) => {
                let message = format!("`{name}` must be a string, so put this in quotes");
                self.report_nonstandard(value.span(), message);
            }
            KeynameShape::Boolean
                if value.boolean().is_none() && !self.version.is_2() && value.lax_boolean().is_some() =>
            {
                let message = format!("`{name}` must be `true` or `false`, though tools also take `yes` and `no`");
                let diagnostic = Diagnostic::warning(Rule::LooseGrammar, value.span(), message);
                self.report(diagnostic.with_fix(boolean_notation_fix(value)));
            }
            KeynameShape::Map if is_list && name == "artifacts" && self.dialect.has(Quirk::ArtifactsInList) => {}
            KeynameShape::Map if is_list && name == "requirements" => {
                let message = format!("`{name}` must be a map here, with no dash before its entries");
                self.report_nonstandard(key.span(), message);
            }
            KeynameShape::Map if name == "metadata" && !self.version.is_2() => self.check_metadata_is_strings(value),
            KeynameShape::List if !is_list && name == "activities" && self.dialect.has(Quirk::LoneActivity) => {}
            KeynameShape::List if is_map && matches!(name, "policies" | "properties" | "capabilities") => {
                let message = format!("`{name}` must be a list here, with a dash before each entry");
                self.report_nonstandard(key.span(), message);
            }
            KeynameShape::Names if is_list => {
                for item in value.items().iter().filter(|item| item.text().is_none()) {
                    self.report_wrong_shape(item, &format!("an item of `{name}`"), "a name");
                }
            }
            _ => return false,
        }
        true
    }

    fn check_metadata_is_strings(&mut self, metadata: &Node) {
        const MESSAGE: &str = "in TOSCA 1.x, `metadata` is a map of strings";
        if metadata.as_map().is_none() {
            self.report_nonstandard(metadata.span(), MESSAGE);
        }
        for Entry { key, value } in metadata.entries() {
            let is_template_metadata = key.text().is_some_and(|key| key.starts_with("template_"));
            if value.scalar().is_none() && !is_template_metadata {
                self.report_nonstandard(key.span(), MESSAGE);
            }
        }
    }

    /// Checks a value of the right shape against the words or numbers that its keyname allows.
    ///
    /// Most processors ignore these values, so a wrong word or number is only a warning.
    pub(super) fn check_allowed_value(&mut self, section: &Section, keyname: &str, value: &Node) {
        match keyname {
            "status" => {
                if let Some(status) = value.name() {
                    self.check_status(&status);
                }
            }
            "directives" if *section != sections::NODE_TEMPLATE => {
                for directive in value.items().iter().filter_map(Node::name) {
                    self.check_scope_directive(section, &directive);
                }
            }
            "timeout"
                if value.integer().is_none_or(i64::is_negative) && Call::from_node(value, self.version).is_none() =>
            {
                let message = format!(
                    "`timeout` takes a whole number of seconds, but this is {}",
                    value.describe()
                );
                self.report(Diagnostic::warning(Rule::ValueType, value.span(), message));
            }
            "on_success" | "on_failure" => {
                for step in one_or_many(value).iter().filter(|step| step.scalar().is_none()) {
                    let message = format!("`{keyname}` lists the names of steps, but this is {}", step.describe());
                    self.report_nonstandard(step.span(), message);
                }
            }
            _ => {}
        }
    }

    fn check_status(&mut self, status: &Name) {
        if !STATUSES.contains(&status.as_str()) {
            let message = format!("`{status}` is not a status");
            let diagnostic = Diagnostic::warning(Rule::ValueConstraint, status.span(), message);
            self.report(diagnostic.suggest_among(status, STATUSES));
        }
    }

    fn check_scope_directive(&mut self, section: &Section, directive: &Name) {
        if !SCOPE_DIRECTIVES.contains(&directive.as_str()) {
            let message = format!("`{directive}` is not a directive of {}", section.noun);
            let diagnostic = Diagnostic::warning(Rule::UnknownDirective, directive.span(), message);
            self.report(diagnostic.suggest_among(directive, SCOPE_DIRECTIVES));
        }
    }
}

/// The fix that turns a boolean of YAML 1.1, such as `yes`, into `true` or `false`. Returns `None` for other values.
pub fn boolean_notation_fix(value: &Node) -> Option<SuggestedFix> {
    let word = value.lax_boolean()?.to_string();
    Some(SuggestedFix::set_value(format!("Change to `{word}`"), Some(value.span()), &[], word).safe())
}

pub(super) fn has_shape(node: &Node, shape: KeynameShape) -> bool {
    match shape {
        KeynameShape::Text => node.text().is_some(),
        KeynameShape::Boolean => node.boolean().is_some(),
        KeynameShape::Map => node.as_map().is_some(),
        KeynameShape::List | KeynameShape::Names => node.as_list().is_some(),
        KeynameShape::Any => true,
    }
}
