//! Visits the expressions of a resolved service.

use crate::resolved::{
    Activity, Artifact, Expression, Group, Implementation, Interface, Named, Node, Operation, Parameter, PathStart,
    PathStep, Policy, Relationship, ResolvedService, Step, Target, Trigger, ValueMapping, Values, Workflow,
};

/// Gives the new form of an expression, or None if it has no value, so that what holds it is left out.
pub(super) type Rewrite<'r> = dyn FnMut(Expression) -> Option<Expression> + 'r;

pub(super) trait Expressions {
    /// Rewrites each outermost expression. False if nothing is left of the thing itself.
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool;
}

impl Expressions for Expression {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        rewrite(std::mem::replace(self, Self::Null))
            .map(|new| *self = new)
            .is_some()
    }
}

impl<T: Expressions> Expressions for Named<T> {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        self.retain(|_, item| item.rewrite(rewrite));
        true
    }
}

impl<T: Expressions> Expressions for Vec<T> {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        self.retain_mut(|item| item.rewrite(rewrite));
        true
    }
}

impl<T: Expressions> Expressions for Option<T> {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        self.take_if(|item| !item.rewrite(rewrite));
        true
    }
}

/// Names the fields of a struct that hold expressions.
macro_rules! expressions_in {
    ($($holder:ty: $($field:ident),+;)+) => {$(
        impl Expressions for $holder {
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
    crate::resolved::Schema: validation;
    ValueMapping: inner;
}

impl Expressions for Target {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        if let Self::Node { index, .. } = self {
            index.rewrite(rewrite)
        } else {
            true
        }
    }
}

impl Expressions for Activity {
    fn rewrite(&mut self, rewrite: &mut Rewrite) -> bool {
        match self {
            Self::CallOperation { inputs, .. } | Self::Inline { inputs, .. } | Self::Delegate { inputs, .. } => {
                inputs.rewrite(rewrite)
            }
            Self::SetState { .. } => true,
        }
    }
}

impl Expressions for ResolvedService {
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

/// Visits the expressions directly within one.
pub(super) fn each_part(expression: &mut Expression, visit: &mut dyn FnMut(&mut Expression)) {
    match expression {
        Expression::List(parts) | Expression::Call(_, parts) | Expression::Input { steps: parts, .. } => {
            parts.iter_mut().for_each(visit);
        }
        Expression::Map(entries) => entries.values_mut().for_each(visit),
        Expression::Read(read) => {
            if let PathStart::Node { index: Some(index), .. } = &mut read.path.start {
                visit(index);
            }
            for step in &mut read.path.steps {
                if let PathStep::Relationship { index, .. } | PathStep::Incoming(index) = step {
                    visit(index);
                }
            }
            read.steps.iter_mut().for_each(visit);
        }
        _ => {}
    }
}
