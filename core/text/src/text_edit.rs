//! Replaces ranges of a text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// One range of a text and what takes its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextEdit {
    /// The bytes to replace. The range is empty for an insertion.
    pub range: Range<usize>,
    /// The new text. It is empty for a deletion.
    pub text: String,
}

impl TextEdit {
    /// An edit that replaces a range.
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            range,
            text: text.into(),
        }
    }

    /// An edit that inserts a text at an offset.
    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    /// An edit that deletes a range.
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

        let from_the_end = old[start..].bytes().rev().zip(new[start..].bytes().rev());
        let shared_end = from_the_end.take_while(|(old, new)| old == new).count();
        let old_end = old.ceil_char_boundary(old.len() - shared_end);
        let new_end = new.len() - (old.len() - old_end);
        Some(Self::replace(start..old_end, &new[start..new_end]))
    }

    /// Applies edits whose ranges all refer to `text`. They may be in any order.
    ///
    /// Insertions at the same offset keep their order, but equal edits in a row count once. Where ranges overlap, their
    /// union is removed and each new text is inserted.
    pub fn apply(text: &str, mut edits: Vec<TextEdit>) -> String {
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        edits.dedup();

        let mut result = String::with_capacity(text.len());
        let mut consumed = 0;
        for edit in &edits {
            result += &text[consumed..edit.range.start.max(consumed)];
            result += &edit.text;
            consumed = consumed.max(edit.range.end);
        }
        result + &text[consumed..]
    }
}
