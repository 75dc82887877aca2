//! Matches the patterns of constraints and of `$matches`, within a bound on time.
//!
//! Neither specification says which grammar a pattern has, and processors use that of Python or of Java. So a pattern
//! is read both ways, and a text matches if it does in either.

mod classes;
mod escapes;
#[cfg(test)]
mod tests;
mod translation;

use std::collections::{BTreeSet, HashMap};

use fancy_regex::{Regex, RegexBuilder};
use translation::{Flavour, Translation, translate};

use super::datum::any;

const LONGEST_PATTERN: usize = 10_000;
/// The most that one pass over a text may cost, as the size of the pattern times the length of the text.
const MOST_STEPS_IN_A_PASS: usize = 1 << 24;
/// A look-around may make a pass at each position of the text.
const MOST_STEPS_IN_LOOK_AROUNDS: usize = 1 << 28;
/// So may each backtrack, though most read only a little.
const MOST_STEPS_IN_BACKTRACKS: usize = 1 << 30;
const MOST_BACKTRACKS: usize = 100_000;

/// Why a pattern cannot be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternError {
    /// No processor can read it. The words finish the sentence "the pattern …".
    Malformed(&'static str),
    /// Some processor may read it, but it is too large or uses what Tela lacks.
    Unsupported,
}

/// How much of a text a pattern must match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Whole,
    AnyPart,
}

/// What a compiled pattern assumes of the texts that it is given, which keeps it small.
///
/// `\w` alone has 800 ranges of characters, and `{1,512}` makes 512 copies of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct TextBounds {
    /// The characters beyond ASCII that may occur. None if there are too many to list.
    non_ascii: Option<String>,
    /// In bytes. It is rounded up, so that similar texts share a compiled pattern.
    length: usize,
}

impl TextBounds {
    fn of(text: &str) -> Self {
        let non_ascii: BTreeSet<char> = text.chars().filter(|character| !character.is_ascii()).collect();
        Self {
            non_ascii: (non_ascii.len() <= 64).then(|| non_ascii.into_iter().collect()),
            length: text.len().max(64).next_power_of_two(),
        }
    }
}

/// The patterns that have been compiled so far.
#[derive(Default)]
pub struct Patterns {
    /// One expression for each way to read the pattern. None stands for one that cannot be applied.
    compiled: HashMap<(String, Extent, TextBounds), Vec<Option<Regex>>>,
}

impl Patterns {
    /// None if the pattern cannot be applied, or would take too long on this text.
    pub fn matches(&mut self, pattern: &str, text: &str, extent: Extent) -> Option<bool> {
        let key = (pattern.to_owned(), extent, TextBounds::of(text));
        let readings = self.compiled.entry(key).or_insert_with_key(|(_, _, bounds)| {
            let translations = translations(pattern, bounds).unwrap_or_else(|_| vec![None]);
            translations
                .iter()
                .map(|translation| compile(translation.as_ref()?, extent, bounds))
                .collect()
        });
        // In both languages, `$` also matches before a line break that ends the text.
        let without_last_break = text.strip_suffix('\n').filter(|_| extent == Extent::AnyPart);

        let mut verdicts = Vec::new();
        for reading in readings {
            for text in [text].into_iter().chain(without_last_break) {
                let verdict = reading.as_ref().and_then(|regex| regex.is_match(text).ok());
                // An expression that has run into the limit would probably do so for each text.
                if verdict.is_none() {
                    *reading = None;
                }
                verdicts.push(verdict);
            }
        }
        any(verdicts.into_iter())
    }

    /// Why a pattern cannot be applied to any text, if that is so.
    pub fn error(pattern: &str) -> Option<PatternError> {
        let bounds = TextBounds::of("");
        match translations(pattern, &bounds) {
            Ok(translations) => {
                let mut usable = translations.iter().flatten();
                let compiles = usable.any(|translation| compile(translation, Extent::AnyPart, &bounds).is_some());
                (!compiles).then_some(PatternError::Unsupported)
            }
            Err(error) => Some(error),
        }
    }
}

/// The different ways in which a pattern can be read, with None for one that Tela cannot follow.
fn translations(pattern: &str, bounds: &TextBounds) -> Result<Vec<Option<Translation>>, PatternError> {
    if pattern.len() > LONGEST_PATTERN {
        return Err(PatternError::Unsupported);
    }
    let is_malformed = |reading: &Result<Translation, PatternError>| matches!(reading, Err(PatternError::Malformed(_)));
    let mut readings = vec![
        translate(pattern, Flavour::Python, bounds),
        translate(pattern, Flavour::Java, bounds),
    ];
    if let [Err(error @ PatternError::Malformed(_)), Err(PatternError::Malformed(_))] = readings[..] {
        return Err(error);
    }
    readings.dedup();
    Ok(readings
        .into_iter()
        .filter(|reading| !is_malformed(reading))
        .map(Result::ok)
        .collect())
}

fn compile(translation: &Translation, extent: Extent, bounds: &TextBounds) -> Option<Regex> {
    // Counting a short text as longer also limits the size of the pattern, and so the time to compile it.
    let is_too_large = translation.size.saturating_mul(bounds.length.max(1024)) > MOST_STEPS_IN_A_PASS;
    let rereading = translation
        .rereading_size
        .saturating_mul(bounds.length)
        .saturating_mul(bounds.length);
    if is_too_large || rereading > MOST_STEPS_IN_LOOK_AROUNDS {
        return None;
    }
    let pass = translation.size.max(1) * bounds.length;
    let backtracks = (MOST_STEPS_IN_BACKTRACKS / pass).min(MOST_BACKTRACKS);
    let expression = match extent {
        Extent::Whole => format!(r"\A(?:{})\z", translation.expression),
        Extent::AnyPart => translation.expression.clone(),
    };
    RegexBuilder::new(&expression).backtrack_limit(backtracks).build().ok()
}
