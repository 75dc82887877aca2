//! Works out the smallest text edits that `replace`, `insert`, `remove` or `nest` nodes.
//!
//! The splicer looks only at how nodes are written: their indentation, brackets, commas and comments. It knows nothing
//! of what aliases share, and does not check its results. [`Draft`](crate::Draft) does both.
//!
//! This file has what the four kinds of edit share: finding where a child of a collection starts and ends.

mod insert;
mod nest;
mod remove;
mod replace;

use std::ops::Range;

use tela_text::{column, line_end, line_start, next_line};

use crate::writer::Writer;
use crate::{CollectionStyle, Node, skip_trivia};

/// Makes text edits for one text. All nodes that it is given must come from the tree of that text.
pub(crate) struct Splicer<'a> {
    pub text: &'a str,
    pub writer: Writer,
}

impl Splicer<'_> {
    /// The range of each entry or item that is written in a collection, from its dash or anchor to the end of its value.
    fn child_ranges(&self, collection: &Node) -> Vec<Range<usize>> {
        let has_brackets = collection.style() == Some(CollectionStyle::Flow);
        let entry_values = collection.written_entries().iter().map(|entry| &entry.value);

        let mut ranges = Vec::new();
        let mut previous_end = collection.span().start() + usize::from(has_brackets);
        for value in collection.items().iter().chain(entry_values) {
            let mut start = skip_trivia(self.text, previous_end);
            if has_brackets && self.text[start..].starts_with(',') {
                start = skip_trivia(self.text, start + 1);
            }
            let end = value.span().end();
            ranges.push(start.min(end)..end);
            previous_end = end;
        }
        ranges
    }

    /// The start of the child at `index`, or of the comments directly above it in the same column.
    fn start_with_comments(&self, children: &[Range<usize>], index: usize) -> usize {
        let previous_end = index.checked_sub(1).map_or(0, |previous| children[previous].end);
        self.start_of_aligned_comments(children[index].start, previous_end)
    }

    /// Moves up from `start` over the comment lines in the same column. `previous_end` is the end of the child before
    /// them, or 0 above the first child.
    fn start_of_aligned_comments(&self, mut start: usize, previous_end: usize) -> usize {
        let indentation = &self.text[line_start(self.text, start)..start];
        // A comment above the first entry of the file is the file's header, and belongs to no entry.
        if indentation.is_empty() && previous_end == 0 {
            return start;
        }

        while let Some(above) = self.text[..line_start(self.text, start)].strip_suffix(self.writer.line_break) {
            let line = line_start(self.text, above.len());
            let is_comment = above[line..]
                .strip_prefix(indentation)
                .is_some_and(|rest| rest.starts_with('#'));
            if !is_comment || line < previous_end {
                break;
            }
            start = line + indentation.len();
        }
        start
    }

    /// The end of a child's last line, or of the comments below it that are indented further than its `column`.
    fn end_with_comments(&self, child_end: usize, column: usize) -> usize {
        let mut end = line_end(self.text, child_end);
        while let Some(start) = next_line(self.text, end) {
            let line = self.rest_of_line(start);
            let content = line.trim_start();
            if !content.starts_with('#') || line.len() - content.len() <= column {
                break;
            }
            end = start + line.len();
        }
        end
    }

    /// What follows a child on its last line, apart from spaces and a comma.
    fn text_after_child(&self, child_end: usize) -> &str {
        let rest = self.rest_of_line(child_end).trim_start();
        rest.strip_prefix(',').unwrap_or(rest).trim_start()
    }

    fn rest_of_line(&self, offset: usize) -> &str {
        &self.text[offset..line_end(self.text, offset)]
    }

    fn column_of(&self, node: &Node) -> usize {
        column(self.text, node.span().start())
    }
}
