//! Resolves constraints, validation clauses and conditions to expressions that are the same for 1.x and 2.0.

use std::slice;
use std::sync::Arc;

use tela_yaml::{Entry, Node};

use super::patterns::{anchored, without_anchors};
use super::positions::PathPosition;
use super::{ExpressionContext, ServiceResolver, TypedExpression};
use crate::ast::{Call, Clause, one_or_many};
use crate::resolved::{Expression, ReadKind};
use crate::types::{Primitive, Schema, ValueShape};

const COMPARISONS: [&str; 5] = [
    "equal",
    "greater_than",
    "greater_or_equal",
    "less_than",
    "less_or_equal",
];

impl<'a> ServiceResolver<'a> {
    /// Resolves a 2.0 call that gives a boolean. Returns `None` if the call has no canonical form other than its own.
    pub(super) fn condition_call(&self, call: &Call, context: &ExpressionContext<'a>) -> Option<Expression> {
        Some(match (call.bare_name(), call.arguments) {
            ("and", _) => Expression::all_of(self.arguments(call, context)),
            ("or", _) => Expression::any_of(self.arguments(call, context)),
            ("not", [operand]) => self.untyped_value(operand, context).negated(),
            (operator @ ("valid_values" | "in_range"), [subject, operand]) if operand.as_list().is_some() => {
                let subject = self.call(&self.as_call(subject)?, context);
                self.constraint(operator, &subject, operand, context)
            }
            ("matches", [subject, pattern]) => {
                let pattern = Expression::String(anchored(without_anchors(self.as_string(pattern)?)?));
                Expression::call("matches", [self.untyped_value(subject, context), pattern])
            }
            // A constant always comes second, as it does in a 1.x constraint.
            (operator, [constant, subject])
                if COMPARISONS.contains(&operator)
                    && self.as_call(constant).is_none()
                    && self.as_call(subject).is_some() =>
            {
                Expression::call(mirrored(operator), self.compared_operands(subject, constant, context))
            }
            (operator, [left, right]) if COMPARISONS.contains(&operator) => {
                Expression::call(operator, self.compared_operands(left, right, context))
            }
            _ => return None,
        })
    }

    /// Resolves the two sides of a comparison. A literal has the type of the call that it is compared with.
    fn compared_operands(&self, left: &Node, right: &Node, context: &ExpressionContext<'a>) -> [Expression; 2] {
        let resolve_call = |node: &Node| self.as_call(node).map(|call| self.call(&call, context));
        let left_call = resolve_call(left);
        let right_call = resolve_call(right);

        let first_call = left_call.as_ref().or(right_call.as_ref());
        let schema = first_call.map_or(Schema::unknown(), |call| &call.schema).clone();
        let operand = |call: Option<TypedExpression>, node: &Node| match call {
            Some(call) => call.expression,
            None => self.value(node, &schema, context),
        };
        [operand(left_call, left), operand(right_call, right)]
    }

    /// The condition that some clauses put on `$value`, which has this schema. Returns `None` if it always holds.
    pub(super) fn validation(
        &self,
        clauses: &[Clause],
        schema: &Arc<Schema>,
        context: &ExpressionContext<'a>,
    ) -> Option<Expression> {
        let context = ExpressionContext {
            value_schema: Some(schema.clone()),
            ..context.clone()
        };
        let subject = TypedExpression {
            expression: Expression::call("value", []),
            schema: schema.clone(),
        };
        self.clauses(clauses, &subject, &context).unless_true()
    }

    /// The condition that `subject` satisfies all the clauses.
    pub(super) fn clauses(
        &self,
        clauses: &[Clause],
        subject: &TypedExpression,
        context: &ExpressionContext<'a>,
    ) -> Expression {
        Expression::all_of(clauses.iter().map(|clause| match clause {
            Clause::Validation(expression) => self.untyped_value(expression, context),
            Clause::Constraint { operand, .. } => self.constraint(clause.operator(), subject, operand, context),
        }))
    }

