//! Collects the entities of the service template, and the sites of the values in it.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::Builder;
use crate::ast::{
    Activity, ArtifactDefinition, Assignments, GroupOrPolicy, Interface, PropertyDefinition, ServiceTemplate, Trigger,
    TypeKind, Workflow,
};
use crate::topology::operations::interface_inputs;
use crate::topology::{Entity, NodeId, Owner, RelationshipId, ValueRole, ValueSite};
use crate::types::{Members, Property, Schema, SymbolKind, ValueShape};

impl Builder<'_> {
    /// Adds the entities that are in no node template.
    pub(super) fn add_other_entities(&mut self, service: &ServiceTemplate) {
        for position in 0..self.topology.relationship_templates.len() {
            let name = &service.relationship_templates[position].name;
            let typed = &self.topology.relationship_templates[position];
            let members = self.types.members(typed.type_id);
            self.add_entity(new_entity(
                name,
                Owner::RelationshipTemplate(position),
                members,
                &typed.template,
            ));
        }

        for group in &service.groups {
            self.add_grouping(group, TypeKind::Group);
        }
        for policy in &service.policies {
            self.add_grouping(policy, TypeKind::Policy);
        }
        for (position, workflow) in service.workflows.iter().enumerate() {
            self.add_workflow(workflow, Owner::Workflow(position));
        }
        if let Some(mappings) = &service.substitution_mappings {
            self.add_sites(
                mappings.filter.iter().map(|filter| &filter.node),
                Owner::Service,
                &ValueRole::Filter,
            );
        }
    }

    /// Adds a node template with its capabilities, its artifacts and its relationships.
    pub(super) fn add_node_entities(&mut self, id: NodeId) {
        let template = self.topology[id].template.clone();
        let members = self.types.members(self.topology[id].type_id);
        let owner = Owner::Node(id);

        self.add_entity(Entity {
            needs_values: !template.is_selected(),
            ..new_entity(&template.name, owner, members, &template.assignments)
        });
        self.add_capability_entities(id);
        self.add_artifacts(&template.artifacts, owner);
        self.add_sites(&template.count, owner, &ValueRole::Count);
        // In a filter, `SELF` is the candidate and not this node.
        self.add_sites(
            template.node_filter.iter().map(|filter| &filter.node),
            Owner::Service,
            &ValueRole::Filter,
        );

        let count = self.topology.relationships.len();
        for position in count - template.requirements.len()..count {
            self.add_relationship_entity(RelationshipId(position));
        }
    }

    fn add_capability_entities(&mut self, node: NodeId) {
        let types = self.types;
        let template = self.topology[node].template.clone();
        let definitions = self.topology[node].type_id.map(|id| &types[id].capabilities);
        let owner = Owner::Node(node);
        let needs_values = !template.is_selected() && !template.assignments.is_incomplete;

        for (name, assignments) in &template.capabilities {
            let definition = definitions.and_then(|definitions| definitions.get(name));
            let members = definition.map_or_else(Arc::default, |capability| capability.members.clone());
            self.add_entity(Entity {
                needs_values,
                ..new_entity(name, owner, members, assignments)
            });
        }

        // In 2.0, a capability that the template does not mention needs its required properties too. Tools for 1.x do
        // not ask for them.
        if !self.is_2() || !needs_values {
            return;
        }
        for capability in definitions.into_iter().flat_map(|definitions| definitions.values()) {
            if template.capability(&capability.name).is_none() && capability.members.needs_values() {
                self.add_entity(Entity {
                    implicit_capability: Some(capability.name.clone()),
                    ..new_entity(&template.name, owner, capability.members.clone(), &Arc::default())
                });
            }
        }
    }

    fn add_relationship_entity(&mut self, id: RelationshipId) {
        let relationship = self.topology.relationship(id);
        let assignment = relationship.assignment.clone();
        let owner = Owner::Relationship(id);

        self.add_entity(Entity {
            needs_values: relationship.target.node().is_some() && relationship.template.is_none(),
            ..new_entity(
                &assignment.key,
                owner,
                relationship.members.clone(),
                &assignment.assignments,
            )
        });
        self.add_sites(
            assignment.node_filter.iter().map(|filter| &filter.node),
            owner,
            &ValueRole::Filter,
        );
        self.add_sites(
            assignment.count.iter().chain(&assignment.index),
            owner,
            &ValueRole::Count,
        );
        self.add_sites(
            assignment.allocation.iter().map(|(_, amount)| amount),
            owner,
            &ValueRole::Value,
        );
    }

    fn add_grouping(&mut self, grouping: &GroupOrPolicy, kind: TypeKind) {
        let type_id = self.resolve_type_name(grouping.type_name.as_ref(), kind);
        let members = self.types.members(type_id);
        self.add_entity(new_entity(
            &grouping.name,
            Owner::Service,
            members,
            &grouping.assignments,
        ));
        self.add_triggers(&grouping.triggers, Owner::Service);
    }

    pub(super) fn add_triggers(&mut self, triggers: &[Trigger], owner: Owner) {
        self.add_sites(
            triggers.iter().flat_map(|trigger| &trigger.condition),
            owner,
            &ValueRole::Condition,
        );
        self.add_activities(triggers.iter().flat_map(|trigger| &trigger.activities), owner);
    }

    fn add_workflow(&mut self, workflow: &Workflow, owner: Owner) {
        let inputs = self.resolver().resolve_properties(&workflow.inputs);
        self.topology.workflow_inputs.push(inputs);

        let filters = workflow.steps.iter().flat_map(|step| &step.filter);
        self.add_sites(&workflow.precondition, owner, &ValueRole::Condition);
        self.add_sites(filters.flat_map(Node::items), owner, &ValueRole::Condition);
        self.add_activities(workflow.steps.iter().flat_map(|step| &step.activities), owner);

        self.add_outputs(&workflow.outputs, owner);
        for output in &workflow.outputs {
            // The result is not needed here, but this records the schema and its type in the index.
            self.resolver().resolve_schema(&output.schema, None);
        }
        self.add_artifacts(&workflow.artifacts, owner);
    }

    fn add_activities<'a>(&mut self, activities: impl Iterator<Item = &'a Activity>, owner: Owner) {
        self.add_sites(
            activities.flat_map(|activity| &activity.inputs),
            owner,
            &ValueRole::Value,
        );
    }

    pub(super) fn add_trial_values(&mut self) {
        let trial_file = self.types.scope.trial.as_ref();
        let Some(root) = trial_file.and_then(|file| file.document().root.as_ref()) else {
            return;
        };
        for entry in root.entries() {
            let Some(name) = entry.key.name() else { continue };
            self.record_reference(&name, (SymbolKind::Input, None), None);

            let input = self.topology.inputs.get(&name).cloned();
            self.add_assigned_value(&name, &entry.value, input.as_ref(), Owner::Service);
            self.topology.trial_values.push((name, entry.value.clone()));
        }
    }

    /// Adds an entity, and a site for each value that is assigned to it.
    fn add_entity(&mut self, entity: Entity) {
        let Entity {
            members,
            assignments,
            owner,
            ..
        } = &entity;
        for (name, value) in &assignments.properties {
            self.add_assigned_value(name, value, members.properties.get(name), *owner);
        }
        for (name, body) in &assignments.attributes {
            let attribute = members.attribute(name);
            let value = self.value_in_long_notation(name, body, attribute).unwrap_or(body);
            self.add_assigned_value(name, value, attribute, *owner);
        }
        for interface in &assignments.interfaces {
            self.add_interface(interface, members.interfaces.get(&interface.name), *owner);
        }
        self.topology.entities.push(entity);
    }

    /// The value in a 1.x attribute assignment of the form `{ value: 80, description: ... }` (1.3 section 3.6.13).
    fn value_in_long_notation<'n>(
        &self,
        name: &Name,
        body: &'n Node,
        attribute: Option<&Arc<Property>>,
    ) -> Option<&'n Node> {
        let value = body.get("value")?;
        let keyname_count = 1 + usize::from(body.get("description").is_some());
        if body.entries().len() != keyname_count || self.types.scope.version(name.span().file).is_2() {
            return None;
        }
        // If the attribute is a map and `value` does not hold one, `value` is one of the keys of that map.
        let expects_map = matches!(
            self.types.shape(Schema::of_property(attribute)),
            ValueShape::Map { .. } | ValueShape::Record(_)
        );
        if expects_map && value.as_map().is_none() {
            None
        } else {
            Some(value)
        }
    }

    fn add_interface(&mut self, interface: &Interface, definition: Option<&Arc<Members>>, owner: Owner) {
        self.resolve_type_name(interface.type_name.as_ref(), TypeKind::Interface);

        for (operation, input) in interface_inputs(interface) {
            let Some(value) = &input.value else { continue };
            // In 1.x, a template often defines an input again to give it a value. That map is not the value itself.
            let is_redefinition = ["type", "value", "default"]
                .iter()
                .any(|keyname| value.get(keyname).is_some());
            let defined_input = definition.and_then(|definition| definition.input(operation, &input.name));
            self.add_assigned_value(&input.name, value, defined_input.filter(|_| !is_redefinition), owner);
        }
        self.add_outputs(
            interface
                .operations_and_notifications()
                .flat_map(|operation| &operation.outputs),
            owner,
        );

        let artifact_names = self.artifact_names(owner);
        self.add_implementations(interface, owner, |name| artifact_names.contains(name));
    }

    /// The names of the artifacts of a node and of its type. Any other owner has none.
    fn artifact_names(&self, owner: Owner) -> Vec<Name> {
        let Owner::Node(id) = owner else { return Vec::new() };
        let node = &self.topology[id];
        let of_template = node.template.artifacts.iter().map(|artifact| &artifact.name);
        let of_type = node.type_id.into_iter().flat_map(|id| &self.types[id].artifacts);
        of_template.chain(of_type).cloned().collect()
    }

    /// Adds the artifacts that the operations of an interface define, and the files that they name. A word in an
    /// implementation is a file unless `is_artifact_name` says that it names an artifact.
    pub(super) fn add_implementations(
        &mut self,
        interface: &Interface,
        owner: Owner,
        is_artifact_name: impl Fn(&Name) -> bool,
    ) {
        for operation in interface.operations_and_notifications() {
            self.add_artifacts(&operation.artifacts, owner);
            let files = operation.named_parts().filter(|name| !is_artifact_name(name));
            self.topology.artifact_files.extend(files);
        }
    }

    fn add_outputs<'a>(&mut self, outputs: impl IntoIterator<Item = &'a PropertyDefinition>, owner: Owner) {
        for output in outputs {
            self.add_sites(&output.value, owner, &ValueRole::Value);
            self.add_output_mapping(output, owner);
        }
    }

    /// Adds the path, such as `[SELF, address]`, of the attribute that an output is stored in.
    pub(super) fn add_output_mapping(&mut self, output: &PropertyDefinition, owner: Owner) {
        if let Some(path) = &output.mapping
            && let Some(start) = path.items().first().and_then(Node::name)
        {
            self.record_path_start(&start, owner);
            self.topology.output_mappings.push((path.clone(), owner));
        }
    }

    pub(super) fn add_artifacts(&mut self, artifacts: &[ArtifactDefinition], owner: Owner) {
        for artifact in artifacts {
            let type_id = self.resolve_type_name(artifact.type_name.as_ref(), TypeKind::Artifact);
            self.add_sites(&artifact.computed_file, owner, &ValueRole::Value);
            match &artifact.repository {
                Some(repository) => self.topology.repositories.push(repository.clone()),
                None => self.topology.artifact_files.extend(artifact.file.clone()),
            }

            let members = self.types.members(type_id);
            self.add_entity(Entity {
                needs_values: owner != Owner::Type,
                ..new_entity(&artifact.name, owner, members, &artifact.assignments)
            });
        }
    }

    /// Adds sites that have no name and no schema.
    pub(super) fn add_sites<'a>(&mut self, values: impl IntoIterator<Item = &'a Node>, owner: Owner, role: &ValueRole) {
        for value in values {
            self.topology.sites.push(ValueSite::untyped(value, owner, role.clone()));
        }
    }

    /// Adds the site of the value of a property, an attribute or an input. `definition` gives the schema.
    pub(super) fn add_assigned_value(
        &mut self,
        name: &Name,
        value: &Node,
        definition: Option<&Arc<Property>>,
        owner: Owner,
    ) {
        self.topology.sites.push(ValueSite {
            name: Some(name.clone()),
            value: value.clone(),
            schema: Schema::of_property(definition).clone(),
            owner,
            role: ValueRole::Value,
        });
    }
}

/// An entity whose required properties must be assigned.
fn new_entity(name: &Name, owner: Owner, members: Arc<Members>, assignments: &Arc<Assignments>) -> Entity {
    Entity {
        name: name.clone(),
        implicit_capability: None,
        owner,
        members,
        assignments: assignments.clone(),
        needs_values: true,
    }
}
