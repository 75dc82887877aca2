//! Follows a path for the names in it, also where it leads through what only a deployment settles.

use tela_yaml::Node;

use super::places::{PathRelationship, Place};
use super::{Found, Hop, Read, Step, Walk};
use crate::ast::Function;
use crate::project::TypeId;
use crate::topology::{Owner, Relationship, SemanticModel};
use crate::types::{Demand, Members, Requirement, Types, Wanted};

/// What `SELF` is in a value.
#[derive(Clone, Copy)]
pub enum SelfBinding<'a> {
    Template(Owner),
    /// Any node or relationship of a type.
    Type(TypeId),
    /// Any relationship of a requirement of a node type.
    Requirement(TypeId, &'a Requirement),
    /// A group, a policy, a capability or an artifact, from which no path leads on.
    Members(&'a Members),
}

impl<'a> SemanticModel<'a> {
    /// The steps of a path, and what it reads. A node that is still to be chosen is taken to be of the type
    /// `candidate`, if it can be.
    pub fn walk(
        self,
        function: Function,
        path: &'a [Node],
        this: SelfBinding<'a>,
        candidate: Option<TypeId>,
    ) -> (Vec<Hop<'a>>, Read) {
        let mut walk = Walk {
            candidate,
            trail: Some(Default::default()),
            ..Walk::new(self.topology, self.types, function)
        };
        let mut owner = Owner::Type;
        match this {
            SelfBinding::Template(template) => owner = template,
            SelfBinding::Type(id) => walk.this = Some(id),
            SelfBinding::Requirement(id, requirement) => (walk.this, walk.requirement) = (Some(id), Some(requirement)),
            SelfBinding::Members(_) => {}
        }
        let read = match walk.beyond_the_grammar(path, this, owner) {
            Some(found) => walk.finish(found),
            None => walk.follow(function, path, owner),
        };
        (walk.trail.unwrap_or_default().into_inner(), read)
    }
}

impl<'a> Walk<'a> {
    /// The starts of paths that the checks leave alone. None for any other.
    fn beyond_the_grammar(&self, path: &'a [Node], this: SelfBinding<'a>, owner: Owner) -> Option<Found<'a>> {
        let (head, rest) = path.split_first()?;
        let keyword = head.name()?;
        let place = match (keyword.as_str(), this) {
            ("SELF", SelfBinding::Members(members)) => {
                let link = PathRelationship {
                    members,
                    source: None,
                    requirement: None,
                    assigned: None,
                };
                return Some(self.value(Place::Relationship(link), rest));
            }
            ("HOST", SelfBinding::Type(id)) => {
                let host = self.candidate.filter(|&candidate| may_host(self.types, candidate, id));
                host.map(|host| Place::Node(None, host)).ok_or(Read::Unknown)
            }
            // The rest of a path that has gone from a capability back to a relationship.
            ("RELATIONSHIP", _) => {
                return Some(self.start_at("SELF", owner).and_then(|place| self.steps_2(place, rest)));
            }
            // Alien4Cloud's word for the target of the requirement that follows.
            ("REQ_TARGET", _) => self.start_at("SELF", owner),
            (end @ ("SOURCE" | "TARGET" | "R_TARGET"), _) => match self.start_at("SELF", owner) {
                Ok(Place::Relationship(link)) if end == "SOURCE" => self.source(link),
                Ok(Place::Relationship(link)) => self.target(link),
                _ => Err(Read::Unknown),
            },
            _ => return None,
        };
        Some(place.and_then(|place| self.feature_1(place, rest)))
    }

    /// The type of a node that is known only to be of a type or of one derived from it.
    pub(super) fn narrowed(&self, known: TypeId) -> TypeId {
        self.candidate
            .filter(|&candidate| self.types.is_a(candidate, known))
            .unwrap_or(known)
    }

    /// The candidate, if it can be the target of a relationship.
    pub(super) fn candidate_target(&self, link: PathRelationship) -> Option<TypeId> {
        self.candidate.filter(|&candidate| {
            self.demand(link)
                .is_some_and(|it| self.types.fit(it, candidate).is_ok())
        })
    }

    /// The capability at which a relationship would end, if the candidate can be its target.
    pub(super) fn candidate_capability(&self, link: PathRelationship<'a>) -> Option<Place<'a>> {
        let known = link.assigned.and_then(|relationship| relationship.target.node());
        let target = self
            .candidate
            .filter(|&candidate| known.is_none_or(|id| self.topology[id].type_id == Some(candidate)));
        let fitting = self.types.fit(self.demand(link)?, target?).ok()?;
        match (fitting.first(), link.requirement?) {
            (Some(capability), _) => Some(Place::Capability(None, &capability.name, &capability.members)),
            (
                None,
                Requirement {
                    name,
                    capability: Wanted::OfType(id),
                    ..
                },
            ) => Some(Place::Capability(None, name, &self.types[*id].members)),
            _ => None,
        }
    }

    /// Of several assignments of a requirement, one that leads to a node of the candidate's type.
    pub(super) fn candidate_assignment(&self, assigned: &[&'a Relationship]) -> Option<Step<PathRelationship<'a>>> {
        let candidate = self.candidate.filter(|_| !assigned.is_empty())?;
        let leads_there = |relationship: &&&'a Relationship| match relationship.target.node() {
            Some(node) => self.topology[node].type_id == Some(candidate),
            None => self.candidate_target(self.assigned(relationship)).is_some(),
        };
        Some(
            assigned
                .iter()
                .find(leads_there)
                .map(|relationship| self.assigned(relationship))
                .ok_or(Read::Unknown),
        )
    }

    fn demand<'l>(&self, link: PathRelationship<'l>) -> Option<Demand<'l>> {
        match link.assigned {
            Some(relationship) => self.topology.demand(relationship),
            None => Some(Demand::open(link.source.map(|(_, of)| of), link.requirement?)),
        }
    }
}

/// Whether a node of one type may be among the hosts of a node of another.
fn may_host(types: &Types, host: TypeId, hosted: TypeId) -> bool {
    let hosting = |id: TypeId| {
        let mut requirements = types[id].requirements.values();
        requirements.find(|requirement| requirement.relationship.of.is_some_and(|of| types.is_hosting(of)))
    };
    let stack = std::iter::successors(hosting(hosted), |requirement| hosting(requirement.node?));
    // A type may be hosted on its own kind.
    stack
        .take(types.scope.type_ids().count())
        .any(|requirement| types.fit(Demand::open(None, requirement), host).is_ok())
}
