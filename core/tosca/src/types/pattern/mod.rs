//! Matches the regular expressions of `pattern` constraints and of `$matches`, within a bound on time.
//!
//! Neither specification says which syntax a pattern has, and TOSCA processors use that of Python or of Java. So
//! `translation` converts a pattern from both into the syntax of `fancy-regex`, and a text matches if either result
//! matches it.

#[cfg(test)]
mod tests;
mod translation;

use std::collections::{BTreeSet, HashMap};

use fancy_regex::{Regex, RegexBuilder};
use translation::{Flavour, Translation, translate};

use super::logic::any_true;

const MAX_PATTERN_LENGTH: usize = 10_000;
/// The limit on the cost of one pass over a text, which is the size of the pattern times the length of the text.
const MAX_STEPS_IN_A_PASS: usize = 1 << 24;
/// The limit on the cost of look-arounds, each of which may make a pass at every position of the text.
const MAX_STEPS_IN_LOOK_AROUNDS: usize = 1 << 28;
/// The limit on the cost of backtracking. Each backtrack is counted as a whole pass, although most read only a little.
const MAX_STEPS_IN_BACKTRACKS: usize = 1 << 30;
const MAX_BACKTRACKS: usize = 100_000;
const MAX_LISTED_NON_ASCII: usize = 64;

/// Why a pattern cannot be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternError {
    /// The pattern is invalid in both Python and Java. The text completes the sentence "the pattern …".
    Malformed(&'static str),
    /// The pattern may be valid, but it is too large or uses a feature that Tela lacks.
    Unsupported,
}

/// How much of a text a pattern must match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum MatchExtent {
    /// For the `pattern` constraint of 1.x.
    Whole,
    /// For the `$matches` function of 2.0.
    AnyPart,
}

/// What a compiled pattern assumes about the texts that it is applied to.
///
/// These assumptions keep it small: `\w` alone has 800 ranges of characters, and `{1,512}` makes 512 copies of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct TextBounds {
    /// The characters beyond ASCII that may occur, or `None` if there are too many to list.
    non_ascii: Option<String>,
    /// The greatest length in bytes. It is rounded up, so that similar texts share a compiled pattern.
    length: usize,
}

impl TextBounds {
    fn of(text: &str) -> Self {
        let non_ascii: BTreeSet<char> = text.chars().filter(|character| !character.is_ascii()).collect();
        Self {
            non_ascii: (non_ascii.len() <= MAX_LISTED_NON_ASCII).then(|| non_ascii.into_iter().collect()),
            length: text.len().max(64).next_power_of_two(),
        }
    }
}

/// Matches texts against patterns, and keeps the patterns that it has compiled.
#[derive(Default)]
pub struct PatternMatcher {
    /// One regex for each distinct translation of a pattern, with `None` for a translation that cannot be applied.
    compiled: HashMap<(String, MatchExtent, TextBounds), Vec<Option<Regex>>>,
}

impl PatternMatcher {
    /// Returns `None` if the pattern cannot be applied, or would take too long on this text.
    pub(super) fn matches(&mut self, pattern: &str, text: &str, extent: MatchExtent) -> Option<bool> {
        let key = (pattern.to_owned(), extent, TextBounds::of(text));
        let regexes = self.compiled.entry(key).or_insert_with_key(|(_, _, bounds)| {
            let translations = translate_both_flavours(pattern, bounds).unwrap_or_else(|_| vec![None]);
            translations
                .iter()
                .map(|translation| compile(translation.as_ref()?, extent, bounds))
                .collect()
        });
        // In both languages, `$` also matches before a line break that ends the text.
        let without_last_break = text.strip_suffix('\n').filter(|_| extent == MatchExtent::AnyPart);

        let mut results = Vec::new();
        for regex in regexes {
            for text in std::iter::once(text).chain(without_last_break) {
                let is_match = regex.as_ref().and_then(|regex| regex.is_match(text).ok());
                // A regex that has reached the limit on backtracking would probably do so for every text.
                if is_match.is_none() {
                    *regex = None;
                }
                results.push(is_match);
            }
        }
        any_true(results)
    }

    /// Why a pattern cannot be applied to any text. Returns `None` if it can be applied.
    pub fn error(pattern: &str) -> Option<PatternError> {
        let bounds = TextBounds::of("");
        let compiles = |translation: &Translation| compile(translation, MatchExtent::AnyPart, &bounds).is_some();
        match translate_both_flavours(pattern, &bounds) {
            Ok(translations) if translations.iter().flatten().any(compiles) => None,
            Ok(_) => Some(PatternError::Unsupported),
            Err(error) => Some(error),
        }
    }
}

/// The distinct translations of a pattern, with `None` for an unsupported one. A flavour in which the pattern is
/// malformed is left out, and it is an error if both are.
fn translate_both_flavours(pattern: &str, bounds: &TextBounds) -> Result<Vec<Option<Translation>>, PatternError> {
    if pattern.len() > MAX_PATTERN_LENGTH {
        return Err(PatternError::Unsupported);
    }
    let mut results = vec![
        translate(pattern, Flavour::Python, bounds),
        translate(pattern, Flavour::Java, bounds),
    ];
    if let [Err(error @ PatternError::Malformed(_)), Err(PatternError::Malformed(_))] = results[..] {
        return Err(error);
    }
    results.dedup();
    results.retain(|result| !matches!(result, Err(PatternError::Malformed(_))));
    Ok(results.into_iter().map(Result::ok).collect())
}

/// Returns `None` if matching could exceed one of the limits, or if `fancy-regex` rejects the translation.
fn compile(translation: &Translation, extent: MatchExtent, bounds: &TextBounds) -> Option<Regex> {
    // Counting a short text as longer also limits the size of the pattern, and so the time to compile it.
    let pass_steps = translation.size.saturating_mul(bounds.length.max(1024));
    let look_around_steps = translation
        .rescanning_size
        .saturating_mul(bounds.length)
        .saturating_mul(bounds.length);
    if pass_steps > MAX_STEPS_IN_A_PASS || look_around_steps > MAX_STEPS_IN_LOOK_AROUNDS {
        return None;
    }

    let steps_per_backtrack = translation.size.max(1) * bounds.length;
    let backtrack_limit = (MAX_STEPS_IN_BACKTRACKS / steps_per_backtrack).min(MAX_BACKTRACKS);
    let expression = match extent {
        MatchExtent::Whole => format!(r"\A(?:{})\z", translation.expression),
        MatchExtent::AnyPart => translation.expression.clone(),
    };
    RegexBuilder::new(&expression)
        .backtrack_limit(backtrack_limit)
        .build()
        .ok()
}
