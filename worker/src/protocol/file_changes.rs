//! Describes how the page's files differ from the worker's, so that a keystroke crosses as a few bytes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tela_core::{Source, TextEdit};

/// The text files of a project, by path.
pub(crate) type Files = BTreeMap<String, Source>;

/// What has happened to one file.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FileChange {
    Removed,
    /// The file is new to the worker, or its encoding has changed.
    Whole(Source),
    Edited(TextEdit),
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
            let edit = old_source.and_then(|old_source| edit_between(old_source, source));
            let change = edit.map_or_else(|| FileChange::Whole(source.clone()), FileChange::Edited);
            changes.push((path.clone(), change));
        }
    }
    changes
}

/// The smallest single edit that turns `old` into `new`. Returns `None` if they differ in their encoding, which an edit
/// does not carry.
fn edit_between(old: &Source, new: &Source) -> Option<TextEdit> {
    TextEdit::between(old.text(), new.text()).filter(|_| old.with_text(new.text()) == *new)
}

/// Returns `None` if the range does not fit the text, which means that page and worker are out of step.
pub(crate) fn apply_edit(old: &Source, edit: TextEdit) -> Option<Source> {
    old.text().get(edit.range.clone())?;
    Some(old.with_text(&TextEdit::apply(old.text(), vec![edit])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(entries: &[(&str, &str)]) -> Files {
        entries
            .iter()
            .map(|&(path, text)| (path.to_owned(), text.into()))
            .collect()
    }

    #[test]
    fn a_keystroke_is_one_edit_and_unchanged_files_are_left_out() {
        let old = files(&[("gone", "x"), ("same", "x"), ("typed", "port: 80\nhost: a")]);
        let new = files(&[("new", "x"), ("same", "x"), ("typed", "port: 808\nhost: a")]);
        assert_eq!(
            changes_between(&old, &new),
            [
                ("gone".to_owned(), FileChange::Removed),
                ("new".to_owned(), FileChange::Whole("x".into())),
                ("typed".to_owned(), FileChange::Edited(TextEdit::insert(8, "8"))),
            ]
        );
    }

    #[test]
    fn an_edit_restores_the_new_file_with_its_byte_order_mark() {
        for (old, new) in [("aéa", "aĩa"), ("a\r\nb", "a\r\n"), ("\u{FEFF}a", "\u{FEFF}aé")] {
            let (old, new) = (Source::from(old), Source::from(new));
            assert_eq!(apply_edit(&old, edit_between(&old, &new).unwrap()), Some(new));
        }
    }

    #[test]
    fn a_file_whose_encoding_changes_is_sent_whole() {
        let utf16 = Source::decode(&[0xFF, 0xFE, b'a', 0]).unwrap();
        assert_eq!(edit_between(&"b".into(), &utf16), None);
        assert_eq!(edit_between(&"b".into(), &"\u{FEFF}a".into()), None);
    }

    #[test]
    fn an_edit_of_a_longer_text_is_refused() {
        assert_eq!(apply_edit(&"a".into(), TextEdit::insert(3, "d")), None);
    }
}
