//! Compares files that are not TOSCA, or that cannot be read as TOSCA: texts by their lines, and others by checksums.

use super::difference::Detail;
use super::pairing::FilePair;
use super::revision::Revision;

/// How many of the lines that differ a detail quotes.
const MAX_LINES: usize = 8;
/// How many characters of each line a detail quotes.
const MAX_CHARACTERS: usize = 200;

/// Describes how the content of a file differs. Returns `None` if it does not, or if only one version has the file.
pub(super) fn compare(older: &Revision, newer: &Revision, pair: &FilePair) -> Option<Detail> {
    let (old_path, new_path) = pair.both_paths()?;
    if let (Some(old_text), Some(new_text)) = (older.text(old_path), newer.text(new_path)) {
        return compare_lines(old_text, new_text);
    }
    if older.unread_files.get(old_path) == newer.unread_files.get(new_path) {
        return None;
    }
    // A file whose content is not known is taken to be unchanged.
    Some(Detail {
        label: "content".to_owned(),
        old: Some(describe_content(older, old_path)?),
        new: Some(describe_content(newer, new_path)?),
    })
}

/// A short description of the content of a file. Returns `None` if nothing is known about it.
fn describe_content(revision: &Revision, path: &str) -> Option<String> {
    match revision.unread_files.get(path) {
        Some(fingerprint) => Some(format!("checksum {:.8}", fingerprint.as_ref()?.as_str())),
        None => Some("text".to_owned()),
    }
}

/// Whether two texts differ in more than their kind of line break.
pub(super) fn lines_differ(old: &str, new: &str) -> bool {
    !old.lines().eq(new.lines())
}

/// Quotes both texts from the first line that differs to the last.
fn compare_lines(old: &str, new: &str) -> Option<Detail> {
    if !lines_differ(old, new) {
        return None;
    }
    let old: Vec<&str> = old.lines().collect();
    let new: Vec<&str> = new.lines().collect();

    let equal_at_start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let old = &old[equal_at_start..];
    let new = &new[equal_at_start..];

    let from_end = old.iter().rev().zip(new.iter().rev());
    let equal_at_end = from_end.take_while(|(old, new)| old == new).count();
    let old = &old[..old.len() - equal_at_end];
    let new = &new[..new.len() - equal_at_end];

    let first_line = equal_at_start + 1;
    let label = if old.len() > 1 || new.len() > 1 {
        format!("from line {first_line}")
    } else {
        format!("line {first_line}")
    };
    Some(Detail {
        label,
        old: quote(old),
        new: quote(new),
    })
}

/// Joins lines, and shortens them to the limits. Returns `None` if there are none.
fn quote(lines: &[&str]) -> Option<String> {
    let shortened = |line: &&str| match line.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => (*line).to_owned(),
    };
    let mut quoted: Vec<String> = lines.iter().take(MAX_LINES).map(shortened).collect();
    if lines.len() > MAX_LINES {
        quoted.push(format!("… and {} more", lines.len() - MAX_LINES));
    }
    (!quoted.is_empty()).then(|| quoted.join("\n"))
}
