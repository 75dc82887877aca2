//! The names of properties and capabilities in 1.x node filters. A 2.0 filter is an expression, like any other value.

use tela_yaml::Name;

use super::{Collector, Context};
use crate::ast::{Clause, NodeFilter, PropertyFilter, TypeKind};
use crate::project::TypeId;
use crate::topology::Owner;
use crate::types::{CapabilitySelector, Members};

impl<'a> Collector<'a> {
    /// `node_type` is the type of the nodes that the filter chooses among, if that is known.
    pub(super) fn visit_filter(&mut self, filter: Option<&NodeFilter>, node_type: Option<TypeId>, owner: Owner) {
        let Some(filter) = filter.filter(|filter| self.query.matches_inside(&filter.node)) else {
            return;
        };
        let tested_capabilities = filter.properties.iter().flat_map(|test| &test.capability);
        for name in filter.capabilities.iter().chain(tested_capabilities) {
            self.add_capability_or_its_type(name, node_type);
        }
        for test in &filter.properties {
            self.visit_property_filter(test, node_type, owner);
        }
    }

    fn visit_property_filter(&mut self, test: &PropertyFilter, node_type: Option<TypeId>, owner: Owner) {
        let model = self.model;
        let capability = test.capability.as_ref();
        let tested_members = |node_type: TypeId| Some(model.members_tested_by_filter(node_type, capability)?.1);
        let capability_type = capability.and_then(|name| model.types.capability_selector(name, node_type).type_id());
        let known_members = node_type
            .and_then(tested_members)
            .or(capability_type.map(|id| &*model.types[id].members));

        match known_members {
            Some(members) if members.properties.contains_key(&test.name) => {
                self.visit_tested_property(test, members, owner)
            }
            // The filter may be meant for a derived type.
            _ => self.for_each_candidate_type(node_type, |collector, candidate| {
                if let Some(members) = tested_members(candidate) {
                    collector.visit_tested_property(test, members, owner);
                }
            }),
        }
    }

    fn visit_tested_property(&mut self, test: &PropertyFilter, members: &Members, owner: Owner) {
        let Some(property) = members.properties.get(&test.name) else {
            return;
        };
        self.add_property(&test.name, Some(property));
        for clause in &test.clauses {
            if let Clause::Constraint { operand, .. } = clause {
                self.visit_operand(operand, &property.schema, Context::new(owner));
            }
        }
    }

    /// Records a name that 1.x allows to be either a capability of a node or a capability type.
    pub(super) fn add_capability_or_its_type(&mut self, name: &Name, node_type: Option<TypeId>) {
        if let CapabilitySelector::OfType(_) = self.model.types.capability_selector(name, node_type) {
            self.add_type(name, TypeKind::Capability);
        } else {
            self.add_capability_of_target(name, node_type);
        }
    }
}
