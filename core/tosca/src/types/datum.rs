//! Values as TOSCA compares them: `1 GB` equals `1000 MB`, and version `1.10` comes after `1.9`.

use std::cmp::Ordering;

use tela_yaml::{Node, ScalarKind, Value, number};

use super::primitive::{VersionNumber, bytes, range};
use super::{Form, Primitive, Schema, Timestamp, Types};
use crate::grammar::Version;
use crate::project::TypeId;

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// Not known before deployment.
    Unknown,
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    /// A scalar, a timestamp, a version or bytes, as written, with its type.
    Typed(String, TypeId),
    Range(f64, f64),
    List(Vec<Datum>),
    Map(Vec<(Datum, Datum)>),
}

/// What decides the order of a typed value.
#[derive(PartialEq, PartialOrd)]
enum Magnitude {
    Amount(f64),
    Bytes(Vec<u8>),
    Instant(Timestamp),
    Version(VersionNumber),
}

impl Datum {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) | Self::Typed(text, _) = self {
            Some(text)
        } else {
            None
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        if let Self::Boolean(value) = *self {
            Some(value)
        } else {
            None
        }
    }

    /// The items of a list, or the values of a map.
    pub fn entries(&self) -> Option<Vec<&Datum>> {
        match self {
            Self::List(items) => Some(items.iter().collect()),
            Self::Map(entries) => Some(entries.iter().map(|(_, value)| value).collect()),
            _ => None,
        }
    }

    /// How much it holds, counting characters and entries.
    pub fn bulk(&self) -> usize {
        1 + self.text().map_or(0, str::len)
            + self
                .entries()
                .unwrap_or_default()
                .into_iter()
                .map(Self::bulk)
                .sum::<usize>()
    }

    /// The entry at an index or a key.
    pub fn at(&self, step: &Datum) -> Datum {
        let found = match (self, step) {
            (Self::List(items), Self::Integer(index)) => {
                usize::try_from(*index).ok().and_then(|index| items.get(index))
            }
            (Self::Map(entries), _) => entries.iter().find(|(key, _)| key == step).map(|(_, value)| value),
            _ => None,
        };
        found.cloned().unwrap_or(Self::Unknown)
    }

    /// The value for use with the types of another scope, where a bare string takes the type that it meets.
    pub fn untyped(self) -> Self {
        match self {
            Self::Typed(text, _) => Self::Text(text),
            Self::List(items) => Self::List(items.into_iter().map(Self::untyped).collect()),
            Self::Map(entries) => Self::Map(
                entries
                    .into_iter()
                    .map(|(key, value)| (key.untyped(), value.untyped()))
                    .collect(),
            ),
            other => other,
        }
    }

    /// The value as YAML, if all of it is known.
    pub fn written(&self) -> Option<Value> {
        let bound = |bound: f64| {
            if bound.is_finite() {
                Value::Literal(bound.to_string())
            } else {
                Value::text("UNBOUNDED")
            }
        };
        Some(match self {
            Self::Unknown => return None,
            Self::Null => Value::Null,
            Self::Boolean(value) => Value::Literal(value.to_string()),
            Self::Integer(value) => Value::Literal(value.to_string()),
            Self::Float(value) => Value::Literal(format!("{value:?}")),
            Self::Text(text) | Self::Typed(text, _) => Value::text(text),
            Self::Range(lower, upper) => Value::List {
                items: vec![bound(*lower), bound(*upper)],
                flow: true,
            },
            Self::List(items) => Value::List {
                items: items.iter().map(Self::written).collect::<Option<_>>()?,
                flow: true,
            },
            Self::Map(entries) => Value::Map {
                entries: entries
                    .iter()
                    .map(|(key, value)| key.written().zip(value.written()))
                    .collect::<Option<_>>()?,
                flow: true,
            },
        })
    }
}

impl Types {
    /// The value of a scalar or a range that is written where a schema applies.
    pub fn literal(&self, node: &Node, schema: &Schema) -> Datum {
        let Some((text, kind)) = node.scalar() else {
            return range(node).map_or(Datum::Unknown, |(lower, upper)| Datum::Range(lower, upper));
        };
        let is_2 = self.scope.version(node.span().file).is_2();
        match (self.form(schema), kind, schema.data_type) {
            (_, ScalarKind::Null, _) => Datum::Null,
            (
                Form::Scalar(_) | Form::Primitive(Primitive::Timestamp | Primitive::Version | Primitive::Bytes),
                _,
                Some(id),
            ) => Datum::Typed(text.to_owned(), id),
            // Tools for 1.x convert a string to the boolean or the number that is wanted.
            (Form::Primitive(Primitive::Boolean), ScalarKind::String, _) if !is_2 => {
                node.lax_boolean().map_or(Datum::Unknown, Datum::Boolean)
            }
            (Form::Primitive(Primitive::Integer | Primitive::Float), ScalarKind::String, _) if !is_2 => text
                .parse()
                .map(Datum::Integer)
                .ok()
                .or(number(text).map(Datum::Float))
                .unwrap_or(Datum::Unknown),
            (_, ScalarKind::String, _) => Datum::Text(
                text.strip_prefix('$')
                    .filter(|rest| is_2 && rest.starts_with('$'))
                    .unwrap_or(text)
                    .to_owned(),
            ),
            (Form::Primitive(Primitive::String), ..) => Datum::Text(text.to_owned()),
            (_, ScalarKind::Boolean, _) => Datum::Boolean(node.boolean() == Some(true)),
            // One that is too large for an integer may still be a float.
            (_, ScalarKind::Integer, _) => node
                .integer()
                .map(Datum::Integer)
                .or(number(text).map(Datum::Float))
                .unwrap_or(Datum::Unknown),
            (_, ScalarKind::Float, _) => number(text).map_or(Datum::Unknown, Datum::Float),
        }
    }

