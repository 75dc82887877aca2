//! Combines the properties, attributes and interfaces that a template assigns with those that its type defines.

use tela_yaml::Node;

use super::values::schema_of;
use super::{ExpressionContext, OR_DEFAULT, ServiceResolver, SubstitutionRole};
use crate::ast::Assignments;
use crate::resolved::{Expression, Named, Values};
use crate::types::{Members, Primitive, Properties, Schema, ValueShape};

/// Whether the defaults of a type are used where a template assigns no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Defaults {
    Apply,
    /// A node that is selected already has the values that it was created with.
    Omit,
}

impl<'a> ServiceResolver<'a> {
    /// The properties, attributes and interfaces that the `members` of a type and the `assignments` of a template give
    /// together. The other fields are left to the caller.
    pub(super) fn values(
        &self,
        members: Option<&'a Members>,
        assignments: &Assignments,
        defaults: Defaults,
        context: &ExpressionContext<'a>,
    ) -> Values {
        let mut values = Values {
            interfaces: self.interfaces(members, assignments, context),
            ..Values::default()
        };

        for (name, written) in &assignments.properties {
            let schema = schema_of(members.and_then(|members| members.properties.get(name)));
            if !self.counts_as_unassigned(written, schema) {
                let name = self.value_name(members, name.node());
                values.properties.insert(name, self.value(written, schema, context));
            }
        }
        for (name, written) in &assignments.attributes {
            let schema = schema_of(members.and_then(|members| members.attribute(name)));
            let value = self.value(self.without_description(written, schema), schema, context);
            values.attributes.insert(self.value_name(members, name.node()), value);
        }

        if defaults == Defaults::Apply
            && let Some(members) = members
        {
            self.add_defaults(&mut values.properties, members, &members.properties, context);
            self.add_defaults(&mut values.attributes, members, &members.attributes, context);
        }
        values
    }

    /// Tools for 1.x treat a property with nothing after its name as not assigned, unless its type allows null.
    fn counts_as_unassigned(&self, written: &Node, schema: &Schema) -> bool {
        let form = self.model.types.shape(schema);
        let allows_null = matches!(form, ValueShape::Unknown | ValueShape::Primitive(Primitive::Nil));
        written.is_null() && !allows_null && !self.is_2(written)
    }

    /// In 1.x, an attribute may be assigned as `{ description: …, value: … }` (1.3 section 3.6.13). This returns just
    /// the value.
    fn without_description<'n>(&self, written: &'n Node, schema: &Schema) -> &'n Node {
        let mut keys = written.entries().iter().map(|entry| entry.key.text());
        let is_long = keys.all(|key| matches!(key, Some("value" | "description"))) && !self.is_2(written);
        let expects_map = matches!(
            self.model.types.shape(schema),
            ValueShape::Map { .. } | ValueShape::Record(_)
        );
        match written.get("value") {
            Some(value) if is_long && (!expects_map || value.as_map().is_some()) => value,
            _ => written,
        }
    }

    /// Adds the defaults of `definitions`, which are the properties or the attributes of `members`.
    fn add_defaults(
        &self,
        values: &mut Named<Expression>,
        members: &Members,
        definitions: &Properties,
        context: &ExpressionContext<'a>,
    ) {
        for (name, definition) in definitions {
            let Some(written) = self.fixed_or_default(definition) else {
                continue;
            };
            // Every node and relationship starts in this state, whether or not its type says so.
            let is_initial_state = name.as_str() == "state" && written.text() == Some("initial");
            let default = || self.value(written, &definition.schema, context);

            let name = self.value_name(Some(members), name.node());
            match values.get_mut(&name) {
                // In an implementation, a function may read an optional input that the outer service leaves without a
                // value.
                Some(assigned @ (Expression::Input { .. } | Expression::Read(_) | Expression::Call(..)))
                    if self.options.role == SubstitutionRole::Inner =>
                {
                    *assigned = Expression::call(OR_DEFAULT, [assigned.clone(), default()]);
                }
                None if !is_initial_state => {
                    values.insert(name, default());
                }
                _ => {}
            }
        }
    }
}
