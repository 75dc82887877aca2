//! A call is malformed, names a function that does not exist or has wrong arguments, or an expression does not give
//! the boolean or the number that its place needs.

use std::collections::HashSet;

use tela_text::FileId;
use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Rule, SuggestedFix, closest};
use tela_tosca::project::{File, Lookup};
use tela_tosca::topology::{SemanticModel, ValueRole, ValueSite};
use tela_tosca::types::{BUILT_IN_FUNCTIONS_2_0, ValueKinds, built_in_signature};
use tela_yaml::{Name, Node, ScalarKind};

use super::arguments::TypedCall;
use crate::Report;
use crate::inference::{CalledFunction, TypeInference};
use crate::rules::values::constraints;
use crate::value_checker::ValueChecker;

const ESCAPE_HELP: &str = "to start a string with `$`, double it";

/// The undefined functions that have been reported, by file. Each is one mistake, however often a file calls it.
pub(crate) type UndefinedFunctions = HashSet<(FileId, Name)>;

pub(crate) fn check_call(
    checker: &mut ValueChecker,
    site: &ValueSite,
    call: &Call,
    undefined: &mut UndefinedFunctions,
) {
    let Some(problem) = call_problem(TypeInference::at(checker.model, site), call, checker) else {
        return;
    };
    // A misspelling has to be fixed in each place.
    if problem.rule == Rule::UnknownFunction && problem.fix.is_none() {
        checker.model.topology.log_together(site.owner);
        if !undefined.insert((problem.span.file, call.name.clone())) {
            return;
        }
    }
    checker.report.push(problem);
}

pub(crate) fn check_site(model: SemanticModel, site: &ValueSite, report: &mut Report) {
    let count_before = report.len();
    check_calls_are_alone_in_their_maps(model, &site.value, report);
    if report.len() == count_before {
        report.extend(wrong_kind_for_role(TypeInference::at(model, site), site));
    }
}

fn call_problem(inference: TypeInference, call: &Call, checker: &mut ValueChecker) -> Option<Diagnostic> {
    let span = call.name.span();
    if call.bare_name() == "value"
        && inference.validated_schema.is_none()
        && inference.model.language_at(span).has_condition_expressions
    {
        let message = "`$value` means something only in a validation clause";
        return Some(Diagnostic::warning(Rule::FunctionArguments, span, message));
    }

    match inference.called_function(call) {
        Lookup::Found(CalledFunction::BuiltIn(signature)) => {
            TypedCall::new(inference, call).built_in_problem(&signature)
        }
        Lookup::Found(CalledFunction::Defined(signatures)) => {
            TypedCall::new(inference, call).defined_function_problem(checker, signatures)
        }
        Lookup::Unknown => None,
        Lookup::Undefined => Some(undefined_function(inference, call)),
    }
}

/// This is usually a warning, since a processor may supply the function.
fn undefined_function(inference: TypeInference, call: &Call) -> Diagnostic {
    let scope = &inference.model.types.scope;
    let name = &call.name;
    let message = format!("the function `{name}` is neither built in nor defined");

    let defines_function = |file: &File| function_names(file).any(|defined| defined == call.bare_name());
    if let Some(file) = scope.files().find(|file| defines_function(file)) {
        let origin = file.document().profile.as_deref().unwrap_or(&file.path);
        let help = format!("`{origin}` defines it, but not in this namespace");
        return Diagnostic::warning(Rule::UnknownFunction, name.span(), message).help(help);
    }

    if constraints::is_operator(call.bare_name()) {
        let help =
            "this constraint of TOSCA 1.x is gone; use `$greater_or_equal`, `$less_or_equal`, `$length` or `$matches`";
        let is_in_validation = inference.validated_schema.is_some();
        return Diagnostic::error(Rule::UnknownFunction, name.span(), message)
            .help(help)
            .warning_if(!is_in_validation);
    }

    let warning = Diagnostic::warning(Rule::UnknownFunction, name.span(), message);
    let known_names = BUILT_IN_FUNCTIONS_2_0
        .split_whitespace()
        .chain(function_names(scope.file(name.span().file)));
    if let Some(similar) = closest(call.bare_name(), known_names) {
        warning.suggest(Some(&format!("${similar}")))
    } else if call.arguments.is_empty() && name.node().is(ScalarKind::String) {
        warning
            .help(ESCAPE_HELP)
            .with_fix(SuggestedFix::replace_scalar(&format!("${name}"), false))
    } else {
        warning
    }
}

/// The names of the functions that a file defines.
fn function_names(file: &File) -> impl Iterator<Item = &str> {
    file.document().all_functions().map(|function| function.name.as_str())
}

