//! Moves entries of a block map one level deeper by indenting them where they are, which keeps their comments.

use std::ops::Range;

use tela_text::{TextEdit, line_end, next_line};

use super::Splicer;
use crate::Node;
use crate::tree::Quoting;
use crate::writer::{Context, quote};

impl Splicer<'_> {
    /// Moves the entries at a range of indices under a new key.
    pub fn nest_under_key(&self, map: &Node, indices: Range<usize>, key: &str) -> Vec<TextEdit> {
        let children = self.child_ranges(map);
        let column = self.column_of(map);
        let start = self.start_with_comments(&children, indices.start);
        let end = self.end_with_comments(children[indices.end - 1].end, column);

        let indent = self.writer.map_indent;
        let key_line = quote(key, Quoting::Plain, Context::Block) + ":" + &self.writer.new_line(column + indent);
        self.prefix_and_indent(start..end, key_line, indent)
    }

    /// Makes each entry an item of a list, so that `a: 1` becomes `- a: 1`.
    pub fn turn_entries_into_items(&self, map: &Node) -> Vec<TextEdit> {
        let children = self.child_ranges(map).into_iter();
        children
            .flat_map(|child| self.prefix_and_indent(child, "- ".to_owned(), 2))
            .collect()
    }

    /// Puts a prefix in front of a range, and indents the further lines of the range that are not empty.
    fn prefix_and_indent(&self, range: Range<usize>, prefix: String, indent: usize) -> Vec<TextEdit> {
        let mut edits = Vec::new();
        let further_lines =
            std::iter::successors(next_line(self.text, range.start), |&line| next_line(self.text, line));
        for line in further_lines.take_while(|&line| line < range.end) {
            if line_end(self.text, line) > line {
                edits.push(TextEdit::insert(line, " ".repeat(indent)));
            }
        }
        edits.push(TextEdit::insert(range.start, prefix));
        edits
    }
}
