//! Calls of functions that do not exist or do not take their arguments, and expressions that do not suit their place.

use std::collections::HashSet;

use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Remedy, Rule, closest};
use tela_tosca::project::Lookup;
use tela_tosca::topology::{Owner, Role, Site};
use tela_tosca::types::{Kinds, NAMES_2, built_in};
use tela_yaml::{Name, Node, ScalarKind};

use super::arguments::Arguments;
use super::typing::{Callee, Typing};
use super::values::Checker;
use super::{Report, SemanticModel, constraints};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    // A function that is missing is one mistake, however often a file calls it.
    let mut missing = HashSet::new();
    let mut is_news = |call: &Call, fault: &Diagnostic| {
        fault.rule != Rule::UnknownFunction
            || fault.remedy.is_some()
            || missing.insert((fault.span.file, call.name.clone()))
    };
    let mut checker = Checker::new(model, Owner::Service, report);
    for site in &model.topology.sites {
        let typing = Typing::at(model, site);
        checker.owner = site.owner;
        for call in site.calls(model.types) {
            let fault = typing.fault(&call, &mut checker).filter(|fault| is_news(&call, fault));
            checker.report.extend(fault);
        }
        let before = checker.report.len();
        malformed_calls(model, &site.value, checker.report);
        if checker.report.len() == before {
            checker.report.extend(typing.role_fault(site));
        }
    }
}

/// In 2.0, a key that starts with `$` makes a call, and must be alone in its map (section 10.1).
fn malformed_calls(model: SemanticModel, node: &Node, report: &mut Report) {
    let version = model.version(node.span());
    if !version.language().has_dollar_functions {
        return;
    }
    let mut keys = node.entries().iter().filter_map(|entry| entry.key.name());
    // The specification's example of calls as keys has each in one string, with its arguments.
    let is_call = |key: &Name| Call::is_function(key, version) && !key.contains(' ');
    if let Some(key) = keys.find(|key| node.entries().len() > 1 && is_call(key)) {
        let message = format!("`{key}` calls a function, so it must be the only key of its map");
        // Any other word is more likely data, such as the `$ref` of a JSON schema.
        let diagnostic = match built_in(&key[1..], version) {
            Some(_) => Diagnostic::error(Rule::FunctionArguments, key.span(), message),
            None => Diagnostic::warning(Rule::FunctionArguments, key.span(), message)
                .help("to start a string with `$`, double it"),
        };
        report.push(diagnostic);
    }
    for inner in node
        .items()
        .iter()
        .chain(node.entries().iter().map(|entry| &entry.value))
    {
        malformed_calls(model, inner, report);
    }
}

impl Typing<'_> {
    fn fault(self, call: &Call, checker: &mut Checker) -> Option<Diagnostic> {
        let name = &call.name;
        if call.bare_name() == "value"
            && self.subject.is_none()
            && self.model.language_at(name.span()).has_condition_expressions
        {
            let message = "`$value` means something only in a validation clause";
            return Some(Diagnostic::warning(Rule::FunctionArguments, name.span(), message));
        }
        match self.callee(call) {
            Lookup::Found(Callee::BuiltIn(signature)) => Arguments::new(self, call).built_in_fault(&signature),
            Lookup::Found(Callee::Defined(signatures)) => Arguments::new(self, call).defined_fault(checker, signatures),
            Lookup::Unknown => None,
            Lookup::Undefined => Some(self.undefined(call)),
        }
    }

    fn undefined(self, call: &Call) -> Diagnostic {
        let name = &call.name;
        let diagnostic = Diagnostic::warning(
            Rule::UnknownFunction,
            name.span(),
            format!("the function `{name}` is neither built in nor defined"),
        );
        let scope = &self.model.types.scope;
        if let Some(file) = scope.files().find(|file| {
            file.document()
                .all_functions()
                .any(|function| function.name.as_str() == call.bare_name())
        }) {
            return diagnostic.help(format!(
                "`{}` defines it, but not in this namespace",
                file.document().profile.as_deref().unwrap_or(&file.path)
            ));
        }
        if constraints::is_operator(call.bare_name()) {
            let help = "this constraint of TOSCA 1.x is gone; use `$greater_or_equal`, `$less_or_equal`, `$length` or `$matches`";
            let error = Diagnostic::error(Rule::UnknownFunction, name.span(), diagnostic.message).help(help);
            return error.tolerated_if(self.subject.is_none());
        }
        let document = scope.file(name.span().file).document();
        let known = NAMES_2
            .split_whitespace()
            .chain(document.all_functions().map(|function| function.name.as_str()));
        match closest(call.bare_name(), known) {
            Some(word) => diagnostic.suggest(Some(&format!("${word}"))),
            None if call.arguments.is_empty() && name.node().is(ScalarKind::String) => diagnostic
                .help("to start a string with `$`, double it")
                .remedy(Remedy::respell(&format!("${name}"), false)),
            None => diagnostic,
        }
    }

    fn role_fault(self, site: &Site) -> Option<Diagnostic> {
        let language = self.model.language_at(site.value.span());
        let (wanted, noun) = match site.role {
            Role::Condition | Role::Filter if language.has_condition_expressions => (Kinds::BOOLEAN, "a condition"),
            Role::Validation(_) => (Kinds::BOOLEAN, "a validation clause"),
            Role::Count if Call::of(&site.value, self.model.version(site.value.span())).is_some() => {
                (Kinds::INTEGER, "a count")
            }
            _ => return None,
        };
        let given = self.kinds(&site.value);
        let first = site
            .value
            .items()
            .first()
            .unwrap_or(&site.value)
            .entries()
            .first()
            .map(|entry| &entry.key);
        let diagnostic = Diagnostic::error(
            Rule::ValueType,
            first.unwrap_or(&site.value).span(),
            format!(
                "{noun} must give {}, but this is {}",
                wanted.describe(),
                given.describe()
            ),
        );
        let lacks_sign = first.and_then(Node::text).is_some_and(|key| !key.starts_with('$'));
        (!given.may_be(wanted)).then(|| {
            if lacks_sign {
                diagnostic.help("write it as a function, such as `{ $less_than: [$value, 10] }`")
            } else {
                diagnostic
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
