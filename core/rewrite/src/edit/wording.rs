//! Phrases that notices and error messages are built from.

use std::fmt::Display;

use tela_tosca::diagnostic::closest;

/// How many phrases a list in a sentence may have.
const MAX_PHRASES: usize = 8;

/// A number with its noun, such as "1 node" or "2 nodes".
pub(super) fn counted(count: usize, noun: &str) -> String {
    if count == 1 {
        format!("1 {noun}")
    } else if noun == "policy" {
        format!("{count} policies")
    } else {
        format!("{count} {noun}s")
    }
}

/// Joins phrases as in "a, b and c". A long list is cut short, and ends with "and 3 more".
pub(super) fn join_phrases(phrases: impl IntoIterator<Item = String>) -> String {
    let mut phrases: Vec<String> = phrases.into_iter().collect();
    if phrases.len() > MAX_PHRASES {
        let omitted = phrases.split_off(MAX_PHRASES - 1);
        phrases.push(format!("{} more", omitted.len()));
    }
    match phrases.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [leading @ .., last] => format!("{} and {last}", leading.join(", ")),
    }
}

/// Joins names like [`join_phrases`], each in backticks.
pub(super) fn join_names(names: impl IntoIterator<Item = impl Display>) -> String {
    join_phrases(names.into_iter().map(|name| format!("`{name}`")))
}

/// Joins numbers with their nouns, as in "2 requirements and 1 mapping", and leaves out those that are zero. Returns
/// `None` if all are zero.
pub(super) fn join_counts<'a>(counts: impl IntoIterator<Item = (usize, &'a str)>) -> Option<String> {
    let phrases: Vec<String> = counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect();
    (!phrases.is_empty()).then(|| join_phrases(phrases))
}

/// Joins sentences into a notice. Returns `None` if there are none.
pub(super) fn join_sentences(sentences: &[String]) -> Option<String> {
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// The end of a message about an unknown name, which suggests the closest known name. It is empty if none is close.
pub(super) fn did_you_mean<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    match closest(unknown, known) {
        Some(suggestion) => format!("; did you mean `{suggestion}`?"),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_counts_the_rest() {
        assert_eq!(join_names(1..=3), "`1`, `2` and `3`");
        assert_eq!(join_names(1..=9), "`1`, `2`, `3`, `4`, `5`, `6`, `7` and 2 more");
    }

    #[test]
    fn counts_of_zero_are_left_out() {
        let counts = [(2, "policy"), (0, "group"), (1, "node")];
        assert_eq!(join_counts(counts).as_deref(), Some("2 policies and 1 node"));
        assert_eq!(join_counts([(0, "group")]), None);
    }
}
