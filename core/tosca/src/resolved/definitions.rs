//! The definitions of a resolved service: parameters and types.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Artifact, Expression, Interface, Named, Trigger};

/// The definition of an input, an output, a property or an attribute, with all that it refines.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Parameter {
    /// What its value must look like.
    #[serde(flatten)]
    pub schema: Schema,
    /// Whether it may stay without a value. One with a default never does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    /// The value that it has unless it is given another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Expression>,
    /// The value that it always has. For an operation's output, the attribute that it goes to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Expression>,
    /// Its description, its metadata, and keynames for the forms of other tools.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// What a value must look like.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Schema {
    /// Its data type.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// The schema of the keys of a map, unless they are any strings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_schema: Option<Box<Schema>>,
    /// The schema of the entries of a list or a map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_schema: Option<Box<Schema>>,
    /// What must hold of it, besides what its data type asks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation: Option<Expression>,
    /// The properties of the data type that are refined for this use of it.
    #[serde(rename = "refined_properties", skip_serializing_if = "Named::is_empty")]
    pub properties: Named<Parameter>,
}

/// What a type, or a capability or relationship of one, adds or refines. What it only inherits is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Members {
    /// Its properties.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub properties: Named<Parameter>,
    /// Its attributes.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<Parameter>,
    /// Its interfaces.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub interfaces: Named<Interface<Parameter>>,
    /// The types that it may be used with, under the keynames of 2.0, such as `valid_source_node_types`.
    #[serde(flatten)]
    pub restrictions: Named<BTreeSet<String>>,
}

/// A type of any kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Type {
    /// Its parent. The root types of 1.x that add nothing count as none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derived_from: Option<String>,
    /// Its properties, attributes and interfaces.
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
    /// What a data type asks of its values.
    #[serde(flatten)]
    pub schema: Schema,
    /// The triggers of a policy type.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub triggers: Named<Trigger>,
    /// The units and prefixes of a scalar type, and what tells the files of an artifact type.
    #[serde(flatten)]
    pub settings: Named<Expression>,
    /// Its description, version and metadata, and the keynames of a dialect.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// A capability of a node type.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CapabilityDefinition {
    /// Its type.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// What it refines of that type.
    #[serde(flatten)]
    pub members: Members,
    /// Its description, and the `occurrences` of 1.x.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// A requirement of a node type.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RequirementDefinition {
    /// The type or the name of the capability that it needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capability: Option<String>,
    /// The type of the node that it needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// The type of its relationships.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relationship: Option<String>,
    /// What it refines of that type.
    #[serde(flatten)]
    pub members: Members,
    /// The least and the most relationships that it may have. With no most, any number will do.
    pub count_range: (u64, Option<u64>),
    /// What must hold of a target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_filter: Option<Expression>,
    /// Its description.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}
