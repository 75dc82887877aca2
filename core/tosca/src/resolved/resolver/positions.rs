//! The nodes, relationships and capabilities that a path can reach, and the steps from one to the next.

use tela_yaml::{Name, Node};

use super::{ExpressionContext, ServiceResolver};
use crate::ast::TypeKind;
use crate::project::TypeId;
use crate::resolved::{Expression, MemberNamespace, Path, PathStart, PathStep};
use crate::topology::{NodeId, Relationship, Target};
use crate::types::{CapabilitySelector, Members, Requirement, Type};

/// A path, together with what is known about the entity at its end.
#[derive(Clone)]
pub(super) struct PathPosition<'a> {
    pub path: Path,
    pub entity: Entity<'a>,
}

/// What a path leads to.
#[derive(Clone, Copy)]
pub(super) enum Entity<'a> {
    Node(NodeEntity),
    Relationship(RelationshipEntity<'a>),
    /// A capability, a group or a policy with its members, or something about which nothing is known.
    Other(Option<&'a Members>),
}

#[derive(Clone, Copy, Default)]
pub(super) struct NodeEntity {
    /// This is `None` for a node that is chosen at deployment, and for `SELF` in a node type.
    pub template: Option<NodeId>,
    pub type_id: Option<TypeId>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RelationshipEntity<'a> {
    pub source: NodeEntity,
    pub requirement: Option<&'a Requirement>,
    pub assignment: Option<&'a Relationship>,
    /// The members of the relationship type, with the refinements of the requirement.
    pub members: Option<&'a Members>,
    /// Whether the path is in a node filter, where the target is the candidate that is being tested.
    pub is_in_filter: bool,
}

impl<'a> Entity<'a> {
    /// A relationship of which only the members are known.
    pub fn relationship_with(members: Option<&'a Members>) -> Self {
        Self::Relationship(RelationshipEntity {
            members,
            ..RelationshipEntity::default()
        })
    }
}

impl<'a> RelationshipEntity<'a> {
    /// The capability that the assignment asks for, or else the one that the requirement asks for.
    pub fn wanted_capability(self) -> &'a CapabilitySelector {
        let assigned = self.assignment.map(|assignment| &assignment.capability);
        let defined = self.requirement.map(|requirement| &requirement.capability);
        assigned
            .filter(|wanted| **wanted != CapabilitySelector::Any)
            .or(defined)
            .unwrap_or(&CapabilitySelector::Any)
    }
}

impl<'a> PathPosition<'a> {
    pub fn new(start: PathStart, entity: Entity<'a>) -> Self {
        Self {
            path: Path::at(start),
            entity,
        }
    }

    /// A node of which at most the type is known.
    pub fn any_node(start: PathStart, type_id: Option<TypeId>) -> Self {
        let node = NodeEntity {
            template: None,
            type_id,
        };
        Self::new(start, Entity::Node(node))
    }

    /// The position one `step` further, which leads to `entity`.
    pub fn then(&self, step: PathStep, entity: Entity<'a>) -> Self {
        let mut path = self.path.clone();
        path.steps.push(step);
        Self { path, entity }
    }

    /// The node at this position. For any other entity, it is a node about which nothing is known.
    pub fn node(&self) -> NodeEntity {
        match self.entity {
            Entity::Node(node) => node,
            _ => NodeEntity::default(),
        }
    }

    /// The relationship at this position. For any other entity, it is a relationship about which nothing is known.
    pub fn relationship(&self) -> RelationshipEntity<'a> {
        match self.entity {
            Entity::Relationship(relationship) => relationship,
            _ => RelationshipEntity::default(),
        }
    }

    pub fn is_relationship(&self) -> bool {
        matches!(self.entity, Entity::Relationship(_))
    }

    /// The same relationship, as its node filters see it.
    pub fn in_filter(&self) -> Self {
        let entity = Entity::Relationship(RelationshipEntity {
            is_in_filter: true,
            ..self.relationship()
        });
        Self {
            path: self.path.clone(),
            entity,
        }
    }

    /// The source of the relationship at this position.
    pub fn source(&self) -> Self {
        let mut path = self.path.clone();
        // Going from a node to one of its relationships and back again is the same as staying there.
        if matches!(path.steps.last(), Some(PathStep::Relationship { index, .. }) if !index.is_all()) {
            path.steps.pop();
        } else {
            path.steps.push(PathStep::Source);
        }
        Self {
            path,
            entity: Entity::Node(self.relationship().source),
        }
    }
}

