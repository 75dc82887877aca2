//! Node filters, which are an expression in 2.0 and lists of constraints in 1.x (1.3 section 3.6.5).

use tela_yaml::{Entry, Name, Node};

use super::Clause;
use super::reader::{Fields, Reader};
use crate::grammar::sections;

#[derive(Clone, Debug)]
pub struct NodeFilter {
    pub node: Node,
    /// Of a 1.x filter.
    pub properties: Vec<PropertyFilter>,
    /// The names or types of the capabilities that a 1.x filter only asks a node to have.
    pub capabilities: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct PropertyFilter {
    /// The name or the type of the capability that has the property, unless the node itself has it.
    pub capability: Option<Name>,
    pub name: Name,
    pub clauses: Vec<Clause>,
}

impl Reader {
    pub(super) fn node_filter(&mut self, node: Option<&Node>) -> Option<NodeFilter> {
        let node = node?;
        let mut filter = NodeFilter {
            node: node.clone(),
            properties: Vec::new(),
            capabilities: Vec::new(),
        };
        if self.version.is_2() {
            return Some(filter);
        }
        let fields = self.fields(&sections::NODE_FILTER_1, node.span(), node);
        filter.properties = self.property_filters(None, &fields);

        let (names, items): (Vec<Node>, Vec<Node>) = fields
            .items("capabilities")
            .iter()
            .cloned()
            .partition(|item| item.text().is_some());
        filter.capabilities.extend(names.iter().filter_map(Node::name));
        let listed = self
            .named_items(&items, "a capability filter")
            .into_iter()
            .map(|(_, entry)| entry);
        for Entry { key, value } in listed.chain(fields.entries("capabilities")) {
            let fields = self.fields(&sections::CAPABILITY_FILTER, key.span(), value);
            let properties = self.property_filters(key.name(), &fields);
            filter
                .capabilities
                .extend(key.name().filter(|_| properties.is_empty() && !fields.is_flawed));
            filter.properties.extend(properties);
        }
        Some(filter)
    }

    fn property_filters(&mut self, capability: Option<Name>, fields: &Fields) -> Vec<PropertyFilter> {
        let entries = self.listed_entries(fields, "properties", "a property filter");
        self.each(entries, |reader, name, node| {
            let clauses = reader.constraints(node.as_list().unwrap_or(std::slice::from_ref(node)));
            PropertyFilter {
                capability: capability.clone(),
                name,
                clauses,
            }
        })
    }
}
