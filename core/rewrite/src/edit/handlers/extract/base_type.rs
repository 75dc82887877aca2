//! Chooses the base type: the node type that the type of the abstract node derives from.
//!
//! A base of `None` means that the new type derives from nothing.

use std::collections::HashSet;

use tela_text::collections::IndexSet;
use tela_tosca::ast::{Restriction, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, Relationship, SemanticModel};
use tela_tosca::types::{Capability, Members};
use tela_yaml::Name;

/// The most general type that the fewest neighbours, groups and policies refuse.
///
/// A requirement may ask for a `WebServer`, and a host may take only a `SoftwareComponent`. The inner nodes met these
/// conditions, so the candidates are their types and the ancestors of those.
pub(super) fn choose_base_type(model: SemanticModel, inner_nodes: &HashSet<NodeId>) -> Option<TypeId> {
    let types = model.types;
    let topology = model.topology;
    let crosses_boundary = |relationship: &&Relationship| {
        let target = relationship.target.node();
        target.is_some_and(|target| inner_nodes.contains(&target) != inner_nodes.contains(&relationship.source))
    };
    let crossing: Vec<&Relationship> = topology.relationships.iter().filter(crosses_boundary).collect();
    let member_restrictions = restrictions_of_groupings(model, inner_nodes);

    let refusal_count = |base: Option<TypeId>| {
        let by_relationships = crossing
            .iter()
            .filter(|relationship| !accepts_base(model, inner_nodes, relationship, base));
        let by_groupings = member_restrictions
            .iter()
            .filter(|&&(members, restriction)| !allows(model, members, restriction, base));
        by_relationships.count() + by_groupings.count()
    };
    let depth = |base: Option<TypeId>| base.map_or(0, |base| types.ancestry(base).count());

    let ancestors: IndexSet<TypeId> = topology
        .node_ids()
        .filter(|node| inner_nodes.contains(node))
        .filter_map(|node| topology[node].type_id)
        .flat_map(|id| types.ancestry(id))
        .collect();
    // Where the node types have a root type, the new type derives at least from that. Otherwise it may have no base.
    let root = ancestors
        .iter()
        .copied()
        .find(|&id| types.name(id).rsplit('.').next() == Some("Root"));
    let candidates = std::iter::once(root).chain(ancestors.into_iter().map(Some));
    candidates
        .min_by_key(|&base| (refusal_count(base), depth(base)))
        .flatten()
}

/// For each group and policy with an inner node, what its type says, and which restriction of that applies to members.
fn restrictions_of_groupings<'a>(
    model: SemanticModel<'a>,
    inner_nodes: &HashSet<NodeId>,
) -> Vec<(&'a Members, Restriction)> {
    let service = &model.topology.service;
    let is_inner = |name: &Name| {
        model
            .topology
            .node_id(name)
            .is_some_and(|node| inner_nodes.contains(&node))
    };

    let mut restrictions = Vec::new();
    for (groupings, kind, restriction) in [
        (&service.groups, TypeKind::Group, Restriction::Members),
        (&service.policies, TypeKind::Policy, Restriction::PolicyTargets),
    ] {
        for grouping in groupings {
            if grouping.members.iter().any(is_inner)
                && let Some(type_name) = &grouping.type_name
                && let Some(type_id) = model.types.lookup(type_name, kind).found()
            {
                restrictions.push((&*model.types[type_id].members, restriction));
            }
        }
    }
    restrictions
}

/// Whether a relationship across the boundary could have a node that derives from `base` at its inner end.
pub(super) fn accepts_base(
    model: SemanticModel,
    inner_nodes: &HashSet<NodeId>,
    relationship: &Relationship,
    base: Option<TypeId>,
) -> bool {
    if inner_nodes.contains(&relationship.source) {
        let capability = target_capability(model, relationship);
        allows_as_source(model, &relationship.members, base)
            && capability.is_none_or(|capability| allows_as_source(model, &capability.members, base))
    } else {
        let wanted_type = relationship
            .requirement
            .as_ref()
            .and_then(|requirement| requirement.node);
        wanted_type.is_none_or(|wanted| base.is_some_and(|base| model.types.is_a(base, wanted)))
            && allows(model, &relationship.members, Restriction::TargetNodes, base)
    }
}

/// The capability of its target at which a relationship ends.
pub(super) fn target_capability<'a>(model: SemanticModel<'a>, relationship: &Relationship) -> Option<&'a Capability> {
    let target_type = model.type_of(relationship.target.node()?)?;
    let name = *model.target_capabilities(relationship).first()?;
    target_type.capabilities.get(name).map(|capability| &**capability)
}

/// Whether a capability or a relationship, given by its members, allows a source that derives from `base`.
pub(super) fn allows_as_source(model: SemanticModel, members: &Members, base: Option<TypeId>) -> bool {
    allows(model, members, Restriction::SourceNodes, base)
}

fn allows(model: SemanticModel, members: &Members, restriction: Restriction, base: Option<TypeId>) -> bool {
    match base {
        Some(base) => members.allows(restriction, base, model.types),
        None => members.restrictions.get(&restriction).is_none_or(Vec::is_empty),
    }
}
