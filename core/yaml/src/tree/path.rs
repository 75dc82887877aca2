//! Refers to a node by keys and indices, so that the reference stays valid when the text around the node changes.

use serde::{Deserialize, Serialize};
use tela_text::Span;

use super::{Entry, Node};

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Step {
    /// The value of the entry with this key.
    Key(String),
    /// An item of a list. In a map it is the value of the entry at this index, which is how a path gets past a key that
    /// is not a scalar.
    Index(usize),
}

impl Step {
    /// The step to the value of an entry, which is at `index` in its map.
    pub(crate) fn to_entry(entry: &Entry, index: usize) -> Self {
        entry.key.text().map_or(Self::Index(index), Self::from)
    }
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// The way from a node to a value inside it, such as `node_templates`, `web`, `requirements`, 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// The path that consists of some keys.
    pub fn of(keys: &[&str]) -> Self {
        Self(keys.iter().copied().map(Step::from).collect())
    }

    /// This path followed by all the steps of another.
    pub fn concat(&self, rest: &Path) -> Self {
        Self([self.0.as_slice(), &rest.0].concat())
    }

    /// This path followed by one more key or index.
    pub fn join(&self, step: impl Into<Step>) -> Self {
        let mut path = self.clone();
        path.0.push(step.into());
        path
    }

    /// The number of steps.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the path has no steps, and so leads to the node that it starts from.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The path of the first `length` steps.
    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0.iter().take(length).cloned().collect())
    }
}

impl Node {
    /// The index among the [items](Self::items) or the [entries](Self::entries) that a step selects.
    pub(crate) fn index_of(&self, step: &Step) -> Option<usize> {
        match step {
            Step::Key(key) => self.entries().iter().position(|entry| entry.key.text() == Some(key)),
            Step::Index(index) => (*index < self.child_count()).then_some(*index),
        }
    }

    /// The item or the value that one step leads to.
    pub fn child(&self, step: &Step) -> Option<&Node> {
        let index = self.index_of(step)?;
        let entry_value = || self.entries().get(index).map(|entry| &entry.value);
        self.items().get(index).or_else(entry_value)
    }

    /// The node that a path leads to from this one. The path may lead through aliases and merge keys.
    pub fn at(&self, path: &Path) -> Option<&Node> {
        path.0.iter().try_fold(self, Node::child)
    }

    /// The key, value or item that is written exactly at `span`.
    pub fn written_at(&self, span: Span) -> Option<&Node> {
        self.nodes_around(span).find(|node| node.span() == span)
    }

    /// The path to the value or item that is written exactly at `span`. The span of a key gives the path to its value.
    pub fn path_to(&self, mut span: Span) -> Option<Path> {
        let mut path = Path::default();
        let mut node = self;
        while node.span() != span {
            if let Some(items) = node.as_list() {
                let index = items.iter().position(|item| item.span().contains(span))?;
                path.0.push(Step::Index(index));
                node = &items[index];
            } else {
                let has_span = |entry: &Entry| entry.value.span().contains(span) || entry.key.span() == span;
                let index = node.entries().iter().position(has_span)?;
                let entry = &node.entries()[index];
                if entry.key.span() == span {
                    span = entry.value.span();
                }
                path.0.push(Step::to_entry(entry, index));
                node = &entry.value;
            }
        }
        Some(path)
    }
}
