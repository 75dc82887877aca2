//! Node filters, which are an expression in 2.0 and lists of constraints in 1.x (1.3 section 3.6.5).

use super::Clause;
use super::reader::{Fields, Reader};
use crate::grammar::sections;
use crate::yaml::{Entry, Name, Node};

#[derive(Clone, Debug)]
pub(crate) struct NodeFilter {
    pub node: Node,
    /// Of a 1.x filter.
    pub properties: Vec<PropertyFilter>,
}

#[derive(Clone, Debug)]
pub(crate) struct PropertyFilter {
    /// The name or the type of the capability that has the property, unless the node itself has it.
    pub capability: Option<Name>,
    pub name: Name,
    pub clauses: Vec<Clause>,
}

impl Reader {
    pub(super) fn node_filter(&mut self, node: Option<&Node>) -> Option<NodeFilter> {
        let node = node?;
        let mut properties = Vec::new();
        if !self.version.is_2() {
            let fields = self.fields(&sections::NODE_FILTER_1, node.span(), node);
            properties = self.property_filters(None, &fields);
            for Entry { key, value } in self.listed_entries(&fields, "capabilities", "a capability filter") {
                let fields = self.fields(&sections::CAPABILITY_FILTER, key.span(), value);
                properties.extend(self.property_filters(key.name(), &fields));
            }
        }
        Some(NodeFilter { node: node.clone(), properties })
    }

    fn property_filters(&mut self, capability: Option<Name>, fields: &Fields) -> Vec<PropertyFilter> {
        let entries = self.listed_entries(fields, "properties", "a property filter");
        self.each(entries, |reader, name, node| {
            let clauses = reader.constraints(node.as_list().unwrap_or(std::slice::from_ref(node)));
            PropertyFilter { capability: capability.clone(), name, clauses }
        })
    }
}
