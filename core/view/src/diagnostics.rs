//! Finds the diagnostics that lie within a span. The list that is searched must be sorted by place.

use tela_text::{Severity, Span};
use tela_tosca::diagnostic::Diagnostic;

pub(crate) fn diagnostics_in(diagnostics: &[Diagnostic], span: Span) -> impl Iterator<Item = &Diagnostic> {
    let start_of = |diagnostic: &Diagnostic| (diagnostic.span.file, diagnostic.span.start());
    let first = diagnostics.partition_point(|diagnostic| start_of(diagnostic) < (span.file, span.start()));
    diagnostics[first..]
        .iter()
        .take_while(move |diagnostic| start_of(diagnostic) <= (span.file, span.end()))
        .filter(move |diagnostic| span.contains(diagnostic.span))
}

/// The severity of each diagnostic within a span.
pub(crate) fn severities_in(diagnostics: &[Diagnostic], span: Span) -> impl Iterator<Item = Severity> {
    diagnostics_in(diagnostics, span).map(|diagnostic| diagnostic.severity)
}

/// The highest severity within a span, or `None` if it has no diagnostics.
pub(crate) fn worst_severity(diagnostics: &[Diagnostic], span: Span) -> Option<Severity> {
    severities_in(diagnostics, span).max()
}
