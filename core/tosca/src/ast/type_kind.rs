//! The eight kinds of type.

use serde::{Deserialize, Serialize};

use crate::grammar::{Section, sections};

/// The kind of a type. The kinds are ordered so that the members of a type have types of earlier kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum TypeKind {
    Data,
    Artifact,
    Capability,
    Interface,
    Relationship,
    Node,
    Group,
    Policy,
}

impl TypeKind {
    /// Every kind, in the order in which types are resolved.
    pub const ALL: [Self; 8] = [
        Self::Data,
        Self::Artifact,
        Self::Capability,
        Self::Interface,
        Self::Relationship,
        Self::Node,
        Self::Group,
        Self::Policy,
    ];

    /// The keyname under which a file defines types of this kind, and the section of one such definition.
    pub fn grammar(self) -> (&'static str, &'static Section) {
        match self {
            Self::Data => ("data_types", &sections::DATA_TYPE),
            Self::Artifact => ("artifact_types", &sections::ARTIFACT_TYPE),
            Self::Capability => ("capability_types", &sections::CAPABILITY_TYPE),
            Self::Interface => ("interface_types", &sections::INTERFACE_TYPE),
            Self::Relationship => ("relationship_types", &sections::RELATIONSHIP_TYPE),
            Self::Node => ("node_types", &sections::NODE_TYPE),
            Self::Group => ("group_types", &sections::GROUP_TYPE),
            Self::Policy => ("policy_types", &sections::POLICY_TYPE),
        }
    }

    /// The keyname under which a file defines types of this kind, such as `node_types`.
    pub fn keyname(self) -> &'static str {
        self.grammar().0
    }

    /// The kind for a message, such as "a node type".
    pub fn with_article(self) -> &'static str {
        self.grammar().1.noun
    }

    /// The kind for a message, such as "node type".
    pub fn noun(self) -> &'static str {
        self.with_article().split_once(' ').map_or("", |(_, noun)| noun)
    }
}
