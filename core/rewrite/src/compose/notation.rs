//! How a Compose file was written, where the properties of a node do not show that.
//!
//! Compose reads each notation like the usual one, but `docker compose config --no-interpolate` tells them apart. So the
//! node's metadata records them, and an export follows that as far as the value allows. The record has no values, so it
//! cannot undo an edit, or keep a password that has been replaced.

use std::collections::BTreeMap;

use tela_text::collections::IndexSet;
use tela_yaml::{Node, ScalarKind, Step, Value};

use super::places::Place;

const POSITIONS: &str = "compose_positions";

/// A way to write a value other than the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spelling {
    /// A map is a list of `KEY=VALUE`.
    List,
    /// A text is a number or a boolean without quotes.
    Unquoted,
    /// A `$` that cannot start a variable is not doubled.
    SingleDollars,
}

impl Spelling {
    const ALL: [Self; 3] = [Self::List, Self::Unquoted, Self::SingleDollars];

    fn metadata_key(self) -> &'static str {
        match self {
            Self::List => "compose_lists",
            Self::Unquoted => "compose_unquoted",
            Self::SingleDollars => "compose_single_dollars",
        }
    }
}

/// The notation of one node. A value is named by its path, such as `environment.PORT`.
#[derive(Default)]
pub(super) struct Notation {
    spellings: BTreeMap<Spelling, IndexSet<String>>,
    /// For a list in which only some items are relationships, the indexes of those, unless they come first.
    positions: BTreeMap<String, Vec<usize>>,
}

impl Notation {
    /// Reads the metadata of a node or a policy, given its YAML.
    pub fn read(template: &Node) -> Self {
        let entry = |key: &str| template.get("metadata")?.get(key);
        let mut notation = Self::default();
        for spelling in Spelling::ALL {
            let paths = entry(spelling.metadata_key()).map_or(&[][..], Node::items);
            notation.spellings.insert(
                spelling,
                paths.iter().filter_map(Node::text).map(str::to_owned).collect(),
            );
        }
        for list in entry(POSITIONS).map_or(&[][..], Node::entries) {
            let indexes = list
                .value
                .items()
                .iter()
                .filter_map(|index| index.integer()?.try_into().ok());
            notation
                .positions
                .insert(list.key.text().unwrap_or_default().to_owned(), indexes.collect());
        }
        notation
    }

    /// The metadata that [`Self::read`] reads, unless there is nothing to record.
    pub fn to_metadata(&self) -> Option<Value> {
        let mut entries = Vec::new();
        for (spelling, paths) in &self.spellings {
            entries.push((
                spelling.metadata_key(),
                Value::list_of_names(paths.iter().map(String::as_str)),
            ));
        }
        if !self.positions.is_empty() {
            let lists = self
                .positions
                .iter()
                .map(|(path, indexes)| (path.as_str(), Value::list(indexes.iter().map(Value::literal))));
            entries.push((POSITIONS, Value::map(lists).in_flow()));
        }
        match entries.len() {
            0 => None,
            1 => Some(Value::map(entries).in_flow()),
            _ => Some(Value::map(entries)),
        }
    }

    pub fn add(&mut self, spelling: Spelling, place: &Place) {
        self.spellings.entry(spelling).or_default().insert(dotted(place));
    }

    pub fn has(&self, spelling: Spelling, place: &Place) -> bool {
        let paths = self.spellings.get(&spelling);
        paths.is_some_and(|paths| !paths.is_empty() && paths.contains(&dotted(place)))
    }

    pub fn set_positions(&mut self, list: &Place, indexes: Vec<usize>) {
        if !indexes.iter().copied().eq(0..indexes.len()) {
            self.positions.insert(dotted(list), indexes);
        }
    }

    pub fn positions(&self, list: &Place) -> &[usize] {
        self.positions.get(&dotted(list)).map_or(&[], Vec::as_slice)
    }
}

fn dotted(place: &Place) -> String {
    let word = |step: &Step| match step {
        Step::Key(key) => key.clone(),
        Step::Index(index) => index.to_string(),
    };
    // In 2.0, a string that starts with `$` would be a function.
    let path = place.steps_in_node().iter().map(word).collect::<Vec<_>>().join(".");
    path.trim_start_matches('$').to_owned()
}

/// Whether Compose reads a text without quotes as a number or a boolean, and turns that into the same text again.
/// That is not so for `1.10` or `0755`.
pub(super) fn survives_without_quotes(text: &str) -> bool {
    // Go writes a float with an exponent from this size on.
    let is_plain_float = |number: f64| (1e-4..1e6).contains(&number.abs()) && number.to_string() == text;
    match ScalarKind::of_plain(text) {
        ScalarKind::Boolean => matches!(text, "true" | "false"),
        ScalarKind::Integer => text.parse().is_ok_and(|number: i64| number.to_string() == text),
        ScalarKind::Float => text.parse().is_ok_and(is_plain_float),
        ScalarKind::Null | ScalarKind::String => false,
    }
}

/// Whether YAML 1.2 reads a scalar as a string and Compose may not, as with `1_000`, `0b11` and `2024-01-31`. Such a scalar
/// must stay without quotes.
pub(super) fn is_string_only_in_yaml_1_2(scalar: &Node) -> bool {
    let Some((text, ScalarKind::String)) = scalar.scalar() else {
        return false;
    };
    let digits = text.replace('_', "");
    let is_number = matches!(
        ScalarKind::of_plain(digits.trim_start_matches("0b")),
        ScalarKind::Integer | ScalarKind::Float
    );
    let is_date = text.split_once('-').is_some_and(|(year, rest)| {
        let is_in_date = |character: char| character.is_ascii_digit() || "-:.+TtZ ".contains(character);
        year.len() == 4 && year.parse::<u16>().is_ok() && rest.contains('-') && rest.chars().all(is_in_date)
    });
    scalar.is_plain() && (is_number || is_date)
}
