//! Handles the values that a node inherits from its type and that read `HOST`.
//!
//! In 1.x, `HOST` is resolved for each node, to the first host that has the member. In 2.0 the type has one fixed path.
//! So a node whose hosts are stacked differently gets its own copy of the value, with the path that is right for it.

use tela_tosca::ast::Call;
use tela_tosca::topology::{MemberPath, NodeId, Owner};
use tela_tosca::types::{Members, Property};
use tela_yaml::Name;

use crate::upgrade::translate::Translator;

impl Translator<'_> {
    /// Goes through the defaults of the properties, attributes and operation inputs that a node does not override.
    pub(super) fn plan_inherited_host_paths(&mut self, id: NodeId) {
        let Some(node_type) = self.model.type_of(id) else {
            return;
        };
        for (member, property) in MemberPath::all_properties(Some(node_type)) {
            if self.uses_default(id, &member, property) {
                self.plan_copy_if_path_differs(id, &member.assignment_keys(), property);
            }
        }

        let assigned_attributes = &self.model.topology[id].template.assignments.attributes;
        for (name, attribute) in &node_type.members.attributes {
            if assigned_attributes.iter().all(|(assigned, _)| assigned != name) {
                self.plan_copy_if_path_differs(id, &["attributes", name], attribute);
            }
        }

        for (name, interface) in &node_type.members.interfaces {
            self.plan_inherited_inputs(id, name, interface);
        }
    }

    /// Whether the value of a node's property is the default in its definition.
    fn uses_default(&self, id: NodeId, member: &MemberPath, property: &Property) -> bool {
        let Some((_, values)) = self.model.property_with_values(id, member) else {
            return false;
        };
        let value_and_default = values.first().zip(property.default.as_ref());
        value_and_default.is_some_and(|((value, _), default)| value.span() == default.span())
    }

    /// Goes through the inputs of an interface, and of its operations, that a node does not assign.
    fn plan_inherited_inputs(&mut self, id: NodeId, interface_name: &Name, interface: &Members) {
        let assigned = self.model.topology[id].template.assignments.interface(interface_name);
        let is_assigned_in_interface =
            |name: &Name| assigned.is_some_and(|assigned| assigned.inputs.iter().any(|input| input.name == *name));

        for (name, input) in &interface.properties {
            if !is_assigned_in_interface(name) {
                self.plan_copy_if_path_differs(id, &["interfaces", interface_name, "inputs", name], input);
            }
        }
        for (operation_name, operation) in &interface.operations {
            let assigned_operation = assigned.and_then(|assigned| assigned.operation_or_notification(operation_name));
            let assigned_inputs = assigned_operation.map_or(&[][..], |assigned| &assigned.inputs);
            for (name, input) in &operation.inputs {
                if !is_assigned_in_interface(name) && assigned_inputs.iter().all(|assigned| assigned.name != *name) {
                    let keys = [
                        "interfaces",
                        interface_name,
                        "operations",
                        operation_name,
                        "inputs",
                        name,
                    ];
                    self.plan_copy_if_path_differs(id, &keys, input);
                }
            }
        }
    }

    /// Adds the default of `property` to a node, below `keys`, if it translates differently there than in the type.
    fn plan_copy_if_path_differs(&mut self, id: NodeId, keys: &[&str], property: &Property) {
        let (Some(default), None) = (&property.default, &property.fixed) else {
            return;
        };
        let calls = Call::all_in(default, self.model.version_at(default.span()));
        if !calls
            .iter()
            .any(|call| call.head().is_some_and(|start| start.as_str() == "HOST"))
        {
            return;
        }

        // Any findings on the value are reported where it is written, and not again for each node.
        let finding_count = self.findings.len();
        let in_type = self.translate_value(default, &property.schema, Owner::Type);
        let in_node = self.translate_value(default, &property.schema, Owner::Node(id));
        self.findings.truncate(finding_count);

        if in_type != in_node {
            self.plan_addition(self.model.topology.name(id), keys, in_node);
        }
    }
}
