//! The definitions of inputs, outputs, properties and attributes in a resolved service.

use serde::Serialize;

use super::{Expression, Named};

/// The definition of an input, an output, a property or an attribute, merged with the definitions that it refines.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Parameter {
    /// The type of the value and the conditions on it.
    #[serde(flatten)]
    pub schema: Schema,
    /// Whether the parameter may have no value. This is false for a parameter with a default.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    /// The value that the parameter has unless it is assigned another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Expression>,
    /// The fixed value. For the output of an operation, this is the attribute in which the output is stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Expression>,
    /// The description, the metadata, and keynames for the forms of other tools.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// The type of a value and the conditions on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Schema {
    /// The name of the data type.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// The schema of the keys of a map. It is `None` if any string is allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_schema: Option<Box<Schema>>,
    /// The schema of the entries of a list or a map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_schema: Option<Box<Schema>>,
    /// The condition on the value, apart from the conditions of its data type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation: Option<Expression>,
    /// The properties of the data type that are refined for this use of it.
    #[serde(rename = "refined_properties", skip_serializing_if = "Named::is_empty")]
    pub properties: Named<Parameter>,
}

impl Schema {
    /// The schema of any string.
    pub(super) fn string() -> Self {
        Self {
            type_name: Some("string".to_owned()),
            ..Self::default()
        }
    }
}
