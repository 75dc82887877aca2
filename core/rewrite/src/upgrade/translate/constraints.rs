//! Translates constraints (1.3 section 3.6.3) to the boolean expressions of 2.0.
//!
//! ```yaml
//! # 1.x                        # 2.0
//! constraints:                 validation:
//!   - in_range: [1, 10]          $and:
//!                                  - $greater_or_equal: [$value, 1]
//!                                  - $less_or_equal: [$value, 10]
//! ```

use tela_tosca::ast::Clause;
use tela_tosca::ast::condition::{call, comparison};
use tela_tosca::topology::Owner;
use tela_tosca::types::{Primitive, Schema, ValueShape};
use tela_yaml::{Node, Value};

use super::{EntryAction, Translator};

/// The value that a constraint tests.
#[derive(Clone, Copy)]
pub(super) struct TestedValue<'a> {
    /// The 2.0 expression that gives the value, such as `$value` or a call of `$get_property`.
    pub expression: &'a Value,
    pub schema: &'a Schema,
    /// What `SELF` means in the operand of the constraint.
    pub owner: Owner,
}

impl Translator<'_> {
    /// Translates the constraints of a definition ahead of the walk, which does not know their schema.
    pub(super) fn plan_constraints(&mut self, clauses: &[Clause], schema: &Schema) {
        let tested = TestedValue {
            expression: &Value::text("$value"),
            schema,
            owner: Owner::Service,
        };
        for clause in clauses {
            if let Clause::Constraint { operand, .. } = clause
                && self.source_files.contains(&operand.span().file)
            {
                let conditions = self.translate_constraint(clause.operator(), tested, operand);
                self.planned_constraints.insert(operand.span(), conditions);
            }
        }
    }

    /// Joins the planned translations of the items of `constraints` into the value of `validation`.
    pub(super) fn translate_constraint_list(&mut self, constraints: &Node) -> EntryAction {
        let Some(items) = constraints.as_list() else {
            return EntryAction::LoseEffect;
        };
        let mut conditions = Vec::new();
        for item in items {
            let operand = item.entries().first().map_or(item, |entry| &entry.value);
            let planned = self
                .planned_constraints
                .get(&operand.span())
                .or(self.planned_constraints.get(&item.span()));
            if let Some(Some(translation)) = planned {
                conditions.extend(translation.iter().cloned());
                continue;
            }

            // A processor need not apply a `schema` (1.3 section 3.6.3.3).
            let is_advisory = item.get("schema").is_some();
            if items.len() == 1 {
                return if is_advisory {
                    EntryAction::KeepAsMetadata
                } else {
                    EntryAction::LoseEffect
                };
            }
            let message = format!("`{}` has no form in 2.0, and is left out", Value::of(item));
            if is_advisory {
                self.remark(item, message);
            } else {
                self.report_meaning_change(item, message);
            }
        }
        EntryAction::all_of(conditions)
    }

    /// The conditions that must all hold for a value to meet the constraint `operator: operand`. Returns `None` if 2.0
    /// cannot express it.
    pub(super) fn translate_constraint(
        &mut self,
        operator: &str,
        tested: TestedValue,
        operand: &Node,
    ) -> Option<Vec<Value>> {
        let TestedValue {
            expression,
            schema,
            owner,
        } = tested;
        let new_operand = match (operator, operand.as_list(), self.model.types.shape(schema)) {
            ("in_range", Some([lower, upper]), _) => return Some(self.translate_in_range(tested, [lower, upper])),
            // On a list, `valid_values` may list the valid entries instead of the valid lists.
            ("valid_values", Some(items), ValueShape::List(entry))
                if items.iter().all(|item| item.as_list().is_none()) =>
            {
                let valid_entries = self.translate_value_list(items, entry, owner);
                return Some(vec![call("has_all_entries", [valid_entries, expression.clone()])]);
            }
            ("valid_values", Some(items), _) => self.translate_value_list(items, schema, owner),
            ("valid_values", None, _) if operand.as_map().is_some() => {
                self.translate_value(operand, Schema::unknown(), owner)
            }
            ("pattern", ..) => Value::Text(anchor_pattern(operand.text()?)),
            ("length" | "min_length" | "max_length", ..) => match operand.text() {
                Some(length) => Value::literal(length),
                None => self.translate_value(operand, Schema::unknown(), owner),
            },
            ("equal" | "greater_than" | "greater_or_equal" | "less_than" | "less_or_equal", ..) => {
                self.translate_value(operand, schema, owner)
            }
            _ => return None,
        };
        Some(vec![comparison(operator, expression.clone(), new_operand)])
    }

    /// One comparison for each bound of `in_range`. If the value is itself a range, each of its ends is compared.
    fn translate_in_range(&mut self, tested: TestedValue, [lower, upper]: [&Node; 2]) -> Vec<Value> {
        let is_range = matches!(
            self.model.types.shape(tested.schema),
            ValueShape::Primitive(Primitive::Range)
        );
        let mut conditions = Vec::new();
        for (end, operator, bound) in [(0, "greater_or_equal", lower), (1, "less_or_equal", upper)] {
            if bound.text() == Some("UNBOUNDED") {
                continue;
            }
            conditions.push(if is_range {
                comparison(operator, item_expression(tested.expression, end), Value::of(bound))
            } else {
                comparison(
                    operator,
                    tested.expression.clone(),
                    self.translate_value(bound, tested.schema, tested.owner),
                )
            });
        }
        conditions
    }

    fn translate_value_list(&mut self, items: &[Node], schema: &Schema, owner: Owner) -> Value {
        Value::list(items.iter().map(|item| self.translate_value(item, schema, owner))).in_flow()
    }
}

/// The expression for one item of the list that `expression` gives: `$value` becomes `{ $value: [0] }`, and a call gets
/// one more step in its path.
fn item_expression(expression: &Value, index: usize) -> Value {
    let [(function, path)] = expression.entries() else {
        return call("value", [Value::literal(index)]);
    };
    let steps = path.items().iter().cloned().chain([Value::literal(index)]);
    Value::Map {
        entries: vec![(function.clone(), Value::list(steps).in_flow())],
        flow: true,
    }
}

/// Anchors a pattern at both ends. A 1.x `pattern` must match the whole string, whereas `$matches` searches in it.
fn anchor_pattern(pattern: &str) -> String {
    let is_anchored =
        pattern.starts_with('^') && pattern.ends_with('$') && !pattern.ends_with("\\$") && !pattern.contains('|');
    if is_anchored {
        pattern.to_owned()
    } else {
        format!("^(?:{pattern})$")
    }
}
