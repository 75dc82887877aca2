//! The moves that a path can make: to its start, from a node to a capability or a relationship, and from a relationship
//! to its ends.

use tela_yaml::Node;

use super::{NodePosition, PathResolver, PathResult, Position, RelationshipPosition, Stop, literal_name};
use crate::ast::TypeKind;
use crate::topology::{DeferredTarget, Feature, NodeId, Owner, Relationship, SelfBinding, Target, TracedStep};
use crate::types::CapabilitySelector;

impl<'a> PathResolver<'a> {
    /// Goes to `SELF`, or to the node or relationship template with a name.
    pub(super) fn go_to_start(&mut self, start: &Node) -> PathResult<Position<'a>> {
        let name = start.text().ok_or(Stop::Unknown)?;
        if name == "SELF" {
            return self.go_to_self();
        }
        if let Some(name) = start.name() {
            self.topology.log_read(self.owner, &name);
        }
        if let Some(id) = self.topology.node_id(name) {
            return self.go_to_node(id).map(Position::Node);
        }
        let position = self.topology.relationship_templates.get_index_of(name);
        self.go_to_relationship_template(position.ok_or(Stop::Unknown)?)
    }

    pub(super) fn go_to_self(&mut self) -> PathResult<Position<'a>> {
        match (self.owner, self.self_binding) {
            (Owner::Node(id), _) => self.go_to_node(id).map(Position::Node),
            (Owner::Relationship(id), _) => {
                Ok(Position::Relationship(self.position_of(self.topology.relationship(id))))
            }
            (Owner::RelationshipTemplate(position), _) => self.go_to_relationship_template(position),
            (_, SelfBinding::Requirement(node_type, requirement)) => {
                let source = NodePosition::of_type(node_type);
                Ok(Position::Relationship(RelationshipPosition::of_requirement(
                    source,
                    requirement,
                )))
            }
            (_, SelfBinding::Type(id)) if self.types.scope.definition(id).kind == TypeKind::Node => {
                Ok(Position::Node(NodePosition::of_type(self.assumed_type(id))))
            }
            (_, SelfBinding::Type(id)) => Ok(Position::Relationship(RelationshipPosition::with_members(
                &self.types[id].members,
            ))),
            (_, SelfBinding::Template(_) | SelfBinding::Members(_)) => Err(Stop::Unknown),
        }
    }

    fn go_to_relationship_template(&self, position: usize) -> PathResult<Position<'a>> {
        let type_id = self.topology.relationship_templates[position]
            .type_id
            .ok_or(Stop::Unknown)?;
        Ok(Position::Relationship(RelationshipPosition::with_members(
            &self.types[type_id].members,
        )))
    }

    pub(super) fn go_to_node(&mut self, id: NodeId) -> PathResult<NodePosition> {
        let mut type_id = self.topology[id].type_id;
        if self.topology[id].template.is_selected() {
            self.deferred_target.get_or_insert(DeferredTarget::Selectable(id));
            type_id = type_id.map(|declared| self.assumed_type(declared));
        }
        Ok(NodePosition {
            id: Some(id),
            type_id: type_id.ok_or(Stop::Unknown)?,
        })
    }

    pub(super) fn go_to_capability(&mut self, node: NodePosition, name: &Node) -> PathResult<Position<'a>> {
        let name = literal_name(name)?;
        self.record(|| TracedStep::Capability(name.clone(), node.type_id));

        let capabilities = &self.types[node.type_id].capabilities;
        match capabilities.get(&name) {
            Some(capability) => Ok(Position::Capability {
                node: node.id,
                name: &capability.name,
                members: &capability.members,
            }),
            None if self.knows_all_members(node) => {
                Err(self.missing_member(Position::Node(node), Feature::Capability, name, capabilities.keys()))
            }
            None => Err(Stop::Unknown),
        }
    }

    /// Goes to a relationship of the requirement `name`. `next_step` selects one of several, if it is an index.
    pub(super) fn go_to_relationship(
        &mut self,
        node: NodePosition,
        name: &Node,
        next_step: Option<&Node>,
    ) -> PathResult<RelationshipPosition<'a>> {
        let name = literal_name(name)?;
        self.record(|| TracedStep::Requirement(name.clone(), node.type_id));

        let assigned: Vec<&Relationship> = match node.id {
            Some(id) => self.topology.relationships_for(id, &name).collect(),
            None => Vec::new(),
        };
        for relationship in &assigned {
            self.topology.log_target(self.owner, relationship);
        }
        if let Some(relationship) = select_relationship(&assigned, next_step) {
            return Ok(self.position_of(relationship));
        }
        if self.candidate_type.is_some() && !assigned.is_empty() {
            return self.relationship_to_candidate(&assigned).ok_or(Stop::Unknown);
        }

        let requirements = &self.types[node.type_id].requirements;
        match requirements.get(&name) {
            Some(requirement) => Ok(RelationshipPosition::of_requirement(node, requirement)),
            None if self.knows_all_members(node) => {
                Err(self.missing_member(Position::Node(node), Feature::Requirement, name, requirements.keys()))
            }
            None => Err(Stop::Unknown),
        }
    }

    /// A node of which only the type is known may be of a derived type, which has more members.
    fn knows_all_members(&self, node: NodePosition) -> bool {
        node.id.is_some() && self.types[node.type_id].members.is_complete
    }

    pub(super) fn position_of(&self, relationship: &'a Relationship) -> RelationshipPosition<'a> {
        let source_type = self.topology[relationship.source].type_id;
        RelationshipPosition {
            members: &relationship.members,
            source: source_type.map(|type_id| NodePosition {
                id: Some(relationship.source),
                type_id,
            }),
            requirement: relationship.requirement.as_deref(),
            assigned: Some(relationship),
        }
    }

    pub(super) fn go_to_source(&mut self, relationship: RelationshipPosition) -> PathResult<NodePosition> {
        self.record(|| TracedStep::RelationshipEnd("SOURCE"));
        relationship.source.ok_or(Stop::Unknown)
    }

    pub(super) fn go_to_target(&mut self, relationship: RelationshipPosition) -> PathResult<NodePosition> {
        self.record(|| TracedStep::RelationshipEnd("TARGET"));
        self.find_target(relationship)
    }

    fn find_target(&mut self, relationship: RelationshipPosition) -> PathResult<NodePosition> {
        if let Some(assigned) = relationship.assigned {
            self.topology.log_target(self.owner, assigned);
        }
        let node_type = match relationship
            .assigned
            .map_or(Target::Unspecified, |assigned| assigned.target)
        {
            Target::Node(id) => return self.go_to_node(id),
            Target::Unknown => return Err(Stop::Unknown),
            Target::OfType(declared) => Some(self.assumed_type(declared)),
            Target::Unspecified => self
                .candidate_as_target(relationship)
                .or_else(|| relationship.requirement?.node),
        };

        if self.deferred_target.is_none()
            && let Some(source) = relationship.source.and_then(|source| source.id)
            && let Some(requirement) = relationship.requirement
        {
            let id = relationship.assigned.map(|assigned| assigned.id);
            self.deferred_target = Some(DeferredTarget::Dangling(source, requirement.name.clone(), id));
        }
        node_type.map(NodePosition::of_type).ok_or(Stop::Unknown)
    }

    /// Goes to the capability at which a relationship ends.
    pub(super) fn go_to_target_capability(
        &mut self,
        relationship: RelationshipPosition<'a>,
    ) -> PathResult<Position<'a>> {
        self.record(|| TracedStep::RelationshipEnd("CAPABILITY"));
        if let Some(capability) = self.capability_of_candidate(relationship) {
            return Ok(capability);
        }

        let Ok(target @ NodePosition { id: Some(_), .. }) = self.find_target(relationship) else {
            // If the requirement names a node type, that type may refine the capability, so its type does not tell all.
            let names_node_type = relationship
                .requirement
                .is_some_and(|requirement| requirement.node.is_some());
            return self
                .required_capability(relationship)
                .filter(|_| !names_node_type)
                .ok_or(Stop::Unknown);
        };
        let criteria = relationship
            .assigned
            .and_then(|assigned| self.topology.target_criteria(assigned));
        match self
            .types
            .matching_capabilities(criteria.ok_or(Stop::Unknown)?, target.type_id)
            .as_deref()
        {
            Ok([only]) => Ok(Position::Capability {
                node: target.id,
                name: &only.name,
                members: &only.members,
            }),
            _ => Err(Stop::Unknown),
        }
    }

    /// Any capability of the type that the requirement of a relationship asks for.
    pub(super) fn required_capability(&self, relationship: RelationshipPosition<'a>) -> Option<Position<'a>> {
        let requirement = relationship.requirement?;
        let CapabilitySelector::OfType(capability_type) = requirement.capability else {
            return None;
        };
        Some(Position::Capability {
            node: None,
            name: &requirement.name,
            members: &self.types[capability_type].members,
        })
    }
}

/// The only assignment of a requirement, or else the one that an index selects.
fn select_relationship<'a>(assigned: &[&'a Relationship], index: Option<&Node>) -> Option<&'a Relationship> {
    if let [only] = assigned {
        return Some(only);
    }
    let index: usize = index?.text()?.parse().ok()?;
    let selected = assigned.get(index)?;

    // An assignment with a `count` makes several relationships, which shifts the indexes of those after it.
    let is_shifted = assigned[..index]
        .iter()
        .any(|earlier| earlier.assignment.count.is_some());
    if is_shifted { None } else { Some(selected) }
}
