//! Drops the diagnostics that may only be a consequence of an entry that was skipped for its syntax error.
//!
//! The reader marks the definitions around such an entry as flawed, which silences most of them. This catches the rest.

use tela_text::Span;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::File;
use tela_yaml::SkippedEntry;

use super::{Report, SemanticModel};

pub(super) fn drop_consequences(model: SemanticModel, report: &mut Report) {
    let file = model.entry();
    for entry in &file.document().skipped {
        report.retain(|diagnostic| !may_follow_from(file, entry, diagnostic));
    }
}

/// Whether a diagnostic is on the key that holds the skipped entry, or on a name that the entry may define.
fn may_follow_from(file: &File, entry: &SkippedEntry, diagnostic: &Diagnostic) -> bool {
    if diagnostic.rule == Rule::YamlSyntax || diagnostic.span.file != file.id {
        return false;
    }
    let text_of = |span: Span| &file.source.text()[span.range()];
    let start = Span::new(file.id, diagnostic.span.start()..diagnostic.span.start());
    let is_on_parent = entry.ancestors.last().is_some_and(|parent| parent.contains(start));
    let mut words =
        text_of(entry.span).split(|character: char| character.is_whitespace() || ":,[]{}".contains(character));
    is_on_parent || words.any(|word| !word.is_empty() && word == text_of(diagnostic.span))
}
