//! What each operation of a node or a relationship comes to, once the template has overridden its type.

use tela_text::collections::IndexSet;
use tela_yaml::{Name, Node};

use super::{Owner, Relationship, SemanticModel};
use crate::ast::{ActivityKind, Assignments, Operation, WorkflowStep};
use crate::types::{Handler, Members, Property};

#[derive(Clone, Copy, Debug)]
pub struct Binding<'a> {
    pub interface: &'a Name,
    pub name: &'a Name,
    pub defined: Option<&'a Handler>,
    pub assigned: Option<&'a Operation>,
}

impl<'a> Binding<'a> {
    pub fn implementation(self) -> Option<&'a Node> {
        let own = self.assigned.and_then(|operation| operation.implementation.as_ref());
        own.or_else(|| self.defined?.implementation.as_ref())
    }

    /// Whether one of its outputs goes to an attribute of a name.
    pub fn sets(self, attribute: &str) -> bool {
        let inherited = self
            .defined
            .into_iter()
            .flat_map(|handler| handler.outputs.values())
            .map(|output| &output.definition);
        let mut paths = self
            .assigned
            .into_iter()
            .flat_map(|operation| &operation.outputs)
            .chain(inherited)
            .flat_map(|output| &output.mapping);
        paths.any(|path| path.items().last().and_then(Node::text) == Some(attribute))
    }

    /// `Interface.operation`
    pub fn full_name(self) -> String {
        format!("{}.{}", self.interface, self.name)
    }
}

impl<'a> SemanticModel<'a> {
    /// What the type of a node or a relationship gives it, if that is known, and what its template does.
    pub fn halves(self, owner: Owner) -> Option<(Option<&'a Members>, &'a Assignments)> {
        match owner {
            Owner::Node(id) => Some((
                self.type_of(id).map(|of| &*of.members),
                &self.topology[id].template.assignments,
            )),
            Owner::Relationship(id) => {
                let relationship = &self.topology.relationships[id.0];
                Some((Some(&relationship.members), &relationship.assignments))
            }
            _ => None,
        }
    }

    /// The relationships that a workflow step is about. It names a requirement, and so stands for all of its
    /// relationships that implement what it calls, or for all of them if none does.
    pub fn relationships_in_step(self, step: &WorkflowStep) -> Vec<&'a Relationship> {
        let node = step.target.as_ref().and_then(|name| self.topology.node_id(name));
        let Some((node, name)) = node.zip(step.target_relationship.as_ref()) else {
            return Vec::new();
        };
        let is_named = |relationship: &&Relationship| {
            [&relationship.assignment.key, &relationship.assignment.name].contains(&name)
        };
        let all = Vec::from_iter(self.topology.relationships_of(node).filter(is_named));
        let implements = |relationship: &&Relationship| {
            let called = self.bindings_called(step, Owner::Relationship(relationship.id));
            called.iter().any(|binding| binding.implementation().is_some())
        };
        let implementing = Vec::from_iter(all.iter().copied().filter(implements));
        if implementing.is_empty() { all } else { implementing }
    }

    /// The operations of a node or a relationship that a workflow step calls.
    pub fn bindings_called(self, step: &WorkflowStep, owner: Owner) -> Vec<Binding<'a>> {
        let calls = step
            .activities
            .iter()
            .filter(|activity| activity.kind == ActivityKind::CallOperation);
        let called = Vec::from_iter(calls.filter_map(|activity| activity.subject.as_deref()));
        let mut bindings = self.bindings(owner);
        bindings.retain(|binding| called.contains(&binding.full_name().as_str()));
        bindings
    }

    /// The inputs that an operation requires, and that neither its type nor its template gives a value.
    pub fn inputs_without_value(self, owner: Owner, interface: &str, operation: &str) -> Vec<&'a Property> {
        let Some((Some(members), assignments)) = self.halves(owner) else {
            return Vec::new();
        };
        let Some(defined) = members.interfaces.get(interface) else {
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

    pub fn bindings(self, owner: Owner) -> Vec<Binding<'a>> {
        let Some((members, assignments)) = self.halves(owner) else {
            return Vec::new();
        };
        let names: IndexSet<&'a Name> = members
            .into_iter()
            .flat_map(|members| members.interfaces.keys())
            .chain(assignments.interfaces.iter().map(|interface| &interface.name))
            .collect();
        let mut bindings = Vec::new();
        for interface in names {
            let (defined, assigned) = (
                members.and_then(|members| members.interfaces.get(interface)),
                assignments.interface(interface),
            );
            let operations: IndexSet<&'a Name> = defined
                .into_iter()
                .flat_map(|interface| interface.operations.keys())
                .chain(
                    assigned
                        .into_iter()
                        .flat_map(|interface| interface.handlers())
                        .map(|operation| &operation.name),
                )
                .collect();
            bindings.extend(operations.into_iter().map(|name| Binding {
                interface,
                name,
                defined: defined.and_then(|interface| interface.operations.get(name)),
                assigned: assigned.and_then(|interface| interface.handler(name)),
            }));
        }
        bindings
    }
}
