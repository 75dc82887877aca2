//! Resolves the definitions that describe values: properties, attributes, parameters, schemas and signatures.

use std::sync::Arc;

use tela_yaml::Node;

use super::DefinitionResolver;
use crate::ast::{FunctionDefinition, PropertyDefinition, SchemaDefinition, TypeKind};
use crate::dialect::Quirk;
use crate::types::{DefinedSignature, Properties, Property, Schema, Signature};

/// What becomes of the inherited constraints when a 1.x refinement states its `type` again. In 2.0 they always stay.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InheritedConstraints {
    Keep,
    Replace,
}

impl DefinitionResolver<'_> {
    /// Resolves definitions that refine nothing, such as the inputs of a service.
    pub fn resolve_properties(&mut self, definitions: &[PropertyDefinition]) -> Properties {
        let mut properties = Properties::default();
        self.refine_properties(&mut properties, definitions);
        properties
    }

    /// Adds each definition to `properties`, as a refinement if they have one of that name already.
    pub(super) fn refine_properties(&mut self, properties: &mut Properties, definitions: &[PropertyDefinition]) {
        for definition in definitions {
            let property = Arc::new(self.resolve_property(definition, properties.get(&definition.name)));
            self.index.properties.push(property.clone());
            properties.insert(definition.name.clone(), property);
        }
    }

    fn resolve_property(&mut self, definition: &PropertyDefinition, inherited: Option<&Arc<Property>>) -> Property {
        let dialect = self.types.scope.dialect(definition.name.span().file);
        let constraints = if dialect.has(Quirk::RedefinitionReplaces) {
            InheritedConstraints::Replace
        } else {
            InheritedConstraints::Keep
        };
        let inherited_schema = inherited.map(|inherited| &inherited.schema);
        let stated_required = definition.required.as_ref().and_then(Node::lax_boolean);

        Property {
            definition: definition.clone(),
            refines: inherited.cloned(),
            schema: self.refine_schema(&definition.schema, inherited_schema, constraints),
            description: definition
                .description
                .clone()
                .or_else(|| inherited?.description.clone()),
            is_required: stated_required.unwrap_or(inherited.is_none_or(|inherited| inherited.is_required)),
            default: definition.default.clone().or_else(|| inherited?.default.clone()),
            fixed: definition.value.clone().or_else(|| inherited?.fixed.clone()),
        }
    }

    /// Resolves a schema that is not that of a property, and records it in the index.
    pub fn resolve_schema(&mut self, definition: &SchemaDefinition, inherited: Option<&Arc<Schema>>) -> Arc<Schema> {
        self.refine_schema(definition, inherited, InheritedConstraints::Keep)
    }

    fn refine_schema(
        &mut self,
        definition: &SchemaDefinition,
        inherited: Option<&Arc<Schema>>,
        constraints: InheritedConstraints,
    ) -> Arc<Schema> {
        let mut schema = inherited.map_or_else(Schema::default, |inherited| Schema::clone(inherited));
        if let Some(name) = &definition.type_name {
            schema.data_type = self.resolve_type_name(name, TypeKind::Data);
            if constraints == InheritedConstraints::Replace && !self.types.scope.version(name.span().file).is_2() {
                schema.replaced_clauses.append(&mut schema.clauses);
            }
        }
        schema.clauses.extend(definition.clauses.iter().cloned());

        if let Some(key) = &definition.key {
            schema.key = Some(self.refine_schema(key, schema.key.as_ref(), InheritedConstraints::Replace));
        }
        if let Some(entry) = &definition.entry {
            schema.entry = Some(self.refine_schema(entry, schema.entry.as_ref(), InheritedConstraints::Replace));
        }

        let refines_properties = schema.members.is_some() || !definition.properties.is_empty();
        if refines_properties && let Some(id) = schema.data_type {
            let mut members = match &schema.members {
                Some(inherited) => inherited.with_type(id, self.types),
                None => self.types[id].members.clone(),
            };
            self.refine_properties(&mut Arc::make_mut(&mut members).properties, &definition.properties);
            schema.members = Some(members);
        }

        let schema = Arc::new(schema);
        self.index.schemas.push((definition.clone(), schema.clone()));
        schema
    }

    pub(in crate::types) fn resolve_signatures(&mut self, function: &FunctionDefinition) -> Vec<DefinedSignature> {
        let mut signatures = Vec::new();
        for signature in &function.signatures {
            let arguments = signature.arguments.iter().chain(&signature.optional_arguments);
            signatures.push(Signature {
                arguments: arguments.map(|argument| self.resolve_schema(argument, None)).collect(),
                required: signature.arguments.len(),
                is_variadic: signature.is_variadic,
                result: self.resolve_schema(&signature.result, None),
                is_uniform: false,
            });
        }
        signatures
    }
}