/// What is at a position, and where paths start.
impl<'a> ServiceResolver<'a> {
    pub(super) fn members_at(&self, position: &PathPosition<'a>) -> Option<&'a Members> {
        match position.entity {
            Entity::Node(node) => self.members_of(node.type_id),
            Entity::Relationship(relationship) => relationship.members,
            Entity::Other(members) => members,
        }
    }

    pub(super) fn members_of(&self, type_id: Option<TypeId>) -> Option<&'a Members> {
        type_id.map(|id| &*self.model.types[id].members)
    }

    pub(super) fn node_type_at(&self, position: &PathPosition) -> Option<&'a Type> {
        position.node().type_id.map(|id| &self.model.types[id])
    }

    /// The types that a node which is still to be chosen may have: its required type, and all that derive from that.
    pub(super) fn possible_node_types(&self, node: &PathPosition) -> impl Iterator<Item = &'a Type> + use<'a> {
        let types = self.model.types;
        let required = node.node().type_id;
        types
            .scope
            .type_ids()
            .filter(move |&id| required.is_none_or(|required| types.is_a(id, required)))
            .map(move |id| &types[id])
    }

    /// The node with an index among those that are made from a template.
    pub(super) fn node_position(&self, id: NodeId, index: Expression) -> PathPosition<'a> {
        let start = PathStart::Node {
            name: self.name(self.model.topology.name(id)),
            index: self.index_unless_only_node(id, index),
        };
        let node = NodeEntity {
            template: Some(id),
            type_id: self.model.topology[id].type_id,
        };
        PathPosition::new(start, Entity::Node(node))
    }

    /// Drops the index 0 of a template that makes just one node, since it says nothing.
    pub(super) fn index_unless_only_node(&self, id: NodeId, index: Expression) -> Option<Expression> {
        let is_only_node = self.makes_one_node(id) && index == Expression::FIRST;
        (!is_only_node).then_some(index)
    }

    /// The context of the values in a node template.
    pub(super) fn node_context(&self, id: NodeId) -> ExpressionContext<'a> {
        let context = ExpressionContext {
            node: Some(id),
            ..ExpressionContext::default()
        };
        context.with_self(self.node_position(id, self.node_index(&context)))
    }

    /// The node, group or relationship template that a name at the start of a path refers to.
    pub(super) fn named_position(&self, name: &str, index: Expression) -> PathPosition<'a> {
        let topology = self.model.topology;
        if let Some(id) = topology.node_id(name) {
            self.node_position(id, index)
        } else if let Some(group) = self.groups.get(name) {
            let members = self.members_of(self.model.grouping_type(group, TypeKind::Group));
            PathPosition::new(PathStart::Group(self.name(&group.name)), Entity::Other(members))
        } else if let Some((position, name, template)) = topology.relationship_templates.get_full(name) {
            self.read_relationship_templates.borrow_mut().insert(position);
            let entity = Entity::relationship_with(self.members_of(template.type_id));
            PathPosition::new(PathStart::RelationshipTemplate(self.name(name)), entity)
        } else {
            PathPosition::any_node(PathStart::Unresolved(Expression::string(name)), None)
        }
    }
}

/// The steps of a path.
impl<'a> ServiceResolver<'a> {
    pub(super) fn step_to_capability(&self, node: &PathPosition<'a>, name: &str) -> PathPosition<'a> {
        let capability_of = |node_type: &'a Type| node_type.capabilities.get(name);
        let mut capability = self.node_type_at(node).and_then(capability_of);
        // A candidate may have a derived type, which then tells the members of a capability of this name.
        if capability.is_none() && node.path.start == PathStart::Candidate {
            capability = self.possible_node_types(node).find_map(capability_of);
        }
        let step = PathStep::Capability(self.member_name(MemberNamespace::Capability, node.node().type_id, name));
        node.then(step, Entity::Other(capability.map(|capability| &*capability.members)))
    }

    /// Steps from a node to the relationship with an `index` of the requirement `name`.
    pub(super) fn step_to_relationship(
        &self,
        node: &PathPosition<'a>,
        name: &str,
        index: Expression,
    ) -> PathPosition<'a> {
        let assignment = node.node().template.and_then(|id| self.assignment_at(id, name, &index));
        self.step_to_assignment(node, name, index, assignment)
    }

