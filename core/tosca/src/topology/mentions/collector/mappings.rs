//! The names of members on both sides of the substitution mappings.

use super::interfaces::InterfaceOwner;
use super::{Collector, Context, Word};
use crate::ast::{OperationMapping, TypeKind};
use crate::project::TypeId;
use crate::topology::{Feature, MappingDestination, MappingEntry, MemberLocation, MemberPath, Owner};

impl Collector<'_> {
    pub(super) fn visit_substitution_mappings(&mut self) {
        let topology = self.model.topology;
        let Some(mappings) = &topology.service.substitution_mappings else {
            self.visit_imported_mappings();
            return;
        };
        let substituted_type = topology.substituted_type_id();

        self.visit_filter(mappings.filter.as_ref(), substituted_type, Owner::Service);
        for entry in topology.mapping_entries() {
            self.visit_mapping_destination(entry);
            if let Some(substituted_type) = substituted_type {
                self.visit_mapping_key(entry, substituted_type);
            }
        }
        if let Some(substituted_type) = substituted_type {
            for mapping in &mappings.operations {
                self.visit_operation_mapping(mapping, substituted_type);
            }
        }
    }

    /// The `node_type` of a 1.x implementation may be defined only in the file that imports the implementation.
    fn visit_imported_mappings(&mut self) {
        for file in self.model.types.scope.files() {
            if let Some(mappings) = file.document().substitution_mappings()
                && let Some(name) = &mappings.node_type
            {
                self.add_type(name, TypeKind::Node);
            }
        }
    }

    fn visit_mapping_destination(&mut self, entry: &MappingEntry) {
        let MappingDestination::Node(Some(node), path) = &entry.destination else {
            return;
        };
        let Some(type_id) = self.model.topology[*node].type_id else {
            return;
        };
        let node_type = &self.model.types[type_id];

        match (entry.feature, path.as_slice()) {
            (Feature::Capability | Feature::Requirement, [name, ..]) => self.add_feature(entry.feature, name, type_id),
            (_, [first, name, ..]) if let Some(capability) = node_type.capabilities.get(first) => {
                self.add_feature(Feature::Capability, first, type_id);
                self.add_property(name, capability.members.attribute(name));
            }
            (_, [name, ..]) => self.add_property(name, node_type.members.attribute(name)),
            (_, []) => {}
        }
    }

    fn visit_mapping_key(&mut self, entry: &MappingEntry, substituted_type: TypeId) {
        let key = entry.key.as_slice();
        if let (Feature::Capability | Feature::Requirement, [name, ..]) = (entry.feature, key) {
            self.add_feature(entry.feature, name, substituted_type);
            return;
        }

        let (Some(member), [.., name]) = (MemberPath::from_mapping_key(key), key) else {
            return;
        };
        if let Some(property) = member.definition(&self.model.types[substituted_type], entry.feature) {
            self.add_property(name, Some(property));
            if matches!(entry.destination, MappingDestination::Constant) {
                self.visit_value(&entry.destination_yaml, &property.schema, Context::new(Owner::Service));
            }
        }
        // In a longer key, the name of the capability or the requirement follows the keyword.
        match member.via {
            MemberLocation::Node => {}
            MemberLocation::Capability(_) => self.add_feature(Feature::Capability, &key[1], substituted_type),
            MemberLocation::Relationship(..) => self.add_feature(Feature::Requirement, &key[1], substituted_type),
        }
    }

    fn visit_operation_mapping(&mut self, mapping: &OperationMapping, substituted_type: TypeId) {
        let topology = self.model.topology;
        let owner = InterfaceOwner::without_template(&self.model.types[substituted_type].members);
        let interface = self.add_interface(Word::from(&mapping.interface), owner);
        self.add_operation(Word::from(&mapping.operation), interface);

        // Each input of the operation is passed to the input of the workflow with the same name.
        if let Some(position) = topology.workflow_position(&mapping.workflow)
            && let Some(defined) = interface.defined
        {
            for (name, input) in &topology.workflow_inputs[position] {
                self.add_link(input, defined.input(Some(&mapping.operation), name));
            }
        }
    }
}
