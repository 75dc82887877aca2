//! Constraints (1.3 section 3.6.3), which are tests in an expression in 2.0.

use tela_tosca::ast::Clause;
use tela_tosca::ast::condition::{call, comparison, junction};
use tela_tosca::topology::Owner;
use tela_tosca::types::{Form, Primitive, Schema};
use tela_yaml::{Node, Value};

use super::upgrader::{EntryAction, Upgrader};

/// What a constraint is about.
#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    /// The expression that gives its value.
    pub read: &'a Value,
    pub schema: &'a Schema,
    /// What `SELF` is in the constraint.
    pub owner: Owner,
}

impl Upgrader<'_> {
    pub(super) fn settle_constraints(&mut self, clauses: &[Clause], schema: &Schema) {
        let subject = Operand {
            read: &Value::text("$value"),
            schema,
            owner: Owner::Service,
        };
        for clause in clauses {
            if let Clause::Constraint { operand, .. } = clause
                && self.sources.contains(&operand.span().file)
            {
                let tests = self.tests(clause.operator(), subject, operand);
                self.constraints.insert(operand.span(), tests);
            }
        }
    }

    pub(super) fn validation(&mut self, constraints: &Node) -> EntryAction {
        let Some(items) = constraints.as_list() else {
            return EntryAction::Lost;
        };
        let mut all = Vec::new();
        for item in items {
            let operand = item.entries().first().map_or(item, |entry| &entry.value);
            // A processor need not apply a `schema` (1.3 section 3.6.3.3).
            let is_advice = item.get("schema").is_some();
            let message = || format!("`{}` has no form in 2.0, and is left out", Value::of(item));
            match self
                .constraints
                .get(&operand.span())
                .or(self.constraints.get(&item.span()))
                .cloned()
                .flatten()
            {
                Some(tests) => all.extend(tests),
                None if items.len() == 1 => {
                    return if is_advice {
                        EntryAction::Shelved
                    } else {
                        EntryAction::Lost
                    };
                }
                None if is_advice => self.remark(item, message()),
                None => self.lose(item, message()),
            }
        }
        junction("and", all).map_or(EntryAction::Dropped, EntryAction::Kept)
    }

    /// What must all hold for a subject to meet a constraint. None if 2.0 cannot say it.
    pub(super) fn tests(&mut self, operator: &str, subject: Operand, operand: &Node) -> Option<Vec<Value>> {
        let Operand { read, schema, owner } = subject;
        let form = self.model.types.form(schema);
        let mut value = |node: &Node, schema: &Schema| self.value(node, schema, owner);
        let operand = match (operator, operand.as_list(), form) {
            ("in_range", Some([least, most]), _) => {
                let mut tests = Vec::new();
                for (end, operator, bound) in [(0, "greater_or_equal", least), (1, "less_or_equal", most)] {
                    match form {
                        _ if bound.text() == Some("UNBOUNDED") => {}
                        Form::Primitive(Primitive::Range) => {
                            tests.push(comparison(operator, item_of(read, end), Value::of(bound)));
                        }
                        _ => tests.push(comparison(operator, read.clone(), value(bound, schema))),
                    }
                }
                return Some(tests);
            }
            ("valid_values", Some(items), Form::List(entry)) if items.iter().all(|item| item.as_list().is_none()) => {
                let allowed = Value::list(items.iter().map(|item| value(item, entry))).in_flow();
                return Some(vec![call("has_all_entries", [allowed, read.clone()])]);
            }
            ("valid_values", Some(items), _) => Value::list(items.iter().map(|item| value(item, schema))).in_flow(),
            ("valid_values", None, _) if operand.as_map().is_some() => value(operand, Schema::unknown()),
            ("pattern", ..) => Value::Text(anchored(operand.text()?)),
            ("length" | "min_length" | "max_length", ..) => operand
                .text()
                .map_or_else(|| value(operand, Schema::unknown()), Value::literal),
            ("equal" | "greater_than" | "greater_or_equal" | "less_than" | "less_or_equal", ..) => {
                value(operand, schema)
            }
            _ => return None,
        };
        Some(vec![comparison(operator, read.clone(), operand)])
    }
}

/// The expression for one item of the list that `$value` or a path gives.
fn item_of(read: &Value, index: usize) -> Value {
    match read.entries() {
        [(function, path)] => {
            let steps = path.items().iter().cloned().chain([Value::literal(index)]);
            Value::Map {
                entries: vec![(function.clone(), Value::list(steps).in_flow())],
                flow: true,
            }
        }
        _ => call("value", [Value::literal(index)]),
    }
}

/// A 1.x pattern is about the whole string, whereas `$matches` finds it anywhere.
fn anchored(pattern: &str) -> String {
    let is_anchored =
        pattern.starts_with('^') && pattern.ends_with('$') && !pattern.ends_with("\\$") && !pattern.contains('|');
    if is_anchored {
        pattern.to_owned()
    } else {
        format!("^(?:{pattern})$")
    }
}
