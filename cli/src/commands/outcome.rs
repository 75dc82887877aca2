//! How a command ends, and the errors of the input that it prints beside its result.

use tela_core::view::Problem;
use tela_core::{Analysis, DistinctProblems, ProjectFiles, Region, Remark, Severity};

use crate::messages;
use crate::paths::display;
use crate::report::print_excerpt;

/// How a command that could run has ended. The worse outcome is the greater, so `max` combines two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Success,
    InputHasErrors,
}

impl Outcome {
    pub fn errors_if(has_errors: bool) -> Self {
        if has_errors {
            Self::InputHasErrors
        } else {
            Self::Success
        }
    }
}

/// Prints the errors of a service on standard error. Warnings are left to `tela check`.
pub(super) fn report_errors(analysis: &Analysis) -> Outcome {
    print_errors(analysis.project(), &analysis.problems())
}

/// Prints the errors among some problems on standard error, each once.
pub(super) fn print_errors(project: &ProjectFiles, problems: &[Problem]) -> Outcome {
    let mut printed = DistinctProblems::default();
    let mut outcome = Outcome::Success;
    for problem in problems {
        if problem.severity == Severity::Error && printed.insert(problem) {
            // If standard error is closed, the exit status still tells of the errors.
            _ = print_excerpt(&mut anstream::stderr(), project, problem);
            outcome = Outcome::InputHasErrors;
        }
    }
    outcome
}

/// Prints each remark of a rewrite as an error, with its place.
pub(super) fn report_failures(failures: &[Remark]) -> Outcome {
    for failure in failures {
        messages::error(with_place(&failure.region, &failure.message));
    }
    Outcome::errors_if(!failures.is_empty())
}

pub(super) fn with_place(region: &Region, message: impl std::fmt::Display) -> String {
    format!(
        "{}:{}:{}: {message}",
        display(&region.file),
        region.start.line,
        region.start.column
    )
}
