//! Lines and columns. As in YAML, a line ends with LF, CRLF or a lone CR.

use serde::{Deserialize, Serialize};

use crate::Span;

/// A place in a file, in each of the units that tools count in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// UTF-8 bytes from the start of the text.
    pub offset: usize,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// UTF-16 units from the start of the line, as editors in a browser count.
    pub utf16: usize,
}

/// A place in a file, as an editor gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// The file's path in its project.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// UTF-16 units from the start of the line, from 0.
    pub utf16: usize,
}

impl Cursor {
    /// A cursor in a file. Lines start at 1, and the UTF-16 units within a line at 0.
    pub fn new(file: impl Into<String>, line: usize, utf16: usize) -> Self {
        Self {
            file: file.into(),
            line,
            utf16,
        }
    }
}

/// A stretch of text in a named file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Region {
    /// The file's path in its project.
    pub file: String,
    /// The first character.
    pub start: Position,
    /// Just past the last character.
    pub end: Position,
}

/// Where each line of a text starts.
#[derive(Debug)]
pub struct Lines(Vec<u32>);

impl Lines {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |at: &usize| bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        Self(
            std::iter::once(0)
                .chain((0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1))
                .collect(),
        )
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The lines of the text, each with its line break.
    pub fn split(self, text: &str) -> impl Iterator<Item = &str> {
        let end = |starts: &[u32], line: usize| starts.get(line + 1).map_or(text.len(), |&start| start as usize);
        (0..self.count()).map(move |line| &text[self.0[line] as usize..end(&self.0, line)])
    }

    pub fn region(&self, file: &str, text: &str, span: Span) -> Region {
        Region {
            file: file.to_owned(),
            start: self.position(text, span.start()),
            end: self.position(text, span.end()),
        }
    }

    /// The offset of a place that an editor gives. One past the end of its line counts as that end.
    pub fn offset(&self, text: &str, &Cursor { line, utf16, .. }: &Cursor) -> Option<usize> {
        let start = *self.0.get(line.checked_sub(1)?)? as usize;
        let mut units = 0;
        let before = text[start..line_end(text, start)].chars().take_while(|character| {
            units += character.len_utf16();
            units <= utf16
        });
        Some(start + before.map(char::len_utf8).sum::<usize>())
    }

    fn position(&self, text: &str, offset: usize) -> Position {
        let offset = text.floor_char_boundary(offset);
        let line = self.0.partition_point(|&start| start as usize <= offset);
        let before = &text[self.0[line - 1] as usize..offset];
        let characters = before.chars().count();
        let utf16 = if characters == before.len() {
            characters
        } else {
            before.encode_utf16().count()
        };
        Position {
            offset,
            line,
            column: characters + 1,
            utf16,
        }
    }
}

/// The line break that the text uses first.
pub fn line_break(text: &str) -> &'static str {
    match &text.as_bytes()[line_end(text, 0)..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    }
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1)
}

/// The offset of the next line break, or of the end of the text.
pub fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\n', '\r']).map_or(text.len(), |at| offset + at)
}

/// The start of the following line, if a line break follows.
pub fn next_line(text: &str, offset: usize) -> Option<usize> {
    let end = line_end(text, offset);
    (end < text.len()).then(|| end + if text[end..].starts_with("\r\n") { 2 } else { 1 })
}

/// Characters from the start of the line.
pub fn column(text: &str, offset: usize) -> usize {
    text[line_start(text, offset)..offset].chars().count()
}

/// Whether only indentation comes before the offset on its line.
pub fn starts_line(text: &str, offset: usize) -> bool {
    text[line_start(text, offset)..offset].trim().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_characters_and_utf16_units_after_any_line_break() {
        let text = "a\r\nb\rc\né😀x";
        let position = Lines::new(text).position(text, text.len() - 1);
        assert_eq!((position.line, position.column, position.utf16), (4, 3, 3));
        let position = Lines::new(text).position(text, text.len());
        assert_eq!((position.column, position.utf16), (4, 4));
    }
}
