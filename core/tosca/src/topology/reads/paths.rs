//! The grammars of a path, which differ between 1.x and 2.0.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::places::{PathRelationship, Place};
use super::{Fault, Found, Hop, Reached, Read, Step, Walk, is_word};
use crate::ast::TypeKind;
use crate::project::TypeId;
use crate::topology::{NodeId, Owner, Relationship, RelationshipId};
use crate::types::Requirement;

impl<'a> Walk<'a> {
    fn start(&self, head: &Node, owner: Owner) -> Step<Place<'a>> {
        self.start_at(head.text().ok_or(Read::Unknown)?, owner)
    }

    pub(super) fn start_at(&self, head: &str, owner: Owner) -> Step<Place<'a>> {
        let topology = self.topology;
        let unassigned = |of: TypeId| {
            Place::Relationship(PathRelationship {
                members: &self.types[of].members,
                source: None,
                requirement: None,
                assigned: None,
            })
        };
        let template = |position: usize| {
            topology.relationship_templates[position]
                .type_id
                .map(unassigned)
                .ok_or(Read::Unknown)
        };
        match (head, owner) {
            ("SELF", Owner::Node(id)) => self.node(id),
            ("SELF", Owner::Relationship(id)) => Ok(Place::Relationship(self.assigned(&topology.relationships[id.0]))),
            ("SELF", Owner::RelationshipTemplate(position)) => template(position),
            ("SELF", _) => match self.this.ok_or(Read::Unknown)? {
                of if let Some(requirement) = self.requirement => Ok(Place::Relationship(PathRelationship {
                    members: &requirement.relationship,
                    source: Some((None, of)),
                    requirement: Some(requirement),
                    assigned: None,
                })),
                of if self.types.scope.definition(of).kind == TypeKind::Node => {
                    Ok(Place::Node(None, self.narrowed(of)))
                }
                of => Ok(unassigned(of)),
            },
            (name, _) => match topology.node_id(name) {
                Some(id) => self.node(id),
                None => template(
                    topology
                        .relationship_templates
                        .get_index_of(name)
                        .ok_or(Read::Unknown)?,
                ),
            },
        }
    }

    pub(super) fn path_2(&self, head: &Node, path: &'a [Node], owner: Owner) -> Found<'a> {
        if let Some(keyword) = head
            .name()
            .filter(|name| matches!(name.as_str(), "SOURCE" | "TARGET" | "HOST"))
        {
            return Err(Read::Fault(Fault::Keyword(keyword)));
        }
        self.steps_2(self.start(head, owner)?, path)
    }

    pub(super) fn steps_2(&self, mut place: Place<'a>, mut path: &'a [Node]) -> Found<'a> {
        let (mut may_be_many, mut may_be_list) = (false, false);
        let steps = path.len();
        loop {
            let is_followed = path.len() < steps;
            // An index picks among several nodes or relationships; `ALL` makes the result a list.
            match path {
                [index, ..] if index.text() == Some("ALL") => return Err(Read::Unknown),
                [index, rest @ ..] if !rest.is_empty() && !is_word(index) => path = rest,
                // Without an index, some processors read the first of several relationships and others a list of all.
                _ => {
                    if let Place::Relationship(PathRelationship {
                        assigned,
                        requirement: Some(own),
                        ..
                    }) = place
                        && own.count.max != Some(1)
                        && is_followed
                    {
                        *(if assigned.is_some() {
                            &mut may_be_list
                        } else {
                            &mut may_be_many
                        }) = true;
                    }
                }
            }
            (place, path) = match (place, path.first().and_then(Node::text), path) {
                (Place::Node(id, of), Some("RELATIONSHIP"), [_, name, rest @ ..]) => {
                    (Place::Relationship(self.requirement(id, of, name, rest.first())?), rest)
                }
                (Place::Node(_, of), Some("CAPABILITY"), [_, name, rest @ ..]) => {
                    (self.capability(place, of, name)?, rest)
                }
                (Place::Relationship(link), Some("SOURCE"), [_, rest @ ..]) => (self.source(link)?, rest),
                (Place::Relationship(link), Some("TARGET"), [_, rest @ ..]) => (self.target(link)?, rest),
                (Place::Relationship(link), Some("CAPABILITY"), [_, rest @ ..]) => {
                    (self.target_capability(link)?, rest)
                }
                (Place::Capability(..), Some("RELATIONSHIP"), _) => return Err(Read::Unknown),
                (_, Some("SOURCE" | "TARGET" | "CAPABILITY" | "RELATIONSHIP"), [keyword, _, ..]) => {
                    return Err(keyword
                        .name()
                        .map_or(Read::Unknown, |keyword| Read::Fault(Fault::Keyword(keyword))));
                }
                _ => {
                    return self.value(place, path).and_then(|found| {
                        if may_be_many {
                            Err(Read::Unknown)
                        } else {
                            Ok(Reached { may_be_list, ..found })
                        }
                    });
                }
            };
        }
    }

    pub(super) fn path_1(&self, head: &Node, path: &'a [Node], owner: Owner) -> Found<'a> {
        let keyword = head.name().ok_or(Read::Unknown)?;
        let path = match path {
            [index, rest @ ..] if self.is_own_index(index) && !rest.is_empty() => rest,
            _ => path,
        };
        let link = |id: RelationshipId| self.assigned(&self.topology.relationships[id.0]);
        match (keyword.as_str(), owner) {
            ("SOURCE", Owner::Relationship(id)) => self.feature_1(self.source(link(id))?, path),
            ("TARGET", Owner::Relationship(id)) => self.feature_1(self.target(link(id))?, path),
            ("SOURCE" | "TARGET", Owner::Node(_)) => Err(Read::Fault(Fault::Keyword(keyword))),
            ("HOST", Owner::Node(id)) => self.on_hosts(id, keyword, path),
            // Tools also take `SELF` in a requirement assignment for the node that has it.
            ("SELF", Owner::Relationship(id)) => {
                match self.attempt(|| self.feature_1(Place::Relationship(link(id)), path)) {
                    own @ (Ok(_), _) => self.take(own),
                    own => match self.attempt(|| self.feature_1(self.source(link(id))?, path)) {
                        (Err(Read::Fault(_)), _) => self.take(own),
                        of_source => self.take(of_source),
                    },
                }
            }
            _ => self.feature_1(self.start(head, owner)?, path),
        }
    }

    /// The first host, going down, that has the feature.
    fn on_hosts(&self, mut id: NodeId, keyword: Name, path: &'a [Node]) -> Found<'a> {
        let mut first_fault = None;
        for _ in self.topology.node_ids() {
            let is_hosting =
                |relationship: &&Relationship| relationship.members.of.is_some_and(|of| self.types.is_hosting(of));
            let Some(hosting) = self.topology.relationships_of(id).find(is_hosting) else {
                // A node that could still be given a host may find the feature there.
                let hosts = |requirement: &Arc<Requirement>| {
                    requirement.relationship.of.is_none_or(|of| self.types.is_hosting(of))
                };
                let is_hostable =
                    |of: TypeId| !self.types[of].members.is_complete || self.types[of].requirements.values().any(hosts);
                let fault = first_fault.unwrap_or(Read::Fault(Fault::NoHost(keyword)));
                return Err(if self.topology[id].type_id.is_none_or(is_hostable) {
                    Read::Unknown
                } else {
                    fault
                });
            };
            if let Some(of) = self.topology[id].type_id {
                self.note(|| Hop::Requirement(hosting.assignment.name.clone(), of));
                self.note(|| Hop::End("TARGET"));
            }
            id = hosting.target.node().ok_or(Read::Unknown)?;
            match self.attempt(|| self.feature_1(self.node(id)?, path)) {
                (Err(fault @ Read::Fault(_)), _) => first_fault = first_fault.or(Some(fault)),
                other => return self.take(other),
            }
        }
        Err(Read::Unknown)
    }

    /// In 1.x, the second word is a capability or a requirement if the node has one so named and more follows.
    pub(super) fn feature_1(&self, place: Place<'a>, path: &'a [Node]) -> Found<'a> {
        let (Place::Node(id, of), [name, rest @ ..]) = (place, path) else {
            return self.value(place, path);
        };
        let (word, node_type) = (name.text().unwrap_or_default(), &self.types[of]);
        let mut readings = Vec::new();
        if !rest.is_empty() && node_type.capabilities.contains_key(word) {
            readings.push(self.attempt(|| self.value(self.capability(place, of, name)?, rest)));
        }
        if let Some(requirement) = node_type.requirements.get(word).filter(|_| !rest.is_empty()) {
            let link = || self.requirement(id, of, name, None);
            readings.push(self.attempt(|| self.feature_1(self.target(link()?)?, rest)));
            readings.push(self.attempt(|| self.value(self.target_capability(link()?)?, rest)));
            let is_typed = id.is_some_and(|id| {
                self.topology
                    .assignments(id, word)
                    .any(|relationship| relationship.members.of.is_some())
            });
            if is_typed || requirement.relationship.of.is_some() {
                readings.push(self.attempt(|| self.value(Place::Relationship(link()?), rest)));
            }
        }
        readings.push(self.attempt(|| self.value(place, path)));
        let rank = |(reading, _): &(Found, Vec<Hop>)| match reading {
            Ok(_) => 0,
            Err(Read::Fault(_)) => 2,
            Err(_) => 1,
        };
        readings
            .into_iter()
            .min_by_key(rank)
            .map_or(Err(Read::Unknown), |best| self.take(best))
    }
}
