//! The result of comparing two versions of a project, as plain data.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tela_text::Region;
use tela_tosca::resolved::{ChangeStatus, DefinitionKind};

/// All that differs between two versions of a project.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    /// One entry for each thing that differs. Those of one file come together, and those of the open service come
    /// first.
    pub differences: Vec<Difference>,
    /// The nodes of the newer version's open service that have a script or an implementation which differs.
    pub affected_nodes: BTreeSet<String>,
}

/// One thing that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The path of the thing's file in the older version, or `None` if that version lacks the file.
    pub old_file: Option<String>,
    /// The path of the thing's file in the newer version, or `None` if that version lacks the file.
    pub new_file: Option<String>,
    /// Where the older version defines the thing. A file and a header have no region, and a relationship has that of
    /// its source node.
    pub old_region: Option<Region>,
    /// Where the newer version defines the thing, with the same exceptions as for [`Self::old_region`].
    pub new_region: Option<Region>,
    /// The kind of thing that differs.
    pub item: DiffItem,
    /// The thing's name in the newer version, or in the older if it was removed. The name of a file is its path from
    /// the folder of the project, and a relationship is named `source › requirement → target`.
    pub name: String,
    /// The thing's name in the older version, if it was renamed.
    pub old_name: Option<String>,
    /// Whether the thing was added, removed, renamed or changed.
    pub status: ChangeStatus,
    /// The values that differ in the thing, if both versions have it.
    pub details: Vec<Detail>,
}

impl Difference {
    /// The path of the thing's file in the newer version, or in the older if only that version has the file.
    pub fn file(&self) -> &str {
        self.new_file
            .as_deref()
            .or(self.old_file.as_deref())
            .unwrap_or_default()
    }
}

/// A kind of thing that can differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DiffItem {
    /// A whole file.
    File,
    /// What a TOSCA file has besides its types and its templates, such as its imports and its description.
    Header,
    /// A template, a parameter, a workflow or a type.
    Definition(DefinitionKind),
    /// A requirement assignment. The names are those of the newer version.
    Relationship {
        /// The node that has the assignment.
        source: String,
        /// The requirement that is assigned.
        requirement: String,
        /// The node that the assignment names, or `None` if it leaves its target open.
        target: Option<String>,
    },
}

impl DiffItem {
    /// What a message calls a thing of this kind, such as `file`, `relationship` or `node type`.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Header => "header",
            Self::Definition(section) => section.noun(),
            Self::Relationship { .. } => "relationship",
        }
    }
}

/// One value that differs within a thing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    /// Says which value it is, as in `host › mem_size`. It is meant only for showing to the user.
    pub label: String,
    /// The value in the older version, or `None` if there was none.
    pub old: Option<String>,
    /// The value in the newer version, or `None` if there is none.
    pub new: Option<String>,
}
