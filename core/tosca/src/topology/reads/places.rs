//! The places that a path can reach, and the steps from one to the next.

use tela_yaml::{Name, Node};

use super::{Hop, Opening, Read, Step, Walk, word};
use crate::project::TypeId;
use crate::topology::{Feature, NodeId, Relationship, Target};
use crate::types::{Demand, Members, Requirement, Wanted};

/// Where a path has got to.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Node(Option<NodeId>, TypeId),
    Relationship(PathRelationship<'a>),
    Capability(Option<NodeId>, &'a Name, &'a Members),
}

/// A relationship that is assigned, or one that is only defined.
#[derive(Clone, Copy)]
pub(super) struct PathRelationship<'a> {
    pub members: &'a Members,
    pub source: Option<(Option<NodeId>, TypeId)>,
    pub requirement: Option<&'a Requirement>,
    pub assigned: Option<&'a Relationship>,
}

impl<'a> Walk<'a> {
    pub(super) fn node(&self, id: NodeId) -> Step<Place<'a>> {
        let mut of = self.topology[id].type_id;
        if self.topology[id].template.is_selected() {
            self.opening.get_or_init(|| Opening::Selectable(id));
            of = of.map(|known| self.narrowed(known));
        }
        Ok(Place::Node(Some(id), of.ok_or(Read::Unknown)?))
    }

    pub(super) fn capability(&self, node: Place, of: TypeId, name: &Node) -> Step<Place<'a>> {
        let (name, all) = (word(name)?, &self.types[of].capabilities);
        self.note(|| Hop::Capability(name.clone(), of));
        let is_settled = self.types[of].members.is_complete && !matches!(node, Place::Node(None, _));
        let found = all
            .get(&name)
            .ok_or_else(|| self.lacks(node, Feature::Capability, name, all.keys(), is_settled))?;
        let id = if let Place::Node(id, _) = node { id } else { None };
        Ok(Place::Capability(id, &found.name, &found.members))
    }

    pub(super) fn requirement(
        &self,
        id: Option<NodeId>,
        of: TypeId,
        name: &Node,
        index: Option<&Node>,
    ) -> Step<PathRelationship<'a>> {
        let (name, all) = (word(name)?, &self.types[of].requirements);
        self.note(|| Hop::Requirement(name.clone(), of));
        let assigned: Vec<&Relationship> = id
            .into_iter()
            .flat_map(|id| self.topology.assignments(id, &name))
            .collect();
        // An assignment with a count makes several relationships, so positions after it no longer tell.
        let is_plain = |position: &usize| {
            assigned
                .iter()
                .take(*position)
                .all(|relationship| relationship.assignment.count.is_none())
        };
        let position = index
            .and_then(Node::text)
            .and_then(|index| index.parse::<usize>().ok())
            .filter(is_plain);
        let picked = if let [only] = assigned.as_slice() {
            Some(only)
        } else {
            position.and_then(|at| assigned.get(at))
        };
        if let Some(relationship) = picked {
            return Ok(self.assigned(relationship));
        }
        if let Some(link) = self.candidate_assignment(&assigned) {
            return link;
        }
        let is_settled = self.types[of].members.is_complete && id.is_some();
        let requirement = all.get(&name).ok_or_else(|| {
            self.lacks(
                Place::Node(id, of),
                Feature::Requirement,
                name.clone(),
                all.keys(),
                is_settled,
            )
        })?;
        Ok(PathRelationship {
            members: &requirement.relationship,
            source: Some((id, of)),
            requirement: Some(requirement),
            assigned: None,
        })
    }

    pub(super) fn assigned(&self, relationship: &'a Relationship) -> PathRelationship<'a> {
        let source = self.topology[relationship.source]
            .type_id
            .map(|of| (Some(relationship.source), of));
        PathRelationship {
            members: &relationship.members,
            source,
            requirement: relationship.requirement.as_deref(),
            assigned: Some(relationship),
        }
    }

    pub(super) fn source(&self, link: PathRelationship) -> Step<Place<'a>> {
        self.note(|| Hop::End("SOURCE"));
        link.source.map(|(id, of)| Place::Node(id, of)).ok_or(Read::Unknown)
    }

    pub(super) fn target(&self, link: PathRelationship) -> Step<Place<'a>> {
        self.note(|| Hop::End("TARGET"));
        self.target_node(link)
    }

    fn target_node(&self, link: PathRelationship) -> Step<Place<'a>> {
        let target = link.assigned.map_or(Target::Open, |relationship| relationship.target);
        if let (Target::Open | Target::OfType(_), Some((Some(source), _)), Some(requirement)) =
            (target, link.source, link.requirement)
        {
            self.opening.get_or_init(|| {
                Opening::Dangling(
                    source,
                    requirement.name.clone(),
                    link.assigned.map(|relationship| relationship.id),
                )
            });
        }
        match target {
            Target::Node(id) => self.node(id),
            Target::OfType(of) => Ok(Place::Node(None, self.narrowed(of))),
            Target::Open if let Some(of) = self.candidate_target(link) => Ok(Place::Node(None, of)),
            Target::Open => link
                .requirement
                .and_then(|requirement| requirement.node)
                .map(|of| Place::Node(None, of))
                .ok_or(Read::Unknown),
            Target::Unknown => Err(Read::Unknown),
        }
    }

    pub(super) fn target_capability(&self, link: PathRelationship<'a>) -> Step<Place<'a>> {
        self.note(|| Hop::End("CAPABILITY"));
        if let Some(place) = self.candidate_capability(link) {
            return Ok(place);
        }
        let Ok(Place::Node(id @ Some(_), target)) = self.target_node(link) else {
            return match link.requirement {
                Some(Requirement {
                    name,
                    capability: Wanted::OfType(of),
                    node: None,
                    ..
                }) => Ok(Place::Capability(None, name, &self.types[*of].members)),
                _ => Err(Read::Unknown),
            };
        };
        let demand: Demand = link
            .assigned
            .and_then(|relationship| self.topology.demand(relationship))
            .ok_or(Read::Unknown)?;
        match self.types.fit(demand, target).as_deref() {
            Ok([only]) => Ok(Place::Capability(id, &only.name, &only.members)),
            _ => Err(Read::Unknown),
        }
    }
}
