//! Arguments of the wrong number or type (1.3 chapter 4, 2.0 sections 10.2 and 10.4).

use std::collections::HashSet;

use tela_text::Severity;
use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::grammar::Language;
use tela_tosca::types::{DefinedSignature, Form, Kinds, Primitive, Signature, Types};
use tela_yaml::{Node, ScalarKind, number};

use super::typing::{ExpressionType, Typing};
use super::values::Checker;

/// A call with the types of its arguments.
pub(super) struct Arguments<'a> {
    typing: Typing<'a>,
    types: &'a Types,
    call: &'a Call<'a>,
    given: Vec<ExpressionType>,
}

fn error(node: &Node, message: String) -> Diagnostic {
    Diagnostic::error(Rule::FunctionArguments, node.span(), message)
}

impl<'a> Arguments<'a> {
    pub fn new(typing: Typing<'a>, call: &'a Call<'a>) -> Self {
        let given = call.arguments.iter().map(|argument| typing.type_of(argument)).collect();
        Self {
            typing,
            types: typing.model.types,
            call,
            given,
        }
    }

    /// The first thing that is wrong with a call of a built-in function.
    pub fn built_in_fault(&self, signature: &Signature<Kinds>) -> Option<Diagnostic> {
        self.count_fault(signature)
            .or_else(|| {
                self.indexes()
                    .find_map(|index| self.kind_fault(index, *signature.argument(index)?))
            })
            .or_else(|| self.uniformity_fault().filter(|_| signature.is_uniform))
            .or_else(|| self.particular_fault())
    }

    /// The same for a function that a file defines, which may have several signatures.
    pub fn defined_fault(&self, checker: &mut Checker, signatures: &[DefinedSignature]) -> Option<Diagnostic> {
        let mut faults = Vec::new();
        for signature in signatures {
            faults.push(self.signature_fault(checker, signature)?);
        }
        if faults.len() > 1 && faults.iter().all(|fault| fault.severity == Severity::Error) {
            let name = &self.call.name;
            return Some(error(
                name.node(),
                format!("no signature of `{name}` takes these arguments"),
            ));
        }
        faults.into_iter().min_by_key(|fault| fault.severity)
    }

    fn signature_fault(&self, checker: &mut Checker, signature: &DefinedSignature) -> Option<Diagnostic> {
        let name = &self.call.name;
        let argument_fault = |index: usize| {
            let (argument, wanted) = (&self.call.arguments[index], signature.argument(index)?);
            if let Some(fault) = self.kind_fault(index, self.types.kinds(wanted)) {
                return Some(fault);
            }
            if self.is_call(argument) && !self.given[index].fits(self.types, wanted) {
                return Some(self.wrong_type(index, &format!("a `{}`", self.types.describe(wanted))));
            }
            let before = checker.report.len();
            checker.value(name, argument, wanted);
            let mut fault = checker.report.drain(before..).max_by_key(|fault| fault.severity)?;
            if fault.rule == Rule::ValueConstraint {
                fault.message = format!("this breaks the validation of argument {} of `{name}`", index + 1);
            }
            Some(fault)
        };
        self.count_fault(signature)
            .or_else(|| self.indexes().find_map(argument_fault))
    }

    fn indexes(&self) -> impl Iterator<Item = usize> + use<> {
        0..self.given.len()
    }

    fn is_call(&self, node: &Node) -> bool {
        Call::of(node, self.typing.model.version(node.span())).is_some()
    }

    fn count_fault<T>(&self, signature: &Signature<T>) -> Option<Diagnostic> {
        let (name, count) = (&self.call.name, self.given.len());
        (!signature.takes(count)).then(|| {
            error(
                name.node(),
                format!("`{name}` takes {}, but has {count}", signature.arity()),
            )
        })
    }

    fn wrong_type(&self, index: usize, wanted: &str) -> Diagnostic {
        let given = self.given[index].describe(self.types);
        error(
            &self.call.arguments[index],
            format!("`{}` takes {wanted} here, but this is {given}", self.call.name),
        )
    }

    fn kind_fault(&self, index: usize, wanted: Kinds) -> Option<Diagnostic> {
        let given = self.given[index].kinds;
        // Processors turn a number into text where they join text.
        let is_converted = self.call.bare_name() == "concat" && given.may_be(Kinds::COMPARABLE);
        (!given.may_be(wanted)).then(|| self.wrong_type(index, &wanted.describe()).tolerated_if(is_converted))
    }

