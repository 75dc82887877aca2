//! YAML data that has no place in a file. An edit writes such data, and its result is compared with it afterwards.

use crate::{Node, Path, ScalarKind, Step};

/// Owned YAML data, without spans, comments and aliases.
///
/// Two values are equal if they mean the same: the style and the order of a map's entries do not count.
#[derive(Clone, Debug)]
pub enum Value {
    /// The null value.
    Null,
    /// A number or a boolean, as it is written. It is never quoted.
    Literal(String),
    /// A string. It is quoted where it needs to be.
    Text(String),
    /// A list.
    List {
        /// The items, in order.
        items: Vec<Value>,
        /// Whether the list is to be written on one line, as `[a, b]`.
        flow: bool,
    },
    /// A map.
    Map {
        /// The keys and their values, in the order in which they are to be written.
        entries: Vec<(Value, Value)>,
        /// Whether the map is to be written on one line, as `{ a: b }`.
        flow: bool,
    },
}

/// Creating values.
impl Value {
    /// A string.
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    /// A number or a boolean.
    pub fn literal(value: impl ToString) -> Self {
        Self::Literal(value.to_string())
    }

    /// A block map whose keys are strings.
    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (Self::text(key), value));
        Self::Map {
            entries: entries.collect(),
            flow: false,
        }
    }

    /// A block list.
    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List {
            items: items.into_iter().collect(),
            flow: false,
        }
    }

    /// A list of strings on one line, such as `[web, db]`.
    pub fn list_of_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::list(names.into_iter().map(Self::text)).in_flow()
    }

    /// The data of a node, with its aliases and merge keys expanded.
    pub fn of(node: &Node) -> Self {
        Self::with_replacements(node, &|_| None)
    }

    /// The data of a node, with other values in place of some nodes inside it.
    ///
    /// `replacement` is called for each key, value and item from the outside in, and returns `None` to keep it.
    pub fn with_replacements(node: &Node, replacement: &dyn Fn(&Node) -> Option<Value>) -> Self {
        if let Some(value) = replacement(node) {
            return value;
        }

        let convert = |child: &Node| Self::with_replacements(child, replacement);
        let flow = node.is_flow();
        match (node.scalar(), node.as_list()) {
            (Some((_, ScalarKind::Null)), _) => Self::Null,
            (Some((text, ScalarKind::String)), _) => Self::text(text),
            (Some((text, _)), _) => Self::Literal(text.to_owned()),
            (None, Some(items)) => Self::List {
                items: items.iter().map(convert).collect(),
                flow,
            },
            (None, None) => {
                let entries = node
                    .entries()
                    .iter()
                    .map(|entry| (convert(&entry.key), convert(&entry.value)));
                Self::Map {
                    entries: entries.collect(),
                    flow,
                }
            }
        }
    }

    /// The data of a node, with some values and items inside it replaced or removed.
    ///
    /// `change` returns `None` to keep a node, `Some(Some(value))` to replace it, and `Some(None)` to remove it. A map
    /// or a list that loses all its children is removed too. The result is `None` if that happens to `node` itself.
    pub fn with_replacements_and_removals(
        node: &Node,
        change: &dyn Fn(&Node) -> Option<Option<Value>>,
    ) -> Option<Self> {
        if let Some(changed) = change(node) {
            return changed;
        }

        let convert = |child: &Node| Self::with_replacements_and_removals(child, change);
        let flow = node.is_flow();
        let value = match (node.items(), node.entries()) {
            ([], []) => return Some(Self::of(node)),
            (items, []) => Self::List {
                items: items.iter().filter_map(convert).collect(),
                flow,
            },
            (_, entries) => {
                let entries = entries
                    .iter()
                    .filter_map(|entry| Some((Self::of(&entry.key), convert(&entry.value)?)));
                Self::Map {
                    entries: entries.collect(),
                    flow,
                }
            }
        };
        (!value.is_null_or_empty()).then_some(value)
    }

    /// The same data, to be written on one line.
    pub fn in_flow(mut self) -> Self {
        if let Self::List { flow, .. } | Self::Map { flow, .. } = &mut self {
            *flow = true;
        }
        self
    }

    /// The same data, to be written with one line for each entry or item. Nested values keep their styles.
    pub fn in_block(mut self) -> Self {
        if let Self::List { flow, .. } | Self::Map { flow, .. } = &mut self {
            *flow = false;
        }
        self
    }

    /// The same map with its keys in the given order. Keys that `order` does not list come last.
    pub fn with_key_order(mut self, order: &[&str]) -> Self {
        if let Self::Map { entries, .. } = &mut self {
            let rank = |key: &Value| order.iter().position(|&listed| Some(listed) == key.as_text());
            entries.sort_by_key(|(key, _)| rank(key).unwrap_or(usize::MAX));
        }
        self
    }

    /// Wraps this value in new maps and lists, so that `steps` lead to it.
    pub(crate) fn nested_in(self, steps: &[Step]) -> Self {
        steps.iter().rev().fold(self, |inner, step| match step {
            Step::Key(key) => Self::map([(key.as_str(), inner)]),
            Step::Index(_) => Self::list([inner]),
        })
    }
}

