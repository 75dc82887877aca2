//! The style rules, which keep each template understandable on its own.
//!
//! They are off unless `--strict` or `tela.yaml` turns them on.

use std::collections::HashMap;

use tela_text::Span;
use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::diagnostic::{Diagnostic, FixAction, Rule, SuggestedFix};
use tela_tosca::project::RuleLevel;
use tela_tosca::topology::{FunctionUse, NodeId, Owner, SemanticModel, ValuePurpose};
use tela_yaml::Value;

use crate::Report;

const STYLE_RULES: [Rule; 3] = [Rule::AttributeInProperty, Rule::ReferenceByName, Rule::InputInOperation];

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let project = &model.types.scope.project;
    let settings = project.settings(&model.entry().path);
    let is_on = |rule: Rule| project.is_strict || matches!(settings.level(rule), Some(RuleLevel::On(_)));
    if !STYLE_RULES.into_iter().any(is_on) {
        return;
    }

    let mut readings = model.function_uses();
    readings.retain(|reading| !reading.is_inherited);
    let mut use_counts: HashMap<Span, usize> = HashMap::new();
    for reading in &readings {
        *use_counts.entry(reading.call.name.span()).or_default() += 1;
    }

    for reading in &readings {
        // A call that is shared by an alias, a copy or a relationship template would need another fix for each use.
        let is_shared = use_counts[&reading.call.name.span()] > 1;
        let warnings = [
            attribute_in_property(reading),
            reference_by_name(model, reading),
            input_in_operation(model, reading),
        ];
        for mut warning in warnings.into_iter().flatten() {
            if is_shared {
                warning.fix = None;
            }
            if is_on(warning.rule) {
                report.push(warning);
            }
        }
    }
}

/// A property reads an attribute, so its value is not known before deployment.
fn attribute_in_property(reading: &FunctionUse) -> Option<Diagnostic> {
    if reading.purpose != ValuePurpose::Property || reading.call.function() != FunctionKind::GetAttribute {
        return None;
    }
    let message = format!(
        "the property `{}` reads an attribute, so its value is not known before deployment",
        reading.name
    );
    let warning = Diagnostic::warning(Rule::AttributeInProperty, reading.call.node.span(), message);
    Some(warning.help("pass the attribute to the operation that needs it"))
}

/// A template reads another by its name, and not along a path from `SELF`.
fn reference_by_name(model: SemanticModel, reading: &FunctionUse) -> Option<Diagnostic> {
    if reading.call.function() == FunctionKind::GetInput {
        return None;
    }
    let name = reading.call.head()?;
    let node = model.topology.node_id(&name)?;

    let fix = write_path_from_self(model, &reading.call, reading.owner, node);
    let help = if fix.is_some() {
        "a path from `SELF` still holds when the target changes"
    } else {
        "a path from `SELF` would need a requirement that leads there and nowhere else"
    };
    let message = format!("this reads `{name}` by its name");
    Some(
        Diagnostic::warning(Rule::ReferenceByName, name.span(), message)
            .help(help)
            .with_fix(fix),
    )
}

/// The fix that replaces the first argument of a call, which names `node`, with a path from `SELF` to that node.
fn write_path_from_self(model: SemanticModel, call: &Call, owner: Owner, node: NodeId) -> Option<SuggestedFix> {
    let mut path = model.path_from_self(owner, node)?;
    // The other functions of 1.x, such as `get_artifact`, take a single word for the node.
    let takes_long_path =
        call.name.starts_with('$') || matches!(call.function(), FunctionKind::GetProperty | FunctionKind::GetAttribute);
    if path.len() != 1 && !takes_long_path {
        return None;
    }

    path.extend(call.arguments[1..].iter().map(Value::of));
    let yaml = Value::list(path).in_flow().to_string();
    Some(SuggestedFix::set_value(
        "Write the path from `SELF`".to_owned(),
        Some(call.name.span()),
        &[],
        yaml,
    ))
}

/// An operation reads an input of the service, and not a property of its node.
fn input_in_operation(model: SemanticModel, reading: &FunctionUse) -> Option<Diagnostic> {
    if reading.purpose == ValuePurpose::Property || reading.call.function() != FunctionKind::GetInput {
        return None;
    }
    let input = reading.call.head()?;

    let fix = match reading.owner {
        Owner::Node(node) if model.property_for_input(node, &input).is_some() => Some(SuggestedFix {
            title: "Route it through a property".to_owned(),
            is_safe: false,
            action: FixAction::ReadThroughProperty {
                node: model.topology.name(node).to_string(),
            },
        }),
        _ => None,
    };
    let message = format!("an operation reads the input `{input}`, so its value is no part of the model");
    let warning = Diagnostic::warning(Rule::InputInOperation, reading.call.node.span(), message);
    Some(
        warning
            .help("give it to a property, and have the operation read that")
            .with_fix(fix),
    )
}
