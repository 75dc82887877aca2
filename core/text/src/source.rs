//! A file's text, with enough about its encoding to give the same bytes back.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Serialize};

use crate::{Lines, line_break};

/// The content of one file. Cloning it is cheap.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct Source {
    text: Arc<str>,
    mark: Option<ByteOrderMark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ByteOrderMark {
    Utf8,
    Utf16Le,
    Utf16Be,
}

/// Why some bytes cannot be opened as a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The file is larger than [`Source::LIMIT`].
    #[error("the file is over the limit of 32 MB")]
    TooLarge,
    /// The bytes are not valid in the file's encoding.
    #[error("line {line} has bytes that are not {encoding}; save the file as UTF-8")]
    Malformed {
        /// The first line at fault, from 1.
        line: usize,
        /// UTF-8, unless a byte-order mark says otherwise.
        encoding: &'static str,
    },
}

impl Source {
    /// The most bytes that one file may have.
    pub const LIMIT: usize = 32 * 1024 * 1024;

    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        if bytes.len() > Self::LIMIT {
            return Err(DecodeError::TooLarge);
        }
        let (text, encoding, malformed) = UTF_8.decode(bytes);
        if malformed {
            let good = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            return Err(DecodeError::Malformed {
                line: Lines::new(good).count(),
                encoding: encoding.name(),
            });
        }
        let mark = Encoding::for_bom(bytes).map(|(encoding, _)| match encoding {
            _ if encoding == UTF_16LE => ByteOrderMark::Utf16Le,
            _ if encoding == UTF_16BE => ByteOrderMark::Utf16Be,
            _ => ByteOrderMark::Utf8,
        });
        Ok(Self {
            text: text.into(),
            mark,
        })
    }

    /// The bytes to save. For a file that was not edited, they are the bytes that came.
    pub fn encode(&self) -> Vec<u8> {
        let marked = || std::iter::once(0xFEFF).chain(self.text.encode_utf16());
        match self.mark {
            None => self.text.as_bytes().to_vec(),
            Some(ByteOrderMark::Utf8) => ["\u{FEFF}", &self.text].concat().into_bytes(),
            Some(ByteOrderMark::Utf16Le) => marked().flat_map(u16::to_le_bytes).collect(),
            Some(ByteOrderMark::Utf16Be) => marked().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// The text, without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// This file with a new text. An edited file is always UTF-8.
    pub fn edited(&self, text: &str) -> Self {
        Self {
            text: text.into(),
            mark: self.mark.filter(|&mark| mark == ByteOrderMark::Utf8),
        }
    }

    /// This file after typing in an editor that shows every line break as LF.
    ///
    /// Lines that were not touched keep their own breaks, and new lines get the file's.
    pub fn retyped(&self, typed: &str) -> Self {
        let old = self.text();
        if !old.contains('\r') {
            return self.edited(typed);
        }
        let old_lines: Vec<&str> = Lines::new(old).split(old).collect();
        let new_lines: Vec<&str> = Lines::new(typed).split(typed).collect();
        let same = |(old, new): &(&&str, &&str)| {
            let (old_text, new_text) = (old.trim_end_matches(['\r', '\n']), new.trim_end_matches('\n'));
            old_text == new_text && (old_text.len() == old.len()) == (new_text.len() == new.len())
        };
        let head = old_lines.iter().zip(&new_lines).take_while(same).count();
        let tail = old_lines[head..]
            .iter()
            .rev()
            .zip(new_lines[head..].iter().rev())
            .take_while(same)
            .count();
        let middle = new_lines[head..new_lines.len() - tail]
            .concat()
            .replace('\n', line_break(old));
        self.edited(
            &[
                old_lines[..head].concat(),
                middle,
                old_lines[old_lines.len() - tail..].concat(),
            ]
            .concat(),
        )
    }
}

/// Whole projects are compared at each keystroke, and nearly all their texts are shared.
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
    fn gives_back_the_bytes_that_came() {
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
        assert_eq!(Source::decode(b"\xFF\xFEa\0").unwrap().retyped("b").encode(), b"b");
        assert_eq!(Source::from("\u{FEFF}a").retyped("b").encode(), "\u{FEFF}b".as_bytes());
    }

    #[test]
    fn typing_keeps_the_line_breaks() {
        let source = Source::from("a\r\nb\nc\r\nd\ne");
        assert_eq!(source.retyped("a\nb\nc\nnew\nd\ne").text(), "a\r\nb\nc\r\nnew\r\nd\ne");
        assert_eq!(source.retyped("a\nb\nc\nd\ne\n").text(), "a\r\nb\nc\r\nd\ne\r\n");
        assert_eq!(source.retyped("").text(), "");
    }
}
