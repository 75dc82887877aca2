//! Resolves values: literals in one spelling, data types with their defaults, and calls.

use std::sync::Arc;

use tela_text::Span;
use tela_yaml::{Node, ScalarKind};

use super::{Context, Resolver};
use crate::ast::{Call, Function, TypeKind};
use crate::grammar::Version;
use crate::resolved::{Expression, InputScope, Named};
use crate::types::{Datum, Form, Members, Primitive, Property, Schema, Timestamp, Types, Units};

/// The defaults of data types may hold further data types, and so grow exponentially. Those that are not written out
/// are still compared where they are defined.
const MOST_DEFAULTS: usize = 10_000;
const MOST_NESTED_DEFAULTS: usize = 16;

const ANNOTATIONS: [&str; 2] = ["description", "metadata"];

/// An expression, with the schema of its result as far as that is known.
pub(super) type Typed = (Expression, Arc<Schema>);

impl<'a> Resolver<'a> {
    pub(super) fn value(&self, node: &Node, schema: &Schema, context: &Context<'a>) -> Expression {
        let form = self.model.types.form(schema);
        // The functions on strings take a list, so `{ token: secret }` is data where a map is wanted.
        let is_data = |call: &Call| {
            matches!(form, Form::Record(_) | Form::Map { .. })
                && ["concat", "join", "token"].contains(&call.name.as_str())
                && node
                    .get(&call.name)
                    .is_some_and(|arguments| arguments.as_list().is_none())
        };
        if let Some(call) = self.call_in(node).filter(|call| !is_data(call)) {
            return match (self.call(&call, context).0, form) {
                // Where a string is wanted, this only spells out the conversion that 1.x implies.
                (Expression::Call(name, mut parts), Form::Primitive(Primitive::String))
                    if name == "concat" && parts.len() == 1 =>
                {
                    parts.remove(0)
                }
                (expression, _) => expression,
            };
        }
        if let Some(items) = node.as_list() {
            let item = |item: &Node| match (form, item.text()) {
                // No integer is larger (2.0 section 9.1.1.2).
                (Form::Primitive(Primitive::Range), Some("UNBOUNDED")) => Expression::Integer(i64::MAX),
                _ => self.value(item, form.entry(None), context),
            };
            return Expression::List(items.iter().map(item).collect());
        }
        if let (Form::Unknown, Some(name)) = (form, self.options.renaming.of_undecided(node.span())) {
            return Expression::string(name);
        }
        if node.as_map().is_none() {
            return self.literal(node, schema);
        }
        let mut entries = Named::new();
        for entry in node.entries() {
            let key = match (form, entry.key.text().filter(|_| self.call_in(&entry.key).is_none())) {
                (Form::Record(members), Some(_)) => self.value_name(Some(members), &entry.key),
                (_, Some(key)) if self.is_2(node) && key.starts_with("$$") => key[1..].to_owned(),
                (_, Some(_)) => self.undecided(&entry.key).to_owned(),
                (_, None) => self.untyped(&entry.key, context).to_string(),
            };
            entries.insert(key, self.value(&entry.value, form.entry(entry.key.text()), context));
        }
        if let Form::Record(members) = form {
            self.add_defaults(&mut entries, node, members, context);
        }
        Expression::Map(entries)
    }

    pub(super) fn untyped(&self, node: &Node, context: &Context<'a>) -> Expression {
        self.value(node, Schema::unknown(), context)
    }