    /// The condition that `subject` satisfies the 1.x constraint `operator: operand` (1.3 section 3.6.3).
    fn constraint(
        &self,
        operator: &str,
        subject: &TypedExpression,
        operand: &Node,
        context: &ExpressionContext<'a>,
    ) -> Expression {
        let test = |function: &str, operand| Expression::call(function, [subject.expression.clone(), operand]);
        let test_length = |function: &str| {
            let length = Expression::call("length", [subject.expression.clone()]);
            Expression::call(function, [length, self.untyped_value(operand, context)])
        };
        let items_as = |schema: &Schema| {
            let items = operand.items().iter().map(|item| self.value(item, schema, context));
            Expression::List(items.collect())
        };

        match (operator, operand.items(), self.model.types.shape(&subject.schema)) {
            ("in_range", [min, max], _) => self.in_range(subject, min, max, context),
            // For a list, tools for 1.x test each entry.
            ("valid_values", items, ValueShape::List(entry))
                if !self.is_2(operand) && items.iter().all(|item| item.as_list().is_none()) =>
            {
                Expression::call("has_all_entries", [items_as(entry), subject.expression.clone()])
            }
            ("valid_values", ..) if operand.as_list().is_some() => test(operator, items_as(&subject.schema)),
            ("length", ..) => test_length("equal"),
            ("min_length", ..) => test_length("greater_or_equal"),
            ("max_length", ..) => test_length("less_or_equal"),
            ("pattern", ..) if let Some(pattern) = operand.text() => {
                test("matches", Expression::String(anchored(pattern)))
            }
            // A processor need not apply this constraint (1.3 section 3.6.3.3).
            ("schema", ..) if !self.is_2(operand) => Expression::Boolean(true),
            _ if COMPARISONS.contains(&operator) => test(operator, self.value(operand, &subject.schema, context)),
            _ => test(operator, self.untyped_value(operand, context)),
        }
    }

    /// Writes `in_range` as two comparisons. If the subject is itself a range, each of its ends is compared with the
    /// bound on its side.
    fn in_range(
        &self,
        subject: &TypedExpression,
        min: &Node,
        max: &Node,
        context: &ExpressionContext<'a>,
    ) -> Expression {
        let is_range = matches!(
            self.model.types.shape(&subject.schema),
            ValueShape::Primitive(Primitive::Range)
        );
        let mut tests = Vec::new();
        for (end, function, bound) in [(0, "greater_or_equal", min), (1, "less_or_equal", max)] {
            if bound.text() == Some("UNBOUNDED") {
                continue;
            }
            let mut compared = subject.expression.clone();
            match &mut compared {
                Expression::Call(name, steps) if is_range && name == "value" => steps.push(Expression::Integer(end)),
                Expression::Read(read) if is_range => read.steps.push(Expression::Integer(end)),
                _ => {}
            }
            let bound = self.value(bound, &subject.schema, context);
            tests.push(Expression::call(function, [compared, bound]));
        }
        Expression::all_of(tests)
    }

    /// Resolves the condition clauses of 1.x, which test the attributes of `subject` (1.3 section 3.6.25). Returns
    /// `None` if they are in free form.
    pub(super) fn condition_v1(
        &self,
        clauses: &Node,
        subject: &PathPosition<'a>,
        context: &ExpressionContext<'a>,
    ) -> Option<Expression> {
        self.condition_clauses(clauses, subject, context)
            .map(Expression::all_of)
    }

    /// The condition of each clause in a list. A clause is a map, and holds if all its entries do.
    fn condition_clauses(
        &self,
        clauses: &Node,
        subject: &PathPosition<'a>,
        context: &ExpressionContext<'a>,
    ) -> Option<Vec<Expression>> {
        let mut conditions = Vec::new();
        for clause in one_or_many(clauses) {
            let mut tests = Vec::new();
            for entry in clause.as_map()? {
                tests.push(self.condition_entry(entry, subject, context)?);
            }
            conditions.push(Expression::all_of(tests));
        }
        Some(conditions)
    }

    /// Resolves one entry of a condition clause. Its key is a connective such as `or`, or the name of an attribute.
    fn condition_entry(
        &self,
        Entry { key, value }: &Entry,
        subject: &PathPosition<'a>,
        context: &ExpressionContext<'a>,
    ) -> Option<Expression> {
        match key.text()? {
            "and" | "assert" => return self.condition_v1(value, subject, context),
            "or" => return self.condition_clauses(value, subject, context).map(Expression::any_of),
            // `not` holds if any of its clauses does not (1.3 section 3.6.25.2.3).
            "not" => return self.condition_v1(value, subject, context).map(Expression::negated),
            _ => {}
        }

        let attribute = self.read_at(ReadKind::Attribute, subject.clone(), slice::from_ref(key), context)?;
        let mut tests = Vec::new();
        for constraint in one_or_many(value) {
            // A bare value means `equal` (1.3 section 3.6.3.3).
            if constraint.as_map().is_none() {
                tests.push(self.constraint("equal", &attribute, constraint, context));
            }
            for entry in constraint.entries() {
                tests.push(self.constraint(entry.key.text()?, &attribute, &entry.value, context));
            }
        }
        Some(Expression::all_of(tests))
    }
}

/// The comparison that says the same when its operands change places.
fn mirrored(comparison: &str) -> &str {
    match comparison {
        "greater_than" => "less_than",
        "greater_or_equal" => "less_or_equal",
        "less_than" => "greater_than",
        "less_or_equal" => "greater_or_equal",
        symmetric => symmetric,
    }
}
