//! Random edits of random documents in random styles. serde_yaml is the judge of what a text means.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_yaml::Value as Oracle;
use tela_text::FileId;

use crate::{Draft, Path, Reach, Removal, Step, Value, parse};

const WORDS: &[&str] = &[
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

fn data() -> impl Strategy<Value = Oracle> {
    let leaf = prop_oneof![
        4 => proptest::sample::select(WORDS).prop_map(Oracle::from),
        1 => (-9..9_i64).prop_map(Oracle::from),
        1 => any::<bool>().prop_map(Oracle::from),
        1 => Just(Oracle::Null),
    ];
    leaf.prop_recursive(3, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Oracle::from),
            map(inner, 0)
        ]
    })
}

fn map(values: impl Strategy<Value = Oracle>, least: usize) -> impl Strategy<Value = Oracle> {
    let entries = prop::collection::btree_map("[a-dü名]{1,2}", values, least..5);
    entries.prop_map(|entries| Oracle::Mapping(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()))
}

/// Writes a document with a style drawn from the dice at each step.
struct Scribe {
    dice: std::iter::Cycle<std::vec::IntoIter<usize>>,
    indent: usize,
    comments: usize,
}

impl Scribe {
    fn roll(&mut self, sides: usize) -> usize {
        self.dice.next().unwrap() % sides
    }

    fn comment(&mut self, before: &str) -> String {
        self.comments += 1;
        if self.roll(3) == 0 {
            format!("{before}# ñote {}.", self.comments)
        } else {
            String::new()
        }
    }

    fn flow(&mut self, value: &Oracle) -> String {
        match value {
            Oracle::Sequence(items) => {
                format!(
                    "[{}]",
                    items.iter().map(|item| self.flow(item)).collect::<Vec<_>>().join(", ")
                )
            }
            Oracle::Mapping(map) => {
                let entries: Vec<_> = map
                    .iter()
                    .map(|(key, value)| format!("{}: {}", key.as_str().unwrap(), self.flow(value)))
                    .collect();
                format!("{{ {} }}", entries.join(" , "))
            }
            Oracle::String(text) if WORDS[..5].contains(&text.as_str()) && self.roll(2) == 0 => text.clone(),
            Oracle::String(text) if !text.contains(['\n', '\t']) && self.roll(2) == 0 => {
                format!("'{}'", text.replace('\'', "''"))
            }
            _ => serde_json::to_string(value).unwrap(),
        }
    }

    /// What follows a colon or a dash.
    fn after(&mut self, value: &Oracle, column: usize, is_item: bool) -> String {
        let is_filled = value
            .as_sequence()
            .map(Vec::len)
            .or(value.as_mapping().map(|map| map.len()))
            .unwrap_or(0)
            > 0;
        match value {
            _ if is_filled && is_item && self.roll(2) == 0 => format!(" {}", self.block(value, column + 2)),
            _ if is_filled && self.roll(4) > 0 => {
                let column = if value.is_sequence() && !is_item && self.roll(2) == 0 {
                    column
                } else {
                    column + self.indent
                };
                format!("{}\n{:column$}{}", self.comment("  "), "", self.block(value, column))
            }
            Oracle::Null if self.roll(2) == 0 => self.comment(" "),
            Oracle::String(text) if text == "two\nlines" && self.roll(2) == 0 => {
                format!(" |-\n{0:1$}two\n{0:1$}lines", "", column + 4)
            }
            _ => format!(" {}{}", self.flow(value), self.comment(" ")),
        }
    }

    fn block(&mut self, value: &Oracle, column: usize) -> String {
        let new_line = format!("\n{:column$}", "");
        let children: Vec<(String, &Oracle)> = match value {
            Oracle::Sequence(items) => items.iter().map(|item| ("-".to_owned(), item)).collect(),
            _ => value
                .as_mapping()
                .unwrap()
                .iter()
                .map(|(key, value)| (format!("{}:", key.as_str().unwrap()), value))
                .collect(),
        };
        let mut text = String::new();
        for (index, (lead, child)) in children.into_iter().enumerate() {
            if index > 0 {
                text += &format!(
                    "{}{}{new_line}",
                    if self.roll(4) == 0 { "\n" } else { "" },
                    self.comment(&new_line)
                );
            }
            text += &format!("{lead}{}", self.after(child, column, value.is_sequence()));
        }
        text
    }
}

