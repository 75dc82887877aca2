//! Computes the built-in functions whose result depends only on their arguments, and the constraints of 1.x.
//!
//! Inside this file, `None` means that the result is unknown: an argument is unknown or of the wrong kind, or the
//! function belongs to another group.

use std::cell::RefCell;
use std::cmp::Ordering;

use super::logic::{all_true, any_true};
use super::pattern::MatchExtent;
use super::units::without_rounding_error;
use super::{ConstValue, PatternMatcher, Types};

/// Applies functions such as `$equal`, `$concat` and `$sum` to values. It keeps the patterns that it has compiled.
pub struct Operators<'a> {
    types: &'a Types,
    patterns: RefCell<PatternMatcher>,
}

impl<'a> Operators<'a> {
    /// Creates operators for the values of the service that has these types.
    pub fn new(types: &'a Types) -> Self {
        Self {
            types,
            patterns: RefCell::default(),
        }
    }

    /// The result of a function, which is named without its `$`.
    ///
    /// Arguments of the wrong kind give an unknown result. Reporting them is left to the checks.
    pub fn apply(&self, name: &str, arguments: &[ConstValue]) -> ConstValue {
        self.boolean_function(name, arguments)
            .map(ConstValue::Boolean)
            .or_else(|| self.collection_function(name, arguments))
            .or_else(|| self.arithmetic_function(name, arguments))
            .unwrap_or(ConstValue::Unknown)
    }

    /// Whether a value meets a 1.x constraint such as `min_length: 8`, if that is known (1.3 section 3.6.3).
    pub fn meets_constraint(&self, operator: &str, value: &ConstValue, operand: &ConstValue) -> Option<bool> {
        let compare_length = || (self.types.length(value)? as f64).partial_cmp(&operand.number()?);
        match (operator, operand) {
            ("in_range", ConstValue::List(bounds)) => self.is_in_range(value, bounds),
            ("length", _) => compare_length().map(Ordering::is_eq),
            ("min_length", _) => compare_length().map(Ordering::is_ge),
            ("max_length", _) => compare_length().map(Ordering::is_le),
            ("pattern", _) => self.matches(value, operand, MatchExtent::Whole),
            _ => self.boolean_function(operator, &[value.clone(), operand.clone()]),
        }
    }

    /// The value may be a range itself, and must then lie wholly within the bounds.
    fn is_in_range(&self, value: &ConstValue, bounds: &[ConstValue]) -> Option<bool> {
        let [lower, upper] = bounds else { return None };
        let (start, end) = match *value {
            ConstValue::Range(start, end) => (&ConstValue::Float(start), &ConstValue::Float(end)),
            _ => (value, value),
        };
        let meets_lower = self.types.compare(start, lower).map(Ordering::is_ge);
        let meets_upper = if upper.text() == Some("UNBOUNDED") {
            Some(true)
        } else {
            self.types.compare(end, upper).map(Ordering::is_le)
        };
        all_true([meets_lower, meets_upper])
    }

    fn matches(&self, text: &ConstValue, pattern: &ConstValue, extent: MatchExtent) -> Option<bool> {
        self.patterns
            .borrow_mut()
            .matches(pattern.text()?, text.text()?, extent)
    }

    fn boolean_function(&self, name: &str, arguments: &[ConstValue]) -> Option<bool> {
        let types = self.types;
        match (name, arguments) {
            ("and", _) => all_true(arguments.iter().map(ConstValue::boolean)),
            ("or", _) => any_true(arguments.iter().map(ConstValue::boolean)),
            ("not", [operand]) => Some(!operand.boolean()?),
            ("xor", [left, right]) => Some(left.boolean()? != right.boolean()?),
            ("equal", [left, right]) => types.equal(left, right),
            ("greater_than", [left, right]) => types.compare(left, right).map(Ordering::is_gt),
            ("greater_or_equal", [left, right]) => types.compare(left, right).map(Ordering::is_ge),
            ("less_than", [left, right]) => types.compare(left, right).map(Ordering::is_lt),
            ("less_or_equal", [left, right]) => types.compare(left, right).map(Ordering::is_le),
            ("matches", [text, pattern]) => self.matches(text, pattern, MatchExtent::AnyPart),
            (_, [first, second]) => self.containment_function(name, first, second),
            _ => None,
        }
    }

