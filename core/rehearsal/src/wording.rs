//! The phrases that the reasons for outcomes are made of.

use std::collections::BTreeSet;

use crate::Outcome;

/// The most names that a reason lists.
const MAX_LISTED_NAMES: usize = 3;

/// Lists names in alphabetical order and without duplicates: "`a`, `b`, `c` and 2 more".
pub(crate) fn list_names(names: impl IntoIterator<Item = impl AsRef<str> + Ord>) -> String {
    let names: BTreeSet<_> = names.into_iter().collect();
    let listed = names.iter().take(MAX_LISTED_NAMES);
    let mut words: Vec<String> = listed.map(|name| format!("`{}`", name.as_ref())).collect();
    if names.len() > MAX_LISTED_NAMES {
        words.push(format!("{} more", names.len() - MAX_LISTED_NAMES));
    }

    let last = words.pop().unwrap_or_default();
    if words.is_empty() {
        last
    } else {
        format!("{} and {last}", words.join(", "))
    }
}

/// What has happened to `count` nodes: "failed", "was skipped" or "were skipped".
pub(crate) fn past_tense(outcome: Outcome, count: usize) -> String {
    match (outcome, count) {
        (Outcome::Failed, _) => "failed".to_owned(),
        (_, 1) => format!("was {}", outcome.word()),
        _ => format!("were {}", outcome.word()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_sorted_and_a_long_list_is_cut_short() {
        assert_eq!(list_names(["a"]), "`a`");
        assert_eq!(list_names(["b", "a", "b"]), "`a` and `b`");
        assert_eq!(list_names(["e", "d", "c", "b", "a"]), "`a`, `b`, `c` and 2 more");
    }
}
