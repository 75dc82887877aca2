//! How a command ends.

use std::collections::HashSet;

use anyhow::Result;
use tela_core::view::Problem;
use tela_core::{Analysis, Project, Severity};

use crate::loading::Loaded;
use crate::report::{self, Row};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Success,
    InputHasErrors,
}

/// Prints the errors of the input beside the command's result, which has what could be read.
pub fn report_errors(loaded: &Loaded) -> Result<Outcome> {
    print_errors(&loaded.project, loaded.analysis.problems())
}

pub fn report_errors_in(project: &Project, entry: &str) -> Result<Outcome> {
    print_errors(project, project.analyse(entry).iter().flat_map(Analysis::problems))
}

pub fn print_errors(project: &Project, problems: impl IntoIterator<Item = Problem>) -> Result<Outcome> {
    let mut seen = HashSet::new();
    for problem in problems
        .into_iter()
        .filter(|problem| problem.severity == Severity::Error)
    {
        if seen.insert(Row::from(&problem)) {
            // The exit status tells of the errors even if nobody reads them.
            _ = report::excerpt(&mut anstream::stderr(), project, &problem);
        }
    }
    Ok(if seen.is_empty() {
        Outcome::Success
    } else {
        Outcome::InputHasErrors
    })
}
