//! Places in a tree that are told by position alone, and so stay valid when keys and other scalars get new texts.

use tela_text::Span;

use crate::Node;

/// At each step, a position among the items of a list, or among the keys and values of a map as they are written.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address(Vec<usize>);

impl Address {
    pub fn contains(&self, inner: &Self) -> bool {
        inner.0.starts_with(&self.0)
    }
}

impl Node {
    /// The address of the smallest node that holds a span.
    pub fn address_of(&self, span: Span) -> Address {
        let (mut positions, mut node) = (Vec::new(), self);
        while let Some(child) = node.written_child_around(span) {
            let is_before = |other: &Node| other.span() < child.span();
            let entries = node.written_entries();
            let entry = entries.partition_point(|entry| is_before(&entry.value));
            positions.push(match entries.get(entry) {
                Some(found) => 2 * entry + usize::from(is_before(&found.key)),
                None => node.items().partition_point(is_before),
            });
            node = child;
        }
        Address(positions)
    }

    pub fn at_address(&self, address: &Address) -> Option<&Node> {
        address
            .0
            .iter()
            .try_fold(self, |node, &position| match node.written_entries().get(position / 2) {
                Some(entry) => Some(if position % 2 == 0 { &entry.key } else { &entry.value }),
                None => node.items().get(position),
            })
    }
}
