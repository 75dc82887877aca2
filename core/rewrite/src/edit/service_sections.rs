//! The sections of a service template that hold named definitions.

use std::collections::HashSet;

use tela_text::Span;
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Entry, Name, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ServiceSection {
    Inputs,
    NodeTemplates,
    RelationshipTemplates,
    Groups,
    Policies,
    Workflows,
    Outputs,
}

impl ServiceSection {
    pub const ALL: [Self; 7] = [
        Self::Inputs,
        Self::NodeTemplates,
        Self::RelationshipTemplates,
        Self::Groups,
        Self::Policies,
        Self::Workflows,
        Self::Outputs,
    ];

    pub fn keyname(self) -> &'static str {
        match self {
            Self::Inputs => "inputs",
            Self::NodeTemplates => "node_templates",
            Self::RelationshipTemplates => "relationship_templates",
            Self::Groups => "groups",
            Self::Policies => "policies",
            Self::Workflows => "workflows",
            Self::Outputs => "outputs",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Inputs => "input",
            Self::NodeTemplates => "node",
            Self::RelationshipTemplates => "relationship template",
            Self::Groups => "group",
            Self::Policies => "policy",
            Self::Workflows => "workflow",
            Self::Outputs => "output",
        }
    }

    pub fn names(self, model: SemanticModel<'_>) -> Vec<&Name> {
        let service = &model.topology.service;
        match self {
            Self::Inputs => service.inputs.iter().map(|input| &input.name).collect(),
            Self::NodeTemplates => service.node_templates.iter().map(|template| &template.name).collect(),
            Self::RelationshipTemplates => service
                .relationship_templates
                .iter()
                .map(|template| &template.name)
                .collect(),
            Self::Groups => service.groups.iter().map(|group| &group.name).collect(),
            Self::Policies => service.policies.iter().map(|policy| &policy.name).collect(),
            Self::Workflows => service.workflows.iter().map(|workflow| &workflow.name).collect(),
            Self::Outputs => service.outputs.iter().map(|output| &output.name).collect(),
        }
    }

    /// The YAML of the definitions that count, also of those that come from a parent.
    pub fn definitions(self, model: SemanticModel<'_>) -> Vec<&Entry> {
        let names: HashSet<Span> = self.names(model).into_iter().map(Name::span).collect();
        let services = model
            .types
            .scope
            .files()
            .filter_map(|file| file.document().service_node());
        let entries = services
            .filter_map(|service| service.get(self.keyname()))
            .flat_map(named_entries);
        entries.filter(|entry| names.contains(&entry.key.span())).collect()
    }
}

/// The entries of a map, or of the maps in a list.
pub(super) fn named_entries(section: &Node) -> impl Iterator<Item = &Entry> {
    section
        .entries()
        .iter()
        .chain(section.items().iter().flat_map(Node::entries))
}
