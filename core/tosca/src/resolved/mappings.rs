//! The substitution mappings of a resolved service.

use serde::Serialize;

use super::{Expression, Named, Path};

/// How a service implements a node of another service. It includes the mappings that 1.x implies by equal names.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SubstitutionMappings {
    /// The type of the substituted node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_type: Option<String>,
    /// The condition that the substituted node must satisfy. If 1.x maps a property to a constant, the condition
    /// includes that the property has this value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub substitution_filter: Option<Expression>,
    /// Where the value of each property goes: to inputs, or in 1.x also to properties of nodes.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub properties: Named<ValueMapping>,
    /// Where the value of each attribute comes from. An output is replaced by its value.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<ValueMapping>,
    /// The capability inside the service that each capability of the substituted node is mapped to.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub capabilities: Named<Port>,
    /// The mappings of each requirement, in their order.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub requirements: Named<Vec<RequirementMapping>>,
    /// The workflow that carries out each `Interface.operation`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub operations: Named<String>,
    /// Mappings that have no standard form.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
}

/// The mapping of one property or attribute. Only `inner` is serialised, since the key of the mapping says the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct ValueMapping {
    /// The path from the substituted node to the capability or relationship that has the value. It has no steps for a
    /// value of the node itself.
    #[serde(skip)]
    pub outer_path: Path,
    /// The name of the property or attribute.
    #[serde(skip)]
    pub outer_name: String,
    /// What the value is mapped to inside the service.
    pub inner: Vec<Expression>,
}

/// One mapping of a requirement.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RequirementMapping {
    /// How many of the substituted node's relationships the mapping takes, if it says so: a number, or `UNBOUNDED`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<String>,
    /// The requirements inside the service that get those relationships.
    pub targets: Vec<Port>,
}

/// A capability or a requirement of a node template.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Port {
    /// The name of the node template.
    pub node: String,
    /// The name of the capability or requirement. It is `None` if a requirement is mapped to a whole selectable node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}
