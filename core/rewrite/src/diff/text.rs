//! Compares the files that are not TOSCA, or that cannot be read as TOSCA.

use super::pairing::FilePair;
use super::{Detail, Revision};

/// A detail quotes no more than this of the lines that differ.
const MOST_LINES: usize = 8;
const MOST_CHARACTERS: usize = 200;

pub(super) fn details(older: &Revision, newer: &Revision, pair: &FilePair) -> Vec<Detail> {
    let Some((old, new)) = pair.both() else {
        return Vec::new();
    };
    if let Some((old, new)) = older.text(old).zip(newer.text(new)) {
        return changed_lines(old, new).into_iter().collect();
    }
    let content = |revision: &Revision, path: &str| match revision.unread.get(path) {
        Some(fingerprint) => Some(format!("checksum {:.8}", fingerprint.as_ref()?.as_str())),
        None => Some("text".to_owned()),
    };
    // A file whose content is not known is taken to be unchanged.
    let contents = content(older, old)
        .zip(content(newer, new))
        .filter(|_| older.unread.get(old) != newer.unread.get(new));
    Vec::from_iter(contents.map(|(old, new)| Detail {
        label: "content".to_owned(),
        old: Some(old),
        new: Some(new),
    }))
}

/// Whether two texts differ in more than their kind of line break.
pub(super) fn differ(old: &str, new: &str) -> bool {
    !old.lines().eq(new.lines())
}

/// The lines from the first that differs to the last.
fn changed_lines(old: &str, new: &str) -> Option<Detail> {
    if !differ(old, new) {
        return None;
    }
    let (old, new) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    let before = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[before..], &new[before..]);
    let after = old
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    let label = format!(
        "{}line {}",
        if old.len().max(new.len()) - after > 1 {
            "from "
        } else {
            ""
        },
        before + 1
    );
    Some(Detail {
        label,
        old: quoted(&old[..old.len() - after]),
        new: quoted(&new[..new.len() - after]),
    })
}

fn quoted(lines: &[&str]) -> Option<String> {
    let shortened = |line: &&str| match line.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => (*line).to_owned(),
    };
    let mut shown = Vec::from_iter(lines.iter().take(MOST_LINES).map(shortened));
    if lines.len() > MOST_LINES {
        shown.push(format!("… and {} more", lines.len() - MOST_LINES));
    }
    (!shown.is_empty()).then(|| shown.join("\n"))
}
