//! Finds the word at a place in a file, and what the grammar says about that place.

use tela_text::Span;
use tela_tosca::grammar::{Keyname, KeynameContent, Version};
use tela_yaml::Node;

/// A YAML scalar with its position in the tree.
pub(super) struct CursorContext<'a> {
    pub word: &'a Node,
    /// Whether the word is the key of an entry, as opposed to a value or an item.
    pub is_key: bool,
    /// The map or the list that directly contains the word.
    pub parent: &'a Node,
    /// The keys that lead from the root to the word, without the word itself. An item of a list has `None` as its key.
    keys: Vec<Option<&'a str>>,
}

impl<'a> CursorContext<'a> {
    /// Returns `None` if the place is not in a scalar.
    pub fn find(root: &'a Node, place: Span) -> Option<Self> {
        let mut parent = root;
        let mut node = root;
        let mut keys = Vec::new();
        while node.scalar().is_none() {
            parent = node;
            if let Some(entry) = parent.entries().iter().find(|entry| entry.key.span().contains(place)) {
                let is_word = entry.key.text().is_some();
                return is_word.then_some(Self {
                    word: &entry.key,
                    is_key: true,
                    parent,
                    keys,
                });
            }
            let (key, child) = child_containing(parent, place)?;
            keys.push(key);
            node = child;
        }
        Some(Self {
            word: node,
            is_key: false,
            parent,
            keys,
        })
    }

    /// What the grammar expects in the word's map if the word is a key, or else in the place of the word.
    pub fn expected(&self) -> KeynameContent {
        KeynameContent::at(self.keys.iter().copied())
    }

    /// The keyname whose value is the word or its parent, or a list around those.
    pub fn enclosing_keyname(&self, version: Version) -> Option<&'static Keyname> {
        let last_key = self.keys.iter().rposition(Option::is_some)?;
        let KeynameContent::Fields(section) = KeynameContent::at(self.keys[..last_key].iter().copied()) else {
            return None;
        };
        section.find(self.keys[last_key]?, version)
    }

    /// Whether the word, or the map that it is a key of, is an item of a list.
    pub fn is_in_list_item(&self) -> bool {
        self.keys.last() == Some(&None)
    }
}

/// The value of a map, with its key, or the item of a list that contains a place.
pub(super) fn child_containing(parent: &Node, place: Span) -> Option<(Option<&str>, &Node)> {
    let values = parent.entries().iter().map(|entry| (entry.key.text(), &entry.value));
    let items = parent.items().iter().map(|item| (None, item));
    values.chain(items).find(|(_, child)| child.span().contains(place))
}
