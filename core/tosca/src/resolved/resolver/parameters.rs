//! Resolves the definitions of inputs, outputs, properties and attributes.

use std::sync::Arc;

use tela_yaml::Node;

use super::{ExpressionContext, ServiceResolver};
use crate::ast::PropertyDefinition;
use crate::grammar::Version;
use crate::project::TypeId;
use crate::resolved::{self, Expression, MemberNamespace, Named, Parameter};
use crate::types::{Properties, Property, Schema};

/// The keynames of a parameter that have a field of their own. Any others are annotations.
pub(super) const PARAMETER_KEYNAMES: &[&str] = &[
    "type",
    "key_schema",
    "entry_schema",
    "constraints",
    "validation",
    "properties",
    "required",
    "default",
    "value",
    "mapping",
];

impl<'a> ServiceResolver<'a> {
    pub(super) fn parameter(&self, property: &Property, context: &ExpressionContext<'a>) -> Parameter {
        let resolve = |written: &Node| self.value(written, &property.schema, context);
        let default = self.effective_default(property).map(resolve);
        let value = property.fixed.as_ref().map(resolve);

        let mut annotations = Named::new();
        if self.options.annotations
            && !property.definition.is_short
            && let Some(body) = self.body_of(property.name())
        {
            // A default that is never used still tells a reader something.
            let is_annotation =
                |keyname: &str| !PARAMETER_KEYNAMES.contains(&keyname) || (keyname == "default" && default.is_none());
            annotations = self.definition_annotations(body, &is_annotation);
        }

        Parameter {
            schema: self.schema(&property.schema, &property.definition.schema.properties, context),
            optional: !property.is_required && default.is_none() && value.is_none(),
            default,
            value,
            annotations,
        }
    }

    /// The annotations of a parameter or a type. They include those of its key and entry schemas, and the `schema`
    /// constraints of 1.x, which no processor has to apply.
    pub(super) fn definition_annotations(
        &self,
        body: &Node,
        is_annotation: &dyn Fn(&str) -> bool,
    ) -> Named<Expression> {
        let mut annotations = self.annotations_where(body, is_annotation);
        for constraint in body.get("constraints").map_or(&[][..], Node::items) {
            annotations.extend(self.annotations_where(constraint, |operator| operator == "schema"));
        }
        for keyname in ["key_schema", "entry_schema"] {
            let Some(schema) = body.get(keyname) else { continue };
            let nested = self.definition_annotations(schema, &|keyname| !PARAMETER_KEYNAMES.contains(&keyname));
            if !nested.is_empty() {
                annotations.insert(keyname.to_owned(), Expression::Map(nested));
            }
        }
        annotations
    }

    /// Resolves a schema. `refined` are the properties of its data type that the definition refines.
    pub(super) fn schema(
        &self,
        schema: &Arc<Schema>,
        refined: &[PropertyDefinition],
        context: &ExpressionContext<'a>,
    ) -> resolved::Schema {
        let nested = |schema: &Arc<Schema>| Box::new(self.schema(schema, &[], context));
        let clauses = [&schema.replaced_clauses[..], &schema.clauses].concat();
        let properties = match &schema.members {
            Some(members) => self.member_parameters(members.type_id, &members.properties, refined, context),
            None => Named::new(),
        };
        resolved::Schema {
            type_name: schema.data_type.map(|id| self.type_name(id)),
            key_schema: schema
                .key
                .as_ref()
                .map(nested)
                .filter(|key| **key != resolved::Schema::string()),
            entry_schema: schema.entry.as_ref().map(nested),
            validation: self.validation(&clauses, schema, context),
            properties,
        }
    }

    /// The properties or attributes that some `definitions` add to the type `owner` or refine. `merged` has all of that
    /// type's properties or attributes, with what they inherit.
    pub(super) fn member_parameters(
        &self,
        owner: Option<TypeId>,
        merged: &Properties,
        definitions: &[PropertyDefinition],
        context: &ExpressionContext<'a>,
    ) -> Named<Parameter> {
        let mut parameters = Named::new();
        for definition in definitions {
            let Some(property) = merged.get(&definition.name) else {
                continue;
            };
            let mut parameter = self.parameter(property, context);
            // Fixed values came with 1.3 (section 3.6.10.6). Before that, a bare value was a default.
            if definition.is_short && self.model.version_at(definition.name.span()) < Version::V1_3 {
                parameter.default = parameter.value.take();
                parameter.schema.type_name.get_or_insert_with(|| "string".to_owned());
            }
            let name = self.member_name(MemberNamespace::Value, owner, &self.name(property.original_name()));
            parameters.insert(name, parameter);
        }
        parameters
    }
}
