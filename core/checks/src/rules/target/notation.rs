//! Something is written in a notation that the target does not read. Each fix writes the same in another way.

use tela_tosca::grammar::sections::{
    CAPABILITY_DEFINITION, OPERATION_ASSIGNMENT, OPERATION_DEFINITION, PARAMETER, RELATIONSHIP_DEFINITION,
    REQUIREMENT_DEFINITION, SCHEMA, SUBSTITUTION_MAPPINGS, TRIGGER,
};
use tela_tosca::orchestrator::Limit;
use tela_yaml::{Entry, Node, Path, ScalarKind, Value};

use super::written::WrittenSection;
use super::{TargetChecker, adaptation, respelling};

impl TargetChecker<'_> {
    pub(super) fn check_notation(&mut self, written: &WrittenSection) {
        if self.target.long_notation_only.contains(&written.section) {
            self.check_long_notation(written);
        }
        if self.target.has(Limit::TextMetadata) {
            self.check_metadata(written);
        }

        if self.target.has(Limit::ConstraintConditions) && written.section == &TRIGGER {
            self.check_condition(written);
        }
        if self.target.has(Limit::NoSubstitutionFilter) && written.section == &SUBSTITUTION_MAPPINGS {
            self.check_substitution_filter(written);
        }
        if self.target.has(Limit::IgnoresFalseDefaults) && written.path.0.first() == Some(&"data_types".into()) {
            self.check_false_default(written);
        }

        let is_operation = [&OPERATION_DEFINITION, &OPERATION_ASSIGNMENT].contains(&written.section);
        if self.target.has(Limit::StrictKeynames) && is_operation && written.body.is_null() {
            let fix = respelling("Write `{}`", written.path.clone(), Value::map([]).in_flow());
            self.report.push(
                self.refusal(written.key.span(), "does not read an operation without a value")
                    .with_fix(fix),
            );
        }

        if self.target.has(Limit::RelationshipTemplates)
            && written.section == &RELATIONSHIP_DEFINITION
            && written.body.as_map().is_some()
        {
            let only_type = written.body.get("type").filter(|_| written.body.entries().len() == 1);
            let fix = only_type.map(|name| respelling("Write only the type", written.path.clone(), Value::of(name)));
            let refusal = self.refusal(
                written.key.span(),
                "only reads the name of a type as the `relationship` of a requirement",
            );
            self.report.push(refusal.with_fix(fix));
        }
    }

    fn check_long_notation(&mut self, written: &WrittenSection) {
        let WrittenSection {
            section,
            key,
            body,
            path,
        } = written;
        let definition = self.property_at(written).map(|property| &property.definition);
        let is_short = definition.map_or(body.as_map().is_none(), |definition| definition.is_short);
        if !is_short || definition.is_some_and(|definition| definition.mapping.is_some()) {
            return;
        }

        let title = "Write it in the long notation";
        let under = |keyname: &str| respelling(title, path.clone(), Value::map([(keyname, Value::of(body))]));
        let fix = if [&SCHEMA, &CAPABILITY_DEFINITION].contains(section) {
            Some(under("type"))
        } else if *section == &REQUIREMENT_DEFINITION {
            Some(under("capability"))
        } else if *section == &PARAMETER {
            Some(under("value"))
        } else {
            // These tools have no fixed value for a property. A default gives each template the same value.
            self.inherited_type_name(written).map(|type_name| {
                let long = Value::map([("type", Value::text(type_name)), ("default", Value::of(body))]);
                adaptation(title, vec![(path.clone(), Some(long))])
            })
        };
        let refusal = self.refusal(
            key.span(),
            format!("does not read the short notation of {}", section.noun),
        );
        self.report.push(refusal.with_fix(fix));
    }

    fn check_condition(&mut self, trigger: &WrittenSection) {
        if let Some(condition) = trigger
            .body
            .entry("condition")
            .filter(|entry| !entry.value.items().is_empty())
        {
            let extended = Value::map([("constraint", Value::of(&condition.value))]);
            let fix = respelling("Move them under `constraint`", trigger.path.join("condition"), extended);
            let refusal = self.refusal(
                condition.key.span(),
                "only finds the clauses of a condition under `constraint`",
            );
            self.report.push(refusal.with_fix(fix));
        }
    }

    fn check_substitution_filter(&mut self, mappings: &WrittenSection) {
        let Some(filter) = mappings.body.entry("substitution_filter") else {
            return;
        };
        let as_constant_mapping = |clause: &Entry| {
            let constraint = if let [only] = clause.value.items() {
                only
            } else {
                &clause.value
            };
            let path = mappings.path.join("properties").join(clause.key.text()?);
            Some((path, Some(Value::of(constraint.get("equal")?))))
        };
        let clauses = filter
            .value
            .get("properties")
            .filter(|_| filter.value.entries().len() == 1);
        let changes: Option<Vec<_>> = clauses.and_then(|clauses| {
            clauses
                .items()
                .iter()
                .flat_map(Node::entries)
                .map(as_constant_mapping)
                .collect()
        });
        let fix = changes.map(|mut changes| {
            changes.push((mappings.path.join("substitution_filter"), None));
            adaptation("Map the properties to constants instead", changes)
        });
        self.report.push(
            self.refusal(filter.key.span(), "does not read a substitution filter")
                .with_fix(fix),
        );
    }

    /// This is a warning, since the target only refuses a value that leaves the property out.
    fn check_false_default(&mut self, written: &WrittenSection) {
        let is_false =
            |default: &&Node| default.boolean() == Some(false) || matches!(default.text(), Some("" | "0" | "0.0"));
        let required = self.property_at(written).filter(|property| property.is_required);
        if let Some(default) = required
            .and_then(|property| property.definition.default.as_ref())
            .filter(is_false)
        {
            let changes = vec![(written.path.join("required"), Some(Value::literal(false)))];
            let refusal = self
                .refusal(default.span(), "overlooks this default, and asks for a value")
                .warning_if(true);
            self.report
                .push(refusal.with_fix(adaptation("Make the property optional", changes)));
        }
    }

    fn check_metadata(&mut self, written: &WrittenSection) {
        for keyname in ["version", "artifact_version"] {
            if let Some(version) = written.body.get(keyname) {
                self.require_string(version, written.path.join(keyname));
            }
        }
        for entry in written.body.get("metadata").map(Node::entries).unwrap_or_default() {
            let name = entry.key.text().unwrap_or_default();
            self.require_string(&entry.value, written.path.join("metadata").join(name));
        }
    }

    fn require_string(&mut self, value: &Node, path: Path) {
        if !value.is(ScalarKind::String) {
            let text = value
                .scalar()
                .map_or_else(|| Value::of(value).to_string(), |(text, _)| text.to_owned());
            let refusal = self.refusal(
                value.span(),
                format!("needs a string here, and this is {}", value.describe()),
            );
            self.report
                .push(refusal.with_fix(respelling("Put it in quotes", path, Value::Text(text))));
        }
    }
}
