//! Interfaces, their operations, and the artifacts that implement them.

use tela_yaml::{Entry, Name, Node};

use super::reader::{Fields, Reader};
use super::{ArtifactDefinition, PropertyDefinition};
use crate::diagnostic::{Remedy, closest};
use crate::dialect::Habit;
use crate::grammar::{Section, Version, sections};

/// An interface type's body, an interface definition in a type, or an interface assignment in a template.
#[derive(Clone, Debug)]
pub struct Interface {
    pub name: Name,
    pub body: Node,
    pub type_name: Option<Name>,
    pub inputs: Vec<PropertyDefinition>,
    pub operations: Vec<Operation>,
    pub notifications: Vec<Operation>,
}

/// An operation or a notification.
#[derive(Clone, Debug)]
pub struct Operation {
    pub name: Name,
    pub body: Node,
    pub implementation: Option<Node>,
    /// The artifacts that are defined in place, as opposed to named.
    pub artifacts: Vec<ArtifactDefinition>,
    pub inputs: Vec<PropertyDefinition>,
    pub outputs: Vec<PropertyDefinition>,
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
        self.implementation
            .iter()
            .flat_map(implementation_parts)
            .filter_map(Node::name)
    }
}

/// The primary artifact of an implementation, if it has one, and then its dependencies.
pub fn implementation_parts(whole: &Node) -> impl Iterator<Item = &Node> {
    let is_one_artifact = whole.text().is_some() || whole.get("file").is_some();
    let primary = if is_one_artifact {
        Some(whole)
    } else {
        whole.get("primary")
    };
    primary
        .into_iter()
        .chain(whole.get("dependencies").map_or(&[][..], Node::items))
}

impl Interface {
    pub fn handlers(&self) -> impl Iterator<Item = &Operation> {
        self.operations.iter().chain(&self.notifications)
    }

    pub fn handler(&self, name: &str) -> Option<&Operation> {
        self.handlers().find(|operation| operation.name.as_str() == name)
    }
}

impl Reader {
    pub(super) fn interfaces(&mut self, entries: &[Entry], setting: Setting) -> Vec<Interface> {
        let section = match setting {
            Setting::Type => &sections::INTERFACE_DEFINITION,
            Setting::Template => &sections::INTERFACE_ASSIGNMENT,
        };
        let has_defaults = self.dialect.has(Habit::InterfaceDefaults);
        let interfaces = entries
            .iter()
            .filter(|entry| !has_defaults || entry.key.text() != Some("defaults"));
        self.each(interfaces, |reader, name, node| {
            reader.interface(section, name, node, setting).0
        })
    }

    pub(super) fn interface<'a>(
        &mut self,
        section: &Section,
        name: Name,
        node: &'a Node,
        setting: Setting,
    ) -> (Interface, Fields<'a>) {
        // Up to 1.2, operations stand beside the keynames.
        let (version, dialect) = (self.version, self.dialect);
        let is_field = |entry: &Entry| {
            let key = entry.key.text().unwrap_or_default();
            let is_misspelt = || closest(key, ["operations", "notifications", "derived_from", "description"]).is_some();
            let mut keynames = section
                .all()
                .map(|keyname| keyname.name)
                .chain(dialect.keynames(section));
            version.is_2() || keynames.any(|keyname| keyname == key) || is_misspelt()
        };
        let fields = self.fields_among(section, name.span(), node, is_field);
        let direct: Vec<&Entry> = node.entries().iter().filter(|entry| !is_field(entry)).collect();
        if let (Version::V1_3, false, Some(first)) = (version, self.declares_dialect, direct.first()) {
            self.loose(
                first.key.span(),
                "in TOSCA 1.3, operations belong under `operations`".to_owned(),
            );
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
                let message = "an operation must be a map or the name of an artifact, but this is an empty list";
                let remedy = Remedy::set("Change to `{}`".to_owned(), Some(node.span()), &[], "{}".to_owned());
                let diagnostic = self.looseness(node.span(), message.to_owned());
                self.report(diagnostic.remedy(Remedy {
                    is_safe: true,
                    ..remedy
                }));
                Fields::default()
            }
            None if setting == Setting::Type => self.fields(&sections::OPERATION_DEFINITION, name.span(), node),
            None => self.fields(&sections::OPERATION_ASSIGNMENT, name.span(), node),
        };
        Operation {
            implementation: fields.value("implementation").or(node.text().map(|_| node.clone())),
            artifacts: fields
                .node("implementation")
                .map_or(Vec::new(), |node| self.implementation(&name, node)),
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
        if fields.node("file").is_some() {
            return vec![self.artifact_in_place(owner, node)];
        }
        let artifacts = fields.node("primary").into_iter().chain(fields.items("dependencies"));
        artifacts
            .filter(|node| node.scalar().is_none())
            .map(|node| self.artifact_in_place(owner, node))
            .collect()
    }
}
