//! Follows a path further than the checks do, so that renaming finds every name in it.
//!
//! Where the path reaches a node that is chosen at deployment, the resolver assumes that the node has the *candidate
//! type*. The caller tries each node type as the candidate in turn.

use tela_yaml::Node;

use super::{NamedMember, NodePosition, PathResolver, PathResult, Position, RelationshipPosition, Stop};
use crate::project::TypeId;
use crate::topology::{Relationship, SelfBinding};
use crate::types::{TargetCriteria, Types};

impl<'a> PathResolver<'a> {
    /// Follows a path whose start the checks do not resolve. Returns `None` for an ordinary path.
    pub(super) fn follow_unchecked_start(&mut self, path: &'a [Node]) -> Option<PathResult<NamedMember<'a>>> {
        let (start, steps) = path.split_first()?;
        Some(match (start.text()?, self.self_binding) {
            // A path reads the members of a group, a policy or a capability just as it does those of a relationship.
            ("SELF", SelfBinding::Members(members)) => self.find_property(
                Position::Relationship(RelationshipPosition::with_members(members)),
                steps,
            ),
            ("HOST", SelfBinding::Type(hosted)) => match self.candidate_type {
                Some(host) if may_host(self.types, host, hosted) => {
                    self.follow_1_x_steps(Position::Node(NodePosition::of_type(host)), steps)
                }
                _ => Err(Stop::Unknown),
            },
            // This is the rest of a 2.0 path that has gone from a capability back to a relationship.
            ("RELATIONSHIP", _) => self
                .go_to_self()
                .and_then(|position| self.follow_2_0_steps(position, steps)),
            // In Alien4Cloud, this is the target of the requirement that the next step names.
            ("REQ_TARGET", _) => self
                .go_to_self()
                .and_then(|position| self.follow_1_x_steps(position, steps)),
            (end @ ("SOURCE" | "TARGET" | "R_TARGET"), _) => match self.go_to_self() {
                Ok(Position::Relationship(relationship)) if end == "SOURCE" => {
                    self.follow_from_source(relationship, steps)
                }
                Ok(Position::Relationship(relationship)) => self.follow_from_target(relationship, steps),
                _ => Err(Stop::Unknown),
            },
            _ => return None,
        })
    }

    /// The type to assume for a node that is only known to be of the type `declared`, or of one derived from it.
    pub(super) fn assumed_type(&self, declared: TypeId) -> TypeId {
        match self.candidate_type {
            Some(candidate) if self.types.is_a(candidate, declared) => candidate,
            _ => declared,
        }
    }

    /// The candidate type, if a node of that type can be the target of a relationship.
    pub(super) fn candidate_as_target(&self, relationship: RelationshipPosition) -> Option<TypeId> {
        let candidate = self.candidate_type?;
        let criteria = self.target_criteria(relationship)?;
        self.types
            .matching_capabilities(criteria, candidate)
            .is_ok()
            .then_some(candidate)
    }

    /// The capability at which a relationship ends if its target has the candidate type.
    pub(super) fn capability_of_candidate(&self, relationship: RelationshipPosition<'a>) -> Option<Position<'a>> {
        let candidate = self.candidate_type?;
        let assigned_target = relationship.assigned.and_then(|assigned| assigned.target.node());
        if assigned_target.is_some_and(|target| self.topology[target].type_id != Some(candidate)) {
            return None;
        }

        let capabilities = self
            .types
            .matching_capabilities(self.target_criteria(relationship)?, candidate)
            .ok()?;
        match capabilities.first() {
            Some(capability) => Some(Position::Capability {
                node: None,
                name: &capability.name,
                members: &capability.members,
            }),
            None => self.required_capability(relationship),
        }
    }

    /// The first of several relationships whose target has the candidate type, or can have it.
    pub(super) fn relationship_to_candidate(&self, assigned: &[&'a Relationship]) -> Option<RelationshipPosition<'a>> {
        assigned.iter().find_map(|&relationship| {
            let position = self.position_of(relationship);
            let leads_to_candidate = match relationship.target.node() {
                Some(target) => self.topology[target].type_id == self.candidate_type,
                None => self.candidate_as_target(position).is_some(),
            };
            leads_to_candidate.then_some(position)
        })
    }

    fn target_criteria<'r>(&self, relationship: RelationshipPosition<'r>) -> Option<TargetCriteria<'r>> {
        match relationship.assigned {
            Some(assigned) => self.topology.target_criteria(assigned),
            None => Some(TargetCriteria::unassigned(
                relationship.source.map(|source| source.type_id),
                relationship.requirement?,
            )),
        }
    }
}

/// Whether a node of the type `host` can be in the chain of hosts of a node of the type `hosted`.
fn may_host(types: &Types, host: TypeId, hosted: TypeId) -> bool {
    let hosting_requirement = |node_type: TypeId| {
        let mut requirements = types[node_type].requirements.values();
        requirements.find(|requirement| requirement.relationship.type_id.is_some_and(|id| types.is_hosting(id)))
    };
    let chain = std::iter::successors(hosting_requirement(hosted), |requirement| {
        hosting_requirement(requirement.node?)
    });

    // A type may be hosted on itself, so the chain is limited to the number of types.
    chain.take(types.scope.type_ids().count()).any(|requirement| {
        types
            .matching_capabilities(TargetCriteria::unassigned(None, requirement), host)
            .is_ok()
    })
}
