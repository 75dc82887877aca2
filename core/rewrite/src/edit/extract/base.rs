//! Chooses what the type of the abstract node derives from.

use std::collections::HashSet;

use tela_text::collections::IndexSet;
use tela_tosca::ast::{Restriction, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, Relationship, SemanticModel};
use tela_tosca::types::Members;
use tela_yaml::Name;

/// The most general type that the neighbours, groups and policies accept. A requirement may ask for a `WebServer`, and a host may take only
/// a `SoftwareComponent`, so it is looked for among the ancestors of the nodes that go.
pub(super) fn base_type(model: SemanticModel, inside: &HashSet<NodeId>) -> Option<TypeId> {
    let (types, topology) = (model.types, model.topology);
    let crosses = |relationship: &&Relationship| {
        relationship
            .target
            .node()
            .is_some_and(|target| inside.contains(&target) != inside.contains(&relationship.source))
    };
    let crossing: Vec<&Relationship> = topology.relationships.iter().filter(crosses).collect();
    let nodes = topology.node_ids().filter(|node| inside.contains(node));
    let ancestors: IndexSet<TypeId> = nodes
        .filter_map(|node| topology[node].type_id)
        .flat_map(|id| types.ancestry(id))
        .collect();
    // Where all node types have one root, so should the new one.
    let is_root = |id: &TypeId| types.name(*id).rsplit('.').next() == Some("Root");
    let plain = ancestors.iter().copied().find(is_root);
    let is_inside = |name: &Name| topology.node_id(name).is_some_and(|node| inside.contains(&node));
    let service = &topology.service;
    let groupings = (service
        .groups
        .iter()
        .map(|group| (group, TypeKind::Group, Restriction::Members)))
    .chain(
        service
            .policies
            .iter()
            .map(|policy| (policy, TypeKind::Policy, Restriction::PolicyTargets)),
    );
    let joined = groupings
        .filter(|(grouping, ..)| grouping.members.iter().any(is_inside))
        .filter_map(|(grouping, kind, restriction)| {
            Some((
                &*types[types.lookup(grouping.type_name.as_ref()?, kind).found()?].members,
                restriction,
            ))
        });
    let joined: Vec<(&Members, Restriction)> = joined.collect();
    let rank = |&base: &Option<TypeId>| {
        let refusals = crossing
            .iter()
            .filter(|relationship| !accepts(model, inside, relationship, base))
            .count();
        let exclusions = joined
            .iter()
            .filter(|&&(members, restriction)| !allows(model, members, restriction, base))
            .count();
        (
            refusals + exclusions,
            base.map_or(0, |base| types.ancestry(base).count()),
        )
    };
    [plain]
        .into_iter()
        .chain(ancestors.into_iter().map(Some))
        .min_by_key(rank)
        .flatten()
}

/// Whether a relationship across the boundary could have a node that derives from `base` at its inner end.
pub(super) fn accepts(
    model: SemanticModel,
    inside: &HashSet<NodeId>,
    relationship: &Relationship,
    base: Option<TypeId>,
) -> bool {
    if !inside.contains(&relationship.source) {
        let wanted = relationship
            .requirement
            .as_ref()
            .and_then(|requirement| requirement.node);
        return wanted.is_none_or(|wanted| base.is_some_and(|base| model.types.is_a(base, wanted)))
            && allows(model, &relationship.members, Restriction::TargetNodes, base);
    }
    let offered = relationship.target.node().and_then(|target| {
        model
            .type_of(target)?
            .capabilities
            .get(*model.capabilities_for(relationship).first()?)
    });
    accepts_source(model, &relationship.members, base)
        && offered.is_none_or(|capability| accepts_source(model, &capability.members, base))
}

pub(super) fn accepts_source(model: SemanticModel, members: &Members, base: Option<TypeId>) -> bool {
    allows(model, members, Restriction::SourceNodes, base)
}

fn allows(model: SemanticModel, members: &Members, restriction: Restriction, base: Option<TypeId>) -> bool {
    match base {
        Some(base) => members.allows(restriction, base, model.types),
        None => members.restrictions.get(&restriction).is_none_or(Vec::is_empty),
    }
}
