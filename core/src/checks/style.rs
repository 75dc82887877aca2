//! Style rules, which are off unless asked for. They keep each template a thing that can be understood on its own.

use super::{Facts, Report};
use crate::diagnostic::{Diagnostic, Remedy, Repair, Rule};
use crate::model::Function;
use crate::topology::{Owner, Reading, Usage};
use crate::yaml::Value;

pub(super) fn check(facts: Facts, report: &mut Report) {
    if !facts.types.scope.project.is_strict {
        return;
    }
    for reading in facts.readings().iter().filter(|reading| !reading.is_inherited) {
        report.extend(
            [attribute_in_property, reference_by_name, input_in_operation]
                .iter()
                .filter_map(|rule| rule(facts, reading)),
        );
    }
}

fn attribute_in_property(_: Facts, reading: &Reading) -> Option<Diagnostic> {
    (reading.usage == Usage::Property && reading.call.function() == Function::GetAttribute).then(|| {
        let message =
            format!("the property `{}` reads an attribute, so its value is not known before deployment", reading.name);
        Diagnostic::warning(Rule::AttributeInProperty, reading.call.node.span(), message)
            .help("pass the attribute to the operation that needs it")
    })
}

fn reference_by_name(facts: Facts, Reading { call, owner, .. }: &Reading) -> Option<Diagnostic> {
    let head = call.head().filter(|_| call.function() != Function::GetInput)?;
    let node = facts.topology.node_id(&head)?;
    // A relationship template may serve several relationships, for each of which the path would differ.
    let is_shared = matches!(owner, Owner::Relationship(id) if facts.topology.relationships[id.0].template.is_some());
    let takes_path = |start: &Vec<Value>| {
        start.len() == 1
            || call.name.starts_with('$')
            || matches!(call.function(), Function::GetProperty | Function::GetAttribute)
    };
    let remedy = facts.path_from_self(*owner, node).filter(|start| !is_shared && takes_path(start)).map(|start| {
        let path = Value::list(start.into_iter().chain(call.arguments[1..].iter().map(Value::of))).in_flow();
        Remedy::set("Write the path from `SELF`".to_owned(), Some(call.name.span()), &[], path.to_string())
    });
    let help = if remedy.is_some() {
        "a path from `SELF` still holds when the target changes"
    } else {
        "no path leads there from `SELF`; a requirement would make one"
    };
    Some(
        Diagnostic::warning(Rule::ReferenceByName, head.span(), format!("this reads `{head}` by its name"))
            .help(help)
            .remedy(remedy),
    )
}

fn input_in_operation(facts: Facts, reading: &Reading) -> Option<Diagnostic> {
    let input = reading
        .call
        .head()
        .filter(|_| reading.usage != Usage::Property && reading.call.function() == Function::GetInput)?;
    let node = if let Owner::Node(node) = reading.owner { Some(node) } else { None };
    let remedy = node.filter(|&node| facts.property_for_input(node, &input).is_some()).map(|node| Remedy {
        title: "Route it through a property".to_owned(),
        is_safe: false,
        repair: Repair::ThroughProperty { node: facts.topology.name(node).to_string() },
    });
    let message = format!("an operation reads the input `{input}`, so its value is no part of the model");
    Some(
        Diagnostic::warning(Rule::InputInOperation, reading.call.node.span(), message)
            .help("give it to a property, and have the operation read that")
            .remedy(remedy),
    )
}
