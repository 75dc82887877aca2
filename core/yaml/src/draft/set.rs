//! Puts a value at a path.

use tela_text::{TextEdit, line_end};

use super::aliases::PendingChange;
use super::{Draft, DraftError, DraftResult, Reach};
use crate::splicer::Splicer;
use crate::{CollectionStyle, Node, Path, Step, Value};

impl Draft {
    /// Puts a value at a path, and creates the maps and lists that are missing on the way.
    pub fn set(&mut self, path: &Path, value: Value) -> DraftResult {
        if self.get(path).is_some_and(|old| Value::of(old) == value) {
            return Ok(());
        }
        self.unshare(path, PendingChange::Set)?;
        if self.write_value(path, &value).is_ok() {
            return Ok(());
        }

        // An indented comment below a block scalar would become part of the string. Quotes avoid that.
        self.writer.allows_block_scalars = false;
        let result = self.write_value(path, &value);
        self.writer.allows_block_scalars = true;
        result
    }

    /// Like [`Self::set`], but a map or a list of several lines is changed part by part, so that it keeps its layout and
    /// its comments stay in their places.
    pub fn update(&mut self, path: &Path, value: Value) -> DraftResult {
        let has_layout = self.get(path).is_some_and(|old| {
            let has_several_lines = line_end(&self.text, old.span().start()) < old.span().end();
            old.scalar().is_none() && (!old.is_flow() || has_several_lines)
        });
        // `revise` ignores the reach, so it is not used in a file with aliases.
        if has_layout && value.as_text().is_none() && self.tree.aliases.is_empty() {
            self.revise(|data| data.set(&path.0, value))
        } else {
            self.set(path, value)
        }
    }

    /// Adds an item to the list at a path, and returns its index. The list is created if it is missing.
    pub fn append(&mut self, list: &Path, value: Value) -> DraftResult<usize> {
        let index = self.get(list).map_or(0, |list| list.items().len());
        self.set(&list.join(index), value)?;
        Ok(index)
    }

    fn write_value(&mut self, path: &Path, value: &Value) -> DraftResult {
        let edits = self.edits_to_set(path, value).ok_or(DraftError::MeaningChanged)?;
        if self.reach == Reach::All {
            // The places that share the value change too, so only this path can be checked.
            return self.commit(edits, |root| root.at(path).is_some_and(|new| Value::of(new) == *value));
        }
        let mut expected = self.data();
        expected.set(&path.0, value.clone());
        self.commit_expecting(edits, &expected)
    }

    /// Follows the path as far as it exists, and writes the rest of it there.
    fn edits_to_set(&self, path: &Path, value: &Value) -> Option<Vec<TextEdit>> {
        let mut parent = None;
        let mut node = self.root();
        let mut remaining = path.0.as_slice();
        while let Some((step, deeper)) = remaining.split_first()
            && let Some(child) = node.child(step)
        {
            if let Step::Key(key) = step
                && self.reach != Reach::All
                && node.has_merged(child)
            {
                // A changed copy of the merged value overrides it in this map alone.
                let mut copy = Value::of(child);
                copy.set(deeper, value.clone());
                return Some(vec![self.edit_to_insert_entry(node.resolve_alias(), key, &copy)]);
            }
            parent = Some(self.written_parent(child)?);
            node = child;
            remaining = deeper;
        }

        match self.edit_to_add_child(node.resolve_alias(), remaining, value) {
            Some(edit) => Some(vec![edit]),
            None => Some(self.edits_to_replace(parent, node, remaining, value)),
        }
    }

    /// Adds the child that the first of the `missing` steps asks for. Returns `None` if no step is missing, or if the
    /// node is not a collection of the right kind with a child to imitate.
    fn edit_to_add_child(&self, collection: &Node, missing: &[Step], value: &Value) -> Option<TextEdit> {
        let (step, deeper) = missing.split_first()?;
        if !collection.has_written_children() || collection.style() == Some(CollectionStyle::Pair) {
            return None;
        }
        let child = value.clone().nested_in(deeper);
        match step {
            Step::Key(key) if collection.as_map().is_some() => Some(self.edit_to_insert_entry(collection, key, &child)),
            Step::Index(_) if collection.as_list().is_some() => Some(self.splicer().append_item(collection, &child)),
            _ => None,
        }
    }

    /// Replaces a node by new data in which the `missing` steps lead to `value`.
    fn edits_to_replace(&self, parent: Option<&Node>, node: &Node, missing: &[Step], value: &Value) -> Vec<TextEdit> {
        let target = node.resolve_alias();
        // The map in `[a: 1]` needs braces to get a second entry, so it is written anew with its old entry.
        let mut new = if target.style() == Some(CollectionStyle::Pair) {
            Value::of(target)
        } else {
            Value::Null
        };
        new.set(missing, value.clone());

        if self.reach == Reach::All
            && let Some(parent_of_target) = self.written_parent(target)
        {
            return self.splicer().replace(Some(parent_of_target), target, &new);
        }
        self.splicer().replace(parent, node, &new)
    }

    fn edit_to_insert_entry(&self, map: &Node, key: &str, value: &Value) -> TextEdit {
        let index = self.customary_index(map, key).unwrap_or(Splicer::AT_END);
        self.splicer().insert_entry(map, index, &Value::text(key), value)
    }
}
