//! Visits and rewrites the expressions of a resolved service.

use crate::resolved::{
    Activity, Artifact, Expression, Group, Implementation, Interface, Named, Node, Operation, Parameter, PathStart,
    PathStep, Policy, Relationship, ResolvedService, Schema, Step, Target, Trigger, ValueMapping, Values, Workflow,
};

/// Returns the new form of an expression, or `None` if it has no value. The entry or item that contains it is then
/// removed.
pub(super) type Rewrite<'r> = dyn FnMut(Expression) -> Option<Expression> + 'r;

/// A part of a resolved service that contains expressions.
pub(super) trait RewriteExpressions {
    /// Rewrites each outermost expression. Returns false if `self` is left without a value, so that its container
    /// should remove it.
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool;
}

impl RewriteExpressions for Expression {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        let Some(new) = rewrite(std::mem::replace(self, Self::Null)) else {
            return false;
        };
        *self = new;
        true
    }
}

impl<T: RewriteExpressions> RewriteExpressions for Named<T> {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        self.retain(|_, item| item.rewrite(rewrite));
        true
    }
}

impl<T: RewriteExpressions> RewriteExpressions for Vec<T> {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        self.retain_mut(|item| item.rewrite(rewrite));
        true
    }
}

impl<T: RewriteExpressions> RewriteExpressions for Option<T> {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        self.take_if(|item| !item.rewrite(rewrite));
        true
    }
}

/// Implements [`RewriteExpressions`] for structs, given the fields of each that contain expressions.
macro_rules! expressions_in {
    ($($container:ty: $($field:ident),+;)+) => {$(
        impl RewriteExpressions for $container {
            fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
                $(self.$field.rewrite(rewrite);)+
                true
            }
        }
    )+};
}

expressions_in! {
    Values: properties, attributes, interfaces, extensions;
    Node: values, count, node_filter, capabilities, requirements, artifacts;
    Relationship: target, count, node_filter, allocation, values;
    Interface<Expression>: inputs, operations;
    Operation<Expression>: implementation, inputs, outputs, extensions;
    Implementation: primary, dependencies, extensions;
    Artifact: file, values;
    Group: values;
    Policy: values, triggers;
    Trigger: event, condition, action, extensions;
    Workflow: inputs, precondition, steps, implementation, outputs, extensions;
    Step: filter, activities, extensions;
    Parameter: schema, default, value;
    Schema: validation;
    ValueMapping: inner;
}

impl RewriteExpressions for Target {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        if let Self::Node { index, .. } = self {
            index.rewrite(rewrite)
        } else {
            true
        }
    }
}

impl RewriteExpressions for Activity {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        match self {
            Self::CallOperation { inputs, .. } | Self::Inline { inputs, .. } | Self::Delegate { inputs, .. } => {
                inputs.rewrite(rewrite)
            }
            Self::SetState { .. } => true,
        }
    }
}

impl RewriteExpressions for ResolvedService {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        self.inputs.rewrite(rewrite);
        self.nodes.rewrite(rewrite);
        self.relationship_templates.rewrite(rewrite);
        self.groups.rewrite(rewrite);
        self.policies.rewrite(rewrite);
        self.workflows.rewrite(rewrite);
        self.outputs.rewrite(rewrite);
        if let Some(mappings) = &mut self.substitution_mappings {
            mappings.properties.rewrite(rewrite);
            mappings.attributes.rewrite(rewrite);
        }
        true
    }
}

/// Visits the expressions that are directly inside an expression: its items, arguments, indexes and steps.
pub(super) fn for_each_operand(expression: &mut Expression, visit: &mut dyn FnMut(&mut Expression)) {
    match expression {
        Expression::List(operands) | Expression::Call(_, operands) | Expression::Input { steps: operands, .. } => {
            for operand in operands {
                visit(operand);
            }
        }
        Expression::Map(entries) => {
            for value in entries.values_mut() {
                visit(value);
            }
        }
        Expression::Read(read) => {
            if let PathStart::Node { index: Some(index), .. } = &mut read.path.start {
                visit(index);
            }
            for step in &mut read.path.steps {
                if let PathStep::Relationship { index, .. } | PathStep::Incoming(index) = step {
                    visit(index);
                }
            }
            for step in &mut read.steps {
                visit(step);
            }
        }
        _ => {}
    }
}
