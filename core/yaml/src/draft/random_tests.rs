//! Applies random edits to random documents that are written in random styles. serde_yaml decides what a text means.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_yaml::Value as Data;
use tela_text::FileId;

use super::{Draft, Reach, Removal};
use crate::{Path, Step, Value, parse};

/// The strings in the documents. The first [`PLAIN_STRING_COUNT`] can be written without quotes.
const STRINGS: &[&str] = &[
    "plain",
    "two words",
    "é",
    "日本語",
    "😀",
    "yes",
    "1.0",
    "",
    "a: b",
    "a,b",
    "x #y",
    "it's",
    "\"",
    "[",
    "- x",
    "two\nlines",
    "ends\n",
    " pad",
    "null",
    "*",
    "\t",
];
const PLAIN_STRING_COUNT: usize = 5;

fn any_data() -> impl Strategy<Value = Data> {
    let scalar = prop_oneof![
        4 => proptest::sample::select(STRINGS).prop_map(Data::from),
        1 => (-9..9_i64).prop_map(Data::from),
        1 => any::<bool>().prop_map(Data::from),
        1 => Just(Data::Null),
    ];
    scalar.prop_recursive(3, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Data::from),
            any_map(inner, 0)
        ]
    })
}

fn any_map(values: impl Strategy<Value = Data>, min_entries: usize) -> impl Strategy<Value = Data> {
    let entries = prop::collection::btree_map("[a-dü名]{1,2}", values, min_entries..5);
    entries.prop_map(|entries| Data::Mapping(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()))
}

/// The random numbers from which a [`RandomStyleWriter`] makes its choices.
fn any_style() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..12_usize, 31)
}

/// Random numbers for [`pick_path`], with the value to set at that path, or `None` to remove what is there.
fn any_edit() -> impl Strategy<Value = (Vec<usize>, Option<Data>)> {
    (
        prop::collection::vec(0..60_usize, 1..5),
        proptest::option::weighted(0.65, any_data()),
    )
}

fn read(text: &str) -> Data {
    serde_yaml::from_str(text).unwrap()
}

fn to_value(data: &Data) -> Value {
    Value::of(&parse(FileId(0), &serde_yaml::to_string(data).unwrap()).unwrap().root)
}

fn new_draft(text: &str) -> Draft {
    Draft::new(FileId(0), text, Reach::Ask, &[]).unwrap()
}

/// The number of items or entries, or `None` for a scalar.
fn child_count(data: &Data) -> Option<usize> {
    match data {
        Data::Sequence(items) => Some(items.len()),
        Data::Mapping(map) => Some(map.len()),
        _ => None,
    }
}

/// What a value is written after.
#[derive(Clone, Copy, PartialEq)]
enum After {
    Colon,
    Dash,
}

/// Writes data as YAML, and chooses the style, the quotes and the comments at random.
struct RandomStyleWriter {
    random_numbers: std::iter::Cycle<std::vec::IntoIter<usize>>,
    indent: usize,
    /// Numbers the comments, so that no two are equal.
    comment_count: usize,
}

impl RandomStyleWriter {
    fn new(style: Vec<usize>, indent: usize) -> Self {
        Self {
            random_numbers: style.into_iter().cycle(),
            indent,
            comment_count: 0,
        }
    }

    /// Returns true once in `count` calls, on average.
    fn one_in(&mut self, count: usize) -> bool {
        self.random_numbers.next().unwrap().is_multiple_of(count)
    }

    fn maybe_comment(&mut self, prefix: &str) -> String {
        self.comment_count += 1;
        if self.one_in(3) {
            format!("{prefix}# ñote {}.", self.comment_count)
        } else {
            String::new()
        }
    }

    fn flow(&mut self, data: &Data) -> String {
        match data {
            Data::Sequence(items) => {
                let items: Vec<String> = items.iter().map(|item| self.flow(item)).collect();
                format!("[{}]", items.join(", "))
            }
            Data::Mapping(map) => {
                let entry = |(key, value): (&Data, &Data)| format!("{}: {}", key.as_str().unwrap(), self.flow(value));
                let entries: Vec<String> = map.iter().map(entry).collect();
                format!("{{ {} }}", entries.join(" , "))
            }
            Data::String(text) if STRINGS[..PLAIN_STRING_COUNT].contains(&text.as_str()) && self.one_in(2) => {
                text.clone()
            }
            Data::String(text) if !text.contains(['\n', '\t']) && self.one_in(2) => {
                format!("'{}'", text.replace('\'', "''"))
            }
            _ => serde_json::to_string(data).unwrap(),
        }
    }

