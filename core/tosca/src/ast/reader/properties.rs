//! Reads the definitions of properties, attributes and parameters, with their schemas and constraints.

use std::sync::Arc;

use tela_yaml::{Entry, Name, Node};

use super::Reader;
use super::fields::Fields;
use crate::ast::{Call, Clause, PropertyDefinition, SchemaDefinition};
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::{Section, sections};

impl PropertyDefinition {
    /// A definition in the short notation, such as `port: 80`.
    pub(super) fn from_value(name: Name, value: &Node) -> Self {
        Self {
            name,
            schema: SchemaDefinition::default(),
            description: None,
            required: None,
            default: None,
            value: Some(value.clone()),
            mapping: None,
            is_short: true,
            is_incomplete: false,
        }
    }
}

impl Reader {
    /// Reads each entry as a `section`, which is that of a property, an attribute or a parameter.
    pub(super) fn property_definitions(&mut self, section: &Section, entries: &[Entry]) -> Vec<PropertyDefinition> {
        self.read_each(entries, |reader, name, node| {
            reader.property_definition(section, name, node)
        })
    }

    fn property_definition(&mut self, section: &Section, name: Name, node: &Node) -> PropertyDefinition {
        if self.is_bare_value(section, node) {
            return PropertyDefinition::from_value(name, node);
        }

        // Profiles that OASIS publishes refine the properties of a data type here, though no specification allows it.
        let refinements = node
            .entry("properties")
            .filter(|entry| self.version.is_2() && entry.value.as_map().is_some());
        if let Some(entry) = refinements {
            let message = "refining the properties of a data type in place is not standard TOSCA";
            let diagnostic = Diagnostic::warning(Rule::LooseGrammar, entry.key.span(), message);
            self.report(diagnostic.help("derive a data type instead"));
        }
        let is_field = |entry: &Entry| refinements.is_none_or(|refinements| refinements.key.span() != entry.key.span());
        let fields = self.fields_among(section, name.span(), node, is_field);
        let refined = refinements.map_or(&[][..], |entry| entry.value.entries());
        let properties = self.property_definitions(&sections::PROPERTY, refined);

        PropertyDefinition {
            name,
            schema: SchemaDefinition {
                properties,
                ..self.schema_from_fields(&fields)
            },
            description: fields.name("description"),
            required: fields.cloned("required"),
            default: fields.cloned("default"),
            value: fields.cloned("value"),
            mapping: fields.cloned("mapping"),
            is_short: false,
            is_incomplete: fields.is_incomplete,
        }
    }

    /// Whether a definition is in the short notation. That includes a call, and a map that has no keyname in it.
    fn is_bare_value(&self, section: &Section, node: &Node) -> bool {
        let is_empty = node.is_null() || node.as_map().is_some_and(<[Entry]>::is_empty);
        let mut keys = node.entries().iter().filter_map(|entry| entry.key.text());
        let has_keyname = keys.any(|key| key == "properties" || section.has_keyname(key));
        !is_empty && (!has_keyname || Call::from_node(node, self.version).is_some())
    }

    /// Reads a schema, which is the name of a type or a map.
    pub(super) fn schema(&mut self, node: &Node) -> SchemaDefinition {
        if let Some(name) = node.name() {
            return SchemaDefinition {
                type_name: Some(name),
                ..SchemaDefinition::default()
            };
        }
        let fields = self.fields(&sections::SCHEMA, node.span(), node);
        SchemaDefinition {
            span: (!fields.is_incomplete).then(|| node.span()),
            ..self.schema_from_fields(&fields)
        }
    }

    /// Reads the keynames that schemas, property definitions and data types share.
    pub(super) fn schema_from_fields(&mut self, fields: &Fields) -> SchemaDefinition {
        let mut clauses = self.constraints(fields.items("constraints"));
        clauses.extend(fields.cloned("validation").map(Clause::Validation));
        SchemaDefinition {
            span: None,
            type_name: fields.name("type"),
            key: fields.get("key_schema").map(|node| Arc::new(self.schema(node))),
            entry: fields.get("entry_schema").map(|node| Arc::new(self.schema(node))),
            clauses,
            properties: Vec::new(),
        }
    }

    pub(super) fn constraints(&mut self, items: &[Node]) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for item in items {
            if item.scalar().is_some() || Call::from_node(item, self.version).is_some() {
                clauses.push(Clause::Constraint {
                    operator: None,
                    operand: item.clone(),
                });
            } else if let Some(entry) = self.single_entry(item, "a constraint") {
                clauses.push(Clause::Constraint {
                    operator: entry.key.name(),
                    operand: entry.value.clone(),
                });
            }
        }
        clauses
    }
}
