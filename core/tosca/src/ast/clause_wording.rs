//! Says in words what a constraint of 1.x or a validation clause of 2.0 asks of a value.

use tela_yaml::{Node, Value};

use super::{Call, Clause};
use crate::grammar::Version;

/// No more of the valid values than this are named.
const MAX_LISTED_VALUES: usize = 12;

/// Each operator that compares two values, with its words and with the operator that compares them the other way round.
const COMPARISONS: [(&str, &str, &str); 5] = [
    ("equal", "", "equal"),
    ("greater_than", "more than ", "less_than"),
    ("greater_or_equal", "at least ", "less_or_equal"),
    ("less_than", "less than ", "greater_than"),
    ("less_or_equal", "at most ", "greater_or_equal"),
];

impl Clause {
    /// Words that follow "must", such as "be at least 1024". Returns `None` if the clause is too involved for a short phrase.
    pub fn in_words(&self) -> Option<String> {
        match self {
            Self::Constraint { operand, .. } => match self.operator() {
                "length" => describe_length("equal", operand),
                "min_length" => describe_length("greater_or_equal", operand),
                "max_length" => describe_length("less_or_equal", operand),
                operator => describe_test(operator, operand),
            },
            Self::Validation(expression) => describe_expression(expression),
        }
    }
}

fn describe_expression(expression: &Node) -> Option<String> {
    let call = Call::from_node(expression, Version::V2_0)?;
    let is_constant = |operand: &Node| Call::all_in(operand, Version::V2_0).is_empty();
    match (call.bare_name(), call.arguments) {
        (connective @ ("and" | "or"), [_, ..]) => {
            // Without brackets, one connective inside another could be read in two ways.
            let is_simple = |part: &Node| {
                Call::from_node(part, Version::V2_0).is_some_and(|inner| !matches!(inner.bare_name(), "and" | "or"))
            };
            let parts = call
                .arguments
                .iter()
                .map(|part| describe_expression(part).filter(|_| is_simple(part)));
            Some(parts.collect::<Option<Vec<String>>>()?.join(&format!(" {connective} ")))
        }
        ("not", [inner]) if inner.get("$and").or(inner.get("$or")).is_none() => {
            Some(format!("not {}", describe_expression(inner)?))
        }
        (operator, [subject, operand]) if is_constant(operand) => describe_comparison(operator, subject, operand),
        (operator, [operand, subject]) if is_constant(operand) => {
            let (.., mirrored) = COMPARISONS.iter().find(|(name, ..)| *name == operator)?;
            describe_comparison(mirrored, subject, operand)
        }
        _ => None,
    }
}

/// `subject` has to be the value itself, or its length.
fn describe_comparison(operator: &str, subject: &Node, operand: &Node) -> Option<String> {
    let is_value = |node: &Node| {
        Call::from_node(node, Version::V2_0)
            .is_some_and(|call| call.bare_name() == "value" && call.arguments.is_empty())
    };
    if is_value(subject) {
        return describe_test(operator, operand);
    }
    let call = Call::from_node(subject, Version::V2_0)?;
    let is_length = call.bare_name() == "length" && call.arguments.iter().all(is_value);
    describe_length(operator, operand).filter(|_| is_length)
}

fn describe_test(operator: &str, operand: &Node) -> Option<String> {
    let value = Value::of(operand);
    Some(match (operator, operand.items()) {
        ("in_range", [lower, upper]) if upper.text() == Some("UNBOUNDED") => {
            format!("be at least {}", Value::of(lower))
        }
        ("in_range", [lower, upper]) => format!("be from {} to {}", Value::of(lower), Value::of(upper)),
        ("valid_values", [_, ..]) => format!("be {}", alternatives(operand.items())),
        ("pattern" | "matches", _) => format!("match the pattern `{}`", operand.text()?),
        ("has_prefix", _) => format!("start with {value}"),
        ("has_suffix", _) => format!("end with {value}"),
        ("contains", _) => format!("contain {value}"),
        ("has_key", _) => format!("have the key {value}"),
        ("has_entry", _) => format!("have the entry {value}"),
        _ => format!("be {}{value}", comparison_words(operator)?),
    })
}

fn describe_length(operator: &str, operand: &Node) -> Option<String> {
    Some(format!(
        "have a length of {}{}",
        comparison_words(operator)?,
        Value::of(operand)
    ))
}

fn comparison_words(operator: &str) -> Option<&'static str> {
    let (_, words, _) = COMPARISONS.iter().find(|(name, ..)| *name == operator)?;
    Some(words)
}

/// "a, b or c"
fn alternatives(values: &[Node]) -> String {
    let mut words = Vec::from_iter(
        values
            .iter()
            .take(MAX_LISTED_VALUES)
            .map(|value| Value::of(value).to_string()),
    );
    if values.len() > MAX_LISTED_VALUES {
        words.push(format!("one of {} more", values.len() - MAX_LISTED_VALUES));
    }
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

#[cfg(test)]
mod tests {
    use tela_text::FileId;

    use super::*;

    fn words(validation: &str) -> Option<String> {
        Clause::Validation(tela_yaml::parse(FileId(0), validation).unwrap().root).in_words()
    }

    #[test]
    fn a_test_of_the_value_itself_has_words() {
        for (validation, expected) in [
            ("$less_or_equal: [1024, $value]", "be at least 1024"),
            ("$not: [$valid_values: [$value, [a, b, c]]]", "not be a, b or c"),
            ("$greater_than: [$length: [$value], 3]", "have a length of more than 3"),
            (
                "$and: [$has_prefix: [$value, a], $has_suffix: [$value, z]]",
                "start with a and end with z",
            ),
        ] {
            assert_eq!(words(validation).as_deref(), Some(expected));
        }
    }

    #[test]
    fn what_words_would_get_wrong_has_none() {
        for validation in [
            "$equal: [$value: [port], 80]",
            "$less_than: [$value, $get_input: limit]",
            "$has_prefix: [abc, $value]",
            "$and: [$or: [$equal: [$value, 1], $equal: [$value, 2]], $equal: [$value, 3]]",
        ] {
            assert_eq!(words(validation), None, "{validation}");
        }
    }
}
