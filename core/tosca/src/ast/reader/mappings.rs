//! Reads substitution mappings.

use tela_yaml::{Entry, Node};

use super::Reader;
use super::fields::names_in;
use crate::ast::{Call, FunctionKind, Mapping, MappingTarget, OperationMapping, SubstitutionMappings};
use crate::grammar::sections;

/// The keynames that mark the long notation of a 1.x mapping.
const LONG_NOTATION: [&str; 4] = ["mapping", "value", "properties", "attributes"];

impl Reader {
    pub(super) fn substitution_mappings(&mut self, entry: &Entry) -> SubstitutionMappings {
        let fields = self.fields(&sections::SUBSTITUTION_MAPPINGS, entry.key.span(), &entry.value);
        // Requirement mappings are a list in 2.0, and a map in 1.x.
        let requirement_items = self.items_with_entries(fields.items("requirements"), "a requirement mapping");

        let properties = self.mappings(fields.entries("properties"));
        let attributes = self.mappings(fields.entries("attributes"));
        let mut capabilities = self.mappings(fields.entries("capabilities"));
        let mut requirements = self.mappings(fields.entries("requirements"));
        for (item, entry) in requirement_items {
            requirements.push(self.mapping(entry, item));
        }
        self.remove_empty_mappings(&mut capabilities);
        self.remove_empty_mappings(&mut requirements);
        let operations = self.operation_mappings(fields.entries("interfaces"));

        SubstitutionMappings {
            span: entry.span(),
            node_type: fields.name("node_type"),
            filter: fields.get("substitution_filter").map(|node| self.node_filter(node)),
            properties,
            attributes,
            capabilities,
            requirements,
            operations,
        }
    }

    fn mappings(&mut self, entries: &[Entry]) -> Vec<Mapping> {
        entries.iter().map(|entry| self.mapping(entry, &entry.value)).collect()
    }

    fn mapping(&mut self, entry: &Entry, item_or_value: &Node) -> Mapping {
        let target = |node: &Node| MappingTarget {
            names: names_in(node),
            node: node.clone(),
        };
        Mapping {
            feature: names_in(&entry.key),
            item_or_value: item_or_value.clone(),
            targets: self.mapping_targets(entry).into_iter().map(target).collect(),
            value: entry.value.get("value").unwrap_or(&entry.value).clone(),
        }
    }

    /// The YAML of each target of a mapping.
    fn mapping_targets<'a>(&mut self, Entry { key, value }: &'a Entry) -> Vec<&'a Node> {
        if let Some(call) = Call::from_node(value, self.version)
            && call.function() == FunctionKind::GetInput
        {
            call.arguments.iter().take(1).collect()
        } else if LONG_NOTATION.iter().any(|keyname| value.get(keyname).is_some()) {
            let fields = self.fields(&sections::MAPPING, key.span(), value);
            fields.get("mapping").into_iter().collect()
        } else if value.items().iter().any(|item| item.as_list().is_some()) {
            value.items().iter().collect()
        } else {
            vec![value]
        }
    }

    /// In 1.x, people map a capability or a requirement that they do not use to an empty list.
    fn remove_empty_mappings(&mut self, mappings: &mut Vec<Mapping>) {
        if self.version.is_2() {
            return;
        }
        let is_empty = |mapping: &mut Mapping| mapping.value.as_list().is_some_and(<[Node]>::is_empty);
        for mapping in mappings.extract_if(.., is_empty) {
            let message = "a mapping to an empty list maps nothing, and can be left out";
            self.report_nonstandard(mapping.value.span(), message);
        }
    }

    fn operation_mappings(&mut self, interfaces: &[Entry]) -> Vec<OperationMapping> {
        let mut mappings = Vec::new();
        for Entry { key, value } in interfaces {
            // Tools for 1.x also map a whole interface to that of a node, with a list.
            if value.as_map().is_none() && self.version.is_2() {
                self.report_wrong_shape(value, "an interface mapping", "a map from operation to workflow");
            }
            mappings.extend(value.entries().iter().filter_map(|entry| {
                Some(OperationMapping {
                    interface: key.name()?,
                    operation: entry.key.name()?,
                    workflow: entry.value.name()?,
                })
            }));
        }
        mappings
    }
}
