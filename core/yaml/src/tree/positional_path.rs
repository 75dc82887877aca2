//! Refers to a node by positions alone, so that the reference stays valid when keys are renamed.

use tela_text::Span;

use super::Node;

/// The way from the root to a node, as the position of the child to take at each level.
///
/// In a map, keys and values are counted together as they are written: 0 is the first key, 1 its value, 2 the second
/// key. Unlike a [`Path`](super::Path), it can therefore lead to a key.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PositionalPath(Vec<usize>);

impl PositionalPath {
    /// Whether `inner` leads to the same node as this path, or to a node inside it.
    pub fn contains(&self, inner: &Self) -> bool {
        inner.0.starts_with(&self.0)
    }
}

impl Node {
    /// The positional path of the smallest node that contains a span.
    pub fn positional_path_to(&self, span: Span) -> PositionalPath {
        let mut positions = Vec::new();
        let mut node = self;
        while let Some(child) = node.written_child_around(span) {
            positions.push(node.position_of_child(child));
            node = child;
        }
        PositionalPath(positions)
    }

    /// The node that a positional path leads to.
    pub fn at_positional_path(&self, path: &PositionalPath) -> Option<&Node> {
        path.0
            .iter()
            .try_fold(self, |node, &position| node.child_at_position(position))
    }

    fn position_of_child(&self, child: &Node) -> usize {
        let is_before_child = |sibling: &Node| sibling.span() < child.span();
        let entries = self.written_entries();
        let index = entries.partition_point(|entry| is_before_child(&entry.value));
        match entries.get(index) {
            Some(entry) if is_before_child(&entry.key) => 2 * index + 1,
            Some(_) => 2 * index,
            None => self.items().partition_point(is_before_child),
        }
    }

    fn child_at_position(&self, position: usize) -> Option<&Node> {
        match self.written_entries().get(position / 2) {
            Some(entry) if position.is_multiple_of(2) => Some(&entry.key),
            Some(entry) => Some(&entry.value),
            None => self.items().get(position),
        }
    }
}
