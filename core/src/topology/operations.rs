//! What each operation of a node or a relationship comes to, once the template has overridden its type.

use super::{Facts, Owner};
use crate::model::{Assignments, Operation};
use crate::tables::IndexSet;
use crate::types::{Handler, Members};
use crate::yaml::{Name, Node};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding<'a> {
    pub interface: &'a Name,
    pub name: &'a Name,
    pub defined: Option<&'a Handler>,
    pub assigned: Option<&'a Operation>,
}

impl<'a> Binding<'a> {
    pub fn implementation(self) -> Option<&'a Node> {
        let own = self.assigned.and_then(|own| own.implementation.as_ref());
        own.or_else(|| self.defined?.implementation.as_ref())
    }

    /// Whether one of its outputs goes to an attribute of a name.
    pub fn sets(self, attribute: &str) -> bool {
        let inherited = self.defined.into_iter().flat_map(|own| own.outputs.values()).map(|own| &own.definition);
        let mut paths =
            self.assigned.into_iter().flat_map(|own| &own.outputs).chain(inherited).flat_map(|own| &own.mapping);
        paths.any(|path| path.items().last().and_then(Node::text) == Some(attribute))
    }

    /// `Interface.operation`
    pub fn full_name(self) -> String {
        format!("{}.{}", self.interface, self.name)
    }
}

impl<'a> Facts<'a> {
    /// What the type of a node or a relationship gives it, if that is known, and what its template does.
    pub fn halves(self, owner: Owner) -> Option<(Option<&'a Members>, &'a Assignments)> {
        match owner {
            Owner::Node(id) => Some((self.type_of(id).map(|of| &*of.members), &self.topology[id].template.assignments)),
            Owner::Relationship(id) => {
                let relationship = &self.topology.relationships[id.0];
                Some((Some(&relationship.members), &relationship.assignments))
            }
            _ => None,
        }
    }

    pub fn bindings(self, owner: Owner) -> Vec<Binding<'a>> {
        let Some((members, assignments)) = self.halves(owner) else { return Vec::new() };
        let names: IndexSet<&'a Name> = members
            .into_iter()
            .flat_map(|own| own.interfaces.keys())
            .chain(assignments.interfaces.iter().map(|own| &own.name))
            .collect();
        let mut bindings = Vec::new();
        for interface in names {
            let (defined, assigned) =
                (members.and_then(|own| own.interfaces.get(interface)), assignments.interface(interface));
            let operations: IndexSet<&'a Name> = defined
                .into_iter()
                .flat_map(|own| own.operations.keys())
                .chain(assigned.into_iter().flat_map(|own| own.handlers()).map(|own| &own.name))
                .collect();
            bindings.extend(operations.into_iter().map(|name| Binding {
                interface,
                name,
                defined: defined.and_then(|own| own.operations.get(name)),
                assigned: assigned.and_then(|own| own.handler(name)),
            }));
        }
        bindings
    }
}
