//! Checks one value against its schema. Every rule that meets a value uses this.
//!
//! [`ValueChecker::check_value`] first checks the type of a value, and then its conditions. This file walks lists, maps
//! and values of data types, and hands the rest to its modules:
//!
//! - `literals` checks strings, numbers and scalars such as `10 GB`.
//! - `calls` checks the result type of a function.
//! - `properties` finds unknown and missing properties.
//! - `conditions` applies constraints and validation clauses.

mod calls;
mod conditions;
mod literals;
mod properties;

pub(crate) use properties::{PropertyOwner, check_assigned_properties, missing_property};
use tela_text::{Severity, Span};
use tela_tosca::ast::{AssignedValues, Call};
use tela_tosca::dialect::Quirk;
use tela_tosca::topology::{Evaluator, Owner, SemanticModel};
use tela_tosca::types::{Members, Primitive, Schema, ValueShape};
use tela_yaml::{Name, Node};

use crate::Report;

/// A list or a map with more entries than this is too large to underline.
const MAX_UNDERLINED_ENTRIES: usize = 2;

/// Checks values, and adds their problems to a report.
///
/// Its methods take the `name` that a value is given to, such as that of a property, and use it in their messages.
pub(crate) struct ValueChecker<'a> {
    pub model: SemanticModel<'a>,
    /// What `SELF` refers to in the values that are checked next.
    pub owner: Owner,
    /// Computes the results of functions, and remembers them from one value to the next.
    pub evaluator: Evaluator<'a>,
    pub report: &'a mut Report,
}

impl<'a> ValueChecker<'a> {
    pub fn new(model: SemanticModel<'a>, owner: Owner, report: &'a mut Report) -> Self {
        Self {
            model,
            owner,
            evaluator: Evaluator::new(model),
            report,
        }
    }

    /// Checks the type of a value and, if that is right, the conditions of its schema.
    pub fn check_value(&mut self, name: &Name, value: &Node, schema: &Schema) {
        let is_template_string = value
            .text()
            .is_some_and(|text| text.contains("{{") || text.contains("{%"));
        if is_template_string && self.dialect_has(value, Quirk::TemplateStrings) {
            return;
        }
        if !self.check_type(name, value, schema) {
            return;
        }

        let is_call = Call::from_node(value, self.model.version_at(value.span())).is_some();
        let has_conditions = self.model.types.clauses(schema).next().is_some() || !schema.replaced_clauses.is_empty();
        // A call is evaluated even if there is no condition to meet, since evaluation is what finds cycles.
        if is_call || has_conditions {
            self.evaluator.used_input_default = false;
            let result = self.evaluator.evaluate(value, schema, self.owner);
            self.check_conditions(name, value, &result, schema);
            if is_call {
                self.check_conditions_of_entries(name, value, &result, schema);
            }
        }
    }

    /// Checks the type of a value, and fully checks its entries. Returns whether nothing was reported.
    ///
    /// The conditions on the value as a whole are not applied.
    pub fn check_type(&mut self, name: &Name, value: &Node, schema: &Schema) -> bool {
        let types = self.model.types;
        let count_before = self.report.len();
        if let Some(call) = Call::from_node(value, self.model.version_at(value.span())) {
            self.check_call(name, value, &call, schema);
        } else if types.scope.is_script_call(value) {
            // A script may give a value of any type.
        } else if let Some(diagnostic) = calls::misspelt_function(self.model, value, types.shape(schema)) {
            self.report.push(diagnostic);
        } else {
            self.check_data(name, value, schema);
        }
        self.report.len() == count_before
    }

    /// Runs a check, and lowers all that it reports to warnings. This is for mistakes that deployed tools accept.
    pub fn with_errors_as_warnings(&mut self, check: impl FnOnce(&mut Self)) {
        let count_before = self.report.len();
        check(self);
        for diagnostic in &mut self.report[count_before..] {
            diagnostic.severity = Severity::Warning;
        }
    }

    /// Checks the type of a value that is not a call.
    fn check_data(&mut self, name: &Name, value: &Node, schema: &Schema) {
        match self.model.types.shape(schema) {
            ValueShape::Unknown => {}
            ValueShape::Primitive(primitive) => self.check_primitive(name, value, primitive),
            ValueShape::Scalar(units) => self.check_scalar(name, value, units, schema),
            ValueShape::List(entry_schema) if value.as_list().is_some() => {
                for item in value.items() {
                    self.check_value(name, item, entry_schema);
                }
            }
            ValueShape::Map {
                key: key_schema,
                entry: entry_schema,
            } if value.as_map().is_some() => {
                for entry in value.entries() {
                    self.check_value(name, &entry.key, key_schema);
                    let entry_name = entry.key.name().unwrap_or_else(|| name.clone());
                    self.check_value(&entry_name, &entry.value, entry_schema);
                }
            }
            ValueShape::Record(members) if value.as_map().is_some() => self.check_record(name, value, members),
            ValueShape::List(_) => self.report_wrong_primitive(name, value, Primitive::List),
            ValueShape::Map { .. } | ValueShape::Record(_) => self.report_wrong_primitive(name, value, Primitive::Map),
        }
    }

    /// Checks a value of a data type that has properties.
    fn check_record(&mut self, name: &Name, value: &Node, members: &Members) {
        let assigned: Vec<(Name, Node)> = value
            .entries()
            .iter()
            .filter_map(|entry| Some((entry.key.name()?, entry.value.clone())))
            .collect();
        let assigned = AssignedValues::from(assigned);

        if members.is_complete {
            // A default in a type may leave out required properties, which the templates then supply.
            let must_be_complete = self.owner != Owner::Type;
            let owner = must_be_complete.then(|| PropertyOwner::value(name, value));
            check_assigned_properties(self.model, members, &assigned, owner, self.report);
        }
        for (property_name, property_value) in &assigned {
            if let Some(property) = members.properties.get(property_name) {
                self.check_value(property_name, property_value, &property.schema);
            }
        }
    }

    /// Whether the dialect of the file that a value is in reads TOSCA in a certain way.
    fn dialect_has(&self, value: &Node, feature: Quirk) -> bool {
        self.model.types.scope.dialect(value.span().file).has(feature)
    }
}

/// Where to report a faulty value: at the value itself, or at its name if the value is empty or large.
fn span_of_value_or_name(name: &Name, value: &Node) -> Span {
    let is_large = value.items().len() + value.entries().len() > MAX_UNDERLINED_ENTRIES;
    if value.span().is_empty() || is_large {
        name.span()
    } else {
        value.span()
    }
}
