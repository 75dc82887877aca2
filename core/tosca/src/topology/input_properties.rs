//! Chooses a property of a node to hold the value of an input, so that a function can read it from that node.

use tela_yaml::{Name, Node};

use super::{Member, NodeId, SemanticModel};
use crate::ast::{Call, Function};
use crate::project::TypeId;

/// A property of a node that can hold the value of an input.
// RENAME: PropertyForInput
pub enum Carrier<'a> {
    /// This property already has the input as its value.
    // RENAME: AlreadyAssigned
    Reading(&'a Name),
    /// This property has the name of the input and a compatible type, and has no value yet.
    // RENAME: Unassigned
    Free(&'a Name),
    /// The node has this type, which the project defines, so a property can be added to it.
    // RENAME: AddToType
    New(TypeId),
}

impl<'a> SemanticModel<'a> {
    /// The best property of a node to hold the value of an input. Returns `None` if there is none and none can be
    /// added.
    pub fn property_for_input(self, node: NodeId, input: &Name) -> Option<Carrier<'a>> {
        let schema = &self.topology.inputs.get(input)?.schema;

        let assigned = &self.topology[node].template.assignments.properties;
        if let Some((name, _)) = assigned.iter().find(|(_, value)| self.reads_whole_input(value, input)) {
            return Some(Carrier::Reading(name));
        }

        if let Some((property, values)) = self.written(node, &Member::of(None, input))
            && values.is_empty()
            && self.types.is_assignable(schema, &property.schema)
        {
            return Some(Carrier::Free(property.name()));
        }

        let node_type = self.topology[node].type_id?;
        let file = self.types.name(node_type).span().file;
        self.types.scope.is_own(file).then_some(Carrier::New(node_type))
    }

    fn reads_whole_input(self, value: &Node, input: &Name) -> bool {
        Call::of(value, self.entry_version()).is_some_and(|call| {
            call.function() == Function::GetInput && call.arguments.len() == 1 && call.head().as_ref() == Some(input)
        })
    }
}