/// Follows the dice down from the root. The last step may be to a new key or item.
fn pick<'a>(mut node: &'a mut Oracle, dice: &[usize], may_add: bool) -> (Path, &'a mut Oracle) {
    let mut path = Path::default();
    for (depth, die) in dice.iter().enumerate() {
        let step = match &*node {
            Oracle::Sequence(items) if may_add || !items.is_empty() => {
                Step::Index(die % (items.len() + usize::from(may_add)))
            }
            Oracle::Mapping(map) if may_add || !map.is_empty() => map
                .keys()
                .nth(die % (map.len() + usize::from(may_add)))
                .map_or("new key", |key| key.as_str().unwrap())
                .into(),
            _ => unreachable!("only collections are entered"),
        };
        let child = match &step {
            Step::Index(index) => node.get(*index),
            Step::Key(key) => node.get(key.as_str()),
        };
        let size = child.and_then(|child| {
            child
                .as_sequence()
                .map(Vec::len)
                .or(child.as_mapping().map(|map| map.len()))
        });
        path.0.push(step.clone());
        if depth + 1 == dice.len() || size.is_none_or(|size| size == 0 && !may_add) {
            break;
        }
        node = match step {
            Step::Index(index) => &mut node[index],
            Step::Key(key) => &mut node[key.as_str()],
        };
    }
    (path, node)
}

