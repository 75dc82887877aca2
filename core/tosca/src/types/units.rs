//! The units of scalar types, such as `MB` and `GiB` for sizes (1.3 section 3.3.6, 2.0 section 9.1.2.2).

use tela_text::collections::IndexMap;
use tela_yaml::{Entry, parse_number};

/// The most units that are offered to the user. Prefixes times base units can make many more than anyone would read.
const MAX_OFFERED_UNITS: usize = 200;

/// The units of a scalar type. Each has a factor, by which an amount is multiplied to give the canonical unit.
#[derive(Clone, Debug, Default)]
pub struct Units {
    bases: IndexMap<String, f64>,
    /// If there are prefixes, each unit is one of them followed by one of `bases`.
    prefixes: IndexMap<String, f64>,
    /// Whether a unit may be written in any case and with no space before it, as those of 1.x may.
    pub(super) is_lenient: bool,
}

impl Units {
    /// Adds the entries of the `units` and the `prefixes` of a data type.
    pub(super) fn extend(&mut self, units: &[Entry], prefixes: &[Entry]) {
        let with_factor =
            |entry: &Entry| Some((entry.key.text()?.to_owned(), entry.value.text().and_then(parse_number)?));
        self.bases.extend(units.iter().filter_map(with_factor));
        self.prefixes.extend(prefixes.iter().filter_map(with_factor));
    }

    /// Every unit, with its factor.
    pub fn all(&self) -> impl Iterator<Item = (String, f64)> {
        self.bases.iter().flat_map(|(base, factor)| {
            let prefixed = self
                .prefixes
                .iter()
                .map(move |(prefix, multiple)| (format!("{prefix}{base}"), factor * multiple));
            let unprefixed = self.prefixes.is_empty().then(|| (base.clone(), *factor));
            prefixed.chain(unprefixed)
        })
    }

    /// The names of the units to offer to the user. A very long list is cut short.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.all().take(MAX_OFFERED_UNITS).map(|(name, _)| name)
    }

    /// The unit to use for a new value: one that people commonly write, or else the first.
    pub fn default_unit(&self) -> String {
        let has_unit = |unit: &&str| self.names().any(|name| name == *unit);
        match ["GB", "s", "GHz", "Mbps"].into_iter().find(has_unit) {
            Some(common) => common.to_owned(),
            None => self.names().next().unwrap_or_default(),
        }
    }

    /// The factor of a unit. Returns `None` if there is no such unit.
    pub fn factor(&self, unit: impl AsRef<str>) -> Option<f64> {
        let unit = unit.as_ref();
        self.exact_factor(unit).or_else(|| self.factor_in_any_case(unit))
    }

    fn exact_factor(&self, unit: &str) -> Option<f64> {
        self.bases
            .iter()
            .find_map(|(base, factor)| match unit.strip_suffix(base.as_str())? {
                "" if self.prefixes.is_empty() => Some(*factor),
                prefix => Some(factor * self.prefixes.get(prefix)?),
            })
    }

    fn factor_in_any_case(&self, unit: &str) -> Option<f64> {
        if !self.is_lenient {
            return None;
        }
        // Only bit rates have units that differ by case alone: `b` is a bit, and `B` a byte (1.3 section 3.3.6.7.3).
        let variants = self.all().filter(|(name, _)| name.eq_ignore_ascii_case(unit));
        let (_, factor) = variants.min_by_key(|(name, _)| name.contains('B') != unit.contains('B'))?;
        Some(factor)
    }

    /// The units that differ from a word only in case, unless the word is a unit itself. For `MBPS`, these are `Mbps`
    /// and `MBps`.
    pub fn case_variants(&self, word: &str) -> Vec<String> {
        let variants: Vec<String> = self.names().filter(|name| name.eq_ignore_ascii_case(word)).collect();
        if variants.iter().any(|name| name == word) {
            Vec::new()
        } else {
            variants
        }
    }

    /// Splits a scalar such as `2 GB` into its number and its unit, whether or not they are valid.
    pub fn split<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        let text = text.trim();
        let number_end = match text.find(char::is_whitespace) {
            Some(space) => space,
            None if self.is_lenient => text.trim_end_matches(char::is_alphabetic).len(),
            None => text.len(),
        };
        (&text[..number_end], text[number_end..].trim_start())
    }

    /// The value of a scalar such as `2 GB` in the canonical unit.
    pub fn amount(&self, text: &str) -> Option<f64> {
        let (amount, unit) = self.split(text);
        Some(parse_number(amount)? * self.factor(unit)?)
    }
}

/// Rounds to 15 significant digits, which removes the error that converting between units introduces.
pub(super) fn without_rounding_error(amount: f64) -> Option<f64> {
    format!("{amount:.14e}").parse().ok()
}
