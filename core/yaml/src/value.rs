//! YAML data without a place: what an edit writes, and what it is checked against afterwards.

use crate::{Node, Path, ScalarKind, Step};

/// Equality is by meaning: it ignores style and the order of a map's entries.
#[derive(Clone, Debug)]
pub enum Value {
    Null,
    /// A number or a boolean, as written.
    Literal(String),
    Text(String),
    List {
        items: Vec<Value>,
        flow: bool,
    },
    Map {
        entries: Vec<(Value, Value)>,
        flow: bool,
    },
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Map {
            entries: entries
                .into_iter()
                .map(|(key, value)| (Self::text(key), value))
                .collect(),
            flow: false,
        }
    }

    pub fn literal(value: impl ToString) -> Self {
        Self::Literal(value.to_string())
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List {
            items: items.into_iter().collect(),
            flow: false,
        }
    }

    /// A list of names on one line.
    pub fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::List {
            items: names.into_iter().map(Self::text).collect(),
            flow: true,
        }
    }

    /// The same data, to be written on one line.
    pub fn in_flow(self) -> Self {
        self.styled(true)
    }

    pub fn in_block(self) -> Self {
        self.styled(false)
    }

    fn styled(mut self, is_flow: bool) -> Self {
        if let Self::List { flow, .. } | Self::Map { flow, .. } = &mut self {
            *flow = is_flow;
        }
        self
    }

    pub fn of(node: &Node) -> Self {
        Self::substituted(node, &|_| None)
    }

    /// The data of a node, with other values in place of some of its nodes.
    pub fn substituted(node: &Node, substitute: &dyn Fn(&Node) -> Option<Value>) -> Self {
        if let Some(value) = substitute(node) {
            return value;
        }
        let of = |child: &Node| Self::substituted(child, substitute);
        let flow = node.is_flow();
        match (node.scalar(), node.as_list()) {
            (Some((_, ScalarKind::Null)), _) => Self::Null,
            (Some((text, ScalarKind::String)), _) => Self::text(text),
            (Some((text, _)), _) => Self::Literal(text.to_owned()),
            (_, Some(items)) => Self::List {
                items: items.iter().map(of).collect(),
                flow,
            },
            _ => {
                let entries = node.entries().iter().map(|entry| (of(&entry.key), of(&entry.value)));
                Self::Map {
                    entries: entries.collect(),
                    flow,
                }
            }
        }
    }

    /// The data of a node after `change`, which gives None to keep a node, and else what takes its place, if anything.
    /// A map or a list that loses all it had goes too.
    pub fn edited(node: &Node, change: &dyn Fn(&Node) -> Option<Option<Value>>) -> Option<Self> {
        if let Some(changed) = change(node) {
            return changed;
        }
        let (flow, edited) = (node.is_flow(), |child: &Node| Self::edited(child, change));
        let value = match (node.items(), node.entries()) {
            ([], []) => return Some(Self::of(node)),
            (items, []) => Self::List {
                items: items.iter().filter_map(edited).collect(),
                flow,
            },
            (_, entries) => {
                let entries = entries
                    .iter()
                    .filter_map(|entry| Some((Self::of(&entry.key), edited(&entry.value)?)));
                Self::Map {
                    entries: entries.collect(),
                    flow,
                }
            }
        };
        Some(value).filter(|value| !value.is_hollow())
    }

    /// This value inside the maps and lists that `steps` lead through.
    pub(super) fn nested(self, steps: &[Step]) -> Self {
        steps.iter().rev().fold(self, |inner, step| match step {
            Step::Key(key) => Self::map([(key.as_str(), inner)]),
            Step::Index(_) => Self::List {
                items: vec![inner],
                flow: false,
            },
        })
    }

    fn position(&self, step: &Step) -> Option<usize> {
        match (self, step) {
            (Self::Map { entries, .. }, Step::Key(wanted)) => entries
                .iter()
                .position(|(key, _)| matches!(key, Self::Text(key) | Self::Literal(key) if key == wanted)),
            (Self::Map { entries, .. }, Step::Index(index)) => (*index < entries.len()).then_some(*index),
            (Self::List { items, .. }, Step::Index(index)) => (*index < items.len()).then_some(*index),
            _ => None,
        }
    }

    fn child(&mut self, step: &Step) -> Option<&mut Value> {
        let index = self.position(step)?;
        match self {
            Self::List { items, .. } => items.get_mut(index),
            Self::Map { entries, .. } => entries.get_mut(index).map(|(_, value)| value),
            _ => None,
        }
    }

    /// Puts a value at a path, making what is missing on the way. An index past the end appends.
    pub fn set(&mut self, steps: &[Step], new: Value) {
        let Some((step, rest)) = steps.split_first() else {
            return *self = new;
        };
        if let Some(child) = self.child(step) {
            return child.set(rest, new);
        }
        match (&mut *self, step) {
            // An empty map or list is replaced, since its braces say nothing about style.
            (Self::Map { entries, .. }, Step::Key(key)) if !entries.is_empty() => {
                entries.push((Self::text(key), new.nested(rest)))
            }
            (Self::List { items, .. }, Step::Index(_)) if !items.is_empty() => items.push(new.nested(rest)),
            _ => *self = new.nested(steps),
        }
    }

    /// Puts a value below some keys.
    pub fn put(&mut self, keys: &[&str], new: Value) {
        self.set(&Path::of(keys).0, new);
    }

    /// Adds an item to the list below some keys.
    pub fn push(&mut self, keys: &[&str], item: Value) {
        self.set(&Path::of(keys).join(usize::MAX).0, item);
    }

    /// Adds an entry, whose key may be any value, to the map below some keys.
    pub fn add(&mut self, keys: &[&str], key: Value, value: Value) {
        match self.at_mut(&Path::of(keys)) {
            Some(Self::Map { entries, .. }) if !entries.is_empty() => entries.push((key, value)),
            _ => self.put(
                keys,
                Self::Map {
                    entries: vec![(key, value)],
                    flow: false,
                },
            ),
        }
    }

    pub fn at_mut(&mut self, path: &Path) -> Option<&mut Value> {
        path.0.iter().try_fold(self, Self::child)
    }

    /// Removes the value at a path.
    pub fn take(&mut self, path: &Path) -> Option<Value> {
        let (last, parent) = path.0.split_last()?;
        let parent = parent.iter().try_fold(self, Self::child)?;
        let position = parent.position(last)?;
        match parent {
            Self::List { items, .. } => Some(items.remove(position)),
            Self::Map { entries, .. } => Some(entries.remove(position).1),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries().get(self.position(&key.into())?).map(|(_, value)| value)
    }

    /// The text of a string, a number or a boolean.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) | Self::Literal(text) = self {
            Some(text)
        } else {
            None
        }
    }

    pub fn items(&self) -> &[Value] {
        if let Self::List { items, .. } = self {
            items
        } else {
            &[]
        }
    }

    pub fn entries(&self) -> &[(Value, Value)] {
        if let Self::Map { entries, .. } = self {
            entries
        } else {
            &[]
        }
    }

    /// Whether it is a map or a list with nothing in it.
    pub fn is_hollow(&self) -> bool {
        self.as_text().is_none() && self.items().is_empty() && self.entries().is_empty()
    }

    /// A map with its keys in an order. Those that the order lacks come last.
    pub fn ordered(mut self, order: &[&str]) -> Self {
        if let Self::Map { entries, .. } = &mut self {
            let rank = |key: &Value| order.iter().position(|&known| Some(known) == key.as_text());
            entries.sort_by_key(|(key, _)| rank(key).unwrap_or(usize::MAX));
        }
        self
    }

    /// Removes the children at some positions, given in ascending order, of the collection at a path.
    pub(super) fn remove(&mut self, parent: &[Step], positions: &[usize]) {
        let mut index = 0..;
        let mut stays = || {
            index
                .next()
                .is_some_and(|index| positions.binary_search(&index).is_err())
        };
        match parent.iter().try_fold(self, Self::child) {
            Some(Self::List { items, .. }) => items.retain(|_| stays()),
            Some(Self::Map { entries, .. }) => entries.retain(|_| stays()),
            _ => {}
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Literal(a), Self::Literal(b)) | (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List { items: a, .. }, Self::List { items: b, .. }) => a == b,
            (Self::Map { entries: a, .. }, Self::Map { entries: b, .. }) => {
                // Most entries are in the same place on both sides, which spares the search.
                let matches = |((key, value), beside): (&(Value, Value), &(Value, Value))| {
                    let twin = std::iter::once(beside).chain(b).find(|(other, _)| other == key);
                    twin.is_some_and(|(_, other)| other == value)
                };
                a.len() == b.len() && a.iter().zip(b).all(matches)
            }
            _ => false,
        }
    }
}
