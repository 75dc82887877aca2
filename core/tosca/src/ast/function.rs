//! Function definitions (2.0 section 10.4).

use tela_yaml::{Name, Node};

use super::{ArtifactDefinition, SchemaDefinition};

/// An entry under `functions`.
#[derive(Clone, Debug)]
pub struct FunctionDefinition {
    /// The name of the function, without a `$`.
    pub name: Name,
    /// The ways in which the function can be called.
    pub signatures: Vec<SignatureDefinition>,
}

/// One way to call a function.
#[derive(Clone, Debug)]
pub struct SignatureDefinition {
    /// The schema of each mandatory argument.
    pub arguments: Vec<SchemaDefinition>,
    /// The schema of each argument that may follow the mandatory ones.
    pub optional_arguments: Vec<SchemaDefinition>,
    /// Whether the last argument may be repeated.
    pub is_variadic: bool,
    /// The schema of the result.
    pub result: SchemaDefinition,
    /// The artifacts that the implementation defines inline.
    pub artifacts: Vec<ArtifactDefinition>,
    /// The YAML of the whole signature.
    pub body: Node,
}