    /// The functions that look for something in a string, a list or a map.
    fn containment_function(&self, name: &str, first: &ConstValue, second: &ConstValue) -> Option<bool> {
        match (name, first, second) {
            ("has_prefix", ConstValue::List(list), ConstValue::List(part)) => self.has_sublist_at(list, 0, part),
            ("has_suffix", ConstValue::List(list), ConstValue::List(part)) => {
                self.has_sublist_at(list, list.len().saturating_sub(part.len()), part)
            }
            ("contains", ConstValue::List(list), ConstValue::List(part)) => {
                any_true((0..=list.len()).map(|start| self.has_sublist_at(list, start, part)))
            }
            ("has_prefix", text, part) => Some(text.text()?.starts_with(part.text()?)),
            ("has_suffix", text, part) => Some(text.text()?.ends_with(part.text()?)),
            ("contains", text, part) => Some(text.text()?.contains(part.text()?)),
            ("valid_values", entry, collection) | ("has_entry", collection, entry) => {
                self.types.is_among(entry, collection.entries()?)
            }
            ("has_all_entries", collection, ConstValue::List(sought)) => {
                all_true(self.find_each(sought, collection.entries()?))
            }
            ("has_any_entry", collection, ConstValue::List(sought)) => {
                any_true(self.find_each(sought, collection.entries()?))
            }
            ("has_key", ConstValue::Map(map), key) => self.types.is_among(key, keys(map)),
            ("has_all_keys", ConstValue::Map(map), ConstValue::List(sought)) => {
                all_true(self.find_each(sought, keys(map)))
            }
            ("has_any_key", ConstValue::Map(map), ConstValue::List(sought)) => {
                any_true(self.find_each(sought, keys(map)))
            }
            _ => None,
        }
    }

    fn has_sublist_at(&self, list: &[ConstValue], start: usize, part: &[ConstValue]) -> Option<bool> {
        match list.get(start..start + part.len()) {
            Some(sublist) => self.types.equal_lists(sublist, part),
            None => Some(false),
        }
    }

    /// For each value of `sought`, whether it is among `candidates`.
    fn find_each(&self, sought: &[ConstValue], candidates: Vec<&ConstValue>) -> impl Iterator<Item = Option<bool>> {
        sought
            .iter()
            .map(move |value| self.types.is_among(value, candidates.iter().copied()))
    }

    /// The functions that measure, join or split strings and lists.
    fn collection_function(&self, name: &str, arguments: &[ConstValue]) -> Option<ConstValue> {
        Some(match (name, arguments) {
            ("length", [value]) => ConstValue::Integer(self.types.length(value)?.try_into().ok()?),
            ("concat", [ConstValue::List(_), ..]) => ConstValue::List(as_lists(arguments)?.concat()),
            ("concat", _) => ConstValue::Text(as_strings(arguments)?.concat()),
            ("join", [ConstValue::List(parts)]) => ConstValue::Text(as_strings(parts)?.concat()),
            ("join", [ConstValue::List(parts), delimiter, ..]) => {
                ConstValue::Text(as_strings(parts)?.join(delimiter.text()?))
            }
            ("token", [text, separators, ConstValue::Integer(index)]) => {
                let separators = separators.text()?;
                let mut tokens = text.text()?.split(|character| separators.contains(character));
                ConstValue::Text(tokens.nth((*index).try_into().ok()?)?.to_owned())
            }
            ("union", _) => self.distinct_items(&as_lists(arguments)?, |_| Some(true))?,
            ("intersection", _) => {
                let lists = as_lists(arguments)?;
                let is_in_all = |item: &ConstValue| all_true(lists.iter().map(|&list| self.types.is_among(item, list)));
                self.distinct_items(&lists, is_in_all)?
            }
            _ => return None,
        })
    }

    /// A list of the items that pass a test, without duplicates.
    fn distinct_items(
        &self,
        lists: &[&[ConstValue]],
        passes: impl Fn(&ConstValue) -> Option<bool>,
    ) -> Option<ConstValue> {
        let mut items = Vec::new();
        for item in lists.iter().copied().flatten() {
            if passes(item)? && !self.types.is_among(item, &items)? {
                items.push(item.clone());
            }
        }
        Some(ConstValue::List(items))
    }

