//! The names in type definitions.

use super::Collector;
use super::interfaces::InterfaceOwner;
use crate::ast::{ArtifactDefinition, Interface, RequirementDefinition};
use crate::project::TypeId;
use crate::topology::{Feature, NodeId, Owner};
use crate::types::{CapabilitySelector, Members};

impl<'a> Collector<'a> {
    pub(super) fn visit_type_definitions(&mut self) {
        for id in self.model.types.scope.type_ids() {
            self.visit_type_definition(id);
        }
    }

    fn visit_type_definition(&mut self, id: TypeId) {
        let definition = self.model.types.scope.definition(id);
        let resolved = &self.model.types[id];

        self.add_unrefined(&definition.name, &definition.name);
        self.visit_members(&resolved.members, &definition.members.interfaces);
        if let Some(interface) = &definition.interface {
            self.visit_interface_type(interface, &resolved.members);
        }
        for capability in &definition.capabilities {
            self.add_feature(Feature::Capability, &capability.name, id);
            if let Some(capability) = resolved.capabilities.get(&capability.name) {
                self.visit_members(&capability.members, &[]);
            }
        }
        for requirement in &definition.requirements {
            self.visit_requirement_definition(requirement, id);
        }
        self.visit_artifacts(&definition.artifacts, &definition.members.interfaces, Some(id), None);
    }

    fn visit_requirement_definition(&mut self, definition: &'a RequirementDefinition, node_type: TypeId) {
        self.add_feature(Feature::Requirement, &definition.name, node_type);
        let Some(requirement) = self.model.types[node_type].requirements.get(&definition.name) else {
            return;
        };
        self.visit_members(&requirement.relationship, &definition.relationship_members.interfaces);
        self.visit_filter(definition.dialect_filter.as_ref(), requirement.node, Owner::Type);

        if matches!(requirement.capability, CapabilitySelector::Named(_))
            && let Some(name) = &definition.capability
            && let Some(target_type) = requirement.node
        {
            self.add_feature(Feature::Capability, name, target_type);
        }
    }

    /// `interfaces` are those that the definition writes. The names of its properties are in the index already.
    fn visit_members(&mut self, members: &'a Members, interfaces: &'a [Interface]) {
        // An attribute reflects the property with the same name (2.0 section 9.5).
        for (name, attribute) in &members.attributes {
            self.add_link(attribute, members.properties.get(name));
        }
        self.visit_interfaces(interfaces, InterfaceOwner::without_template(members));
    }

    /// Visits the artifacts that a node type or a node template defines, and those that its operations name.
    pub(super) fn visit_artifacts(
        &mut self,
        artifacts: &[ArtifactDefinition],
        interfaces: &[Interface],
        node_type: Option<TypeId>,
        node: Option<NodeId>,
    ) {
        for artifact in artifacts {
            self.add_artifact(&artifact.name, node_type, node);
        }
        for operation in interfaces.iter().flat_map(Interface::operations_and_notifications) {
            for name in operation.named_parts() {
                self.add_artifact(&name, node_type, node);
            }
        }
    }
}
