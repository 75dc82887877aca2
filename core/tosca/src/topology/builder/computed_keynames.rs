//! In 2.0, a function may give the value of a keyname. This adds a site for each such function, so that it is checked
//! and renamed like any other.

use std::sync::Arc;

use tela_text::Span;
use tela_text::collections::IndexSet;
use tela_yaml::{Entry, Node};

use super::Builder;
use crate::ast::{ComputedKeyname, TypeKind};
use crate::topology::{NodeId, Owner, ValueRole, ValueSite};
use crate::types::Schema;

impl Builder<'_> {
    /// This must run after the node's other sites, which start at `first_site`, are added. A key inside one of their
    /// values is not a keyname.
    pub(super) fn add_computed_keynames_of_node(&mut self, node: NodeId, first_site: usize) {
        if self.is_2() {
            let body = self.topology[node].template.body.clone();
            self.search_for_computed_keynames(&body, Owner::Node(node), &self.values_from(first_site));
        }
    }

    /// The same for the other sections of the service template.
    pub(super) fn add_other_computed_keynames(&mut self, first_site: usize) {
        let document = self.types.scope.entry().document();
        let Some(service) = document.service_node().filter(|_| self.is_2()) else {
            return;
        };
        let known_values = self.values_from(first_site);

        for section in service.entries() {
            let keyname = section.key.text().unwrap_or_default();
            if !matches!(keyname, "node_templates" | "substitution_mappings") {
                for entry in section.value.entries() {
                    let owner = self.owner_of_entry(keyname, entry.key.text().unwrap_or_default());
                    self.search_for_computed_keynames(&entry.value, owner, &known_values);
                }
            }
            // `policies` is the one section that is a list.
            for policy in section.value.items() {
                self.search_for_computed_keynames(policy, Owner::Service, &known_values);
            }
        }
    }

    fn values_from(&self, first_site: usize) -> IndexSet<Span> {
        let sites = &self.topology.sites[first_site..];
        sites.iter().map(|site| site.value.span()).collect()
    }

    /// The owner of the values under the entry `name` in a section of the service template.
    fn owner_of_entry(&self, section: &str, name: &str) -> Owner {
        let workflow_position = || {
            let span = self.workflows.get(name)?;
            let workflows = &self.topology.service.workflows;
            workflows
                .binary_search_by_key(span, |workflow| workflow.name.span())
                .ok()
        };
        match section {
            "workflows" => workflow_position().map_or(Owner::Service, Owner::Workflow),
            _ => Owner::Service,
        }
    }

    fn search_for_computed_keynames(&mut self, yaml: &Node, owner: Owner, known_values: &IndexSet<Span>) {
        if known_values.contains(&yaml.span()) {
            return;
        }
        for item in yaml.items() {
            self.search_for_computed_keynames(item, owner, known_values);
        }
        for entry in yaml.entries() {
            let keyname = entry.key.text().unwrap_or_default();
            if keyname == "metadata" || known_values.contains(&entry.value.span()) {
                continue;
            }
            let version = self.types.scope.version(entry.key.span().file);
            match ComputedKeyname::of(keyname, &entry.value, version) {
                Some(computed) => self.add_computed_keyname(entry, computed.type_name, owner),
                None => self.search_for_computed_keynames(&entry.value, owner, known_values),
            }
        }
    }

    /// `type_name` is the data type that the keyname takes.
    fn add_computed_keyname(&mut self, entry: &Entry, type_name: Option<&str>, mut owner: Owner) {
        let span = entry.key.span();
        let data_type = type_name.and_then(|name| self.types.scope.lookup(span.file, TypeKind::Data, name).found());

        // Inside a requirement assignment, `SELF` is the relationship.
        if let Owner::Node(node) = owner
            && let Some(relationship) = self
                .topology
                .relationships_of(node)
                .find(|relationship| relationship.assignment.item.span().contains(span))
        {
            owner = Owner::Relationship(relationship.id);
        }
        self.topology.sites.push(ValueSite {
            name: entry.key.name(),
            value: entry.value.clone(),
            schema: Arc::new(Schema {
                data_type,
                ..Schema::default()
            }),
            owner,
            role: ValueRole::Value,
        });
    }
}
