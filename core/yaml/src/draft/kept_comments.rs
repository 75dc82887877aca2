//! Keeps the comments in text that an edit replaces or removes, by writing them on lines of their own above it.

use std::ops::Range;

use tela_text::{TextEdit, leading_spaces, line_break, line_end, line_start};

use super::Draft;
use crate::trivia::comment_ranges;

impl Draft {
    /// Extends some edits so that they lose no comment, except those that start in one of the ranges `dropped`.
    pub(super) fn with_comments_kept(&mut self, edits: Vec<TextEdit>, dropped: &[Range<usize>]) -> Vec<TextEdit> {
        let line_break = line_break(&self.text);
        let mut extended = Vec::new();
        for mut edit in edits {
            let lines = self.take_lost_comments(&edit, dropped);
            if !lines.is_empty() {
                let lines = lines.join(line_break);
                let start = edit.range.start;
                let starts_at_line_break = line_end(&self.text, start) == start;
                if starts_at_line_break {
                    // The edit changes the lines below this one, so that is where the comments belong.
                    edit.text = [line_break, &lines, &edit.text].concat();
                } else {
                    extended.push(TextEdit::insert(line_start(&self.text, start), lines + line_break));
                }
            }
            extended.push(edit);
        }
        extended
    }

    /// The comments that an edit would lose, each indented like the first line that the edit changes.
    ///
    /// A comment that has been copied elsewhere is not lost. It is taken off the list of copies, so that each copy
    /// makes up for only one comment.
    fn take_lost_comments(&mut self, edit: &TextEdit, dropped: &[Range<usize>]) -> Vec<String> {
        let text = self.text.as_str();
        let line_break = line_break(text);
        let first_token = text.len() - text[edit.range.start..].trim_start().len();
        let indentation = leading_spaces(&text[line_start(text, first_token)..]);

        let mut lines = Vec::new();
        for range in comment_ranges(text, &self.tree.root, edit.range.clone()) {
            let comment = &text[range.clone()];
            let is_dropped = dropped.iter().any(|dropped| dropped.contains(&range.start));
            let is_in_new_text = edit.text.contains(&format!("{comment}{line_break}"));
            if let Some(index) = self.copied_comments.iter().position(|copy| copy == comment) {
                self.copied_comments.swap_remove(index);
            } else if !is_dropped && !is_in_new_text {
                lines.push(format!("{indentation}{comment}"));
            }
        }
        lines
    }
}
