//! A problem as the formats for programs print it, and the count of such problems.

use std::fmt;

use serde::Serialize;
use tela_core::view::Problem;
use tela_core::{Region, Severity};

use crate::bad_input::BadInput;
use crate::paths::display;

/// One item of `diagnostics` in the JSON format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Row {
    #[serde(flatten)]
    place: Place,
    pub severity: Severity,
    pub(super) rule: String,
    message: String,
    help: Option<String>,
    /// The other places that have the same cause.
    repeats: Vec<Place>,
    /// The places that help to explain it, each with a label.
    #[serde(skip)]
    pub(super) related: Vec<(Place, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(super) struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The line and the column just past the text at fault.
    #[serde(skip)]
    pub end: (usize, usize),
}

impl Row {
    /// Every place that has the problem.
    pub(super) fn places(&self) -> impl Iterator<Item = &Place> {
        std::iter::once(&self.place).chain(&self.repeats)
    }

    /// The message, with the help on a second line.
    pub(super) fn full_message(&self) -> String {
        match &self.help {
            Some(help) => format!("{}\nhelp: {help}", self.message),
            None => self.message.clone(),
        }
    }

    /// The word for the severity, which SARIF and GitHub share.
    pub(super) fn level(&self) -> &'static str {
        match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}

impl From<&Region> for Place {
    fn from(region: &Region) -> Self {
        Self {
            file: display(&region.file),
            line: region.start.line,
            column: region.start.column,
            end: (region.end.line, region.end.column),
        }
    }
}

impl From<&Problem> for Row {
    fn from(problem: &Problem) -> Self {
        Self {
            place: Place::from(&problem.region),
            severity: problem.severity,
            rule: problem.rule.clone(),
            message: problem.message.clone(),
            help: problem.help.clone(),
            repeats: problem.repeats.iter().map(Place::from).collect(),
            related: problem
                .related
                .iter()
                .map(|(region, label)| (region.into(), label.clone()))
                .collect(),
        }
    }
}

impl From<BadInput> for Row {
    fn from(bad_input: BadInput) -> Self {
        Self {
            place: Place {
                file: display(&bad_input.path),
                line: bad_input.line,
                column: 1,
                end: (bad_input.line, 1),
            },
            severity: Severity::Error,
            rule: bad_input.rule.to_owned(),
            message: bad_input.message,
            help: None,
            repeats: Vec::new(),
            related: Vec::new(),
        }
    }
}

/// The text format of a [`BadInput`], which has no source to show an excerpt of.
impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "error[{}]: {}", self.rule, self.message)?;
        writeln!(formatter, " --> {}:{}", self.place.file, self.place.line)
    }
}

/// The last line of a check, such as "1 error, 2 warnings."
pub fn summary(rows: &[Row]) -> String {
    if rows.is_empty() {
        return "No problems.".to_owned();
    }
    let errors = rows.iter().filter(|row| row.severity == Severity::Error).count();
    format!(
        "{}, {}.",
        counted(errors, "error"),
        counted(rows.len() - errors, "warning")
    )
}

/// A number with its noun: "1 file", "2 files".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
