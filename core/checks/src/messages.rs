//! Builds the diagnostics and the phrases that several rules have in common, so that they read the same everywhere.

use tela_text::Span;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::File;
use tela_tosca::topology::Feature;
use tela_tosca::types::{ConstValue, Members, Types};
use tela_yaml::{Name, Node};

/// The length in bytes of the longest value that a message quotes.
const MAX_QUOTED_LENGTH: usize = 40;

/// The name in backticks of the type that has some members, or "the type" if it is unknown.
pub(crate) fn type_label(types: &Types, members: &Members) -> String {
    match members.type_id {
        Some(id) => format!("`{}`", types.name(id)),
        None => "the type".to_owned(),
    }
}

/// Each word in backticks, with a separator between them.
pub(crate) fn join_quoted<'a>(words: impl IntoIterator<Item = &'a str>, separator: &str) -> String {
    let quoted: Vec<String> = words.into_iter().map(|word| format!("`{word}`")).collect();
    quoted.join(separator)
}

/// A value as YAML. Returns `None` if it is not fully known, or is too long for a message.
pub(crate) fn short_yaml(value: &ConstValue) -> Option<String> {
    let yaml = value.to_yaml()?.to_string();
    (yaml.len() <= MAX_QUOTED_LENGTH).then_some(yaml)
}

/// An error such as "`server` has no capability `hots`", which suggests the closest of the choices.
///
/// `owner` is the subject of that sentence, with its backticks.
pub(crate) fn unknown_member<'a>(
    owner: &str,
    feature: Feature,
    name: &Name,
    choices: impl Iterator<Item = &'a Name> + Clone,
) -> Diagnostic {
    let rule = match feature {
        Feature::Property => Rule::UnknownProperty,
        Feature::Attribute => Rule::UnknownAttribute,
        Feature::Capability => Rule::UnknownCapability,
        Feature::Requirement => Rule::UnknownRequirement,
    };
    let message = format!("{owner} has no {} `{name}`", feature.noun());
    Diagnostic::error(rule, name.span(), message).suggest_among(name, choices.map(Name::as_str))
}

/// An error such as "`Server` has no interface `Standrad`", which suggests an interface among the owner's `members`.
pub(crate) fn unknown_interface(owner: &str, name: &Name, members: &Members) -> Diagnostic {
    let message = format!("{owner} has no interface `{name}`");
    let choices = members.interfaces.keys().map(Name::as_str);
    Diagnostic::error(Rule::UnknownOperation, name.span(), message).suggest_among(name, choices)
}

/// An error such as "the interface `Standard` has no operation `craete`", which suggests an operation of `interface`.
pub(crate) fn unknown_operation(owner: &str, name: &Name, interface: &Members) -> Diagnostic {
    let message = format!("{owner} has no operation `{name}`");
    let choices = interface.operations.keys().map(Name::as_str);
    Diagnostic::error(Rule::UnknownOperation, name.span(), message).suggest_among(name, choices)
}

/// The error for a repository that is not defined, which suggests one of the repositories of `file`.
pub(crate) fn unknown_repository(file: &File, name: &Name) -> Diagnostic {
    let message = format!("there is no repository `{name}`");
    let choices = file.document().repositories.iter().map(|(defined, _)| defined.as_str());
    Diagnostic::error(Rule::UnknownRepository, name.span(), message).suggest_among(name, choices)
}

/// The error for a step of a path that leads into a value with no parts, such as an integer.
pub(crate) fn no_such_part(step: &Node, type_name: &str) -> Diagnostic {
    let part = step.text().unwrap_or_default();
    let message = format!("a value of type `{type_name}` has no part `{part}`");
    Diagnostic::error(Rule::FunctionArguments, step.span(), message)
}

/// The error for allocating a property that is not an amount.
pub(crate) fn not_an_amount(property: &Name) -> Diagnostic {
    let message = format!("`{property}` is not a number or a scalar, so it cannot be allocated");
    Diagnostic::error(Rule::Allocation, property.span(), message)
}

/// Attaches another place with the same mistake to a diagnostic.
pub(crate) fn add_repeat(first: &mut Diagnostic, place: Span) {
    first.related.push((place, "and here".to_owned()));
}
