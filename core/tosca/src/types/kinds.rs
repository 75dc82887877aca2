//! The coarse types in which the arguments and results of built-in functions are checked.

use super::{Primitive, Schema, Types, ValueShape};

/// A set of broad kinds of value, such as "a string or a list".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueKinds(u16);

/// What a message calls each single kind.
const NOUNS: [(ValueKinds, &str); 9] = [
    (ValueKinds::STRING, "a string"),
    (ValueKinds::INTEGER, "an integer"),
    (ValueKinds::FLOAT, "a float"),
    (ValueKinds::BOOLEAN, "a boolean"),
    (ValueKinds::LIST, "a list"),
    (ValueKinds::MAP, "a map"),
    (ValueKinds::SCALAR, "a scalar"),
    (ValueKinds::FORMATTED_STRING, "a timestamp or version"),
    (ValueKinds::NULL, "null"),
];

impl ValueKinds {
    /// Strings.
    pub const STRING: Self = Self(1 << 0);
    /// Integers.
    pub const INTEGER: Self = Self(1 << 1);
    /// Floats.
    pub const FLOAT: Self = Self(1 << 2);
    /// Booleans.
    pub const BOOLEAN: Self = Self(1 << 3);
    /// Lists and ranges.
    pub const LIST: Self = Self(1 << 4);
    /// Maps, and values of data types that have properties.
    pub const MAP: Self = Self(1 << 5);
    /// Numbers with a unit.
    pub const SCALAR: Self = Self(1 << 6);
    /// Timestamps, versions and bytes, which are written as strings in a certain format.
    pub const FORMATTED_STRING: Self = Self(1 << 7);
    /// The value `null`.
    pub const NULL: Self = Self(1 << 8);
    /// Every kind.
    pub const ANY: Self = Self((1 << 9) - 1);
    /// Integers and floats.
    pub const NUMBER: Self = Self::INTEGER.or(Self::FLOAT);
    /// Numbers and scalars, which are the kinds that arithmetic and allocations take.
    pub const AMOUNT: Self = Self::NUMBER.or(Self::SCALAR);
    /// The kinds that a YAML string may turn out to be, depending on where it is used.
    pub const STRING_LIKE: Self = Self::STRING.or(Self::SCALAR).or(Self::FORMATTED_STRING);
    /// The kinds that have an order.
    pub const COMPARABLE: Self = Self::NUMBER.or(Self::STRING_LIKE);
    /// The kinds that have a length.
    pub const SIZED: Self = Self::STRING.or(Self::LIST).or(Self::MAP).or(Self::FORMATTED_STRING);

    /// The union of two sets.
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether a value of these kinds may be of an expected kind. An integer is accepted as a float.
    pub fn may_be(self, expected: Self) -> bool {
        self.overlaps(expected) || (self.overlaps(Self::INTEGER) && expected.overlaps(Self::FLOAT))
    }

    /// Whether a value of these kinds is certain to be of an expected kind.
    pub fn is_within(self, expected: Self) -> bool {
        self.0 & !expected.0 == 0
    }

    /// The set in words, such as "a string or a list".
    pub fn describe(self) -> String {
        let kinds = if self == Self::STRING_LIKE { Self::STRING } else { self };
        let nouns: Vec<&str> = NOUNS
            .iter()
            .filter(|(kind, _)| kinds.overlaps(*kind))
            .map(|(_, noun)| *noun)
            .collect();
        match nouns.as_slice() {
            [leading @ .., last] if !leading.is_empty() => format!("{} or {last}", leading.join(", ")),
            _ => nouns.concat(),
        }
    }
}

impl Types {
    /// The kinds that the values of a schema may have.
    pub fn kinds(&self, schema: &Schema) -> ValueKinds {
        match self.shape(schema) {
            ValueShape::Unknown => ValueKinds::ANY,
            ValueShape::Primitive(Primitive::String) => ValueKinds::STRING,
            ValueShape::Primitive(Primitive::Integer) => ValueKinds::INTEGER,
            ValueShape::Primitive(Primitive::Float) => ValueKinds::FLOAT,
            ValueShape::Primitive(Primitive::Boolean) => ValueKinds::BOOLEAN,
            ValueShape::Primitive(Primitive::Nil) => ValueKinds::NULL,
            ValueShape::List(_) | ValueShape::Primitive(Primitive::Range) => ValueKinds::LIST,
            ValueShape::Primitive(_) => ValueKinds::FORMATTED_STRING,
            ValueShape::Scalar(_) => ValueKinds::SCALAR,
            ValueShape::Map { .. } | ValueShape::Record(_) => ValueKinds::MAP,
        }
    }
}
