//! How something differs between two versions of a service.

use serde::{Deserialize, Serialize};

/// What has become of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Only the newer version has it.
    Added,
    /// Only the older version has it.
    Removed,
    /// Both have it, and it differs.
    Changed,
    /// Both have it, under different names. It may differ in more.
    Renamed,
}
impl Status {
    /// `added`, `removed`, `changed` or `renamed`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Renamed => "renamed",
        }
    }
}
