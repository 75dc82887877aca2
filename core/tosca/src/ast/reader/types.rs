//! Reads type definitions, with their capability and requirement definitions.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::Reader;
use super::fields::Fields;
use super::interfaces::ParameterStyle;
use super::named_items::NamedItem;
use crate::ast::{
    CapabilityDefinition, CountRange, MemberDefinitions, NodeFilter, RequirementDefinition, Restriction,
    SchemaDefinition, TypeDefinition, TypeKind,
};
use crate::diagnostic::{Diagnostic, Rule, SuggestedFix};
use crate::dialect::Quirk;
use crate::grammar::sections;

/// The keynames of the restrictions, in both major versions.
const RESTRICTIONS: [(&str, Restriction); 8] = [
    ("valid_source_types", Restriction::SourceNodes),
    ("valid_source_node_types", Restriction::SourceNodes),
    ("valid_target_node_types", Restriction::TargetNodes),
    ("valid_target_types", Restriction::Capabilities),
    ("valid_capability_types", Restriction::Capabilities),
    ("valid_relationship_types", Restriction::Relationships),
    ("members", Restriction::Members),
    ("targets", Restriction::PolicyTargets),
];

impl Reader {
    /// Reads the types of every kind from the fields of a file.
    pub(super) fn type_definitions(&mut self, file: &Fields) -> Vec<Arc<TypeDefinition>> {
        let mut types = Vec::new();
        for kind in TypeKind::ALL {
            types.extend(self.read_each(file.entries(kind.keyname()), |reader, name, node| {
                Arc::new(reader.type_definition(kind, name, node))
            }));
        }
        types
    }

    fn type_definition(&mut self, kind: TypeKind, name: Name, node: &Node) -> TypeDefinition {
        let (_, section) = kind.grammar();
        let (interface, fields) = if kind == TypeKind::Interface {
            let (interface, fields) = self.interface(section, name.clone(), node, ParameterStyle::Definitions);
            (Some(interface), fields)
        } else {
            (None, self.fields(section, name.span(), node))
        };
        let requirements = self.list_or_map_items(&fields, "requirements", "a requirement");

        TypeDefinition {
            kind,
            name,
            body: node.clone(),
            derived_from: fields.name("derived_from"),
            description: fields.name("description"),
            version: fields.cloned("version"),
            metadata: fields.cloned("metadata"),
            members: self.member_definitions(&fields),
            capabilities: self.read_each(fields.entries("capabilities"), Self::capability_definition),
            requirements: requirements
                .into_iter()
                .map(|item| self.requirement_definition(item))
                .collect(),
            artifacts: self.artifacts(&fields),
            interface,
            schema: SchemaDefinition {
                type_name: fields.name("data_type"),
                ..self.schema_from_fields(&fields)
            },
            units: fields.entries("units").to_vec(),
            prefixes: fields.entries("prefixes").to_vec(),
            canonical_unit: fields.name("canonical_unit"),
            triggers: self.read_each(fields.entries("triggers"), Self::trigger),
        }
    }

    fn member_definitions(&mut self, fields: &Fields) -> MemberDefinitions {
        let restrictions = RESTRICTIONS
            .into_iter()
            .filter_map(|(keyname, restriction)| Some((restriction, fields.names(keyname)?)));
        MemberDefinitions {
            properties: self.property_definitions(&sections::PROPERTY, fields.entries("properties")),
            attributes: self.property_definitions(&sections::ATTRIBUTE, fields.entries("attributes")),
            interfaces: self.interfaces(fields.entries("interfaces"), ParameterStyle::Definitions),
            restrictions: restrictions.collect(),
            is_incomplete: fields.is_incomplete,
        }
    }

    fn capability_definition(&mut self, name: Name, node: &Node) -> CapabilityDefinition {
        let (type_name, fields) = self.name_or_fields(&sections::CAPABILITY_DEFINITION, &name, node, "type");
        let occurrences = fields.get("occurrences").and_then(|range| self.count_range(range));

        let mut members = self.member_definitions(&fields);
        if self.dialect.has(Quirk::CapabilityValuesAreDefaults) {
            for property in members.properties.iter_mut().filter(|property| property.is_short) {
                property.default = property.value.take();
            }
        }

        CapabilityDefinition {
            name,
            type_name,
            description: fields.name("description"),
            members,
            occurrences,
        }
    }

    fn requirement_definition(&mut self, item: NamedItem) -> RequirementDefinition {
        let section = &sections::REQUIREMENT_DEFINITION;
        let (capability, fields) = self.name_or_fields(section, &item.name, &item.body, "capability");
        // A value after the name is the capability type. If a keyname gives that, the value is the node type.
        let (capability, node) = match capability.or(fields.name("type")) {
            Some(capability) => (Some(capability), fields.name("node").or(item.inline_value)),
            None => (item.inline_value, fields.name("node")),
        };

        let written_relationship = fields.get("relationship").or(fields.get("relationship_type"));
        let (relationship, relationship_fields) = written_relationship
            .map(|node| self.name_or_fields(&sections::RELATIONSHIP_DEFINITION, &item.name, node, "type"))
            .unwrap_or_default();

        let (node_filter, dialect_filter) = match fields.get("node_filter") {
            Some(filter) if !self.version.is_2() => (None, Some(self.unchecked_node_filter(filter))),
            filter => (filter.cloned(), None),
        };
        let count_range = fields.get("count_range").or(fields.get("occurrences"));

        RequirementDefinition {
            name: item.name,
            description: fields.name("description"),
            capability,
            node,
            relationship,
            relationship_members: self.member_definitions(&relationship_fields),
            count_range: count_range.and_then(|range| self.count_range(range)),
            node_filter,
            dialect_filter,
            is_incomplete: fields.is_incomplete,
        }
    }

    /// Reads a node filter without reporting its mistakes.
    fn unchecked_node_filter(&mut self, node: &Node) -> NodeFilter {
        let reported = self.diagnostics.len();
        let filter = self.node_filter(node);
        self.diagnostics.truncate(reported);
        filter
    }

    pub(super) fn count_range(&mut self, node: &Node) -> Option<CountRange> {
        let Some(range) = CountRange::read(node) else {
            let message =
                "a range of counts is `[least, most]`: two whole numbers in order, or `UNBOUNDED` for the second";
            self.report(Diagnostic::error(Rule::WrongShape, node.span(), message));
            return None;
        };
        if range.max.is_none()
            && !self.declares_dialect
            && let Some(max) = node.items().last()
            && max.text() != Some("UNBOUNDED")
        {
            let diagnostic = self.nonstandard(max.span(), "TOSCA writes `UNBOUNDED` in capitals");
            self.report(diagnostic.with_fix(SuggestedFix::replace_scalar("UNBOUNDED", true)));
        }
        Some(range)
    }
}