/// Whether every character of `part` is in `whole`, in order.
fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut rest = whole.chars();
    part.chars().all(|wanted| rest.any(|character| character == wanted))
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_edit_means_what_was_asked_and_touches_nothing_else(
        mut expected in map(data(), 2),
        dice in prop::collection::vec(0..12_usize, 31),
        (indent, is_crlf, ending) in (2..5_usize, any::<bool>(), proptest::sample::select(&["", "\n", "\n\n# end\n"][..])),
        edits in prop::collection::vec((prop::collection::vec(0..60_usize, 1..5), proptest::option::weighted(0.65, data())), 1..4),
    ) {
        let text = format!("# head\n{}{ending}", Scribe { dice: dice.into_iter().cycle(), indent, comments: 0 }.block(&expected, 0));
        let text = if is_crlf { text.replace('\n', "\r\n") } else { text };
        prop_assert_eq!(&serde_yaml::from_str::<Oracle>(&text).unwrap(), &expected);
        let mut draft = Draft::new(FileId(0), &text, Reach::Ask, &[]).unwrap();
        for (dice, new) in edits {
            let before = draft.text().to_owned();
            let (path, parent) = pick(&mut expected, &dice, new.is_some());
            let old = draft.get(&path).map(|node| node.span().range());
            let parent_start = draft.get(&path.prefix(path.len() - 1)).unwrap().span().start();
            let was_empty = parent.as_sequence().map(Vec::len).or(parent.as_mapping().map(|map| map.len())) == Some(0);
            match (path.0.last().unwrap(), &new, parent) {
                (Step::Key(key), Some(new), Oracle::Mapping(map)) => _ = map.insert(key.as_str().into(), new.clone()),
                (Step::Key(_), None, Oracle::Mapping(map)) if map.len() == 1 && path.len() == 1 => continue,
                (Step::Key(key), None, Oracle::Mapping(map)) => _ = map.shift_remove(key.as_str()),
                (Step::Index(index), Some(new), Oracle::Sequence(items)) => _ = items.splice(*index..(index + 1).min(items.len()), [new.clone()]),
                (Step::Index(index), None, Oracle::Sequence(items)) => _ = items.remove(*index),
                _ => unreachable!("the step was picked for its parent"),
            }
            let result = match &new {
                Some(new) => draft.set(&path, Value::of(&parse(FileId(0), &serde_yaml::to_string(new).unwrap()).unwrap().root)),
                None => draft.remove(vec![Removal { keep: path.len() - 1, path: path.clone() }]),
            };
            let after = draft.text();
            let story = format!("{path:?} = {new:?}\n{before}\n=>\n{after}");
            prop_assert_eq!(result, Ok(()), "{}", story);
            prop_assert_eq!(&serde_yaml::from_str::<Oracle>(after).unwrap(), &expected, "{}", story);
            prop_assert_eq!(after.matches('\r').count(), if is_crlf { after.matches('\n').count() } else { 0 }, "{}", story);

            // Adding loses no character. Otherwise, only lines that hold the old value, its key or its dash may change.
            let Some(old) = old else {
                prop_assert!(was_empty || is_subsequence(&before, after), "{}", story);
                continue;
            };
            let key_line = before[..old.start].rfind([':', '-']).map_or(parent_start, |at| at.min(old.start));
            let mut offset = 0;
            let untouched = before.split_inclusive('\n').filter(|line| {
                offset += line.len();
                let holds_a_token = !line.trim().is_empty();
                holds_a_token && (offset <= key_line || offset - line.len() > old.end)
            });
            let mut lines = after.lines();
            let is_reshaped = new.is_none() && before[..parent_start].trim_end().len() <= key_line;
            for line in untouched {
                let line = line.trim_end_matches(['\r', '\n']);
                let is_kept = lines.clone().any(|other| other == line || (is_reshaped && is_subsequence(line.trim(), other)));
                prop_assert!(is_kept, "lost {:?}: {}", line, story);
                if lines.clone().any(|other| other == line) {
                    lines.find(|other| *other == line);
                }
            }
        }
    }

    #[test]
    fn a_revision_gives_the_data_and_leaves_the_entries_that_stay_the_same(
        old in map(data(), 2),
        changes in map(proptest::option::weighted(0.7, data()).prop_map(|value| value.unwrap_or("gone".into())), 1),
        dice in prop::collection::vec(0..12_usize, 31),
    ) {
        let mut text = format!("# head\n{}\n", Scribe { dice: dice.into_iter().cycle(), indent: 2, comments: 0 }.block(&old, 0));
        text += "# kept\nlast: 'as it is'  # too\n";
        let mut expected: Oracle = serde_yaml::from_str(&text).unwrap();
        for (key, value) in changes.as_mapping().unwrap() {
            let map = expected.as_mapping_mut().unwrap();
            _ = if value == "gone" { map.shift_remove(key) } else { map.insert(key.clone(), value.clone()) };
        }
        let wanted = Value::of(&parse(FileId(0), &serde_yaml::to_string(&expected).unwrap()).unwrap().root);
        let mut draft = Draft::new(FileId(0), &text, Reach::Ask, &[]).unwrap();
        prop_assert_eq!(draft.revise(|data| *data = wanted), Ok(()), "{}\n{:?}", text, expected);
        prop_assert_eq!(&serde_yaml::from_str::<Oracle>(draft.text()).unwrap(), &expected);
        prop_assert!(draft.text().starts_with("# head\n") && draft.text().contains("# kept\nlast: 'as it is'  # too"), "{}", draft.text());
    }

    #[test]
    fn an_alias_follows_its_anchor_through_a_revision(
        (old, new) in (data(), data()),
        dice in prop::collection::vec(0..12_usize, 31),
    ) {
        let anchored = Scribe { dice: dice.into_iter().cycle(), indent: 2, comments: 0 }.after(&old, 0, false);
        let text = format!("a: &x{anchored}\nb: *x\n");
        let expected = Oracle::Mapping(["a", "b"].into_iter().map(|key| (key.into(), new.clone())).collect());
        let wanted = Value::of(&parse(FileId(0), &serde_yaml::to_string(&expected).unwrap()).unwrap().root);
        let mut draft = Draft::new(FileId(0), &text, Reach::Ask, &[]).unwrap();
        prop_assert_eq!(draft.revise(|data| *data = wanted), Ok(()), "{}\n{:?}", text, new);
        prop_assert_eq!(&serde_yaml::from_str::<Oracle>(draft.text()).unwrap(), &expected);
        prop_assert!(draft.text().ends_with("b: *x\n"), "{}", draft.text());
    }
}
