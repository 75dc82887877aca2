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
        let start = old.floor_char_boundary(shared_start(old.as_bytes(), new.as_bytes()));
        let shared_end = shared_end(&old.as_bytes()[start..], &new.as_bytes()[start..]);
        let old_end = old.ceil_char_boundary(old.len() - shared_end);
        let new_end = new.len() - (old.len() - old_end);
        (old_end > start || new_end > start).then(|| Self::replace(start..old_end, &new[start..new_end]))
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

/// Texts are compared a word at a time, since a large one is compared on each keystroke.
const WORD_BYTES: usize = size_of::<u64>();

/// How many bytes are the same at the start of two texts.
fn shared_start(first: &[u8], second: &[u8]) -> usize {
    let [first_words, second_words] = [first, second].map(|bytes| bytes.as_chunks::<WORD_BYTES>().0.iter());
    let in_words = count_equal(first_words, second_words) * WORD_BYTES;
    in_words + count_equal(first[in_words..].iter(), second[in_words..].iter())
}

/// How many bytes are the same at the end of two texts.
fn shared_end(first: &[u8], second: &[u8]) -> usize {
    let [first_words, second_words] = [first, second].map(|bytes| bytes.as_rchunks::<WORD_BYTES>().1.iter().rev());
    let in_words = count_equal(first_words, second_words) * WORD_BYTES;
    let [first_rest, second_rest] = [first, second].map(|bytes| bytes[..bytes.len() - in_words].iter().rev());
    in_words + count_equal(first_rest, second_rest)
}

fn count_equal<T: PartialEq>(first: impl Iterator<Item = T>, second: impl Iterator<Item = T>) -> usize {
    first.zip(second).take_while(|(first, second)| first == second).count()
}
