//! The text of a file, with what is needed to encode it into the same bytes again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{LineIndex, line_break};

/// The content of one text file. Cloning it is cheap, because clones share the text.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct Source {
    text: Arc<str>,
    /// The byte-order mark that the file started with, which also gives its encoding.
    mark: Option<ByteOrderMark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ByteOrderMark {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl ByteOrderMark {
    /// The mark that some bytes start with, and the bytes after it.
    fn split_off(bytes: &[u8]) -> (Option<Self>, &[u8]) {
        match bytes {
            [0xEF, 0xBB, 0xBF, rest @ ..] => (Some(Self::Utf8), rest),
            [0xFF, 0xFE, rest @ ..] => (Some(Self::Utf16Le), rest),
            [0xFE, 0xFF, rest @ ..] => (Some(Self::Utf16Be), rest),
            _ => (None, bytes),
        }
    }
}

/// Why some bytes cannot be opened as a text file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The file is larger than [`Source::MAX_BYTES`].
    #[error("the file is over the limit of 32 MB")]
    TooLarge,
    /// The bytes are not valid in the file's encoding.
    #[error("line {line} has bytes that are not {encoding}; save the file as UTF-8")]
    Malformed {
        /// The first line with invalid bytes, counted from 1.
        line: usize,
        /// The name of the encoding. It is UTF-8 unless a byte-order mark says otherwise.
        encoding: &'static str,
    },
}

impl Source {
    /// The size limit for one file.
    pub const MAX_BYTES: usize = 32 * 1024 * 1024;

    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(DecodeError::TooLarge);
        }

        let (mark, content) = ByteOrderMark::split_off(bytes);
        let (text, encoding) = match mark {
            None | Some(ByteOrderMark::Utf8) => (decode_utf8(content), "UTF-8"),
            Some(ByteOrderMark::Utf16Le) => (decode_utf16(content, u16::from_le_bytes), "UTF-16LE"),
            Some(ByteOrderMark::Utf16Be) => (decode_utf16(content, u16::from_be_bytes), "UTF-16BE"),
        };
        let text = text.map_err(|valid_start| DecodeError::Malformed {
            line: LineIndex::new(&valid_start).count(),
            encoding,
        })?;
        Ok(Self { text, mark })
    }

    /// The bytes to save. For a file that was not edited, they are the bytes that were decoded.
    pub fn encode(&self) -> Vec<u8> {
        let utf16_with_mark = || std::iter::once(0xFEFF).chain(self.text.encode_utf16());
        match self.mark {
            None => self.text.as_bytes().to_vec(),
            Some(ByteOrderMark::Utf8) => ["\u{FEFF}", &self.text].concat().into_bytes(),
            Some(ByteOrderMark::Utf16Le) => utf16_with_mark().flat_map(u16::to_le_bytes).collect(),
            Some(ByteOrderMark::Utf16Be) => utf16_with_mark().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// The text, without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns this file with a new text. An edited file is always UTF-8, and keeps a UTF-8 byte-order mark.
    pub fn with_text(&self, text: &str) -> Self {
        Self {
            text: text.into(),
            mark: self.mark.filter(|&mark| mark == ByteOrderMark::Utf8),
        }
    }

    /// Returns this file after the user has typed in an editor that shows every line break as LF.
    ///
    /// The lines before and after the change keep their own line breaks. The changed lines get the kind of line break
    /// that the file's first line has.
    pub fn with_typed_text(&self, typed: &str) -> Self {
        let old = self.text();
        if !old.contains('\r') {
            return self.with_text(typed);
        }

        let old_lines: Vec<&str> = LineIndex::new(old).split(old).collect();
        let new_lines: Vec<&str> = LineIndex::new(typed).split(typed).collect();
        let same_at_start = count_same_lines(old_lines.iter(), new_lines.iter());
        let same_at_end = count_same_lines(
            old_lines[same_at_start..].iter().rev(),
            new_lines[same_at_start..].iter().rev(),
        );

        let before = old_lines[..same_at_start].concat();
        let changed = new_lines[same_at_start..new_lines.len() - same_at_end].concat();
        let after = old_lines[old_lines.len() - same_at_end..].concat();
        self.with_text(&[before, changed.replace('\n', line_break(old)), after].concat())
    }
}

/// The error is the text before the first invalid byte.
fn decode_utf8(bytes: &[u8]) -> Result<Arc<str>, String> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.into()),
        Err(error) => Err(String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned()),
    }
}

