//! What a schema says about its values: their shape, their constraints, and where they can be used.

use std::sync::Arc;

use tela_yaml::Node;

use super::{Members, Primitive, Schema, Types, Units};
use crate::ast::{Call, Clause};
use crate::grammar::Version;

/// The structure that the values of a schema have, whatever their data type is called.
#[derive(Clone, Copy, Debug)]
pub enum ValueShape<'a> {
    /// The type is unknown or says nothing, so any value is allowed.
    Unknown,
    /// A value of a primitive type that is not a scalar, a list or a map.
    Primitive(Primitive),
    /// A number with one of these units, such as `2 GB`.
    Scalar(&'a Units),
    /// A list whose items have this schema.
    List(&'a Arc<Schema>),
    /// A map.
    Map {
        /// The schema of the keys.
        key: &'a Arc<Schema>,
        /// The schema of the values.
        entry: &'a Arc<Schema>,
    },
    /// A value of a data type that has these properties.
    Record(&'a Members),
}

impl<'a> ValueShape<'a> {
    /// The schema of an item of a list, of a value of a map, or of the property `key` of a record.
    pub fn entry_schema(self, key: Option<&str>) -> &'a Arc<Schema> {
        match self {
            Self::List(entry) | Self::Map { entry, .. } => entry,
            Self::Record(members) => Schema::of_property(key.and_then(|key| members.properties.get(key))),
            _ => Schema::unknown(),
        }
    }
}

impl Types {
    /// The structure of the values of a schema.
    pub fn shape<'a>(&'a self, schema: &'a Schema) -> ValueShape<'a> {
        let Some(data_type) = schema.data_type.map(|id| &self[id]) else {
            return ValueShape::Unknown;
        };
        let or_inherited = |stated: &'a Option<Arc<Schema>>, inherited: &'a Option<Arc<Schema>>| {
            stated.as_ref().or(inherited.as_ref()).unwrap_or(Schema::unknown())
        };
        let entry = or_inherited(&schema.entry, &data_type.schema.entry);

        match data_type.primitive {
            Some(Primitive::List) => ValueShape::List(entry),
            Some(Primitive::Map) => ValueShape::Map {
                key: or_inherited(&schema.key, &data_type.schema.key),
                entry,
            },
            Some(Primitive::Scalar) => ValueShape::Scalar(&data_type.units),
            Some(primitive) => ValueShape::Primitive(primitive),
            None if data_type.members.properties.is_empty() => ValueShape::Unknown,
            None => ValueShape::Record(schema.members.as_ref().unwrap_or(&data_type.members)),
        }
    }

    /// All the constraints on the values of a schema: first those of its data type, then its own.
    pub fn clauses<'a>(&'a self, schema: &'a Schema) -> impl Iterator<Item = &'a Clause> {
        let of_data_type = schema.data_type.iter().flat_map(|&id| &self[id].schema.clauses);
        of_data_type.chain(&schema.clauses)
    }

    /// The values that a schema allows, if a `valid_values` constraint lists them. Of several, the last one counts.
    pub fn valid_values<'a>(&'a self, schema: &'a Schema) -> Option<&'a [Node]> {
        self.clauses(schema).filter_map(listed_values).last()
    }

    /// The type of a schema in words, such as `list of string`.
    pub fn describe_schema(&self, schema: &Schema) -> String {
        let name = schema.data_type.map_or("any", |id| self.name(id));
        match &schema.entry {
            Some(entry) => format!("{name} of {}", self.describe_schema(entry)),
            None => name.to_owned(),
        }
    }

    /// Whether the values of `actual` can be used where `expected` applies. Constraints are not compared.
    pub fn is_assignable(&self, actual: &Schema, expected: &Schema) -> bool {
        match (self.shape(actual), self.shape(expected)) {
            (ValueShape::Record(_), ValueShape::Record(_)) => {
                let data_types = actual.data_type.zip(expected.data_type);
                data_types.is_none_or(|(actual, expected)| self.is_a(actual, expected))
            }
            // A list type may have itself as its entry type, so only one level of entries is compared.
            (ValueShape::List(actual), ValueShape::List(expected))
            | (ValueShape::Map { entry: actual, .. }, ValueShape::Map { entry: expected, .. }) => {
                are_compatible(self.shape(actual), self.shape(expected))
            }
            (actual, expected) => are_compatible(actual, expected),
        }
    }
}

/// The list in `valid_values: [a, b]` (1.x) or in `$valid_values: [$value, [a, b]]` (2.0).
fn listed_values(clause: &Clause) -> Option<&[Node]> {
    match clause {
        Clause::Constraint { operand, .. } => operand.as_list().filter(|_| clause.operator() == "valid_values"),
        Clause::Validation(expression) => {
            let call = Call::from_node(expression, Version::V2_0)?;
            let ("$valid_values", [subject, list]) = (call.name.as_str(), call.arguments) else {
                return None;
            };
            let subject = Call::from_node(subject, Version::V2_0)?;
            let is_whole_value = subject.bare_name() == "value" && subject.arguments.is_empty();
            list.as_list().filter(|_| is_whole_value)
        }
    }
}

/// Compares two shapes without looking at their entries or properties.
fn are_compatible(actual: ValueShape, expected: ValueShape) -> bool {
    match (actual, expected) {
        (ValueShape::Unknown, _) | (_, ValueShape::Unknown) => true,
        (ValueShape::Primitive(Primitive::Integer), ValueShape::Primitive(Primitive::Float)) => true,
        (ValueShape::Primitive(actual), ValueShape::Primitive(expected)) => actual == expected,
        (ValueShape::Scalar(actual), ValueShape::Scalar(expected)) => {
            actual.names().any(|unit| expected.factor(unit).is_some())
        }
        _ => std::mem::discriminant(&actual) == std::mem::discriminant(&expected),
    }
}
