//! Prints a problem with the lines of source that it is about.
//!
//! The renderer reads all the text that it is given, so it gets only the part around each label. Otherwise a large file
//! with many problems would take quadratic time.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use tela_core::view::Problem;
use tela_core::{ProjectFiles, Region, Severity};

use crate::paths::display;

/// How many of the other places with the same cause are shown.
const MAX_REPEATS: usize = 3;
/// Labels that are further apart than this many bytes get separate snippets.
const MAX_GAP: usize = 4096;
/// How many bytes of a long line are kept on each side of a label. The renderer shortens them further.
const MAX_CONTEXT: usize = 500;

/// A marked region. The problem's own region has no text.
struct Label<'a> {
    region: &'a Region,
    text: Option<&'a str>,
}

/// The output is coloured. A stream from `anstream` strips the colours if it is not a terminal.
pub fn print_excerpt(out: &mut impl Write, project: &ProjectFiles, problem: &Problem) -> io::Result<()> {
    let level = match problem.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(&problem.message).id(&problem.rule));

    let labels = sorted_labels(problem);
    let are_close = |one: &Label, next: &Label| {
        one.region.file == next.region.file && next.region.start.offset <= one.region.end.offset + MAX_GAP
    };
    let mut snippets: Vec<&[Label]> = labels.chunk_by(are_close).collect();
    // The problem's own region comes first.
    snippets.sort_by_key(|labels| labels.iter().all(|label| label.text.is_some()));
    for labels in snippets {
        if let Some(source) = project.source(&labels[0].region.file) {
            group = with_snippet(group, source.text(), labels);
        }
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

/// The labels by file and from top to bottom. The problem's own file comes first.
fn sorted_labels(problem: &Problem) -> Vec<Label<'_>> {
    let mut labels = vec![Label {
        region: &problem.region,
        text: None,
    }];
    for region in problem.repeats.iter().take(MAX_REPEATS) {
        labels.push(Label {
            region,
            text: Some("and here"),
        });
    }
    for (region, text) in &problem.related {
        labels.push(Label {
            region,
            text: Some(text),
        });
    }
    labels.sort_by_key(|&Label { region, .. }| (region.file != problem.region.file, &region.file, region.start.offset));
    labels
}

/// Adds the lines of some labels, which are sorted and all in the file with this text.
fn with_snippet<'a>(mut group: Group<'a>, text: &'a str, labels: &[Label<'a>]) -> Group<'a> {
    let first = labels[0].region;
    let labels_end = labels.iter().map(|label| label.region.end.offset).fold(0, usize::max);
    let earliest = text.floor_char_boundary(first.start.offset.saturating_sub(MAX_CONTEXT));
    let latest = text.floor_char_boundary(labels_end + MAX_CONTEXT);
    let line_break_before = text[earliest..first.start.offset].rfind(['\n', '\r']);
    let start = line_break_before.map_or(earliest, |offset| earliest + offset + 1);
    let end = text[labels_end..latest]
        .find('\n')
        .map_or(latest, |offset| labels_end + offset + 1);

    let mut snippet = Snippet::source(&text[start..end]).line_start(first.start.line);
    if line_break_before.is_some() || start == 0 {
        snippet = snippet.path(display(&first.file));
    } else {
        // The snippet starts inside a line, so the renderer cannot work out the column.
        let place = labels
            .iter()
            .find(|label| label.text.is_none())
            .map_or(first, |label| label.region);
        let origin = Origin::path(display(&place.file)).line(place.start.line);
        group = group.element(origin.char_column(place.start.column));
    }
    for Label { region, text } in labels {
        let range = region.start.offset - start..region.end.offset - start;
        snippet = snippet.annotation(match text {
            Some(text) => AnnotationKind::Context.span(range).label(*text),
            None => AnnotationKind::Primary.span(range),
        });
    }
    group.element(snippet)
}
