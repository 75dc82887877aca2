//! What is stored about a project besides its design. Times are milliseconds since 1970.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::ProjectId;

const MOST_VERSIONS: usize = 40;
const MOST_VERSION_BYTES: usize = 64 * 1024 * 1024;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub id: ProjectId,
    pub name: String,
    pub files: usize,
    pub modified: f64,
    /// Rises with each edit that is saved, but not with a change of the view.
    pub saves: u64,
    /// The tab that saved the last edit.
    pub writer: String,
    /// The oldest first.
    pub versions: Vec<Version>,
    pub deleted: Option<f64>,
    /// The paths that have changed since the project was last opened from files, exported or saved to its folder.
    /// None if that is not known, so that all count as changed.
    pub unexported: Option<BTreeSet<String>>,
}

/// Who saves, and which edit their design builds on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stamp {
    pub saves: u64,
    pub writer: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub number: u64,
    pub modified: f64,
    bytes: usize,
}

impl Summary {
    /// Whether some of the work has no copy outside this browser.
    pub fn is_only_here(&self) -> bool {
        self.unexported.as_ref().is_none_or(|paths| !paths.is_empty())
    }

    /// Whether a tab has missed an edit of another. It cannot miss its own, though it may close before it hears that
    /// the last of them was written.
    pub(super) fn is_ahead_of(&self, stamp: &Stamp) -> bool {
        self.saves != stamp.saves && self.writer != stamp.writer
    }

    /// Lists the present state as a version, and gives its number.
    pub(super) fn add_version(&mut self, bytes: usize) -> u64 {
        let number = self.saves;
        self.versions.push(Version {
            number,
            modified: self.modified,
            bytes,
        });
        self.saves += 1;
        number
    }

    /// Takes out the oldest versions that are past the limits. The first stays, since it is what came.
    pub(super) fn thin_versions(&mut self) -> Vec<Version> {
        let mut dropped = Vec::new();
        let bytes = |versions: &[Version]| versions.iter().map(|version| version.bytes).sum::<usize>();
        while self.versions.len() > MOST_VERSIONS
            || (self.versions.len() > 2 && bytes(&self.versions) > MOST_VERSION_BYTES)
        {
            dropped.push(self.versions.remove(1));
        }
        dropped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_with_only_the_first_keys_opens_and_counts_as_unexported() {
        let summary: Summary =
            serde_json::from_str(r#"{"id":"a","name":"b","files":1,"modified":2.0,"saves":3}"#).unwrap();
        assert_eq!(
            (summary.name.as_str(), summary.saves, summary.versions.len()),
            ("b", 3, 0)
        );
        assert!(summary.is_only_here());
    }

    #[test]
    fn the_first_and_the_latest_versions_stay() {
        let mut summary = Summary::default();
        for _ in 0..4 {
            summary.add_version(MOST_VERSION_BYTES / 3);
        }
        assert_eq!(summary.thin_versions().len(), 1);
        assert_eq!(
            Vec::from_iter(summary.versions.iter().map(|version| version.number)),
            [0, 2, 3]
        );
    }

    #[test]
    fn only_an_edit_of_another_tab_can_be_missed() {
        let summary = Summary {
            saves: 5,
            writer: "a".into(),
            ..Summary::default()
        };
        let has_missed = |saves, writer: &str| {
            summary.is_ahead_of(&Stamp {
                saves,
                writer: writer.into(),
            })
        };
        assert_eq!(
            [has_missed(4, "b"), has_missed(5, "b"), has_missed(4, "a")],
            [true, false, false]
        );
    }
}