    /// Like [`Self::step_to_relationship`], for a caller that knows which assignment makes the relationship, if any.
    pub(super) fn step_to_assignment(
        &self,
        node: &PathPosition<'a>,
        name: &str,
        index: Expression,
        assignment: Option<&'a Relationship>,
    ) -> PathPosition<'a> {
        let source = node.node();
        let requirement = self
            .node_type_at(node)
            .and_then(|node_type| node_type.requirements.get(name));
        let assigned_members = assignment.map(|assignment| &*assignment.members);
        let relationship = RelationshipEntity {
            source,
            requirement: requirement.map(|requirement| &**requirement),
            assignment,
            members: assigned_members.or(requirement.map(|requirement| &*requirement.relationship)),
            is_in_filter: false,
        };
        let step = PathStep::Relationship {
            requirement: self.member_name(MemberNamespace::Requirement, source.type_id, name),
            index,
        };
        node.then(step, Entity::Relationship(relationship))
    }

    /// The assignment that makes the relationship with an index, if the counts of the assignments determine that.
    fn assignment_at(&self, node: NodeId, requirement: &str, index: &Expression) -> Option<&'a Relationship> {
        let assignments: Vec<&Relationship> = self.model.topology.relationships_for(node, requirement).collect();
        if let [only] = assignments.as_slice() {
            return Some(only);
        }
        let &Expression::Integer(mut remaining) = index else {
            return None;
        };
        for assignment in assignments {
            remaining = remaining.checked_sub(self.fixed_count(assignment)?)?;
            if remaining < 0 {
                return Some(assignment);
            }
        }
        None
    }

    /// Steps from a relationship to its target. If the design determines that node, the path starts anew there.
    pub(super) fn step_to_target(&self, relationship: &PathPosition<'a>) -> PathPosition<'a> {
        let entity = relationship.relationship();
        let target = entity
            .assignment
            .map_or(Target::Unspecified, |assignment| assignment.target);
        let required_type = entity.requirement.and_then(|requirement| requirement.node);
        let type_id = self.model.topology.target_type(target).or(required_type);
        if entity.is_in_filter {
            return PathPosition::any_node(PathStart::Candidate, type_id);
        }

        if !relationship.path.yields_list()
            && let Some((id, assigned)) = target.node().zip(entity.assignment)
        {
            let written_index = assigned.assignment.index.as_ref().and_then(Node::integer);
            if let Some(index) = written_index.or(self.makes_one_node(id).then_some(0)) {
                return self.node_position(id, Expression::Integer(index));
            }
        }
        let node = NodeEntity {
            template: target.node(),
            type_id,
        };
        relationship.then(PathStep::Target, Entity::Node(node))
    }

    /// Steps from a relationship to the capability at which it ends.
    pub(super) fn step_to_target_capability(&self, relationship: &PathPosition<'a>) -> PathPosition<'a> {
        let entity = relationship.relationship();
        let target = self.step_to_target(relationship);
        let target_type = target.node().type_id;
        if let Some(name) = self.target_capability_name(entity, target_type) {
            let name = self.port_text(MemberNamespace::Capability, target_type, name.node());
            return self.step_to_capability(&target, name);
        }
        let members = self.members_of(entity.wanted_capability().type_id());
        target.then(PathStep::TargetCapability, Entity::Other(members))
    }

    /// The name of the capability at which a relationship ends, if the type of its target determines that.
    pub(super) fn target_capability_name(
        &self,
        relationship: RelationshipEntity<'a>,
        target_type: Option<TypeId>,
    ) -> Option<&'a Name> {
        let wanted = relationship.wanted_capability();
        if let CapabilitySelector::Named(name) = wanted {
            return Some(name);
        }
        if let Some(assignment) = relationship.assignment
            && assignment.target.node().is_some()
        {
            return self.model.target_capabilities(assignment).first().copied();
        }

        // A node of a derived type may have more capabilities that match, but the one of this type is what is meant.
        let types = self.model.types;
        let required = &relationship.requirement?.capability;
        let capabilities = types[target_type?].capabilities.values();
        let mut matching = capabilities.filter(|capability| {
            types.capability_matches(capability, required) && types.capability_matches(capability, wanted)
        });
        let first = matching.next()?;
        matching.next().is_none().then_some(&first.name)
    }
}
