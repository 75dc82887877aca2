//! Resolves the relationships of a node, and relationship templates.

use std::collections::BTreeSet;

use tela_text::collections::IndexSet;
use tela_yaml::Name;

use super::assignments::Defaults;
use super::positions::{Entity, PathPosition, RelationshipEntity};
use super::values::schema_of;
use super::{ExpressionContext, ServiceResolver, SubstitutionRole};
use crate::ast::Assignments;
use crate::resolved::{
    self, AssignedKind, AssignmentInfo, Expression, MemberNamespace, Named, PathStart, Target, Values,
};
use crate::topology::{self, NodeId, Relationship};
use crate::types::{CapabilitySelector, Requirement};

/// The keynames of a requirement assignment that are read here. Any others are extensions.
const REQUIREMENT_KEYNAMES: &[&str] = &[
    "node",
    "capability",
    "relationship",
    "node_filter",
    "count",
    "occurrences",
    "optional",
    "allocation",
    "type_requirement",
];

impl<'a> ServiceResolver<'a> {
    /// The relationships of each requirement of a node. `context` is that of the node.
    pub(super) fn requirements(
        &self,
        id: NodeId,
        context: &ExpressionContext<'a>,
    ) -> Named<Vec<resolved::Relationship>> {
        let topology = self.model.topology;
        let mut requirements: Named<Vec<resolved::Relationship>> = Named::new();
        let Some(node) = &context.this else { return requirements };
        let resolved_name = |name: &Name| self.member_name(MemberNamespace::Requirement, topology[id].type_id, name);

        // The index of the next relationship of each assigned requirement, as long as the counts before it are known.
        let mut next_indexes: Named<Option<i64>> = Named::new();
        for relationship in topology.relationships_of(id) {
            let name = &relationship.assignment.name;
            let count = self.fixed_count(relationship);
            let next_index = next_indexes.entry(name.to_string()).or_insert(Some(0));
            let index = match (*next_index, count) {
                (Some(index), Some(1)) => Expression::Integer(index),
                _ => Expression::relationship_index(),
            };
            *next_index = next_index
                .zip(count)
                .and_then(|(index, count)| index.checked_add(count));

            let position = self.step_to_assignment(node, name, index, Some(relationship));
            let resolved = self.assigned_relationship(relationship, position, context);
            requirements.entry(resolved_name(name)).or_default().push(resolved);
        }

        let Some(node_type) = self.model.type_of(id) else {
            return requirements;
        };
        // A mandatory requirement with no assignment gets one from its definition (2.0 section 8.5.4).
        if !topology[id].template.is_selected() {
            for (name, requirement) in &node_type.requirements {
                let is_assigned = next_indexes.contains_key(name.as_str());
                if requirement.count.min > 0 && !is_assigned && !topology.is_requirement_mapped(id, name) {
                    let implied = self.implied_relationship(node, requirement, context);
                    requirements.insert(resolved_name(name), vec![implied]);
                }
            }
        }
        // Substitution makes the relationships that the outer service passes to a mapped requirement from a prototype.
        if self.options.role == SubstitutionRole::Inner {
            for name in node_type
                .requirements
                .keys()
                .filter(|name| topology.is_requirement_mapped(id, name))
            {
                let position = self.step_to_assignment(node, name, Expression::relationship_index(), None);
                let mut prototype = self.open_relationship(position, context);
                prototype.assignment.is_prototype = true;
                requirements.entry(resolved_name(name)).or_default().push(prototype);
            }
        }
        requirements
    }

    /// How many relationships an assignment makes. Returns `None` if a function computes that.
    pub(super) fn fixed_count(&self, relationship: &Relationship) -> Option<i64> {
        let assignment = &relationship.assignment;
        let count = match (&assignment.count, assignment.occurrences, &relationship.requirement) {
            (Some(count), ..) => return count.integer(),
            // A range from zero makes one optional relationship, unless it also ends at zero.
            (None, Some(range), _) => range.min.max(range.max.map_or(1, |max| max.min(1))),
            (None, None, Some(requirement)) if requirement.count.min > 1 && !self.is_2(&assignment.item) => {
                self.count_from_definition(relationship, requirement.count.min)
            }
            _ => 1,
        };
        i64::try_from(count).ok()
    }

