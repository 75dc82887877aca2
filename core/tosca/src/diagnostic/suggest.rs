//! Finds the word that the user probably meant, and lists the words that would be valid.

use std::borrow::Cow;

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
    let (whole_name, last_part) = (Word::new(&lowercase), Word::new(unqualified(&lowercase)));
    let rank = |candidate: &str, max_rank: usize| {
        let is_lowercase = candidate
            .bytes()
            .all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        let candidate = if is_lowercase {
            Cow::Borrowed(candidate)
        } else {
            Cow::Owned(candidate.to_lowercase())
        };
        let by_last_part = || {
            let edits = last_part.distance_to(unqualified(&candidate), max_edits.min(max_rank.checked_sub(1)?))?;
            Some((edits + 1, 1))
        };
        let by_whole_name = whole_name.distance_to(&candidate, max_edits.min(max_rank));
        by_whole_name
            .map(|edits| (edits, 0))
            .into_iter()
            .chain(by_last_part())
            .min()
    };

    let mut best: Option<((usize, usize), &str)> = None;
    for candidate in candidates {
        // Only a better candidate counts, and the tighter limit rules most of the others out quickly.
        let max_rank = best.map_or(usize::MAX, |((edits, tie_break), _)| {
            (edits + tie_break).saturating_sub(1)
        });
        if candidate != written
            && candidate.len() <= MAX_WORD_LENGTH
            && let Some(rank) = rank(candidate, max_rank)
            && best.is_none_or(|(best_rank, _)| rank < best_rank)
        {
            best = Some((rank, candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}

/// A word that is compared with many others.
struct Word<'a> {
    text: &'a str,
    length: usize,
    /// One bit for each character that occurs. Several characters share a bit.
    characters: u64,
}

impl<'a> Word<'a> {
    fn new(text: &'a str) -> Self {
        let mut word = Self {
            text,
            length: 0,
            characters: 0,
        };
        for character in text.chars() {
            word.length += 1;
            word.characters |= 1 << (u32::from(character) % u64::BITS);
        }
        word
    }

    /// The number of edits to another word, or `None` if it exceeds `max_edits`.
    fn distance_to(&self, other: &str, max_edits: usize) -> Option<usize> {
        let other = Word::new(other);
        // Each character that only one of the words has takes an edit. That is far quicker to count than the distance.
        let count_only_in = |first: &Word, second: &Word| (first.characters & !second.characters).count_ones() as usize;
        let min_edits = count_only_in(self, &other).max(count_only_in(&other, self));
        if min_edits.max(self.length.abs_diff(other.length)) > max_edits {
            return None;
        }
        Some(strsim::osa_distance(self.text, other.text)).filter(|&edits| edits <= max_edits)
    }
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
