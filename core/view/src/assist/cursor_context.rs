//! The word at a place in a file, and what the grammar says of that place.

use tela_text::Span;
use tela_tosca::grammar::{Holds, Keyname, Version};
use tela_yaml::Node;

pub(super) struct CursorContext<'a> {
    pub word: &'a Node,
    pub is_key: bool,
    /// The map or the list that it is written in.
    pub parent: &'a Node,
    /// The keys that lead to it, without itself. None stands for an item of a list.
    keys: Vec<Option<&'a str>>,
}

impl<'a> CursorContext<'a> {
    pub fn find(root: &'a Node, place: Span) -> Option<Self> {
        let mut context = Self {
            word: root,
            is_key: false,
            parent: root,
            keys: Vec::new(),
        };
        while context.word.scalar().is_none() {
            context.parent = context.word;
            let has_it = |node: &&Node| node.span().contains(place);
            if let Some(key) = context.parent.entries().iter().map(|entry| &entry.key).find(has_it) {
                return key.text().map(|_| Self {
                    word: key,
                    is_key: true,
                    ..context
                });
            }
            let values = context
                .parent
                .entries()
                .iter()
                .map(|entry| (entry.key.text(), &entry.value));
            let (key, inner) = values
                .chain(context.parent.items().iter().map(|item| (None, item)))
                .find(|(_, child)| has_it(child))?;
            context.keys.push(key);
            context.word = inner;
        }
        Some(context)
    }

    /// What stands where it is a key, or what it is the value of.
    pub fn holds(&self) -> Holds {
        Holds::at(self.keys.iter().copied())
    }

    /// The keyname that it is written under, directly or as an item.
    pub fn under(&self, version: Version) -> Option<&'static Keyname> {
        let last = self.keys.iter().rposition(Option::is_some)?;
        let Holds::Fields(section) = Holds::at(self.keys[..last].iter().copied()) else {
            return None;
        };
        section.find(self.keys[last]?, version)
    }

    pub fn is_in_item(&self) -> bool {
        self.keys.last() == Some(&None)
    }
}
