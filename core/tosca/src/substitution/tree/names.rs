//! The *flat names*, which templates, policies, workflows and inputs have when the tree is written as one service.
//!
//! The names in the root stay as they are. `server` in the implementation of `db` becomes `db_server`, or
//! `db_server_2` if that name is taken.

use std::collections::HashMap;

use tela_text::{Span, free_name};
use tela_yaml::Name;

use super::{InstanceId, NodeInstance, SubstitutionTree};
use crate::topology::Topology;

/// A set of names that must all differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    /// Node templates, relationship templates and groups. A path or a list of targets may name any of them.
    Template,
    Policy,
    Workflow,
    Input,
}

impl SubstitutionTree<'_> {
    /// Chooses the flat names for a new instance that implements `parent`, and marks them as used.
    pub(super) fn allocate_flat_names(
        &mut self,
        topology: &Topology,
        parent: Option<NodeInstance>,
    ) -> HashMap<Span, String> {
        let prefix = parent.map(|parent| self.flat_node_name(parent).to_owned());
        let mut flat_names = HashMap::new();
        for (namespace, name) in defined_names(topology) {
            let flat_name = match &prefix {
                Some(prefix) => free_name([format!("{prefix}_{name}")], |name| self.is_used(namespace, name)),
                None => name.to_string(),
            };
            self.used_names.insert((namespace, flat_name.clone()));
            flat_names.insert(name.span(), flat_name);
        }
        flat_names
    }

    pub(super) fn is_used(&self, namespace: Namespace, flat_name: &str) -> bool {
        self.used_names.contains(&(namespace, flat_name.to_owned()))
    }

    /// Whether any policy in the tree has this flat name.
    pub fn has_policy(&self, flat_name: &str) -> bool {
        self.is_used(Namespace::Policy, flat_name)
    }

    /// The flat name of a node.
    pub fn flat_node_name(&self, node: NodeInstance) -> &str {
        self.flat_name(node.instance, self.model(node.instance).topology.name(node.node))
    }

    /// The flat name of something that an instance defines, given its name in the definition. Any other name is
    /// returned as it is.
    pub fn flat_name<'n>(&'n self, instance: InstanceId, definition: &'n Name) -> &'n str {
        self.flat_name_at(instance, definition.span()).unwrap_or(definition)
    }

    /// The flat name of something that an instance defines, given the span of its name in the definition.
    pub fn flat_name_at(&self, instance: InstanceId, definition: Span) -> Option<&str> {
        self.instances[instance.0]
            .flat_names
            .get(&definition)
            .map(String::as_str)
    }
}

fn defined_names(topology: &Topology) -> impl Iterator<Item = (Namespace, &Name)> {
    let service = &topology.service;
    let groups = service.groups.iter().map(|group| &group.name);
    let templates = topology
        .nodes
        .keys()
        .chain(topology.relationship_templates.keys())
        .chain(groups);
    templates
        .map(|name| (Namespace::Template, name))
        .chain(service.policies.iter().map(|policy| (Namespace::Policy, &policy.name)))
        .chain(
            service
                .workflows
                .iter()
                .map(|workflow| (Namespace::Workflow, &workflow.name)),
        )
        .chain(topology.inputs.keys().map(|name| (Namespace::Input, name)))
}
