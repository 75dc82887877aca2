//! The nodes, relationships and capabilities that a path can reach, and the steps from one to the next.

use tela_yaml::{Name, Node};

use super::{Context, Resolver};
use crate::ast::TypeKind;
use crate::project::TypeId;
use crate::resolved::{Expression, MemberKind, Path, PathStart, PathStep};
use crate::topology::{NodeId, Relationship, Target};
use crate::types::{Demand, Members, Requirement, Type, Wanted};

/// The way to something, and what is known of it.
#[derive(Clone)]
pub(super) struct Position<'a> {
    pub path: Path,
    pub entity: Entity<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Entity<'a> {
    Node(NodeEntity),
    Relationship(RelationshipEntity<'a>),
    /// A capability, a group, a policy, or something of which nothing is known.
    Other(Option<&'a Members>),
}

#[derive(Clone, Copy, Default)]
pub(super) struct NodeEntity {
    pub template: Option<NodeId>,
    pub type_id: Option<TypeId>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RelationshipEntity<'a> {
    pub source: NodeEntity,
    pub requirement: Option<&'a Requirement>,
    pub assignment: Option<&'a Relationship>,
    pub members: Option<&'a Members>,
    /// In a filter, the target is the node that is being tested.
    pub is_filtered: bool,
}

impl<'a> Position<'a> {
    pub fn new(start: PathStart, entity: Entity<'a>) -> Self {
        Self {
            path: Path::at(start),
            entity,
        }
    }

    /// Any node of a type.
    pub fn of_node_type(start: PathStart, type_id: Option<TypeId>) -> Self {
        Self::new(
            start,
            Entity::Node(NodeEntity {
                template: None,
                type_id,
            }),
        )
    }

    pub fn then(&self, step: PathStep, entity: Entity<'a>) -> Self {
        Self {
            path: self.path.clone().then(step),
            entity,
        }
    }

    pub fn node(&self) -> NodeEntity {
        if let Entity::Node(node) = self.entity {
            node
        } else {
            NodeEntity::default()
        }
    }

    pub fn relationship(&self) -> RelationshipEntity<'a> {
        if let Entity::Relationship(relationship) = self.entity {
            relationship
        } else {
            RelationshipEntity::default()
        }
    }

    pub fn filtered(&self) -> Self {
        let entity = Entity::Relationship(RelationshipEntity {
            is_filtered: true,
            ..self.relationship()
        });
        Self {
            path: self.path.clone(),
            entity,
        }
    }

    pub fn source(&self) -> Self {
        let (mut path, entity) = (self.path.clone(), Entity::Node(self.relationship().source));
        match path.steps.last() {
            Some(PathStep::Relationship { index, .. }) if !index.is_all() => _ = path.steps.pop(),
            _ => path.steps.push(PathStep::Source),
        }
        Self { path, entity }
    }
}

impl<'a> Context<'a> {
    pub fn at(&self, this: Position<'a>) -> Self {
        Self {
            this: Some(this),
            ..self.clone()
        }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn members_at(&self, position: &Position<'a>) -> Option<&'a Members> {
        match position.entity {
            Entity::Node(_) => self.node_type_at(position).map(|node_type| &*node_type.members),
            Entity::Relationship(relationship) => relationship.members,
            Entity::Other(members) => members,
        }
    }

    pub(super) fn node_type_at(&self, position: &Position) -> Option<&'a Type> {
        position.node().type_id.map(|id| &self.model.types[id])
    }

    /// The count of a template as it is written. In 1.3 it is the least of the `occurrences` unless it is given.
    pub(super) fn written_count(&self, id: NodeId) -> Option<&'a Node> {
        let template = &self.model.topology[id].template;
        template
            .count
            .as_ref()
            .or_else(|| template.body.get("occurrences")?.items().first())
    }

    pub(super) fn makes_one_node(&self, id: NodeId) -> bool {
        self.written_count(id).is_none_or(|count| count.integer() == Some(1))
    }

