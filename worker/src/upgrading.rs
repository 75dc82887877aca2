//! An upgrade to TOSCA 2.0, with the lines that it changes.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, ChangeTag};
use tela_core::{Project, Source, Upgrade};

/// Comparing takes time with the square of the length, so only the start of a longer file is shown.
const MOST_LINES: usize = 3_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub upgrade: Upgrade,
    /// For each file of the upgrade.
    pub changes: Vec<Vec<DiffLine>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DiffLine {
    Same(usize, String),
    Removed(usize, String),
    Added(usize, String),
    /// Lines that are not shown.
    Gap,
}

impl Proposal {
    pub(crate) fn new(project: &Project, paths: &[String]) -> Self {
        let upgrade = project.upgrade(&Vec::from_iter(paths.iter().map(String::as_str)));
        let changes = upgrade
            .files
            .iter()
            .map(|(path, new)| diff(project.source(path).map_or("", Source::text), new.text()));
        Self {
            changes: changes.collect(),
            upgrade,
        }
    }
}

fn diff(old: &str, new: &str) -> Vec<DiffLine> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines().take(MOST_LINES)));
    let is_cut = old.len().max(new.len()) == MOST_LINES;
    let mut steps = similar::capture_diff_slices(Algorithm::Patience, &old, &new);
    // Where the texts are cut, they differ for that reason alone.
    steps.pop_if(|_| is_cut);
    let line = |change: similar::Change<&str>| {
        let (number, text) = (
            change.old_index().or(change.new_index()).unwrap_or_default() + 1,
            change.value().to_owned(),
        );
        match change.tag() {
            ChangeTag::Equal => DiffLine::Same(number, text),
            ChangeTag::Delete => DiffLine::Removed(number, text),
            ChangeTag::Insert => DiffLine::Added(number, text),
        }
    };
    let hunks = similar::group_diff_ops(steps, 2).into_iter();
    let hunks = hunks.map(|hunk| Vec::from_iter(hunk.iter().flat_map(|step| step.iter_changes(&old, &new)).map(line)));
    let mut lines = hunks.collect::<Vec<Vec<DiffLine>>>().join(&DiffLine::Gap);
    lines.extend(is_cut.then_some(DiffLine::Gap));
    lines
}
