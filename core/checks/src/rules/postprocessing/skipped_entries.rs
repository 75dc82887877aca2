//! Drops the diagnostics that may only be a consequence of an entry that was skipped for its syntax error.
//!
//! The reader marks the definitions around such an entry as flawed, which keeps most checks quiet about them. This pass
//! removes what is left, such as "there is no node template `db`" while the line that defines `db` is half typed.

use tela_text::Span;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::File;
use tela_tosca::topology::SemanticModel;
use tela_yaml::SkippedEntry;

use crate::Report;

pub(crate) fn drop_consequences(model: SemanticModel, report: &mut Report) {
    let file = model.entry();
    for skipped in &file.document().skipped {
        report.retain(|diagnostic| !may_follow_from(file, skipped, diagnostic));
    }
}

/// Whether a diagnostic is on the key that contains the skipped entry, or on a name that the entry may define.
fn may_follow_from(file: &File, skipped: &SkippedEntry, diagnostic: &Diagnostic) -> bool {
    if diagnostic.rule == Rule::YamlSyntax || diagnostic.span.file != file.id {
        return false;
    }

    let start = Span::new(file.id, diagnostic.span.start()..diagnostic.span.start());
    if skipped.ancestors.last().is_some_and(|parent| parent.contains(start)) {
        return true;
    }

    let text_of = |span: Span| &file.source.text()[span.range()];
    let is_separator = |character: char| character.is_whitespace() || ":,[]{}".contains(character);
    let mut skipped_words = text_of(skipped.span).split(is_separator);
    skipped_words.any(|word| !word.is_empty() && word == text_of(diagnostic.span))
}
