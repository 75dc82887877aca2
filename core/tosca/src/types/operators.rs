//! Computes the built-in functions that need nothing but their arguments, and the constraints of 1.x.

use std::cell::RefCell;
use std::cmp::Ordering;

use super::datum::{all, any};
use super::pattern::Extent;
use super::{Datum, Patterns, Types};

pub struct Operators<'a> {
    types: &'a Types,
    patterns: RefCell<Patterns>,
}

impl<'a> Operators<'a> {
    pub fn new(types: &'a Types) -> Self {
        Self {
            types,
            patterns: RefCell::default(),
        }
    }

    fn matches(&self, text: &Datum, pattern: &Datum, extent: Extent) -> Option<bool> {
        self.patterns
            .borrow_mut()
            .matches(pattern.text()?, text.text()?, extent)
    }

    /// Arguments of the wrong kind give an unknown result. They are reported elsewhere.
    pub fn apply(&self, name: &str, arguments: &[Datum]) -> Datum {
        let result = self.predicate(name, arguments).map(Datum::Boolean);
        result
            .or_else(|| self.collection(name, arguments))
            .or_else(|| self.arithmetic(name, arguments))
            .unwrap_or(Datum::Unknown)
    }

    /// Whether a value meets a constraint (1.3 section 3.6.3).
    pub fn constraint(&self, operator: &str, value: &Datum, operand: &Datum) -> Option<bool> {
        let length = |test: fn(Ordering) -> bool| {
            Some(test(
                (self.types.length(value)? as f64).partial_cmp(&operand.number()?)?,
            ))
        };
        match (operator, operand) {
            ("in_range", Datum::List(bounds)) => {
                let [lower, upper] = bounds.as_slice() else { return None };
                let (least, most) = if let Datum::Range(least, most) = *value {
                    (Datum::Float(least), Datum::Float(most))
                } else {
                    (value.clone(), value.clone())
                };
                let is_below = if upper.text() == Some("UNBOUNDED") {
                    Some(true)
                } else {
                    self.types.compare(&most, upper).map(Ordering::is_le)
                };
                all([self.types.compare(&least, lower).map(Ordering::is_ge), is_below].into_iter())
            }
            ("length", _) => length(Ordering::is_eq),
            ("min_length", _) => length(Ordering::is_ge),
            ("max_length", _) => length(Ordering::is_le),
            ("pattern", _) => self.matches(value, operand, Extent::Whole),
            _ => self.predicate(operator, &[value.clone(), operand.clone()]),
        }
    }

    fn predicate(&self, name: &str, arguments: &[Datum]) -> Option<bool> {
        let types = self.types;
        let keys = |entries: &'_ [(Datum, Datum)]| Datum::List(entries.iter().map(|(key, _)| key.clone()).collect());
        let run = |whole: &[Datum], at: usize, part: &[Datum]| {
            whole.get(at..at + part.len()).map_or(Some(false), |run| {
                all(run.iter().zip(part).map(|(a, b)| types.equal(a, b)))
            })
        };
        match (name, arguments) {
            ("and", _) => all(arguments.iter().map(Datum::boolean)),
            ("or", _) => any(arguments.iter().map(Datum::boolean)),
            ("not", [a]) => Some(!a.boolean()?),
            ("xor", [a, b]) => Some(a.boolean()? != b.boolean()?),
            ("equal", [a, b]) => types.equal(a, b),
            ("greater_than", [a, b]) => types.compare(a, b).map(Ordering::is_gt),
            ("greater_or_equal", [a, b]) => types.compare(a, b).map(Ordering::is_ge),
            ("less_than", [a, b]) => types.compare(a, b).map(Ordering::is_lt),
            ("less_or_equal", [a, b]) => types.compare(a, b).map(Ordering::is_le),
            ("valid_values", [wanted, whole]) | ("has_entry", [whole, wanted]) => {
                types.is_among(wanted, whole.entries()?)
            }
            ("matches", [text, pattern]) => self.matches(text, pattern, Extent::AnyPart),
            ("has_prefix", [Datum::List(whole), Datum::List(part)]) => run(whole, 0, part),
            ("has_suffix", [Datum::List(whole), Datum::List(part)]) => {
                run(whole, whole.len().saturating_sub(part.len()), part)
            }
            ("contains", [Datum::List(whole), Datum::List(part)]) => {
                any((0..=whole.len()).map(|at| run(whole, at, part)))
            }
            ("has_prefix", [whole, part]) => Some(whole.text()?.starts_with(part.text()?)),
            ("has_suffix", [whole, part]) => Some(whole.text()?.ends_with(part.text()?)),
            ("contains", [whole, part]) => Some(whole.text()?.contains(part.text()?)),
            ("has_all_entries" | "has_any_entry", [whole, Datum::List(wanted)]) => {
                let entries = whole.entries()?;
                let found = wanted
                    .iter()
                    .map(|wanted| types.is_among(wanted, entries.iter().copied()));
                if name == "has_all_entries" {
                    all(found)
                } else {
                    any(found)
                }
            }
            ("has_key", [Datum::Map(map), key]) => self.predicate("has_entry", &[keys(map), key.clone()]),
            ("has_all_keys", [Datum::Map(map), wanted]) => {
                self.predicate("has_all_entries", &[keys(map), wanted.clone()])
            }
            ("has_any_key", [Datum::Map(map), wanted]) => self.predicate("has_any_entry", &[keys(map), wanted.clone()]),
            _ => None,
        }
    }

