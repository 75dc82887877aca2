//! Functions that do not exist, and arguments of the wrong number or kind.

use std::collections::HashSet;

use super::{Facts, Report, constraints};
use crate::diagnostic::{Diagnostic, Remedy, Rule, closest};
use crate::model::Call;
use crate::project::Lookup;
use crate::topology::{Owner, Read, Role, Site};
use crate::types::{Kinds, NAMES_2, Schema, Signature, built_in};
use crate::yaml::{Node, ScalarKind};

pub(super) fn check(facts: Facts, report: &mut Report) {
    // A function that is missing is one mistake, however often a file calls it.
    let mut missing = HashSet::new();
    let mut is_news = |call: &Call, fault: &Diagnostic| {
        fault.rule != Rule::UnknownFunction
            || fault.remedy.is_some()
            || missing.insert((fault.span.file, call.name.clone()))
    };
    for site in &facts.topology.sites {
        let subject = if let Role::Validation(schema) = &site.role { Some(&**schema) } else { None };
        let typing = Typing { facts, owner: site.owner, subject };
        report.extend(
            site.calls(facts.types).iter().filter_map(|call| typing.fault(call).filter(|fault| is_news(call, fault))),
        );
        report.extend(typing.role_fault(site));
    }
}

/// Works out what expressions may give, at one site.
#[derive(Clone, Copy)]
pub(super) struct Typing<'a> {
    pub facts: Facts<'a>,
    pub owner: Owner,
    /// The schema of `$value`, in a validation clause.
    pub subject: Option<&'a Schema>,
}