    /// The count of a 1.x assignment without a range, whose requirement needs at least `required` relationships.
    ///
    /// Such an assignment has the range of its definition (1.3 section 3.8.2.1). So the last one that leaves its target
    /// open makes all the relationships that the other assignments do not make.
    fn count_from_definition(&self, relationship: &Relationship, required: u64) -> u64 {
        let topology = self.model.topology;
        let siblings = || topology.relationships_for(relationship.source, &relationship.assignment.name);
        let is_open = |sibling: &&Relationship| {
            sibling.target.node().is_none_or(|target| !self.makes_one_node(target))
                && sibling.assignment.count.is_none()
                && sibling.assignment.occurrences.is_none()
        };
        let last_open = siblings().filter(is_open).last();
        if last_open.is_none_or(|last| last.id != relationship.id) {
            return 1;
        }

        let made_by_others = siblings()
            .filter(|sibling| sibling.id != relationship.id)
            .filter_map(|sibling| self.fixed_count(sibling))
            .fold(0, i64::saturating_add);
        required.saturating_sub(made_by_others.max(0).unsigned_abs()).max(1)
    }

    fn implied_relationship(
        &self,
        node: &PathPosition<'a>,
        requirement: &Requirement,
        context: &ExpressionContext<'a>,
    ) -> resolved::Relationship {
        let count = i64::try_from(requirement.count.min).unwrap_or(i64::MAX);
        let index = if count == 1 {
            Expression::FIRST
        } else {
            Expression::relationship_index()
        };
        let position = self.step_to_assignment(node, &requirement.name, index, None);
        resolved::Relationship {
            count: Expression::Integer(count),
            ..self.open_relationship(position, context)
        }
    }

    fn assigned_relationship(
        &self,
        relationship: &'a Relationship,
        position: PathPosition<'a>,
        node_context: &ExpressionContext<'a>,
    ) -> resolved::Relationship {
        let assignment = &relationship.assignment;
        let context = node_context.with_self(position.clone());
        let mut resolved = self.open_relationship(position.clone(), node_context);

        if let Some(target) = self.named_target(relationship, &context) {
            resolved.target = target;
        }
        resolved.count = match (self.fixed_count(relationship), &assignment.count) {
            (Some(count), _) => Expression::Integer(count),
            (None, Some(computed)) => self.untyped_value(computed, &context),
            (None, None) => Expression::Null,
        };
        let has_optional_range = assignment
            .occurrences
            .is_some_and(|range| range.min == 0 && range.max != Some(0));
        resolved.optional = assignment.is_optional || has_optional_range;

        let capability = self.members_at(&self.step_to_target_capability(&position));
        for (name, amount) in &assignment.allocation {
            let schema = schema_of(capability.and_then(|members| members.properties.get(name)));
            let name = self.value_name(capability, name.node());
            resolved.allocation.insert(name, self.value(amount, schema, &context));
        }

        let values = &mut resolved.values;
        if relationship.members.type_id.is_none() && relationship.template.is_none() {
            values.type_name = assignment.relationship.as_ref().map(Name::to_string);
        }
        let template = relationship.template.as_ref().and_then(|name| self.body_of(name));
        for body in template.into_iter().chain(assignment.body().get("relationship")) {
            self.add_other_keynames(values, body, &[], &context);
        }
        self.add_other_keynames(values, assignment.body(), REQUIREMENT_KEYNAMES, &context);
        self.add_occurrences(values, assignment.body(), &context);
        resolved
    }

    /// The target that an assignment names. Returns `None` if it names only a node type, or nothing.
    fn named_target(&self, relationship: &Relationship, context: &ExpressionContext<'a>) -> Option<Target> {
        let assignment = &relationship.assignment;
        match relationship.target {
            topology::Target::Node(id) => {
                let index = assignment
                    .index
                    .as_ref()
                    .map(|index| self.untyped_value(index, context));
                Some(Target::Node {
                    node: self.name(self.model.topology.name(id)),
                    index: index.and_then(|index| self.index_unless_only_node(id, index)),
                })
            }
            topology::Target::Unknown => Some(Target::Unresolved {
                unresolved: assignment.node.as_deref().unwrap_or_default().to_owned(),
            }),
            topology::Target::OfType(_) | topology::Target::Unspecified => None,
        }
    }

