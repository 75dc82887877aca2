//! Substitution mappings (1.3 sections 3.8.8 to 3.8.13, 2.0 chapter 15).

use tela_text::Span;
use tela_yaml::{Entry, Name, Node};

use super::reader::{Reader, names};
use super::{Call, NodeFilter};
use crate::grammar::sections;

#[derive(Clone, Debug)]
pub struct SubstitutionMappings {
    pub span: Span,
    pub node_type: Option<Name>,
    pub filter: Option<NodeFilter>,
    pub properties: Vec<Mapping>,
    pub attributes: Vec<Mapping>,
    pub capabilities: Vec<Mapping>,
    pub requirements: Vec<Mapping>,
    pub operations: Vec<OperationMapping>,
}

/// An operation of the substituted type, and the workflow that carries it out.
#[derive(Clone, Debug)]
pub struct OperationMapping {
    pub interface: Name,
    pub operation: Name,
    pub workflow: Name,
}

#[derive(Clone, Debug)]
pub struct Mapping {
    /// A feature of the substituted type. In 2.0 it may be a path, or a requirement with a count.
    pub feature: Vec<Name>,
    /// The entry's value, or its item in a list: what goes when the mapping is removed.
    pub holder: Node,
    pub targets: Vec<MappingTarget>,
    /// What is written after the colon, or under `value` in the long notation.
    pub value: Node,
}

/// An input or output, a node, or a node and a feature of it.
#[derive(Clone, Debug)]
pub struct MappingTarget {
    pub names: Vec<Name>,
    pub node: Node,
}

impl Reader {
    pub(super) fn substitution_mappings(&mut self, entry: &Entry) -> SubstitutionMappings {
        let fields = self.fields(&sections::SUBSTITUTION_MAPPINGS, entry.key.span(), &entry.value);
        let listed = self.named_items(fields.items("requirements"), "a requirement mapping");
        let mut of = |keyname: &str| -> Vec<Mapping> {
            fields
                .entries(keyname)
                .iter()
                .map(|entry| self.mapping(entry, &entry.value))
                .collect()
        };
        let (properties, attributes, mut capabilities) = (of("properties"), of("attributes"), of("capabilities"));
        let mut requirements = of("requirements");
        requirements.extend(listed.into_iter().map(|(item, entry)| self.mapping(entry, item)));
        capabilities.retain(|mapping| !self.maps_to_nothing(mapping));
        requirements.retain(|mapping| !self.maps_to_nothing(mapping));
        let mut operations = Vec::new();
        for Entry { key, value } in fields.entries("interfaces") {
            // Tools for 1.x also map a whole interface to that of a node.
            if value.as_map().is_none() && self.version.is_2() {
                self.wrong_shape(value, "an interface mapping", "a map from operation to workflow");
            }
            operations.extend(value.entries().iter().filter_map(|entry| {
                Some(OperationMapping {
                    interface: key.name()?,
                    operation: entry.key.name()?,
                    workflow: entry.value.name()?,
                })
            }));
        }
        SubstitutionMappings {
            span: entry.span(),
            node_type: fields.name("node_type"),
            filter: self.node_filter(fields.node("substitution_filter")),
            properties,
            attributes,
            capabilities,
            requirements,
            operations,
        }
    }

    /// In 1.x, people map a port that they do not use to an empty list.
    fn maps_to_nothing(&mut self, mapping: &Mapping) -> bool {
        let is_empty = !self.version.is_2() && mapping.value.as_list().is_some_and(<[Node]>::is_empty);
        if is_empty {
            self.loose(
                mapping.value.span(),
                "a mapping to an empty list maps nothing, and can be left out".to_owned(),
            );
        }
        is_empty
    }

    fn mapping(&mut self, Entry { key, value }: &Entry, holder: &Node) -> Mapping {
        let target = |node: &Node| MappingTarget {
            names: names(node),
            node: node.clone(),
        };
        let is_long = |entry: &Entry| {
            sections::MAPPING
                .all()
                .take(4)
                .any(|keyname| entry.key.text() == Some(keyname.name))
        };
        let targets = match Call::of(value, self.version) {
            Some(call) if call.bare_name() == "get_input" => call.arguments.iter().take(1).map(target).collect(),
            _ if value.entries().iter().any(is_long) => self
                .fields(&sections::MAPPING, key.span(), value)
                .node("mapping")
                .map(target)
                .into_iter()
                .collect(),
            _ if value.items().iter().any(|item| item.as_list().is_some()) => {
                value.items().iter().map(target).collect()
            }
            _ => vec![target(value)],
        };
        Mapping {
            feature: names(key),
            holder: holder.clone(),
            targets,
            value: value.get("value").unwrap_or(value).clone(),
        }
    }
}
