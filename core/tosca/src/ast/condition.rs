//! A constraint of 1.x as the expression that says the same in 2.0.

use tela_yaml::Value;

use super::Call;
use crate::grammar::Version;

/// The keys of a 1.x condition clause that hold further clauses, as opposed to naming an attribute.
pub const CONNECTIVES: [&str; 4] = ["and", "or", "not", "assert"];

/// A 2.0 call with a list of arguments.
pub fn call(name: &str, arguments: impl IntoIterator<Item = Value>) -> Value {
    Call::write(name, Value::list(arguments).in_flow(), Version::V2_0)
}

/// Tests a subject with an operator that has one operand. A pattern may match any part of the subject.
pub fn comparison(operator: &str, subject: Value, operand: Value) -> Value {
    let (function, subject) = match operator {
        "length" => ("equal", call("length", [subject])),
        "min_length" => ("greater_or_equal", call("length", [subject])),
        "max_length" => ("less_or_equal", call("length", [subject])),
        "pattern" => ("matches", subject),
        _ => (operator, subject),
    };
    call(function, [subject, operand])
}

/// Some conditions joined by `and` or `or`, with a line for each. None if there are none.
pub fn junction(word: &str, mut conditions: Vec<Value>) -> Option<Value> {
    match conditions.len() {
        0 | 1 => conditions.pop().map(Value::in_block),
        _ => Some(
            Call::write(
                word,
                Value::list(conditions.into_iter().map(Value::in_block)),
                Version::V2_0,
            )
            .in_block(),
        ),
    }
}
