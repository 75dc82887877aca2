//! Resolves values. Each literal gets one canonical spelling, and each value of a data type gets its defaults.

use std::sync::Arc;

use tela_yaml::Node;

use super::{ExpressionContext, ServiceResolver};
use crate::ast::Call;
use crate::grammar::Version;
use crate::resolved::scalars::canonical_scalar;
use crate::resolved::{Expression, Named};
use crate::types::{ConstValue, Members, Primitive, Property, Schema, Timestamp, ValueShape};

/// The most defaults that are written out in one value. Defaults may contain further data types with defaults, and so
/// grow exponentially. Those that are left out are still compared where they are defined.
const MAX_DEFAULTS: usize = 10_000;
const MAX_NESTED_DEFAULTS: usize = 16;

impl<'a> ServiceResolver<'a> {
    /// Resolves a value that should match a schema.
    pub(super) fn value(&self, node: &Node, schema: &Schema, context: &ExpressionContext<'a>) -> Expression {
        let form = self.model.types.shape(schema);
        if let Some(call) = self.as_call(node).filter(|call| !is_data(call, form)) {
            return match (self.call(&call, context).expression, form) {
                // Where a string is expected, a `concat` of one part only spells out the conversion that 1.x implies.
                (Expression::Call(name, mut parts), ValueShape::Primitive(Primitive::String))
                    if name == "concat" && parts.len() == 1 =>
                {
                    parts.remove(0)
                }
                (expression, _) => expression,
            };
        }

        if let Some(items) = node.as_list() {
            self.list(items, form, context)
        } else if matches!(form, ValueShape::Unknown)
            && let Some(name) = self.options.renaming.new_unresolved_name(node.span())
        {
            Expression::string(name)
        } else if node.as_map().is_some() {
            self.map(node, form, context)
        } else {
            self.literal(node, schema)
        }
    }

    /// Resolves a value whose type is not known.
    pub(super) fn untyped_value(&self, node: &Node, context: &ExpressionContext<'a>) -> Expression {
        self.value(node, Schema::unknown(), context)
    }

    fn list(&self, items: &[Node], form: ValueShape, context: &ExpressionContext<'a>) -> Expression {
        let resolve = |item: &Node| match (form, item.text()) {
            // No integer is larger than this (2.0 section 9.1.1.2).
            (ValueShape::Primitive(Primitive::Range), Some("UNBOUNDED")) => Expression::Integer(i64::MAX),
            _ => self.value(item, form.entry_schema(None), context),
        };
        Expression::List(items.iter().map(resolve).collect())
    }

    fn map(&self, map: &Node, form: ValueShape, context: &ExpressionContext<'a>) -> Expression {
        let mut entries = Named::new();
        for entry in map.entries() {
            let key = match (form, entry.key.text().filter(|_| self.as_call(&entry.key).is_none())) {
                (ValueShape::Record(members), Some(_)) => self.value_name(Some(members), &entry.key),
                // In 2.0, `$$` is the escape for a leading `$`.
                (_, Some(key)) if self.is_2(map) && key.starts_with("$$") => key[1..].to_owned(),
                (_, Some(_)) => self.unresolved_name(&entry.key).to_owned(),
                (_, None) => self.untyped_value(&entry.key, context).to_string(),
            };
            entries.insert(
                key,
                self.value(&entry.value, form.entry_schema(entry.key.text()), context),
            );
        }
        if let ValueShape::Record(members) = form {
            self.add_data_type_defaults(&mut entries, map, members, context);
        }
        Expression::Map(entries)
    }

    fn literal(&self, node: &Node, schema: &Schema) -> Expression {
        let written = node.text().unwrap_or_default();
        let form = self.model.types.shape(schema);
        let canonical = match form {
            ValueShape::Scalar(units) => canonical_scalar(written, units),
            ValueShape::Primitive(Primitive::Timestamp) => {
                Timestamp::parse(written, Version::V1_3).and_then(Timestamp::in_utc)
            }
            ValueShape::Primitive(Primitive::Version) if written.parse::<u64>().is_ok() => Some(format!("{written}.0")),
            _ => None,
        };
        if let Some(text) = canonical {
            return Expression::String(text);
        }

        match self.model.types.literal_value(node, schema) {
            ConstValue::Text(text) | ConstValue::TypedText(text, _) => Expression::String(text),
            ConstValue::Null => Expression::Null,
            ConstValue::Boolean(value) => Expression::Boolean(value),
            ConstValue::Integer(value) if matches!(form, ValueShape::Primitive(Primitive::Float)) => {
                Expression::Float(value as f64)
            }
            ConstValue::Integer(value) => Expression::Integer(value),
            ConstValue::Float(value) => Expression::Float(value),
            _ => Expression::string(written),
        }
    }

    /// Adds the default of each property that the `written` value of a data type leaves out.
    fn add_data_type_defaults(
        &self,
        entries: &mut Named<Expression>,
        written: &Node,
        members: &Members,
        context: &ExpressionContext<'a>,
    ) {
        if self.defaults_in_progress.borrow().is_empty() {
            self.defaults_left.set(MAX_DEFAULTS);
        }
        for (name, property) in &members.properties {
            if written.get(name).is_some() {
                continue;
            }
            let Some(default) = self.fixed_or_default(property) else {
                continue;
            };
            let Some(left) = self.defaults_left.get().checked_sub(1) else {
                return;
            };
            self.defaults_left.set(left);
            if let Some(value) = self.nested_default(default, &property.schema, context) {
                entries.insert(self.value_name(Some(members), name.node()), value);
            }
        }
    }

    /// Resolves a default inside a value. Returns `None` if the default contains itself, or is nested too deeply.
    fn nested_default(&self, default: &Node, schema: &Schema, context: &ExpressionContext<'a>) -> Option<Expression> {
        let in_progress = &self.defaults_in_progress;
        if in_progress.borrow().contains(&default.span()) || in_progress.borrow().len() >= MAX_NESTED_DEFAULTS {
            return None;
        }
        in_progress.borrow_mut().push(default.span());
        let value = self.value(default, schema, context);
        in_progress.borrow_mut().pop();
        Some(value)
    }

    /// The value that a property has if it is not assigned.
    pub(super) fn fixed_or_default<'p>(&self, property: &'p Property) -> Option<&'p Node> {
        property.fixed.as_ref().or(self.effective_default(property))
    }

    /// The default of a property. In 2.0, a property that is not required stays undefined even if it has a default
    /// (sections 9.4 and 9.8).
    pub(super) fn effective_default<'p>(&self, property: &'p Property) -> Option<&'p Node> {
        let default = property.default.as_ref()?;
        (!default.is_null() && (property.is_required || !self.is_2(default))).then_some(default)
    }
}

/// The schema of a property, or the unknown schema if there is no definition.
pub(super) fn schema_of(definition: Option<&Arc<Property>>) -> &Arc<Schema> {
    definition.map_or(Schema::unknown(), |definition| &definition.schema)
}

/// Whether something that looks like a call is data after all. The functions on strings take a list, so
/// `{ token: secret }` is data where a map is expected.
fn is_data(call: &Call, form: ValueShape) -> bool {
    let arguments = call.node.get(&call.name);
    matches!(form, ValueShape::Record(_) | ValueShape::Map { .. })
        && matches!(call.name.as_str(), "concat" | "join" | "token")
        && arguments.is_some_and(|arguments| arguments.as_list().is_none())
}
