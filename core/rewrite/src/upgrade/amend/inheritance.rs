//! Finds all the definitions of a member along the ancestry of a type.
//!
//! A refinement may only narrow what it inherits. So to relax a member, an amendment has to relax each of these.

use std::sync::Arc;

use tela_tosca::ast::{CapabilityDefinition, RequirementDefinition};
use tela_tosca::project::TypeId;
use tela_tosca::types::{Property, Types};

/// The definitions of the requirement `name` in a type and in its ancestors.
pub(super) fn requirement_definitions<'a>(
    types: &'a Types,
    node_type: TypeId,
    name: &'a str,
) -> impl Iterator<Item = &'a RequirementDefinition> {
    types
        .ancestry(node_type)
        .flat_map(|id| &types.scope.definition(id).requirements)
        .filter(move |definition| definition.name.as_str() == name)
}

/// The definitions of the capability `name` in a type and in its ancestors.
pub(super) fn capability_definitions<'a>(
    types: &'a Types,
    node_type: TypeId,
    name: &str,
) -> Vec<&'a CapabilityDefinition> {
    types
        .ancestry(node_type)
        .flat_map(|id| &types.scope.definition(id).capabilities)
        .filter(|definition| definition.name.as_str() == name)
        .collect()
}

/// A property, followed by the definitions that it refines, from the nearest to the first.
pub(super) fn refinement_chain(property: &Arc<Property>) -> impl Iterator<Item = &Arc<Property>> {
    std::iter::successors(Some(property), |property| property.refines.as_ref())
}
