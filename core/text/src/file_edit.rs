//! The change that an edit makes to one file, and the diff that finds it.

use std::collections::HashSet;
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::{LineIndex, Source, TextEdit};

/// Finding the shortest diff takes time in the square of the number of changed lines. Past this many, one edit
/// replaces everything from the first change to the last.
const MAX_DIFFED_LINES: usize = 2000;

/// The text edits to one file, together with the text that their ranges refer to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEdit {
    /// The file before the edits. It is empty for a file that is new.
    pub original: Source,
    /// The edits, from top to bottom. They do not overlap.
    pub edits: Vec<TextEdit>,
}

impl FileEdit {
    /// The edits that turn a file into a new text.
    pub fn between(original: Source, new_text: &str) -> Self {
        let edits = diff(original.text(), new_text);
        Self { original, edits }
    }

    /// The same change, as edits that each replace whole words and leave the text between those alone. That suits an editor,
    /// which shows the edits to its user and keeps the cursor and the marks that they do not touch.
    pub fn by_words(&self) -> Vec<TextEdit> {
        let (old, new) = (self.original.text(), self.text());
        let mut edits = Vec::new();
        for (start, old_lines, new_lines) in changed_parts(&lines(old), &lines(&new), old, &new) {
            for (offset, old_words, new_words) in
                changed_parts(&words(old_lines), &words(new_lines), old_lines, new_lines)
            {
                edits.push(TextEdit::replace(
                    start + offset..start + offset + old_words.len(),
                    new_words,
                ));
            }
        }
        edits
    }

    /// The text after the edits.
    pub fn text(&self) -> String {
        TextEdit::apply(self.original.text(), self.edits.clone())
    }

    /// The file after the edits.
    pub fn source(&self) -> Source {
        self.original.with_text(&self.text())
    }
}

impl From<FileEdit> for Source {
    fn from(edit: FileEdit) -> Self {
        edit.source()
    }
}

/// Compares two texts by lines, and then narrows each changed run of lines to the characters that differ.
fn diff(old: &str, new: &str) -> Vec<TextEdit> {
    let narrow = |(start, old_part, new_part): (usize, &str, &str)| {
        let edit = TextEdit::between(old_part, new_part)?;
        Some(TextEdit::replace(
            start + edit.range.start..start + edit.range.end,
            edit.text,
        ))
    };
    changed_parts(&lines(old), &lines(new), old, new)
        .into_iter()
        .filter_map(narrow)
        .collect()
}

/// Compares two texts that are cut into pieces. Each result is an offset in the old text, what stands there, and what takes
/// its place.
fn changed_parts<'t>(
    old_pieces: &[&str],
    new_pieces: &[&str],
    old: &'t str,
    new: &'t str,
) -> Vec<(usize, &'t str, &'t str)> {
    let (old_starts, new_starts) = (starts(old_pieces), starts(new_pieces));
    let mut parts = Vec::new();
    for Hunk { removed, added } in hunks(old_pieces, new_pieces) {
        let start = old_starts[removed.start];
        let old_part = &old[start..old_starts[removed.end]];
        let new_part = &new[new_starts[added.start]..new_starts[added.end]];
        if old_part != new_part {
            parts.push((start, old_part, new_part));
        }
    }
    parts
}

fn lines(text: &str) -> Vec<&str> {
    LineIndex::new(text).split(text).collect()
}

/// Cuts a text into names and single characters. CRLF stays whole, since an editor has no position inside it.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let after_name =
            text.trim_start_matches(|character: char| character.is_alphanumeric() || "_-.".contains(character));
        let shortest = if text.starts_with("\r\n") { 2 } else { first.len_utf8() };
        let (word, rest) = text.split_at(shortest.max(text.len() - after_name.len()));
        words.push(word);
        text = rest;
    }
    words
}

/// A range of old lines, and the range of new lines that takes its place. The two may turn out to be equal.
struct Hunk {
    removed: Range<usize>,
    added: Range<usize>,
}

impl Hunk {
    fn new(removed: Range<usize>, added: Range<usize>) -> Self {
        Self { removed, added }
    }
}

fn hunks(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let old_lines: HashSet<&str> = old.iter().copied().collect();
    let added_count = new.iter().filter(|line| !old_lines.contains(*line)).count();
    if added_count + old.len().abs_diff(new.len()) <= MAX_DIFFED_LINES {
        shortest_diff(old, new)
    } else if old.len() == new.len() {
        // A rename in a large file changes many lines and adds none, so the lines are compared one by one.
        (0..old.len())
            .map(|line| Hunk::new(line..line + 1, line..line + 1))
            .collect()
    } else {
        vec![Hunk::new(0..old.len(), 0..new.len())]
    }
}

/// Returns the gaps between the runs of equal lines.
///
/// The position that `similar` reports for an insertion in the old text, or for a deletion in the new one, can be out
/// of order. So the positions are counted here from the lengths of the operations.
fn shortest_diff(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    let mut hunk = Hunk::new(0..0, 0..0);
    for operation in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        let old_end = hunk.removed.end + operation.old_range().len();
        let new_end = hunk.added.end + operation.new_range().len();
        if operation.tag() == DiffTag::Equal {
            hunks.push(hunk);
            hunk = Hunk::new(old_end..old_end, new_end..new_end);
        } else {
            hunk.removed.end = old_end;
            hunk.added.end = new_end;
        }
    }
    hunks.push(hunk);
    hunks
}

/// The offset of each piece, followed by the offset of the end of the text.
fn starts(pieces: &[&str]) -> Vec<usize> {
    let mut starts = vec![0];
    for (index, piece) in pieces.iter().enumerate() {
        starts.push(starts[index] + piece.len());
    }
    starts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_edit_by_words_replaces_each_name_whole_and_nothing_between_them() {
        let edit = FileEdit::between("a: [db, x, db]\r\nb: db\r\n".into(), "a: [db2, x, db2]\r\nb: db2\r\n");
        assert_eq!(
            edit.by_words(),
            [4..6, 11..13, 19..21].map(|range| TextEdit::replace(range, "db2"))
        );
    }

    #[test]
    fn each_change_is_a_separate_edit() {
        let edit = FileEdit::between("db:\n  a: 1\nhost: db\n".into(), "vm:\n  a: 1\nhost: vm\nb: 2\n");
        assert_eq!(
            edit.edits,
            [TextEdit::replace(0..2, "vm"), TextEdit::replace(17..19, "vm\nb: 2")]
        );
    }

    #[test]
    fn many_changes_still_give_the_new_text() {
        let old: String = (0..3000).map(|line| format!("old{line}\n")).collect();
        let renamed = old.replace("old", "new");
        for (new, edit_count) in [(renamed.clone(), 3000), (renamed + "more\n", 1)] {
            let edit = FileEdit::between(old.as_str().into(), &new);
            assert_eq!((edit.text(), edit.edits.len()), (new, edit_count));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 2000,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_edits_give_the_new_text(old in "[aéè\r\n]{0,24}", new in "[aéè\r\n]{0,24}") {
            prop_assert_eq!(FileEdit::between(old.as_str().into(), &new).text(), new);
        }
    }
}
