//! Resolves type definitions.
//!
//! The `ast` (called `written` here) tells which members a type adds or refines. Their contents come from the semantic
//! model, which has merged each with what it inherits.

use std::sync::Arc;

use tela_yaml::Name;

use super::operations::OPERATION_KEYNAMES;
use super::parameters::PARAMETER_KEYNAMES;
use super::positions::{Entity, PathPosition};
use super::{ExpressionContext, ServiceResolver};
use crate::ast::{self, MemberDefinitions, PropertyDefinition, Restriction, TypeDefinition, TypeKind};
use crate::project::{Lookup, TypeId};
use crate::resolved::{
    self, CapabilityDefinition, Expression, Interface, MemberNamespace, Named, Operation, Parameter, PathStart,
    RequirementDefinition,
};
use crate::types::{CapabilitySelector, InterfaceOperation, Members, Properties, Schema};

/// The keynames of a type that go into its `settings` as they are.
const SETTING_KEYNAMES: &[&str] = &[
    "data_type",
    "units",
    "prefixes",
    "canonical_unit",
    "mime_type",
    "file_ext",
];

/// The keynames of a type that have a field of their own, apart from those that it shares with parameters.
const TYPE_KEYNAMES: &[&str] = &[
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

impl<'a> ServiceResolver<'a> {
    pub(super) fn type_definition(&self, id: TypeId) -> resolved::Type {
        let written = self.model.types.scope.definition(id);
        let merged = &self.model.types[id];
        let this = self.self_in_type(id);
        let context = ExpressionContext::new(this.clone());

        let parent = merged.derivation.parent().filter(|&parent| !self.is_empty_root(parent));
        let unknown_parent = written.derived_from.as_ref().filter(|_| merged.derivation.is_broken());

        // The conditions of a data type are about values of that type.
        let schema = Arc::new(Schema {
            data_type: Some(id),
            ..Schema::clone(&merged.schema)
        });
        let mut settings = self.entries_except(&written.body, &[], &ExpressionContext::default());
        settings.retain(|keyname, _| SETTING_KEYNAMES.contains(&keyname.as_str()));

        resolved::Type {
            derived_from: self.type_name_or_written(parent, unknown_parent),
            members: self.defined_members(&merged.members, &written.members, &context),
            capabilities: written
                .capabilities
                .iter()
                .filter_map(|capability| self.capability_definition(id, capability, &context))
                .collect(),
            requirements: written
                .requirements
                .iter()
                .filter_map(|requirement| self.requirement_definition(&this, requirement))
                .collect(),
            artifacts: self.artifacts_named(written.artifacts.iter().map(|artifact| &artifact.name), &context),
            interface: written
                .interface
                .as_ref()
                .map(|interface| self.interface_definition(None, &merged.members, interface, &context)),
            schema: resolved::Schema {
                type_name: None,
                ..self.schema(&schema, &[], &context)
            },
            triggers: written
                .triggers
                .iter()
                .map(|trigger| (trigger.name.to_string(), self.trigger(trigger, &[])))
                .collect(),
            settings,
            annotations: self.definition_annotations(&written.body, &|keyname| is_annotation(written, keyname)),
        }
    }

    /// What `SELF` refers to in the definition of a type.
    fn self_in_type(&self, id: TypeId) -> PathPosition<'a> {
        let members = self.members_of(Some(id));
        match self.model.types.scope.definition(id).kind {
            TypeKind::Node => PathPosition::any_node(PathStart::This, Some(id)),
            TypeKind::Relationship => PathPosition::new(PathStart::This, Entity::relationship_with(members)),
            _ => PathPosition::new(PathStart::This, Entity::Other(members)),
        }
    }

    fn defined_members(
        &self,
        merged: &'a Members,
        written: &MemberDefinitions,
        context: &ExpressionContext<'a>,
    ) -> resolved::Members {
        let owner = merged.type_id;
        let mut members = resolved::Members {
            properties: self.member_parameters(owner, &merged.properties, &written.properties, context),
            attributes: self.member_parameters(owner, &merged.attributes, &written.attributes, context),
            ..resolved::Members::default()
        };

        for written in &written.interfaces {
            let Some(merged) = merged.interfaces.get(&written.name) else {
                continue;
            };
            let mut interface = self.interface_definition(owner, merged, written, context);
            interface.type_name = self.type_name_or_written(merged.type_id, written.type_name.as_ref());
            let name = self.interface_name(owner, Some(merged), &written.name);
            members.interfaces.insert(name, interface);
        }

        for (restriction, names) in &written.restrictions {
            let lookups = merged.restrictions.get(restriction).map_or(&[][..], Vec::as_slice);
            for (name, &lookup) in names.iter().zip(lookups) {
                let keyname = self.restriction_keyname(*restriction, lookup);
                let allowed = members.restrictions.entry(keyname.to_owned()).or_default();
                allowed.extend(self.type_name_or_written(lookup.found(), Some(name)));
            }
        }
        members
    }

    /// The 2.0 keyname under which a restriction lists the `allowed` type.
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

    /// Resolves an interface of the type `owner`, or the body of an interface type if there is no owner.
    fn interface_definition(
        &self,
        owner: Option<TypeId>,
        merged: &'a Members,
        written: &ast::Interface,
        context: &ExpressionContext<'a>,
    ) -> Interface<Parameter> {
        let mut operations = Named::new();
        for operation in written.operations_and_notifications() {
            if let Some(merged_operation) = merged.operations.get(&operation.name) {
                let name = self.operation_name(owner, Some(merged), &operation.name);
                operations.insert(name, self.operation_definition(merged_operation, operation, context));
            }
        }
        Interface {
            type_name: None,
            inputs: self.defined_parameters(&merged.properties, &written.inputs, context),
            operations,
        }
    }

    fn operation_definition(
        &self,
        merged: &InterfaceOperation,
        written: &ast::Operation,
        context: &ExpressionContext<'a>,
    ) -> Operation<Parameter> {
        let mut outputs = self.defined_parameters(&merged.outputs, &written.outputs, context);
        for defined in merged.outputs.values() {
            if let Some(output) = outputs.get_mut(&self.name(defined.original_name())) {
                output.value = self.defined_output_attribute(defined, context);
            }
        }
        let implementation = merged.implementation.as_ref();
        Operation {
            implementation: implementation.and_then(|implementation| self.implementation(implementation, context)),
            inputs: self.defined_parameters(&merged.inputs, &written.inputs, context),
            outputs,
            extensions: self.extensions(&written.body, OPERATION_KEYNAMES, context),
            annotations: self.annotations(&written.body),
        }
    }

    /// The inputs or outputs that an interface or an operation adds or refines.
    fn defined_parameters(
        &self,
        merged: &Properties,
        written: &[PropertyDefinition],
        context: &ExpressionContext<'a>,
    ) -> Named<Parameter> {
        written
            .iter()
            .filter_map(|definition| merged.get(&definition.name))
            .map(|parameter| (self.name(parameter.original_name()), self.parameter(parameter, context)))
            .collect()
    }

    fn capability_definition(
        &self,
        owner: TypeId,
        written: &ast::CapabilityDefinition,
        context: &ExpressionContext<'a>,
    ) -> Option<(String, CapabilityDefinition)> {
        let merged = &self.model.types[owner].capabilities.get(&written.name)?.members;
        let name = self.member_name(MemberNamespace::Capability, Some(owner), &written.name);
        let definition = CapabilityDefinition {
            type_name: self.type_name_or_written(merged.type_id, written.type_name.as_ref()),
            members: self.defined_members(merged, &written.members, context),
            annotations: self.annotations_of(&written.name, &["description", "occurrences"]),
        };
        Some((name, definition))
    }

    fn requirement_definition(
        &self,
        node: &PathPosition<'a>,
        written: &ast::RequirementDefinition,
    ) -> Option<(String, RequirementDefinition)> {
        let relationship = self.step_to_relationship(node, &written.name, Expression::relationship_index());
        let merged = relationship.relationship().requirement?;
        let filters = self.requirement_filters(&ExpressionContext::new(relationship.in_filter()));
        let context = ExpressionContext::new(relationship);

        let capability = match &merged.capability {
            // A capability type that was not found is kept as it is written.
            CapabilitySelector::Any => written.capability.as_ref().map(Name::to_string),
            wanted => self.wanted_capability_name(wanted, merged.node),
        };
        let name = self.member_name(MemberNamespace::Requirement, node.node().type_id, &written.name);
        let definition = RequirementDefinition {
            capability,
            node: self.type_name_unless_root(merged.node, written.node.as_ref()),
            relationship: self.type_name_unless_root(merged.relationship.type_id, written.relationship.as_ref()),
            members: self.defined_members(&merged.relationship, &written.relationship_members, &context),
            count_range: (merged.count.min, merged.count.max),
            node_filter: Expression::all_of(filters).unless_true(),
            annotations: self.annotations_of(&written.name, &["description"]),
        };
        Some((name, definition))
    }
}

/// Whether a key in the definition of a type is one that the resolved type has no field for.
fn is_annotation(definition: &TypeDefinition, key: &str) -> bool {
    let interface = definition.interface.as_ref();
    let is_operation = interface.is_some_and(|interface| interface.operation_or_notification(key).is_some());
    let is_restriction = key.starts_with("valid_");
    let has_field = [PARAMETER_KEYNAMES, SETTING_KEYNAMES, TYPE_KEYNAMES]
        .iter()
        .any(|keynames| keynames.contains(&key));
    !is_operation && !is_restriction && !has_field
}
