//! Prints problems, for people and for programs.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;
use tela_core::view::Problem;
use tela_core::{Project, Region, Severity};

use crate::disk::{BadInput, display};

/// An excerpt shows this many of the other places of one cause.
const MOST_REPEATS: usize = 3;

/// A problem as the JSON format has it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Row {
    file: String,
    line: usize,
    column: usize,
    pub severity: Severity,
    rule: String,
    message: String,
    help: Option<String>,
    repeats: Vec<Place>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
struct Place {
    file: String,
    line: usize,
    column: usize,
}

impl From<&Region> for Place {
    fn from(region: &Region) -> Self {
        Self {
            file: display(&region.file),
            line: region.start.line,
            column: region.start.column,
        }
    }
}

impl From<&Problem> for Row {
    fn from(problem: &Problem) -> Self {
        let Problem {
            region,
            severity,
            rule,
            message,
            help,
            ..
        } = problem.clone();
        Self {
            file: display(&region.file),
            line: region.start.line,
            column: region.start.column,
            severity,
            rule,
            message,
            help,
            repeats: problem.repeats.iter().map(Place::from).collect(),
        }
    }
}

impl From<BadInput> for Row {
    fn from(
        BadInput {
            path,
            line,
            rule,
            message,
        }: BadInput,
    ) -> Self {
        Self {
            file: display(&path),
            line,
            column: 1,
            severity: Severity::Error,
            rule: rule.to_owned(),
            message,
            help: None,
            repeats: Vec::new(),
        }
    }
}

impl std::fmt::Display for Row {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "error[{}]: {}\n --> {}:{}\n",
            self.rule, self.message, self.file, self.line
        )
    }
}

/// Prints a problem with an excerpt of its source. The stream strips the colours where it is no terminal.
pub fn excerpt(out: &mut impl Write, project: &Project, problem: &Problem) -> io::Result<()> {
    let level = if problem.severity == Severity::Error {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let range = |region: &Region| region.start.offset..region.end.offset;
    let mut files = vec![&problem.region.file];
    for region in problem
        .related
        .iter()
        .map(|(region, _)| region)
        .chain(problem.repeats.iter().take(MOST_REPEATS))
    {
        if !files.contains(&&region.file) {
            files.push(&region.file);
        }
    }
    let mut group = Group::with_title(level.primary_title(&problem.message).id(&problem.rule));
    for file in files {
        let Some(source) = project.source(file) else { continue };
        let primary = (*file == problem.region.file).then(|| AnnotationKind::Primary.span(range(&problem.region)));
        let related = problem.related.iter().filter(|(region, _)| region.file == *file);
        let repeats = problem
            .repeats
            .iter()
            .take(MOST_REPEATS)
            .filter(|region| region.file == *file);
        let snippet = Snippet::source(source.text())
            .path(display(file))
            .annotations(primary)
            .annotations(repeats.map(|region| AnnotationKind::Context.span(range(region)).label("and here")))
            .annotations(related.map(|(region, label)| AnnotationKind::Context.span(range(region)).label(label)));
        group = group.element(snippet);
    }
    if problem.repeats.len() > MOST_REPEATS {
        group = group.element(Level::NOTE.message(format!("this is in {} places in all", problem.repeats.len() + 1)));
    }
    let group = group.elements(problem.help.iter().map(|help| Level::HELP.message(help)));
    writeln!(out, "{}\n", Renderer::styled().render(&[group]))
}

pub fn summary(rows: &[Row]) -> String {
    let count =
        |severity: Severity, noun: &str| counted(rows.iter().filter(|row| row.severity == severity).count(), noun);
    if rows.is_empty() {
        "No problems.".to_owned()
    } else {
        format!(
            "{}, {}.",
            count(Severity::Error, "error"),
            count(Severity::Warning, "warning")
        )
    }
}

/// "1 file", "2 files"
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
