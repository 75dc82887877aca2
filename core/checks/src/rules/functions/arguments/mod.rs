//! The arguments of a call are too few, too many or of the wrong type (1.3 chapter 4, 2.0 sections 10.2 and 10.4).
//!
//! This file compares a call with the signatures of its function. `built_in` adds the rules of single functions that
//! no signature can express. Only the first problem of a call is reported.

mod built_in;

use tela_text::Severity;
use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::types::{DefinedSignature, Primitive, Signature, Types, ValueKinds, ValueShape};
use tela_yaml::{Node, ScalarKind};

use crate::inference::{ExpressionType, TypeInference};
use crate::value_checker::ValueChecker;

/// A call, with the inferred type of each of its arguments.
pub(super) struct TypedCall<'a> {
    inference: TypeInference<'a>,
    types: &'a Types,
    call: &'a Call<'a>,
    argument_types: Vec<ExpressionType>,
}

impl<'a> TypedCall<'a> {
    pub fn new(inference: TypeInference<'a>, call: &'a Call<'a>) -> Self {
        Self {
            inference,
            types: inference.model.types,
            call,
            argument_types: inference.argument_types(call),
        }
    }

    /// The first problem of a call of a built-in function.
    pub fn built_in_problem(&self, signature: &Signature<ValueKinds>) -> Option<Diagnostic> {
        let mut indexes = 0..self.argument_types.len();
        self.wrong_count(signature)
            .or_else(|| indexes.find_map(|index| self.wrong_kind(index, *signature.argument(index)?)))
            .or_else(|| if signature.is_uniform { self.mixed_types() } else { None })
            .or_else(|| self.function_specific_problem())
    }

    /// The problem of a call of a function that a file defines, if none of its signatures takes the arguments.
    pub fn defined_function_problem(
        &self,
        checker: &mut ValueChecker,
        signatures: &[DefinedSignature],
    ) -> Option<Diagnostic> {
        let mut problems = Vec::new();
        for signature in signatures {
            // A signature with no problem ends the search.
            problems.push(self.signature_problem(checker, signature)?);
        }

        if problems.len() > 1 && problems.iter().all(|problem| problem.severity == Severity::Error) {
            let name = &self.call.name;
            return Some(argument_error(
                name.node(),
                format!("no signature of `{name}` takes these arguments"),
            ));
        }
        problems.into_iter().min_by_key(|problem| problem.severity)
    }

    fn signature_problem(&self, checker: &mut ValueChecker, signature: &DefinedSignature) -> Option<Diagnostic> {
        let mut indexes = 0..self.argument_types.len();
        self.wrong_count(signature)
            .or_else(|| indexes.find_map(|index| self.argument_problem(checker, signature, index)))
    }

    /// Checks one argument against the schema that a signature has for it. It adds nothing to the checker's report.
    fn argument_problem(
        &self,
        checker: &mut ValueChecker,
        signature: &DefinedSignature,
        index: usize,
    ) -> Option<Diagnostic> {
        let name = &self.call.name;
        let argument = &self.call.arguments[index];
        let expected = signature.argument(index)?;
        if let Some(problem) = self.wrong_kind(index, self.types.kinds(expected)) {
            return Some(problem);
        }
        if self.is_call(argument) && !self.argument_types[index].fits(self.types, expected) {
            return Some(self.wrong_type(index, &format!("a `{}`", self.types.describe_schema(expected))));
        }

        let count_before = checker.report.len();
        checker.check_value(name, argument, expected);
        let mut problem = checker
            .report
            .drain(count_before..)
            .max_by_key(|problem| problem.severity)?;
        if problem.rule == Rule::ValueConstraint {
            problem.message = format!("this breaks the validation of argument {} of `{name}`", index + 1);
        }
        Some(problem)
    }

    fn wrong_count<T>(&self, signature: &Signature<T>) -> Option<Diagnostic> {
        let count = self.argument_types.len();
        if signature.accepts_count(count) {
            return None;
        }
        let name = &self.call.name;
        Some(argument_error(
            name.node(),
            format!("`{name}` takes {}, but has {count}", signature.describe_arity()),
        ))
    }

