//! The type definitions of a resolved service.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Artifact, Expression, Interface, Named, Parameter, Schema, Trigger};

/// A type of any kind, without what it only inherits.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Type {
    /// The parent type. A root type of 1.x that adds nothing counts as no parent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derived_from: Option<String>,
    /// The properties, attributes, interfaces and restrictions.
    #[serde(flatten)]
    pub members: Members,
    /// The capabilities of a node type.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub capabilities: Named<CapabilityDefinition>,
    /// The requirements of a node type.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub requirements: Named<RequirementDefinition>,
    /// The artifacts of a node type.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub artifacts: Named<Artifact>,
    /// The inputs and operations of an interface type.
    #[serde(flatten)]
    pub interface: Option<Interface<Parameter>>,
    /// The conditions and the key and entry schemas of a data type.
    #[serde(flatten)]
    pub schema: Schema,
    /// The triggers of a policy type.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub triggers: Named<Trigger>,
    /// The units and prefixes of a scalar type, and the `mime_type` and `file_ext` of an artifact type.
    #[serde(flatten)]
    pub settings: Named<Expression>,
    /// The description, version and metadata, and the keynames of a dialect.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// The members that a type, or one of its capabilities or relationships, adds or refines.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Members {
    /// The property definitions.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub properties: Named<Parameter>,
    /// The attribute definitions.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<Parameter>,
    /// The interface definitions.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub interfaces: Named<Interface<Parameter>>,
    /// The types that the owner may be used with, under the keynames of 2.0, such as `valid_source_node_types`.
    #[serde(flatten)]
    pub restrictions: Named<BTreeSet<String>>,
}

/// A capability of a node type.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CapabilityDefinition {
    /// The capability type.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// What the definition refines of the capability type.
    #[serde(flatten)]
    pub members: Members,
    /// The description, and the `occurrences` of 1.x.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// A requirement of a node type.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RequirementDefinition {
    /// The type or the name of the capability that a target must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capability: Option<String>,
    /// The node type that a target must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// The relationship type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relationship: Option<String>,
    /// What the definition refines of the relationship type.
    #[serde(flatten)]
    pub members: Members,
    /// The minimum and maximum number of relationships. A maximum of `None` is `UNBOUNDED`.
    pub count_range: (u64, Option<u64>),
    /// The condition that a target must satisfy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_filter: Option<Expression>,
    /// The description.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}
