//! The primitive types, and which YAML is a literal of each (1.3 section 3.3, 2.0 section 9.1).

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tela_yaml::{Node, ScalarKind, parse_number};

use super::Timestamp;
use super::version_number::VersionNumber;
use crate::ast::Call;
use crate::grammar::Version;

/// A data type that is part of the language. Every other data type derives from one, or is made of properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// `string`
    String,
    /// `integer`
    Integer,
    /// `float`
    Float,
    /// `boolean`
    Boolean,
    /// `bytes`, which are written in Base64.
    Bytes,
    /// `nil`, which 1.x calls `null`.
    Nil,
    /// `timestamp`
    Timestamp,
    /// `version`, such as `1.2.0`.
    Version,
    /// The `range` of 1.x, such as `[1, UNBOUNDED]`.
    Range,
    /// A number with a unit, such as `2 GB`.
    Scalar,
    /// `list`
    List,
    /// `map`
    Map,
}

impl Primitive {
    pub(super) fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "string" => Self::String,
            "integer" => Self::Integer,
            "float" => Self::Float,
            "boolean" => Self::Boolean,
            "bytes" => Self::Bytes,
            "nil" | "null" => Self::Nil,
            "timestamp" => Self::Timestamp,
            "version" => Self::Version,
            "range" => Self::Range,
            "scalar" => Self::Scalar,
            "list" => Self::List,
            "map" => Self::Map,
            _ => return None,
        })
    }

    /// What a literal of this type looks like, in words that can follow "expected" in a message.
    pub fn describe_literal(self) -> &'static str {
        match self {
            Self::String => "a string",
            Self::Integer => "an integer",
            Self::Float => "a number",
            Self::Boolean => "`true` or `false`",
            Self::Bytes => "bytes in Base64",
            Self::Nil => "`null`",
            Self::Timestamp => "a timestamp such as `2030-01-31T12:00:00Z`",
            Self::Version => "a version such as `1.2.0`",
            Self::Range => "a range such as `[1, 4]`",
            Self::Scalar => "a number with a unit",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }

    /// Whether some YAML is a literal of this type in a version of TOSCA. The unit of a scalar and the entries of a
    /// list or a map are not checked.
    pub fn accepts(self, node: &Node, version: Version) -> bool {
        let text = node.text().unwrap_or_default();
        let is_string = node.is(ScalarKind::String);
        match self {
            Self::String | Self::Scalar => is_string,
            Self::Integer => node.integer().is_some(),
            Self::Float => node.is(ScalarKind::Float) || node.is(ScalarKind::Integer),
            Self::Boolean if version.is_2() => node.boolean().is_some() && matches!(text, "true" | "false"),
            Self::Boolean => node.boolean().is_some(),
            Self::Bytes => is_string && decode_base64(text).is_some(),
            Self::Nil => node.is_null(),
            Self::Timestamp => Timestamp::parse(text, version).is_some(),
            Self::Version if version.is_2() => is_string && VersionNumber::parse(text).is_some(),
            // Tools for 1.x also accept a major version alone.
            Self::Version => VersionNumber::parse(text).is_some() || text.parse::<u64>().is_ok(),
            Self::Range => {
                let is_call = |bound: &Node| Call::from_node(bound, version).is_some();
                parse_range(node).is_some()
                    || matches!(node.items(), [lower, upper] if is_call(lower) || is_call(upper))
            }
            Self::List => node.as_list().is_some(),
            Self::Map => node.as_map().is_some(),
        }
    }
}

/// Decodes a literal of the type `bytes`, which may be spread over several lines.
pub(super) fn decode_base64(text: &str) -> Option<Vec<u8>> {
    STANDARD.decode(text.split_whitespace().collect::<String>()).ok()
}

/// The lower and the upper bound of a 1.x range.
pub(super) fn parse_range(node: &Node) -> Option<(f64, f64)> {
    let parse_bound = |bound: &Node| {
        bound
            .text()
            .filter(|_| bound.is(ScalarKind::Integer))
            .and_then(parse_number)
    };
    let [lower, upper] = node.items() else { return None };
    let lower = parse_bound(lower)?;
    let upper = if upper.text() == Some("UNBOUNDED") {
        f64::INFINITY
    } else {
        parse_bound(upper)?
    };
    (lower <= upper).then_some((lower, upper))
}