    fn arithmetic_function(&self, name: &str, arguments: &[ConstValue]) -> Option<ConstValue> {
        match (name, arguments) {
            // A half is rounded down (2.0 section 10.2.5.6).
            ("round", [value]) => to_integer((value.number()? - 0.5).ceil()),
            ("floor", [value]) => to_integer(value.number()?.floor()),
            ("ceil", [value]) => to_integer(value.number()?.ceil()),
            ("sum", _) => self.fold_numbers(arguments, i64::checked_add, |a, b| Some(a + b)),
            ("difference", _) => self.fold_numbers(arguments, i64::checked_sub, |a, b| Some(a - b)),
            ("product", _) => self.fold_numbers(arguments, i64::checked_mul, |a, b| Some(a * b)),
            ("remainder", _) => self.fold_numbers(arguments, i64::checked_rem, |a, b| (b != 0.0).then(|| a % b)),
            // The quotient of two integers is a float.
            ("quotient", _) => self.fold_amounts(arguments, |a, b| (b != 0.0).then(|| a / b)),
            _ => None,
        }
    }

    /// Combines the arguments from left to right, with `on_integers` if they are all integers.
    fn fold_numbers(
        &self,
        arguments: &[ConstValue],
        on_integers: Operation<i64>,
        on_floats: Operation<f64>,
    ) -> Option<ConstValue> {
        let integers: Option<Vec<i64>> = arguments.iter().map(ConstValue::integer).collect();
        match integers.as_deref() {
            Some([first, rest @ ..]) => rest
                .iter()
                .copied()
                .try_fold(*first, on_integers)
                .map(ConstValue::Integer),
            _ => self.fold_amounts(arguments, on_floats),
        }
    }

    /// Combines numbers and scalars from left to right. The result is a scalar if any argument is one.
    fn fold_amounts(&self, arguments: &[ConstValue], operation: Operation<f64>) -> Option<ConstValue> {
        let first_scalar = arguments.iter().find_map(|argument| match argument {
            ConstValue::TypedText(text, id) => Some((text, *id)),
            _ => None,
        });
        let units = first_scalar.map(|(_, id)| &self.types[id].units);

        // Scalars are computed in their canonical unit, since a remainder depends on the unit (2.0 section 9.1.2.2).
        let amount = |argument: &ConstValue| argument.number().or_else(|| units?.amount(argument.text()?));
        let (first, rest) = arguments.split_first()?;
        let mut result = amount(first)?;
        for argument in rest {
            result = operation(result, amount(argument)?)?;
        }

        // The result is written in the unit of the first scalar.
        let Some(((text, id), units)) = first_scalar.zip(units) else {
            return Some(ConstValue::Float(result));
        };
        let (_, unit) = units.split(text);
        let number = without_rounding_error(result / units.factor(unit)?)?;
        Some(ConstValue::TypedText(format!("{number} {unit}"), id))
    }
}

/// An arithmetic operation, which gives `None` on overflow or on division by zero.
type Operation<T> = fn(T, T) -> Option<T>;

fn keys(map: &[(ConstValue, ConstValue)]) -> Vec<&ConstValue> {
    map.iter().map(|(key, _)| key).collect()
}

fn as_lists(values: &[ConstValue]) -> Option<Vec<&[ConstValue]>> {
    values.iter().map(ConstValue::list).collect()
}

/// Numbers and booleans are converted to strings, but lists, maps and null are not.
fn as_strings(values: &[ConstValue]) -> Option<Vec<String>> {
    let as_string = |value: &ConstValue| match value {
        ConstValue::List(_) | ConstValue::Map(_) | ConstValue::Null => None,
        _ => value.to_text(),
    };
    values.iter().map(as_string).collect()
}

fn to_integer(whole_number: f64) -> Option<ConstValue> {
    let is_in_range = whole_number.abs() < i64::MAX as f64;
    is_in_range.then_some(ConstValue::Integer(whole_number as i64))
}