impl Typing<'_> {
    pub fn kinds(self, node: &Node) -> Kinds {
        let types = self.facts.types;
        let Some(call) = Call::of(node, self.facts.version(node.span())) else {
            return match node.scalar() {
                None if node.as_list().is_some() => Kinds::LIST,
                None => Kinds::MAP,
                Some((_, ScalarKind::Null)) => Kinds::NULL,
                Some((_, ScalarKind::Boolean)) => Kinds::BOOLEAN,
                Some((_, ScalarKind::Integer)) => Kinds::INTEGER,
                Some((_, ScalarKind::Float)) => Kinds::FLOAT,
                Some((_, ScalarKind::String)) => Kinds::WRITTEN,
            };
        };
        match (self.facts.topology.read(types, &call, self.owner), self.subject) {
            (Read::Value { schema, may_be_list: true, .. }, _) => types.kinds(&schema).or(Kinds::LIST),
            (Read::Value { schema, .. }, _) => types.kinds(&schema),
            (_, Some(subject)) if call.bare_name() == "value" => {
                types.kinds(call.arguments.iter().fold(subject, |schema, step| types.form(schema).entry(step.text())))
            }
            _ => self
                .signatures(&call)
                .found()
                .into_iter()
                .flatten()
                .map(|signature| signature.result)
                .reduce(Kinds::or)
                .unwrap_or(Kinds::ANY),
        }
    }

    /// A function that a file defines takes the place of a built-in one.
    fn signatures(self, call: &Call) -> Lookup<Vec<Signature<Kinds>>> {
        let (types, file) = (self.facts.types, call.name.span().file);
        let name = call.bare_name().split('$').next().unwrap_or_default();
        match (types.scope.function(file, name), built_in(name, types.scope.version(file))) {
            (Lookup::Found(function), _) => Lookup::Found(
                types.functions.get(&function.name.span()).into_iter().flatten().map(|own| own.kinds(types)).collect(),
            ),
            (_, Some(signature)) => Lookup::Found(vec![signature]),
            (Lookup::Unknown, None) => Lookup::Unknown,
            (Lookup::Undefined, None) => Lookup::Undefined,
        }
    }

    fn fault(self, call: &Call) -> Option<Diagnostic> {
        let name = &call.name;
        if call.bare_name() == "value" && self.subject.is_none() && self.facts.version(name.span()).is_2() {
            return Some(
                Diagnostic::error(
                    Rule::FunctionArguments,
                    name.span(),
                    "`$value` means something only in a validation clause",
                )
                .tolerated_if(true),
            );
        }
        match self.signatures(call) {
            Lookup::Found(signatures) => {
                let mut faults = signatures.iter().map(|signature| self.mismatch(call, signature));
                let first = faults.next()??;
                faults.all(|fault| fault.is_some()).then_some(match signatures.len() {
                    1 => first,
                    _ => Diagnostic::error(
                        Rule::FunctionArguments,
                        name.span(),
                        format!("no signature of `{name}` takes these arguments"),
                    ),
                })
            }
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
        let scope = &self.facts.types.scope;
        if let Some(file) = scope
            .files()
            .find(|file| file.document().all_functions().any(|function| function.name.as_str() == call.bare_name()))
        {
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
        let known = NAMES_2.split_whitespace().chain(document.all_functions().map(|function| function.name.as_str()));
        match closest(call.bare_name(), known) {
            Some(word) => diagnostic.suggest(Some(&format!("${word}"))),
            None if call.arguments.is_empty() && name.node().is(ScalarKind::String) => diagnostic
                .help("to start a string with `$`, double it")
                .remedy(Remedy::respell(&format!("${name}"), false)),
            None => diagnostic,
        }
    }

    fn mismatch(self, call: &Call, signature: &Signature<Kinds>) -> Option<Diagnostic> {
        let (name, arguments) = (&call.name, call.arguments);
        let error =
            |node: &Node, message: String| Some(Diagnostic::error(Rule::FunctionArguments, node.span(), message));
        if !signature.takes(arguments.len()) {
            return error(name.node(), format!("`{name}` takes {}, but has {}", signature.arity(), arguments.len()));
        }
        let kinds: Vec<Kinds> = arguments.iter().map(|argument| self.kinds(argument)).collect();
        for (index, (argument, &given)) in arguments.iter().zip(&kinds).enumerate() {
            let wanted = *signature.argument(index)?;
            if !given.may_be(wanted) {
                // Processors turn a number into text where they join text.
                let is_converted = call.bare_name() == "concat" && given.may_be(Kinds::COMPARABLE);
                return error(
                    argument,
                    format!("`{name}` takes {} here, but this is {}", wanted.describe(), given.describe()),
                )
                .map(|error| error.tolerated_if(is_converted));
            }
            // A version may be written as a number.
            let is_alike = |a: Kinds, b: Kinds| a.may_be(b) || (a == Kinds::SPECIAL && b.may_be(Kinds::NUMBER));
            if signature.is_uniform && !is_alike(given, kinds[0]) && !is_alike(kinds[0], given) {
                return error(
                    argument,
                    format!(
                        "`{name}` takes values of one type, but this is {} and the first is {}",
                        given.describe(),
                        kinds[0].describe()
                    ),
                );
            }
        }
        None
    }

    fn role_fault(self, site: &Site) -> Option<Diagnostic> {
        let is_2 = self.facts.version(site.value.span()).is_2();
        let (wanted, noun) = match site.role {
            Role::Condition | Role::Filter if is_2 => (Kinds::BOOLEAN, "a condition"),
            Role::Validation(_) => (Kinds::BOOLEAN, "a validation clause"),
            Role::Count if Call::of(&site.value, self.facts.version(site.value.span())).is_some() => {
                (Kinds::INTEGER, "a count")
            }
            _ => return None,
        };
        let given = self.kinds(&site.value);
        let first = site.value.items().first().unwrap_or(&site.value).entries().first().map(|entry| &entry.key);
        let diagnostic = Diagnostic::error(
            Rule::ValueType,
            first.unwrap_or(&site.value).span(),
            format!("{noun} must give {}, but this is {}", wanted.describe(), given.describe()),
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

    use crate::checks::testing::assert_problems;

    #[test]
    fn calls_match_their_signatures() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            functions:
              twice: { signatures: [{ arguments: [integer], result: integer }] }
            data_types:
              Small:
                derived_from: integer
                validation: { $less_than: [$value, ten] }  #! function-arguments: `$less_than` takes values of one type, but this is a string and the first is an integer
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
}
