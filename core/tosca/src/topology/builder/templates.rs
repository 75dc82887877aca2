//! Resolves node and relationship templates, and makes a relationship of each requirement assignment.

use std::collections::HashMap;
use std::sync::Arc;

use tela_yaml::Name;

use super::Builder;
use crate::ast::{NodeTemplate, RelationshipTemplate, RequirementAssignment, TypeKind};
use crate::project::{Lookup, TypeId};
use crate::topology::{NodeId, Precedence, Relationship, RelationshipId, Target, TypedTemplate};
use crate::types::{CapabilitySelector, Reference, SymbolKind};

impl Builder<'_> {
    pub(super) fn add_node_templates(&mut self, templates: &[Arc<NodeTemplate>]) {
        // All the names are added first, since a template may copy a later one.
        let untyped = |template: &Arc<NodeTemplate>| TypedTemplate {
            template: template.clone(),
            type_id: None,
        };
        self.topology.nodes = templates
            .iter()
            .map(|template| (template.name.clone(), untyped(template)))
            .collect();

        for (position, template) in templates.iter().enumerate() {
            // The original may not be a copy itself (1.3 section 3.8.3.3), so one step is enough.
            if let Some(original) = template.copy.as_ref().and_then(|name| self.topology.node_id(name)) {
                self.topology.nodes[position].template = Arc::new(template.merged_over(&templates[original.0]));
            }
            let node = &mut self.topology.nodes[position];
            let type_name = node.template.type_name.as_ref();
            node.type_id = type_name.and_then(|name| self.types.lookup(name, TypeKind::Node).found());
        }
    }

    /// Records the names under `type` and `copy` in the index.
    pub(super) fn record_type_and_original(&mut self, node: NodeId) {
        let TypedTemplate { template, type_id } = &self.topology[node];
        let (type_name, original, type_id) = (template.type_name.clone(), template.copy.clone(), *type_id);
        if let Some(name) = &original {
            self.record_reference(name, (SymbolKind::NodeTemplate, None), None);
        }
        match (type_name, type_id) {
            (Some(name), Some(id)) => self.index.other_references.push(Reference {
                name,
                expected: (SymbolKind::Type(TypeKind::Node), None),
                resolution: self.types.name_resolution(Lookup::Found(id)),
                removable_span: None,
            }),
            (name, _) => _ = self.resolve_type_name(name.as_ref(), TypeKind::Node),
        }
    }

    pub(super) fn add_relationship_templates(&mut self, templates: &[RelationshipTemplate]) {
        let by_name: HashMap<&Name, &RelationshipTemplate> =
            templates.iter().map(|template| (&template.name, template)).collect();
        for template in templates {
            let original = template.copy.as_ref().and_then(|name| by_name.get(name));
            let type_name = template.type_name.as_ref().or_else(|| original?.type_name.as_ref());
            let assignments = match original {
                Some(original) => Arc::new(template.assignments.merged_over(&original.assignments)),
                None => template.assignments.clone(),
            };
            let typed = TypedTemplate {
                template: assignments,
                type_id: self.resolve_type_name(type_name, TypeKind::Relationship),
            };
            self.topology
                .relationship_templates
                .insert(template.name.clone(), typed);
        }

        for name in templates.iter().filter_map(|template| template.copy.as_ref()) {
            self.record_reference(name, (SymbolKind::RelationshipTemplate, None), None);
        }
    }

    pub(super) fn add_relationships(&mut self, source: NodeId) {
        let template = self.topology[source].template.clone();
        for (position, assignment) in template.requirements.iter().enumerate() {
            self.add_relationship(source, position, assignment);
        }
    }

    fn add_relationship(&mut self, source: NodeId, position: usize, assignment: &Arc<RequirementAssignment>) {
        let types = self.types;
        let source_type = self.topology[source].type_id;
        let requirement = source_type.and_then(|id| types[id].requirements.get(&assignment.name));

        // Start from what the requirement definition says, and then apply each keyname of the assignment.
        let mut relationship = Relationship {
            id: RelationshipId(self.topology.relationships.len()),
            source,
            position,
            assignment: assignment.clone(),
            requirement: requirement.cloned(),
            target: self.resolve_target(assignment),
            capability: CapabilitySelector::Any,
            members: requirement.map_or_else(Arc::default, |requirement| requirement.relationship.clone()),
            template: None,
            assignments: assignment.assignments.clone(),
            precedence: Precedence::Weak,
        };
        if let Some(name) = &assignment.relationship {
            self.apply_type_or_template(&mut relationship, name);
        }
        if let Some(name) = &assignment.capability {
            relationship.capability = self.resolve_capability(name, self.topology.expected_target_type(&relationship));
        }
        relationship.precedence = Precedence::of_relationship(types, relationship.members.type_id, &assignment.name);
        self.topology.relationships.push(relationship);
    }

    fn resolve_target(&mut self, assignment: &RequirementAssignment) -> Target {
        let Some(name) = &assignment.node else {
            return Target::Unspecified;
        };
        let expected = (SymbolKind::NodeTemplate, Some(SymbolKind::Type(TypeKind::Node)));
        self.record_reference(name, expected, Some(assignment.item.span()));

        match self.topology.node_id(name) {
            Some(node) => Target::Node(node),
            None => self
                .types
                .lookup(name, TypeKind::Node)
                .found()
                .map_or(Target::Unknown, Target::OfType),
        }
    }

    /// Applies the `relationship` of an assignment, which names a relationship type or else a relationship template.
    fn apply_type_or_template(&mut self, relationship: &mut Relationship, name: &Name) {
        let expected = (
            SymbolKind::Type(TypeKind::Relationship),
            Some(SymbolKind::RelationshipTemplate),
        );
        self.record_reference(name, expected, None);

        let mut type_id = self.types.lookup(name, TypeKind::Relationship).found();
        if type_id.is_none()
            && let Some((template_name, typed)) = self.topology.relationship_templates.get_key_value(name)
        {
            type_id = typed.type_id;
            relationship.template = Some(template_name.clone());
            relationship.assignments = Arc::new(relationship.assignments.merged_over(&typed.template));
        }
        relationship.members = type_id.map_or_else(Arc::default, |id| relationship.members.with_type(id, self.types));
    }

    /// Resolves the `capability` of an assignment. The index gets a reference only if that names a type.
    fn resolve_capability(&mut self, name: &Name, target_type: Option<TypeId>) -> CapabilitySelector {
        let selector = self.types.capability_selector(name, target_type);
        if selector.type_id().is_some() {
            self.resolve_type_name(Some(name), TypeKind::Capability);
        }
        selector
    }
}