    pub(super) fn call_in<'n>(&self, node: &'n Node) -> Option<Call<'n>> {
        Call::of(node, self.model.version(node.span()))
    }

    fn literal(&self, node: &Node, schema: &Schema) -> Expression {
        let (types, written) = (self.model.types, node.text().unwrap_or_default());
        let canonical = match types.form(schema) {
            Form::Scalar(units) => canonical_scalar(written, units),
            Form::Primitive(Primitive::Timestamp) => {
                Timestamp::parse(written, Version::V1_3).and_then(Timestamp::in_utc)
            }
            Form::Primitive(Primitive::Version) if written.parse::<u64>().is_ok() => Some(format!("{written}.0")),
            _ => None,
        };
        match (canonical, types.literal(node, schema), types.form(schema)) {
            (Some(text), ..) | (_, Datum::Text(text) | Datum::Typed(text, _), _) => Expression::String(text),
            (_, Datum::Null, _) => Expression::Null,
            (_, Datum::Boolean(value), _) => Expression::Boolean(value),
            (_, Datum::Integer(value), Form::Primitive(Primitive::Float)) => Expression::Float(value as f64),
            (_, Datum::Integer(value), _) => Expression::Integer(value),
            (_, Datum::Float(value), _) => Expression::Float(value),
            _ => Expression::string(written),
        }
    }

    fn add_defaults(&self, entries: &mut Named<Expression>, written: &Node, members: &Members, context: &Context<'a>) {
        if self.in_progress.borrow().is_empty() {
            self.defaults_left.set(MOST_DEFAULTS);
        }
        for (name, property) in members
            .properties
            .iter()
            .filter(|(name, _)| written.get(name).is_none())
        {
            let Some(default) = property.fixed.as_ref().or(self.default_of(property)) else {
                continue;
            };
            let Some(left) = self.defaults_left.get().checked_sub(1) else {
                return;
            };
            self.defaults_left.set(left);
            if let Some(value) = self.guarded(default.span(), || self.value(default, &property.schema, context)) {
                entries.insert(self.value_name(Some(members), name.node()), value);
            }
        }
    }

    /// Resolves what is written at a span, unless that is under way already.
    pub(super) fn guarded(&self, span: Span, resolve: impl FnOnce() -> Expression) -> Option<Expression> {
        if self.in_progress.borrow().contains(&span) || self.in_progress.borrow().len() >= MOST_NESTED_DEFAULTS {
            return None;
        }
        self.in_progress.borrow_mut().push(span);
        let expression = resolve();
        self.in_progress.borrow_mut().pop();
        Some(expression)
    }

    /// In 2.0, what is not required stays undefined, whatever its default (sections 9.4 and 9.8).
    pub(super) fn default_of<'p>(&self, property: &'p Property) -> Option<&'p Node> {
        property
            .default
            .as_ref()
            .filter(|default| !default.is_null() && (property.is_required || !self.is_2(default)))
    }

    pub(super) fn call(&self, call: &Call, context: &Context<'a>) -> Typed {
        let untyped = |expression: Expression| (expression, Schema::unknown().clone());
        let arguments = || call.arguments.iter().map(|argument| self.untyped(argument, context));
        match (call.function(), call.bare_name(), call.arguments) {
            (Function::GetInput, _, [name, steps @ ..]) if let Some(name) = self.word(name) => {
                self.input(name, steps, context)
            }
            (_, "get_input_artifact", [name]) if let Some(name) = self.word(name) => self.input(name, &[], context),
            (Function::GetInput, name, _) => untyped(Expression::call(name, arguments())),
            (Function::Other, "value", steps) => {
                let (steps, schema) = self.steps(context.value.as_ref().unwrap_or(Schema::unknown()), steps, context);
                (Expression::call("value", steps), schema)
            }
            (Function::Other, "node_index", []) => untyped(self.node_index(context)),
            (Function::Other, "get_nodes_of_type", [name]) if let Some(name) = name.name() => {
                let name = Expression::String(self.written_type(&name, TypeKind::Node));
                untyped(Expression::call("get_nodes_of_type", [name]))
            }
            // A number or a boolean among the parts of a string stands for its text.
            (Function::Other, "concat", parts) => {
                let part = |part: &Node| match part.scalar() {
                    Some((text, ScalarKind::Integer | ScalarKind::Float | ScalarKind::Boolean)) => {
                        Expression::string(text)
                    }
                    _ => self.untyped(part, context),
                };
                untyped(Expression::call("concat", parts.iter().map(part)))
            }
            (Function::Other, ..) if let Some(condition) = self.condition_call(call, context) => untyped(condition),
            (Function::Other, name, _) => {
                let defined = self.model.types.scope.function(call.name.span().file, name).found();
                // The function of a dialect may have options beside it.
                let options = self.other_entries(call.node, &[call.name.as_str()], context);
                let options = (!options.is_empty()).then_some(Expression::Map(options));
                untyped(Expression::call(
                    defined.map_or(name, |function| &function.name),
                    arguments().chain(options),
                ))
            }
            (function, name, path) => self
                .read(function, path, context)
                .unwrap_or_else(|| untyped(Expression::call(name, arguments()))),
        }
    }

    pub(super) fn input(&self, name: &str, steps: &[Node], context: &Context<'a>) -> Typed {
        let of_workflow = context.workflow_inputs.and_then(|inputs| inputs.get(name));
        let input = of_workflow.or(self.model.topology.inputs.get(name));
        let (steps, schema) = self.steps(input.map_or(Schema::unknown(), |input| &input.schema), steps, context);
        let scope = if of_workflow.is_some() {
            InputScope::Workflow
        } else {
            InputScope::Service
        };
        let name = input.map_or(name.to_owned(), |input| self.name(input.name()));
        (Expression::Input { scope, name, steps }, schema)
    }

    /// The keys and indexes that lead into a value, and the schema of the part at which they end.
    pub(super) fn steps(
        &self,
        whole: &Arc<Schema>,
        steps: &[Node],
        context: &Context<'a>,
    ) -> (Vec<Expression>, Arc<Schema>) {
        let (mut schema, mut resolved) = (whole, Vec::new());
        for step in steps {
            let form = self.model.types.form(schema);
            resolved.push(match (form, self.word(step)) {
                (Form::List(_) | Form::Unknown, Some("INDEX")) if !self.is_2(step) => self.node_index(context),
                (Form::Record(members), Some(_)) => Expression::String(self.value_name(Some(members), step)),
                (Form::Map { .. }, Some(name)) if self.undecided(step) != name => self.untyped(step, context),
                (Form::Map { key, .. }, _) => self.value(step, key, context),
                _ => self.untyped(step, context),
            });
            schema = form.entry(step.text());
        }
        (resolved, schema.clone())
    }

    pub(super) fn node_index(&self, context: &Context<'a>) -> Expression {
        match context.node {
            Some(id) if self.makes_one_node(id) => Expression::Integer(0),
            Some(id) => Expression::NodeIndex(self.name(self.model.topology.name(id))),
            None => Expression::call("node_index", []),
        }
    }

    /// The text of a name, as opposed to a number or a call.
    pub(super) fn word<'n>(&self, node: &'n Node) -> Option<&'n str> {
        node.text()
            .filter(|_| node.is(ScalarKind::String) && self.call_in(node).is_none())
    }

    /// The entries of a map, each as a value of no type, apart from some that are read elsewhere.
    pub(super) fn other_entries(&self, map: &Node, known: &[&str], context: &Context<'a>) -> Named<Expression> {
        let mut entries = Named::new();
        for entry in map.entries() {
            if entry.key.text().is_some_and(|key| !known.contains(&key)) {
                entries.insert(
                    self.undecided(&entry.key).to_owned(),
                    self.untyped(&entry.value, context),
                );
            }
        }
        entries
    }

    /// The keynames of a definition that are not read elsewhere. A tool may act on them, so they must not get lost.
    pub(super) fn extensions(&self, body: &Node, known: &[&str], context: &Context<'a>) -> Named<Expression> {
        let mut extensions = self.other_entries(body, &[known, &ANNOTATIONS].concat(), context);
        extensions.retain(|_, value| *value != Expression::Null);
        extensions
    }

    pub(super) fn annotations(&self, body: &Node) -> Named<Expression> {
        self.annotations_where(body, |keyname| ANNOTATIONS.contains(&keyname))
    }

    pub(super) fn annotations_where(&self, body: &Node, is_annotation: impl Fn(&str) -> bool) -> Named<Expression> {
        let mut annotations = Named::new();
        for entry in body
            .entries()
            .iter()
            .filter(|entry| self.options.annotations && !entry.value.is_null())
        {
            if let Some(keyname) = entry.key.text().filter(|keyname| is_annotation(keyname)) {
                let value = match self.untyped(&entry.value, &Context::default()) {
                    // A block scalar ends with a line break, and a plain one does not.
                    Expression::String(text) => Expression::string(text.trim_end()),
                    other => other,
                };
                annotations.insert(keyname.to_owned(), value);
            }
        }
        annotations
    }
}

