//! Applies the conditions of a schema to a value: the constraints of 1.x and the validation clauses of 2.0.

use tela_tosca::ast::Clause;
use tela_tosca::diagnostic::{Diagnostic, Rule, closest};
use tela_tosca::types::{ConstValue, Schema, Types};
use tela_yaml::{Name, Node, ScalarKind};

use super::{ValueChecker, span_of_value_or_name};
use crate::messages::short_yaml;

impl ValueChecker<'_> {
    /// Reports the first condition that a value breaks. `written` is its YAML, and `result` is what that evaluates to.
    pub(super) fn check_conditions(&mut self, name: &Name, written: &Node, result: &ConstValue, schema: &Schema) {
        let types = self.model.types;
        let mut is_broken =
            |clause: &&Clause| self.evaluator.satisfies(clause, result, schema, self.owner) == Some(false);

        let diagnostic = if let Some(clause) = types.clauses(schema).find(&mut is_broken) {
            let error = broken_condition(types, name, written, result, clause);
            if self.evaluator.used_input_default {
                error
                    .help("the value comes from the default of an input")
                    .warning_if(true)
            } else {
                error.suggest(closest_valid_value(types, written, result, schema))
            }
        } else if let Some(clause) = schema.replaced_clauses.iter().find(is_broken) {
            broken_condition(types, name, written, result, clause)
                .help("tools drop this inherited condition, since the definition is written anew")
                .warning_if(true)
        } else {
            return;
        };
        self.report.push(diagnostic);
    }

    /// Reports the first entry of a computed list or map that breaks a condition of its `entry_schema`.
    ///
    /// It does nothing if only the data type of the entries has conditions, as those apply where the entries are written.
    pub(super) fn check_conditions_of_entries(
        &mut self,
        name: &Name,
        call: &Node,
        result: &ConstValue,
        schema: &Schema,
    ) {
        let Some(entry_schema) = &schema.entry else { return };
        if entry_schema.clauses.is_empty() {
            return;
        }

        let count_before = self.report.len();
        for entry in result.entries().unwrap_or_default() {
            let entry = self.model.types.apply_schema(entry.clone(), entry_schema);
            self.check_conditions(name, call, &entry, entry_schema);
            if let Some(mut diagnostic) = self.report.split_off(count_before).pop() {
                diagnostic.message = format!("an entry of {}", diagnostic.message);
                self.report
                    .push(diagnostic.warning_if_lenient(self.model.language_at(call.span())));
                return;
            }
        }
    }
}

fn broken_condition(types: &Types, name: &Name, written: &Node, result: &ConstValue, clause: &Clause) -> Diagnostic {
    let message = match (short_yaml(result), clause.in_words()) {
        (Some(yaml), _) => format!("`{name}` is {yaml}, {}", clause.describe_breach()),
        (None, Some(words)) => format!("`{name}` must {words}"),
        (None, None) => format!("`{name}` breaks `{clause}`"),
    };
    let diagnostic = Diagnostic::error(Rule::ValueConstraint, span_of_value_or_name(name, written), message);
    if types.scope.file(clause.span().file).is_builtin() {
        diagnostic
    } else {
        diagnostic.related(clause.span(), "the condition is here")
    }
}

/// The valid value that a string is most likely a misspelling of, if the schema lists its valid values.
fn closest_valid_value<'a>(
    types: &'a Types,
    written: &Node,
    result: &ConstValue,
    schema: &'a Schema,
) -> Option<&'a str> {
    let text = written.text()?;
    if result.text() != Some(text) {
        return None;
    }
    let valid_values = types.valid_values(schema)?.iter();
    let valid_strings = valid_values.filter(|choice| choice.is(ScalarKind::String));
    closest(text, valid_strings.filter_map(Node::text))
}