    /// Gives a bare string the type of the scalar, timestamp or version that it stands for.
    pub fn typed(&self, datum: Datum, schema: &Schema) -> Datum {
        match (datum, self.form(schema), schema.data_type) {
            (
                Datum::Text(text),
                Form::Scalar(_) | Form::Primitive(Primitive::Timestamp | Primitive::Version | Primitive::Bytes),
                Some(id),
            ) => Datum::Typed(text, id),
            (datum, ..) => datum,
        }
    }

    /// The number of characters, bytes or entries.
    pub fn length(&self, datum: &Datum) -> Option<usize> {
        match datum {
            Datum::Typed(text, id) if self[*id].primitive == Some(Primitive::Bytes) => Some(bytes(text)?.len()),
            Datum::Text(text) | Datum::Typed(text, _) => Some(text.chars().count()),
            _ => Some(datum.entries()?.len()),
        }
    }

    fn magnitude(&self, datum: &Datum, id: TypeId) -> Option<Magnitude> {
        let text = datum
            .text()
            .map(str::to_owned)
            .or_else(|| Some(datum.written()?.to_string()))?;
        match self[id].primitive? {
            Primitive::Bytes => bytes(&text).map(Magnitude::Bytes),
            Primitive::Timestamp => Timestamp::parse(&text, Version::V1_3).map(Magnitude::Instant),
            Primitive::Version => VersionNumber::parse(&text)
                .or_else(|| VersionNumber::parse(&format!("{text}.0")))
                .map(Magnitude::Version),
            // Rounding takes out what converting the units has put in.
            _ => self[id]
                .units
                .amount(&text)
                .and_then(|amount| format!("{amount:.14e}").parse().ok())
                .map(Magnitude::Amount),
        }
    }

    /// None if either is unknown, or if they have no order. A bare string takes the type of what it is compared with.
    pub fn compare(&self, a: &Datum, b: &Datum) -> Option<Ordering> {
        match (a, b) {
            (Datum::Typed(_, id), _) | (_, Datum::Typed(_, id)) => {
                self.magnitude(a, *id)?.partial_cmp(&self.magnitude(b, *id)?)
            }
            (Datum::Text(a), Datum::Text(b)) => Some(a.cmp(b)),
            (Datum::Integer(a), Datum::Integer(b)) => Some(a.cmp(b)),
            _ => a.number()?.partial_cmp(&b.number()?),
        }
    }

    /// None if that depends on something unknown.
    pub fn equal(&self, a: &Datum, b: &Datum) -> Option<bool> {
        match (a, b) {
            (Datum::Unknown, _) | (_, Datum::Unknown) => None,
            (Datum::List(a), Datum::List(b)) if a.len() == b.len() => {
                all(a.iter().zip(b).map(|(a, b)| self.equal(a, b)))
            }
            (Datum::Map(a), Datum::Map(b)) if a.iter().chain(b).any(|(key, _)| *key == Datum::Unknown) => None,
            (Datum::Map(a), Datum::Map(b)) if a.len() == b.len() => all(a.iter().map(|(key, value)| {
                let counterpart = b.iter().find(|(other, _)| other == key);
                counterpart.map_or(Some(false), |(_, other)| self.equal(value, other))
            })),
            _ => Some(self.compare(a, b).map_or(a == b, Ordering::is_eq)),
        }
    }

    pub fn is_among<'a>(&self, wanted: &Datum, choices: impl IntoIterator<Item = &'a Datum>) -> Option<bool> {
        any(choices.into_iter().map(|choice| self.equal(choice, wanted)))
    }
}

/// "And" where None is unknown: one false decides it.
pub fn all(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    truths
        .min_by_key(|truth| truth.map_or(1, |truth| 2 * u8::from(truth)))
        .unwrap_or(Some(true))
}

pub fn any(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    all(truths.map(|truth| truth.map(|truth| !truth))).map(|none| !none)
}
