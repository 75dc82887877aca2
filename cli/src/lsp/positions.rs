//! Converts between the protocol's positions and the core's offsets, in the encoding that was agreed with the editor.

use lsp_types::{Position, PositionEncodingKind, Range};
use tela_core::{Cursor, LineIndex, Region, line_end};

/// The unit in which the columns of a line are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32]
            .into_iter()
            .find(|encoding| encoding.kind().as_str() == name)
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// The lines of one file. Offsets are the core's, which start after a byte-order mark.
pub(super) struct Lines<'t> {
    text: &'t str,
    index: LineIndex,
    encoding: Encoding,
    /// How many columns a byte-order mark takes on the first line. Most editors do not send the mark.
    mark_width: usize,
}

impl<'t> Lines<'t> {
    /// `text` is as the editor has it.
    pub fn new(text: &'t str, encoding: Encoding) -> Self {
        const MARK: char = '\u{FEFF}';
        let mark_width = if text.starts_with(MARK) {
            encoding.width(MARK)
        } else {
            0
        };
        let text = text.strip_prefix(MARK).unwrap_or(text);
        Self {
            text,
            index: LineIndex::new(text),
            encoding,
            mark_width,
        }
    }

    pub fn text(&self) -> &'t str {
        self.text
    }

    /// A position past the end of its line, or of the text, counts as that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(start) = self.index.start_of(position.line as usize + 1) else {
            return self.text.len();
        };
        let end = line_end(self.text, start);
        let mut column = if start == 0 { self.mark_width } else { 0 };
        for (offset, character) in self.text[start..end].char_indices() {
            column += self.encoding.width(character);
            if column > position.character as usize {
                return start + offset;
            }
        }
        end
    }

    pub fn offsets(&self, range: Range) -> std::ops::Range<usize> {
        let start = self.offset(range.start);
        start..self.offset(range.end).max(start)
    }

    pub fn cursor(&self, path: &str, position: Position) -> Cursor {
        let position = self.index.position(self.text, self.offset(position));
        Cursor::new(path, position.line, position.utf16)
    }

    pub fn position(&self, offset: usize) -> Position {
        let position = self.index.position(self.text, offset);
        let column = match self.encoding {
            Encoding::Utf8 => position.offset - self.index.start_of(position.line).unwrap_or_default(),
            Encoding::Utf16 => position.utf16,
            Encoding::Utf32 => position.column - 1,
        };
        let mark_width = if position.line == 1 { self.mark_width } else { 0 };
        Position::new(position.line as u32 - 1, (column + mark_width) as u32)
    }

    pub fn range(&self, offsets: std::ops::Range<usize>) -> Range {
        Range::new(self.position(offsets.start), self.position(offsets.end))
    }

    pub fn range_of(&self, region: &Region) -> Range {
        self.range(region.start.offset..region.end.offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_counts_its_own_units_in_both_directions() {
        let text = "a\r\né𝄞x\rlast";
        let offset = text.find('x').unwrap();
        for (encoding, column) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3), (Encoding::Utf32, 2)] {
            let lines = Lines::new(text, encoding);
            assert_eq!(lines.position(offset), Position::new(1, column));
            assert_eq!(lines.offset(Position::new(1, column)), offset);
        }
    }

    #[test]
    fn a_position_outside_the_text_or_inside_a_character_moves_back() {
        let lines = Lines::new("𝄞\r\nb", Encoding::Utf16);
        let offsets = [(0, 1), (0, 9), (7, 0)].map(|(line, column)| lines.offset(Position::new(line, column)));
        assert_eq!(offsets, [0, 4, 7]);
    }

    #[test]
    fn a_byte_order_mark_takes_a_column_but_no_offset() {
        let lines = Lines::new("\u{FEFF}ab", Encoding::Utf16);
        assert_eq!(
            (lines.position(1), lines.offset(Position::new(0, 2))),
            (Position::new(0, 2), 1)
        );
    }
}
