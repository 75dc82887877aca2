//! Prints a problem with the lines of source that it is about.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use tela_core::view::Problem;
use tela_core::{ProjectFiles, Region, Severity};

use crate::paths::display;

/// How many of the other places with the same cause are shown.
const MAX_REPEATS: usize = 3;

/// The output is coloured. A stream from `anstream` strips the colours if it is not a terminal.
pub fn print_excerpt(out: &mut impl Write, project: &ProjectFiles, problem: &Problem) -> io::Result<()> {
    let level = match problem.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let repeats = &problem.repeats[..problem.repeats.len().min(MAX_REPEATS)];
    let mut files = vec![&problem.region.file];
    for region in problem.related.iter().map(|(region, _)| region).chain(repeats) {
        if !files.contains(&&region.file) {
            files.push(&region.file);
        }
    }

    let range = |region: &Region| region.start.offset..region.end.offset;
    let mut group = Group::with_title(level.primary_title(&problem.message).id(&problem.rule));
    for file in files {
        let Some(source) = project.source(file) else { continue };
        let mut snippet = Snippet::source(source.text()).path(display(file));
        if problem.region.file == *file {
            snippet = snippet.annotation(AnnotationKind::Primary.span(range(&problem.region)));
        }
        for region in repeats.iter().filter(|region| region.file == *file) {
            snippet = snippet.annotation(AnnotationKind::Context.span(range(region)).label("and here"));
        }
        for (region, label) in problem.related.iter().filter(|(region, _)| region.file == *file) {
            snippet = snippet.annotation(AnnotationKind::Context.span(range(region)).label(label));
        }
        group = group.element(snippet);
    }

    if problem.repeats.len() > MAX_REPEATS {
        let total = problem.repeats.len() + 1;
        group = group.element(Level::NOTE.message(format!("this is in {total} places in all")));
    }
    if let Some(help) = &problem.help {
        group = group.element(Level::HELP.message(help));
    }
    writeln!(out, "{}\n", Renderer::styled().render(&[group]))
}
