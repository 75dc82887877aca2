//! The results of resolving a path: the value that it reads or why it reads none, and the steps that it took.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use crate::project::TypeId;
use crate::topology::{Feature, MemberPath, NodeId, Owner, RelationshipId};
use crate::types::{Members, Schema};

/// What a path reads.
#[derive(Debug)]
pub enum PathResolution {
    /// The path leads to an input, a property or an attribute, or to a part of one.
    Value {
        /// The schema of what is read, after the nested steps.
        schema: Arc<Schema>,
        /// Where the value is written, if it is known at design time.
        source: Option<Box<ValueSource>>,
        /// The node and its member, if the path ends at a node template or at one of its capabilities.
        end: Option<Box<PathEnd>>,
        /// Whether some processors would return a list of such values. That is so if a 2.0 path has no index after a
        /// requirement that can have several relationships.
        may_be_list: bool,
    },
    /// The path goes through something that is not known before deployment.
    Unknown,
    /// The path is wrong.
    Error(PathError),
}

/// The property or attribute of a node template, or of one of its capabilities, at which a path ends.
#[derive(Debug)]
pub struct PathEnd {
    /// The node template.
    pub node: NodeId,
    /// The property or the attribute.
    pub member: MemberPath,
    /// The indexes and keys that select a part of its value.
    pub nested: Vec<Node>,
}

/// The YAML that gives an input or a property its value.
#[derive(Debug)]
pub struct ValueSource {
    /// The whole value as it is written. It may contain functions.
    pub value: Node,
    /// The schema of the whole value.
    pub schema: Arc<Schema>,
    /// The owner for which the functions in the value are evaluated.
    pub owner: Owner,
    /// The indexes and keys that select a part of the value.
    pub nested: Vec<Node>,
    /// Whether the value is the default of an input, which a deployment may replace.
    pub is_input_default: bool,
}

/// What is wrong with a path.
#[derive(Debug)]
pub enum PathError {
    /// This nested step selects nothing in a value of the type that is described, such as an index into a string.
    NotIndexable(Node, String),
    /// The path starts with this `HOST`, but the node has no host and cannot be given one.
    NoHost(Name),
    /// A step names a member that does not exist.
    MissingMember {
        /// What was searched, in words for a message: "`server`" or "the relationship".
        searched: String,
        /// The kind of member that was looked for.
        feature: Feature,
        /// The step.
        name: Name,
        /// The names that do exist there.
        available_names: Vec<Name>,
        /// False if the node is chosen at deployment, since it may then be of a derived type that has the member.
        is_certain: bool,
    },
    /// This keyword has no meaning at its position, such as `TARGET` after a node.
    MisplacedKeyword(Name),
    /// The path ends before it names an input, a property or an attribute.
    Incomplete,
}

/// A node that a path goes through, and that is chosen only at deployment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeferredTarget {
    /// A node template with the directive `select`.
    Selectable(NodeId),
    /// The target of the named requirement of a node. The id is that of its assignment, if it has one.
    Dangling(NodeId, Name, Option<RelationshipId>),
}

/// One step of a path, with what its name was looked up in. It is recorded even if the name was not found, so that
/// completion can offer the names that exist there.
#[derive(Clone, Debug)]
pub enum TracedStep<'a> {
    /// From a node of this type to its capability.
    Capability(Name, TypeId),
    /// From a node of this type to a relationship of its requirement.
    Requirement(Name, TypeId),
    /// From a relationship to one of its ends, given by the 2.0 keyword: `SOURCE`, `TARGET` or `CAPABILITY`.
    RelationshipEnd(&'static str),
    /// To a property or an attribute.
    Value(Name, PropertyHolder<'a>),
}

/// What a path looks for a property or an attribute in.
#[derive(Clone, Copy, Debug)]
pub enum PropertyHolder<'a> {
    /// A node of this type.
    Node(TypeId),
    /// A relationship with these members.
    Relationship(&'a Members),
    /// A capability, or a value of a data type, with these members.
    CapabilityOrRecord(&'a Members),
}
