//! Values as they are computed at design time, and their conversion from and to YAML.

use tela_yaml::{Node, ScalarKind, Value, parse_number};

use super::primitive::parse_range;
use super::{Primitive, Schema, Types, ValueShape};
use crate::project::TypeId;

/// A TOSCA value, as far as it can be computed without deploying the service.
///
/// `==` compares how two values are represented. [`Types::equal`] compares what they mean.
#[derive(Clone, Debug, PartialEq)]
pub enum ConstValue {
    /// A value that is not known before deployment, such as that of an attribute.
    Unknown,
    /// `null`
    Null,
    /// `true` or `false`
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// A floating-point number.
    Float(f64),
    /// A string.
    Text(String),
    /// A scalar such as `2 GB`, a timestamp, a version or bytes: the text as written, and the type that tells how to
    /// read it.
    TypedText(String, TypeId),
    /// The lower and the upper bound of a 1.x range. `UNBOUNDED` is infinity.
    Range(f64, f64),
    /// The items of a list.
    List(Vec<ConstValue>),
    /// The keys and values of a map, or the properties of a value of a data type.
    Map(Vec<(ConstValue, ConstValue)>),
}

impl ConstValue {
    /// The text of a string, or of a value that is written as one.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::TypedText(text, _) => Some(text),
            _ => None,
        }
    }

    /// The value of an integer or a float.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a boolean.
    pub fn boolean(&self) -> Option<bool> {
        match *self {
            Self::Boolean(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn integer(&self) -> Option<i64> {
        match *self {
            Self::Integer(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn list(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    /// The items of a list, or the values of a map.
    pub fn entries(&self) -> Option<Vec<&Self>> {
        match self {
            Self::List(items) => Some(items.iter().collect()),
            Self::Map(entries) => Some(entries.iter().map(|(_, value)| value).collect()),
            _ => None,
        }
    }

    /// A rough measure of the memory that the value takes: the number of its entries and of the bytes in its strings.
    pub(crate) fn size(&self) -> usize {
        let text_size = self.text().map_or(0, str::len);
        let entries_size: usize = self.entries().into_iter().flatten().map(Self::size).sum();
        1 + text_size + entries_size
    }

    /// The item of a list at an index, or the value of a map at a key. The result is unknown if there is none.
    pub fn entry_at(&self, index_or_key: &Self) -> Self {
        let entry = match (self, index_or_key) {
            (Self::List(items), Self::Integer(index)) => {
                usize::try_from(*index).ok().and_then(|index| items.get(index))
            }
            (Self::Map(entries), _) => entries
                .iter()
                .find(|(key, _)| key == index_or_key)
                .map(|(_, value)| value),
            _ => None,
        };
        entry.cloned().unwrap_or(Self::Unknown)
    }

    /// Turns each typed text in the value into a plain string, so that the value can be passed to another service. A
    /// [`TypeId`] means nothing there, and a plain string takes the type of what it is compared with or assigned to.
    pub(crate) fn without_type_ids(self) -> Self {
        match self {
            Self::TypedText(text, _) => Self::Text(text),
            Self::List(items) => Self::List(items.into_iter().map(Self::without_type_ids).collect()),
            Self::Map(entries) => {
                let convert = |(key, value): (Self, Self)| (key.without_type_ids(), value.without_type_ids());
                Self::Map(entries.into_iter().map(convert).collect())
            }
            plain => plain,
        }
    }

    /// The value as YAML. Returns `None` if any part of it is unknown.
    pub fn to_yaml(&self) -> Option<Value> {
        Some(match self {
            Self::Unknown => return None,
            Self::Null => Value::Null,
            Self::Boolean(value) => Value::Literal(value.to_string()),
            Self::Integer(value) => Value::Literal(value.to_string()),
            Self::Float(value) => Value::Literal(format!("{value:?}")),
            Self::Text(text) | Self::TypedText(text, _) => Value::text(text),
            Self::Range(lower, upper) => Value::List {
                items: vec![bound_to_yaml(*lower), bound_to_yaml(*upper)],
                flow: true,
            },
            Self::List(items) => Value::List {
                items: items.iter().map(Self::to_yaml).collect::<Option<_>>()?,
                flow: true,
            },
            Self::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| key.to_yaml().zip(value.to_yaml()));
                Value::Map {
                    entries: entries.collect::<Option<_>>()?,
                    flow: true,
                }
            }
        })
    }

    /// The text of a string, or the YAML of any other value that is known.
    pub(super) fn to_text(&self) -> Option<String> {
        match self.text() {
            Some(text) => Some(text.to_owned()),
            None => Some(self.to_yaml()?.to_string()),
        }
    }
}

fn bound_to_yaml(bound: f64) -> Value {
    if bound.is_finite() {
        Value::Literal(bound.to_string())
    } else {
        Value::text("UNBOUNDED")
    }
}

impl Types {
    /// The value of a YAML scalar or of a range, where `schema` says what is expected.
    pub fn literal_value(&self, node: &Node, schema: &Schema) -> ConstValue {
        let Some((text, kind)) = node.scalar() else {
            return parse_range(node).map_or(ConstValue::Unknown, |(lower, upper)| ConstValue::Range(lower, upper));
        };
        if kind == ScalarKind::Null {
            return ConstValue::Null;
        }
        if let Some(id) = self.type_of_typed_text(schema) {
            return ConstValue::TypedText(text.to_owned(), id);
        }

        let is_2 = self.scope.version(node.span().file).is_2();
        match (self.shape(schema), kind) {
            // Tools for 1.x convert a string to the boolean or the number that is expected.
            (ValueShape::Primitive(Primitive::Boolean), ScalarKind::String) if !is_2 => {
                node.lax_boolean().map_or(ConstValue::Unknown, ConstValue::Boolean)
            }
            (ValueShape::Primitive(Primitive::Integer | Primitive::Float), ScalarKind::String) if !is_2 => {
                text.parse().map_or_else(|_| parse_float(text), ConstValue::Integer)
            }
            // In 2.0, a string that starts with `$` is written with `$$`.
            (_, ScalarKind::String) if is_2 && text.starts_with("$$") => ConstValue::Text(text[1..].to_owned()),
            (_, ScalarKind::String) | (ValueShape::Primitive(Primitive::String), _) => {
                ConstValue::Text(text.to_owned())
            }
            (_, ScalarKind::Boolean) => ConstValue::Boolean(node.boolean() == Some(true)),
            // A number that is too large for an integer may still be a float.
            (_, ScalarKind::Integer) => node.integer().map_or_else(|| parse_float(text), ConstValue::Integer),
            _ => parse_float(text),
        }
    }

    /// Gives a plain string the type of `schema`, if that is a scalar, a timestamp, a version or bytes.
    pub fn apply_schema(&self, value: ConstValue, schema: &Schema) -> ConstValue {
        match (value, self.type_of_typed_text(schema)) {
            (ConstValue::Text(text), Some(id)) => ConstValue::TypedText(text, id),
            (value, _) => value,
        }
    }

    /// The data type of a schema, if its values are [`ConstValue::TypedText`].
    fn type_of_typed_text(&self, schema: &Schema) -> Option<TypeId> {
        match self.shape(schema) {
            ValueShape::Scalar(_)
            | ValueShape::Primitive(Primitive::Timestamp | Primitive::Version | Primitive::Bytes) => schema.data_type,
            _ => None,
        }
    }
}

fn parse_float(text: &str) -> ConstValue {
    parse_number(text).map_or(ConstValue::Unknown, ConstValue::Float)
}
