//! Works on plain text: merges it line by line, and writes and resolves conflict markers.

use tela_text::{CONFLICT_MARKERS, ConflictResolution, Source};

use super::diff3::{self, ChangedBy};
use super::versions::{Side, ThreeWay};

/// Merges three texts line by line. All must have LF as their line break.
pub(super) fn merge(texts: &ThreeWay<String>) -> String {
    let lines: ThreeWay<Vec<&str>> = texts.as_ref().map(|text| text.split_inclusive('\n').collect());
    let mut merged = String::new();
    for chunk in diff3::chunks(&lines) {
        let our_text = lines.ours[chunk.ours].concat();
        let their_text = lines.theirs[chunk.theirs].concat();
        merged += &match chunk.changed_by {
            ChangedBy::NeitherOrBothAlike | ChangedBy::Us => our_text,
            ChangedBy::Them => their_text,
            ChangedBy::BothDifferently => conflict(&our_text, &their_text),
        };
    }
    merged
}

/// Writes two texts between git's conflict markers.
pub(super) fn conflict(ours: &str, theirs: &str) -> String {
    let [opening, separator, closing] = CONFLICT_MARKERS;
    let ours = with_final_line_feed(ours);
    let theirs = with_final_line_feed(theirs);
    format!("{opening}\n{ours}{separator}\n{theirs}{closing}\n")
}

/// Resolves every conflict in a text in favour of one side.
pub(super) fn resolve_conflicts(text: &str, side: Side) -> Source {
    Source::from(text).with_conflicts_resolved(|_| match side {
        Side::Ours => Some(ConflictResolution::Ours),
        Side::Theirs => Some(ConflictResolution::Theirs),
    })
}

/// The text of a source, with LF for every line break.
pub(super) fn with_line_feeds(source: &Source) -> String {
    source.text().replace("\r\n", "\n").replace('\r', "\n")
}

/// A text with a line break at the end of its last line. An empty text stays empty.
pub(super) fn with_final_line_feed(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') {
        text.to_owned()
    } else {
        format!("{text}\n")
    }
}
