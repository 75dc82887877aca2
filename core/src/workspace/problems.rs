//! Joining and counting the problems of several services.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tela_text::{Region, Severity};
use tela_view::Problem;

/// The problems that have been reported so far. Services that import the same file each find its problems, and a user
/// should hear of them once.
#[derive(Debug, Default)]
pub struct DistinctProblems(HashSet<(Region, String)>);

impl DistinctProblems {
    /// Adds a problem, and returns whether it is new.
    pub fn insert(&mut self, problem: &Problem) -> bool {
        self.0.insert(problem.identity())
    }
}

impl<'a> FromIterator<&'a Problem> for DistinctProblems {
    fn from_iter<I: IntoIterator<Item = &'a Problem>>(problems: I) -> Self {
        Self(problems.into_iter().map(Problem::identity).collect())
    }
}

/// How many problems there are of each severity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProblemCounts {
    /// The number of errors.
    pub errors: usize,
    /// The number of warnings.
    pub warnings: usize,
}

impl ProblemCounts {
    /// Counts some problems.
    pub fn of(problems: &[Problem]) -> Self {
        let errors = problems
            .iter()
            .filter(|problem| problem.severity == Severity::Error)
            .count();
        Self {
            errors,
            warnings: problems.len() - errors,
        }
    }
}
