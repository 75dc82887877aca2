//! Passes over the finished report, so that no single check has to think of syntax errors, dialects or odd characters.

pub(super) mod invisible_characters;
pub(super) mod leniency;
pub(super) mod skipped_entries;
