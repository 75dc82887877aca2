//! Copies entries as text, so that the copies have the same comments, quotes and layout.

use tela_text::{TextEdit, column, leading_spaces, line_break, line_end};

use super::{Draft, DraftError, DraftResult};
use crate::{CollectionStyle, Entry, Node, Path, Step, Value, comments_in};

impl Draft {
    /// Copies the entry with `key` in the map at a path to the end of that map, under a new key.
    pub fn duplicate_entry(&mut self, map: &Path, key: &str, new_key: &str) -> DraftResult {
        let map_node = self.get(map).ok_or(DraftError::MeaningChanged)?;
        let entry = map_node.entry(key).ok_or(DraftError::MeaningChanged)?;
        let value = Value::of(&entry.value);

        // Copying the text of an anchor would define it twice, which some readers refuse.
        let may_have_anchor = !self.tree.aliases.is_empty() && self.text[entry.span().range()].contains('&');
        if may_have_anchor || map_node.has_merged(&entry.value) {
            return self.set(&map.join(new_key), value);
        }

        let edit = self.splicer().duplicate_entry(map_node.resolve_alias(), entry, new_key);
        let mut expected = self.data();
        expected.set(&map.join(new_key).0, value);
        self.commit_expecting(vec![edit], &expected)
    }

    /// Gives the value at `to` the text and the comments of the value at `from`, which has the same data.
    ///
    /// It does nothing unless both are entries of block maps, and the text means the same in its new place.
    pub fn copy_value_text(&mut self, from: &Path, to: &Path) {
        let Some((source, destination)) = self.block_entry(from).zip(self.block_entry(to)) else {
            return;
        };
        let text = self.text();
        let after_key = |entry: &Entry| entry.key.span().end()..line_end(text, entry.value.span().end());
        let new_line = |entry: &Entry| format!("\n{}", " ".repeat(column(text, entry.key.span().start())));

        let reindented = text[after_key(source)].replace(&new_line(source), &new_line(destination));
        let edit = TextEdit::replace(after_key(destination), reindented);
        let comments = comments_in(text, &self.tree.root, after_key(source));
        let comments: Vec<String> = comments.into_iter().map(str::to_owned).collect();
        if self.commit_same_data(vec![edit]).is_ok() {
            self.copied_comments.extend(comments);
        }
    }

    /// Adds the entries of the map `entries`, which was parsed from `text`, to the end of the map at a path.
    ///
    /// The entries are written as `text` has them, provided that this means the same in their new place.
    pub fn append_entries(&mut self, map: &Path, entries: &Node, text: &str) -> DraftResult {
        let keys: Vec<&str> = entries.entries().iter().filter_map(|entry| entry.key.text()).collect();
        self.revise(|data| {
            for (&key, entry) in keys.iter().zip(entries.entries()) {
                data.set(&map.join(key).0, Value::of(&entry.value));
            }
        })?;

        if let Some(edit) = self.edit_to_restore_text(map, &keys, text) {
            // The data is right by now. If this is refused, the entries keep the text that `revise` gave them.
            _ = self.commit_same_data(vec![edit]);
        }
        Ok(())
    }

    /// Replaces the entries from the first to the last of `keys` by `original`, indented to match.
    fn edit_to_restore_text(&self, map: &Path, keys: &[&str], original: &str) -> Option<TextEdit> {
        let first = self.block_entry(&map.join(*keys.first()?))?;
        let last = self.block_entry(&map.join(*keys.last()?))?;
        let start = first.key.span().start();
        let end = line_end(&self.text, last.value.span().end());

        let line_break = line_break(&self.text);
        let new_line = format!("{line_break}{}", " ".repeat(column(&self.text, start)));
        let lines: Vec<&str> = original.lines().collect();
        let indented = lines.join(&new_line);
        let without_indented_blank_lines = indented.replace(&new_line.repeat(2), &[line_break, &new_line].concat());
        Some(TextEdit::replace(start..end, without_indented_blank_lines))
    }

    /// Copies the comment lines directly above the entry at `from` to above the entry at `to`.
    ///
    /// It does nothing unless both are entries of block maps, and the data stays the same.
    pub fn copy_comments_above(&mut self, from: &Path, to: &Path) {
        let Some((source, destination)) = self.block_entry(from).zip(self.block_entry(to)) else {
            return;
        };
        let text = self.text();
        let line_of = |entry: &Entry| {
            text[..entry.key.span().start()]
                .rfind('\n')
                .map_or(0, |offset| offset + 1)
        };
        let indentation = leading_spaces(&text[line_of(destination)..]);

        let mut comments = String::new();
        for line in text[..line_of(source)].split_inclusive('\n').rev() {
            let content = line.trim_start_matches(' ');
            if !content.starts_with('#') {
                break;
            }
            comments = format!("{indentation}{content}{comments}");
        }
        let edit = TextEdit::insert(line_of(destination), comments);
        _ = self.commit_same_data(vec![edit]);
    }

    /// The entry at a path, if it is in a block map.
    fn block_entry(&self, path: &Path) -> Option<&Entry> {
        let Step::Key(key) = path.0.last()? else {
            return None;
        };
        let map = self.get(&path.prefix(path.len() - 1))?;
        if map.style() == Some(CollectionStyle::Block) {
            map.entry(key)
        } else {
            None
        }
    }
}
