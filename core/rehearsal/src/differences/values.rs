//! Evaluates the values of a node or a relationship into a form that can be compared between two versions.

use std::cell::{Cell, RefCell};

use tela_text::collections::IndexMap;
use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::topology::{Evaluator, Owner, PathResolution, SemanticModel};
use tela_tosca::types::Schema;
use tela_yaml::{Node, Value};

use super::keys::{Segment, ValuePath};

/// How many calls with an unknown result are followed for one value. Such calls may form a cycle.
const MAX_FOLLOWED_CALLS: usize = 32;

/// The values of one node or relationship.
pub(super) type Values = IndexMap<ValuePath, ComparableValue>;

pub(super) struct ComparableValue {
    /// The value, with each call replaced by its result as far as that is known.
    pub yaml: Value,
    /// Whether a change of the value changes the node or the relationship that has it.
    pub affects_element: bool,
}

/// Where a change in a property takes effect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Consumer {
    /// In the node or the relationship that has the property.
    Element,
    /// In the inner nodes that the property is passed to. If its value is known, the change shows in their values, and
    /// so need not count for the abstract node.
    InnerNodes,
}

/// Collects the values of the nodes and relationships of one service, one element at a time.
pub(super) struct ValueCollector<'a> {
    model: SemanticModel<'a>,
    evaluator: RefCell<Evaluator<'a>>,
    calls_left: Cell<usize>,
    values: Values,
}

impl<'a> ValueCollector<'a> {
    pub fn new(model: SemanticModel<'a>) -> Self {
        Self {
            model,
            evaluator: RefCell::new(Evaluator::new(model)),
            calls_left: Cell::default(),
            values: Values::default(),
        }
    }

    /// Returns the values that have been added since the last call.
    pub fn take(&mut self) -> Values {
        std::mem::take(&mut self.values)
    }

    /// Adds a value that needs no evaluation.
    pub fn add_constant(&mut self, path: ValuePath, value: &Value) {
        self.insert(path, value, true);
    }

    /// Adds a value that has no schema, and may contain calls.
    pub fn add_expression(&mut self, path: ValuePath, yaml: &Node, owner: Owner) {
        self.add_property(path, yaml, Schema::unknown(), owner, Consumer::Element);
    }

    /// Adds a value of a schema, which may contain calls.
    pub fn add_property(&mut self, path: ValuePath, yaml: &Node, schema: &Schema, owner: Owner, consumer: Consumer) {
        match self.evaluator.get_mut().evaluate(yaml, schema, owner).to_yaml() {
            Some(known) => self.insert(path, &known, consumer == Consumer::Element),
            None => {
                self.calls_left.set(MAX_FOLLOWED_CALLS);
                let partly_known = self.evaluate_partly(yaml, owner);
                self.insert(path, &partly_known, true);
            }
        }
    }

    /// Replaces each call in a value with its result, or else with what is written at the place that it reads.
    fn evaluate_partly(&self, yaml: &Node, owner: Owner) -> Value {
        Value::with_replacements(yaml, &|part| {
            let call = self.model.call_at(part)?;
            let result = self
                .evaluator
                .borrow_mut()
                .evaluate(part, Schema::unknown(), owner)
                .to_yaml();
            result.or_else(|| self.follow_call(&call, owner))
        })
    }

    /// What is written at the place that a call reads, so that a change there is noticed although the result is
    /// unknown.
    fn follow_call(&self, call: &Call, owner: Owner) -> Option<Value> {
        self.calls_left.set(self.calls_left.get().checked_sub(1)?);
        let PathResolution::Value { source, end, .. } = self.model.topology.resolve_call(self.model.types, call, owner)
        else {
            return None;
        };
        let (mut yaml, owner, nested) = match (&source, &end) {
            (Some(source), _) => (&source.value, source.owner, &source.nested),
            // An attribute may reflect a property.
            (None, Some(end)) if call.function() == FunctionKind::GetAttribute => {
                let (_, values) = self.model.property_with_values(end.node, &end.member)?;
                let &(yaml, owner) = values.first()?;
                (yaml, owner, &end.nested)
            }
            _ => return None,
        };

        for step in nested {
            let key = step.text()?;
            yaml = yaml.get(key).or_else(|| yaml.items().get(key.parse::<usize>().ok()?))?;
        }
        Some(self.evaluate_partly(yaml, owner))
    }

    /// Each entry of a map is stored as a value of its own, so that a reason can name the entry that has changed.
    fn insert(&mut self, path: ValuePath, yaml: &Value, affects_element: bool) {
        let version = self.model.entry_version();
        let plain_entries: Option<Vec<(&str, &Value)>> = yaml
            .entries()
            .iter()
            .map(|(key, value)| Some((key.as_text().filter(|key| !Call::is_function(key, version))?, value)))
            .collect();

        match plain_entries {
            Some(entries) if !entries.is_empty() => {
                for (key, value) in entries {
                    self.insert(path.join(Segment::MapKey(key.to_owned())), value, affects_element);
                }
            }
            _ => {
                self.values.insert(
                    path,
                    ComparableValue {
                        yaml: yaml.clone(),
                        affects_element,
                    },
                );
            }
        }
    }
}
