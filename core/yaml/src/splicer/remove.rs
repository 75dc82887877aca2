//! Removes entries or items from a collection, together with their commas and the blank lines that set them apart.

use std::ops::Range;

use tela_text::{TextEdit, line_end, line_start, next_line, starts_line};

use super::Splicer;
use crate::{CollectionStyle, Node};

/// Neighbouring children that are removed together.
struct Run<'a> {
    /// From the start of the first child to the end of the last.
    range: Range<usize>,
    /// The child before the run, which stays.
    previous: Option<&'a Range<usize>>,
    /// The child after the run, which stays.
    next: Option<&'a Range<usize>>,
}

impl Splicer<'_> {
    /// Removes the written children at some indices, which must be in ascending order. At least one child must stay.
    pub fn remove(&self, collection: &Node, indices: &[usize]) -> Vec<TextEdit> {
        self.remove_ranges(collection, &self.child_ranges(collection), indices)
    }

    /// Like [`Self::remove`], but in a block collection it also removes the comments directly above each child.
    pub fn remove_with_comments(&self, collection: &Node, indices: &[usize]) -> Vec<TextEdit> {
        let mut children = self.child_ranges(collection);
        if collection.style() == Some(CollectionStyle::Block) {
            for &index in indices {
                children[index].start = self.start_with_comments(&children, index);
            }
        }
        self.remove_ranges(collection, &children, indices)
    }

    fn remove_ranges(&self, collection: &Node, children: &[Range<usize>], indices: &[usize]) -> Vec<TextEdit> {
        let mut edits = Vec::new();
        for neighbours in indices.chunk_by(|index, next| index + 1 == *next) {
            let first = neighbours[0];
            let last = neighbours[neighbours.len() - 1];
            let run = Run {
                range: children[first].start..children[last].end,
                previous: first.checked_sub(1).map(|index| &children[index]),
                next: children.get(last + 1),
            };
            edits.push(TextEdit::delete(self.range_to_delete(collection, run)));
        }
        edits
    }

    fn range_to_delete(&self, collection: &Node, run: Run) -> Range<usize> {
        // At the end of a flow collection, the comma before the run goes too, unless a comment would go with it.
        let ends_flow_collection = collection.style() != Some(CollectionStyle::Block) && run.next.is_none();
        if let Some(previous) = run.previous
            && ends_flow_collection
            && !self.text[previous.end..run.range.start].contains('#')
        {
            return previous.end..run.range.end;
        }

        let after = self.text_after_child(run.range.end);
        let has_its_lines_to_itself =
            starts_line(self.text, run.range.start) && (after.is_empty() || after.starts_with('#'));
        if has_its_lines_to_itself {
            self.whole_lines(&run)
        } else if let Some(next) = run.next {
            run.range.start..self.first_comment_line(run.range.end..next.start)
        } else {
            run.range
        }
    }

    /// The lines of a run, with the blank lines that set it apart from its neighbours.
    fn whole_lines(&self, run: &Run) -> Range<usize> {
        let is_blank = |line: usize| self.rest_of_line(line).trim().is_empty();
        let start = line_start(self.text, run.range.start);
        let end = line_end(self.text, run.range.end);
        let line_after = next_line(self.text, end);

        if run.previous.is_none() {
            // The blank lines after the run go.
            let mut lines_after = std::iter::successors(line_after, |&line| next_line(self.text, line));
            start..lines_after.find(|&line| !is_blank(line)).unwrap_or(end)
        } else if run.next.is_none() || line_after.is_some_and(is_blank) {
            // The blank lines before the run go.
            line_end(self.text, self.text[..start].trim_end().len())..end
        } else {
            start..line_after.unwrap_or(end)
        }
    }

    /// The first comment with a line of its own in the gap between two children, or else the end of the gap.
    fn first_comment_line(&self, gap: Range<usize>) -> usize {
        let start = line_end(self.text, gap.start).min(gap.end);
        self.text[start..gap.end]
            .find('#')
            .map_or(gap.end, |offset| start + offset)
    }
}