    /// One relationship with an open target, which has what assigned and implied relationships have in common.
    fn open_relationship(&self, position: PathPosition<'a>, context: &ExpressionContext<'a>) -> resolved::Relationship {
        let entity = position.relationship();
        let target_type = self.step_to_target(&position).node().type_id;
        let capability = match self.target_capability_name(entity, target_type) {
            Some(name) => self.wanted_capability_name(&CapabilitySelector::Named(name.clone()), target_type),
            None => self.wanted_capability_name(entity.wanted_capability(), target_type),
        };

        let filter_context = context.with_self(position.in_filter());
        let mut filters = self.requirement_filters(&filter_context);
        if let Some(filter) = entity
            .assignment
            .and_then(|assigned| assigned.assignment.node_filter.as_ref())
        {
            filters.push(self.filter(filter, &filter_context));
        }

        let unassigned = Assignments::default();
        let assignments = entity.assignment.map_or(&unassigned, |assigned| &assigned.assignments);
        let mut values = self.values(
            entity.members,
            assignments,
            Defaults::Apply,
            &context.with_self(position),
        );
        values.type_name = self.type_name_unless_root(entity.members.and_then(|members| members.type_id), None);

        resolved::Relationship {
            target: Target::Open {
                node_type: self.type_name_unless_root(target_type, None),
            },
            capability,
            count: Expression::Integer(1),
            optional: false,
            node_filter: Expression::all_of(filters).unless_true(),
            allocation: Named::new(),
            values,
            is_implied: entity.assignment.is_none(),
            assignment: self.assignment_info(entity),
        }
    }

    fn assignment_info(&self, entity: RelationshipEntity) -> AssignmentInfo {
        let mut info = AssignmentInfo::default();
        if self.options.role == SubstitutionRole::None {
            return info;
        }
        let type_id = entity.members.and_then(|members| members.type_id);
        info.relationship_type = type_id.map(|id| self.model.types.name(id).span());

        let Some(relationship) = entity.assignment else {
            return info;
        };
        info.names_target = relationship.assignment.node.is_some();
        info.names_capability = relationship.assignment.capability.is_some();
        for (name, _) in &relationship.assignments.properties {
            info.assigned.insert((AssignedKind::Property, name.to_string()));
        }
        for (name, _) in &relationship.assignments.attributes {
            info.assigned.insert((AssignedKind::Attribute, name.to_string()));
        }
        for interface in &relationship.assignments.interfaces {
            info.assigned
                .insert((AssignedKind::Interface, interface.name.to_string()));
        }
        info
    }

    /// The positions of the relationship templates that no requirement uses, or that a function has read. The others
    /// need no item of their own, since their values are in the relationships.
    pub(super) fn relationship_templates_to_list(&self) -> BTreeSet<usize> {
        let topology = self.model.topology;
        let used: IndexSet<&Name> = topology
            .relationships
            .iter()
            .flat_map(|relationship| &relationship.template)
            .collect();

        let mut positions = self.read_relationship_templates.borrow().clone();
        for (position, name) in topology.relationship_templates.keys().enumerate() {
            if !used.contains(name) {
                positions.insert(position);
            }
        }
        positions
    }

    pub(super) fn relationship_template(&self, position: usize) -> Values {
        let template = &self.model.topology.relationship_templates[position];
        let written = &self.model.topology.service.relationship_templates[position];
        let members = self.members_of(template.type_id);
        let context = ExpressionContext::new(PathPosition::new(PathStart::This, Entity::relationship_with(members)));

        let mut values = self.values(members, &template.template, Defaults::Apply, &context);
        values.type_name = self.type_name_or_written(template.type_id, written.type_name.as_ref());
        if let Some(body) = self.body_of(&written.name) {
            self.add_other_keynames(&mut values, body, &[], &context);
        }
        values
    }
}
