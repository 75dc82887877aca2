//! The links that a design descends from, by which a merge finds the version that two designs have in common.
//!
//! Only the ids of versions travel. Whoever made or opened a link keeps its content.

use std::fmt;

use serde::{Deserialize, Serialize};
use tela_text::Fingerprint;

use super::Design;

/// 48 bits tell apart far more links than one browser keeps.
const ID_DIGITS: usize = 12;
/// Of the links that were made, and again of those that were opened or merged.
const MOST_IN_LINK: usize = 3;
const MOST_REMEMBERED: usize = 50;

/// What tells the content of one link from that of another. It is worked out from the content, so every link has one.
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
pub enum Ancestor {
    Sent(VersionId),
    Received(VersionId),
}

impl Ancestor {
    fn id(&self) -> &VersionId {
        let (Self::Sent(id) | Self::Received(id)) = self;
        id
    }
}

impl Design {
    /// The id of a link that holds just this design.
    pub(crate) fn version_id(&self) -> VersionId {
        let content =
            serde_json::to_vec(&(&self.contents.texts, &self.canvas.layout, &self.options.choices)).unwrap_or_default();
        VersionId(Fingerprint::of(&content).as_str()[..ID_DIGITS].to_owned())
    }

    /// The versions that it descends from, the latest first.
    pub fn ancestors(&self) -> impl Iterator<Item = &VersionId> {
        self.ancestors.iter().map(Ancestor::id)
    }

    /// Records that a [link](crate::package::SharedLink::version) was made of it.
    pub fn note_sent(&mut self, version: VersionId) {
        self.ancestors.retain(|ancestor| *ancestor.id() != version);
        self.ancestors.insert(0, Ancestor::Sent(version));
        self.forget_old_ancestors(MOST_REMEMBERED);
    }

    /// Records that it has just come out of a link, which becomes its first [ancestor](Self::ancestors).
    pub fn note_received(&mut self) {
        let ids = [self.version_id()].into_iter().chain(self.ancestors().cloned());
        self.ancestors = ids.map(Ancestor::Received).collect();
    }

    /// Records that another design has been merged into it.
    pub fn inherit_ancestors(&mut self, other: &Self) {
        let new = other
            .ancestors()
            .filter(|&id| self.ancestors().all(|known| known != id));
        let new = Vec::from_iter(new.cloned().map(Ancestor::Received));
        self.ancestors.splice(..0, new);
        self.forget_old_ancestors(MOST_REMEMBERED);
    }

    /// Keeps the few ancestors that a link of this design is to name.
    pub(crate) fn shorten_ancestry(&mut self) {
        let version = self.version_id();
        self.ancestors.retain(|ancestor| *ancestor.id() != version);
        self.forget_old_ancestors(MOST_IN_LINK);
    }

    /// The two kinds are counted apart, so that making many links never pushes out the one that a design came in.
    fn forget_old_ancestors(&mut self, most: usize) {
        let (mut sent, mut received) = (0, 0);
        self.ancestors.retain(|ancestor| {
            let count = if matches!(ancestor, Ancestor::Sent(_)) {
                &mut sent
            } else {
                &mut received
            };
            *count += 1;
            *count <= most
        });
    }
}
