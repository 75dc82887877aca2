//! The rules of single built-in functions that their signatures cannot express, such as that a divisor is not zero.

use std::collections::HashSet;

use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::grammar::Language;
use tela_tosca::types::{Primitive, ValueKinds};
use tela_yaml::{Node, parse_number};

use super::{TypedCall, argument_error};
use crate::inference::ExpressionType;

impl TypedCall<'_> {
    /// The first problem of a call whose arguments are already known to be of the right number and kinds.
    pub(super) fn function_specific_problem(&self) -> Option<Diagnostic> {
        let types = self.types;
        let has_typed_functions = self.language().has_typed_functions;
        let key_type = ExpressionType::of_kinds(ValueKinds::STRING);

        match (
            self.call.bare_name(),
            self.call.arguments,
            self.argument_types.as_slice(),
        ) {
            ("valid_values", [_, choices], [value_type, _]) => self.incomparable_entry(choices, value_type),
            ("has_entry", [_, entry], [collection, _]) => self.incomparable_value(entry, &collection.entry_type(types)),
            ("has_all_entries" | "has_any_entry", [_, entries], [collection, _]) => {
                self.incomparable_entry(entries, &collection.entry_type(types))
            }
            ("has_key", [_, key], _) => self.incomparable_value(key, &key_type),
            ("has_all_keys" | "has_any_key", [_, keys], _) => self.incomparable_entry(keys, &key_type),
            ("length", _, [value_type]) => self.value_without_length(value_type),
            ("greater_than" | "greater_or_equal" | "less_than" | "less_or_equal", ..) => self.value_without_order(),
            ("concat", ..) if has_typed_functions => self.mixed_types(),
            ("join", [parts, ..], [list_type, ..]) => self.nested_part_of_join(parts, list_type),
            ("token", [text, separators, index], _) => self.token_problem(text, separators, index),
            ("get_input" | "get_property" | "get_attribute", _, [head_type, ..]) if has_typed_functions => {
                let may_be_name = head_type.kinds.may_be(ValueKinds::COMPARABLE.or(ValueKinds::BOOLEAN));
                (!may_be_name).then(|| self.wrong_type(0, "a name"))
            }
            ("sum" | "difference" | "product" | "quotient" | "remainder", ..) => self.arithmetic_problem(),
            _ => None,
        }
    }

    /// A value that is searched for among other values must be of their type.
    fn incomparable_value(&self, value: &Node, expected: &ExpressionType) -> Option<Diagnostic> {
        let message = |actual: &str| {
            let expected = expected.describe(self.types);
            format!("`{}` compares this with {expected}, but it is {actual}", self.call.name)
        };
        self.incompatible_part(value, expected, &message)
    }

    /// Like [`Self::incomparable_value`], for each entry of a list that is written out or computed.
    fn incomparable_entry(&self, list: &Node, expected: &ExpressionType) -> Option<Diagnostic> {
        if let Some(items) = list.as_list() {
            return items.iter().find_map(|item| self.incomparable_value(item, expected));
        }

        let actual = self.inference.type_of(list).entry_type(self.types);
        if actual.is_compatible_with(expected, self.types) {
            return None;
        }
        let message = format!(
            "`{}` compares each entry with {}, but each is {}",
            self.call.name,
            expected.describe(self.types),
            actual.describe(self.types)
        );
        Some(argument_error(list, message))
    }

    fn value_without_length(&self, value_type: &ExpressionType) -> Option<Diagnostic> {
        let has_no_length = matches!(
            self.primitive_of(value_type),
            Some(Primitive::Timestamp | Primitive::Version)
        );
        has_no_length.then(|| self.wrong_type(0, "a string, bytes, a list or a map"))
    }

    fn value_without_order(&self) -> Option<Diagnostic> {
        let is_bytes = |argument_type: &ExpressionType| self.primitive_of(argument_type) == Some(Primitive::Bytes);
        let index = self.argument_types.iter().position(is_bytes)?;
        Some(self.wrong_type(index, "a value that has an order"))
    }

    /// `join` takes strings. Both specifications join a number in their example, so only lists and maps are refused.
    fn nested_part_of_join(&self, parts: &Node, list_type: &ExpressionType) -> Option<Diagnostic> {
        let language = self.language();
        let is_collection = |kinds: ValueKinds| kinds.is_within(ValueKinds::LIST.or(ValueKinds::MAP));
        // In 1.x, a map may be a call of a function that only some processor has.
        let may_be_call = |item: &Node| !language.has_dollar_functions && item.as_map().is_some();

        let nested = match parts.as_list() {
            Some(items) => items
                .iter()
                .find(|item| is_collection(self.inference.kinds_of(item)) && !may_be_call(item))?,
            None if is_collection(list_type.entry_type(self.types).kinds) => parts,
            None => return None,
        };
        let message = format!("`{}` joins strings, and cannot join lists or maps", self.call.name);
        Some(argument_error(nested, message).warning_if_lenient(language))
    }

    /// `token` splits a text at any of some characters, and picks the substring at an index.
    fn token_problem(&self, text: &Node, separators: &Node, index: &Node) -> Option<Diagnostic> {
        let name = &self.call.name;
        if index.integer().is_some_and(i64::is_negative) {
            let message = format!("`{name}` counts its substrings from 0 up");
            return Some(argument_error(index, message).warning_if_lenient(self.language()));
        }

        let characters: HashSet<char> = self.literal_text(separators)?.chars().collect();
        if characters.is_empty() {
            let message = format!("`{name}` needs at least one character to split at");
            return Some(argument_error(separators, message).warning_if(true));
        }

        let count = self
            .literal_text(text)?
            .split(|character| characters.contains(&character))
            .count();
        let position = usize::try_from(index.integer()?).ok()?;
        if position < count {
            return None;
        }
        let message = format!("`{name}` finds no substring {position}, since it counts from 0 and there are {count}");
        Some(argument_error(index, message).warning_if(true))
    }

    fn arithmetic_problem(&self) -> Option<Diagnostic> {
        let name = &self.call.name;
        let arguments = self.call.arguments;
        for argument in arguments {
            if self.is_string_literal(argument) && !looks_like_scalar(argument.text()?) {
                let message = format!(
                    "`{name}` takes numbers and scalars, but this is {}",
                    argument.describe()
                );
                return Some(argument_error(argument, message));
            }
        }

        let starts_with_scalar = !self.argument_types.first()?.kinds.may_be(ValueKinds::NUMBER);
        match (self.call.bare_name(), arguments) {
            ("product", _) if starts_with_scalar && arguments.len() != 2 => {
                let message = format!("`{name}` of a scalar takes 2 arguments, but has {}", arguments.len());
                Some(argument_error(name.node(), message))
            }
            ("quotient" | "remainder", [_, divisor]) if divisor.text().and_then(parse_number) == Some(0.0) => {
                Some(argument_error(divisor, format!("`{name}` cannot divide by zero")))
            }
            _ => None,
        }
    }

    fn language(&self) -> &'static Language {
        self.inference.model.language_at(self.call.name.span())
    }

    fn primitive_of(&self, expression_type: &ExpressionType) -> Option<Primitive> {
        self.types[expression_type.schema.data_type?].primitive
    }

    /// The text of an argument that is a YAML scalar, and not a call such as `$value`.
    fn literal_text<'n>(&self, argument: &'n Node) -> Option<&'n str> {
        if self.is_call(argument) { None } else { argument.text() }
    }
}

/// Whether a text is a number and one more word, such as `2 GB`.
fn looks_like_scalar(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    matches!(words[..], [amount, _unit] if parse_number(amount).is_some())
}
