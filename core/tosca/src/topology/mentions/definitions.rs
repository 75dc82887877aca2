//! The names in type definitions, and those of interfaces and operations wherever they stand.

use std::sync::Arc;

use tela_yaml::Name;

use super::{Collector, Word};
use crate::ast::{Assignments, Interface, Operation, TypeKind};
use crate::project::TypeId;
use crate::topology::{Feature, Owner};
use crate::types::{Members, Wanted};

/// A node, a relationship or a group: what its type gives it, and what its template does.
#[derive(Clone, Copy)]
pub(super) struct Performer<'a> {
    pub members: &'a Members,
    pub assignments: Option<&'a Assignments>,
}

/// An interface of a [`Performer`].
#[derive(Clone, Copy)]
pub(super) struct InterfaceParts<'a> {
    pub defined: Option<&'a Members>,
    pub assigned: Option<&'a Interface>,
}

impl<'a> Collector<'a> {
    pub(super) fn definitions(&mut self) {
        for id in self.model.types.scope.type_ids() {
            self.definition(id);
        }
    }

    fn definition(&mut self, id: TypeId) {
        let types = self.model.types;
        let (definition, resolved) = (types.scope.definition(id), &types[id]);
        self.add_use(&definition.name, &definition.name);
        self.members(&resolved.members, &definition.members.interfaces);
        if let Some(interface) = &definition.interface {
            self.operations(
                interface,
                InterfaceParts {
                    defined: Some(&resolved.members),
                    assigned: None,
                },
            );
        }
        for capability in &definition.capabilities {
            self.port(Feature::Capability, &capability.name, id);
            if let Some(resolved) = resolved.capabilities.get(&capability.name) {
                self.members(&resolved.members, &[]);
            }
        }
        for written in &definition.requirements {
            self.port(Feature::Requirement, &written.name, id);
            let Some(requirement) = resolved.requirements.get(&written.name) else {
                continue;
            };
            self.members(&requirement.relationship, &written.relationship_members.interfaces);
            self.filter(written.dialect_filter.as_ref(), requirement.node, Owner::Type);
            if let (Some(name), Wanted::Named(_), Some(node)) =
                (&written.capability, &requirement.capability, requirement.node)
            {
                self.port(Feature::Capability, name, node);
            }
        }
        for artifact in &definition.artifacts {
            self.artifact(&artifact.name, Some(id), None);
        }
        for operation in definition.members.interfaces.iter().flat_map(Interface::handlers) {
            for name in operation.named_parts() {
                self.artifact(&name, Some(id), None);
            }
        }
    }

    fn members(&mut self, members: &'a Members, interfaces: &'a [Interface]) {
        // An attribute reflects the property of its name (2.0 section 9.5).
        for (name, attribute) in &members.attributes {
            self.link(attribute, members.properties.get(name));
        }
        self.interfaces(
            interfaces,
            Performer {
                members,
                assignments: None,
            },
        );
    }

    pub(super) fn interfaces(&mut self, interfaces: &'a [Interface], performer: Performer<'a>) {
        for interface in interfaces {
            let parts = self.interface(Word::from(&interface.name), performer);
            self.operations(interface, parts);
        }
    }

    /// An interface by its name, or as 1.x allows by its type.
    pub(super) fn interface(&mut self, word: Word, performer: Performer<'a>) -> InterfaceParts<'a> {
        let types = self.model.types;
        let assigned = performer
            .assignments
            .and_then(|assignments| assignments.interface(word.text()));
        let inherited = performer.members.interfaces.get_key_value(word.text());
        let stated_type = assigned.and_then(|interface| interface.type_name.as_ref());
        let defined = match (inherited, stated_type) {
            (Some((first, defined)), _) if defined.of.is_some() => {
                self.add_use(word, first);
                Some(defined)
            }
            (None, Some(type_name)) => {
                self.add_use(word, assigned.map_or(type_name, |interface| &interface.name));
                types
                    .lookup(type_name, TypeKind::Interface)
                    .found()
                    .map(|id| &types[id].members)
            }
            _ => match self.type_named(word.clone(), TypeKind::Interface) {
                Some(id) => {
                    let of_that_type = performer.members.interfaces.values().find(|found| found.of == Some(id));
                    of_that_type.or(Some(&types[id].members))
                }
                None => {
                    let first = inherited
                        .map(|(first, _)| first)
                        .or(assigned.map(|interface| &interface.name));
                    if let Some(first) = first {
                        self.add_use(word, first);
                    }
                    inherited.map(|(_, defined)| defined)
                }
            },
        };
        InterfaceParts {
            defined: defined.map(Arc::as_ref),
            assigned,
        }
    }

    /// An operation or a notification. A template may add one that its type lacks.
    pub(super) fn operation(&mut self, word: Word, parts: InterfaceParts) {
        let defined = parts
            .defined
            .and_then(|defined| defined.operations.get_key_value(word.text()));
        let assigned = || Some(&parts.assigned?.handler(word.text())?.name);
        if let Some(first) = defined.map(|(first, _)| first).or_else(assigned) {
            self.add_use(word, first);
        }
    }

    fn operations(&mut self, interface: &'a Interface, parts: InterfaceParts<'a>) {
        for input in &interface.inputs {
            self.operation_input(&input.name, None, parts);
        }
        for operation in interface.handlers() {
            self.operation(Word::from(&operation.name), parts);
            for input in &operation.inputs {
                self.operation_input(&input.name, Some(&operation.name), parts);
            }
            for output in &operation.outputs {
                self.operation_output(&output.name, &operation.name, parts);
            }
        }
    }

    /// An input of an operation, or with None of the whole interface.
    pub(super) fn operation_input(&mut self, name: &Name, operation: Option<&str>, parts: InterfaceParts) {
        let of_interface = parts.defined.and_then(|defined| defined.properties.get(name));
        let handlers = parts.defined.iter().flat_map(|defined| &defined.operations);
        let concerned = handlers.filter(|(handler, _)| operation.is_none_or(|operation| handler.as_str() == operation));
        let mut defined = of_interface
            .into_iter()
            .chain(concerned.filter_map(|(_, handler)| handler.inputs.get(name)));
        match defined.next() {
            // What an interface gives an input, it gives that input of each of its operations.
            Some(first) => {
                self.property(name, Some(first));
                for other in defined {
                    self.link(first, Some(other));
                }
            }
            None => {
                let of_operation = parts
                    .assigned
                    .zip(operation)
                    .and_then(|(interface, name)| interface.handler(name));
                let inputs = parts.assigned.iter().flat_map(|interface| &interface.inputs);
                let mut inputs = inputs.chain(of_operation.into_iter().flat_map(|operation| &operation.inputs));
                if let Some(first) = inputs.find(|input| input.name == *name) {
                    self.add_use(name, &first.name);
                }
            }
        }
    }

    pub(super) fn operation_output(&mut self, name: &Name, operation: &str, parts: InterfaceParts) {
        let defined = parts
            .defined
            .and_then(|defined| defined.operations.get(operation)?.outputs.get(name));
        let assigned: Option<&Operation> = parts.assigned.and_then(|interface| interface.handler(operation));
        match assigned.and_then(|operation| operation.outputs.iter().find(|output| output.name == *name)) {
            Some(output) if defined.is_none() => self.add_use(name, &output.name),
            _ => self.property(name, defined),
        }
    }
}
