//! Chooses a property of a node to hold the value of an input, so that a function can read it from that node.

use tela_yaml::{Name, Node};

use super::{MemberPath, NodeId, SemanticModel};
use crate::ast::{Call, FunctionKind};
use crate::project::TypeId;

/// A property of a node that can hold the value of an input.
pub enum PropertyForInput<'a> {
    /// This property already has the input as its value.
    AlreadyAssigned(&'a Name),
    /// This property has the name of the input and a compatible type, and has no value yet.
    Unassigned(&'a Name),
    /// The node has this type, which the project defines, so a property can be added to it.
    AddToType(TypeId),
}

impl<'a> SemanticModel<'a> {
    /// The best property of a node to hold the value of an input. Returns `None` if there is none and none can be
    /// added.
    pub fn property_for_input(self, node: NodeId, input: &Name) -> Option<PropertyForInput<'a>> {
        let schema = &self.topology.inputs.get(input)?.schema;

        let assigned = &self.topology[node].template.assignments.properties;
        if let Some((name, _)) = assigned.iter().find(|(_, value)| self.reads_whole_input(value, input)) {
            return Some(PropertyForInput::AlreadyAssigned(name));
        }

        if let Some((property, values)) = self.property_with_values(node, &MemberPath::new(None, input))
            && values.is_empty()
            && self.types.is_assignable(schema, &property.schema)
        {
            return Some(PropertyForInput::Unassigned(property.name()));
        }

        let node_type = self.topology[node].type_id?;
        let file = self.types.name(node_type).span().file;
        self.types
            .scope
            .is_editable(file)
            .then_some(PropertyForInput::AddToType(node_type))
    }

    fn reads_whole_input(self, value: &Node, input: &Name) -> bool {
        Call::from_node(value, self.entry_version()).is_some_and(|call| {
            call.function() == FunctionKind::GetInput
                && call.arguments.len() == 1
                && call.head().as_ref() == Some(input)
        })
    }
}
