//! The tags of YAML's core schema, such as `!!int`, which say what kind a scalar is (YAML 1.2 chapter 10).

use granit_parser::Tag;

use super::node::Quoting;
use super::{Node, ScalarKind};
use crate::diagnostic::{Diagnostic, Rule};

pub(super) fn kind(tag: Option<&Tag>, text: &str, quoting: Quoting) -> ScalarKind {
    match tag.and_then(Tag::core_suffix) {
        Some("str") => ScalarKind::String,
        Some("float") if ScalarKind::of_plain(text) == ScalarKind::Integer => ScalarKind::Float,
        Some(_) => ScalarKind::of_plain(text),
        None if quoting == Quoting::Plain => ScalarKind::of_plain(text),
        None => ScalarKind::String,
    }
}

/// Reports a scalar whose text is not of the kind that its tag says.
pub(super) fn mismatch(tag: &Tag, scalar: &Node) -> Option<Diagnostic> {
    let suffix = tag.core_suffix()?;
    let (fits, noun) = match suffix {
        "int" => (scalar.is(ScalarKind::Integer), "an integer"),
        "float" => (scalar.is(ScalarKind::Float), "a number"),
        "bool" => (scalar.is(ScalarKind::Boolean), "a boolean"),
        "null" => (scalar.is_null(), "null"),
        "seq" => (scalar.is_null(), "a list"),
        "map" => (scalar.is_null(), "a map"),
        _ => return None,
    };
    let message = || format!("`!!{suffix}` marks {noun}, but this is {}", scalar.describe());
    // YAML 1.1, which many tools read, has more ways to write these, such as `yes` and `1_000`.
    (!fits).then(|| Diagnostic::warning(Rule::WrongShape, scalar.span(), message()))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

    #[test]
    fn a_tag_must_suit_its_text() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            metadata:
              fine: [!!int '12', !!float 1, !!str 1, !!bool true]
              word: !!int abc  #! wrong-shape (warning): `!!int` marks an integer, but this is the string `abc`
        "});
    }
}
