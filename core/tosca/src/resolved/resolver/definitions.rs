//! Resolves the definitions of parameters and types.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::operations::OPERATION;
use super::positions::{Entity, Position, RelationshipEntity};
use super::{Context, Resolver};
use crate::ast;
use crate::ast::{Definitions, PropertyDefinition, Restriction, TypeKind};
use crate::grammar::Version;
use crate::project::{Lookup, TypeId};
use crate::resolved::{
    self, CapabilityDefinition, Expression, Interface, MemberKind, Named, Operation, Parameter, PathStart,
    RequirementDefinition,
};
use crate::types::{Members, Properties, Property, Schema};

/// The keynames that a parameter or a type has a field for. The others are annotations.
const PARAMETER: &[&str] = &[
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
const TYPE_SETTINGS: &[&str] = &[
    "data_type",
    "units",
    "prefixes",
    "canonical_unit",
    "mime_type",
    "file_ext",
];
const TYPE: &[&str] = &[
    "derived_from",
    "attributes",
    "interfaces",
    "capabilities",
    "requirements",
    "artifacts",
    "triggers",
    "members",
    "targets",
    "inputs",
    "operations",
    "notifications",
];

impl<'a> Resolver<'a> {
    pub(super) fn parameter(&self, property: &Property, context: &Context<'a>) -> Parameter {
        let value = |written: &Node| self.value(written, &property.schema, context);
        let (default, fixed) = (self.default_of(property).map(value), property.fixed.as_ref().map(value));
        let body = self
            .options
            .annotations
            .then(|| self.body_of(property.name()))
            .flatten()
            .filter(|_| !property.definition.is_short);
        // A default that is never used still tells a reader something.
        let is_annotation =
            |keyname: &str| !PARAMETER.contains(&keyname) || (keyname == "default" && default.is_none());
        let annotations = body.map_or(Named::new(), |body| self.definition_annotations(body, &is_annotation));
        Parameter {
            schema: self.schema(&property.schema, &property.definition.schema.properties, context),
            optional: !property.is_required && default.is_none() && fixed.is_none(),
            default,
            value: fixed,
            annotations,
        }
    }

    /// The annotations of a definition, with those of its schemas and the `schema` constraints of 1.x, which no processor
    /// has to apply.
    fn definition_annotations(&self, body: &Node, is_annotation: &dyn Fn(&str) -> bool) -> Named<Expression> {
        let mut annotations = self.annotations_where(body, is_annotation);
        for constraint in body.get("constraints").map_or(&[][..], Node::items) {
            annotations.extend(self.annotations_where(constraint, |operator| operator == "schema"));
        }
        for keyname in ["key_schema", "entry_schema"] {
            let of_schema = |schema| self.definition_annotations(schema, &|keyname| !PARAMETER.contains(&keyname));
            if let Some(inner) = body.get(keyname).map(of_schema).filter(|inner| !inner.is_empty()) {
                annotations.insert(keyname.to_owned(), Expression::Map(inner));
            }
        }
        annotations
    }

    /// `refined` are the properties of the data type that the definition refines.
    fn schema(&self, schema: &Arc<Schema>, refined: &[PropertyDefinition], context: &Context<'a>) -> resolved::Schema {
        let inner = |inner: &Arc<Schema>| Box::new(self.schema(inner, &[], context));
        let any_string = resolved::Schema {
            type_name: Some("string".to_owned()),
            ..resolved::Schema::default()
        };
        let members = schema.members.as_ref();
        resolved::Schema {
            type_name: schema.data_type.map(|id| self.type_name(id)),
            key_schema: schema.key.as_ref().map(inner).filter(|key| **key != any_string),
            entry_schema: schema.entry.as_ref().map(inner),
            validation: self.validation(
                &[&schema.replaced_clauses[..], &schema.clauses].concat(),
                schema,
                context,
            ),
            properties: members.map_or(Named::new(), |members| {
                self.member_parameters(members.of, &members.properties, refined, context)
            }),
        }
    }

    /// The properties or attributes that some definitions add or refine.
    fn member_parameters(
        &self,
        holder: Option<TypeId>,
        all: &Properties,
        definitions: &[PropertyDefinition],
        context: &Context<'a>,
    ) -> Named<Parameter> {
        let resolve = |definition: &PropertyDefinition| {
            let property = all.get(&definition.name)?;
            let name = self.member_name(MemberKind::Value, holder, &self.name(property.origin()));
            let mut parameter = self.parameter(property, context);
            // Fixed values came with 1.3 (section 3.6.10.6). Before that, a bare value was a default.
            if definition.is_short && self.model.version(definition.name.span()) < Version::V1_3 {
                parameter.default = parameter.value.take();
                parameter.schema.type_name.get_or_insert_with(|| "string".to_owned());
            }
            Some((name, parameter))
        };
        definitions.iter().filter_map(resolve).collect()
    }

    pub(super) fn type_definition(&self, id: TypeId) -> resolved::Type {
        let (types, definition) = (self.model.types, self.model.types.scope.definition(id));
        let (resolved, kind) = (&types[id], definition.kind);
        let members = Some(&*resolved.members);
        let this = match kind {
            TypeKind::Node => Position::of_node_type(PathStart::This, Some(id)),
            TypeKind::Relationship => Position::new(
                PathStart::This,
                Entity::Relationship(RelationshipEntity {
                    members,
                    ..RelationshipEntity::default()
                }),
            ),
            _ => Position::new(PathStart::This, Entity::Other(members)),
        };
        let context = Context::default().at(this.clone());

        let parent = resolved.lineage.parent();
        let written_parent = definition
            .derived_from
            .as_ref()
            .filter(|_| resolved.lineage.is_broken());
        // The conditions of a data type are about values of that type.
        let schema = Arc::new(Schema {
            data_type: Some(id),
            ..Schema::clone(&resolved.schema)
        });
        let mut settings = self.other_entries(&definition.body, &[], &Context::default());
        settings.retain(|keyname, _| TYPE_SETTINGS.contains(&keyname.as_str()));
        let is_annotation = |keyname: &str| {
            let is_operation = definition
                .interface
                .as_ref()
                .is_some_and(|interface| interface.handler(keyname).is_some());
            !is_operation
                && !keyname.starts_with("valid_")
                && ![PARAMETER, TYPE_SETTINGS, TYPE].concat().contains(&keyname)
        };
        resolved::Type {
            derived_from: self.type_or_written(parent.filter(|&parent| !self.is_empty_root(parent)), written_parent),
            members: self.defined_members(&resolved.members, &definition.members, &context),
            capabilities: definition
                .capabilities
                .iter()
                .filter_map(|written| self.capability_definition(id, written, &context))
                .collect(),
            requirements: definition
                .requirements
                .iter()
                .filter_map(|written| self.requirement_definition(&this, written))
                .collect(),
            artifacts: self.artifacts_named(definition.artifacts.iter().map(|artifact| &artifact.name), &context),
            interface: definition
                .interface
                .as_ref()
                .map(|written| self.interface_definition(None, &resolved.members, written, &context)),
            schema: resolved::Schema {
                type_name: None,
                ..self.schema(&schema, &[], &context)
            },
            triggers: definition
                .triggers
                .iter()
                .map(|trigger| (trigger.name.to_string(), self.trigger(trigger, &[])))
                .collect(),
            settings,
            annotations: self.definition_annotations(&definition.body, &is_annotation),
        }
    }

    fn defined_members(
        &self,
        members: &'a Members,
        definitions: &Definitions,
        context: &Context<'a>,
    ) -> resolved::Members {
        let mut resolved = resolved::Members {
            properties: self.member_parameters(members.of, &members.properties, &definitions.properties, context),
            attributes: self.member_parameters(members.of, &members.attributes, &definitions.attributes, context),
            ..resolved::Members::default()
        };
        for written in &definitions.interfaces {
            let Some(interface) = members.interfaces.get(&written.name) else {
                continue;
            };
            let mut definition = self.interface_definition(members.of, interface, written, context);
            definition.type_name = self.type_or_written(interface.of, written.type_name.as_ref());
            resolved.interfaces.insert(
                self.interface_name(members.of, Some(interface), &written.name),
                definition,
            );
        }
        for (restriction, names) in &definitions.restrictions {
            let found = members.restrictions.get(restriction).map_or(&[][..], Vec::as_slice);
            for (name, lookup) in names.iter().zip(found) {
                let keyname = self.restriction_keyname(*restriction, *lookup).to_owned();
                resolved
                    .restrictions
                    .entry(keyname)
                    .or_default()
                    .extend(self.type_or_written(lookup.found(), Some(name)));
            }
        }
        resolved
    }

    fn restriction_keyname(&self, restriction: Restriction, allowed: Lookup) -> &'static str {
        let is_node_type = allowed
            .found()
            .is_some_and(|id| self.model.types.scope.definition(id).kind == TypeKind::Node);
        match restriction {
            Restriction::SourceNodes => "valid_source_node_types",
            // Many 1.x files list node types under `valid_target_types`.
            Restriction::Capabilities if !is_node_type => "valid_capability_types",
            Restriction::Capabilities | Restriction::TargetNodes => "valid_target_node_types",
            Restriction::Relationships => "valid_relationship_types",
            Restriction::Members => "members",
            Restriction::PolicyTargets => "targets",
        }
    }

    fn interface_definition(
        &self,
        holder: Option<TypeId>,
        interface: &'a Members,
        written: &ast::Interface,
        context: &Context<'a>,
    ) -> Interface<Parameter> {
        let inputs = |all: &Properties, definitions: &[PropertyDefinition]| -> Named<Parameter> {
            let defined = definitions.iter().filter_map(|definition| all.get(&definition.name));
            defined
                .map(|input| (self.name(input.origin()), self.parameter(input, context)))
                .collect()
        };
        let mut operations = Named::new();
        for operation in written.handlers() {
            let Some(handler) = interface.operations.get(&operation.name) else {
                continue;
            };
            let mut outputs = inputs(&handler.outputs, &operation.outputs);
            for defined in handler.outputs.values() {
                if let Some(output) = outputs.get_mut(&self.name(defined.origin())) {
                    output.value = self.inherited_output(defined, context);
                }
            }
            let resolved = Operation {
                implementation: handler
                    .implementation
                    .as_ref()
                    .and_then(|written| self.implementation(written, context)),
                inputs: inputs(&handler.inputs, &operation.inputs),
                outputs,
                extensions: self.extensions(&operation.body, OPERATION, context),
                annotations: self.annotations(&operation.body),
            };
            operations.insert(
                self.operation_name([interface.of, holder], Some(interface), &operation.name),
                resolved,
            );
        }
        Interface {
            type_name: None,
            inputs: inputs(&interface.properties, &written.inputs),
            operations,
        }
    }

    fn capability_definition(
        &self,
        holder: TypeId,
        written: &ast::CapabilityDefinition,
        context: &Context<'a>,
    ) -> Option<(String, CapabilityDefinition)> {
        let members = &self.model.types[holder].capabilities.get(&written.name)?.members;
        let definition = CapabilityDefinition {
            type_name: self.type_or_written(members.of, written.type_name.as_ref()),
            members: self.defined_members(members, &written.members, context),
            annotations: self.annotations_of(&written.name, &["description", "occurrences"]),
        };
        Some((
            self.member_name(MemberKind::Capability, Some(holder), &written.name),
            definition,
        ))
    }

    fn requirement_definition(
        &self,
        node: &Position<'a>,
        written: &ast::RequirementDefinition,
    ) -> Option<(String, RequirementDefinition)> {
        let position = self.to_relationship(node, &written.name, Expression::call("relationship_index", []));
        let (requirement, filtering) = (
            position.relationship().requirement?,
            Context::default().at(position.filtered()),
        );
        let filters = requirement
            .filters
            .iter()
            .map(|filter| self.untyped(filter, &filtering))
            .chain(self.dialect_filters(&filtering));
        let unknown_capability = written
            .capability
            .as_ref()
            .filter(|_| requirement.capability == crate::types::Wanted::Any);
        let definition = RequirementDefinition {
            capability: self
                .wanted_name(&requirement.capability, requirement.node)
                .or(unknown_capability.map(Name::to_string)),
            node: self.unless_root(requirement.node, written.node.as_ref()),
            relationship: self.unless_root(requirement.relationship.of, written.relationship.as_ref()),
            members: self.defined_members(
                &requirement.relationship,
                &written.relationship_members,
                &Context::default().at(position),
            ),
            count_range: (requirement.count.min, requirement.count.max),
            node_filter: Expression::all_of(filters).unless_true(),
            annotations: self.annotations_of(&written.name, &["description"]),
        };
        Some((
            self.member_name(MemberKind::Requirement, node.node().type_id, &written.name),
            definition,
        ))
    }

    fn annotations_of(&self, definition: &Name, keynames: &[&str]) -> Named<Expression> {
        let body = self.options.annotations.then(|| self.body_of(definition)).flatten();
        body.map_or(Named::new(), |body| {
            self.annotations_where(body, |keyname| keynames.contains(&keyname))
        })
    }
}
