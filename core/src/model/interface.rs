//! Interfaces, their operations, and the artifacts that implement them.

use std::sync::Arc;

use super::reader::{Fields, Reader};
use super::{Assignments, PropertyDefinition};
use crate::diagnostic::closest;
use crate::grammar::{Section, Version, sections};
use crate::yaml::{Entry, Name, Node};

/// An interface type's body, an interface definition in a type, or an interface assignment in a template.
#[derive(Clone, Debug)]
pub(crate) struct Interface {
    pub name: Name,
    pub body: Node,
    pub type_name: Option<Name>,
    pub inputs: Vec<PropertyDefinition>,
    pub operations: Vec<Operation>,
    pub notifications: Vec<Operation>,
}

/// An operation or a notification.
#[derive(Clone, Debug)]
pub(crate) struct Operation {
    pub name: Name,
    pub body: Node,
    pub implementation: Option<Node>,
    /// The artifacts that are defined in place, as opposed to named.
    pub artifacts: Vec<ArtifactDefinition>,
    pub inputs: Vec<PropertyDefinition>,
    pub outputs: Vec<PropertyDefinition>,
}

#[derive(Clone, Debug)]
pub(crate) struct ArtifactDefinition {
    /// For an artifact with no name of its own, that of its operation.
    pub name: Name,
    pub type_name: Option<Name>,
    pub body: Node,
    pub file: Option<Name>,
    pub repository: Option<Name>,
    pub assignments: Arc<Assignments>,
}

/// Whether the parameters of an interface are defined or given values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Type,
    Template,
}

impl Operation {
    /// The parts of the implementation that are one word: each is an artifact's name, or else a file.
    pub fn named_parts(&self) -> impl Iterator<Item = Name> {
        self.implementation.iter().flat_map(implementation_parts).filter_map(Node::name)
    }
}

/// The primary artifact of an implementation, if it has one, and then its dependencies.
pub(crate) fn implementation_parts(whole: &Node) -> impl Iterator<Item = &Node> {
    let primary = whole.text().map(|_| whole).or(whole.get("primary"));
    primary.into_iter().chain(whole.get("dependencies").map_or(&[][..], Node::items))
}

impl Interface {
    pub fn handlers(&self) -> impl Iterator<Item = &Operation> {
        self.operations.iter().chain(&self.notifications)
    }

    pub fn handler(&self, name: &str) -> Option<&Operation> {
        self.handlers().find(|own| own.name.as_str() == name)
    }
}

impl Reader {
    pub(super) fn interfaces(&mut self, entries: &[Entry], setting: Setting) -> Vec<Interface> {
        let section = match setting {
            Setting::Type => &sections::INTERFACE_DEFINITION,
            Setting::Template => &sections::INTERFACE_ASSIGNMENT,
        };
        self.each(entries, |reader, name, node| reader.interface(section, name, node, setting).0)
    }

    pub(super) fn interface<'a>(
        &mut self,
        section: &Section,
        name: Name,
        node: &'a Node,
        setting: Setting,
    ) -> (Interface, Fields<'a>) {
        // Up to 1.2, operations stand beside the keynames.
        let version = self.version;
        let is_field = |entry: &Entry| {
            let key = entry.key.text().unwrap_or_default();
            let is_misspelt = || closest(key, ["operations", "notifications", "derived_from", "description"]).is_some();
            version.is_2() || section.all().any(|keyname| keyname.name == key) || is_misspelt()
        };
        let fields = self.fields_among(section, name.span(), node, is_field);
        let direct: Vec<&Entry> = node.entries().iter().filter(|entry| !is_field(entry)).collect();
        if let (Version::V1_3, Some(first)) = (version, direct.first()) {
            self.loose(first.key.span(), "in TOSCA 1.3, operations belong under `operations`".to_owned());
        }
        let read = |reader: &mut Self, name: Name, node: &Node| reader.operation(name, node, setting);
        let interface = Interface {
            name,
            body: node.clone(),
            type_name: fields.name("type"),
            inputs: self.parameters(fields.entries("inputs"), setting),
            operations: self.each(direct.into_iter().chain(fields.entries("operations")), read),
            notifications: self.each(fields.entries("notifications"), read),
        };
        (interface, fields)
    }

    fn operation(&mut self, name: Name, node: &Node, setting: Setting) -> Operation {
        let fields = match node.text() {
            Some(_) => Fields::default(),
            None if node.as_list().is_some_and(<[Node]>::is_empty) => {
                self.loose(
                    node.span(),
                    format!("the operation `{name}` must be a map or the name of an artifact, but is an empty list"),
                );
                Fields::default()
            }
            None if setting == Setting::Type => self.fields(&sections::OPERATION_DEFINITION, name.span(), node),
            None => self.fields(&sections::OPERATION_ASSIGNMENT, name.span(), node),
        };
        Operation {
            implementation: fields.value("implementation").or(node.text().map(|_| node.clone())),
            artifacts: fields.node("implementation").map_or(Vec::new(), |node| self.implementation(&name, node)),
            inputs: self.parameters(fields.entries("inputs"), setting),
            outputs: self.outputs(fields.entries("outputs"), setting),
            name,
            body: node.clone(),
        }
    }

    pub(super) fn parameters(&mut self, entries: &[Entry], setting: Setting) -> Vec<PropertyDefinition> {
        match setting {
            Setting::Type => self.definitions(&sections::PARAMETER, entries),
            Setting::Template => self.each(entries, |_, name, node| PropertyDefinition::short(name, node)),
        }
    }

    /// The short notation of an output is the attribute that it goes to.
    pub(super) fn outputs(&mut self, entries: &[Entry], setting: Setting) -> Vec<PropertyDefinition> {
        let mut outputs = self.parameters(entries, setting);
        for output in outputs.iter_mut().filter(|output| output.is_short) {
            output.mapping = output.value.take_if(|value| value.as_list().is_some());
        }
        outputs
    }

    pub(super) fn implementation(&mut self, owner: &Name, node: &Node) -> Vec<ArtifactDefinition> {
        if node.scalar().is_some() {
            return Vec::new();
        }
        let fields = self.fields(&sections::OPERATION_IMPLEMENTATION, owner.span(), node);
        let artifacts = fields.node("primary").into_iter().chain(fields.items("dependencies"));
        artifacts.filter(|node| node.scalar().is_none()).map(|node| self.artifact(owner.clone(), node)).collect()
    }

    pub(super) fn artifact(&mut self, name: Name, node: &Node) -> ArtifactDefinition {
        let fields = match node.text() {
            Some(_) => Fields::default(),
            None => self.fields(&sections::ARTIFACT, name.span(), node),
        };
        if fields.node("checksum").is_some() && fields.node("checksum_algorithm").is_none() && !fields.is_flawed {
            self.loose(name.span(), "an artifact with a `checksum` needs a `checksum_algorithm`".to_owned());
        }
        ArtifactDefinition {
            name,
            type_name: fields.name("type"),
            body: node.clone(),
            file: fields.name("file").or(node.name()),
            repository: fields.name("repository"),
            assignments: self.assignments(&fields),
        }
    }
}