    /// Writes a child of the block collection at `column`, from just after its colon or dash.
    fn child(&mut self, data: &Data, column: usize, after: After) -> String {
        let has_children = child_count(data).is_some_and(|count| count > 0);
        match data {
            _ if has_children && after == After::Dash && self.one_in(2) => format!(" {}", self.block(data, column + 2)),
            _ if has_children && !self.one_in(4) => {
                let is_aligned_with_key = data.is_sequence() && after == After::Colon && self.one_in(2);
                let column = if is_aligned_with_key {
                    column
                } else {
                    column + self.indent
                };
                format!(
                    "{}\n{:column$}{}",
                    self.maybe_comment("  "),
                    "",
                    self.block(data, column)
                )
            }
            Data::Null if self.one_in(2) => self.maybe_comment(" "),
            Data::String(text) if text == "two\nlines" && self.one_in(2) => {
                let indentation = " ".repeat(column + 4);
                format!(" |-\n{indentation}two\n{indentation}lines")
            }
            _ => format!(" {}{}", self.flow(data), self.maybe_comment(" ")),
        }
    }

    fn block(&mut self, collection: &Data, column: usize) -> String {
        let after = if collection.is_sequence() {
            After::Dash
        } else {
            After::Colon
        };
        let children: Vec<(String, &Data)> = match collection {
            Data::Sequence(items) => items.iter().map(|item| ("-".to_owned(), item)).collect(),
            Data::Mapping(map) => map
                .iter()
                .map(|(key, value)| (format!("{}:", key.as_str().unwrap()), value))
                .collect(),
            _ => unreachable!("only collections are written as blocks"),
        };

        let new_line = format!("\n{:column$}", "");
        let mut text = String::new();
        for (index, (dash_or_key, child)) in children.into_iter().enumerate() {
            if index > 0 {
                let blank_line = if self.one_in(4) { "\n" } else { "" };
                text += &format!("{blank_line}{}{new_line}", self.maybe_comment(&new_line));
            }
            text += &format!("{dash_or_key}{}", self.child(child, column, after));
        }
        text
    }
}

/// Walks down from a collection, choosing each step by a random number. Returns the path, and the collection in which
/// its last step is taken. With `may_add`, that step may lead to a key or an item that does not exist yet.
fn pick_path<'a>(mut collection: &'a mut Data, random_numbers: &[usize], may_add: bool) -> (Path, &'a mut Data) {
    let mut path = Path::default();
    for number in random_numbers {
        let index = number % (child_count(collection).unwrap() + usize::from(may_add));
        let step = match collection.as_mapping() {
            Some(map) => Step::from(map.keys().nth(index).map_or("new key", |key| key.as_str().unwrap())),
            None => Step::Index(index),
        };
        let child = match &step {
            Step::Index(index) => collection.get(*index),
            Step::Key(key) => collection.get(key.as_str()),
        };
        let can_enter_child = child.and_then(child_count).is_some_and(|count| count > 0 || may_add);

        path.0.push(step.clone());
        if path.len() == random_numbers.len() || !can_enter_child {
            break;
        }
        collection = match step {
            Step::Index(index) => &mut collection[index],
            Step::Key(key) => &mut collection[key.as_str()],
        };
    }
    (path, collection)
}

/// Sets or removes a child in the data, as the draft is expected to do in the text.
fn edit_data(collection: &mut Data, step: &Step, new: Option<Data>) {
    match (collection, step, new) {
        (Data::Mapping(map), Step::Key(key), Some(new)) => {
            map.insert(key.as_str().into(), new);
        }
        (Data::Mapping(map), Step::Key(key), None) => {
            map.shift_remove(key.as_str());
        }
        (Data::Sequence(items), Step::Index(index), Some(new)) if *index == items.len() => items.push(new),
        (Data::Sequence(items), Step::Index(index), Some(new)) => items[*index] = new,
        (Data::Sequence(items), Step::Index(index), None) => {
            items.remove(*index);
        }
        _ => unreachable!("the step was picked for this collection"),
    }
}

/// Whether every character of `part` is in `whole`, in order.
fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut rest = whole.chars();
    part.chars().all(|wanted| rest.any(|character| character == wanted))
}

/// The lines of a text that are not blank and lie wholly outside a range, without their line breaks.
fn lines_outside(text: &str, range: Range<usize>) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        if !line.trim().is_empty() && (end <= range.start || start > range.end) {
            lines.push(line.trim_end_matches(['\r', '\n']));
        }
        start = end;
    }
    lines
}

/// The first of the `expected` lines that a text does not have in the same order. With `may_be_joined`, a line also
/// counts if it has become part of another, as when the second entry of an item moves up to the dash.
fn first_lost_line<'a>(expected: &[&'a str], text: &str, may_be_joined: bool) -> Option<&'a str> {
    let lines: Vec<&str> = text.lines().collect();
    let mut rest = lines.as_slice();
    for &wanted in expected {
        match rest.iter().position(|&line| line == wanted) {
            Some(index) => rest = &rest[index + 1..],
            None if may_be_joined && rest.iter().any(|line| is_subsequence(wanted.trim(), line)) => {}
            None => return Some(wanted),
        }
    }
    None
}

