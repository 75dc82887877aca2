//! Handles relationships whose targets break what a definition allows. Tools for 1.x tolerate that, and 2.0 does not.

use tela_tosca::ast::{Restriction, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::Relationship;
use tela_tosca::types::{TargetMismatch, Types};
use tela_yaml::{Name, Value};

use super::amendment::{Amendment, DataEdit};
use super::inheritance::{capability_definitions, requirement_definitions};
use crate::upgrade::service_pair::ServicePair;

const VALID_SOURCE_NODE_TYPES: &str = "valid_source_node_types";

/// The restrictions on the ends of a relationship, each with its 2.0 keyname.
pub(super) const END_RESTRICTIONS: [(Restriction, &str); 3] = [
    (Restriction::SourceNodes, VALID_SOURCE_NODE_TYPES),
    (Restriction::TargetNodes, "valid_target_node_types"),
    (Restriction::Capabilities, "valid_capability_types"),
];

/// A keyname to remove from a definition.
struct BrokenRestriction<'a> {
    /// The name of the type, the capability or the requirement that has the keyname.
    definition: &'a Name,
    keyname: &'static str,
}

/// Removes each restriction that a relationship breaks. If the capability of the target is not of the type that the
/// requirement asks for, the requirement gets the common ancestor of the two types instead.
pub(super) fn allow_actual_targets(pair: ServicePair) -> Vec<Amendment> {
    let relationships = pair.after.topology.relationships.iter();
    relationships
        .flat_map(|relationship| allow_target(pair, relationship).unwrap_or_default())
        .collect()
}

/// The amendments for one relationship. Returns `None` if a type that they depend on is not known.
fn allow_target(pair: ServicePair, relationship: &Relationship) -> Option<Vec<Amendment>> {
    let (types, topology) = (pair.after.types, pair.after.topology);
    let request = topology.target_criteria(relationship)?;
    let source_type = request.source_type?;
    let target_type = topology.target_type(relationship.target)?;
    let requirement = &request.requirement.name;
    let reason = format!(
        "a `{requirement}` of `{}` breaks it",
        topology.name(relationship.source)
    );

    let mut broken = Vec::new();
    for definition in requirement_definitions(types, source_type, requirement) {
        for (keyname, stated, kind, actual) in [
            ("node", &definition.node, TypeKind::Node, Some(target_type)),
            (
                "relationship",
                &definition.relationship,
                TypeKind::Relationship,
                request.relationship_type,
            ),
        ] {
            if let Some(stated) = stated.as_ref().and_then(|name| types.lookup(name, kind).found())
                && actual.is_some_and(|actual| !types.is_a(actual, stated))
            {
                broken.push(BrokenRestriction {
                    definition: &definition.name,
                    keyname,
                });
            }
        }
    }

    match types.matching_capabilities(request, target_type) {
        Err(TargetMismatch::WrongCapability(capability, _)) => {
            let offered = types[target_type].capabilities.get(&capability)?.members.type_id?;
            let widened = requirement_definitions(types, source_type, requirement).filter_map(|definition| {
                let stated = types
                    .lookup(definition.capability.as_ref()?, TypeKind::Capability)
                    .found()?;
                pair.widen_type(&definition.name, "capability", stated, offered, &reason)
            });
            return Some(widened.collect());
        }
        Err(TargetMismatch::RestrictedByRelationship(relationship_type, restriction)) => {
            if let Some(&(_, keyname)) = END_RESTRICTIONS.iter().find(|(known, _)| *known == restriction) {
                broken.extend(in_each_ancestor(types, relationship_type, keyname));
            }
        }
        Err(TargetMismatch::InvalidSourceType(capability, _)) => {
            for definition in capability_definitions(types, target_type, &capability) {
                broken.push(BrokenRestriction {
                    definition: &definition.name,
                    keyname: VALID_SOURCE_NODE_TYPES,
                });
            }
            let capability_type = types[target_type].capabilities.get(&capability)?.members.type_id?;
            broken.extend(in_each_ancestor(types, capability_type, VALID_SOURCE_NODE_TYPES));
        }
        _ => {}
    }

    let removals = broken
        .into_iter()
        .filter_map(|BrokenRestriction { definition, keyname }| pair.remove_restriction(definition, keyname, &reason));
    Some(removals.collect())
}

/// A keyname in a type and in each of its ancestors. Any of them may be the one that states the restriction.
fn in_each_ancestor<'a>(
    types: &'a Types,
    id: TypeId,
    keyname: &'static str,
) -> impl Iterator<Item = BrokenRestriction<'a>> {
    types.ancestry(id).map(move |ancestor| BrokenRestriction {
        definition: types.name(ancestor),
        keyname,
    })
}

/// Names the capability in each requirement assignment that would end at another capability in 2.0.
///
/// Tools for 1.x end a relationship at a capability whose restrictions it breaks, where 2.0 goes on to the next one.
pub(super) fn name_intended_capabilities(pair: ServicePair) -> Vec<Amendment> {
    let mut amendments = Vec::new();
    for node in pair.after.topology.node_ids() {
        let Some(old_node) = pair.old_node(node) else { continue };
        let old_relationships = pair.before.topology.relationships_of(old_node);
        for (old, new) in old_relationships.zip(pair.after.topology.relationships_of(node)) {
            amendments.extend(name_intended_capability(pair, old, new));
        }
    }
    amendments
}

fn name_intended_capability(pair: ServicePair, old: &Relationship, new: &Relationship) -> Option<Amendment> {
    let ServicePair { before, after, .. } = pair;
    let capability = *before.target_capabilities(old).first()?;
    let is_offered = after.type_of(new.target.node()?)?.capabilities.contains_key(capability);
    if !is_offered || after.target_capabilities(new).first() == Some(&capability) {
        return None;
    }

    let assignment = &new.assignment;
    let mut body = Value::of(assignment.body());
    if body.as_text().is_some() {
        body = Value::map([("node", body)]);
    }
    body.set_at_keys(&["capability"], Value::text(capability));
    Some(Amendment {
        file: assignment.key.span().file,
        edits: vec![DataEdit::Set(pair.path_to(assignment.key.span())?, body)],
        old_span: Some(old.assignment.key.span()),
        message: format!(
            "`{}` now names the capability `{capability}`, since 2.0 would take another",
            assignment.name
        ),
    })
}
