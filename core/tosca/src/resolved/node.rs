//! The nodes of a resolved service, and their relationships.

use std::collections::BTreeSet;

use serde::Serialize;
use tela_text::Span;

use super::{Artifact, Expression, Named, Values};

/// A node template.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Node {
    /// The type, properties, attributes and operations of the node.
    #[serde(flatten)]
    pub values: Values,
    /// How many nodes are made from the template.
    pub count: Expression,
    /// The directives, such as `select` and `substitute`, under their 2.0 names.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub directives: BTreeSet<String>,
    /// The condition that an existing node must satisfy to be selected for the template.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_filter: Option<Expression>,
    /// The capabilities that have values.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub capabilities: Named<Values>,
    /// The relationships of each requirement, in order. A mandatory requirement with no assignment has an implied one.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub requirements: Named<Vec<Relationship>>,
    /// The artifacts of the template and of its type.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub artifacts: Named<Artifact>,
}

/// A requirement assignment, which makes one or more relationships.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Relationship {
    /// The node at which the relationship ends.
    #[serde(flatten)]
    pub target: Target,
    /// The capability at which the relationship ends. This is its name if the target's type determines that, and
    /// otherwise its type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capability: Option<String>,
    /// How many relationships the assignment makes.
    pub count: Expression,
    /// Whether the requirement may stay unfulfilled.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    /// The condition on the target, from the assignment and the requirement's definition together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_filter: Option<Expression>,
    /// The amount that the relationship takes of each property of the capability.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub allocation: Named<Expression>,
    /// The type, properties, attributes and operations of the relationship. The built-in root type counts as no type.
    #[serde(flatten)]
    pub values: Values,
    /// Whether the file has no assignment for this relationship. That is only a matter of notation, so it is not
    /// serialised and is never reported as a change.
    #[serde(skip)]
    pub is_implied: bool,
    #[serde(skip)]
    pub(super) assignment: AssignmentInfo,
}

/// The target of a [`Relationship`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Target {
    /// A node of a template.
    Node {
        /// The name of the node template.
        node: String,
        /// Which of the template's nodes is meant, if it makes several and the assignment picks one.
        #[serde(skip_serializing_if = "Option::is_none")]
        index: Option<Expression>,
    },
    /// A node that is chosen at deployment.
    Open {
        /// The type that the node must have.
        #[serde(skip_serializing_if = "Option::is_none")]
        node_type: Option<String>,
    },
    /// A name that is neither a template nor a type.
    Unresolved {
        /// The name as it is written.
        unresolved: String,
    },
}

/// What the assignment of a relationship states itself, as opposed to what it gets from definitions. That decides what
/// a requirement mapping passes on. It is filled in only for a service that is resolved for substitution.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct AssignmentInfo {
    /// Whether this is not a real relationship, but the prototype for those that a mapping will pass to its
    /// requirement. A prototype is the last in the list of its requirement.
    pub is_prototype: bool,
    /// Whether a requirement mapping has passed the relationship in.
    pub is_from_mapping: bool,
    /// Whether the assignment has `node`.
    pub names_target: bool,
    /// Whether the assignment has `capability`.
    pub names_capability: bool,
    /// The span of the name in the definition of the relationship type.
    pub relationship_type: Option<Span>,
    /// The properties, attributes and interfaces that the assignment gives a value.
    pub assigned: BTreeSet<(AssignedKind, String)>,
}

/// The kinds of member that the assignment of a relationship can give a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum AssignedKind {
    Property,
    Attribute,
    Interface,
}

impl Node {
    /// Whether exactly one node is made from the template.
    pub(super) fn is_single(&self) -> bool {
        self.count == Expression::Integer(1)
    }

    /// The relationships of one requirement.
    pub(super) fn relationships(&self, requirement: &str) -> &[Relationship] {
        self.requirements.get(requirement).map_or(&[], Vec::as_slice)
    }
}