proptest! {
    #![proptest_config(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn an_edit_means_what_was_asked_and_touches_nothing_else(
        mut expected in any_map(any_data(), 2),
        style in any_style(),
        (indent, is_crlf, ending) in (2..5_usize, any::<bool>(), prop::sample::select(&["", "\n", "\n\n# end\n"][..])),
        edits in prop::collection::vec(any_edit(), 1..4),
    ) {
        let text = format!("# head\n{}{ending}", RandomStyleWriter::new(style, indent).block(&expected, 0));
        let text = if is_crlf { text.replace('\n', "\r\n") } else { text };
        prop_assert_eq!(&read(&text), &expected);

        let mut draft = new_draft(&text);
        for (random_numbers, new) in edits {
            let (path, parent) = pick_path(&mut expected, &random_numbers, new.is_some());
            let sibling_count = child_count(parent).unwrap();
            let would_empty_the_root = new.is_none() && path.len() == 1 && sibling_count == 1;
            if would_empty_the_root {
                continue;
            }
            edit_data(parent, path.0.last().unwrap(), new.clone());

            let before = draft.text().to_owned();
            let old_range = draft.get(&path).map(|node| node.span().range());
            let parent_start = draft.get(&path.prefix(path.len() - 1)).unwrap().span().start();
            let result = match &new {
                Some(new) => draft.set(&path, to_value(new)),
                None => draft.remove(vec![Removal { keep_depth: path.len() - 1, path: path.clone() }]),
            };
            let after = draft.text();

            let context = format!("{path:?} = {new:?}\n{before}\n=>\n{after}");
            prop_assert_eq!(result, Ok(()), "{}", context);
            prop_assert_eq!(&read(after), &expected, "{}", context);
            let expected_returns = if is_crlf { after.matches('\n').count() } else { 0 };
            prop_assert_eq!(after.matches('\r').count(), expected_returns, "{}", context);

            // Adding loses no character, except the brackets of an empty collection.
            let Some(old_range) = old_range else {
                prop_assert!(sibling_count == 0 || is_subsequence(&before, after), "{}", context);
                continue;
            };

            // Otherwise, only the lines with the old value, its key or its dash may change.
            let colon_or_dash = before[..old_range.start].rfind([':', '-']).unwrap_or(parent_start);
            let untouched = lines_outside(&before, colon_or_dash..old_range.end);
            let may_be_joined = new.is_none() && before[..parent_start].trim_end().len() <= colon_or_dash;
            prop_assert_eq!(first_lost_line(&untouched, after, may_be_joined), None, "{}", context);
        }
    }

    #[test]
    fn a_revision_gives_the_data_and_leaves_the_entries_that_stay_the_same(
        old in any_map(any_data(), 2),
        changes in any_map(prop::option::weighted(0.7, any_data()).prop_map(|new| new.unwrap_or("remove".into())), 1),
        style in any_style(),
    ) {
        const LAST_ENTRY: &str = "# kept\nlast: 'as it is'  # too";
        let text = format!("# head\n{}\n{LAST_ENTRY}\n", RandomStyleWriter::new(style, 2).block(&old, 0));
        let mut expected = read(&text);
        for (key, new) in changes.as_mapping().unwrap() {
            edit_data(&mut expected, &key.as_str().unwrap().into(), (new != "remove").then(|| new.clone()));
        }

        let mut draft = new_draft(&text);
        prop_assert_eq!(draft.revise(|data| *data = to_value(&expected)), Ok(()), "{}\n{:?}", text, expected);
        prop_assert_eq!(&read(draft.text()), &expected);
        prop_assert!(draft.text().starts_with("# head\n") && draft.text().contains(LAST_ENTRY), "{}", draft.text());
    }

    #[test]
    fn an_alias_follows_its_anchor_through_a_revision((old, new) in (any_data(), any_data()), style in any_style()) {
        let anchored = RandomStyleWriter::new(style, 2).child(&old, 0, After::Colon);
        let text = format!("a: &x{anchored}\nb: *x\n");
        let expected = Data::Mapping(["a", "b"].into_iter().map(|key| (key.into(), new.clone())).collect());

        let mut draft = new_draft(&text);
        prop_assert_eq!(draft.revise(|data| *data = to_value(&expected)), Ok(()), "{}\n{:?}", text, new);
        prop_assert_eq!(&read(draft.text()), &expected);
        prop_assert!(draft.text().ends_with("b: *x\n"), "{}", draft.text());
    }
}
