//! The coarse types in which the arguments and results of built-in functions are checked.

use super::{Form, Primitive, Schema, Types};

/// A set of broad kinds of value, such as "a string or a list".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// RENAME: ValueKinds
pub struct Kinds(u16);

/// What a message calls each single kind.
const NOUNS: [(Kinds, &str); 9] = [
    (Kinds::STRING, "a string"),
    (Kinds::INTEGER, "an integer"),
    (Kinds::FLOAT, "a float"),
    (Kinds::BOOLEAN, "a boolean"),
    (Kinds::LIST, "a list"),
    (Kinds::MAP, "a map"),
    (Kinds::SCALAR, "a scalar"),
    (Kinds::SPECIAL, "a timestamp or version"),
    (Kinds::NULL, "null"),
];

impl Kinds {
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
    // RENAME: FORMATTED_STRING
    pub const SPECIAL: Self = Self(1 << 7);
    /// The value `null`.
    pub const NULL: Self = Self(1 << 8);
    /// Every kind.
    pub const ANY: Self = Self((1 << 9) - 1);
    /// Integers and floats.
    pub const NUMBER: Self = Self::INTEGER.or(Self::FLOAT);
    /// Numbers and scalars, which are the kinds that arithmetic and allocations take.
    pub const AMOUNT: Self = Self::NUMBER.or(Self::SCALAR);
    /// The kinds that a YAML string may turn out to be, depending on where it is used.
    // RENAME: STRING_LIKE
    pub const WRITTEN: Self = Self::STRING.or(Self::SCALAR).or(Self::SPECIAL);
    /// The kinds that have an order.
    pub const COMPARABLE: Self = Self::NUMBER.or(Self::WRITTEN);
    /// The kinds that have a length.
    pub const SIZED: Self = Self::STRING.or(Self::LIST).or(Self::MAP).or(Self::SPECIAL);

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
        let kinds = if self == Self::WRITTEN { Self::STRING } else { self };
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
    pub fn kinds(&self, schema: &Schema) -> Kinds {
        match self.form(schema) {
            Form::Unknown => Kinds::ANY,
            Form::Primitive(Primitive::String) => Kinds::STRING,
            Form::Primitive(Primitive::Integer) => Kinds::INTEGER,
            Form::Primitive(Primitive::Float) => Kinds::FLOAT,
            Form::Primitive(Primitive::Boolean) => Kinds::BOOLEAN,
            Form::Primitive(Primitive::Nil) => Kinds::NULL,
            Form::List(_) | Form::Primitive(Primitive::Range) => Kinds::LIST,
            Form::Primitive(_) => Kinds::SPECIAL,
            Form::Scalar(_) => Kinds::SCALAR,
            Form::Map { .. } | Form::Record(_) => Kinds::MAP,
        }
    }
}