/// The error is the text before the first invalid byte. `encoding_rs` would add the tables of all its encodings to the page.
fn decode_utf16(bytes: &[u8], unit_from: fn([u8; 2]) -> u16) -> Result<Arc<str>, String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit_from).collect();
    match String::from_utf16(&units) {
        Ok(text) if odd_byte.is_empty() => Ok(text.into()),
        _ => Err(char::decode_utf16(units).map_while(Result::ok).collect()),
    }
}

/// Counts the pairs of lines, up to the first that differs in more than the kind of its line break.
fn count_same_lines<'a>(old: impl Iterator<Item = &'a &'a str>, typed: impl Iterator<Item = &'a &'a str>) -> usize {
    let is_same = |old: &str, typed: &str| {
        let old_content = old.trim_end_matches(['\r', '\n']);
        let typed_content = typed.trim_end_matches('\n');
        let old_has_break = old_content.len() < old.len();
        let typed_has_break = typed_content.len() < typed.len();
        old_content == typed_content && old_has_break == typed_has_break
    };
    old.zip(typed).take_while(|(old, typed)| is_same(old, typed)).count()
}

/// Compares the pointers first. Whole projects are compared at each keystroke, and share nearly all their texts.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.mark == other.mark && (Arc::ptr_eq(&self.text, &other.text) || self.text == other.text)
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        match text.strip_prefix('\u{FEFF}') {
            Some(text) => Self {
                text: text.into(),
                mark: Some(ByteOrderMark::Utf8),
            },
            None => Self {
                text: text.into(),
                mark: None,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encoding_gives_the_bytes_that_were_decoded() {
        let files: [&[u8]; 4] = [
            "é\r\n".as_bytes(),
            "\u{FEFF}é\r\n".as_bytes(),
            b"\xFF\xFE\xE9\0\r\0\n\0",
            b"\xFE\xFF\0\xE9\0\r\0\n",
        ];
        for bytes in files {
            let source = Source::decode(bytes).unwrap();
            assert_eq!(source.text(), "é\r\n");
            assert_eq!(source.encode(), bytes);
        }
    }

    #[test]
    fn names_the_line_of_a_bad_byte() {
        let error = Source::decode(b"a: 1\nb: caf\xE9\n").unwrap_err();
        assert_eq!(
            error.to_string(),
            "line 2 has bytes that are not UTF-8; save the file as UTF-8"
        );
    }

    #[test]
    fn an_edited_file_is_utf8() {
        assert_eq!(
            Source::decode(b"\xFF\xFEa\0").unwrap().with_typed_text("b").encode(),
            b"b"
        );
        assert_eq!(
            Source::from("\u{FEFF}a").with_typed_text("b").encode(),
            "\u{FEFF}b".as_bytes()
        );
    }

    #[test]
    fn typing_keeps_the_line_breaks() {
        let source = Source::from("a\r\nb\nc\r\nd\ne");
        assert_eq!(
            source.with_typed_text("a\nb\nc\nnew\nd\ne").text(),
            "a\r\nb\nc\r\nnew\r\nd\ne"
        );
        assert_eq!(
            source.with_typed_text("a\nb\nc\nd\ne\n").text(),
            "a\r\nb\nc\r\nd\ne\r\n"
        );
        assert_eq!(source.with_typed_text("").text(), "");
    }
}
