//! Works out the YAML of a filter after a test is added, removed or given another operator.
//!
//! In 2.0, a filter is an expression, and several tests are joined by `$and`. In 1.x, a node filter lists its tests under
//! `properties` and `capabilities`, and the condition of a trigger is a list of attributes with their constraints.

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_tosca::ast::Call;
use tela_tosca::grammar::Version;
use tela_tosca::substitution::FilterSubject;
use tela_tosca::topology::{MemberLocation, MemberPath};
use tela_yaml::{Node, Path, Value};

use crate::form::places::whole_place;

/// An index past the end of any list. Setting it appends an item.
const APPEND: usize = usize::MAX;

/// A node filter or the condition of a trigger, which may not be written yet.
///
/// Its methods take the path of a test from the top of the filter.
pub(super) struct EditedFilter<'a> {
    pub holder: &'a FieldHolder,
    pub path: &'a Path,
    pub written: Option<&'a Node>,
    pub version: Version,
    /// What the filter is applied to. It is the service for the condition of a trigger.
    pub subject: FilterSubject<'a>,
}

impl EditedFilter<'_> {
    /// The place for a field that removes the whole filter when it is cleared.
    pub fn place(&self) -> FieldPlace {
        whole_place(self.holder, self.path, None)
    }

    /// The place for a field that removes one test when it is cleared.
    pub fn place_of_test(&self, test: &Path) -> FieldPlace {
        whole_place(self.holder, self.path, self.without_test(test))
    }

    /// The path from the top of the filter to one of its parts. Returns `None` if that is behind a YAML alias.
    pub fn path_to(&self, part: &Node) -> Option<Path> {
        self.written?.path_to(part.span())
    }

    /// The filter with one more test, which says that a member equals an operand.
    pub fn with_test(&self, member: &MemberPath, operand: Value) -> Value {
        let mut filter = self.to_value();
        if self.has_expressions() {
            let arguments = Value::list([self.subject.call_reading(member), operand]).in_flow();
            return conjunction(filter, Value::map([("$equal", arguments)]));
        }

        let constraint = Value::map([("equal", operand)]);
        match self.subject {
            FilterSubject::Service => add_to_trigger_condition(&mut filter, member, constraint),
            _ => add_to_node_filter(&mut filter, member, constraint),
        }
        filter
    }

    /// The filter with another operator and operand in one test.
    pub fn with_operator(&self, test: &Path, operator: &str, operand: Value) -> Value {
        let mut filter = self.to_value();
        if let Some(test) = filter.at_mut(test) {
            let first_argument = test
                .entries()
                .first()
                .and_then(|(_, arguments)| arguments.items().first());
            *test = match first_argument {
                Some(read_of_member) if self.has_expressions() => {
                    let arguments = Value::list([read_of_member.clone(), operand]).in_flow();
                    Call::write(operator, arguments, self.version).in_block()
                }
                _ => Value::map([(operator, operand)]).in_flow(),
            };
        }
        filter
    }

    /// The filter without a test, and without each list or map that this leaves empty. Returns `None` if nothing remains.
    fn without_test(&self, test: &Path) -> Option<Value> {
        let mut filter = self.to_value();
        for depth in (1..=test.len()).rev() {
            filter.take(&test.prefix(depth));
            match filter.at_mut(&test.prefix(depth - 1))?.clone() {
                // An `$and` with one test left is replaced by that test.
                Value::List { mut items, .. } if self.has_expressions() && items.len() == 1 => {
                    let call = test.prefix(depth.saturating_sub(2));
                    filter.set(&call.0, items.remove(0));
                    return Some(filter);
                }
                parent if parent.is_null_or_empty() => {}
                _ => return Some(filter),
            }
        }
        None
    }

    fn to_value(&self) -> Value {
        self.written.map_or(Value::Null, Value::of)
    }

    fn has_expressions(&self) -> bool {
        self.version.language().has_condition_expressions
    }
}

/// Joins a 2.0 filter and one more test with `$and`.
fn conjunction(mut filter: Value, test: Value) -> Value {
    if matches!(filter, Value::Null) {
        test
    } else if filter.get("$and").is_some() {
        filter.push(&["$and"], test);
        filter
    } else {
        Value::map([("$and", Value::list([filter, test]))])
    }
}

fn add_to_trigger_condition(condition: &mut Value, attribute: &MemberPath, constraint: Value) {
    let clauses = if condition.get("constraint").is_some() {
        Path::of(&["constraint"])
    } else {
        Path::default()
    };
    let clause = Value::map([(attribute.name.as_str(), Value::list([constraint]).in_flow())]);
    condition.set(&clauses.join(APPEND).0, clause);
}

fn add_to_node_filter(filter: &mut Value, property: &MemberPath, constraint: Value) {
    let properties = match &property.via {
        MemberLocation::Capability(name) => {
            let capabilities = filter.get("capabilities").map(Value::items).unwrap_or_default();
            let index = capabilities
                .iter()
                .position(|item| item.get(name).is_some())
                .unwrap_or(capabilities.len());
            Path::of(&["capabilities"])
                .join(index)
                .join(name.as_str())
                .join("properties")
        }
        _ => Path::of(&["properties"]),
    };

    let name = property.name.as_str();
    // Tools for 1.x accept a map in place of the list, and a file that has one keeps it.
    let is_map = filter
        .at_mut(&properties)
        .is_some_and(|written| !written.entries().is_empty());
    if is_map {
        filter.set(&properties.join(name).0, constraint.in_flow());
    } else {
        filter.set(&properties.join(APPEND).0, Value::map([(name, constraint.in_flow())]));
    }
}
