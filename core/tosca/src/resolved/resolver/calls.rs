//! Resolves function calls. `paths` has the functions that take a path, and `conditions` those that give a boolean.

use std::sync::Arc;

use tela_yaml::{Node, ScalarKind};

use super::values::schema_of;
use super::{ExpressionContext, ServiceResolver, TypedExpression};
use crate::ast::{Call, FunctionKind, TypeKind};
use crate::resolved::{Expression, InputScope, ReadKind};
use crate::types::{Schema, ValueShape};

impl<'a> ServiceResolver<'a> {
    pub(super) fn as_call<'n>(&self, node: &'n Node) -> Option<Call<'n>> {
        Call::from_node(node, self.model.version_at(node.span()))
    }

    /// The text of a string. Returns `None` for a number, a call or anything else.
    pub(super) fn as_string<'n>(&self, node: &'n Node) -> Option<&'n str> {
        node.text()
            .filter(|_| node.is(ScalarKind::String) && self.as_call(node).is_none())
    }

    pub(super) fn call(&self, call: &Call, context: &ExpressionContext<'a>) -> TypedExpression {
        let read = |kind: ReadKind| self.read(kind, call.arguments, context);
        let resolved = match call.function() {
            FunctionKind::GetInput => call.arguments.split_first().and_then(|(name, steps)| {
                let name = self.as_string(name)?;
                Some(self.input(name, steps, context))
            }),
            FunctionKind::GetProperty => read(ReadKind::Property),
            FunctionKind::GetAttribute => read(ReadKind::Attribute),
            FunctionKind::GetArtifact => read(ReadKind::Artifact),
            FunctionKind::GetOperationOutput => read(ReadKind::OperationOutput),
            FunctionKind::AvailableAllocation => read(ReadKind::AvailableAllocation),
            FunctionKind::Other => Some(self.other_call(call, context)),
        };
        // A call with malformed arguments is kept as it is written.
        resolved.unwrap_or_else(|| {
            let arguments = self.arguments(call, context);
            TypedExpression::with_unknown_schema(Expression::call(call.bare_name(), arguments))
        })
    }

    /// The arguments of a call as untyped values.
    pub(super) fn arguments(&self, call: &Call, context: &ExpressionContext<'a>) -> Vec<Expression> {
        let arguments = call.arguments.iter();
        arguments
            .map(|argument| self.untyped_value(argument, context))
            .collect()
    }

    /// Resolves a call of a function that takes no path.
    fn other_call(&self, call: &Call, context: &ExpressionContext<'a>) -> TypedExpression {
        let expression = match (call.bare_name(), call.arguments) {
            ("get_input_artifact", [name]) if let Some(name) = self.as_string(name) => {
                return self.input(name, &[], context);
            }
            ("value", steps) => {
                let whole = context.value_schema.as_ref().unwrap_or(Schema::unknown());
                let (steps, schema) = self.steps_into_value(whole, steps, context);
                let expression = Expression::call("value", steps);
                return TypedExpression { expression, schema };
            }
            ("node_index", []) => self.node_index(context),
            ("get_nodes_of_type", [name]) if let Some(name) = name.name() => {
                let name = self.referenced_type_name(&name, TypeKind::Node);
                Expression::call("get_nodes_of_type", [Expression::String(name)])
            }
            ("concat", parts) => Expression::call("concat", parts.iter().map(|part| self.concat_part(part, context))),
            _ => self
                .condition_call(call, context)
                .unwrap_or_else(|| self.opaque_call(call, context)),
        };
        TypedExpression::with_unknown_schema(expression)
    }

    /// A number or a boolean among the parts of a string means its text.
    fn concat_part(&self, part: &Node, context: &ExpressionContext<'a>) -> Expression {
        match part.scalar() {
            Some((text, ScalarKind::Integer | ScalarKind::Float | ScalarKind::Boolean)) => Expression::string(text),
            _ => self.untyped_value(part, context),
        }
    }

    /// Resolves a call of a function about which nothing special is known.
    fn opaque_call(&self, call: &Call, context: &ExpressionContext<'a>) -> Expression {
        let written = call.bare_name();
        let definition = self.model.types.scope.function(call.name.span().file, written).found();
        let name = definition.map_or(written, |function| &function.name);

        // The function of a dialect may have options in further entries of its map. They become a last argument.
        let options = self.entries_except(call.node, &[call.name.as_str()], context);
        let mut arguments = self.arguments(call, context);
        if !options.is_empty() {
            arguments.push(Expression::Map(options));
        }
        Expression::call(name, arguments)
    }

    /// Reads an input of the enclosing workflow, or else of the service.
    pub(super) fn input(&self, name: &str, steps: &[Node], context: &ExpressionContext<'a>) -> TypedExpression {
        let (scope, definition) = match context.workflow_inputs.and_then(|inputs| inputs.get(name)) {
            Some(definition) => (InputScope::Workflow, Some(definition)),
            None => (InputScope::Service, self.model.topology.inputs.get(name)),
        };
        let name = definition.map_or(name.to_owned(), |definition| self.name(definition.name()));
        let (steps, schema) = self.steps_into_value(schema_of(definition), steps, context);
        TypedExpression {
            expression: Expression::Input { scope, name, steps },
            schema,
        }
    }

    /// Resolves the keys and indexes that lead into a value of the schema `whole`. Also returns the schema of the part
    /// that they lead to.
    pub(super) fn steps_into_value(
        &self,
        whole: &Arc<Schema>,
        steps: &[Node],
        context: &ExpressionContext<'a>,
    ) -> (Vec<Expression>, Arc<Schema>) {
        let mut schema = whole;
        let mut resolved = Vec::new();
        for step in steps {
            let form = self.model.types.shape(schema);
            resolved.push(match (form, self.as_string(step)) {
                (ValueShape::List(_) | ValueShape::Unknown, Some("INDEX")) if !self.is_2(step) => {
                    self.node_index(context)
                }
                (ValueShape::Record(members), Some(_)) => Expression::String(self.value_name(Some(members), step)),
                // Only an untyped value takes its new text from the renaming.
                (ValueShape::Map { .. }, Some(key)) if self.unresolved_name(step) != key => {
                    self.untyped_value(step, context)
                }
                (ValueShape::Map { key, .. }, _) => self.value(step, key, context),
                _ => self.untyped_value(step, context),
            });
            schema = form.entry_schema(step.text());
        }
        (resolved, schema.clone())
    }

    /// The index of the current node among those that are made from its template.
    pub(super) fn node_index(&self, context: &ExpressionContext<'a>) -> Expression {
        match context.node {
            Some(id) if self.makes_one_node(id) => Expression::FIRST,
            Some(id) => Expression::NodeIndex(self.name(self.model.topology.name(id))),
            None => Expression::call("node_index", []),
        }
    }
}
