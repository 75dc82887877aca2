//! Writes a string on the lines below its key, after `|` or `>`.

use super::quoting::needs_escape;
use super::{AfterKey, Writer};

/// A folded scalar is wrapped at this column, unless the one that it replaces has longer lines.
const MIN_FOLDING_WIDTH: usize = 72;

impl Writer {
    /// Writes a string of several lines after `|`, indented to `column`. Returns `None` for a string of one line, and
    /// for one that has to be quoted.
    pub(super) fn literal_block_scalar(&self, text: &str, column: usize) -> Option<AfterKey> {
        if !text.trim_end().contains('\n') || !self.can_use_block_scalar(text) {
            return None;
        }
        Some(AfterKey {
            same_line: header('|', text),
            lines_below: self.indent_lines(text.lines(), column),
        })
    }

    /// Writes a string in the style of the block scalar that it replaces. `old` is the text of that scalar, including
    /// its header. Returns `None` if a block scalar cannot hold the string.
    pub fn block_scalar_like(&self, text: &str, old: &str) -> Option<AfterKey> {
        if !self.can_use_block_scalar(text) {
            return None;
        }
        let old_lines = || old.lines().skip(1).filter(|line| !line.trim().is_empty());
        let first_line = old_lines().next()?;
        let column = first_line.len() - first_line.trim_start().len();

        // Folding would lose leading and repeated spaces.
        let has_significant_spaces = text.lines().any(|line| line.starts_with(' ') || line.contains("  "));
        if !old.starts_with('>') || has_significant_spaces {
            return Some(AfterKey {
                same_line: header('|', text),
                lines_below: self.indent_lines(text.lines(), column),
            });
        }

        let width = old_lines()
            .map(|line| line.chars().count())
            .fold(MIN_FOLDING_WIDTH, usize::max);
        let lines = fold_lines(text, column, width);
        Some(AfterKey {
            same_line: header('>', text),
            lines_below: self.indent_lines(lines.iter().map(String::as_str), column),
        })
    }

    /// Whether a block scalar is allowed, and can hold a string with no other indicator than `-`.
    fn can_use_block_scalar(&self, text: &str) -> bool {
        self.allows_block_scalars
            && !text.is_empty()
            && !text.starts_with(char::is_whitespace)
            && !text.ends_with("\n\n")
            && text.lines().all(|line| line == line.trim_end())
            && !text.contains(|character| character != '\n' && needs_escape(character))
    }

    /// Puts a line break before each line, and indents the lines that are not empty.
    fn indent_lines<'a>(&self, lines: impl Iterator<Item = &'a str>, column: usize) -> String {
        lines
            .map(|line| self.new_line(if line.is_empty() { 0 } else { column }) + line)
            .collect()
    }
}

/// The first line of a block scalar. A `-` says that the string does not end with a line break.
fn header(indicator: char, text: &str) -> String {
    let chomping = if text.ends_with('\n') { "" } else { "-" };
    format!("{indicator}{chomping}")
}

/// The lines of a folded scalar, which fit into `width` once they are indented to `column`.
fn fold_lines(text: &str, column: usize, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, paragraph) in text.lines().enumerate() {
        // In a folded scalar, a line break is written as an empty line.
        if index > 0 && !paragraph.is_empty() {
            lines.push(String::new());
        }

        let mut line = String::new();
        for word in paragraph.split(' ') {
            if line.is_empty() {
                line += word;
            } else if column + line.chars().count() + 1 + word.chars().count() <= width {
                line.extend([" ", word]);
            } else {
                lines.push(line);
                line = word.to_owned();
            }
        }
        lines.push(line);
    }
    lines
}
