//! Replacing ranges of a text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// One range of a text and what takes its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextEdit {
    pub range: Range<usize>,
    pub text: String,
}

impl TextEdit {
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

    /// The one edit that turns `old` into `new`, without the start and the end that they share. Returns `None` if the
    /// texts are equal.
    pub fn between(old: &str, new: &str) -> Option<Self> {
        if old == new {
            return None;
        }
        let shared_start = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let start = old.floor_char_boundary(shared_start);
        let endings = old[start..].bytes().rev().zip(new[start..].bytes().rev());
        let shared_end = endings.take_while(|(old, new)| old == new).count();
        let old_end = old.ceil_char_boundary(old.len() - shared_end);
        let new_end = new.len() - (old.len() - old_end);
        Some(Self::replace(start..old_end, &new[start..new_end]))
    }

    /// Applies splices that all refer to `text`. Where ranges overlap, their union goes.
    pub fn apply(text: &str, mut splices: Vec<TextEdit>) -> String {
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
