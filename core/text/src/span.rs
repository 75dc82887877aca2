//! Byte ranges that know their file.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Identifies a file of a project, or a built-in file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub u32);

/// A range of bytes in one file. The size limit on files keeps offsets within 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    /// The file that the range is in.
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    /// Creates a span. A range that ends before it starts gives an empty span.
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self {
            file,
            start: range.start as u32,
            end: range.end.max(range.start) as u32,
        }
    }

    /// The offset of the first byte.
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// The offset just past the last byte.
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// The range with which to slice the file's text.
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    /// Whether the span has no bytes, like that of the missing value in `key:`.
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Whether `inner` lies within this span, in the same file. A span contains itself.
    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// The span from the start of this span to the end of a later one.
    pub fn to(self, last: Span) -> Span {
        Span {
            end: last.end.max(self.end),
            ..self
        }
    }
}
