//! Resolves validation clauses, filters and conditions to expressions that read alike in 1.x and 2.0.

use std::sync::Arc;

use tela_yaml::{Entry, Name, Node};

use super::positions::{Entity, Position};
use super::values::Typed;
use super::{Context, Resolver};
use crate::ast::{Call, Clause, NodeFilter, TypeKind};
use crate::resolved::{Expression, MemberKind, PathStep, ReadKind};
use crate::types::{Form, Primitive, Schema};

const COMPARISONS: [&str; 5] = [
    "equal",
    "greater_than",
    "greater_or_equal",
    "less_than",
    "less_or_equal",
];

impl<'a> Resolver<'a> {
    /// A call of 2.0 that gives a boolean. Its literals are of the type of what they are compared with.
    pub(super) fn condition_call(&self, call: &Call, context: &Context<'a>) -> Option<Expression> {
        let operands = || call.arguments.iter().map(|operand| self.untyped(operand, context));
        let typed = |node: &Node| self.call_in(node).map(|call| self.call(&call, context));
        Some(match (call.bare_name(), call.arguments) {
            ("and", _) => Expression::all_of(operands()),
            ("or", _) => Expression::any_of(operands()),
            ("not", [operand]) => self.untyped(operand, context).negated(),
            (operator @ ("valid_values" | "in_range"), [subject, operand]) if operand.as_list().is_some() => {
                self.constraint(operator, &typed(subject)?, operand, context)
            }
            ("matches", [subject, pattern]) => {
                let pattern = whole_string_pattern(self.word(pattern)?)?;
                Expression::call("matches", [self.untyped(subject, context), anchored(pattern)])
            }
            (operator, [left, right]) if COMPARISONS.contains(&operator) => {
                let (left_call, right_call) = (typed(left), typed(right));
                let schema = left_call
                    .iter()
                    .chain(&right_call)
                    .next()
                    .map_or(Schema::unknown(), |call| &call.1)
                    .clone();
                let operand =
                    |call: Option<Typed>, node| call.map_or_else(|| self.value(node, &schema, context), |call| call.0);
                Expression::call(operator, [operand(left_call, left), operand(right_call, right)])
            }
            _ => return None,
        })
    }

    /// What some clauses ask of a value of a schema.
    pub(super) fn validation(
        &self,
        clauses: &[Clause],
        schema: &Arc<Schema>,
        context: &Context<'a>,
    ) -> Option<Expression> {
        let context = Context {
            value: Some(schema.clone()),
            ..context.clone()
        };
        self.clauses(clauses, &(Expression::call("value", []), schema.clone()), &context)
            .unless_true()
    }

    fn clauses(&self, clauses: &[Clause], subject: &Typed, context: &Context<'a>) -> Expression {
        Expression::all_of(clauses.iter().map(|clause| match clause {
            Clause::Validation(expression) => self.untyped(expression, context),
            Clause::Constraint { operand, .. } => self.constraint(clause.operator(), subject, operand, context),
        }))
    }

    /// A constraint of 1.x (section 3.6.3).
    fn constraint(
        &self,
        operator: &str,
        (subject, schema): &Typed,
        operand: &Node,
        context: &Context<'a>,
    ) -> Expression {
        let test =
            |function: &str, subject: &Expression, operand| Expression::call(function, [subject.clone(), operand]);
        let length = Expression::call("length", [subject.clone()]);
        let each = |schema: &Schema| {
            Expression::List(
                operand
                    .items()
                    .iter()
                    .map(|item| self.value(item, schema, context))
                    .collect(),
            )
        };
        match (operator, operand.items(), self.model.types.form(schema)) {
            ("in_range", [least, most], form) => {
                // Each end of a range is held against the bound on its side.
                let end = |index: i64| match (form, subject) {
                    (Form::Primitive(Primitive::Range), Expression::Call(name, steps)) if name == "value" => {
                        Expression::call("value", steps.iter().cloned().chain([Expression::Integer(index)]))
                    }
                    (Form::Primitive(Primitive::Range), Expression::Read(read)) => {
                        let mut read = read.clone();
                        read.steps.push(Expression::Integer(index));
                        Expression::Read(read)
                    }
                    _ => subject.clone(),
                };
                let bounds = [("greater_or_equal", end(0), least), ("less_or_equal", end(1), most)];
                let bounded = bounds
                    .into_iter()
                    .filter(|(.., bound)| bound.text() != Some("UNBOUNDED"));
                Expression::all_of(
                    bounded.map(|(function, end, bound)| test(function, &end, self.value(bound, schema, context))),
                )
            }
            // On a list, tools for 1.x test each entry.
            ("valid_values", items, Form::List(entry))
                if !self.is_2(operand) && items.iter().all(|item| item.as_list().is_none()) =>
            {
                Expression::call("has_all_entries", [each(entry), subject.clone()])
            }
            ("valid_values", ..) if operand.as_list().is_some() => test(operator, subject, each(schema)),
            ("length", ..) => test("equal", &length, self.untyped(operand, context)),
            ("min_length", ..) => test("greater_or_equal", &length, self.untyped(operand, context)),
            ("max_length", ..) => test("less_or_equal", &length, self.untyped(operand, context)),
            ("pattern", ..) if let Some(pattern) = operand.text() => test("matches", subject, anchored(pattern)),
            // A processor need not apply it (section 3.6.3.3).
            ("schema", ..) if !self.is_2(operand) => Expression::Boolean(true),
            _ if COMPARISONS.contains(&operator) => test(operator, subject, self.value(operand, schema, context)),
            _ => test(operator, subject, self.untyped(operand, context)),
        }
    }