/// Reading values.
impl Value {
    /// The text of a string, a number or a boolean.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Literal(text) => Some(text),
            _ => None,
        }
    }

    /// The items of a list. Any other value has none.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List { items, .. } => items,
            _ => &[],
        }
    }

    /// The entries of a map. Any other value has none.
    pub fn entries(&self) -> &[(Value, Value)] {
        match self {
            Self::Map { entries, .. } => entries,
            _ => &[],
        }
    }

    /// The value that a map has for a key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let index = self.index_of(&key.into())?;
        self.entries().get(index).map(|(_, value)| value)
    }

    /// Whether the value is null, an empty map or an empty list. An empty string does not count.
    pub fn is_null_or_empty(&self) -> bool {
        self.as_text().is_none() && self.items().is_empty() && self.entries().is_empty()
    }

    /// The index among the items or the entries that a step selects.
    fn index_of(&self, step: &Step) -> Option<usize> {
        match step {
            Step::Key(wanted) => self.entries().iter().position(|(key, _)| key.as_text() == Some(wanted)),
            Step::Index(index) => (*index < self.items().len() + self.entries().len()).then_some(*index),
        }
    }
}

/// Changing values.
impl Value {
    /// The value at a path, to be changed in place.
    pub fn at_mut(&mut self, path: &Path) -> Option<&mut Value> {
        path.0.iter().try_fold(self, Self::child_mut)
    }

    /// Puts a value at a path, and creates the maps and lists that are missing on the way. An index past the end of a
    /// list appends.
    pub fn set(&mut self, steps: &[Step], new: Value) {
        let Some((step, rest)) = steps.split_first() else {
            *self = new;
            return;
        };
        if let Some(child) = self.child_mut(step) {
            child.set(rest, new);
            return;
        }
        match (&mut *self, step) {
            (Self::Map { entries, .. }, Step::Key(key)) if !entries.is_empty() => {
                entries.push((Self::text(key), new.nested_in(rest)));
            }
            (Self::List { items, .. }, Step::Index(_)) if !items.is_empty() => items.push(new.nested_in(rest)),
            // An empty map or list is replaced too, since `{}` and `[]` say nothing about the style that is wanted.
            _ => *self = new.nested_in(steps),
        }
    }

    /// Like [`Self::set`], for a path that has only keys.
    pub fn set_at_keys(&mut self, keys: &[&str], new: Value) {
        self.set(&Path::of(keys).0, new);
    }

    /// Adds an item to the list that some keys lead to, and creates the list if it is missing.
    pub fn push(&mut self, keys: &[&str], item: Value) {
        self.set(&Path::of(keys).join(usize::MAX).0, item);
    }

    /// Adds an entry to the map that some keys lead to, and creates the map if it is missing. The new key may be any
    /// value.
    pub fn push_entry(&mut self, keys: &[&str], key: Value, value: Value) {
        match self.at_mut(&Path::of(keys)) {
            Some(Self::Map { entries, .. }) if !entries.is_empty() => entries.push((key, value)),
            _ => self.set_at_keys(
                keys,
                Self::Map {
                    entries: vec![(key, value)],
                    flow: false,
                },
            ),
        }
    }

    /// Removes the entry or the item at a path, and returns its value.
    pub fn take(&mut self, path: &Path) -> Option<Value> {
        let (last, steps_to_parent) = path.0.split_last()?;
        let parent = steps_to_parent.iter().try_fold(self, Self::child_mut)?;
        let index = parent.index_of(last)?;
        match parent {
            Self::List { items, .. } => Some(items.remove(index)),
            Self::Map { entries, .. } => Some(entries.remove(index).1),
            _ => None,
        }
    }

    /// Gives each path its new value, or removes it if that is `None`.
    pub fn apply(&mut self, changes: &[(Path, Option<Value>)]) {
        for (path, value) in changes {
            match value {
                Some(value) => self.set(&path.0, value.clone()),
                None => _ = self.take(path),
            }
        }
    }

    /// Removes some children of the collection at a path. The indices must be in ascending order.
    pub(crate) fn remove_children(&mut self, collection: &Path, indices: &[usize]) {
        match self.at_mut(collection) {
            Some(Self::List { items, .. }) => remove_indices(items, indices),
            Some(Self::Map { entries, .. }) => remove_indices(entries, indices),
            _ => {}
        }
    }

    fn child_mut(&mut self, step: &Step) -> Option<&mut Value> {
        let index = self.index_of(step)?;
        match self {
            Self::List { items, .. } => items.get_mut(index),
            Self::Map { entries, .. } => entries.get_mut(index).map(|(_, value)| value),
            _ => None,
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Literal(left), Self::Literal(right)) | (Self::Text(left), Self::Text(right)) => left == right,
            (Self::List { items: left, .. }, Self::List { items: right, .. }) => left == right,
            (Self::Map { entries: left, .. }, Self::Map { entries: right, .. }) => are_equal_maps(left, right),
            _ => false,
        }
    }
}

impl Eq for Value {}

/// Whether two maps have the same entries, in any order.
fn are_equal_maps(left: &[(Value, Value)], right: &[(Value, Value)]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    left.iter().zip(right).all(|((key, value), at_same_index)| {
        // Most keys have the same index in both maps, so trying that first avoids the search.
        let mut candidates = std::iter::once(at_same_index).chain(right);
        let counterpart = candidates.find(|(right_key, _)| right_key == key);
        counterpart.is_some_and(|(_, right_value)| right_value == value)
    })
}

fn remove_indices<T>(elements: &mut Vec<T>, sorted_indices: &[usize]) {
    let mut index = 0;
    elements.retain(|_| {
        let is_removed = sorted_indices.binary_search(&index).is_ok();
        index += 1;
        !is_removed
    });
}