    /// The arguments must be of one type. A declared type says the most, so the others are compared with that.
    fn uniformity_fault(&self) -> Option<Diagnostic> {
        let is_known = |given: &ExpressionType| given.kinds != Kinds::ANY;
        let declared = self.given.iter().position(ExpressionType::is_declared);
        let model = declared.or_else(|| self.given.iter().position(is_known))?;
        let other = if model == 0 { "the first" } else { "another" };
        self.indexes().filter(|&index| index != model).find_map(|index| {
            let (argument, wanted) = (&self.call.arguments[index], &self.given[model]);
            let (name, types) = (&self.call.name, self.types);
            self.difference(argument, wanted, &|given| {
                format!(
                    "`{name}` takes values of one type, but this is {given} and {other} is {}",
                    wanted.describe(types)
                )
            })
        })
    }

    /// Reports the part of an expression that cannot be compared with values of a type.
    fn difference(&self, node: &Node, wanted: &ExpressionType, message: &dyn Fn(&str) -> String) -> Option<Diagnostic> {
        let given = self.typing.type_of(node);
        if !given.is_like(wanted, self.types) {
            return Some(error(node, message(&given.describe(self.types))));
        }
        if let (Some(items), Kinds::LIST) = (node.as_list(), wanted.kinds) {
            let entry = wanted.entry(self.types);
            return items.iter().find_map(|item| self.difference(item, &entry, message));
        }
        // A string takes the type of what it is compared with, so it must be written as that type is.
        let text = node
            .text()
            .filter(|_| node.is(ScalarKind::String) && !self.is_call(node))?;
        let is_of_the_type = match self.types.form(&wanted.schema) {
            Form::Scalar(units) => units.amount(text).is_some() || units.all().next().is_none(),
            Form::Primitive(primitive @ (Primitive::Timestamp | Primitive::Version | Primitive::Bytes)) => {
                primitive.accepts(node, self.typing.model.version(node.span()))
            }
            _ => true,
        };
        let type_name = self.types.describe(&wanted.schema);
        (!is_of_the_type).then(|| {
            error(
                node,
                format!("{} is not a value of type `{type_name}`", node.describe()),
            )
        })
    }

    /// What the signature of a built-in function cannot say.
    fn particular_fault(&self) -> Option<Diagnostic> {
        let types = self.types;
        let primitive = |given: &ExpressionType| given.schema.data_type.and_then(|id| types[id].primitive);
        let key = ExpressionType::of_kinds(Kinds::STRING);
        match (self.call.bare_name(), self.call.arguments, self.given.as_slice()) {
            ("valid_values", [_, choices], [subject, _]) => self.entries_fault(choices, subject),
            ("has_entry", [_, wanted], [whole, _]) => self.entry_fault(wanted, &whole.entry(types)),
            ("has_all_entries" | "has_any_entry", [_, wanted], [whole, _]) => {
                self.entries_fault(wanted, &whole.entry(types))
            }
            ("has_key", [_, wanted], _) => self.entry_fault(wanted, &key),
            ("has_all_keys" | "has_any_key", [_, wanted], _) => self.entries_fault(wanted, &key),
            ("length", _, [whole]) if matches!(primitive(whole), Some(Primitive::Timestamp | Primitive::Version)) => {
                Some(self.wrong_type(0, "a string, bytes, a list or a map"))
            }
            ("greater_than" | "greater_or_equal" | "less_than" | "less_or_equal", _, given) => {
                let index = given
                    .iter()
                    .position(|given| primitive(given) == Some(Primitive::Bytes))?;
                Some(self.wrong_type(index, "a value that has an order"))
            }
            ("concat", ..) if self.language().has_typed_functions => self.uniformity_fault(),
            ("join", [parts, ..], [list, ..]) => self.join_fault(parts, list),
            ("token", [whole, separators, index], _) => self.token_fault(whole, separators, index),
            ("get_input" | "get_property" | "get_attribute", _, [head, ..]) if self.language().has_typed_functions => {
                (!head.kinds.may_be(Kinds::COMPARABLE.or(Kinds::BOOLEAN))).then(|| self.wrong_type(0, "a name"))
            }
            ("sum" | "difference" | "product" | "quotient" | "remainder", ..) => self.arithmetic_fault(),
            _ => None,
        }
    }

