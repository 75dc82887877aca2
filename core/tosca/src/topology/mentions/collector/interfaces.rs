//! The names of interfaces, of operations, and of their inputs and outputs, in both types and templates.
//!
//! A template may add any of these to what its type defines. The mention in the template is then the definition.

use tela_yaml::Name;

use super::{Collector, Word};
use crate::ast::{Assignments, Interface, TypeKind};
use crate::types::Members;

/// Something that has interfaces: a node, a relationship or a group, or the type of one.
#[derive(Clone, Copy)]
pub(super) struct InterfaceOwner<'a> {
    /// What the type defines.
    pub members: &'a Members,
    /// What the template assigns.
    pub assignments: Option<&'a Assignments>,
}

impl<'a> InterfaceOwner<'a> {
    pub fn new(members: &'a Members, assignments: &'a Assignments) -> Self {
        Self {
            members,
            assignments: Some(assignments),
        }
    }

    pub fn without_template(members: &'a Members) -> Self {
        Self {
            members,
            assignments: None,
        }
    }
}

/// One interface of an [`InterfaceOwner`].
#[derive(Clone, Copy)]
pub(super) struct BoundInterface<'a> {
    /// What the type defines.
    pub defined: Option<&'a Members>,
    /// What the template assigns.
    pub assigned: Option<&'a Interface>,
}

impl<'a> BoundInterface<'a> {
    pub fn without_template(members: &'a Members) -> Self {
        Self {
            defined: Some(members),
            assigned: None,
        }
    }
}

impl<'a> Collector<'a> {
    pub(super) fn visit_interfaces(&mut self, interfaces: &[Interface], owner: InterfaceOwner<'a>) {
        for written in interfaces {
            let interface = self.add_interface(Word::from(&written.name), owner);
            self.visit_interface_body(written, interface);
        }
    }

    pub(super) fn visit_interface_type(&mut self, definition: &Interface, members: &Members) {
        self.visit_interface_body(definition, BoundInterface::without_template(members));
    }

    fn visit_interface_body(&mut self, written: &Interface, interface: BoundInterface) {
        for input in &written.inputs {
            self.add_operation_input(&input.name, None, interface);
        }
        for operation in written.operations_and_notifications() {
            self.add_operation(Word::from(&operation.name), interface);
            for input in &operation.inputs {
                self.add_operation_input(&input.name, Some(&operation.name), interface);
            }
            for output in &operation.outputs {
                self.add_operation_output(&output.name, &operation.name, interface);
            }
        }
    }

    /// Records the name of an interface, and returns that interface.
    pub(super) fn add_interface(&mut self, word: Word, owner: InterfaceOwner<'a>) -> BoundInterface<'a> {
        let types = self.model.types;
        let assigned = owner
            .assignments
            .and_then(|assignments| assignments.interface(word.text()));
        let inherited = owner.members.interfaces.get_key_value(word.text());

        let defined = if let Some((first_name, members)) = inherited
            && members.type_id.is_some()
        {
            self.add_unrefined(word, first_name);
            Some(members)
        } else if inherited.is_none()
            && let Some(assigned) = assigned
            && let Some(type_name) = &assigned.type_name
        {
            // The template adds the interface, and states its type.
            self.add_unrefined(word, &assigned.name);
            types
                .lookup(type_name, TypeKind::Interface)
                .found()
                .map(|id| &types[id].members)
        } else if let Some(id) = self.add_type(word.clone(), TypeKind::Interface) {
            // In 1.x, an interface may be named by its type.
            let of_that_type = owner
                .members
                .interfaces
                .values()
                .find(|members| members.type_id == Some(id));
            of_that_type.or(Some(&types[id].members))
        } else {
            // The interface has no known type.
            let inherited_name = inherited.map(|(first_name, _)| first_name);
            if let Some(first_name) = inherited_name.or(assigned.map(|assigned| &assigned.name)) {
                self.add_unrefined(word, first_name);
            }
            inherited.map(|(_, members)| members)
        };
        BoundInterface {
            defined: defined.map(AsRef::as_ref),
            assigned,
        }
    }

    /// Records the name of an operation or a notification.
    pub(super) fn add_operation(&mut self, word: Word, interface: BoundInterface) {
        let in_type = interface
            .defined
            .and_then(|defined| Some(defined.operations.get_key_value(word.text())?.0));
        let in_template = || Some(&interface.assigned?.operation_or_notification(word.text())?.name);
        if let Some(first_name) = in_type.or_else(in_template) {
            self.add_unrefined(word, first_name);
        }
    }

    /// Records the name of an input of one operation, or with `None` of an input that all the operations share.
    pub(super) fn add_operation_input(&mut self, name: &Name, operation: Option<&str>, interface: BoundInterface) {
        let shared = interface.defined.and_then(|defined| defined.properties.get(name));
        let of_operations = interface
            .defined
            .into_iter()
            .flat_map(|defined| &defined.operations)
            .filter(|(operation_name, _)| operation.is_none_or(|operation| operation_name.as_str() == operation))
            .filter_map(|(_, operation)| operation.inputs.get(name));

        let mut definitions = shared.into_iter().chain(of_operations);
        if let Some(first) = definitions.next() {
            self.add_property(name, Some(first));
            // The value of a shared input is passed to the input of that name in each operation.
            for definition in definitions {
                self.add_link(first, Some(definition));
            }
        } else if let Some(assigned) = interface.assigned {
            let assigned_operation = operation.and_then(|operation| assigned.operation_or_notification(operation));
            let operation_inputs = assigned_operation.into_iter().flat_map(|operation| &operation.inputs);
            if let Some(first) = assigned
                .inputs
                .iter()
                .chain(operation_inputs)
                .find(|input| input.name == *name)
            {
                self.add_unrefined(name, &first.name);
            }
        }
    }

    pub(super) fn add_operation_output(&mut self, name: &Name, operation: &str, interface: BoundInterface) {
        let defined = interface
            .defined
            .and_then(|defined| defined.operations.get(operation)?.outputs.get(name));
        if defined.is_some() {
            self.add_property(name, defined);
        } else if let Some(assigned) = interface
            .assigned
            .and_then(|assigned| assigned.operation_or_notification(operation))
            && let Some(output) = assigned.outputs.iter().find(|output| output.name == *name)
        {
            self.add_unrefined(name, &output.name);
        }
    }
}
