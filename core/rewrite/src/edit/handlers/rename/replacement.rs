//! Replaces a name in the text of its mentions.

use std::collections::HashSet;

use tela_text::Span;
use tela_tosca::topology::{Mention, SemanticModel};
use tela_yaml::{Draft, Node};

use crate::edit::changed_project::ChangedProject;
use crate::edit::error::EditResult;

/// The old and the new name of a definition, both without a namespace.
#[derive(Clone, Copy)]
pub(super) struct NameChange<'a> {
    pub old: &'a str,
    pub new: &'a str,
}

impl NameChange<'_> {
    pub fn reversed(self) -> Self {
        Self {
            old: self.new,
            new: self.old,
        }
    }

    /// The new form of a written name. A name with a namespace keeps that: `db:Old` becomes `db:New`.
    pub fn applied_to(self, written: &str) -> String {
        let namespace = written.strip_suffix(self.old).unwrap_or_default();
        format!("{namespace}{}", self.new)
    }

    /// Replaces the name in some mentions, which must be in the order of their files and of the text.
    pub fn replace_in(self, project: &mut ChangedProject, model: SemanticModel, mentions: &[Mention]) -> EditResult {
        for in_file in mentions.chunk_by(|first, second| first.name.span().file == second.name.span().file) {
            let mut replacements = self.new_scalar_texts(in_file);
            project.edit_file(model.file_of(in_file[0].name.span()), |draft| {
                replacements.extend(anchor_replacements(draft, &replacements));
                draft.rename_each(&replacements)
            })?;
        }
        Ok(())
    }

    /// Each scalar that has some of the mentions, with its new text. A mention may be only a part of its scalar, as in
    /// `Standard.create`.
    pub fn new_scalar_texts(self, mentions: &[Mention]) -> Vec<(Node, String)> {
        let mut replacements = Vec::new();
        for in_scalar in mentions.chunk_by(|first, second| first.name.span() == second.name.span()) {
            let scalar = &in_scalar[0].name;
            let mut text = scalar.to_string();
            for mention in in_scalar.iter().rev() {
                text.replace_range(mention.part.clone(), &self.applied_to(mention.word()));
            }
            replacements.push((scalar.node().clone(), text));
        }
        replacements
    }
}

/// A scalar with an anchor under `dsl_definitions` is no mention itself, but its aliases may be. If all its aliases get
/// the same new text, the anchored scalar gets that text too, so that they can stay aliases.
fn anchor_replacements(draft: &Draft, replacements: &[(Node, String)]) -> Vec<(Node, String)> {
    let Some(dsl_definitions) = draft.root().get("dsl_definitions") else {
        return Vec::new();
    };
    let mut anchors = Vec::new();
    let mut seen = HashSet::new();
    for (scalar, new_text) in replacements {
        let anchor = scalar.resolve_alias();
        let is_alias = anchor.span() != scalar.span();
        if !is_alias || !dsl_definitions.span().contains(anchor.span()) || !seen.insert(anchor.span()) {
            continue;
        }

        let getting_same_text: HashSet<Span> = replacements
            .iter()
            .filter(|(replaced, text)| replaced.resolve_alias().span() == anchor.span() && text == new_text)
            .map(|(replaced, _)| replaced.span())
            .collect();
        // An alias of a map or a list around the anchor would carry the new text to places that are no mentions.
        let may_follow_anchor = |alias: &Node| match alias.scalar() {
            Some(_) => getting_same_text.contains(&alias.span()),
            None => !alias.resolve_alias().span().contains(anchor.span()),
        };
        let is_replaced_already = getting_same_text.contains(&anchor.span());
        if !is_replaced_already
            && draft
                .aliases_that_repeat(&[anchor.span()])
                .iter()
                .all(may_follow_anchor)
        {
            anchors.push((anchor.clone(), new_text.clone()));
        }
    }
    anchors
}