    fn collection(&self, name: &str, arguments: &[Datum]) -> Option<Datum> {
        let as_text = |datum: &Datum| match datum {
            Datum::List(_) | Datum::Map(_) | Datum::Null => None,
            _ => datum
                .text()
                .map(str::to_owned)
                .or_else(|| Some(datum.written()?.to_string())),
        };
        let lists = || {
            arguments
                .iter()
                .map(|list| {
                    if let Datum::List(items) = list {
                        Some(items)
                    } else {
                        None
                    }
                })
                .collect::<Option<Vec<&Vec<Datum>>>>()
        };
        Some(match (name, arguments) {
            ("length", [whole]) => Datum::Integer(self.types.length(whole)?.try_into().ok()?),
            ("concat", [Datum::List(_), ..]) => Datum::List(lists()?.into_iter().flatten().cloned().collect()),
            ("concat", _) => Datum::Text(arguments.iter().map(as_text).collect::<Option<String>>()?),
            ("join", [Datum::List(parts), rest @ ..]) => Datum::Text(
                parts
                    .iter()
                    .map(as_text)
                    .collect::<Option<Vec<String>>>()?
                    .join(rest.first().map_or(Some(""), Datum::text)?),
            ),
            ("token", [whole, separators, Datum::Integer(index)]) => {
                let separators = separators.text()?;
                Datum::Text(
                    whole
                        .text()?
                        .split(|character| separators.contains(character))
                        .nth((*index).try_into().ok()?)?
                        .to_owned(),
                )
            }
            ("union" | "intersection", _) => {
                let (lists, mut result) = (lists()?, Vec::new());
                for item in lists.iter().copied().flatten() {
                    let is_wanted = name == "union" || all(lists.iter().map(|list| self.types.is_among(item, *list)))?;
                    if is_wanted && !self.types.is_among(item, &result)? {
                        result.push(item.clone());
                    }
                }
                Datum::List(result)
            }
            _ => return None,
        })
    }

    fn arithmetic(&self, name: &str, arguments: &[Datum]) -> Option<Datum> {
        type Step<T> = fn(T, T) -> Option<T>;
        let whole = |value: f64| (value.abs() < i64::MAX as f64).then_some(Datum::Integer(value as i64));
        let (on_integers, on_floats): (Step<i64>, Step<f64>) = match (name, arguments) {
            // Halves go down (2.0 section 10.2.5.6).
            ("round", [value]) => return whole((value.number()? - 0.5).ceil()),
            ("floor", [value]) => return whole(value.number()?.floor()),
            ("ceil", [value]) => return whole(value.number()?.ceil()),
            ("sum", _) => (i64::checked_add, |a, b| Some(a + b)),
            ("difference", _) => (i64::checked_sub, |a, b| Some(a - b)),
            ("product", _) => (i64::checked_mul, |a, b| Some(a * b)),
            ("quotient", _) => (|_, _| None, |a, b| (b != 0.0).then(|| a / b)),
            ("remainder", _) => (i64::checked_rem, |a, b| (b != 0.0).then(|| a % b)),
            _ => return None,
        };
        let integers: Option<Vec<i64>> = arguments
            .iter()
            .map(|datum| {
                if let Datum::Integer(value) = *datum {
                    Some(value)
                } else {
                    None
                }
            })
            .collect();
        if let Some([first, rest @ ..]) = integers.as_deref().filter(|_| name != "quotient") {
            return rest
                .iter()
                .try_fold(*first, |a, &b| on_integers(a, b))
                .map(Datum::Integer);
        }
        let scalar = arguments.iter().find_map(|datum| match datum {
            Datum::Typed(text, id) => Some((text, *id)),
            _ => None,
        });
        // Scalars are computed in their canonical unit, since a remainder depends on the unit (2.0 section 9.1.2.2).
        let amount = |datum: &Datum| {
            datum
                .number()
                .or_else(|| self.types[scalar?.1].units.amount(datum.text()?))
        };
        let (first, rest) = arguments.split_first()?;
        let result = rest.iter().try_fold(amount(first)?, |a, b| on_floats(a, amount(b)?))?;
        let Some((text, id)) = scalar else {
            return Some(Datum::Float(result));
        };

        // The result is shown in the unit of the first scalar, rounded to take out what converting has put in.
        let units = &self.types[id].units;
        let (_, unit) = units.split(text);
        let shown: f64 = format!("{:.14e}", result / units.factor(unit)?).parse().ok()?;
        Some(Datum::Typed(format!("{shown} {unit}"), id))
    }
}
