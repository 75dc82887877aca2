//! Substitution mappings (1.3 sections 3.8.8 to 3.8.13, 2.0 chapter 15).

use tela_text::Span;
use tela_yaml::{Name, Node};

use super::NodeFilter;

/// Says how a service implements a node of another service.
#[derive(Clone, Debug)]
pub struct SubstitutionMappings {
    /// The span of the whole entry, including its key.
    pub span: Span,
    /// The type of the nodes that the service can substitute.
    pub node_type: Option<Name>,
    /// The `substitution_filter`, which such a node must pass.
    pub filter: Option<NodeFilter>,
    /// The property mappings.
    pub properties: Vec<Mapping>,
    /// The attribute mappings.
    pub attributes: Vec<Mapping>,
    /// The capability mappings.
    pub capabilities: Vec<Mapping>,
    /// The requirement mappings.
    pub requirements: Vec<Mapping>,
    /// The operations under `interfaces`.
    pub operations: Vec<OperationMapping>,
}

/// Maps an operation of the substituted type to a workflow.
#[derive(Clone, Debug)]
pub struct OperationMapping {
    /// The interface that has the operation.
    pub interface: Name,
    /// The operation.
    pub operation: Name,
    /// The workflow that carries the operation out.
    pub workflow: Name,
}

/// Maps a property, an attribute, a capability or a requirement of the substituted type, as in `host: [vm, host]`.
#[derive(Clone, Debug)]
pub struct Mapping {
    /// The key. It is usually one name, but in 2.0 it may be a path, or a requirement with a count.
    pub feature: Vec<Name>,
    /// The YAML to delete in order to remove the mapping: its item in a list, or else the value of its entry.
    pub item_or_value: Node,
    /// What the key is mapped to.
    pub targets: Vec<MappingTarget>,
    /// What is written after the colon, or under `value` in the long notation.
    pub value: Node,
}

/// The target of a mapping: an input or an output, a node, or a member of a node.
#[derive(Clone, Debug)]
pub struct MappingTarget {
    /// The names that lead to the target, such as `vm` and `host`.
    pub names: Vec<Name>,
    /// The YAML in which those names are written.
    pub node: Node,
}
