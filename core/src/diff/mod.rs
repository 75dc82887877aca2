//! What differs between the models of two versions of a service. Formatting, order and notation do not count, and
//! values are compared as inputs, types and functions leave them.

mod facets;
mod outline;

use serde::{Deserialize, Serialize};

use self::facets::Facets;
use self::outline::{Item, outline};
use crate::topology::Facts;

/// All that differs, in the order of the newer version, and last what it has lost.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diff {
    /// One for each thing that differs.
    pub differences: Vec<Difference>,
}

/// One thing that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// What it is, in a word or two: `node`, `relationship`, `input`, `node type`, and so on.
    pub kind: String,
    /// Its name. A part of an abstract node is named as in the flattened service, and a relationship
    /// `source › requirement → target`.
    pub name: String,
    /// What has become of it.
    pub status: Status,
    /// What differs in it, if both versions have it.
    pub details: Vec<Detail>,
    /// The node that it is or belongs to.
    pub node: Option<String>,
    /// The node of the entry file that this node is, or is a part of.
    pub outermost: Option<String>,
}

/// What has become of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Only the newer version has it.
    Added,
    /// Only the older version has it.
    Removed,
    /// Both have it, and it differs.
    Changed,
}

/// One value that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Detail {
    /// The way to it, such as `host › mem_size`.
    pub label: String,
    /// What it was, if anything. A function is followed by `=` and its result.
    pub old: Option<String>,
    /// What it is, if anything.
    pub new: Option<String>,
    /// False for a description, and for a value that is only reached in another way.
    pub has_effect: bool,
}

impl Status {
    /// `added`, `removed` or `changed`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}

impl Difference {
    /// Whether a deployment would notice.
    pub fn has_effect(&self) -> bool {
        self.status != Status::Changed || self.details.iter().any(|detail| detail.has_effect)
    }
}

pub(crate) fn diff(old: Facts, new: Facts) -> Diff {
    let (old, new) = (outline(old), outline(new));
    let difference = |item: &Item, status: Status, details: Vec<Detail>| Difference {
        kind: item.kind.to_owned(),
        name: item.name.clone(),
        status,
        details,
        node: item.node.as_ref().map(|(node, _)| node.clone()),
        outermost: item.node.as_ref().map(|(_, outermost)| outermost.clone()),
    };
    let kept =
        new.iter().filter_map(|(key, item)| match old.get(key).map(|before| details(&before.facets, &item.facets)) {
            None => Some(difference(item, Status::Added, Vec::new())),
            Some(details) => (!details.is_empty()).then(|| difference(item, Status::Changed, details)),
        });
    let lost = old.iter().filter(|(key, _)| !new.contains_key(*key));
    Diff { differences: kept.chain(lost.map(|(_, item)| difference(item, Status::Removed, Vec::new()))).collect() }
}

fn details(old: &Facets, new: &Facets) -> Vec<Detail> {
    let labels = new.keys().chain(old.keys().filter(|label| !new.contains_key(*label)));
    let detail = |label: &String| {
        let (old, new) = (old.get(label), new.get(label));
        let means_the_same = old.map(|own| &own.meaning) == new.map(|own| &own.meaning);
        (!means_the_same || old.map(|own| &own.function) != new.map(|own| &own.function)).then(|| Detail {
            label: label.clone(),
            old: old.map(ToString::to_string),
            new: new.map(ToString::to_string),
            has_effect: !means_the_same && old.iter().chain(&new).any(|own| own.matters),
        })
    };
    labels.filter_map(detail).collect()
}
