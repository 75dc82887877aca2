//! What a template assigns: values, interfaces with their operations, and the artifacts that implement those.
//!
//! These types are in one file because the grammar is recursive: an operation may define an artifact, and an artifact
//! has assignments of its own.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::{AssignedValues, PropertyDefinition};

/// The values that a template, or one of its capabilities or relationships, assigns to the members of its type.
#[derive(Clone, Debug, Default)]
pub struct Assignments {
    /// The name and the value of each entry under `properties`.
    pub properties: AssignedValues,
    /// The name and the value of each entry under `attributes`.
    pub attributes: AssignedValues,
    /// The interface assignments.
    pub interfaces: Vec<Interface>,
    /// Whether part of the template could not be read, so that it may assign more than is listed here.
    pub is_incomplete: bool,
}

/// The body of an interface type, an interface definition in a type, or an interface assignment in a template.
#[derive(Clone, Debug)]
pub struct Interface {
    /// The name of the interface, or of the interface type.
    pub name: Name,
    /// The YAML after the name.
    pub body: Node,
    /// The interface type that `type` names.
    pub type_name: Option<Name>,
    /// The inputs that all its operations share.
    pub inputs: Vec<PropertyDefinition>,
    /// The operations, whether they are written under `operations` or beside the keynames.
    pub operations: Vec<Operation>,
    /// The notifications.
    pub notifications: Vec<Operation>,
}

/// An operation or a notification.
#[derive(Clone, Debug)]
pub struct Operation {
    /// The name of the operation.
    pub name: Name,
    /// The YAML after the name.
    pub body: Node,
    /// The value of `implementation`, or the whole body in the short notation `create: create.sh`.
    pub implementation: Option<Node>,
    /// The artifacts that the implementation defines inline. Those that it only names are not included.
    pub artifacts: Vec<ArtifactDefinition>,
    /// The inputs: definitions in a type, and values in a template.
    pub inputs: Vec<PropertyDefinition>,
    /// The outputs, each with the attribute that it is stored in.
    pub outputs: Vec<PropertyDefinition>,
}

/// An artifact definition (1.3 section 3.6.7, 2.0 section 12.2).
#[derive(Clone, Debug)]
pub struct ArtifactDefinition {
    /// The name of the artifact. An artifact that is defined inline has the name of its operation.
    pub name: Name,
    /// The artifact type that `type` names.
    pub type_name: Option<Name>,
    /// The YAML after the name.
    pub body: Node,
    /// The path or URL of the file.
    pub file: Option<Name>,
    /// The function call that gives the file, if `file` is not a plain path.
    pub computed_file: Option<Node>,
    /// The repository that has the file.
    pub repository: Option<Name>,
    /// The values of the artifact's properties.
    pub assignments: Arc<Assignments>,
    /// The mandatory keynames that are left out. That is no mistake if the artifact inherits them.
    pub omitted_keynames: Vec<&'static str>,
}

impl Assignments {
    /// The value that is assigned to a property.
    pub fn property(&self, name: &str) -> Option<&Node> {
        self.properties.value_of(name)
    }

    /// The assignment of an interface.
    pub fn interface(&self, name: &str) -> Option<&Interface> {
        self.interfaces.iter().find(|interface| interface.name.as_str() == name)
    }

    /// The input values that are assigned to an operation, followed by those assigned to its whole interface.
    pub fn inputs_of(&self, interface: &str, operation: &str) -> impl Iterator<Item = &PropertyDefinition> + use<'_> {
        let interface = self.interface(interface);
        let operation = interface.and_then(|interface| interface.operation_or_notification(operation));
        let operation_inputs = operation.into_iter().flat_map(|operation| &operation.inputs);
        let interface_inputs = interface.into_iter().flat_map(|interface| &interface.inputs);
        operation_inputs.chain(interface_inputs)
    }

    /// These assignments, together with those of `base` that they do not replace.
    pub fn merged_over(&self, base: &Self) -> Self {
        Self {
            properties: merge_by_name(&self.properties, &base.properties, |(name, _)| name).into(),
            attributes: merge_by_name(&self.attributes, &base.attributes, |(name, _)| name).into(),
            interfaces: merge_by_name(&self.interfaces, &base.interfaces, |interface| &interface.name),
            is_incomplete: self.is_incomplete || base.is_incomplete,
        }
    }
}

/// The items of `base` whose names are not among `overrides`, followed by `overrides`.
pub(super) fn merge_by_name<T: Clone>(overrides: &[T], base: &[T], name: fn(&T) -> &Name) -> Vec<T> {
    let is_replaced = |item: &T| overrides.iter().any(|replacement| name(replacement) == name(item));
    base.iter()
        .filter(|item| !is_replaced(item))
        .chain(overrides)
        .cloned()
        .collect()
}

impl Interface {
    /// The operations, followed by the notifications.
    pub fn operations_and_notifications(&self) -> impl Iterator<Item = &Operation> {
        self.operations.iter().chain(&self.notifications)
    }

    /// The operation or notification of this name.
    pub fn operation_or_notification(&self, name: &str) -> Option<&Operation> {
        self.operations_and_notifications()
            .find(|operation| operation.name.as_str() == name)
    }
}

impl Operation {
    /// The parts of the implementation that are plain strings. Each is the name of an artifact, or else a file.
    pub fn named_parts(&self) -> impl Iterator<Item = Name> {
        self.implementation
            .iter()
            .flat_map(implementation_parts)
            .filter_map(Node::name)
    }
}

/// The primary artifact of an implementation, if it has one, followed by its dependencies.
pub fn implementation_parts(implementation: &Node) -> impl Iterator<Item = &Node> {
    let primary = if is_single_artifact(implementation) {
        Some(implementation)
    } else {
        implementation.get("primary")
    };
    let dependencies = implementation.get("dependencies").map_or(&[][..], Node::items);
    primary.into_iter().chain(dependencies)
}

/// Whether an implementation is written as its primary artifact, and not as a map with `primary`.
pub(crate) fn is_single_artifact(implementation: &Node) -> bool {
    implementation.text().is_some() || implementation.get("file").is_some()
}
