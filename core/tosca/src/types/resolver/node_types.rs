//! Resolves the capabilities, requirements and artifacts of a node type.

use std::sync::Arc;

use tela_yaml::Name;

use super::DefinitionResolver;
use crate::ast::{
    CapabilityDefinition, CountRange, MemberDefinitions, RequirementDefinition, TypeDefinition, TypeKind,
};
use crate::project::TypeId;
use crate::types::{Capability, CapabilitySelector, MAX_ANCESTORS, Members, Requirement, Type};

impl DefinitionResolver<'_> {
    pub(super) fn refine_node_type(&mut self, resolved: &mut Type, definition: &TypeDefinition) {
        for capability in &definition.capabilities {
            let refined = self.resolve_capability(capability, resolved.capabilities.get(&capability.name));
            resolved.capabilities.insert(capability.name.clone(), Arc::new(refined));
        }
        for requirement in &definition.requirements {
            let refined = self.resolve_requirement(requirement, resolved.requirements.get(&requirement.name));
            resolved
                .requirements
                .insert(requirement.name.clone(), Arc::new(refined));
        }
        for artifact in &definition.artifacts {
            resolved.artifacts.insert(artifact.name.clone());
        }
    }

    fn resolve_capability(
        &mut self,
        definition: &CapabilityDefinition,
        inherited: Option<&Arc<Capability>>,
    ) -> Capability {
        let inherited_members = inherited.map(|inherited| &inherited.members);
        let base = self.base_members(definition.type_name.as_ref(), TypeKind::Capability, inherited_members);
        Capability {
            name: definition.name.clone(),
            description: definition
                .description
                .clone()
                .or_else(|| inherited?.description.clone()),
            members: self.refine_shared_members(base, &definition.members),
            occurrences: definition.occurrences.or_else(|| inherited?.occurrences),
        }
    }

    fn resolve_requirement(
        &mut self,
        definition: &RequirementDefinition,
        inherited: Option<&Arc<Requirement>>,
    ) -> Requirement {
        let node = match &definition.node {
            Some(name) => self.resolve_type_name(name, TypeKind::Node),
            None => inherited.and_then(|inherited| inherited.node),
        };
        let capability = match &definition.capability {
            Some(name) if self.is_capability_name(name, definition, node) => CapabilitySelector::Named(name.clone()),
            Some(name) => self
                .resolve_type_name(name, TypeKind::Capability)
                .map_or(CapabilitySelector::Any, CapabilitySelector::OfType),
            None => inherited.map_or(CapabilitySelector::Any, |inherited| inherited.capability.clone()),
        };

        let inherited_relationship = inherited.map(|inherited| &inherited.relationship);
        let base = self.base_members(
            definition.relationship.as_ref(),
            TypeKind::Relationship,
            inherited_relationship,
        );
        let relationship = self.refine_shared_members(base, &definition.relationship_members);

        let inherited_count = inherited.map(|inherited| inherited.count);
        let default_count = CountRange::default_in(self.types.scope.version(definition.name.span().file));
        let inherited_filters = inherited.iter().flat_map(|inherited| &inherited.filters);
        Requirement {
            name: definition.name.clone(),
            description: definition
                .description
                .clone()
                .or_else(|| inherited?.description.clone()),
            capability,
            node,
            relationship,
            count: definition.count_range.or(inherited_count).unwrap_or(default_count),
            filters: inherited_filters.chain(&definition.node_filter).cloned().collect(),
        }
    }

    /// Applies refinements to the members of a type. With no refinement, the result shares its memory with the type.
    fn refine_shared_members(&mut self, mut members: Arc<Members>, definitions: &MemberDefinitions) -> Arc<Members> {
        let MemberDefinitions {
            properties,
            attributes,
            interfaces,
            restrictions,
            is_incomplete,
        } = definitions;
        let is_empty =
            properties.is_empty() && attributes.is_empty() && interfaces.is_empty() && restrictions.is_empty();
        if *is_incomplete || !is_empty {
            self.refine_members(Arc::make_mut(&mut members), definitions);
        }
        members
    }

    /// Whether the `capability` of a requirement names a capability of its node type, as opposed to a capability type.
    fn is_capability_name(&self, name: &Name, requirement: &RequirementDefinition, node_type: Option<TypeId>) -> bool {
        let types = self.types;
        if types.lookup(name, TypeKind::Capability).found().is_some() {
            return false;
        }
        let Some(node_type) = node_type else {
            // A node type that is named but unknown may have such a capability.
            return requirement.node.is_some();
        };

        // The node type may not be resolved yet, so its definition and those of its ancestors are searched.
        let ancestry = std::iter::successors(Some(node_type), |&id| {
            let parent_name = types.scope.definition(id).derived_from.as_ref()?;
            types.lookup(parent_name, TypeKind::Node).found()
        });
        ancestry
            .take(MAX_ANCESTORS)
            .flat_map(|id| &types.scope.definition(id).capabilities)
            .any(|capability| capability.name == *name)
    }
}
