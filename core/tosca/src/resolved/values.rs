//! The values that a template and its type give together, including operations and the artifacts that implement them.

use serde::Serialize;

use super::{Expression, Named};

/// The values of a node, a capability, a relationship, an artifact, a group or a policy. They combine what its template
/// assigns with what its type defines.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Values {
    /// The full name of the type. A type of a profile is written `profile:name`.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// The properties that have a value, including those that only have a default.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub properties: Named<Expression>,
    /// The attributes that have an initial value.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<Expression>,
    /// The interfaces in which something is implemented or has a value.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub interfaces: Named<Interface<Expression>>,
    /// Other keynames, such as those of a dialect, which a tool may act on.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
    /// The keynames that no deployment acts on, such as `description` and `metadata`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// An interface. `P` is the type of its parameters: an [`Expression`] in a template, and a
/// [`Parameter`](super::Parameter) in a type.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Interface<P> {
    /// The interface type. Only an interface definition has it.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// The inputs that all operations of the interface get.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub inputs: Named<P>,
    /// The operations and notifications.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub operations: Named<Operation<P>>,
}

/// An operation or a notification. `P` is as for [`Interface`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Operation<P> {
    /// The artifacts that carry out the operation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implementation: Option<Implementation>,
    /// The inputs of this operation, without those of the whole interface.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub inputs: Named<P>,
    /// The outputs. The value of each is the attribute in which it is stored.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub outputs: Named<P>,
    /// Other keynames, such as those of a dialect.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
    /// The description and metadata.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// The artifacts that carry out an operation or a workflow. An artifact that the file only names is written out in
/// full.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Implementation {
    /// The artifact that is run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primary: Option<Artifact>,
    /// The artifacts that the primary one needs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dependencies: Vec<Artifact>,
    /// Other keynames, such as `timeout` and `operation_host`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
}

/// An artifact.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Artifact {
    /// The path or URL of the file. A path in the project is relative to the folder of the service, even if an imported
    /// file names it.
    pub file: Expression,
    /// The URL of the repository that has the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// The type and properties of the artifact. Its checksum, version and `deploy_path` are among the extensions.
    #[serde(flatten)]
    pub values: Values,
}

impl Values {
    /// Whether there is nothing here apart from the type.
    pub fn is_empty(&self) -> bool {
        let Self {
            type_name: _,
            properties,
            attributes,
            interfaces,
            extensions,
            annotations,
        } = self;
        properties.is_empty()
            && attributes.is_empty()
            && interfaces.is_empty()
            && extensions.is_empty()
            && annotations.is_empty()
    }
}

impl<P> Interface<P> {
    /// Whether the interface has neither inputs nor operations.
    pub(super) fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.operations.is_empty()
    }
}

impl<P> Operation<P> {
    /// Whether the operation has anything that a deployment acts on.
    pub(super) fn affects_deployment(&self) -> bool {
        self.implementation.is_some()
            || !self.inputs.is_empty()
            || !self.outputs.is_empty()
            || !self.extensions.is_empty()
    }
}
