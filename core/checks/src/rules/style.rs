//! Style rules, which are off unless asked for. They keep each template a thing that can be understood on its own.

use std::collections::HashMap;

use tela_text::Span;
use tela_tosca::ast::Function;
use tela_tosca::diagnostic::{Diagnostic, Remedy, Repair, Rule};
use tela_tosca::project::Level;
use tela_tosca::topology::{Owner, Reading, Usage};
use tela_yaml::Value;

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let project = &model.types.scope.project;
    let settings = project.settings(&model.entry().path);
    let is_on = |rule: Rule| project.is_strict || matches!(settings.level(rule), Some(Level::On(_)));
    if ![Rule::AttributeInProperty, Rule::ReferenceByName, Rule::InputInOperation]
        .into_iter()
        .any(is_on)
    {
        return;
    }
    let mut readings = model.readings();
    readings.retain(|reading| !reading.is_inherited);
    let mut uses: HashMap<Span, usize> = HashMap::new();
    readings
        .iter()
        .for_each(|reading| *uses.entry(reading.call.name.span()).or_default() += 1);
    for reading in &readings {
        // What an alias, a copy or a relationship template shares would need another fix for each that uses it.
        let is_shared = uses[&reading.call.name.span()] > 1;
        let found = [attribute_in_property, reference_by_name, input_in_operation]
            .into_iter()
            .filter_map(|rule| rule(model, reading))
            .filter(|diagnostic| is_on(diagnostic.rule));
        report.extend(found.map(|diagnostic| if is_shared { diagnostic.remedy(None) } else { diagnostic }));
    }
}

fn attribute_in_property(_: SemanticModel, reading: &Reading) -> Option<Diagnostic> {
    (reading.usage == Usage::Property && reading.call.function() == Function::GetAttribute).then(|| {
        let message = format!(
            "the property `{}` reads an attribute, so its value is not known before deployment",
            reading.name
        );
        Diagnostic::warning(Rule::AttributeInProperty, reading.call.node.span(), message)
            .help("pass the attribute to the operation that needs it")
    })
}

fn reference_by_name(model: SemanticModel, Reading { call, owner, .. }: &Reading) -> Option<Diagnostic> {
    let head = call.head().filter(|_| call.function() != Function::GetInput)?;
    let node = model.topology.node_id(&head)?;
    let takes_path = |start: &Vec<Value>| {
        start.len() == 1
            || call.name.starts_with('$')
            || matches!(call.function(), Function::GetProperty | Function::GetAttribute)
    };
    let remedy = model
        .path_from_self(*owner, node)
        .filter(|start| takes_path(start))
        .map(|start| {
            let path = Value::list(start.into_iter().chain(call.arguments[1..].iter().map(Value::of))).in_flow();
            Remedy::set(
                "Write the path from `SELF`".to_owned(),
                Some(call.name.span()),
                &[],
                path.to_string(),
            )
        });
    let help = if remedy.is_some() {
        "a path from `SELF` still holds when the target changes"
    } else {
        "a path from `SELF` would need a requirement that leads there and nowhere else"
    };
    Some(
        Diagnostic::warning(
            Rule::ReferenceByName,
            head.span(),
            format!("this reads `{head}` by its name"),
        )
        .help(help)
        .remedy(remedy),
    )
}

fn input_in_operation(model: SemanticModel, reading: &Reading) -> Option<Diagnostic> {
    let input = reading
        .call
        .head()
        .filter(|_| reading.usage != Usage::Property && reading.call.function() == Function::GetInput)?;
    let node = if let Owner::Node(node) = reading.owner {
        Some(node)
    } else {
        None
    };
    let remedy = node
        .filter(|&node| model.property_for_input(node, &input).is_some())
        .map(|node| Remedy {
            title: "Route it through a property".to_owned(),
            is_safe: false,
            repair: Repair::ThroughProperty {
                node: model.topology.name(node).to_string(),
            },
        });
    let message = format!("an operation reads the input `{input}`, so its value is no part of the model");
    Some(
        Diagnostic::warning(Rule::InputInOperation, reading.call.node.span(), message)
            .help("give it to a property, and have the operation read that")
            .remedy(remedy),
    )
}
