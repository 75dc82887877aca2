//! The merge of text that is not TOSCA.

use tela_text::MARKERS;

use super::sequence::{Outcome, chunks};

/// All three texts have LF as their line break.
pub(super) fn merge(base: &str, ours: &str, theirs: &str) -> String {
    let [base, ours, theirs] = [base, ours, theirs].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut merged = String::new();
    for chunk in chunks(&base, &ours, &theirs) {
        let (our_lines, their_lines) = (ours[chunk.ours].concat(), theirs[chunk.theirs].concat());
        merged += &match chunk.outcome {
            Outcome::Same | Outcome::Ours => our_lines,
            Outcome::Theirs => their_lines,
            Outcome::Conflict => conflict(&our_lines, &their_lines),
        };
    }
    merged
}

/// Two texts between markers.
pub(super) fn conflict(ours: &str, theirs: &str) -> String {
    let [opening, separator, closing] = MARKERS;
    format!(
        "{opening}\n{}{separator}\n{}{closing}\n",
        with_last_break(ours),
        with_last_break(theirs)
    )
}

pub(super) fn with_last_break(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') {
        text.to_owned()
    } else {
        format!("{text}\n")
    }
}
