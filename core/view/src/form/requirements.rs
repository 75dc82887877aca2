//! The fields for the requirements of a node: their targets, how many there are, and their filters.

use tela_diagram::{ConnectionStart, PortSide};
use tela_rewrite::edit::{FieldHolder, FieldPlace, NodePart, TargetMatcher};
use tela_tosca::ast::TypeKind;
use tela_tosca::project::TypeId;
use tela_tosca::substitution::FilterSubject;
use tela_tosca::topology::{MemberPath, NodeId, Relationship};
use tela_tosca::types::{Requirement, TargetCriteria};
use tela_yaml::Path;

use super::builder::FormBuilder;
use super::field::{Control, Field};
use super::places::keyname_place;

/// How many nodes a field offers as targets. A longer list is of no use without a search, and makes every form slow.
const MAX_LISTED_TARGETS: usize = 50;

impl FormBuilder<'_> {
    /// A row for each requirement assignment, and an empty one for each requirement that can take another.
    ///
    /// A type's own requirements come before those that it inherits.
    pub(super) fn requirement_fields(&self, node: NodeId) -> Vec<Field> {
        let relationships: Vec<&Relationship> = self.model.topology.relationships_of(node).collect();
        let requirements = self
            .model
            .type_of(node)
            .into_iter()
            .flat_map(|node_type| node_type.requirements.values());

        let mut rows = Vec::new();
        for requirement in requirements.rev() {
            let mut count = 0;
            for relationship in &relationships {
                if relationship.assignment.name == requirement.name {
                    rows.push(self.assignment_row(relationship));
                    count += 1;
                }
            }
            if requirement.count.max.is_none_or(|max| count < max) {
                rows.push(self.next_assignment_row(node, requirement, count));
            }
        }
        for relationship in relationships {
            if relationship.requirement.is_none() {
                rows.push(self.assignment_row(relationship));
            }
        }
        rows
    }

    fn assignment_row(&self, relationship: &Relationship) -> Field {
        let assignment = &relationship.assignment;
        let row = self.assigned_target_field(&assignment.name, relationship).removable();
        self.with_problems_in(assignment.item.span(), row)
    }

    /// The empty row that adds an assignment to a requirement that has `count` of them.
    fn next_assignment_row(&self, node: NodeId, requirement: &Requirement, count: u64) -> Field {
        let name = &requirement.name;
        let is_required = count < requirement.count.min;
        let placeholder = if self.model.topology.is_requirement_mapped(node, name) {
            "mapped to the boundary"
        } else if is_required {
            "found at deployment"
        } else if count > 0 {
            "another"
        } else {
            "none"
        };

        let origin = ConnectionStart::Requirement {
            node: self.model.topology.name(node).to_string(),
            name: name.to_string(),
        };
        let mut row = self.target_field(name, origin, None, Some(requirement));
        row.expose = self.expose_edit(node, NodePart::Port(PortSide::Requirement, name.to_string()));
        row.with_placeholder(placeholder).required_if(is_required)
    }

    /// The field for the target of an existing assignment, without its problems.
    pub(super) fn assigned_target_field(&self, label: &str, relationship: &Relationship) -> Field {
        let source = self.model.topology.name(relationship.source).to_string();
        let origin = ConnectionStart::Relationship {
            source,
            position: relationship.position,
        };
        let target = relationship.assignment.node.as_deref();
        let placeholder = if target.is_some() {
            "none"
        } else {
            "found at deployment"
        };
        self.target_field(label, origin, target, relationship.requirement.as_deref())
            .with_placeholder(placeholder)
    }

    /// A choice among the nodes that can fulfil a requirement.
    fn target_field(
        &self,
        label: &str,
        origin: ConnectionStart,
        current: Option<&str>,
        requirement: Option<&Requirement>,
    ) -> Field {
        let topology = self.model.topology;
        let matcher = TargetMatcher::new(self.model, &origin);
        let mut fitting = topology.node_ids().filter(|&node| {
            matcher
                .as_ref()
                .is_some_and(|matcher| matcher.ports_of_node(node).is_ok())
        });
        let listed = fitting
            .by_ref()
            .take(MAX_LISTED_TARGETS)
            .map(|node| topology.name(node));
        let control = Control::choice_of_names(listed, current);
        let more_targets = fitting.next().map(|_| origin.clone());

        let capability_type = requirement.and_then(|requirement| requirement.capability.type_id());
        Field {
            more_targets,
            ..Field::new(label, FieldPlace::Target(origin), control)
        }
        .with_type_name(self.type_name(capability_type))
        .with_description(requirement.and_then(|requirement| requirement.description.as_deref()))
    }

    /// The holder for an assignment of a requirement. If there is no assignment, the first edit creates one.
    pub(super) fn requirement_holder(
        &self,
        node: NodeId,
        requirement: &Requirement,
        assigned: Option<&Relationship>,
    ) -> FieldHolder {
        let source = self.model.topology.name(node).to_string();
        match assigned {
            Some(relationship) => FieldHolder::Requirement {
                source,
                position: relationship.position,
            },
            None => FieldHolder::UnassignedRequirement {
                source,
                name: requirement.name.to_string(),
            },
        }
    }

    /// The fields that say how many targets an assignment asks for, and what they must be like.
    pub(super) fn count_and_filter_fields(
        &self,
        node: NodeId,
        requirement: &Requirement,
        assigned: Option<&Relationship>,
    ) -> Vec<Field> {
        let holder = self.requirement_holder(node, requirement, assigned);
        let assignment = assigned.map(|relationship| &relationship.assignment);
        let body = assignment.map(|assignment| assignment.body());

        let mut fields = Vec::new();
        if self.model.language().has_count {
            fields.push(self.count_field(&holder, "count", body));
            let is_optional = assignment.is_some_and(|assignment| assignment.is_optional);
            let optional = Field::new(
                "optional",
                keyname_place(&holder, "optional"),
                Control::Switch(is_optional),
            );
            fields.push(optional.with_description("The service is deployed even if no target is found."));
        } else {
            fields.push(self.occurrences_field(&holder, body));
        }
        fields.push(self.requirement_filter_field(&holder, requirement, assigned));
        fields
    }

    fn requirement_filter_field(
        &self,
        holder: &FieldHolder,
        requirement: &Requirement,
        assigned: Option<&Relationship>,
    ) -> Field {
        let types = self.model.types;
        let assigned_type = assigned.and_then(|relationship| self.model.topology.target_type(relationship.target));

        // The filter can test the properties of the target's node type or, if there is none, of its capability type.
        let mut testable = Vec::new();
        let mut capability = None;
        if let Some(node_type) = assigned_type.or(requirement.node) {
            testable = MemberPath::all_properties(Some(&types[node_type]));
            let fitting = types
                .matching_capabilities(TargetCriteria::unassigned(None, requirement), node_type)
                .unwrap_or_default();
            capability = fitting.first().map(|capability| capability.name.to_string());
        } else if let Some(capability_type) = requirement.capability.type_id()
            && let Some(name) = self.name_of_capability_in_filter(capability_type)
        {
            for property in types[capability_type].members.properties.values() {
                testable.push((MemberPath::new(Some(&name), property.name()), property.as_ref()));
            }
            capability = Some(name);
        }

        let filter = assigned.and_then(|relationship| relationship.assignment.node_filter.as_ref());
        let subject = FilterSubject::Relationship(capability.as_deref());
        self.filter_field(holder, &Path::of(&["node_filter"]), filter, &testable, subject)
    }

    /// What to call a capability of which only the type is known. A filter of 1.x names it by that type.
    fn name_of_capability_in_filter(&self, capability_type: TypeId) -> Option<String> {
        if self.model.language().has_traversal_paths {
            Some("capability".to_owned())
        } else {
            self.model
                .visible_types(TypeKind::Capability)
                .swap_remove(&capability_type)
        }
    }
}
