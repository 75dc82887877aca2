//! The names of members in node templates, requirement assignments, groups and policies.

use std::sync::Arc;

use tela_yaml::Node;

use super::interfaces::InterfaceOwner;
use super::{Collector, Context};
use crate::ast::{Interface, TypeKind};
use crate::project::TypeId;
use crate::topology::{Entity, Feature, NodeId, Owner, Relationship, SelfBinding};
use crate::types::{CapabilitySelector, Members, Schema};

impl<'a> Collector<'a> {
    pub(super) fn visit_templates(&mut self) {
        let topology = self.model.topology;
        for entity in &topology.entities {
            self.visit_entity(entity);
        }
        for node in topology.node_ids() {
            self.visit_node(node);
        }
        for relationship in &topology.relationships {
            self.visit_relationship(relationship);
        }
    }

    fn visit_entity(&mut self, entity: &'a Entity) {
        let Entity {
            members, assignments, ..
        } = entity;
        for (name, _) in &assignments.properties {
            self.add_property(name, members.properties.get(name));
        }
        for (name, _) in &assignments.attributes {
            self.add_property(name, members.attribute(name));
        }

        self.visit_interfaces(&assignments.interfaces, InterfaceOwner::new(members, assignments));
        for interface in &assignments.interfaces {
            self.visit_redefined_inputs(interface, members, entity.owner);
        }

        // An entity that the service owns is a group or a policy, and `SELF` in its values can only mean that entity.
        if entity.owner == Owner::Service {
            let context = Context::new(Owner::Service).with_self(SelfBinding::Members(members));
            for (_, value) in assignments.properties.iter().chain(&assignments.attributes) {
                self.visit_value(value, Schema::unknown(), context);
            }
        }
    }

    /// In 1.x, a template often defines an input again to give it a value, as in `port: { type: integer, value: 80 }`.
    fn visit_redefined_inputs(&mut self, interface: &Interface, members: &Members, owner: Owner) {
        let defined_interface = members.interfaces.get(&interface.name);
        let operation_inputs = interface
            .operations_and_notifications()
            .map(|operation| (Some(&operation.name), &operation.inputs));
        for (operation, inputs) in operation_inputs.chain([(None, &interface.inputs)]) {
            for input in inputs {
                let Some(body) = &input.value else { continue };
                if self.model.version_at(input.name.span()).is_2() || !self.query.matches_inside(body) {
                    continue;
                }

                let stated_schema = self.visit_stated_schema(body);
                let defined_input = defined_interface.and_then(|defined| defined.input(operation, &input.name));
                let Some(schema) = stated_schema.as_ref().or(defined_input.map(|defined| &defined.schema)) else {
                    continue;
                };
                for value in ["value", "default"].into_iter().filter_map(|keyname| body.get(keyname)) {
                    self.visit_value(value, schema, Context::new(owner));
                }
            }
        }
    }

    /// Records the `type` and the `entry_schema` of a redefined input, and returns the schema that they make.
    fn visit_stated_schema(&mut self, definition: &Node) -> Option<Arc<Schema>> {
        let entry = definition
            .get("entry_schema")
            .and_then(|entry| self.visit_stated_schema(entry));
        let type_name = definition.name().or_else(|| definition.get("type")?.name())?;
        let data_type = self.add_type(&type_name, TypeKind::Data)?;
        Some(Arc::new(Schema {
            data_type: Some(data_type),
            entry,
            ..Schema::default()
        }))
    }

    fn visit_node(&mut self, id: NodeId) {
        let node = &self.model.topology[id];
        let template = &node.template;
        self.visit_artifacts(
            &template.artifacts,
            &template.assignments.interfaces,
            node.type_id,
            Some(id),
        );

        let Some(node_type) = node.type_id else { return };
        for (name, _) in &template.capabilities {
            self.add_feature(Feature::Capability, name, node_type);
        }
        for assignment in &template.requirements {
            self.add_feature(Feature::Requirement, &assignment.name, node_type);
        }
        self.visit_filter(template.node_filter.as_ref(), Some(node_type), Owner::Node(id));
    }

    fn visit_relationship(&mut self, relationship: &'a Relationship) {
        let target_type = self.model.topology.expected_target_type(relationship);
        if let CapabilitySelector::Named(name) = &relationship.capability {
            self.add_capability_of_target(name, target_type);
        }
        let filter = relationship.assignment.node_filter.as_ref();
        self.visit_filter(filter, target_type, Owner::Relationship(relationship.id));

        if !relationship.assignment.allocation.is_empty() {
            self.visit_allocation(relationship, target_type);
        }
    }

    /// The keys of an `allocation` are properties of the capability at which the relationship ends.
    fn visit_allocation(&mut self, relationship: &Relationship, target_type: Option<TypeId>) {
        let types = self.model.types;
        let mut capabilities: Vec<&Members> = Vec::new();
        if let Some(target_type) = target_type
            && let Some(criteria) = self.model.topology.target_criteria(relationship)
            && let Ok(matching) = types.matching_capabilities(criteria, target_type)
        {
            capabilities.extend(matching.into_iter().map(|capability| &*capability.members));
        }
        let required_type = || relationship.requirement.as_ref()?.capability.type_id();
        if let Some(capability_type) = relationship.capability.type_id().or_else(required_type) {
            capabilities.push(&types[capability_type].members);
        }

        for (name, _) in &relationship.assignment.allocation {
            self.add_property(
                name,
                capabilities.iter().find_map(|members| members.properties.get(name)),
            );
        }
    }
}
