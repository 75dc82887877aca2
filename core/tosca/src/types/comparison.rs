//! Compares and measures values as TOSCA does: `1 GB` equals `1000 MB`, and version `1.10` comes after `1.9`.

use std::cmp::Ordering;

use super::logic::{all_true, any_true};
use super::primitive::decode_base64;
use super::units::without_rounding_error;
use super::version_number::VersionNumber;
use super::{ConstValue, Primitive, Timestamp, Types};
use crate::grammar::Version;
use crate::project::TypeId;

/// A typed text, parsed into a form that can be ordered.
#[derive(PartialEq, PartialOrd)]
enum SortKey {
    Amount(f64),
    Bytes(Vec<u8>),
    Instant(Timestamp),
    Version(VersionNumber),
}

impl Types {
    /// The number of characters, bytes or entries in a value.
    pub fn length(&self, value: &ConstValue) -> Option<usize> {
        match value {
            ConstValue::TypedText(text, id) if self[*id].primitive == Some(Primitive::Bytes) => {
                Some(decode_base64(text)?.len())
            }
            ConstValue::Text(text) | ConstValue::TypedText(text, _) => Some(text.chars().count()),
            _ => Some(value.entries()?.len()),
        }
    }

    /// Orders two values. A plain string takes the type of the value that it is compared with.
    ///
    /// Returns `None` if either value is unknown, or if the two have no order.
    pub fn compare(&self, left: &ConstValue, right: &ConstValue) -> Option<Ordering> {
        match (left, right) {
            (ConstValue::TypedText(_, id), _) | (_, ConstValue::TypedText(_, id)) => {
                self.sort_key(left, *id)?.partial_cmp(&self.sort_key(right, *id)?)
            }
            (ConstValue::Text(left), ConstValue::Text(right)) => Some(left.cmp(right)),
            (ConstValue::Integer(left), ConstValue::Integer(right)) => Some(left.cmp(right)),
            _ => left.number()?.partial_cmp(&right.number()?),
        }
    }

    fn sort_key(&self, value: &ConstValue, data_type: TypeId) -> Option<SortKey> {
        let text = value.to_text()?;
        match self[data_type].primitive? {
            Primitive::Bytes => decode_base64(&text).map(SortKey::Bytes),
            Primitive::Timestamp => Timestamp::parse(&text, Version::V1_3).map(SortKey::Instant),
            Primitive::Version => VersionNumber::parse(&text)
                .or_else(|| VersionNumber::parse(&format!("{text}.0")))
                .map(SortKey::Version),
            _ => without_rounding_error(self[data_type].units.amount(&text)?).map(SortKey::Amount),
        }
    }

    /// Whether two values mean the same. Returns `None` if that depends on a part that is unknown.
    pub fn equal(&self, left: &ConstValue, right: &ConstValue) -> Option<bool> {
        match (left, right) {
            (ConstValue::Unknown, _) | (_, ConstValue::Unknown) => None,
            (ConstValue::List(left), ConstValue::List(right)) => self.equal_lists(left, right),
            (ConstValue::Map(left), ConstValue::Map(right)) => self.equal_maps(left, right),
            _ => Some(self.compare(left, right).map_or(left == right, Ordering::is_eq)),
        }
    }

    pub(super) fn equal_lists(&self, left: &[ConstValue], right: &[ConstValue]) -> Option<bool> {
        if left.len() != right.len() {
            return Some(false);
        }
        all_true(left.iter().zip(right).map(|(left, right)| self.equal(left, right)))
    }

    fn equal_maps(&self, left: &[(ConstValue, ConstValue)], right: &[(ConstValue, ConstValue)]) -> Option<bool> {
        if left.iter().chain(right).any(|(key, _)| *key == ConstValue::Unknown) {
            return None;
        }
        if left.len() != right.len() {
            return Some(false);
        }
        all_true(left.iter().map(
            |(key, left_value)| match right.iter().find(|(right_key, _)| right_key == key) {
                Some((_, right_value)) => self.equal(left_value, right_value),
                None => Some(false),
            },
        ))
    }

    /// Whether a value equals one of `candidates`. Returns `None` if that depends on a part that is unknown.
    pub(super) fn is_among<'a>(
        &self,
        value: &ConstValue,
        candidates: impl IntoIterator<Item = &'a ConstValue>,
    ) -> Option<bool> {
        any_true(candidates.into_iter().map(|candidate| self.equal(candidate, value)))
    }
}
