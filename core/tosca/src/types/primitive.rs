//! The literals of the primitive types (1.3 section 3.3, 2.0 section 9.1).

use std::cmp::Ordering;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tela_text::collections::IndexMap;
use tela_yaml::{Entry, Node, ScalarKind, number};

use super::Timestamp;
use crate::ast::Call;
use crate::grammar::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    String,
    Integer,
    Float,
    Boolean,
    Bytes,
    Nil,
    Timestamp,
    Version,
    Range,
    Scalar,
    List,
    Map,
}

impl Primitive {
    pub(super) fn named(name: &str) -> Option<Self> {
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

    /// What a literal looks like, for a message.
    pub fn expectation(self) -> &'static str {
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

    pub fn accepts(self, node: &Node, version: Version) -> bool {
        let text = node.text().unwrap_or_default();
        let is_string = node.is(ScalarKind::String);
        match self {
            Self::String | Self::Scalar => is_string,
            Self::Integer => node.integer().is_some(),
            Self::Float => node.is(ScalarKind::Float) || node.is(ScalarKind::Integer),
            Self::Boolean if version.is_2() => node.boolean().is_some() && matches!(text, "true" | "false"),
            Self::Boolean => node.boolean().is_some(),
            Self::Bytes => is_string && bytes(text).is_some(),
            Self::Nil => node.is_null(),
            Self::Timestamp => Timestamp::parse(text, version).is_some(),
            Self::Version if version.is_2() => is_string && VersionNumber::parse(text).is_some(),
            // Tools for 1.x take a major version alone.
            Self::Version => VersionNumber::parse(text).is_some() || text.parse::<u64>().is_ok(),
            Self::Range => {
                let is_call = |bound: &Node| Call::of(bound, version).is_some();
                range(node).is_some() || matches!(node.items(), [lower, upper] if is_call(lower) || is_call(upper))
            }
            Self::List => node.as_list().is_some(),
            Self::Map => node.as_map().is_some(),
        }
    }
}

/// The bytes that some Base64 stands for.
pub(super) fn bytes(text: &str) -> Option<Vec<u8>> {
    STANDARD.decode(text.split_whitespace().collect::<String>()).ok()
}

/// The bounds of a 1.x range.
pub(super) fn range(node: &Node) -> Option<(f64, f64)> {
    let bound = |node: &Node| node.text().filter(|_| node.is(ScalarKind::Integer)).and_then(number);
    let [lower, upper] = node.items() else { return None };
    let upper = if upper.text() == Some("UNBOUNDED") {
        f64::INFINITY
    } else {
        bound(upper)?
    };
    Some((bound(lower)?, upper)).filter(|(lower, upper)| lower <= upper)
}

/// `major.minor[.fix[.qualifier[-build]]]`
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct VersionNumber {
    numbers: [u64; 3],
    qualifier: Option<String>,
    build: u64,
}

impl VersionNumber {
    pub fn parse(text: &str) -> Option<Self> {
        let whole = |part: &str| part.parse::<u64>().ok().filter(|_| !part.starts_with('+'));
        let mut parts = text.splitn(4, '.');
        let numbers = [
            whole(parts.next()?)?,
            whole(parts.next()?)?,
            parts.next().map_or(Some(0), whole)?,
        ];
        let Some(rest) = parts.next() else {
            return Some(Self {
                numbers,
                qualifier: None,
                build: 0,
            });
        };
        // The qualifier is any string, so only a number after its last dash is a build.
        let with_build = rest
            .rsplit_once('-')
            .and_then(|(qualifier, build)| Some((qualifier, whole(build)?)));
        let (qualifier, build) = with_build.unwrap_or((rest, 0));
        let is_word = !qualifier.is_empty() && !qualifier.ends_with('-') && !qualifier.contains(char::is_whitespace);
        is_word.then(|| Self {
            numbers,
            qualifier: Some(qualifier.to_owned()),
            build,
        })
    }
}

/// A version with a qualifier is older than the one without. Different qualifiers are branches, and have no order.
impl PartialOrd for VersionNumber {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let release = |version: &Self| (version.numbers, version.qualifier.is_none());
        match release(self).cmp(&release(other)) {
            Ordering::Equal => (self.qualifier == other.qualifier).then(|| self.build.cmp(&other.build)),
            order => Some(order),
        }
    }
}

/// The units of a scalar type.
#[derive(Clone, Debug, Default)]
pub struct Units {
    bases: IndexMap<String, f64>,
    prefixes: IndexMap<String, f64>,
    /// The scalar units of 1.x may be written in any case, and without a space before them.
    pub is_lax: bool,
}

impl Units {
    pub(super) fn extend(&mut self, units: &[Entry], prefixes: &[Entry]) {
        let factor = |entry: &Entry| Some((entry.key.text()?.to_owned(), entry.value.text().and_then(number)?));
        self.bases.extend(units.iter().filter_map(factor));
        self.prefixes.extend(prefixes.iter().filter_map(factor));
    }

    pub fn all(&self) -> impl Iterator<Item = (String, f64)> {
        self.bases.iter().flat_map(|(base, factor)| {
            let bare = self.prefixes.is_empty().then(|| (base.clone(), *factor));
            self.prefixes
                .iter()
                .map(move |(prefix, multiple)| (format!("{prefix}{base}"), factor * multiple))
                .chain(bare)
        })
    }

    /// The units to offer, of which there are never more than a person would read.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.all().take(200).map(|(name, _)| name)
    }

    /// The unit that people mostly write.
    pub fn usual(&self) -> String {
        let common = ["GB", "s", "GHz", "Mbps"]
            .into_iter()
            .find(|unit| self.names().any(|name| name == *unit));
        common.map(str::to_owned).or(self.names().next()).unwrap_or_default()
    }

    pub fn factor(&self, unit: impl AsRef<str>) -> Option<f64> {
        let unit = unit.as_ref();
        let exact = self
            .bases
            .iter()
            .find_map(|(base, factor)| match unit.strip_suffix(base.as_str())? {
                "" if self.prefixes.is_empty() => Some(*factor),
                prefix => Some(factor * self.prefixes.get(prefix)?),
            });
        // Only bit rates have units that differ by case alone: `b` is a bit, and `B` a byte (1.3 section 3.3.6.7.3).
        let similar = self
            .all()
            .take_while(|_| self.is_lax)
            .filter(|(name, _)| name.eq_ignore_ascii_case(unit));
        exact.or_else(|| {
            similar
                .min_by_key(|(name, _)| name.contains('B') != unit.contains('B'))
                .map(|(_, factor)| factor)
        })
    }

    /// The units that differ from a word only in case, unless it is a unit itself. `MBPS` may be `Mbps` or `MBps`.
    pub fn in_other_case(&self, word: &str) -> Vec<String> {
        let similar: Vec<String> = self.names().filter(|name| name.eq_ignore_ascii_case(word)).collect();
        if similar.iter().any(|name| name == word) {
            Vec::new()
        } else {
            similar
        }
    }

    /// The number and the unit as written, whether or not they are valid.
    pub fn split<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        let text = text.trim();
        let unspaced = || text.trim_end_matches(char::is_alphabetic).len();
        let at = text
            .find(char::is_whitespace)
            .or_else(|| self.is_lax.then(unspaced))
            .unwrap_or(text.len());
        (&text[..at], text[at..].trim_start())
    }

    /// The amount in the canonical unit.
    pub fn amount(&self, text: &str) -> Option<f64> {
        let (amount, unit) = self.split(text);
        Some(number(amount)? * self.factor(unit)?)
    }
}
