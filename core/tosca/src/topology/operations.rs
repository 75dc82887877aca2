//! The operations of a node or a relationship, with what its template assigns laid over what its type defines.

use tela_text::collections::IndexSet;
use tela_yaml::{Name, Node};

use super::{NodeId, Owner, Relationship, SemanticModel};
use crate::ast::{ActivityKind, Assignments, Interface, Operation, PropertyDefinition, WorkflowStep};
use crate::project::TypeId;
use crate::types::{InterfaceOperation, Members, Property};

/// An operation or a notification of one node or relationship.
#[derive(Clone, Copy, Debug)]
pub struct BoundOperation<'a> {
    /// The name of its interface.
    pub interface: &'a Name,
    /// The name of the operation.
    pub name: &'a Name,
    /// What the type defines for it.
    pub defined: Option<&'a InterfaceOperation>,
    /// What the template assigns to it.
    pub assigned: Option<&'a Operation>,
}

impl<'a> BoundOperation<'a> {
    /// The implementation in the template, or else the one in the type.
    pub fn implementation(self) -> Option<&'a Node> {
        let assigned = self.assigned.and_then(|operation| operation.implementation.as_ref());
        assigned.or_else(|| self.defined?.implementation.as_ref())
    }

    /// Whether one of its outputs is mapped to an attribute with this name.
    pub fn sets_attribute(self, attribute: &str) -> bool {
        let assigned = self.assigned.into_iter().flat_map(|operation| &operation.outputs);
        let defined = self
            .defined
            .into_iter()
            .flat_map(|operation| operation.outputs.values());
        assigned
            .chain(defined.map(|output| &output.definition))
            .filter_map(|output| output.mapping.as_ref()?.items().last()?.text())
            .any(|last_step| last_step == attribute)
    }

    /// The name by which a workflow calls it, such as `Standard.create`.
    pub fn full_name(self) -> String {
        format!("{}.{}", self.interface, self.name)
    }
}

