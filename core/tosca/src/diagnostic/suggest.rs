//! Finds the word that the user probably meant, and lists the words that would be valid.

/// A longer name is unlikely to be a typo, and the edit distance takes quadratic time.
const MAX_WORD_LENGTH: usize = 200;

const MAX_LISTED_WORDS: usize = 8;

/// The candidate that `written` is most likely a misspelling of.
///
/// A name also matches with its qualifiers left out or added: `Compute` finds `simple:Compute`.
pub fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if written.len() > MAX_WORD_LENGTH {
        return None;
    }
    let lowercase = written.to_lowercase();
    let max_edits = (unqualified(&lowercase).chars().count() / 3).clamp(1, 3);

    // Dropping the qualifiers costs one edit, and loses a tie against a match of the whole name.
    let rank = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let whole_name = edit_distance(&lowercase, &candidate, max_edits);
        let last_part = edit_distance(unqualified(&lowercase), unqualified(&candidate), max_edits);
        let ranks = [
            whole_name.map(|edits| (edits, 0)),
            last_part.map(|edits| (edits + 1, 1)),
        ];
        ranks.into_iter().flatten().min()
    };

    candidates
        .into_iter()
        .filter(|&candidate| candidate != written && candidate.len() <= MAX_WORD_LENGTH)
        .filter_map(|candidate| Some((rank(candidate)?, candidate)))
        .min_by_key(|&(rank, _)| rank)
        .map(|(_, candidate)| candidate)
}

/// The number of edits between two words, or `None` if it exceeds `max_edits`.
fn edit_distance(a: &str, b: &str, max_edits: usize) -> Option<usize> {
    if a.chars().count().abs_diff(b.chars().count()) > max_edits {
        return None;
    }
    Some(strsim::osa_distance(a, b)).filter(|&edits| edits <= max_edits)
}

/// The part of a name after its last colon or dot.
fn unqualified(name: &str) -> &str {
    name.rsplit([':', '.']).next().unwrap_or(name)
}

/// Formats words as "`a`, `b` or `c`". Returns `None` if there are no words, or too many to read.
pub fn list_alternatives<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let quoted: Vec<String> = words
        .into_iter()
        .take(MAX_LISTED_WORDS + 1)
        .map(|word| format!("`{word}`"))
        .collect();
    match quoted.as_slice() {
        [only] => Some(only.clone()),
        [first @ .., last] if quoted.len() <= MAX_LISTED_WORDS => Some(format!("{} or {last}", first.join(", "))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_typos_and_missing_qualifiers_but_not_unrelated_words() {
        let words = ["properties", "simple:Compute", "port"];
        assert_eq!(closest("propreties", words), Some("properties"));
        assert_eq!(closest("PORT", words), Some("port"));
        assert_eq!(closest("Compute", words), Some("simple:Compute"));
        assert_eq!(closest("host", words), None);
    }

    #[test]
    fn lists_words_unless_there_are_none_or_too_many() {
        assert_eq!(list_alternatives(["a", "b", "c"]).as_deref(), Some("`a`, `b` or `c`"));
        assert_eq!(list_alternatives([]), None);
        assert_eq!(list_alternatives(["a"; 9]), None);
    }
}
