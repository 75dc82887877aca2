//! What the list of a project's services shows of each.

use serde::{Deserialize, Serialize};
use tela_core::{EntryFile, Project, Severity};

/// The problems of one file and of all that it imports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub errors: usize,
    pub warnings: usize,
}

impl Tally {
    pub(crate) fn of(project: &Project, entry: &EntryFile) -> Option<Self> {
        let problems = project.analyse(&entry.path)?.problems_as(entry.role);
        let errors = problems
            .iter()
            .filter(|problem| problem.severity == Severity::Error)
            .count();
        Some(Self {
            errors,
            warnings: problems.len() - errors,
        })
    }
}
