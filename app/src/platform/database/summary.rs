//! What is stored about a project besides its design. Times are milliseconds since 1970.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::project_id::ProjectId;

const MAX_VERSIONS: usize = 40;
const MAX_VERSION_BYTES: usize = 64 * 1024 * 1024;

/// What the list of projects shows of a project, and what tells whether another tab has changed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProjectSummary {
    pub id: ProjectId,
    pub name: String,
    /// How many files the project has.
    pub files: usize,
    pub modified: f64,
    /// Rises with each edit that is saved, but not with a change of the view.
    pub saves: u64,
    /// The id of the tab that saved the last edit.
    pub writer: String,
    /// The earlier versions, the oldest first.
    pub versions: Vec<Version>,
    /// When the project went into the bin.
    pub deleted: Option<f64>,
    /// The paths that have changed since the project was last opened from files, exported or saved to its folder.
    /// `None` if that is not known, so that all paths count as changed.
    pub unexported: Option<BTreeSet<String>>,
}

/// Says which tab is saving, and how many saves the project had when that tab last read or wrote it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SaveStamp {
    pub saves: u64,
    pub writer: String,
}

/// An earlier design of a project.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub number: u64,
    pub modified: f64,
    bytes: usize,
}

impl ProjectSummary {
    /// Whether some of the work has no copy outside this browser.
    pub fn is_only_in_browser(&self) -> bool {
        self.unexported.as_ref().is_none_or(|paths| !paths.is_empty())
    }

    /// Whether the saving tab has missed an edit of another tab. A tab cannot miss its own edits, although it may close
    /// before it learns that the last one was written.
    pub(super) fn is_ahead_of(&self, stamp: &SaveStamp) -> bool {
        self.saves != stamp.saves && self.writer != stamp.writer
    }

    /// Lists the stored design as a version, and returns the number of that version.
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

    /// Removes and returns the oldest versions that are over the limits. The very first stays, since it is the original.
    pub(super) fn remove_excess_versions(&mut self) -> Vec<Version> {
        let mut dropped = Vec::new();
        let bytes = |versions: &[Version]| versions.iter().map(|version| version.bytes).sum::<usize>();
        while self.versions.len() > MAX_VERSIONS
            || (self.versions.len() > 2 && bytes(&self.versions) > MAX_VERSION_BYTES)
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
        let summary: ProjectSummary =
            serde_json::from_str(r#"{"id":"a","name":"b","files":1,"modified":2.0,"saves":3}"#).unwrap();
        assert_eq!(
            (summary.name.as_str(), summary.saves, summary.versions.len()),
            ("b", 3, 0)
        );
        assert!(summary.is_only_in_browser());
    }

    #[test]
    fn the_first_and_the_latest_versions_stay() {
        let mut summary = ProjectSummary::default();
        for _ in 0..4 {
            summary.add_version(MAX_VERSION_BYTES / 3);
        }
        assert_eq!(summary.remove_excess_versions().len(), 1);
        assert_eq!(
            summary
                .versions
                .iter()
                .map(|version| version.number)
                .collect::<Vec<_>>(),
            [0, 2, 3]
        );
    }

    #[test]
    fn only_an_edit_of_another_tab_can_be_missed() {
        let summary = ProjectSummary {
            saves: 5,
            writer: "a".into(),
            ..ProjectSummary::default()
        };
        let has_missed = |saves, writer: &str| {
            summary.is_ahead_of(&SaveStamp {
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
