//! Checks that after a rename the same places refer to the renamed definition as before, and no others.
//!
//! A rename can go wrong in both directions. Another definition with the new name may capture one of the renamed
//! references, and the renamed definition may capture a reference to something else that has the new name.

use std::collections::BTreeSet;

use tela_checks::rules;
use tela_text::{FileId, Span};
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Mention, ProjectMentions, SemanticModel};
use tela_yaml::{Name, Node, PositionalPath};

use crate::edit::equivalence::{changes_meaning_at, reports_unresolved_name};
use crate::edit::error::{EditError, EditResult};

/// The place of a scalar in a project. Unlike a span or a path, it is the same before and after a rename.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Location {
    file: FileId,
    address: PositionalPath,
}

impl Location {
    pub fn of(model: SemanticModel, span: Span) -> EditResult<Self> {
        let root = model
            .file_of(span)
            .document()
            .root
            .as_ref()
            .ok_or(EditError::Unreadable)?;
        Ok(Self {
            file: span.file,
            address: root.positional_path_to(span),
        })
    }

    /// The name at this location in one version of the project.
    fn name_in(&self, model: SemanticModel) -> EditResult<Name> {
        let root = model.file_of(Span::new(self.file, 0..0)).document().root.as_ref();
        let scalar = root.and_then(|root| root.at_positional_path(&self.address));
        scalar.and_then(Node::name).ok_or(EditError::Distorted)
    }

    /// What the name at this location refers to in one version of the project.
    pub fn mention_in(&self, model: SemanticModel) -> EditResult<Mention> {
        let name = self.name_in(model)?;
        Ok(model
            .mention_at(name.span())
            .unwrap_or_else(|| Mention::of_definition(&name)))
    }
}

/// Refuses if one text refers both to the definition and to another one, so that no new text would be right for both.
pub(super) fn require_unambiguous(model: SemanticModel, occurrences: &ProjectMentions) -> EditResult {
    let Some(ambiguous) = occurrences.conflicting.first() else {
        return Ok(());
    };
    let word = ambiguous.word();
    let span = ambiguous.name.span();
    let reason = format!(
        "`{word}` here also stands for the `{word}` in {}",
        describe_place(model, ambiguous.origin, span)
    );
    Err(changes_meaning_at(model, span, reason))
}

/// Refuses a rename that changes what any name refers to, with one exception: a name that had no definition may now
/// refer to the renamed one. Returns the mentions of that kind, with the names and spans that they had before.
pub(super) fn check_captures(
    before: SemanticModel,
    after: SemanticModel,
    renamed: &ProjectMentions,
) -> EditResult<Vec<Mention>> {
    let definition = Location::of(before, renamed.origins[0])?.mention_in(after)?;
    let new_occurrences = after.project_mentions(&definition);
    let old_locations = locations_of(before, renamed)?;
    let new_locations = locations_of(after, &new_occurrences)?;
    let word = definition.word();

    if let Some(lost) = old_locations.difference(&new_locations).next() {
        return Err(lost_reference(after, lost.name_in(after)?.span(), word));
    }
    let definition_span = definition.name.span();
    if definition.origin != definition_span {
        let reason = format!(
            "`{word}` would refine the `{word}` in {}",
            describe_place(after, definition.origin, definition_span)
        );
        return Err(changes_meaning_at(after, definition_span, reason));
    }

    let has_gained_references = old_locations.len() < new_locations.len();
    let old_problems = if has_gained_references {
        rules::run(before)
    } else {
        Vec::new()
    };
    let mut newly_resolved = Vec::new();
    for (_, mention) in &new_occurrences.mentions {
        let location = Location::of(after, mention.name.span())?;
        if old_locations.contains(&location) {
            continue;
        }
        let name = location.name_in(before)?;
        let reports_this_name = |problem: &Diagnostic| problem.span == name.span() && reports_unresolved_name(problem);
        if !old_problems.iter().any(reports_this_name) {
            let reason = format!("`{word}` here stands for something else, and would come to mean what is renamed");
            return Err(changes_meaning_at(before, name.span(), reason));
        }
        newly_resolved.push(Mention {
            name,
            ..mention.clone()
        });
    }
    Ok(newly_resolved)
}

fn locations_of(model: SemanticModel, occurrences: &ProjectMentions) -> EditResult<BTreeSet<Location>> {
    let mentions = occurrences.mentions.iter();
    mentions
        .map(|(_, mention)| Location::of(model, mention.name.span()))
        .collect()
}

/// The error for a renamed reference, at a span of the service after the rename, that no longer finds its definition.
fn lost_reference(after: SemanticModel, span: Span, word: &str) -> EditError {
    let reason = match after.mention_at(span).filter(|mention| mention.word() == word) {
        Some(captured) => format!(
            "`{word}` here would mean the `{word}` in {}",
            describe_place(after, captured.origin, span)
        ),
        None => format!("`{word}` here would no longer lead to what is renamed"),
    };
    changes_meaning_at(after, span, reason)
}

/// A phrase such as "line 12" for a message that is shown at `message_span`. It names the file if that is another one.
fn describe_place(model: SemanticModel, place: Span, message_span: Span) -> String {
    let file = model.file_of(place);
    if file.is_builtin() {
        return "the built-in types".to_owned();
    }
    let line = file.region(place).start.line;
    if place.file == message_span.file {
        format!("line {line}")
    } else {
        format!("line {line} of `{}`", file.path)
    }
}
