//! Builds the 2.0 expression that tests the same as a constraint or a condition of 1.x.

use tela_yaml::Value;

use super::Call;
use crate::grammar::Version;

/// The keys of a 1.x condition clause that contain further clauses. Any other key names an attribute.
pub const CONNECTIVES: [&str; 4] = ["and", "or", "not", "assert"];

/// A 2.0 call with a list of arguments.
pub fn call(name: &str, arguments: impl IntoIterator<Item = Value>) -> Value {
    Call::write(name, Value::list(arguments).in_flow(), Version::V2_0)
}

/// The call that tests `subject` with a 1.x operator that has one operand, such as `min_length`. A `pattern` is not
/// anchored, so it may match any part of the subject.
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

/// Joins conditions with the function `and` or `or`, one on each line. Returns `None` if there are no conditions.
pub fn join_conditions(function: &str, mut conditions: Vec<Value>) -> Option<Value> {
    if conditions.len() <= 1 {
        return conditions.pop().map(Value::in_block);
    }
    let operands = Value::list(conditions.into_iter().map(Value::in_block));
    Some(Call::write(function, operands, Version::V2_0).in_block())
}
