//! Reads node filters. Only those of 1.x have a structure of their own; a 2.0 filter is an ordinary expression.

use tela_yaml::{Entry, Name, Node};

use super::Reader;
use super::fields::Fields;
use crate::ast::{NodeFilter, PropertyFilter, one_or_many};
use crate::grammar::sections;

impl Reader {
    pub(super) fn node_filter(&mut self, node: &Node) -> NodeFilter {
        let mut filter = NodeFilter {
            node: node.clone(),
            properties: Vec::new(),
            capabilities: Vec::new(),
        };
        if self.version.is_2() {
            return filter;
        }
        let fields = self.fields(&sections::NODE_FILTER_1, node.span(), node);
        filter.properties = self.property_filters(None, &fields);

        // An item is either the bare name of a capability, or that name with a filter.
        let mut capability_filters = Vec::new();
        for item in fields.items("capabilities") {
            match item.name() {
                Some(name) => filter.capabilities.push(name),
                None => capability_filters.extend(self.single_entry(item, "a capability filter")),
            }
        }
        capability_filters.extend(fields.entries("capabilities"));

        for Entry { key, value } in capability_filters {
            let fields = self.fields(&sections::CAPABILITY_FILTER, key.span(), value);
            let properties = self.property_filters(key.name(), &fields);
            if properties.is_empty() && !fields.is_incomplete {
                filter.capabilities.extend(key.name());
            }
            filter.properties.extend(properties);
        }
        filter
    }

    fn property_filters(&mut self, capability: Option<Name>, fields: &Fields) -> Vec<PropertyFilter> {
        let entries = self.list_or_map_entries(fields, "properties", "a property filter");
        self.read_each(entries, |reader, name, node| PropertyFilter {
            capability: capability.clone(),
            name,
            clauses: reader.constraints(one_or_many(node)),
        })
    }
}