    pub(super) fn node_position(&self, id: NodeId, index: Expression) -> Position<'a> {
        let is_only_node = self.makes_one_node(id) && index == Expression::Integer(0);
        let name = self.name(self.model.topology.name(id));
        let entity = NodeEntity {
            template: Some(id),
            type_id: self.model.topology[id].type_id,
        };
        Position::new(
            PathStart::Node {
                name,
                index: (!is_only_node).then_some(index),
            },
            Entity::Node(entity),
        )
    }

    /// Where the values of a node template stand.
    pub(super) fn node_context(&self, id: NodeId) -> Context<'a> {
        let context = Context {
            node: Some(id),
            ..Context::default()
        };
        context.at(self.node_position(id, self.node_index(&context)))
    }

    /// What a name at the start of a path stands for.
    pub(super) fn named_position(&self, name: &str, index: Expression) -> Position<'a> {
        let (topology, types) = (self.model.topology, self.model.types);
        if let Some(id) = topology.node_id(name) {
            return self.node_position(id, index);
        }
        if let Some(group) = self.groups.get(name) {
            let members = self
                .model
                .grouping_type(group, TypeKind::Group)
                .map(|id| &*types[id].members);
            return Position::new(PathStart::Group(self.name(&group.name)), Entity::Other(members));
        }
        match topology.relationship_templates.get_full(name) {
            Some((position, name, template)) => {
                self.read_templates.borrow_mut().insert(position);
                let members = template.type_id.map(|id| &*types[id].members);
                let entity = Entity::Relationship(RelationshipEntity {
                    members,
                    ..RelationshipEntity::default()
                });
                Position::new(PathStart::RelationshipTemplate(self.name(name)), entity)
            }
            None => Position::of_node_type(PathStart::Unresolved(Expression::string(name)), None),
        }
    }

    pub(super) fn to_capability(&self, node: &Position<'a>, name: &str) -> Position<'a> {
        let capability = self
            .node_type_at(node)
            .and_then(|node_type| node_type.capabilities.get(name));
        // A candidate may be of a derived type, and those tell what a capability of that name holds.
        let of_derived = || {
            let (types, of) = (self.model.types, node.node().type_id);
            let mut derived = types
                .scope
                .type_ids()
                .filter(|&id| of.is_none_or(|of| types.is_a(id, of)));
            derived.find_map(|id| types[id].capabilities.get(name))
        };
        let capability = capability.or_else(|| (node.path.start == PathStart::Candidate).then(of_derived).flatten());
        let step = PathStep::Capability(self.member_name(MemberKind::Capability, node.node().type_id, name));
        node.then(step, Entity::Other(capability.map(|capability| &*capability.members)))
    }

    pub(super) fn to_relationship(&self, node: &Position<'a>, name: &str, index: Expression) -> Position<'a> {
        let assignment = node.node().template.and_then(|id| self.assignment_at(id, name, &index));
        self.to_assignment(node, name, index, assignment)
    }

    pub(super) fn to_assignment(
        &self,
        node: &Position<'a>,
        name: &str,
        index: Expression,
        assignment: Option<&'a Relationship>,
    ) -> Position<'a> {
        let source = node.node();
        let requirement = self
            .node_type_at(node)
            .and_then(|node_type| node_type.requirements.get(name));
        let members = assignment
            .map(|assignment| &assignment.members)
            .or(requirement.map(|found| &found.relationship));
        let entity = RelationshipEntity {
            source,
            requirement: requirement.map(|requirement| &**requirement),
            assignment,
            members: members.map(|members| &**members),
            is_filtered: false,
        };
        let requirement = self.member_name(MemberKind::Requirement, source.type_id, name);
        node.then(
            PathStep::Relationship { requirement, index },
            Entity::Relationship(entity),
        )
    }

    /// The assignment that makes the relationship with an index, if the counts of those before it tell.
    fn assignment_at(&self, node: NodeId, requirement: &str, index: &Expression) -> Option<&'a Relationship> {
        let assignments: Vec<&Relationship> = self.model.topology.assignments(node, requirement).collect();
        let (&Expression::Integer(mut index), [_, _, ..]) = (index, assignments.as_slice()) else {
            return assignments.first().copied().filter(|_| assignments.len() == 1);
        };
        for assignment in assignments {
            index = index.checked_sub(self.fixed_count(assignment)?)?;
            if index < 0 {
                return Some(assignment);
            }
        }
        None
    }

    pub(super) fn to_target(&self, relationship: &Position<'a>) -> Position<'a> {
        let RelationshipEntity {
            requirement,
            assignment,
            is_filtered,
            ..
        } = relationship.relationship();
        let target = assignment.map_or(Target::Open, |assignment| assignment.target);
        let type_id = self
            .model
            .topology
            .target_type(target)
            .or(requirement.and_then(|requirement| requirement.node));
        if is_filtered {
            return Position::of_node_type(PathStart::Candidate, type_id);
        }
        if let Some((id, assignment)) = target.node().zip(assignment).filter(|_| !relationship.path.gathers()) {
            let index = assignment.assignment.index.as_ref().and_then(Node::integer);
            if let Some(index) = index.or(self.makes_one_node(id).then_some(0)) {
                return self.node_position(id, Expression::Integer(index));
            }
        }
        relationship.then(
            PathStep::Target,
            Entity::Node(NodeEntity {
                template: target.node(),
                type_id,
            }),
        )
    }

    pub(super) fn to_target_capability(&self, relationship: &Position<'a>) -> Position<'a> {
        let (entity, target) = (relationship.relationship(), self.to_target(relationship));
        if let Some(name) = self.capability_reached(entity, target.node().type_id) {
            return self.to_capability(
                &target,
                self.port_word(MemberKind::Capability, target.node().type_id, name.node()),
            );
        }
        let members = self
            .wanted_by(entity)
            .type_id()
            .map(|id| &*self.model.types[id].members);
        target.then(PathStep::TargetCapability, Entity::Other(members))
    }

    /// The capability at which a relationship ends, if the type of its target decides that.
    pub(super) fn capability_reached(
        &self,
        relationship: RelationshipEntity<'a>,
        target: Option<TypeId>,
    ) -> Option<&'a Name> {
        if let Wanted::Named(name) = self.wanted_by(relationship) {
            return Some(name);
        }
        if let Some(assignment) = relationship
            .assignment
            .filter(|assignment| assignment.target.node().is_some())
        {
            return self.model.capabilities_for(assignment).first().copied();
        }
        // A node of a derived type may have more capabilities that fit, but the one of this type is the one that is meant.
        let demand = Demand::open(relationship.source.type_id, relationship.requirement?);
        let is_wanted = |capability: &&std::sync::Arc<_>| {
            [&demand.requirement.capability, self.wanted_by(relationship)]
                .iter()
                .all(|wanted| self.model.types.is_wanted(capability, wanted))
        };
        let fitting: Vec<_> = self.model.types[target?]
            .capabilities
            .values()
            .filter(is_wanted)
            .collect();
        if let [only] = fitting.as_slice() {
            Some(&only.name)
        } else {
            None
        }
    }

    /// What the assignment asks for, or else its requirement.
    pub(super) fn wanted_by(&self, relationship: RelationshipEntity<'a>) -> &'a Wanted {
        let assigned = relationship.assignment.map(|assignment| &assignment.capability);
        let defined = relationship.requirement.map(|requirement| &requirement.capability);
        assigned
            .filter(|wanted| **wanted != Wanted::Any)
            .or(defined)
            .unwrap_or(&Wanted::Any)
    }
}
