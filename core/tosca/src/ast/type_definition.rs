//! Type definitions, with the capabilities and requirements that node types define.

use tela_text::Span;
use tela_yaml::{Entry, Name, Node};

use super::{
    ArtifactDefinition, CountRange, Interface, NodeFilter, PropertyDefinition, SchemaDefinition, Trigger, TypeKind,
};

/// A type of any kind, without what it inherits. The fields that do not apply to its kind are empty.
#[derive(Clone, Debug)]
pub struct TypeDefinition {
    /// The kind of type.
    pub kind: TypeKind,
    /// The name of the type.
    pub name: Name,
    /// The YAML after the name.
    pub body: Node,
    /// The parent type.
    pub derived_from: Option<Name>,
    /// The `description`.
    pub description: Option<Name>,
    /// The `version`.
    pub version: Option<Node>,
    /// The `metadata`.
    pub metadata: Option<Node>,
    /// The properties, attributes, interfaces and restrictions.
    pub members: MemberDefinitions,
    /// The capabilities of a node type.
    pub capabilities: Vec<CapabilityDefinition>,
    /// The requirements of a node type.
    pub requirements: Vec<RequirementDefinition>,
    /// The artifacts of a node type.
    pub artifacts: Vec<ArtifactDefinition>,
    /// The inputs, operations and notifications of an interface type.
    pub interface: Option<Interface>,
    /// The conditions and the key and entry schemas of a data type. Its `type_name` is the `data_type` of a scalar
    /// type.
    pub schema: SchemaDefinition,
    /// The units of a scalar type, each with its multiplier.
    pub units: Vec<Entry>,
    /// The unit prefixes of a scalar type, each with its multiplier.
    pub prefixes: Vec<Entry>,
    /// The unit in which the values of a scalar type are compared.
    pub canonical_unit: Option<Name>,
    /// The triggers of a policy type.
    pub triggers: Vec<Trigger>,
}

impl TypeDefinition {
    /// The span of the name and the body.
    pub fn span(&self) -> Span {
        self.name.span().to(self.body.span())
    }
}

/// The members that a type, a capability definition or a relationship definition adds or refines.
#[derive(Clone, Debug, Default)]
pub struct MemberDefinitions {
    /// The property definitions.
    pub properties: Vec<PropertyDefinition>,
    /// The attribute definitions.
    pub attributes: Vec<PropertyDefinition>,
    /// The interface definitions.
    pub interfaces: Vec<Interface>,
    /// Each restriction, with the names of the types that it allows.
    pub restrictions: Vec<(Restriction, Vec<Name>)>,
    /// Whether part of the definition could not be read, so that it may have more members.
    pub is_incomplete: bool,
}

/// A keyname whose list of types limits what a type may be used with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Restriction {
    /// `valid_source_node_types`, or `valid_source_types` in 1.x.
    SourceNodes,
    /// `valid_target_node_types`
    TargetNodes,
    /// `valid_capability_types`, or `valid_target_types` in 1.x.
    Capabilities,
    /// `valid_relationship_types`
    Relationships,
    /// The `members` of a group type.
    Members,
    /// The `targets` of a policy type.
    PolicyTargets,
}

/// An entry under the `capabilities` of a node type.
#[derive(Clone, Debug)]
pub struct CapabilityDefinition {
    /// The name of the capability.
    pub name: Name,
    /// The capability type.
    pub type_name: Option<Name>,
    /// The `description`.
    pub description: Option<Name>,
    /// What the definition refines of the capability type.
    pub members: MemberDefinitions,
    /// How many relationships may end at the capability. Only 1.x has this.
    pub occurrences: Option<CountRange>,
}

/// An item under the `requirements` of a node type.
#[derive(Clone, Debug)]
pub struct RequirementDefinition {
    /// The name of the requirement.
    pub name: Name,
    /// The `description`.
    pub description: Option<Name>,
    /// A capability type, or the name of a capability of `node`.
    pub capability: Option<Name>,
    /// The node type that a target must have.
    pub node: Option<Name>,
    /// The relationship type.
    pub relationship: Option<Name>,
    /// What the definition refines of the relationship type.
    pub relationship_members: MemberDefinitions,
    /// How many relationships the requirement may have.
    pub count_range: Option<CountRange>,
    /// The 2.0 condition that a target must satisfy.
    pub node_filter: Option<Node>,
    /// The filter that some dialects of 1.x allow here. Mistakes in it are not reported.
    pub dialect_filter: Option<NodeFilter>,
    /// Whether part of the definition could not be read.
    pub is_incomplete: bool,
}
