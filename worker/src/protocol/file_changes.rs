//! Describes how the page's files differ from the worker's, so that a keystroke crosses as a few bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tela_core::Source;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// The text files of a project, by path.
pub(crate) type Files = BTreeMap<String, Source>;

/// What has happened to one file.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FileChange {
    Removed,
    /// The file is new to the worker, or a delta cannot describe it.
    Whole(Source),
    Edited(TextDelta),
}

/// Replaces one range of the text that the worker has.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TextDelta {
    /// In bytes of [`Source::text`].
    range: Range<usize>,
    replacement: String,
    /// Whether the new file starts with a UTF-8 byte-order mark, which is not part of its text.
    has_byte_order_mark: bool,
}

/// The changes that turn the files `old` into the files `new`.
pub(crate) fn changes_between(old: &Files, new: &Files) -> Vec<(String, FileChange)> {
    let mut changes = Vec::new();
    for path in old.keys().filter(|path| !new.contains_key(*path)) {
        changes.push((path.clone(), FileChange::Removed));
    }
    for (path, source) in new {
        let old_source = old.get(path);
        if old_source != Some(source) {
            let delta = old_source.and_then(|old_source| TextDelta::between(old_source, source));
            let change = delta.map_or_else(|| FileChange::Whole(source.clone()), FileChange::Edited);
            changes.push((path.clone(), change));
        }
    }
    changes
}

impl TextDelta {
    /// The smallest single replacement that turns `old` into `new`. Returns `None` if [`Self::apply`] could not
    /// restore the encoding of `new`.
    fn between(old: &Source, new: &Source) -> Option<Self> {
        let encoded = new.encode();
        let is_utf16 = matches!(encoded.as_slice(), [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        if is_utf16 || new.text().starts_with(BYTE_ORDER_MARK) {
            return None;
        }

        let (old, new) = (old.text(), new.text());
        let start = old.floor_char_boundary(count_equal(old.bytes(), new.bytes()));
        let equal_at_end = count_equal(old[start..].bytes().rev(), new[start..].bytes().rev());
        let old_end = old.ceil_char_boundary(old.len() - equal_at_end);
        let new_end = new.len() - (old.len() - old_end);
        Some(Self {
            range: start..old_end,
            replacement: new[start..new_end].to_owned(),
            has_byte_order_mark: encoded.starts_with(BYTE_ORDER_MARK.as_bytes()),
        })
    }

    /// Returns `None` if the range does not fit the text, which means that page and worker are out of step.
    pub fn apply(&self, old: &Source) -> Option<Source> {
        let mark = if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" };
        let before = old.text().get(..self.range.start)?;
        let after = old.text().get(self.range.end..)?;
        Some(Source::from([mark, before, &self.replacement, after].concat().as_str()))
    }
}

/// How many bytes two sequences have in common before they first differ.
fn count_equal(left: impl Iterator<Item = u8>, right: impl Iterator<Item = u8>) -> usize {
    left.zip(right).take_while(|(left, right)| left == right).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(entries: &[(&str, &str)]) -> Files {
        entries.iter().map(|&(path, text)| (path.to_owned(), text.into())).collect()
    }

    #[test]
    fn a_keystroke_is_a_delta_and_unchanged_files_are_left_out() {
        let old = files(&[("gone", "x"), ("same", "x"), ("typed", "port: 80\nhost: a")]);
        let new = files(&[("new", "x"), ("same", "x"), ("typed", "port: 808\nhost: a")]);
        let delta = TextDelta {
            range: 8..8,
            replacement: "8".to_owned(),
            has_byte_order_mark: false,
        };
        assert_eq!(
            changes_between(&old, &new),
            [
                ("gone".to_owned(), FileChange::Removed),
                ("new".to_owned(), FileChange::Whole("x".into())),
                ("typed".to_owned(), FileChange::Edited(delta)),
            ]
        );
    }

    #[test]
    fn a_delta_restores_the_new_file_exactly() {
        // `é` and `è` share their first byte, and `é` and `ĩ` their last.
        let texts = ["", "a", "aa", "aba", "é", "è", "ĩ", "aéa", "aĩa", "😀é", "a\r\nb", "\u{FEFF}", "\u{FEFF}aé"];
        for old in texts.map(Source::from) {
            for new in texts.map(Source::from) {
                let delta = TextDelta::between(&old, &new).unwrap();
                assert_eq!(delta.apply(&old), Some(new), "from {old:?}");
            }
        }
    }

    #[test]
    fn a_file_whose_encoding_a_delta_would_lose_has_no_delta() {
        let utf16 = Source::decode(&[0xFF, 0xFE, b'a', 0]).unwrap();
        let typed_mark = Source::from("").retyped("\u{FEFF}a");
        assert_eq!(TextDelta::between(&"a".into(), &utf16), None);
        assert_eq!(TextDelta::between(&"a".into(), &typed_mark), None);
    }

    #[test]
    fn a_delta_for_a_longer_text_is_refused() {
        let delta = TextDelta::between(&"abc".into(), &"abcd".into()).unwrap();
        assert_eq!(delta.apply(&"a".into()), None);
    }
}