    fn wrong_kind(&self, index: usize, expected: ValueKinds) -> Option<Diagnostic> {
        let actual = self.argument_types[index].kinds;
        if actual.may_be(expected) {
            return None;
        }
        // Processors turn a number into text when they concatenate it.
        let is_converted = self.call.bare_name() == "concat" && actual.may_be(ValueKinds::COMPARABLE);
        Some(self.wrong_type(index, &expected.describe()).warning_if(is_converted))
    }

    fn wrong_type(&self, index: usize, expected: &str) -> Diagnostic {
        let actual = self.argument_types[index].describe(self.types);
        let message = format!("`{}` takes {expected} here, but this is {actual}", self.call.name);
        argument_error(&self.call.arguments[index], message)
    }

    /// Reports the first argument that is not of the same type as the others.
    fn mixed_types(&self) -> Option<Diagnostic> {
        // A declared type is the most precise, so the other arguments are compared with that if there is one.
        let first_declared = self.argument_types.iter().position(ExpressionType::is_declared);
        let first_known = || {
            self.argument_types
                .iter()
                .position(|argument_type| argument_type.kinds != ValueKinds::ANY)
        };
        let reference_index = first_declared.or_else(first_known)?;
        let reference_type = &self.argument_types[reference_index];

        let message = |actual: &str| {
            let reference = if reference_index == 0 { "the first" } else { "another" };
            format!(
                "`{}` takes values of one type, but this is {actual} and {reference} is {}",
                self.call.name,
                reference_type.describe(self.types)
            )
        };
        let arguments = self.call.arguments.iter().enumerate();
        arguments
            .filter(|&(index, _)| index != reference_index)
            .find_map(|(_, argument)| self.incompatible_part(argument, reference_type, &message))
    }

    /// Reports the part of an expression that cannot be compared with values of the expected type.
    ///
    /// `message` builds the message from a description of that part's type.
    fn incompatible_part(
        &self,
        expression: &Node,
        expected: &ExpressionType,
        message: &dyn Fn(&str) -> String,
    ) -> Option<Diagnostic> {
        let actual = self.inference.type_of(expression);
        if !actual.is_compatible_with(expected, self.types) {
            return Some(argument_error(expression, message(&actual.describe(self.types))));
        }
        if let Some(items) = expression.as_list()
            && expected.kinds == ValueKinds::LIST
        {
            let entry_type = expected.entry_type(self.types);
            return items
                .iter()
                .find_map(|item| self.incompatible_part(item, &entry_type, message));
        }
        self.malformed_string(expression, expected)
    }

    /// A string takes the type of what it is compared with, such as a timestamp, so it must have that type's notation.
    fn malformed_string(&self, expression: &Node, expected: &ExpressionType) -> Option<Diagnostic> {
        if !self.is_string_literal(expression) {
            return None;
        }
        let is_well_formed = match self.types.shape(&expected.schema) {
            ValueShape::Scalar(units) => units.amount(expression.text()?).is_some() || units.all().next().is_none(),
            ValueShape::Primitive(primitive @ (Primitive::Timestamp | Primitive::Version | Primitive::Bytes)) => {
                primitive.accepts(expression, self.inference.model.version_at(expression.span()))
            }
            _ => true,
        };
        if is_well_formed {
            return None;
        }
        let type_name = self.types.describe_schema(&expected.schema);
        Some(argument_error(
            expression,
            format!("{} is not a value of type `{type_name}`", expression.describe()),
        ))
    }

    fn is_call(&self, expression: &Node) -> bool {
        Call::from_node(expression, self.inference.model.version_at(expression.span())).is_some()
    }

    /// Whether an expression is a string, and not a call without arguments such as `$value`.
    fn is_string_literal(&self, expression: &Node) -> bool {
        expression.is(ScalarKind::String) && !self.is_call(expression)
    }
}

fn argument_error(place: &Node, message: String) -> Diagnostic {
    Diagnostic::error(Rule::FunctionArguments, place.span(), message)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
