//! The links that a design descends from. A merge uses them to find the version that two designs have in common.
//!
//! A link carries only the ids of those versions. Their content is kept by whoever made or opened the earlier link.

use std::fmt;

use serde::{Deserialize, Serialize};
use tela_text::Fingerprint;

use super::Design;

/// The number of hexadecimal digits in an id. 48 bits tell apart far more links than one browser keeps.
const ID_DIGITS: usize = 12;
/// How many ancestors of each kind a link names.
const MAX_IN_LINK: usize = 3;
/// How many ancestors of each kind a design remembers.
const MAX_REMEMBERED: usize = 50;

/// Identifies the content of a link. It is a hash of that content, so every link has one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VersionId(String);

impl fmt::Display for VersionId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A link whose content a design has built on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ancestor {
    /// The link was made from this design.
    Sent(VersionId),
    /// The design was opened from the link, or the link was merged into it.
    Received(VersionId),
}

impl Ancestor {
    fn id(&self) -> &VersionId {
        let (Self::Sent(id) | Self::Received(id)) = self;
        id
    }
}

/// The links that a design descends from, the latest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Ancestry(Vec<Ancestor>);

impl Ancestry {
    fn remove(&mut self, id: &VersionId) {
        self.0.retain(|ancestor| ancestor.id() != id);
    }

    /// Keeps the latest `max_of_each_kind` links that were sent, and as many that were received. The kinds are counted
    /// apart, so that making many links never pushes out the one that the design came from.
    fn truncate(&mut self, max_of_each_kind: usize) {
        let mut sent_count = 0;
        let mut received_count = 0;
        self.0.retain(|ancestor| {
            let count = match ancestor {
                Ancestor::Sent(_) => &mut sent_count,
                Ancestor::Received(_) => &mut received_count,
            };
            *count += 1;
            *count <= max_of_each_kind
        });
    }
}

impl Design {
    /// The id that a link with exactly this design has.
    pub(crate) fn version_id(&self) -> VersionId {
        let content = (&self.contents.texts, &self.canvas.layout, &self.options.choices);
        let mut json = serde_json::to_vec(&content).unwrap_or_default();
        // Stored links name each other by these ids, so a design without drawings must keep the id that it has there.
        if !self.canvas.drawings.is_empty() {
            json.extend(serde_json::to_vec(&self.canvas.drawings).unwrap_or_default());
        }
        let fingerprint = Fingerprint::of(&json);
        VersionId(fingerprint.as_str()[..ID_DIGITS].to_owned())
    }

    /// The versions that the design descends from, the latest first.
    pub fn ancestors(&self) -> impl Iterator<Item = &VersionId> {
        self.ancestors.0.iter().map(Ancestor::id)
    }

    /// Records that a link with this [version](crate::package::SharedLink::version) was made from the design.
    pub fn record_link_sent(&mut self, version: VersionId) {
        self.ancestors.remove(&version);
        self.ancestors.0.insert(0, Ancestor::Sent(version));
        self.ancestors.truncate(MAX_REMEMBERED);
    }

    /// Records that the design has just been opened from a link, which becomes its first [ancestor](Self::ancestors).
    pub fn record_link_received(&mut self) {
        // The links that the sender made are received ones for whoever opens this link.
        let ids = std::iter::once(self.version_id()).chain(self.ancestors().cloned());
        self.ancestors = Ancestry(ids.map(Ancestor::Received).collect());
    }

    /// Records that another design has been merged into this one, which thus descends from its ancestors too.
    pub fn inherit_ancestors(&mut self, merged: &Self) {
        let new_ids = merged
            .ancestors()
            .filter(|&id| self.ancestors().all(|known| known != id));
        let new_ancestors: Vec<Ancestor> = new_ids.cloned().map(Ancestor::Received).collect();
        self.ancestors.0.splice(..0, new_ancestors);
        self.ancestors.truncate(MAX_REMEMBERED);
    }

    /// Keeps only the few ancestors that a link of this design is to name. The link's own version is not among them.
    pub(crate) fn shorten_ancestry(&mut self) {
        let version = self.version_id();
        self.ancestors.remove(&version);
        self.ancestors.truncate(MAX_IN_LINK);
    }
}
