//! Sorts problems into groups of one rule and one file.

use indexmap::IndexMap;
use tela_core::Severity;
use tela_core::view::Problem;

/// A group of more problems than this starts folded.
const MAX_UNFOLDED_ROWS: usize = 5;
const MIN_FOLDED_ROWS: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroupKey {
    pub rule: String,
    pub file: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub key: GroupKey,
    /// The errors come first.
    pub problems: Vec<Problem>,
}

impl Group {
    pub fn severity(&self) -> Severity {
        self.problems.first().map_or(Severity::Warning, |worst| worst.severity)
    }

    /// How many problems are shown until the user unfolds the group. Many warnings do not hide a few errors.
    pub fn folded_count(&self) -> usize {
        if self.problems.len() <= MAX_UNFOLDED_ROWS {
            return self.problems.len();
        }
        match self
            .problems
            .partition_point(|problem| problem.severity == Severity::Error)
        {
            error_count @ MIN_FOLDED_ROWS..=MAX_UNFOLDED_ROWS => error_count,
            _ => MIN_FOLDED_ROWS,
        }
    }
}

/// The groups that have an error come first. Otherwise all keep the order of the problems.
pub fn of(problems: &[Problem]) -> Vec<Group> {
    let mut sorted = Vec::from_iter(problems);
    sorted.sort_by_cached_key(|problem| problem.severity != Severity::Error);
    let mut groups: IndexMap<GroupKey, Vec<Problem>> = IndexMap::new();
    for problem in sorted {
        let key = GroupKey {
            rule: problem.rule.clone(),
            file: problem.region.file.clone(),
        };
        groups.entry(key).or_default().push(problem.clone());
    }
    groups
        .into_iter()
        .map(|(key, problems)| Group { key, problems })
        .collect()
}
