//! Gives each amount with a unit one canonical spelling, so that `4096 MiB` and `4 GiB` compare as equal.

use crate::types::{Primitive, Types, Units};

/// A scalar type has each of its units with each of its prefixes, so there can be very many.
const MAX_UNITS: usize = 1000;

/// Writes a scalar in the largest unit of which it is a whole number, or else in the smallest unit. Returns `None` if
/// it is not an amount in these units.
pub(super) fn canonical_scalar(written: &str, units: &Units) -> Option<String> {
    let amount = units.amount(written)?;
    let mut largest_first: Vec<(String, f64)> = units.all().take(MAX_UNITS).collect();
    largest_first.sort_by(|(name, factor), (other_name, other)| other.total_cmp(factor).then(name.cmp(other_name)));

    let fits = |factor: f64| {
        if amount == 0.0 {
            factor == 1.0
        } else {
            rounded(amount / factor).fract() == 0.0
        }
    };
    let fitting = largest_first.iter().find(|(_, factor)| fits(*factor));
    let (unit, factor) = fitting.or(largest_first.last())?;
    Some(format!("{} {unit}", rounded(amount / factor)))
}

/// Rounds to 15 digits, which removes the error that converting between units introduces.
fn rounded(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

/// The units of every scalar type in a scope, for values whose type is not known.
pub(super) struct ScalarTypes<'a>(Vec<&'a Units>);

impl<'a> ScalarTypes<'a> {
    pub fn new(types: &'a Types) -> Self {
        let all = types.scope.type_ids().map(|id| &types[id]);
        let scalars = all.filter(|data_type| data_type.primitive == Some(Primitive::Scalar));
        Self(scalars.map(|scalar| &scalar.units).collect())
    }

    /// The canonical spelling of a text, according to the first scalar type that can read it.
    pub fn canonical(&self, text: &str) -> Option<String> {
        let is_amount = text.starts_with(|first: char| first.is_ascii_digit()) && text.ends_with(char::is_alphabetic);
        if !is_amount {
            return None;
        }
        self.0.iter().find_map(|units| canonical_scalar(text, units))
    }
}
