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

/// The style rules that are on.
pub(crate) struct StyleRules {
    rules: Vec<Rule>,
    /// How many templates use each call. An alias, a copy or a relationship template can share one.
    use_counts: HashMap<Span, usize>,
}

impl StyleRules {
    pub fn of(model: SemanticModel) -> Self {
        let project = &model.types.scope.project;
        let settings = project.settings(&model.entry().path);
        let is_on = |&rule: &Rule| project.is_strict || matches!(settings.level(rule), Some(RuleLevel::On(_)));
        let rules: Vec<Rule> = STYLE_RULES.into_iter().filter(is_on).collect();

        let mut use_counts = HashMap::new();
        if !rules.is_empty() {
            for function_use in model
                .function_uses()
                .iter()
                .filter(|function_use| !function_use.is_inherited)
            {
                *use_counts.entry(function_use.call.name.span()).or_default() += 1;
            }
        }
        Self { rules, use_counts }
    }

    pub fn check_function_use(&self, model: SemanticModel, function_use: &FunctionUse, report: &mut Report) {
        if self.rules.is_empty() || function_use.is_inherited {
            return;
        }
        let span = function_use.call.name.span();
        if model.topology.node_at(span) != model.topology.owning_node(function_use.owner) {
            model.topology.log_together(function_use.owner);
        }

        let warnings = [
            attribute_in_property(function_use),
            reference_by_name(model, function_use),
            input_in_operation(model, function_use),
        ];
        for mut warning in warnings.into_iter().flatten() {
            // A shared call would need another fix for each use.
            if self.use_counts[&span] > 1 {
                warning.fix = None;
            }
            if self.rules.contains(&warning.rule) {
                report.push(warning);
            }
        }
    }
}

/// A property reads an attribute, so its value is not known before deployment.
fn attribute_in_property(function_use: &FunctionUse) -> Option<Diagnostic> {
    if function_use.purpose != ValuePurpose::Property || function_use.call.function() != FunctionKind::GetAttribute {
        return None;
    }
    let message = format!(
        "the property `{}` reads an attribute, so its value is not known before deployment",
        function_use.name
    );
    let warning = Diagnostic::warning(Rule::AttributeInProperty, function_use.call.node.span(), message);
    Some(warning.help("pass the attribute to the operation that needs it"))
}

/// A template reads another by its name, and not along a path from `SELF`.
fn reference_by_name(model: SemanticModel, function_use: &FunctionUse) -> Option<Diagnostic> {
    if function_use.call.function() == FunctionKind::GetInput {
        return None;
    }
    let name = function_use.call.head()?;
    let node = model.topology.node_id(&name)?;

    let fix = write_path_from_self(model, &function_use.call, function_use.owner, node);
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
fn input_in_operation(model: SemanticModel, function_use: &FunctionUse) -> Option<Diagnostic> {
    if function_use.purpose == ValuePurpose::Property || function_use.call.function() != FunctionKind::GetInput {
        return None;
    }
    let input = function_use.call.head()?;

    let fix = match function_use.owner {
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
    let warning = Diagnostic::warning(Rule::InputInOperation, function_use.call.node.span(), message);
    Some(
        warning
            .help("give it to a property, and have the operation read that")
            .with_fix(fix),
    )
}
