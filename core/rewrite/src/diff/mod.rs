//! What differs between two versions of a project.
//!
//! Files are paired first, by path or by content. Two TOSCA files are then compared by their [resolved
//! services](tela_tosca::resolved), so formatting, order and notation do not count.

mod definitions;
mod header;
mod pairing;
mod revision;
mod text;
mod users;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tela_text::Region;
use tela_tosca::resolved::Section;
pub use tela_tosca::resolved::Status;

use self::definitions::ServiceComparison;
pub(crate) use self::header::is_header_keyname;
use self::pairing::{FilePair, Pairing};
pub use self::revision::Revision;

/// All that differs. The differences of one file stand together, and those of the open service come first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    /// One for each thing that differs.
    pub differences: Vec<Difference>,
    /// The nodes of the newer version's open service that have a script or an implementation which differs.
    pub affected_nodes: BTreeSet<String>,
}

/// One thing that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The path of its file in the older version, unless that lacks the file.
    pub old_file: Option<String>,
    /// The same in the newer version.
    pub new_file: Option<String>,
    /// Where it is defined in the older version, unless it is a file or a header.
    pub old_region: Option<Region>,
    /// The same in the newer version. A relationship has the place of its node.
    pub new_region: Option<Region>,
    /// What it is.
    pub item: Item,
    /// Its name in the newer version, or in the older if it was removed. That of a file is its path from the folder of the
    /// project, and a relationship is named `source › requirement → target`.
    pub name: String,
    /// Its name in the older version, if it was renamed.
    pub old_name: Option<String>,
    /// What has become of it.
    pub status: Status,
    /// What differs in it, if both versions have it.
    pub details: Vec<Detail>,
}

/// A kind of thing that can differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    /// A whole file.
    File,
    /// What a TOSCA file has besides its types and its templates, such as its imports.
    Header,
    /// A template, a parameter, a workflow or a type.
    Definition(Section),
    /// A requirement assignment. The names are those of the newer version.
    Relationship {
        /// The node that has it.
        source: String,
        /// Its requirement.
        requirement: String,
        /// The node that it names, unless it leaves its target open.
        target: Option<String>,
    },
}

/// One value that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    /// The way to it, such as `host › mem_size`.
    pub label: String,
    /// What it was, if anything.
    pub old: Option<String>,
    /// What it is, if anything.
    pub new: Option<String>,
}

impl Item {
    /// Such as `file`, `relationship` or `node type`.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Header => "header",
            Self::Definition(section) => section.noun(),
            Self::Relationship { .. } => "relationship",
        }
    }
}

impl Difference {
    /// The path of its file in the newer version, or in the older if only that has the file.
    pub fn file(&self) -> &str {
        self.new_file
            .as_deref()
            .or(self.old_file.as_deref())
            .unwrap_or_default()
    }
}

impl Revision {
    /// How this version differs from an older one.
    pub fn diff(&self, older: &Self) -> Diff {
        let pairing = Pairing::new(older, self);
        let services = ServiceComparison::new(older, self, &pairing);
        let mut differences = Vec::new();
        for pair in &pairing.pairs {
            let definitions = services.differences(pair);
            let details = if definitions.is_none() {
                text::details(older, self, pair)
            } else {
                Vec::new()
            };
            differences.extend(file_difference(older, self, pair, details));
            differences.extend(definitions.into_iter().flatten());
        }
        Diff {
            affected_nodes: users::affected_nodes(self, &differences),
            differences,
        }
    }
}

/// `details` are the differences of a file that is compared as text or as bytes.
fn file_difference(older: &Revision, newer: &Revision, pair: &FilePair, details: Vec<Detail>) -> Option<Difference> {
    let old_name = pair.old.as_ref().map(|path| older.relative(path));
    let new_name = pair.new.as_ref().map(|path| newer.relative(path));
    let (status, name, old_name) = match (old_name, new_name) {
        (None, name) => (Status::Added, name?, None),
        (Some(name), None) => (Status::Removed, name, None),
        (old_name, Some(name)) if pair.is_renamed => (Status::Renamed, name, old_name),
        (_, Some(name)) if !details.is_empty() => (Status::Changed, name, None),
        _ => return None,
    };
    Some(Difference {
        old_name,
        details,
        ..pair.difference(Item::File, name, status)
    })
}
