//! The tags of YAML's core schema, such as `!!int`, which say what kind a scalar is (YAML 1.2 chapter 10).

use granit_parser::Tag;

use super::{YamlError, YamlErrorKind};
use crate::tree::Quoting;
use crate::{Node, ScalarKind};

/// The kind of a scalar. A core tag overrides the quotes, so `!!int "1"` is an integer. Other tags are ignored.
pub(super) fn scalar_kind(tag: Option<&Tag>, text: &str, quoting: Quoting) -> ScalarKind {
    match tag.and_then(Tag::core_suffix) {
        Some("str") => ScalarKind::String,
        Some("float") if ScalarKind::of_plain(text) == ScalarKind::Integer => ScalarKind::Float,
        Some(_) => ScalarKind::of_plain(text),
        None if quoting == Quoting::Plain => ScalarKind::of_plain(text),
        None => ScalarKind::String,
    }
}

/// Reports a scalar whose text is not of the kind that its tag says.
pub(super) fn mismatch(tag: &Tag, scalar: &Node) -> Option<YamlError> {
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
    if fits {
        return None;
    }
    let message = format!("`!!{suffix}` marks {noun}, but this is {}", scalar.describe());
    Some(YamlError::new(YamlErrorKind::TagMismatch, scalar.span(), message))
}
