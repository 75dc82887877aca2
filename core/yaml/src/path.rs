//! Addresses in a tree, which stay valid when the text around them changes.

use serde::{Deserialize, Serialize};
use tela_text::Span;

use crate::Node;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Step {
    Key(String),
    /// An item of a list, or an entry of a map whose key is not a scalar.
    Index(usize),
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

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Path(pub Vec<Step>);

impl Path {
    pub fn of(keys: &[&str]) -> Self {
        Self(keys.iter().copied().map(Step::from).collect())
    }

    pub fn then(&self, rest: &Path) -> Self {
        Self([self.0.as_slice(), &rest.0].concat())
    }

    pub fn join(&self, step: impl Into<Step>) -> Self {
        let mut path = self.clone();
        path.0.push(step.into());
        path
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0.iter().take(length).cloned().collect())
    }
}

impl Node {
    /// The position of a step among the items or the effective entries.
    pub(super) fn position(&self, step: &Step) -> Option<usize> {
        match step {
            Step::Key(key) => self.entries().iter().position(|entry| entry.key.text() == Some(key)),
            Step::Index(index) => (*index < self.items().len() + self.entries().len()).then_some(*index),
        }
    }

    pub fn step(&self, step: &Step) -> Option<&Node> {
        let index = self.position(step)?;
        self.items()
            .get(index)
            .or_else(|| self.entries().get(index).map(|entry| &entry.value))
    }

    pub fn at(&self, path: &Path) -> Option<&Node> {
        path.0.iter().try_fold(self, Node::step)
    }

    /// The key, value or item that is written at `span`.
    pub fn written_at(&self, span: Span) -> Option<&Node> {
        std::iter::successors(Some(self), |node| node.written_child_around(span)).find(|node| node.span() == span)
    }

    /// The path of the value or item that is written at `span`, or whose key is.
    pub fn path_to(&self, mut span: Span) -> Option<Path> {
        let mut path = Path::default();
        let mut node = self;
        while node.span() != span {
            let (step, child) = match node.as_list() {
                Some(items) => {
                    let index = items.iter().position(|item| item.span().contains(span))?;
                    (Step::Index(index), &items[index])
                }
                None => {
                    let entries = node.entries();
                    let index = entries
                        .iter()
                        .position(|entry| entry.value.span().contains(span) || entry.key.span() == span)?;
                    if entries[index].key.span() == span {
                        span = entries[index].value.span();
                    }
                    (
                        entries[index].key.text().map_or(Step::Index(index), Step::from),
                        &entries[index].value,
                    )
                }
            };
            path.0.push(step);
            node = child;
        }
        Some(path)
    }
}
