//! Brings a service back into canonical form after its values have been passed through mappings.

use super::visit::{RewriteExpressions, for_each_operand};
use crate::resolved::scalars::ScalarTypes;
use crate::resolved::{Expression, ResolvedService};
use crate::types::Types;

/// A whole number below this is represented exactly by a float.
const MAX_EXACT_FLOAT: f64 = 1e15;

/// Gives each expression one spelling, and removes the capabilities, operations and interfaces that have no values
/// left.
pub(super) fn canonicalise(service: &mut ResolvedService, types: &Types) {
    let scalars = ScalarTypes::new(types);
    service.rewrite(&mut |mut expression| {
        canonicalise_expression(&mut expression, &scalars);
        Some(expression)
    });

    for node in service.nodes.values_mut() {
        node.capabilities.retain(|_, values| !values.is_empty());
        for interface in node.values.interfaces.values_mut() {
            interface
                .operations
                .retain(|_, operation| operation.affects_deployment());
        }
        node.values.interfaces.retain(|_, interface| !interface.is_empty());
    }
}

/// A literal that has passed through a mapping was spelt for the type of the place that it came from, which may differ
/// from the type of the place that it goes to. So this ignores types: `"80"`, `80.0` and `80` all become `80`.
///
/// It also sorts the operands of `and` and `or` again.
fn canonicalise_expression(expression: &mut Expression, scalars: &ScalarTypes) {
    for_each_operand(expression, &mut |operand| canonicalise_expression(operand, scalars));
    *expression = match std::mem::replace(expression, Expression::Null) {
        Expression::Float(number) if number.fract() == 0.0 && number.abs() < MAX_EXACT_FLOAT => {
            Expression::Integer(number as i64)
        }
        Expression::String(text) => canonical_string(text, scalars),
        Expression::Call(name, operands) if name == "and" => Expression::all_of(operands),
        Expression::Call(name, operands) if name == "or" => Expression::any_of(operands),
        Expression::Call(name, parts) if name == "concat" => Expression::call("concat", parts.into_iter().map(as_text)),
        unchanged => unchanged,
    };
}

fn canonical_string(text: String, scalars: &ScalarTypes) -> Expression {
    if let Ok(number) = text.parse::<i64>()
        && number.to_string() == text
    {
        Expression::Integer(number)
    } else if let Ok(boolean) = text.parse() {
        Expression::Boolean(boolean)
    } else {
        Expression::String(scalars.canonical(&text).unwrap_or(text))
    }
}

/// A number or a boolean among the parts of a string means its text.
fn as_text(part: Expression) -> Expression {
    match part {
        Expression::Integer(_) | Expression::Float(_) | Expression::Boolean(_) => Expression::String(part.to_string()),
        _ => part,
    }
}
