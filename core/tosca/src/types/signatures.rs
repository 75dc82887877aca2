//! What functions take and give: the built-in ones (1.3 chapter 4, 2.0 section 10.2) and those that files define.

use std::sync::Arc;

use super::{Form, Primitive, Schema, Types};
use crate::grammar::Version;

/// A set of the broad kinds of value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds(u16);

impl Kinds {
    pub const STRING: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    pub const FLOAT: Self = Self(4);
    pub const BOOLEAN: Self = Self(8);
    pub const LIST: Self = Self(16);
    pub const MAP: Self = Self(32);
    pub const SCALAR: Self = Self(64);
    /// Timestamps, versions and bytes, which are written as strings.
    pub const SPECIAL: Self = Self(128);
    pub const NULL: Self = Self(256);
    pub const ANY: Self = Self(511);
    pub const NUMBER: Self = Self::INTEGER.or(Self::FLOAT);
    /// What arithmetic takes, and what can be allocated.
    pub const AMOUNT: Self = Self::NUMBER.or(Self::SCALAR);
    /// What a string in the file may turn out to be.
    pub const WRITTEN: Self = Self::STRING.or(Self::SCALAR).or(Self::SPECIAL);
    pub const COMPARABLE: Self = Self::NUMBER.or(Self::WRITTEN);
    pub const SIZED: Self = Self::STRING.or(Self::LIST).or(Self::MAP).or(Self::SPECIAL);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether a value of these kinds may be one of those wanted. An integer will do for a float.
    pub fn may_be(self, wanted: Self) -> bool {
        self.0 & wanted.0 != 0 || (self.0 & Self::INTEGER.0 != 0 && wanted.0 & Self::FLOAT.0 != 0)
    }

    /// Whether a value of these kinds is certain to be one of those wanted.
    pub fn is_within(self, wanted: Self) -> bool {
        self.0 & !wanted.0 == 0
    }

    /// "a string or a list"
    pub fn describe(self) -> String {
        let nouns = [
            "a string",
            "an integer",
            "a float",
            "a boolean",
            "a list",
            "a map",
            "a scalar",
            "a timestamp or version",
            "null",
        ];
        let kinds = if self == Self::WRITTEN { Self::STRING } else { self };
        let nouns: Vec<&str> = (0..)
            .zip(nouns)
            .filter(|(bit, _)| kinds.0 >> bit & 1 == 1)
            .map(|(_, noun)| noun)
            .collect();
        match nouns.as_slice() {
            [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
            _ => nouns.concat(),
        }
    }
}

impl Types {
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

/// One way to call a function.
#[derive(Clone, Debug)]
pub struct Signature<T> {
    pub arguments: Vec<T>,
    /// How many of the arguments must be given.
    pub required: usize,
    /// Whether the last argument may repeat.
    pub is_variadic: bool,
    pub result: T,
    /// Whether all the arguments must be of one type.
    pub is_uniform: bool,
}

pub type DefinedSignature = Signature<Arc<Schema>>;

impl<T> Signature<T> {
    pub fn takes(&self, count: usize) -> bool {
        count >= self.required && (self.is_variadic || count <= self.arguments.len())
    }

    pub fn argument(&self, index: usize) -> Option<&T> {
        self.arguments.get(index).or(self.arguments.last())
    }

