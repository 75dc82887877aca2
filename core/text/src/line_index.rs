//! Converts between byte offsets, which the core uses, and lines and columns, which users and editors use.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::{Span, line_end};

/// A position in a file, in each of the units that tools count in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// The number of UTF-8 bytes from the start of the text.
    pub offset: usize,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// The number of UTF-16 units from the start of the line, which is how editors in a browser count.
    pub utf16: usize,
}

/// A position in a file, as an editor reports it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// The file's path in its project.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The number of UTF-16 units from the start of the line.
    pub utf16: usize,
}

impl Cursor {
    /// Creates a cursor. Lines start at 1, and the UTF-16 units within a line at 0.
    pub fn new(file: impl Into<String>, line: usize, utf16: usize) -> Self {
        Self {
            file: file.into(),
            line,
            utf16,
        }
    }
}

/// A range of text in a named file. It is the form of a [`Span`] that is shown to users.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Region {
    /// The file's path in its project.
    pub file: String,
    /// The position of the first character.
    pub start: Position,
    /// The position just past the last character.
    pub end: Position,
}

/// The offset at which each line of a text starts. As in YAML, a line ends with LF, CRLF or a lone CR.
///
/// The index does not keep the text. Each method must be given the text that the index was built from.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    /// The length of the text before each multiple of [`BLOCK_BYTES`]. It is worked out only for a long line, in which
    /// counting from the start of the line for each position would take quadratic time.
    block_lengths: OnceLock<Vec<Length>>,
}

const BLOCK_BYTES: usize = 512;

/// The length of some text, in the units of columns.
#[derive(Clone, Copy, Debug, Default)]
struct Length {
    characters: usize,
    utf16: usize,
}

impl Length {
    /// Adds the characters that start in some UTF-8 bytes, which may begin and end inside a character.
    fn plus(self, bytes: &[u8]) -> Self {
        let characters = bytes.iter().filter(|&&byte| byte & 0b1100_0000 != 0b1000_0000).count();
        // A character of four bytes takes two UTF-16 units.
        let surrogate_pairs = bytes.iter().filter(|&&byte| byte >= 0b1111_0000).count();
        Self {
            characters: self.characters + characters,
            utf16: self.utf16 + characters + surrogate_pairs,
        }
    }
}

impl LineIndex {
    /// Finds the lines of a text.
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut starts = vec![0];
        for (offset, &byte) in bytes.iter().enumerate() {
            if byte == b'\n' || (byte == b'\r' && bytes.get(offset + 1) != Some(&b'\n')) {
                starts.push(offset as u32 + 1);
            }
        }
        Self {
            starts,
            block_lengths: OnceLock::new(),
        }
    }

    /// The number of lines. A text that ends with a line break has an empty last line.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The lines of the text, each with its line break.
    pub fn split(self, text: &str) -> impl Iterator<Item = &str> {
        (0..self.count()).map(move |line| {
            let end = self.starts.get(line + 1).map_or(text.len(), |&start| start as usize);
            &text[self.starts[line] as usize..end]
        })
    }

    /// The offset at which a line starts, or `None` if the text has no such line. The first line is 1.
    pub fn start_of(&self, line: usize) -> Option<usize> {
        Some(*self.starts.get(line.checked_sub(1)?)? as usize)
    }

    /// Converts a span of the text to lines and columns. `file` is the path to put into the region.
    pub fn region(&self, file: &str, text: &str, span: Span) -> Region {
        Region {
            file: file.to_owned(),
            start: self.position(text, span.start()),
            end: self.position(text, span.end()),
        }
    }

    /// The byte offset of a cursor, or `None` if the text has no such line. A cursor that is past the end of its line
    /// counts as being at that end.
    pub fn offset(&self, text: &str, cursor: &Cursor) -> Option<usize> {
        let start = self.start_of(cursor.line)?;
        let end = line_end(text, start);
        let mut units = 0;
        for (offset, character) in text[start..end].char_indices() {
            units += character.len_utf16();
            if units > cursor.utf16 {
                return Some(start + offset);
            }
        }
        Some(end)
    }

    /// The line and the columns of a byte offset. An offset past the end of the text counts as that end.
    pub fn position(&self, text: &str, offset: usize) -> Position {
        let offset = text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start as usize <= offset);
        let length = self.length_between(text.as_bytes(), self.starts[line - 1] as usize, offset);
        Position {
            offset,
            line,
            column: length.characters + 1,
            utf16: length.utf16,
        }
    }

    fn length_between(&self, text: &[u8], start: usize, end: usize) -> Length {
        if end - start <= BLOCK_BYTES {
            return Length::default().plus(&text[start..end]);
        }
        let block_lengths = self.block_lengths.get_or_init(|| {
            let mut lengths = vec![Length::default()];
            for (index, block) in text.chunks_exact(BLOCK_BYTES).enumerate() {
                lengths.push(lengths[index].plus(block));
            }
            lengths
        });
        let [to_start, to_end] = [start, end].map(|offset| {
            let block = offset / BLOCK_BYTES;
            block_lengths[block].plus(&text[block * BLOCK_BYTES..offset])
        });
        Length {
            characters: to_end.characters - to_start.characters,
            utf16: to_end.utf16 - to_start.utf16,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a\r\nb\rc\né😀x";

    #[test]
    fn counts_characters_and_utf16_units_after_any_line_break() {
        let position = LineIndex::new(TEXT).position(TEXT, TEXT.len() - 1);
        assert_eq!((position.line, position.column, position.utf16), (4, 3, 3));
        let position = LineIndex::new(TEXT).position(TEXT, TEXT.len());
        assert_eq!((position.column, position.utf16), (4, 4));
    }

    #[test]
    fn counts_every_column_of_a_long_line() {
        let line = "aé😀".repeat(500);
        let text = format!("é\n{line}");
        let index = LineIndex::new(&text);
        for (offset, _) in line.char_indices() {
            let position = index.position(&text, "é\n".len() + offset);
            assert_eq!(position.column, line[..offset].chars().count() + 1);
            assert_eq!(position.utf16, line[..offset].encode_utf16().count());
        }
    }

    #[test]
    fn a_cursor_stays_within_its_line_and_between_characters() {
        let offset = |line, utf16| LineIndex::new(TEXT).offset(TEXT, &Cursor::new("a.yaml", line, utf16));
        assert_eq!(offset(1, 9), Some(1));
        assert_eq!(offset(4, 2), TEXT.find('😀'));
        assert_eq!(offset(4, 3), TEXT.find('x'));
        assert_eq!(offset(5, 0), None);
    }
}
