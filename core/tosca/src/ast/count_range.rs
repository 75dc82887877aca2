//! The range of how many relationships a requirement or a capability may have.

use std::fmt;

use tela_yaml::{Node, Value};

use crate::grammar::Version;

/// A range such as `[1, UNBOUNDED]`, written under `count_range` in 2.0 and under `occurrences` in 1.x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CountRange {
    /// The lowest count that is allowed.
    pub min: u64,
    /// The highest count that is allowed, or `None` for `UNBOUNDED`.
    pub max: Option<u64>,
}

impl CountRange {
    /// Reads a range. Returns `None` if it is malformed, or if its bounds are out of order.
    pub fn read(node: &Node) -> Option<Self> {
        let count = |node: &Node| u64::try_from(node.integer()?).ok();
        let [min, max] = node.items() else { return None };
        let is_unbounded = max.text().is_some_and(|word| word.eq_ignore_ascii_case("UNBOUNDED"));

        let min = count(min)?;
        let max = if is_unbounded { None } else { Some(count(max)?) };
        max.is_none_or(|max| min <= max).then_some(Self { min, max })
    }

    /// The range of a requirement definition that states none.
    pub fn default_in(version: Version) -> Self {
        if version.is_2() {
            Self { min: 0, max: None }
        } else {
            Self { min: 1, max: Some(1) }
        }
    }

    /// The keyname of the range in a requirement definition.
    pub fn keyname(version: Version) -> &'static str {
        if version.is_2() { "count_range" } else { "occurrences" }
    }

    /// The range as YAML.
    pub fn to_yaml(self) -> Value {
        let max = self.max.map_or(Value::text("UNBOUNDED"), Value::literal);
        Value::list([Value::literal(self.min), max]).in_flow()
    }

    /// Whether `outer` allows every count that this range allows.
    pub fn is_within(self, outer: Self) -> bool {
        self.min >= outer.min && outer.max.is_none_or(|limit| self.max.is_some_and(|max| max <= limit))
    }
}

impl fmt::Display for CountRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.to_yaml().fmt(formatter)
    }
}