/// Gives the one spelling of a text that some scalar type can read, for a value whose type is not known.
pub(in crate::resolved) fn canonical_scalars(types: &Types) -> impl Fn(&str) -> Option<String> {
    let scalars = Vec::from_iter(
        types
            .scope
            .type_ids()
            .filter(|&id| types[id].primitive == Some(Primitive::Scalar)),
    );
    move |text| {
        let is_amount = text.starts_with(|first: char| first.is_ascii_digit()) && text.ends_with(char::is_alphabetic);
        scalars
            .iter()
            .filter(|_| is_amount)
            .find_map(|&id| canonical_scalar(text, &types[id].units))
    }
}

/// A scalar in the largest unit of which it is a whole number, or else in the smallest.
fn canonical_scalar(written: &str, units: &Units) -> Option<String> {
    // Rounding takes out what converting the units has put in.
    let rounded = |number: f64| format!("{number:.14e}").parse::<f64>().unwrap_or(number);
    let amount = units.amount(written)?;
    let mut all: Vec<(String, f64)> = units.all().take(1000).collect();
    all.sort_by(|(name, factor), (other_name, other)| other.total_cmp(factor).then(name.cmp(other_name)));
    let fits = |(_, factor): &&(String, f64)| {
        if amount == 0.0 {
            *factor == 1.0
        } else {
            rounded(amount / factor).fract() == 0.0
        }
    };
    let (unit, factor) = all.iter().find(fits).or(all.last())?;
    Some(format!("{} {unit}", rounded(amount / factor)))
}
