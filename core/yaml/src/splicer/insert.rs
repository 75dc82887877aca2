//! Adds an entry or an item to a collection that already has one, with the indentation and spacing of its siblings.

use std::ops::Range;

use tela_text::{TextEdit, column, line_end, starts_line};

use super::Splicer;
use crate::writer::{Context, preferred_quoting, quote};
use crate::{CollectionStyle, Entry, Node, Value};

impl Splicer<'_> {
    /// The index that adds a child after all the others.
    pub const AT_END: usize = usize::MAX;

    /// Adds an entry in front of the written entry at `index`. In a flow map, it is always added at the end.
    pub fn insert_entry(&self, map: &Node, index: usize, key: &Value, value: &Value) -> TextEdit {
        match Context::inside(map) {
            Context::Block => self.add_to_block(map, index, &self.writer.block_entry(key, value, self.column_of(map))),
            Context::Flow => self.add_to_flow(map, &self.writer.flow_entry(key, value)),
        }
    }

    /// Adds an entry in front of all the others, in a flow map too.
    pub fn prepend_entry(&self, map: &Node, key: &Value, value: &Value) -> TextEdit {
        if map.style() == Some(CollectionStyle::Block) {
            return self.insert_entry(map, 0, key, value);
        }
        let first = self
            .child_ranges(map)
            .first()
            .map_or(map.span().start(), |child| child.start);
        let gap = if starts_line(self.text, first) {
            self.writer.new_line(column(self.text, first))
        } else {
            " ".into()
        };
        TextEdit::insert(first, format!("{},{gap}", self.writer.flow_entry(key, value)))
    }

    /// Adds an item to the end of a list.
    pub fn append_item(&self, list: &Node, value: &Value) -> TextEdit {
        if list.style() != Some(CollectionStyle::Block) {
            return self.add_to_flow(list, &self.writer.flow(value));
        }
        let gap = self.spaces_after_first_dash(list);
        let item = self.writer.block(value, self.column_of(list) + 1 + gap);
        self.add_to_block(list, Self::AT_END, &format!("-{:gap$}{item}", ""))
    }

    /// Adds a copy of an entry, with its comments, to the end of the same map under another key.
    pub fn duplicate_entry(&self, map: &Node, entry: &Entry, new_key: &str) -> TextEdit {
        let context = Context::inside(map);
        let key = quote(new_key, preferred_quoting(&entry.key, context), context);
        let copy_up_to = |end: usize| key + &self.text[entry.key.span().end()..end];
        let value_end = entry.value.span().end();
        match context {
            Context::Block => self.add_to_block(map, Self::AT_END, &copy_up_to(line_end(self.text, value_end))),
            Context::Flow => self.add_to_flow(map, &copy_up_to(value_end)),
        }
    }

    /// How far the first item of a block list is from its dash. It is 1 if the item starts on a later line.
    fn spaces_after_first_dash(&self, list: &Node) -> usize {
        let dash = list.span().start();
        let after_dash = &self.text[dash + 1..line_end(self.text, dash)];
        match after_dash.find(|character| character != ' ') {
            Some(spaces) if !after_dash[spaces..].starts_with('#') => spaces.max(1),
            _ => 1,
        }
    }

    /// Adds the text of a child to a block collection. If a blank line separates the last two children, the new child
    /// gets one too.
    fn add_to_block(&self, collection: &Node, index: usize, child: &str) -> TextEdit {
        let children = self.child_ranges(collection);
        let column = self.column_of(collection);
        let blank_line = match children.as_slice() {
            [.., previous, last] if self.has_blank_line(previous.end..last.start) => self.writer.line_break,
            _ => "",
        };
        let separator = format!("{blank_line}{}", self.writer.new_line(column));

        match index.min(children.len()).checked_sub(1) {
            Some(previous) => TextEdit::insert(
                self.end_with_comments(children[previous].end, column),
                separator + child,
            ),
            None => {
                let start = self.start_of_aligned_comments(collection.span().start(), 0);
                TextEdit::insert(start, format!("{child}{separator}"))
            }
        }
    }

    /// Adds the text of a child to the end of a flow collection. It gets its own line if the last child has one.
    fn add_to_flow(&self, collection: &Node, child: &str) -> TextEdit {
        let last = self.child_ranges(collection).pop().unwrap_or(collection.span().range());
        if !starts_line(self.text, last.start) {
            return TextEdit::insert(last.end, format!(", {child}"));
        }

        let new_line = self.writer.new_line(column(self.text, last.start));
        if !self.text_after_child(last.end).starts_with('#') {
            return TextEdit::insert(last.end, format!(",{new_line}{child}"));
        }

        // The comment stays with the child whose line it is on.
        let rest = self.rest_of_line(last.end);
        let end_of_line = last.end + rest.len();
        if rest.trim_start().starts_with(',') {
            TextEdit::insert(end_of_line, format!("{new_line}{child},"))
        } else {
            TextEdit::replace(last.end..end_of_line, format!(",{rest}{new_line}{child}"))
        }
    }

    /// Whether one of the whole lines in the gap between two children is blank.
    fn has_blank_line(&self, gap: Range<usize>) -> bool {
        let lines: Vec<&str> = self.text[gap].split(self.writer.line_break).collect();
        matches!(lines.as_slice(), [_, whole_lines @ .., _] if whole_lines.iter().any(|line| line.trim().is_empty()))
    }
}
