//! Works out an upgrade to TOSCA 2.0, with the lines that it changes.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, ChangeTag};
use tela_core::{Project, Source, Upgrade};

/// Comparing takes time with the square of the length, so only the start of a longer file is shown.
const MAX_COMPARED_LINES: usize = 3_000;
/// How many unchanged lines are shown around a change.
const CONTEXT_LINES: usize = 2;

/// An upgrade that the user has yet to accept.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UpgradePreview {
    pub upgrade: Upgrade,
    /// The changed lines of each file, in the order of `upgrade.files`.
    pub diffs: Vec<Vec<DiffLine>>,
}

/// One row of a diff, with its line number and its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DiffLine {
    Same(usize, String),
    Removed(usize, String),
    Added(usize, String),
    /// Lines that are not shown.
    Gap,
}

impl UpgradePreview {
    pub(crate) fn new(project: &Project, paths: &[String]) -> Self {
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        let upgrade = project.upgrade(&paths);
        let mut diffs = Vec::new();
        for (path, new) in &upgrade.files {
            diffs.push(diff_lines(project.source(path).map_or("", Source::text), new.text()));
        }
        Self { upgrade, diffs }
    }
}

fn diff_lines(old: &str, new: &str) -> Vec<DiffLine> {
    let old: Vec<&str> = old.lines().take(MAX_COMPARED_LINES).collect();
    let new: Vec<&str> = new.lines().take(MAX_COMPARED_LINES).collect();
    let is_truncated = old.len().max(new.len()) == MAX_COMPARED_LINES;

    let mut operations = similar::capture_diff_slices(Algorithm::Patience, &old, &new);
    if is_truncated {
        // The ends of the two texts differ only because they were cut.
        operations.pop();
    }

    let mut lines = Vec::new();
    for (index, hunk) in similar::group_diff_ops(operations, CONTEXT_LINES).iter().enumerate() {
        if index > 0 {
            lines.push(DiffLine::Gap);
        }
        lines.extend(
            hunk.iter()
                .flat_map(|operation| operation.iter_changes(&old, &new))
                .map(diff_line),
        );
    }
    if is_truncated {
        lines.push(DiffLine::Gap);
    }
    lines
}

fn diff_line(change: similar::Change<&str>) -> DiffLine {
    let number = change.old_index().or(change.new_index()).unwrap_or_default() + 1;
    let text = change.value().to_owned();
    match change.tag() {
        ChangeTag::Equal => DiffLine::Same(number, text),
        ChangeTag::Delete => DiffLine::Removed(number, text),
        ChangeTag::Insert => DiffLine::Added(number, text),
    }
}
