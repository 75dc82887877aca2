//! A file while it is being edited. Each change is spliced into the text, parsed again, and kept only if the new text
//! means what was asked for.
//!
//! This file has [`Draft`] and that check. Each of the others adds a kind of change:
//!
//! | File | Change |
//! |---|---|
//! | `set`, `remove` | The value at a path |
//! | `rename` | The text of keys and other scalars |
//! | `revise` | The data as a whole, with as few text edits as possible |
//! | `items`, `copy` | New items and entries that bring their own text and comments |
//! | `attached_comments` | Comments that come from another text |
//!
//! `aliases` prepares a change to a value that is shared, and `kept_comments` saves the comments in text that a change
//! removes.

mod aliases;
mod attached_comments;
mod copy;
mod items;
mod kept_comments;
#[cfg(test)]
mod random_tests;
mod remove;
mod rename;
mod revise;
mod set;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use attached_comments::{AttachedComment, attached_comments};
pub use items::ItemInsertion;
pub use remove::Removal;
use serde::{Deserialize, Serialize};
use tela_text::{FileId, Span, TextEdit};

use crate::splicer::Splicer;
use crate::writer::Writer;
use crate::{Node, Path, Tree, Value, parse};

/// Which places an edit changes when they share the value, through an alias, a merge key or TOSCA's `copy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// Refuse the edit, so that the user can be asked.
    #[default]
    Ask,
    /// Change this place only, which then has a value of its own.
    Here,
    /// Change the value for all the places that share it.
    All,
}

/// Why a draft cannot be created, or refuses a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DraftError {
    /// The file is not well-formed to begin with.
    Unreadable,
    /// The value is shared, and the reach is [`Reach::Ask`].
    Shared,
    /// No text edit was found whose result means what was asked for.
    MeaningChanged,
}

type DraftResult<T = ()> = Result<T, DraftError>;

/// The text of a well-formed file and its tree, which change together.
///
/// Each change replaces the tree, so a [`Node`] that was taken from the draft before is out of date afterwards, while
/// a [`Path`] is not. A change may take several steps. If it fails, the earlier steps stay in the text.
pub struct Draft {
    file: FileId,
    text: String,
    tree: Tree,
    /// The path to the part of the file that is edited. All other paths start there.
    scope: Path,
    writer: Writer,
    /// What to do when a change affects a value that several places share.
    pub reach: Reach,
    /// Whether the comments in text that is replaced or removed stay in the file, on lines of their own.
    pub keeps_comments: bool,
    /// An exception to [`Self::keeps_comments`]: whether [`Self::remove`] drops the comments on the lines of the entries
    /// and items that it is asked to remove. Those of a parent that goes because it is left empty still stay.
    pub drops_comments_of_removed: bool,
    /// The comments that have been copied to another place, and so need not be kept when their old place is removed.
    copied_comments: Vec<String>,
    /// Keys in their customary order, which decides where in a map a new key goes.
    key_order: &'static [&'static str],
}

