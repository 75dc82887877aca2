//! The root of the resolved data.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{DefinitionLocations, Group, Named, Node, Parameter, Policy, SubstitutionMappings, Type, Values, Workflow};

/// What a service means. Fields that are empty or absent are left out when it is serialised.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ResolvedService {
    /// The inputs of the service.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub inputs: Named<Parameter>,
    /// The node templates.
    pub nodes: Named<Node>,
    /// The relationship templates that a function reads, or that no requirement uses. The values of any other
    /// relationship template appear only in the relationships that are made from it.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub relationship_templates: Named<Values>,
    /// The groups.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub groups: Named<Group>,
    /// The policies. If two have the same name, the second is called `NAME (2)`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub policies: Named<Policy>,
    /// The imperative workflows.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub workflows: Named<Workflow>,
    /// The outputs of the service.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub outputs: Named<Parameter>,
    /// How the service implements a node of another service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub substitution_mappings: Option<SubstitutionMappings>,
    /// The types in scope that are not built in, under keys such as `node_types`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<&'static str, Named<Type>>,
    /// Where each item is defined in the text.
    #[serde(skip)]
    pub locations: DefinitionLocations,
}

impl ResolvedService {
    /// The service as indented JSON, with a line break at the end.
    pub fn to_json(&self) -> String {
        // Only a map whose keys are not strings could fail, and there is none.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}
