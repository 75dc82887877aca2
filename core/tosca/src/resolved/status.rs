//! How an item differs between two versions of a service.

use serde::{Deserialize, Serialize};

/// What has happened to an item between an older and a newer version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeStatus {
    /// Only the newer version has the item.
    Added,
    /// Only the older version has the item.
    Removed,
    /// Both versions have the item, and it differs.
    Changed,
    /// Both versions have the item, under different names. It may differ in other ways too.
    Renamed,
}

impl ChangeStatus {
    /// The status in lower case, such as `added`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Renamed => "renamed",
        }
    }
}
