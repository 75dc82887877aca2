//! Sorts problems into groups of one rule and one file.

use indexmap::IndexMap;
use tela_core::Severity;
use tela_core::view::Problem;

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

    pub fn error_count(&self) -> usize {
        self.problems
            .partition_point(|problem| problem.severity == Severity::Error)
    }
}

/// The groups that have an error come first. Otherwise all keep the order of the problems.
pub fn of(problems: &[Problem]) -> Vec<Group> {
    let mut sorted = Vec::from_iter(problems);
    sorted.sort_by_key(|problem| problem.severity != Severity::Error);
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