    /// The filters that a dialect of 1.x has in the definitions of the requirement whose relationship `SELF` is.
    pub(super) fn dialect_filters(&self, context: &Context<'a>) -> Vec<Expression> {
        let (types, relationship) = (
            self.model.types,
            context.this.as_ref().map(Position::relationship).unwrap_or_default(),
        );
        let ancestors = relationship
            .source
            .type_id
            .into_iter()
            .flat_map(|id| types.ancestry(id));
        let definitions = ancestors.flat_map(|id| &types.scope.definition(id).requirements);
        let namesakes =
            definitions.filter(|found| relationship.requirement.is_some_and(|wanted| wanted.name == found.name));
        namesakes
            .flat_map(|found| &found.dialect_filter)
            .map(|filter| self.filter(filter, context))
            .collect()
    }

    /// In the context, `SELF` is the candidate, or the relationship that is to end at it.
    pub(super) fn filter(&self, filter: &NodeFilter, context: &Context<'a>) -> Expression {
        let Some(this) = context.this.as_ref().filter(|_| !self.is_2(&filter.node)) else {
            return self.untyped(&filter.node, context);
        };
        let relationship = matches!(this.entity, Entity::Relationship(_)).then_some(this);
        let candidate = relationship.map_or(this.clone(), |relationship| self.to_target(relationship));
        // In the operands of a 1.x filter, `SELF` is the node that has the requirement.
        let context = relationship.map_or(context.clone(), |relationship| context.at(relationship.source()));
        let mut tests = Vec::new();
        for name in &filter.capabilities {
            if self.certain_capabilities(&candidate, relationship, name).is_empty() {
                let capability = Expression::String(self.written_type(name, TypeKind::Capability));
                tests.push(Expression::call("has_capability", [capability]));
            }
        }
        for group in filter.properties.chunk_by(|a, b| a.capability == b.capability) {
            let holders = match &group[0].capability {
                Some(name) => self.filtered_capabilities(&candidate, relationship, name),
                None => vec![candidate.clone()],
            };
            let passes = |holder: Position<'a>| {
                Expression::all_of(group.iter().filter_map(|property| {
                    let name = std::slice::from_ref(property.name.node());
                    let subject = self.read_at(ReadKind::Property, holder.clone(), name, &context)?;
                    Some(self.clauses(&property.clauses, &subject, &context))
                }))
            };
            tests.push(Expression::any_of(holders.into_iter().map(passes)));
        }
        Expression::all_of(tests)
    }

    /// The capabilities of a name, or else of a type (section 3.6.5.4), that every candidate has.
    pub(super) fn certain_capabilities(
        &self,
        candidate: &Position<'a>,
        relationship: Option<&Position<'a>>,
        name: &Name,
    ) -> Vec<Position<'a>> {
        let (types, node_type) = (self.model.types, self.node_type_at(candidate));
        if node_type.is_some_and(|node_type| node_type.capabilities.contains_key(name)) {
            return vec![self.to_capability(candidate, name)];
        }
        let Some(wanted) = types.lookup(name, TypeKind::Capability).found() else {
            return Vec::new();
        };
        let capabilities = node_type
            .into_iter()
            .flat_map(|node_type| node_type.capabilities.values());
        let fitting = capabilities.filter(|found| found.members.of.is_some_and(|id| types.is_a(id, wanted)));
        let mut found = Vec::from_iter(fitting.map(|found| self.to_capability(candidate, &found.name)));
        let ends_there = |relationship: &&Position<'a>| {
            self.wanted_by(relationship.relationship())
                .type_id()
                .is_some_and(|id| types.is_a(id, wanted))
        };
        if found.is_empty() {
            found.extend(
                relationship
                    .filter(ends_there)
                    .map(|relationship| self.to_target_capability(relationship)),
            );
        }
        found
    }

    /// The capabilities of a candidate of which one must pass a 1.x filter.
    fn filtered_capabilities(
        &self,
        candidate: &Position<'a>,
        relationship: Option<&Position<'a>>,
        name: &Name,
    ) -> Vec<Position<'a>> {
        let (types, certain) = (
            self.model.types,
            self.certain_capabilities(candidate, relationship, name),
        );
        let wanted = match types.lookup(name, TypeKind::Capability).found() {
            _ if !certain.is_empty() => return certain,
            None => return vec![self.to_capability(candidate, self.undecided(name.node()))],
            Some(wanted) => wanted,
        };
        // If all the node types that a candidate may have give such a capability one name, the two say the same.
        let of = candidate.node().type_id;
        let node_types = types
            .scope
            .type_ids()
            .filter(|&id| of.is_none_or(|of| types.is_a(id, of)));
        let capabilities = node_types.flat_map(|id| types[id].capabilities.values());
        let mut fitting = capabilities.filter(|found| found.members.of.is_some_and(|id| types.is_a(id, wanted)));
        let step = match fitting.next() {
            Some(first) if fitting.all(|other| other.name == first.name) => {
                return vec![
                    self.to_capability(candidate, self.port_word(MemberKind::Capability, of, first.name.node())),
                ];
            }
            _ => PathStep::CapabilityOfType(self.type_name(wanted)),
        };
        vec![candidate.then(step, Entity::Other(Some(&types[wanted].members)))]
    }

    /// Condition clauses of 1.x about the attributes of something (section 3.6.25). None if they are in free form.
    pub(super) fn condition_1(
        &self,
        clauses: &Node,
        about: &Position<'a>,
        context: &Context<'a>,
    ) -> Option<Expression> {
        Some(Expression::all_of(self.each_condition_1(clauses, about, context)?))
    }

    fn each_condition_1(&self, clauses: &Node, about: &Position<'a>, context: &Context<'a>) -> Option<Vec<Expression>> {
        let mut conditions = Vec::new();
        for clause in clauses.as_list().unwrap_or(std::slice::from_ref(clauses)) {
            let entries = clause
                .as_map()?
                .iter()
                .map(|entry| self.assertion_1(entry, about, context));
            conditions.push(Expression::all_of(entries.collect::<Option<Vec<Expression>>>()?));
        }
        Some(conditions)
    }

    fn assertion_1(
        &self,
        Entry { key, value }: &Entry,
        about: &Position<'a>,
        context: &Context<'a>,
    ) -> Option<Expression> {
        match key.text()? {
            "and" | "assert" => return self.condition_1(value, about, context),
            "or" => return Some(Expression::any_of(self.each_condition_1(value, about, context)?)),
            // It holds if one of its clauses does not (section 3.6.25.2.3).
            "not" => return Some(self.condition_1(value, about, context)?.negated()),
            _ => {}
        }
        let subject = self.read_at(ReadKind::Attribute, about.clone(), std::slice::from_ref(key), context)?;
        let mut tests = Vec::new();
        for constraint in value.as_list().unwrap_or(std::slice::from_ref(value)) {
            // A value alone means `equal` (section 3.6.3.3).
            if constraint.as_map().is_none() {
                tests.push(self.constraint("equal", &subject, constraint, context));
            }
            for Entry { key, value } in constraint.entries() {
                tests.push(self.constraint(key.text()?, &subject, value, context));
            }
        }
        Some(Expression::all_of(tests))
    }
}

/// A pattern that must match a whole string, as `$matches` has to be told.
fn anchored(pattern: &str) -> Expression {
    let mut pattern = pattern;
    while let Some(inner) = whole_string_pattern(pattern) {
        pattern = inner;
    }
    Expression::String(format!("^(?:{pattern})$"))
}

/// What stands between the anchors of a pattern that can only match a whole string.
fn whole_string_pattern(pattern: &str) -> Option<&str> {
    let inner = pattern.strip_prefix('^')?.strip_suffix('$')?;
    let outermost = outermost_characters(inner)?;
    match inner.strip_prefix("(?:").and_then(|rest| rest.strip_suffix(')')) {
        Some(grouped) if outermost == "()" => Some(grouped),
        _ => (!outermost.contains('|')).then_some(inner),
    }
}

/// The characters of a pattern that are not escaped and stand in no group or class. None if it ends in an escape.
fn outermost_characters(pattern: &str) -> Option<String> {
    let (mut outermost, mut depth, mut is_in_class) = (String::new(), 0, false);
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => _ = characters.next()?,
            '[' | ']' => is_in_class = character == '[',
            _ if is_in_class => continue,
            ')' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            outermost.push(character);
        }
        depth += i32::from(character == '(');
    }
    Some(outermost)
}
