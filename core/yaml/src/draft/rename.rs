//! Gives keys and other scalars a new text. Each keeps its quoting.

use std::collections::{BTreeMap, HashMap};

use tela_text::{Span, TextEdit};

use super::{Draft, DraftResult};
use crate::writer::{Context, preferred_quoting, quote};
use crate::{Node, Value};

impl Draft {
    /// Gives some scalars the same new text, as [`Self::rename_each`] does.
    pub fn rename(&mut self, scalars: &[Node], new: &str) -> DraftResult {
        let renames: Vec<(Node, String)> = scalars.iter().map(|scalar| (scalar.clone(), new.to_owned())).collect();
        self.rename_each(&renames)
    }

    /// Gives each scalar its new text, and changes no other place.
    ///
    /// An alias of a renamed scalar stays an alias if it is listed too. Otherwise it is replaced by the old text.
    pub fn rename_each(&mut self, renames: &[(Node, String)]) -> DraftResult {
        let new_texts: HashMap<Span, &String> = renames.iter().map(|(scalar, new)| (scalar.span(), new)).collect();
        let is_alias_of_renamed = |node: &Node| node.is_alias() && new_texts.contains_key(&node.resolve_alias().span());

        let mut edits = Vec::new();
        for (scalar, new) in renames {
            if !is_alias_of_renamed(scalar) {
                edits.push(self.edit_to_rewrite(scalar, new));
            }
        }
        for alias in &self.tree.aliases {
            if is_alias_of_renamed(alias) && !new_texts.contains_key(&alias.span()) {
                edits.push(self.edit_to_rewrite(alias, alias.text().unwrap_or_default()));
            }
        }

        let expected = Value::with_replacements(self.root(), &|node| {
            new_texts.get(&node.span()).map(|new| Value::text(new))
        });
        self.commit_expecting(edits, &expected)
    }

    /// Gives one scalar a new text, as [`Self::rename_each_with_aliases`] does.
    pub fn rename_with_aliases(&mut self, scalar: &Node, new: &str) -> DraftResult {
        self.rename_each_with_aliases(&[(scalar.clone(), new.to_owned())])
    }

    /// Gives each scalar its new text at its anchor, so that all its aliases change with it. This suits a correction,
    /// which is right in every place.
    pub fn rename_each_with_aliases(&mut self, renames: &[(Node, String)]) -> DraftResult {
        let by_target: BTreeMap<Span, (&Node, &String)> = renames
            .iter()
            .map(|(scalar, new)| (scalar.resolve_alias().span(), (scalar.resolve_alias(), new)))
            .collect();

        let mut all_renames: Vec<(Node, String)> = by_target
            .values()
            .map(|&(target, new)| (target.clone(), new.clone()))
            .collect();
        for alias in &self.tree.aliases {
            if let Some(&(_, new)) = by_target.get(&alias.resolve_alias().span()) {
                all_renames.push((alias.clone(), new.clone()));
            }
        }
        self.rename_each(&all_renames)
    }

    fn edit_to_rewrite(&self, scalar: &Node, text: &str) -> TextEdit {
        let context = self.written_parent(scalar).map_or(Context::Flow, Context::inside);
        TextEdit::replace(
            scalar.span().range(),
            quote(text, preferred_quoting(scalar, context), context),
        )
    }
}
