//! The signatures of functions, with the table of the built-in ones (1.3 chapter 4, 2.0 section 10.2).

use std::sync::Arc;

use super::{Schema, ValueKinds};
use crate::grammar::Version;

/// One way to call a function. `T` describes a value: it is [`ValueKinds`] for a built-in function, and a [`Schema`]
/// for a function that a file defines.
#[derive(Clone, Debug)]
pub struct Signature<T> {
    /// The required arguments, followed by the optional ones.
    pub arguments: Vec<T>,
    /// How many of the arguments must be given.
    pub required: usize,
    /// Whether the last argument may be repeated.
    pub is_variadic: bool,
    /// What the function returns.
    pub result: T,
    /// Whether all the arguments must be of the same type.
    pub is_uniform: bool,
}

/// A signature of a function that a file defines.
pub type DefinedSignature = Signature<Arc<Schema>>;

impl<T> Signature<T> {
    /// Whether the function can be called with this many arguments.
    pub fn accepts_count(&self, count: usize) -> bool {
        count >= self.required && (self.is_variadic || count <= self.arguments.len())
    }

    /// The argument at an index. Past the end it is the last one, since that may be repeated.
    pub fn argument(&self, index: usize) -> Option<&T> {
        self.arguments.get(index).or(self.arguments.last())
    }

    /// The number of arguments in words, such as "2 arguments" or "at least 1 argument".
    pub fn describe_arity(&self) -> String {
        let noun = |count: usize| if count == 1 { "argument" } else { "arguments" };
        let min = self.required;
        let max = self.arguments.len();
        if self.is_variadic {
            format!("at least {min} {}", noun(min))
        } else if min == max {
            format!("{min} {}", noun(min))
        } else {
            format!("{min} to {max} {}", noun(max))
        }
    }
}

/// The names of the built-in functions of 2.0, without their `$` and separated by spaces.
pub const BUILT_IN_FUNCTIONS_2_0: &str = "\
    get_input get_property get_attribute get_artifact value node_index relationship_index available_allocation and \
    or not xor equal greater_than greater_or_equal less_than less_or_equal valid_values matches has_suffix \
    has_prefix contains has_entry has_key has_all_entries has_all_keys has_any_entry has_any_key length concat join \
    token union intersection sum difference product quotient remainder round floor ceil";

/// The signature of a built-in function, which is named without its `$`. Returns `None` if the version has no such
/// function.
pub fn built_in_signature(name: &str, version: Version) -> Option<Signature<ValueKinds>> {
    Some(match name {
        // The arguments of these are a path, which `topology` resolves.
        "get_input" | "get_property" | "get_attribute" => variadic(&[], ValueKinds::ANY),
        "join" => fixed(&[ValueKinds::LIST, ValueKinds::STRING], ValueKinds::STRING_LIKE).requiring(1),
        "token" => fixed(
            &[ValueKinds::STRING_LIKE, ValueKinds::STRING, ValueKinds::INTEGER],
            ValueKinds::STRING_LIKE,
        ),
        _ if version.is_2() => signature_in_2_0(name)?,
        _ => signature_in_1_x(name)?,
    })
}

fn signature_in_1_x(name: &str) -> Option<Signature<ValueKinds>> {
    use ValueKinds as K;
    Some(match name {
        "concat" => variadic(&[K::COMPARABLE.or(K::BOOLEAN)], K::STRING_LIKE),
        "get_artifact" => fixed(&[K::STRING, K::STRING, K::STRING, K::BOOLEAN], K::STRING).requiring(2),
        "get_operation_output" => fixed(&[K::STRING; 4], K::ANY),
        "get_nodes_of_type" => fixed(&[K::STRING], K::LIST),
        _ => return None,
    })
}

fn signature_in_2_0(name: &str) -> Option<Signature<ValueKinds>> {
    use ValueKinds as K;
    let sequence = K::STRING.or(K::LIST);
    let collection = K::LIST.or(K::MAP);
    Some(match name {
        "value" => variadic(&[], K::ANY),
        "get_artifact" => variadic(&[K::STRING, K::ANY], K::STRING),
        "available_allocation" => variadic(&[K::STRING, K::ANY], K::AMOUNT),
        "node_index" | "relationship_index" => fixed(&[], K::INTEGER),
        "and" | "or" => variadic(&[K::BOOLEAN; 2], K::BOOLEAN),
        "not" => fixed(&[K::BOOLEAN], K::BOOLEAN),
        "xor" => fixed(&[K::BOOLEAN; 2], K::BOOLEAN),
        "equal" => fixed(&[K::ANY; 2], K::BOOLEAN).uniform(),
        "greater_than" | "greater_or_equal" | "less_than" | "less_or_equal" => {
            fixed(&[K::COMPARABLE; 2], K::BOOLEAN).uniform()
        }
        "valid_values" => fixed(&[K::ANY, K::LIST], K::BOOLEAN),
        "matches" => fixed(&[K::STRING; 2], K::BOOLEAN),
        "has_suffix" | "has_prefix" | "contains" => fixed(&[sequence; 2], K::BOOLEAN).uniform(),
        "has_entry" => fixed(&[collection, K::ANY], K::BOOLEAN),
        "has_key" => fixed(&[K::MAP, K::ANY], K::BOOLEAN),
        "has_all_entries" | "has_any_entry" => fixed(&[collection, K::LIST], K::BOOLEAN),
        "has_all_keys" | "has_any_key" => fixed(&[K::MAP, K::LIST], K::BOOLEAN),
        "length" => fixed(&[K::SIZED], K::INTEGER),
        "concat" => variadic(&[sequence], K::STRING_LIKE.or(K::LIST)),
        "union" | "intersection" => variadic(&[K::LIST], K::LIST).uniform(),
        "sum" => variadic(&[K::AMOUNT], K::AMOUNT).uniform(),
        "difference" => fixed(&[K::AMOUNT; 2], K::AMOUNT).uniform(),
        "product" => variadic(&[K::AMOUNT, K::NUMBER], K::AMOUNT).requiring(1),
        "quotient" => fixed(&[K::AMOUNT, K::NUMBER], K::FLOAT.or(K::SCALAR)),
        "remainder" => fixed(&[K::INTEGER.or(K::SCALAR), K::INTEGER], K::INTEGER.or(K::SCALAR)),
        "round" | "floor" | "ceil" => fixed(&[K::FLOAT], K::INTEGER),
        _ => return None,
    })
}

fn fixed(arguments: &[ValueKinds], result: ValueKinds) -> Signature<ValueKinds> {
    Signature {
        arguments: arguments.to_vec(),
        required: arguments.len(),
        is_variadic: false,
        result,
        is_uniform: false,
    }
}

fn variadic(arguments: &[ValueKinds], result: ValueKinds) -> Signature<ValueKinds> {
    Signature {
        is_variadic: true,
        ..fixed(arguments, result)
    }
}

impl Signature<ValueKinds> {
    /// Makes all but the first `required` arguments optional.
    fn requiring(self, required: usize) -> Self {
        Self { required, ..self }
    }

    fn uniform(self) -> Self {
        Self {
            is_uniform: true,
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_function_has_a_signature() {
        for name in BUILT_IN_FUNCTIONS_2_0.split_whitespace() {
            assert!(built_in_signature(name, Version::V2_0).is_some(), "{name}");
        }
    }
}
