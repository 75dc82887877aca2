//! Carries the text of a value, with its comments, to another place that has the same data.

use tela_text::{TextEdit, column, line_break, line_end};

use crate::draft::Changed;
use crate::node::Style;
use crate::{Draft, Entry, Node, Path, Step, Value, comments_in};

impl Draft {
    /// Does nothing unless both are entries of block maps, and the text means the same in its new place.
    pub fn transplant(&mut self, from: &Path, to: &Path) {
        let Some((old, new)) = self.block_entry(from).zip(self.block_entry(to)) else {
            return;
        };
        let text = self.text();
        let after_key = |entry: &Entry| entry.key.span().end()..line_end(text, entry.value.span().end());
        let [old_indent, new_indent] =
            [old, new].map(|entry| format!("\n{:1$}", "", column(text, entry.key.span().start())));
        let splice = TextEdit::replace(after_key(new), text[after_key(old)].replace(&old_indent, &new_indent));
        let comments = comments_in(text, &self.tree.root, after_key(old));
        let comments = Vec::from_iter(comments.into_iter().map(str::to_owned));
        let expected = Value::of(self.root());
        if self.commit(vec![splice], |root| Value::of(root) == expected).is_ok() {
            self.copied_comments.extend(comments);
        }
    }

    /// Adds the entries of a map to the end of the map at a path. Where it can, it writes them as `text` has them.
    pub fn graft(&mut self, map: &Path, entries: &Node, text: &str) -> Changed {
        let keys = Vec::from_iter(entries.entries().iter().filter_map(|entry| entry.key.text()));
        self.revise(|file| {
            keys.iter()
                .zip(entries.entries())
                .for_each(|(&key, entry)| file.set(&map.join(key).0, Value::of(&entry.value)));
        })?;
        let [first, last] = [keys.first(), keys.last()].map(|key| self.block_entry(&map.join(*key?)));
        let Some((first, last)) = first.zip(last) else {
            return Ok(());
        };
        let (own, start) = (self.text(), first.key.span().start());
        let between = format!("{}{:2$}", line_break(own), "", column(own, start));
        let lines = Vec::from_iter(text.lines())
            .join(&between)
            .replace(&between.repeat(2), &[line_break(own), &between].concat());
        let (splice, expected) = (
            TextEdit::replace(start..line_end(own, last.value.span().end()), lines),
            Value::of(self.root()),
        );
        _ = self.commit(vec![splice], |root| Value::of(root) == expected);
        Ok(())
    }

    /// Copies the comments on the lines right above one entry to above another.
    pub fn copy_comments(&mut self, from: &Path, to: &Path) {
        let Some((old, new)) = self.block_entry(from).zip(self.block_entry(to)) else {
            return;
        };
        let text = self.text();
        let line_start = |entry: &Entry| text[..entry.key.span().start()].rfind('\n').map_or(0, |at| at + 1);
        let (at, line) = (line_start(new), &text[line_start(new)..]);
        let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
        let above = text[..line_start(old)]
            .split_inclusive('\n')
            .rev()
            .map(|line| line.trim_start_matches(' '));
        let comments = above
            .take_while(|line| line.starts_with('#'))
            .fold(String::new(), |below, line| format!("{indent}{line}{below}"));
        let expected = Value::of(self.root());
        _ = self.commit(vec![TextEdit::replace(at..at, comments)], |root| {
            Value::of(root) == expected
        });
    }

    fn block_entry(&self, path: &Path) -> Option<&Entry> {
        let (Step::Key(key), map) = (path.0.last()?, self.get(&path.prefix(path.len() - 1))?) else {
            return None;
        };
        map.entry(key).filter(|_| map.style() == Some(Style::Block))
    }
}
