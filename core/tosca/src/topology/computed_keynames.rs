//! Makes a site of each function that gives the value of a keyname, so that it is checked and renamed like any other.

use std::sync::Arc;

use tela_text::Span;
use tela_text::collections::IndexSet;
use tela_yaml::Node;

use super::builder::Builder;
use super::{Owner, Relationship, Role, Site};
use crate::ast::{ComputedKeyname, TypeKind};
use crate::types::Schema;

impl Builder<'_> {
    /// Comes after all other sites are known, since a key inside a value is no keyname.
    pub fn computed_keynames(&mut self) {
        let document = self.types.scope.entry().document();
        let Some(service) = document.service_node().filter(|_| document.version.is_2()) else {
            return;
        };
        let values: IndexSet<Span> = self.topology.sites.iter().map(|site| site.value.span()).collect();
        for section in service.entries() {
            for entry in section
                .value
                .entries()
                .iter()
                .filter(|_| section.key.text() != Some("substitution_mappings"))
            {
                let name = entry.key.text().unwrap_or_default();
                let owner = match section.key.text() {
                    Some("node_templates") => self.topology.node_id(name).map(Owner::Node),
                    Some("workflows") => self.workflow_position(name).map(Owner::Workflow),
                    _ => None,
                };
                self.find_computed(&entry.value, owner.unwrap_or(Owner::Service), &values);
            }
            for policy in section.value.items() {
                self.find_computed(policy, Owner::Service, &values);
            }
        }
    }

    fn workflow_position(&self, name: &str) -> Option<usize> {
        let (workflows, span) = (&self.topology.service.workflows, self.workflows.get(name)?);
        workflows
            .binary_search_by_key(span, |workflow| workflow.name.span())
            .ok()
    }

    fn find_computed(&mut self, node: &Node, owner: Owner, values: &IndexSet<Span>) {
        if values.contains(&node.span()) {
            return;
        }
        for item in node.items() {
            self.find_computed(item, owner, values);
        }
        for entry in node
            .entries()
            .iter()
            .filter(|entry| entry.key.text() != Some("metadata"))
        {
            let (scope, file) = (&self.types.scope, entry.key.span().file);
            let computed = ComputedKeyname::of(entry.key.text().unwrap_or_default(), &entry.value, scope.version(file));
            let Some(computed) = computed.filter(|_| !values.contains(&entry.value.span())) else {
                self.find_computed(&entry.value, owner, values);
                continue;
            };
            let data_type = computed
                .type_name
                .and_then(|name| scope.lookup(file, TypeKind::Data, name).found());
            let schema = Arc::new(Schema {
                data_type,
                ..Schema::default()
            });
            // Inside a requirement, `SELF` is the relationship.
            let is_around =
                |relationship: &&Relationship| relationship.assignment.item.span().contains(entry.key.span());
            let relationship = match owner {
                Owner::Node(id) => self.topology.relationships_of(id).find(is_around),
                _ => None,
            };
            let owner = relationship.map_or(owner, |relationship| Owner::Relationship(relationship.id));
            self.topology.sites.push(Site {
                name: entry.key.name(),
                value: entry.value.clone(),
                schema,
                owner,
                role: Role::Value,
            });
        }
    }
}
