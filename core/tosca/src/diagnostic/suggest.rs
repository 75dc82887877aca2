//! Finding the word that the user meant.

/// No name this long is a slip of the finger, and comparing it would take quadratic time.
const LONGEST_WORD: usize = 200;

/// The candidate that `written` is most likely a misspelling of.
///
/// A name also matches with its qualifiers left out or added: `Compute` finds `simple:Compute`.
pub fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if written.len() > LONGEST_WORD {
        return None;
    }
    let lower = written.to_lowercase();
    let allowed = (last_part(&lower).chars().count() / 3).clamp(1, 3);
    let distance = |a: &str, b: &str| {
        (a.chars().count().abs_diff(b.chars().count()) <= allowed)
            .then(|| strsim::osa_distance(a, b))
            .filter(|&edits| edits <= allowed)
    };
    let rank = |candidate: &str| {
        let other = candidate.to_lowercase();
        let whole = distance(&lower, &other).map(|edits| (edits, false));
        let part = distance(last_part(&lower), last_part(&other)).map(|edits| (edits + 1, true));
        whole.into_iter().chain(part).min()
    };
    let others = candidates
        .into_iter()
        .filter(|&candidate| candidate != written && candidate.len() <= LONGEST_WORD);
    others
        .filter_map(|word| Some((rank(word)?, word)))
        .min_by_key(|&(rank, _)| rank)
        .map(|(_, word)| word)
}

fn last_part(name: &str) -> &str {
    name.rsplit([':', '.']).next().unwrap_or(name)
}

/// The words as "`a`, `b` or `c`", if there are some and they are few enough to read.
pub fn listed<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MOST: usize = 8;
    let quoted: Vec<String> = words
        .into_iter()
        .take(MOST + 1)
        .map(|word| format!("`{word}`"))
        .collect();
    match quoted.as_slice() {
        [only] => Some(only.clone()),
        [first @ .., last] if quoted.len() <= MOST => Some(format!("{} or {last}", first.join(", "))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_slips_and_missing_qualifiers_but_not_other_words() {
        let words = ["properties", "simple:Compute", "port"];
        assert_eq!(closest("propreties", words), Some("properties"));
        assert_eq!(closest("PORT", words), Some("port"));
        assert_eq!(closest("Compute", words), Some("simple:Compute"));
        assert_eq!(closest("host", words), None);
    }

    #[test]
    fn lists_few_words() {
        assert_eq!(listed(["a", "b", "c"]).as_deref(), Some("`a`, `b` or `c`"));
        assert_eq!(listed([]), None);
        assert_eq!(listed(["a"; 9]), None);
    }
}
