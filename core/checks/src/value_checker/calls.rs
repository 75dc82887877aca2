//! Checks that a function gives a value of the expected type, and notices a call whose function is misspelt.
//!
//! The arguments of a call are checked by the rules in `rules::functions`.

use tela_tosca::ast::{Call, SIMPLE_PROFILE_FUNCTIONS};
use tela_tosca::diagnostic::{Diagnostic, Rule, SuggestedFix, closest};
use tela_tosca::dialect::Quirk;
use tela_tosca::project::Lookup;
use tela_tosca::topology::{Owner, PathResolution, SemanticModel};
use tela_tosca::types::{Schema, ValueKinds, ValueShape};
use tela_yaml::{Name, Node};

use super::ValueChecker;
use crate::inference::{CalledFunction, TypeInference};

impl ValueChecker<'_> {
    /// Checks the result type of `call`, which is the whole of `value`.
    pub(super) fn check_call(&mut self, name: &Name, value: &Node, call: &Call, expected: &Schema) {
        let types = self.model.types;
        let language = self.model.language_at(value.span());

        let reads_self = call.head().is_some_and(|head| head.as_str() == "SELF");
        if self.owner == Owner::Type && reads_self && language.has_typed_functions {
            // Processors follow a path in a type only when a template uses the value.
            self.with_errors_as_warnings(|checker| checker.check_inferred_result(name, call, expected));
            return;
        }

        let actual_kinds = TypeInference::new(self.model, self.owner).kinds_of(value);
        let expected_kinds = types.kinds(expected);
        let actual = match self.model.topology.resolve_call(types, call, self.owner) {
            PathResolution::Value { may_be_list: true, .. } if matches!(types.shape(expected), ValueShape::List(_)) => {
                return;
            }
            PathResolution::Value { schema, .. } if !types.is_assignable(&schema, expected) => {
                format!("`{}`", types.describe_schema(&schema))
            }
            PathResolution::Unknown if !actual_kinds.may_be(expected_kinds) => actual_kinds.describe(),
            _ => return self.check_inferred_result(name, call, expected),
        };

        // Lenient tools convert between strings and other simple values.
        let is_simple = |kinds: ValueKinds| !kinds.may_be(ValueKinds::LIST.or(ValueKinds::MAP));
        let is_converted = language.is_lenient
            && is_simple(actual_kinds)
            && is_simple(expected_kinds)
            && actual_kinds.or(expected_kinds).may_be(ValueKinds::STRING);
        let is_tolerated = is_converted || self.dialect_has(value, Quirk::UncheckedFunctionResults);
        let diagnostic = self.wrong_result(name, value, expected, &actual);
        self.report.push(diagnostic.warning_if(is_tolerated));
    }

    /// Compares the full inferred type of a call with the expected type, in the versions that specify result types.
    ///
    /// This finds a result that is of the right kind and still of the wrong type, such as a list of the wrong entries.
    fn check_inferred_result(&mut self, name: &Name, call: &Call, expected: &Schema) {
        let types = self.model.types;
        if expected.data_type.is_none() || !self.model.language_at(call.name.span()).has_typed_functions {
            return;
        }

        let inference = TypeInference::new(self.model, self.owner);
        let actual = inference.type_of(call.node);
        if !actual.fits(types, expected) {
            let diagnostic = self.wrong_result(name, call.node, expected, &actual.describe(types));
            self.report.push(diagnostic);
            return;
        }
        if !matches!(
            inference.called_function(call),
            Lookup::Found(CalledFunction::BuiltIn(_))
        ) {
            return;
        }

        // The arguments of some functions become part of the result, so they must be values of the expected type too.
        let kinds_in_result = match (call.bare_name(), types.shape(expected)) {
            ("concat" | "union", ValueShape::List(_)) => ValueKinds::LIST,
            ("sum" | "difference" | "product" | "quotient" | "remainder", ValueShape::Scalar(_))
                if !actual.is_declared() =>
            {
                ValueKinds::STRING_LIKE
            }
            _ => return,
        };
        for argument in call.arguments {
            // An argument that does not fit at all differs from the other arguments, and is reported for that.
            let argument_type = inference.type_of(argument);
            if argument_type.kinds.is_within(kinds_in_result) && argument_type.fits(types, expected) {
                self.check_type(name, argument, expected);
            }
        }
    }

    fn wrong_result(&self, name: &Name, call: &Node, expected: &Schema, actual: &str) -> Diagnostic {
        let expected = self.model.types.describe_schema(expected);
        let message = format!("`{name}` is of type `{expected}`, but this gives {actual}");
        Diagnostic::error(Rule::ValueType, call.span(), message)
    }
}