impl Draft {
    /// Parses a text in order to edit it.
    ///
    /// `key_order` lists keys in their customary order. A new key follows that order in a map whose keys are all listed.
    pub fn new(file: FileId, text: &str, reach: Reach, key_order: &'static [&'static str]) -> DraftResult<Self> {
        let tree = parse(file, text).map_err(|_| DraftError::Unreadable)?;
        Ok(Self {
            file,
            text: text.to_owned(),
            writer: Writer::imitating(text, &tree.root),
            tree,
            scope: Path::default(),
            reach,
            keeps_comments: false,
            drops_comments_of_removed: false,
            copied_comments: Vec::new(),
            key_order,
        })
    }

    /// Limits the draft to the part of the file that some keys lead to. Paths then start there, and a change that
    /// affects the data of the rest is refused.
    pub fn scoped_to(self, keys: &[&str]) -> Self {
        Self {
            scope: Path::of(keys),
            ..self
        }
    }

    /// The text of the whole file, with the changes so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The node that paths start from. It is the root of the file, unless the draft is [scoped](Self::scoped_to).
    pub fn root(&self) -> &Node {
        self.tree.root.at(&self.scope).unwrap_or(&self.tree.root)
    }

    /// The node at a path.
    pub fn get(&self, path: &Path) -> Option<&Node> {
        self.root().at(path)
    }

    /// The present data of [`Self::root`].
    fn data(&self) -> Value {
        Value::of(self.root())
    }

    fn splicer(&self) -> Splicer<'_> {
        Splicer {
            text: &self.text,
            writer: self.writer,
        }
    }

    /// The collection that a node is written in, or `None` for the root.
    fn written_parent(&self, node: &Node) -> Option<&Node> {
        let mut parent = self.root();
        loop {
            let child = parent.written_child_around(node.span())?;
            if child.span() == node.span() {
                return Some(parent);
            }
            parent = child;
        }
    }

    /// The index among the written entries of a map at which a new key belongs. Returns `None` unless the customary
    /// order has the new key and all the present ones.
    fn customary_index(&self, map: &Node, key: &str) -> Option<usize> {
        let rank = |key: &str| self.key_order.iter().position(|&listed| listed == key);
        let new_rank = rank(key)?;
        let mut new_index = 0;
        for (index, entry) in map.written_entries().iter().enumerate() {
            if rank(entry.key.text()?)? < new_rank {
                new_index = index + 1;
            }
        }
        Some(new_index)
    }

    /// Applies edits that may change only how the data is written.
    fn commit_same_data(&mut self, edits: Vec<TextEdit>) -> DraftResult {
        self.commit_expecting(edits, &self.data())
    }

    /// Applies edits if the data is then equal to `expected`.
    fn commit_expecting(&mut self, edits: Vec<TextEdit>, expected: &Value) -> DraftResult {
        self.commit(edits, |root| Value::of(root) == *expected)
    }

    /// Applies edits if the result is well-formed, has no more errors than before, and `is_intended` accepts its root.
    fn commit(&mut self, edits: Vec<TextEdit>, is_intended: impl FnOnce(&Node) -> bool) -> DraftResult {
        self.commit_dropping_comments(edits, &[], is_intended)
    }

    /// Like [`Self::commit`], but the comments in the ranges `dropped` go even if the draft keeps comments.
    fn commit_dropping_comments(
        &mut self,
        mut edits: Vec<TextEdit>,
        dropped: &[Range<usize>],
        is_intended: impl FnOnce(&Node) -> bool,
    ) -> DraftResult {
        if self.keeps_comments {
            edits = self.with_comments_kept(edits, dropped);
        }
        let mut text = TextEdit::apply(&self.text, edits);
        let tree = parse(self.file, &text).map_err(|_| DraftError::MeaningChanged)?;

        let has_intended_data =
            tree.root.at(&self.scope).is_some_and(is_intended) && self.is_same_outside_scope(&tree.root);
        if !has_intended_data || tree.errors.len() > self.tree.errors.len() {
            return Err(DraftError::MeaningChanged);
        }

        let unterminated = unterminated_block_scalar(&text, &tree.root);
        if unterminated.is_some() && unterminated != unterminated_block_scalar(&self.text, &self.tree.root) {
            text += self.writer.line_break;
        }
        self.text = text;
        self.tree = tree;
        Ok(())
    }

    /// Whether the root of a new tree has the same data as the present one, apart from the part that is edited.
    fn is_same_outside_scope(&self, new_root: &Node) -> bool {
        let outside_scope = |root: &Node| {
            let mut data = Value::of(root);
            data.set(&self.scope.0, Value::Null);
            data
        };
        self.scope.is_empty() || outside_scope(new_root) == outside_scope(&self.tree.root)
    }
}

/// The string of a block scalar at the very end of a text, if the string ends with a line break and the text does not.
///
/// YAML readers disagree on whether such a string has the line break, so an edit must not leave a new one like that.
fn unterminated_block_scalar<'n>(text: &str, root: &'n Node) -> Option<&'n str> {
    let last_byte = Span::new(root.span().file, text.len().checked_sub(1)?..text.len());
    let last_node = root.nodes_around(last_byte).last()?;
    let string = last_node.text()?;
    (last_node.is_block_scalar() && string.ends_with('\n')).then_some(string)
}
