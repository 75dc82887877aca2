//! Reads interfaces and their operations, in types and in templates.

use tela_yaml::{Entry, Name, Node};

use super::Reader;
use super::fields::Fields;
use crate::ast::{Interface, Operation, PropertyDefinition};
use crate::diagnostic::{SuggestedFix, closest};
use crate::dialect::Quirk;
use crate::grammar::{Section, Version, sections};

/// Whether the parameters of an interface are defined or assigned.
#[derive(Clone, Copy)]
pub(super) enum ParameterStyle {
    /// As in a type: `port: { type: integer }`.
    Definitions,
    /// As in a template: `port: 80`.
    Assignments,
}

impl Reader {
    pub(super) fn interfaces(&mut self, entries: &[Entry], style: ParameterStyle) -> Vec<Interface> {
        let section = match style {
            ParameterStyle::Definitions => &sections::INTERFACE_DEFINITION,
            ParameterStyle::Assignments => &sections::INTERFACE_ASSIGNMENT,
        };
        let has_defaults = self.dialect.has(Quirk::InterfaceDefaults);
        let interfaces = entries
            .iter()
            .filter(|entry| !has_defaults || entry.key.text() != Some("defaults"));
        self.read_each(interfaces, |reader, name, node| {
            let (interface, _) = reader.interface(section, name, node, style);
            interface
        })
    }

    /// Reads one interface. It also returns the fields, because an interface type has further keynames.
    pub(super) fn interface<'a>(
        &mut self,
        section: &Section,
        name: Name,
        node: &'a Node,
        style: ParameterStyle,
    ) -> (Interface, Fields<'a>) {
        // Up to 1.2, operations are written beside the keynames, so any key that is not a keyname is an operation.
        let version = self.version;
        let dialect = self.dialect;
        let is_field = |entry: &Entry| {
            let key = entry.key.text().unwrap_or_default();
            version.is_2()
                || section.has_keyname(key)
                || dialect.keynames(section).any(|keyname| keyname == key)
                || closest(key, ["operations", "notifications", "derived_from", "description"]).is_some()
        };
        let fields = self.fields_among(section, name.span(), node, is_field);

        let mut operations: Vec<&Entry> = node.entries().iter().filter(|entry| !is_field(entry)).collect();
        if version == Version::V1_3
            && !self.declares_dialect
            && let Some(first) = operations.first()
        {
            self.report_nonstandard(first.key.span(), "in TOSCA 1.3, operations belong under `operations`");
        }
        operations.extend(fields.entries("operations"));

        let read_operation = |reader: &mut Self, name: Name, node: &Node| reader.operation(name, node, style);
        let interface = Interface {
            name,
            body: node.clone(),
            type_name: fields.name("type"),
            inputs: self.parameters(fields.entries("inputs"), style),
            operations: self.read_each(operations, read_operation),
            notifications: self.read_each(fields.entries("notifications"), read_operation),
        };
        (interface, fields)
    }

    fn operation(&mut self, name: Name, node: &Node, style: ParameterStyle) -> Operation {
        let fields = self.operation_fields(&name, node, style);
        let implementation = if node.text().is_some() {
            Some(node.clone())
        } else {
            fields.cloned("implementation")
        };
        Operation {
            implementation,
            artifacts: self.implementation_artifacts(&name, &fields),
            inputs: self.parameters(fields.entries("inputs"), style),
            outputs: self.outputs(fields.entries("outputs"), style),
            name,
            body: node.clone(),
        }
    }

    fn operation_fields<'a>(&mut self, name: &Name, node: &'a Node, style: ParameterStyle) -> Fields<'a> {
        if node.text().is_some() {
            return Fields::default();
        }
        if node.as_list().is_some_and(<[Node]>::is_empty) {
            let message = "an operation must be a map or the name of an artifact, but this is an empty list";
            let fix = SuggestedFix::set_value("Change to `{}`".to_owned(), Some(node.span()), &[], "{}".to_owned());
            self.report(self.nonstandard(node.span(), message).with_fix(fix.safe()));
            return Fields::default();
        }
        let section = match style {
            ParameterStyle::Definitions => &sections::OPERATION_DEFINITION,
            ParameterStyle::Assignments => &sections::OPERATION_ASSIGNMENT,
        };
        self.fields(section, name.span(), node)
    }

    pub(super) fn parameters(&mut self, entries: &[Entry], style: ParameterStyle) -> Vec<PropertyDefinition> {
        match style {
            ParameterStyle::Definitions => self.property_definitions(&sections::PARAMETER, entries),
            ParameterStyle::Assignments => {
                self.read_each(entries, |_, name, value| PropertyDefinition::from_value(name, value))
            }
        }
    }

    /// Reads outputs. In the short notation, a list is the path of the attribute that stores the output.
    pub(super) fn outputs(&mut self, entries: &[Entry], style: ParameterStyle) -> Vec<PropertyDefinition> {
        let mut outputs = self.parameters(entries, style);
        for output in outputs.iter_mut().filter(|output| output.is_short) {
            output.mapping = output.value.take_if(|value| value.as_list().is_some());
        }
        outputs
    }
}