    fn language(&self) -> &'static Language {
        self.typing.model.language_at(self.call.name.span())
    }

    /// A value that is looked for among others must be of their type.
    fn entry_fault(&self, node: &Node, wanted: &ExpressionType) -> Option<Diagnostic> {
        self.difference(node, wanted, &|given| {
            format!(
                "`{}` compares this with {}, but it is {given}",
                self.call.name,
                wanted.describe(self.types)
            )
        })
    }

    /// The same for each entry of a list.
    fn entries_fault(&self, list: &Node, wanted: &ExpressionType) -> Option<Diagnostic> {
        if let Some(items) = list.as_list() {
            return items.iter().find_map(|item| self.entry_fault(item, wanted));
        }
        let entry = self.typing.type_of(list).entry(self.types);
        (!entry.is_like(wanted, self.types)).then(|| {
            let (given, wanted) = (entry.describe(self.types), wanted.describe(self.types));
            error(
                list,
                format!(
                    "`{}` compares each entry with {wanted}, but each is {given}",
                    self.call.name
                ),
            )
        })
    }

    /// Both specifications join a number in their example, so only lists and maps are refused.
    fn join_fault(&self, parts: &Node, list: &ExpressionType) -> Option<Diagnostic> {
        let is_nested = |kinds: Kinds| kinds.is_within(Kinds::LIST.or(Kinds::MAP));
        // In 1.x, a map may be a call of a function that only some processor has.
        let is_nested_item = |item: &&Node| {
            is_nested(self.typing.kinds(item)) && (self.language().has_dollar_functions || item.as_map().is_none())
        };
        let culprit = match parts.as_list() {
            Some(items) => items.iter().find(is_nested_item)?,
            None => Some(parts).filter(|_| is_nested(list.entry(self.types).kinds))?,
        };
        let message = format!("`{}` joins strings, and cannot join lists or maps", self.call.name);
        Some(error(culprit, message).tolerated_in(self.language()))
    }

    fn token_fault(&self, whole: &Node, separators: &Node, index: &Node) -> Option<Diagnostic> {
        let name = &self.call.name;
        if index.integer().is_some_and(i64::is_negative) {
            return Some(
                error(index, format!("`{name}` counts its substrings from 0 up")).tolerated_in(self.language()),
            );
        }
        let characters: HashSet<char> = separators
            .text()
            .filter(|_| !self.is_call(separators))?
            .chars()
            .collect();
        if characters.is_empty() {
            return Some(
                error(separators, format!("`{name}` needs at least one character to split at")).tolerated_if(true),
            );
        }
        let count = whole
            .text()
            .filter(|_| !self.is_call(whole))?
            .split(|character| characters.contains(&character))
            .count();
        let position = usize::try_from(index.integer()?)
            .ok()
            .filter(|&position| position >= count)?;
        let message = format!("`{name}` finds no substring {position}, since it counts from 0 and there are {count}");
        Some(error(index, message).tolerated_if(true))
    }

    fn arithmetic_fault(&self) -> Option<Diagnostic> {
        let (name, arguments) = (&self.call.name, self.call.arguments);
        for argument in arguments
            .iter()
            .filter(|argument| argument.is(ScalarKind::String) && !self.is_call(argument))
        {
            let words: Vec<&str> = argument.text()?.split_whitespace().collect();
            if !matches!(words[..], [amount, _] if number(amount).is_some()) {
                let message = format!(
                    "`{name}` takes numbers and scalars, but this is {}",
                    argument.describe()
                );
                return Some(error(argument, message));
            }
        }
        let starts_with_scalar = !self.given.first()?.kinds.may_be(Kinds::NUMBER);
        match (self.call.bare_name(), arguments) {
            ("product", _) if starts_with_scalar && arguments.len() != 2 => {
                let message = format!("`{name}` of a scalar takes 2 arguments, but has {}", arguments.len());
                Some(error(name.node(), message))
            }
            ("quotient" | "remainder", [_, divisor]) if divisor.text().and_then(number) == Some(0.0) => {
                Some(error(divisor, format!("`{name}` cannot divide by zero")))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn values_that_are_compared_or_joined_are_of_one_type() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Volume: { derived_from: scalar, units: { l: 1 } }
              Weight: { derived_from: scalar, units: { g: 1 } }
            service_template:
              node_templates: {}
              inputs:
                tank: { type: Volume, validation: { $less_than: [$value, 3 kg] } }  #! function-arguments: the string `3 kg` is not a value of type `Volume`
                load: { type: Weight, validation: { $valid_values: [$value, [1 g, 2 g]] } }
                level: { type: integer, validation: { $valid_values: [$value, [1, high]] } }  #! function-arguments: `$valid_values` compares this with an integer, but it is a string
                due: { type: timestamp, validation: { $less_than: [$value, soon] } }  #! function-arguments: the string `soon` is not a value of type `timestamp`
                ports: { type: list, entry_schema: integer, validation: { $has_entry: [$value, http] } }  #! function-arguments: `$has_entry` compares this with an integer, but it is a string
                tags: { type: map, entry_schema: string, validation: { $has_any_key: [$value, { $get_input: ports }] } }  #! function-arguments: `$has_any_key` compares each entry with a string, but each is an integer
                release: { type: version, validation: { $equal: [{ $length: [$value] }, 3] } }  #! function-arguments: `$length` takes a string, bytes, a list or a map here, but this is a `version`
                key: { type: bytes, validation: { $less_than: [$value, AA==] } }  #! function-arguments: `$less_than` takes a value that has an order here, but this is a `bytes`
              outputs:
                a: { value: { $sum: [{ $get_input: tank }, { $get_input: load }] } }  #! function-arguments: `$sum` takes values of one type, but this is a `Weight` and the first is a `Volume`
                b: { value: { $concat: [abc, [d]] } }  #! function-arguments: `$concat` takes values of one type, but this is a list with a string in it and the first is a string
                c: { value: { $union: [[http], { $get_input: ports }] } }  #! function-arguments: `$union` takes values of one type, but this is a list with a string in it and another is a `list of integer`
                d: { value: { $union: [[], [1], [2.5]] } }
                e: { value: { $join: [[a, 1, [b]]] } }  #! function-arguments: `$join` joins strings, and cannot join lists or maps
                f: { value: { $token: [a.b, ., -1] } }  #! function-arguments: `$token` counts its substrings from 0 up
                g: { value: { $product: [{ $get_input: tank }, 2, 3] } }  #! function-arguments: `$product` of a scalar takes 2 arguments, but has 3
                h: { value: { $quotient: [1, 0] } }  #! function-arguments: `$quotient` cannot divide by zero
                i: { value: { $sum: [one, two] } }  #! function-arguments: `$sum` takes numbers and scalars, but this is the string `one`
                j: { value: { $token: [a.b, ., 2] } }  #! function-arguments (warning): `$token` finds no substring 2, since it counts from 0 and there are 2
                k: { value: { $token: [a.b, '', 0] } }  #! function-arguments (warning): `$token` needs at least one character to split at
                l: { value: { $get_input: { name: [tank] } } }  #! function-arguments: `$get_input` takes a name here, but this is a map with a list in it
        "});
    }

    #[test]
    fn the_arguments_of_a_defined_function_meet_their_schemas() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            functions:
              root: { signatures: [arguments: [{ type: integer, validation: { $greater_than: [$value, 0] } }]] }
              total: { signatures: [arguments: [{ type: list, entry_schema: integer }]] }
              either: { signatures: [arguments: [timestamp], arguments: [version]] }
            service_template:
              node_templates: {}
              inputs:
                names: { type: list, entry_schema: string }
              outputs:
                a: { value: { $root: [-3] } }  #! value-constraint: this breaks the validation of argument 1 of `$root`
                b: { value: { $total: [[1, two]] } }  #! value-type: `$total` takes an integer, but this is the string `two`
                c: { value: { $total: [{ $get_input: names }] } }  #! function-arguments: `$total` takes a `list of integer` here, but this is a `list of string`
                d: { value: { $either: [1.2.3] } }
                e: { value: { $either: [neither] } }  #! function-arguments: no signature of `$either` takes these arguments
        "});
    }
}
