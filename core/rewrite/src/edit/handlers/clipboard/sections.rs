//! The sections of a service template that hold named definitions.

use std::collections::HashSet;

use tela_text::Span;
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Entry, Name};

use crate::edit::excerpts::named_entries;

/// A section of a service template whose definitions can be pasted into another service.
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

    /// What a notice calls one definition of this section.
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

    /// The names that a service defines in this section.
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

    /// The YAML entry of each of [`Self::names`]. Some may be in the file of a parent service.
    pub fn definitions(self, model: SemanticModel<'_>) -> Vec<&Entry> {
        let name_spans: HashSet<Span> = self.names(model).into_iter().map(Name::span).collect();
        let files = model.types.scope.files();
        files
            .filter_map(|file| file.document().service_node()?.get(self.keyname()))
            .flat_map(named_entries)
            .filter(|entry| name_spans.contains(&entry.key.span()))
            .collect()
    }
}
