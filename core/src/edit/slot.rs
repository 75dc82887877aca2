//! The addresses that forms hand out and edits come back with.

use serde::{Deserialize, Serialize};

use super::{NameKind, Origin};
use crate::topology::Feature;
use crate::yaml::Path;

/// Where the value of a field goes. It names things rather than offsets, so it outlives edits elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot(pub(crate) Place);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Place {
    /// A keyname that holds no TOSCA value, such as a description.
    Keyname(Holder, Path),
    /// A value, with the YAML that would define an input of its type.
    Value {
        holder: Holder,
        path: Path,
        definition: String,
        blank_entry: String,
    },
    Directive {
        node: String,
        word: String,
    },
    /// The target of a requirement.
    Target(Origin),
    RelationshipType {
        source: String,
        position: usize,
    },
    /// The inputs or the outputs, or one of them.
    Parameters(NameKind, Option<String>),
    SubstitutedType,
    /// A mapping that exists, by its position, or a new one.
    Mapping {
        feature: Feature,
        outer: String,
        route: Option<usize>,
    },
    /// A heading, or something that is only shown.
    Nowhere,
}

/// The map that a path starts from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Holder {
    File,
    Node(String),
    /// The long notation of a requirement assignment.
    Requirement {
        source: String,
        position: usize,
    },
    /// The long notation of its relationship, or the relationship template that it names.
    Relationship {
        source: String,
        position: usize,
    },
    Parameter(NameKind, String),
    /// The trial values, which are a file of their own.
    Trial,
}

impl NameKind {
    pub(crate) fn keyname(self) -> &'static str {
        match self {
            Self::Node => "node_templates",
            Self::Input => "inputs",
            Self::Output => "outputs",
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Node => "node",
            Self::Input => "input",
            Self::Output => "output",
        }
    }
}