impl<'a> SemanticModel<'a> {
    /// What the type of a node or a relationship defines. Returns `None` for any other owner, and for a node whose type
    /// is unknown.
    pub fn members_of_owner(self, owner: Owner) -> Option<&'a Members> {
        match owner {
            Owner::Node(id) => Some(&self.type_of(id)?.members),
            Owner::Relationship(id) => Some(&self.topology.relationship(id).members),
            _ => None,
        }
    }

    /// What the template of a node or a relationship assigns. Returns `None` for any other owner.
    pub fn assignments_of_owner(self, owner: Owner) -> Option<&'a Assignments> {
        match owner {
            Owner::Node(id) => Some(&self.topology[id].template.assignments),
            Owner::Relationship(id) => Some(&self.topology.relationship(id).assignments),
            _ => None,
        }
    }

    /// The names of the interfaces of a node or a relationship: those of its type, then those that its template adds.
    pub fn interface_names(self, owner: Owner) -> IndexSet<&'a Name> {
        let defined = self
            .members_of_owner(owner)
            .into_iter()
            .flat_map(|members| members.interfaces.keys());
        let assigned = self
            .assignments_of_owner(owner)
            .into_iter()
            .flat_map(|assignments| &assignments.interfaces);
        defined.chain(assigned.map(|interface| &interface.name)).collect()
    }

    /// All the operations and notifications of a node or a relationship, whether or not they are implemented.
    pub fn bound_operations(self, owner: Owner) -> Vec<BoundOperation<'a>> {
        let members = self.members_of_owner(owner);
        let assignments = self.assignments_of_owner(owner);

        let mut operations = Vec::new();
        for interface in self.interface_names(owner) {
            let defined = members.and_then(|members| members.interfaces.get(interface));
            let assigned = assignments.and_then(|assignments| assignments.interface(interface));

            let defined_names = defined.into_iter().flat_map(|defined| defined.operations.keys());
            let assigned_names = assigned
                .into_iter()
                .flat_map(Interface::operations_and_notifications)
                .map(|operation| &operation.name);
            let names: IndexSet<&Name> = defined_names.chain(assigned_names).collect();
            for name in names {
                operations.push(BoundOperation {
                    interface,
                    name,
                    defined: defined.and_then(|defined| defined.operations.get(name)),
                    assigned: assigned.and_then(|assigned| assigned.operation_or_notification(name)),
                });
            }
        }
        operations
    }

    /// The full names, such as `Standard.create`, of the operations that the types of some nodes define. With
    /// `notifications`, it gives those of the notifications instead.
    pub fn operation_names(self, nodes: &[NodeId], notifications: bool) -> IndexSet<String> {
        let node_types: IndexSet<TypeId> = nodes.iter().filter_map(|&node| self.topology[node].type_id).collect();
        let mut names = IndexSet::default();
        for (interface_name, interface) in node_types.into_iter().flat_map(|id| &self.types[id].members.interfaces) {
            for (name, operation) in &interface.operations {
                if operation.is_notification == notifications {
                    names.insert(format!("{interface_name}.{name}"));
                }
            }
        }
        names
    }

    /// The inputs that an operation requires, and to which neither the type nor the template gives a value.
    pub fn inputs_without_value(self, owner: Owner, interface: &str, operation: &str) -> Vec<&'a Property> {
        let defined = self
            .members_of_owner(owner)
            .and_then(|members| members.interfaces.get(interface));
        let Some((defined, assignments)) = defined.zip(self.assignments_of_owner(owner)) else {
            return Vec::new();
        };
        let assigned: IndexSet<&Name> = assignments
            .inputs_of(interface, operation)
            .map(|input| &input.name)
            .collect();
        let inputs = defined.inputs_of(operation).into_values();
        inputs
            .filter(|input| input.needs_value() && !assigned.contains(input.name()))
            .collect()
    }

    /// The operations of a node or a relationship that a workflow step calls.
    pub fn operations_called_by(self, step: &WorkflowStep, owner: Owner) -> Vec<BoundOperation<'a>> {
        let calls = step
            .activities
            .iter()
            .filter(|activity| activity.kind == ActivityKind::CallOperation);
        let called_names: Vec<&str> = calls.filter_map(|activity| activity.subject.as_deref()).collect();

        let mut operations = self.bound_operations(owner);
        operations.retain(|operation| called_names.contains(&operation.full_name().as_str()));
        operations
    }

    /// The relationships that a workflow step acts on.
    ///
    /// Its `target_relationship` names a requirement, which may have several relationships. The step acts on those that
    /// implement an operation that it calls, or on all of them if none does.
    pub fn relationships_in_step(self, step: &WorkflowStep) -> Vec<&'a Relationship> {
        let node = step.target.as_ref().and_then(|name| self.topology.node_id(name));
        let Some((node, name)) = node.zip(step.target_relationship.as_ref()) else {
            return Vec::new();
        };
        let has_name = |relationship: &&Relationship| {
            relationship.assignment.key == *name || relationship.assignment.name == *name
        };
        let implements_a_call = |relationship: &&Relationship| {
            let called = self.operations_called_by(step, Owner::Relationship(relationship.id));
            called.iter().any(|operation| operation.implementation().is_some())
        };

        let named: Vec<&Relationship> = self.topology.relationships_of(node).filter(has_name).collect();
        let implementing: Vec<&Relationship> = named.iter().copied().filter(implements_a_call).collect();
        if implementing.is_empty() { named } else { implementing }
    }
}

/// Every input that is written in an interface, with the name of its operation. The inputs that all the operations
/// share come first, and have no such name.
pub(super) fn interface_inputs(interface: &Interface) -> impl Iterator<Item = (Option<&Name>, &PropertyDefinition)> {
    let shared = interface.inputs.iter().map(|input| (None, input));
    let of_operations = interface
        .operations_and_notifications()
        .flat_map(|operation| operation.inputs.iter().map(|input| (Some(&operation.name), input)));
    shared.chain(of_operations)
}
