//! Comparing two versions by their meaning.
//!
//! [`services`] compares one service, [`projects`] compares all files of a design, and [`random`] tries many
//! combinations of notations and meanings.

mod projects;
mod random;
mod services;

use tela_core::diff::{Diff, Difference};

use crate::harness::Replacements;

/// Each difference on one line, such as `second.yaml: changed node app; port: 80 to 81`.
fn describe(diff: &Diff) -> Vec<String> {
    diff.differences.iter().map(describe_difference).collect()
}

/// The file is left out if it is `main.yaml`, or is itself what differs.
fn describe_difference(difference: &Difference) -> String {
    let mut line = String::new();
    let file = difference.file();
    if file != "main.yaml" && file != difference.name {
        line += &format!("{file}: ");
    }

    line += &format!("{} {} ", difference.status.word(), difference.item.noun());
    if let Some(old_name) = &difference.old_name {
        line += &format!("{old_name} to ");
    }
    line += &difference.name;

    for detail in &difference.details {
        let [old, new] = [&detail.old, &detail.new].map(|value| value.as_deref().unwrap_or("none"));
        line += &format!("; {}: {old} to {new}", detail.label);
    }
    line
}

/// Makes each replacement in all of some texts. It must match in at least one, or the test would compare equal inputs.
#[track_caller]
fn replace_in_all(texts: &mut [String], replacements: Replacements) {
    for (old, new) in replacements {
        assert!(texts.iter().any(|text| text.contains(old)), "no text has {old:?}");
        for text in texts.iter_mut() {
            *text = text.replace(old, new);
        }
    }
}
