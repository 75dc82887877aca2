//! Sees to it that after a rename the same places stand for the renamed thing, and no others.

use std::collections::BTreeSet;

use tela_checks::rules;
use tela_text::{FileId, Span};
use tela_tosca::topology::{Mention, Namesakes, SemanticModel};
use tela_yaml::{Address, Name, Node};

use crate::edit::EditError;
use crate::edit::editor::Done;
use crate::edit::proof::{is_about_dangling_name, refusal};

/// A scalar of a project, told in a way that a rename does not disturb.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Location(FileId, Address);

impl Location {
    pub fn of(model: SemanticModel, span: Span) -> Done<Self> {
        let root = model
            .file_of(span)
            .document()
            .root
            .as_ref()
            .ok_or(EditError::Unreadable)?;
        Ok(Self(span.file, root.address_of(span)))
    }

    fn name(&self, model: SemanticModel) -> Done<Name> {
        let root = model.file_of(Span::new(self.0, 0..0)).document().root.as_ref();
        root.and_then(|root| root.at_address(&self.1))
            .and_then(Node::name)
            .ok_or(EditError::Distorted)
    }

    /// What the name here stands for.
    pub fn mention(&self, model: SemanticModel) -> Done<Mention> {
        let name = self.name(model)?;
        Ok(model
            .mention_at(name.span())
            .unwrap_or_else(|| Mention::of_definition(&name)))
    }
}

/// "line 12", or "line 12 of `types.yaml`" for a place in another file than `from`.
pub(super) fn describe(model: SemanticModel, place: Span, from: Span) -> String {
    let file = model.file_of(place);
    match file.region(place).start.line {
        _ if file.is_builtin() => "the built-in types".to_owned(),
        line if place.file == from.file => format!("line {line}"),
        line => format!("line {line} of `{}`", file.path),
    }
}

/// Refuses if one text stands for the thing and for another, so that no spelling is right for both.
pub(super) fn require_unambiguous(model: SemanticModel, namesakes: &Namesakes) -> Done {
    let Some(rival) = namesakes.rivals.first() else {
        return Ok(());
    };
    let (word, here) = (rival.word(), rival.name.span());
    let reason = format!(
        "`{word}` here also stands for the `{word}` in {}",
        describe(model, rival.origin, here)
    );
    Err(refusal(model, here, reason))
}

/// Gives the mentions that led nowhere before, and now lead to the thing, as they were written before.
pub(super) fn require_no_capture(
    before: SemanticModel,
    after: SemanticModel,
    renamed: &Namesakes,
) -> Done<Vec<Mention>> {
    let definition = Location::of(before, renamed.origins[0])?.mention(after)?;
    let now = after.namesakes(&definition);
    let locations = |model: SemanticModel, all: &Namesakes| -> Done<BTreeSet<Location>> {
        all.mentions
            .iter()
            .map(|(_, mention)| Location::of(model, mention.name.span()))
            .collect()
    };
    let (old, new) = (locations(before, renamed)?, locations(after, &now)?);
    let word = definition.word();

    if let Some(lost) = old.difference(&new).next() {
        let span = lost.name(after)?.span();
        let reason = match after.mention_at(span).filter(|other| other.word() == word) {
            Some(other) => format!(
                "`{word}` here would mean the `{word}` in {}",
                describe(after, other.origin, span)
            ),
            None => format!("`{word}` here would no longer lead to what is renamed"),
        };
        return Err(refusal(after, span, reason));
    }
    if definition.origin != definition.name.span() {
        let span = definition.name.span();
        let reason = format!(
            "`{word}` would refine the `{word}` in {}",
            describe(after, definition.origin, span)
        );
        return Err(refusal(after, span, reason));
    }

    let mut adopted = Vec::new();
    let problems = if old.len() < new.len() {
        rules::run(before)
    } else {
        Vec::new()
    };
    for (_, mention) in &now.mentions {
        let location = Location::of(after, mention.name.span())?;
        if old.contains(&location) {
            continue;
        }
        let name = location.name(before)?;
        if !problems
            .iter()
            .any(|problem| problem.span == name.span() && is_about_dangling_name(problem))
        {
            let reason = format!("`{word}` here stands for something else, and would come to mean what is renamed");
            return Err(refusal(before, name.span(), reason));
        }
        adopted.push(Mention {
            name,
            ..mention.clone()
        });
    }
    Ok(adopted)
}