    /// "2 arguments", "at least 1 argument"
    pub fn arity(&self) -> String {
        let (least, most) = (self.required, self.arguments.len());
        let noun = if (if self.is_variadic { least } else { most }) == 1 {
            "argument"
        } else {
            "arguments"
        };
        match (self.is_variadic, least == most) {
            (true, _) => format!("at least {least} {noun}"),
            (_, true) => format!("{least} {noun}"),
            _ => format!("{least} to {most} {noun}"),
        }
    }
}

/// The built-in functions of 2.0, for suggestions.
pub const NAMES_2: &str = "get_input get_property get_attribute get_artifact value node_index relationship_index \
    available_allocation and or not xor equal greater_than greater_or_equal less_than less_or_equal valid_values matches \
    has_suffix has_prefix contains has_entry has_key has_all_entries has_all_keys has_any_entry has_any_key length concat \
    join token union intersection sum difference product quotient remainder round floor ceil";

/// The signature of a built-in function, named without its `$`.
pub fn built_in(name: &str, version: Version) -> Option<Signature<Kinds>> {
    use Kinds as K;
    let fixed = |arguments: &[K], result: K| Signature {
        arguments: arguments.to_vec(),
        required: arguments.len(),
        is_variadic: false,
        result,
        is_uniform: false,
    };
    let variadic = |arguments: &[K], result: K| Signature {
        is_variadic: true,
        ..fixed(arguments, result)
    };
    let uniform = |signature: Signature<K>| Signature {
        is_uniform: true,
        ..signature
    };
    let (sequence, collection, amount) = (K::STRING.or(K::LIST), K::LIST.or(K::MAP), K::AMOUNT);
    Some(match (name, version.is_2()) {
        // The arguments of these are a path, which is followed elsewhere.
        ("get_input" | "get_property" | "get_attribute", _) | ("value", true) => variadic(&[], K::ANY),
        ("join", _) => Signature {
            required: 1,
            ..fixed(&[K::LIST, K::STRING], K::WRITTEN)
        },
        ("token", _) => fixed(&[K::WRITTEN, K::STRING, K::INTEGER], K::WRITTEN),
        ("concat", false) => variadic(&[K::COMPARABLE.or(K::BOOLEAN)], K::WRITTEN),
        ("get_artifact", false) => Signature {
            required: 2,
            ..fixed(&[K::STRING, K::STRING, K::STRING, K::BOOLEAN], K::STRING)
        },
        ("get_operation_output", false) => fixed(&[K::STRING; 4], K::ANY),
        ("get_nodes_of_type", false) => fixed(&[K::STRING], K::LIST),
        (_, false) => return None,
        ("get_artifact", _) => variadic(&[K::STRING, K::ANY], K::STRING),
        ("available_allocation", _) => variadic(&[K::STRING, K::ANY], amount),
        ("node_index" | "relationship_index", _) => fixed(&[], K::INTEGER),
        ("and" | "or", _) => variadic(&[K::BOOLEAN; 2], K::BOOLEAN),
        ("not", _) => fixed(&[K::BOOLEAN], K::BOOLEAN),
        ("xor", _) => fixed(&[K::BOOLEAN; 2], K::BOOLEAN),
        ("equal", _) => uniform(fixed(&[K::ANY; 2], K::BOOLEAN)),
        ("greater_than" | "greater_or_equal" | "less_than" | "less_or_equal", _) => {
            uniform(fixed(&[K::COMPARABLE; 2], K::BOOLEAN))
        }
        ("valid_values", _) => fixed(&[K::ANY, K::LIST], K::BOOLEAN),
        ("matches", _) => fixed(&[K::STRING; 2], K::BOOLEAN),
        ("has_suffix" | "has_prefix" | "contains", _) => uniform(fixed(&[sequence; 2], K::BOOLEAN)),
        ("has_entry", _) => fixed(&[collection, K::ANY], K::BOOLEAN),
        ("has_key", _) => fixed(&[K::MAP, K::ANY], K::BOOLEAN),
        ("has_all_entries" | "has_any_entry", _) => fixed(&[collection, K::LIST], K::BOOLEAN),
        ("has_all_keys" | "has_any_key", _) => fixed(&[K::MAP, K::LIST], K::BOOLEAN),
        ("length", _) => fixed(&[K::SIZED], K::INTEGER),
        ("concat", _) => variadic(&[sequence], K::WRITTEN.or(K::LIST)),
        ("union" | "intersection", _) => uniform(variadic(&[K::LIST], K::LIST)),
        ("sum", _) => uniform(variadic(&[amount], amount)),
        ("difference", _) => uniform(fixed(&[amount; 2], amount)),
        ("product", _) => Signature {
            required: 1,
            ..variadic(&[amount, K::NUMBER], amount)
        },
        ("quotient", _) => fixed(&[amount, K::NUMBER], K::FLOAT.or(K::SCALAR)),
        ("remainder", _) => fixed(&[K::INTEGER.or(K::SCALAR), K::INTEGER], K::INTEGER.or(K::SCALAR)),
        ("round" | "floor" | "ceil", _) => fixed(&[K::FLOAT], K::INTEGER),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_on_offer_is_a_function() {
        assert_eq!(
            NAMES_2
                .split_whitespace()
                .find(|name| built_in(name, Version::V2_0).is_none()),
            None
        );
    }
}
