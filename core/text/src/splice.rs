//! Replacing ranges of a text.

use std::ops::Range;

/// One range of a text and what takes its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            range,
            text: text.into(),
        }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn delete(range: Range<usize>) -> Self {
        Self::replace(range, "")
    }

    /// Applies splices that all refer to `text`. Where ranges overlap, their union goes.
    pub fn apply(text: &str, mut splices: Vec<Splice>) -> String {
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        splices.dedup();
        let mut result = String::with_capacity(text.len());
        let mut done = 0;
        for splice in &splices {
            result += &text[done..splice.range.start.max(done)];
            result += &splice.text;
            done = done.max(splice.range.end);
        }
        result + &text[done..]
    }
}