/// In 2.0, a key that starts with `$` makes a call, and must be the only key of its map (section 10.1).
fn check_calls_are_alone_in_their_maps(model: SemanticModel, value: &Node, report: &mut Report) {
    if !model.language_at(value.span()).has_dollar_functions {
        return;
    }
    report.extend(call_beside_other_keys(model, value));
    for item in value.items() {
        check_calls_are_alone_in_their_maps(model, item, report);
    }
    for entry in value.entries() {
        check_calls_are_alone_in_their_maps(model, &entry.value, report);
    }
}

fn call_beside_other_keys(model: SemanticModel, map: &Node) -> Option<Diagnostic> {
    if map.entries().len() < 2 {
        return None;
    }
    let version = model.version_at(map.span());
    // The specification's example of calls that compute keys writes each call with its arguments in one string.
    let is_function_name = |key: &Name| Call::is_function(key, version) && !key.contains(' ');
    let key = map
        .entries()
        .iter()
        .filter_map(|entry| entry.key.name())
        .find(is_function_name)?;

    let message = format!("`{key}` calls a function, so it must be the only key of its map");
    if built_in_signature(&key[1..], version).is_some() {
        Some(Diagnostic::error(Rule::FunctionArguments, key.span(), message))
    } else {
        // The key is more likely data, such as the `$ref` of a JSON schema.
        Some(Diagnostic::warning(Rule::FunctionArguments, key.span(), message).help(ESCAPE_HELP))
    }
}

/// A condition must give a boolean, and a computed count an integer.
fn wrong_kind_for_role(inference: TypeInference, site: &ValueSite) -> Option<Diagnostic> {
    let model = inference.model;
    let value = &site.value;
    let (expected, noun) = match site.role {
        ValueRole::Condition | ValueRole::Filter if model.language_at(value.span()).has_condition_expressions => {
            (ValueKinds::BOOLEAN, "a condition")
        }
        ValueRole::Validation(_) => (ValueKinds::BOOLEAN, "a validation clause"),
        ValueRole::Count if Call::from_node(value, model.version_at(value.span())).is_some() => {
            (ValueKinds::INTEGER, "a count")
        }
        _ => return None,
    };
    let actual = inference.kinds_of(value);
    if actual.may_be(expected) {
        return None;
    }

    // A condition in the style of 1.x is a map, or a list of maps, whose first key is an operator without a `$`.
    let first_clause = value.items().first().unwrap_or(value);
    let first_key = first_clause.entries().first().map(|entry| &entry.key);
    let message = format!(
        "{noun} must give {}, but this is {}",
        expected.describe(),
        actual.describe()
    );
    let error = Diagnostic::error(Rule::ValueType, first_key.unwrap_or(value).span(), message);
    if first_key.and_then(Node::text).is_some_and(|key| !key.starts_with('$')) {
        Some(error.help("write it as a function, such as `{ $less_than: [$value, 10] }`"))
    } else {
        Some(error)
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn calls_match_their_signatures() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            functions:
              twice: { signatures: [{ arguments: [integer], result: integer }] }
            data_types:
              Small:
                derived_from: integer
                validation: { $less_than: [$value, ten] }  #! function-arguments: `$less_than` takes values of one type, but this is a string and the first is a `Small`
              Old:
                derived_from: integer
                validation: { $in_range: [$value, [1, 2]] }  #! unknown-function: the function `$in_range` is neither built in nor defined | this constraint of TOSCA 1.x is gone; use `$greater_or_equal`, `$less_or_equal`, `$length` or `$matches`
            service_template:
              node_templates: {}
              outputs:
                a: { value: { $token: [a, b] } }  #! function-arguments: `$token` takes 3 arguments, but has 2
                b: { value: { $twice: [{ $join: [[a]] }] } }  #! function-arguments: `$twice` takes an integer here, but this is a string
                c: { value: { $lenght: [a] } }  #! unknown-function (warning): the function `$lenght` is neither built in nor defined | did you mean `$length`?
                d: { type: string, value: { $twice: [1] } }  #! value-type: `d` is of type `string`, but this gives an integer
        "});
    }

    #[test]
    fn a_call_is_the_only_key_of_its_map() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Digit:
                derived_from: integer
                validation: { $greater_than: [$value, 0], $less_than: [$value, 10] }  #! function-arguments: `$greater_than` calls a function, so it must be the only key of its map
            service_template:
              node_templates: {}
              outputs:
                a: { value: { $ref: a, title: b } }  #! function-arguments (warning): `$ref` calls a function, so it must be the only key of its map | to start a string with `$`, double it
                b: { value: { $$ref: a, title: b } }
        "});
    }
}