/// Reports a map that was meant as a call, such as `{ get_inptu: port }`, or `{ get_input: port }` in TOSCA 2.0.
pub(super) fn misspelt_function(model: SemanticModel, value: &Node, expected: ValueShape) -> Option<Diagnostic> {
    let [entry] = value.entries() else { return None };
    let key = entry.key.text().unwrap_or_default();
    let bare_key = key.trim_start_matches('$');
    let exact_match = SIMPLE_PROFILE_FUNCTIONS
        .iter()
        .copied()
        .find(|&function| function == bare_key);
    let function = exact_match.or_else(|| closest(bare_key, SIMPLE_PROFILE_FUNCTIONS.iter().copied()))?;

    // Where a map is allowed, a key such as `token` or `join` is more likely data than a function.
    let may_be_data = matches!(
        expected,
        ValueShape::Unknown | ValueShape::Map { .. } | ValueShape::Record(_)
    );
    if may_be_data && !function.starts_with("get_") {
        return None;
    }

    let version = model.version_at(value.span());
    let spelling = format!("{}{function}", version.language().function_prefix);
    let message = format!("`{key}` is not a function in TOSCA {}", version.number());
    let takes_any_key = matches!(expected, ValueShape::Unknown | ValueShape::Map { .. });
    let diagnostic = Diagnostic::error(Rule::UnknownFunction, entry.key.span(), message).warning_if(takes_any_key);
    if function != bare_key {
        return Some(diagnostic.suggest(Some(&spelling)));
    }
    let help = format!("TOSCA {} calls it `{spelling}`", version.number());
    let is_safe = !may_be_data;
    Some(
        diagnostic
            .help(help)
            .with_fix(SuggestedFix::replace_scalar(&spelling, is_safe)),
    )
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn the_type_of_a_result_follows_from_the_arguments() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Volume: { derived_from: scalar, units: { l: 1 } }
              Weight: { derived_from: scalar, units: { g: 1 } }
              Port: { derived_from: integer, validation: { $less_than: [$value, 65536] } }
            functions:
              twice: { signatures: [{ arguments: [integer], result: integer }, { arguments: [string], result: string }] }
            node_types:
              Tank: { attributes: { level: { type: integer } } }
            service_template:
              inputs:
                load: { type: Weight }
                sizes: { type: list, entry_schema: integer, default: [1, 9] }
              node_templates:
                tank: { type: Tank, count: 3 }
              outputs:
                a: { type: integer, value: { $sum: [1, 2.5] } }  #! value-type: `a` is of type `integer`, but this gives a float
                b: { type: float, value: { $product: [1, 2] } }
                c: { type: Volume, value: { $product: [{ $get_input: load }, 2] } }  #! value-type: `c` is of type `Volume`, but this gives a `Weight`
                d: { type: Volume, value: { $sum: [1 l, 2 g] } }  #! value-type: `d` takes a number with a unit, but this is the string `2 g` | did you mean `2 l`?
                e: { type: list, entry_schema: string, value: { $concat: [a, b] } }  #! value-type: `e` is of type `list of string`, but this gives a string
                f: { type: list, entry_schema: Port, value: { $union: [[a], [b]] } }  #! value-type: `f` is of type `list of Port`, but this gives a list with a string in it
                g: { type: list, entry_schema: Port, value: { $concat: [[1], [70000]] } }  #! value-constraint: `g` is 70000, but must be less than 65536
                h: { type: integer, value: { $twice: [a] } }  #! value-type: `h` is of type `integer`, but this gives a string
                i: { type: integer, value: { $get_attribute: [tank, ALL, level] } }  #! value-type: `i` is of type `integer`, but this gives a list
                j: { type: list, entry_schema: integer, value: { $get_attribute: [tank, ALL, level] } }
                k: { type: Volume, value: { $sum: [1 l, 2 l] }, validation: { $less_than: [$value, 3 l] } }  #! value-constraint: `k` is 3 l, but must be less than 3 l
                l: { type: list, entry_schema: { type: integer, validation: { $less_than: [$value, 5] } }, value: { $get_input: sizes } }  #! value-constraint (warning): an entry of `l` is 9, but must be less than 5 | the value comes from the default of an input
        "});
    }
}
