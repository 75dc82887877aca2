//! Maps and lists of things that have names.

use tela_yaml::{Entry, Name, Node};

use super::reader::{Fields, Reader};
use crate::diagnostic::{Diagnostic, Rule};
use crate::dialect::Habit;

/// An item of a list of named things.
pub(super) struct ListedThing {
    pub name: Name,
    pub body: Node,
    /// The word after the name, where the body's keynames stand beside the name and not below it.
    pub beside_name: Option<Name>,
}

impl Reader {
    /// Reads each entry of a map of named things.
    pub fn each<'a, T>(
        &mut self,
        entries: impl IntoIterator<Item = &'a Entry>,
        mut read: impl FnMut(&mut Self, Name, &'a Node) -> T,
    ) -> Vec<T> {
        let mut all = Vec::new();
        for entry in entries {
            if let Some(name) = self.name_of(entry) {
                all.push(read(self, name, &entry.value));
            }
        }
        all
    }

    fn name_of(&mut self, entry: &Entry) -> Option<Name> {
        let name = entry.key.name().filter(|name| !name.is_empty());
        if name.is_none() {
            self.wrong_shape(&entry.key, "a name", "a word");
        }
        name.filter(|_| !self.is_merge_directive(entry))
    }

    /// The entries of a list of named things, which may be written as a map instead.
    pub fn listed_entries<'a>(&mut self, fields: &Fields<'a>, keyname: &str, noun: &str) -> Vec<&'a Entry> {
        let listed = self.named_items(fields.items(keyname), noun);
        listed
            .into_iter()
            .map(|(_, entry)| entry)
            .chain(fields.entries(keyname))
            .collect()
    }

    /// Like [`Self::listed_entries`], with the items that a dialect writes in its own way.
    pub fn listed_or_mapped_things(&mut self, fields: &Fields, keyname: &str, noun: &str) -> Vec<ListedThing> {
        let mut things = self.listed_things(fields.items(keyname), noun);
        things.extend(self.each(fields.entries(keyname), |_, name, body| ListedThing::plain(name, body)));
        things
    }

    pub fn listed_things(&mut self, items: &[Node], noun: &str) -> Vec<ListedThing> {
        let mut things = Vec::new();
        for item in items {
            match item.entries() {
                [first, second, ..]
                    if first.value.scalar().is_some() && self.dialect.has(Habit::KeynamesBesideName) =>
                {
                    if !self.declares_dialect {
                        self.loose(
                            second.key.span(),
                            format!("the keynames of {noun} belong below its name"),
                        );
                    }
                    let (body, beside_name) = (item.without_first_entry(), first.value.name());
                    things.extend(self.name_of(first).map(|name| ListedThing {
                        name,
                        body,
                        beside_name,
                    }));
                }
                _ => {
                    let entries = self
                        .named_items(std::slice::from_ref(item), noun)
                        .into_iter()
                        .map(|(_, entry)| entry);
                    things.extend(self.each(entries, |_, name, body| ListedThing::plain(name, body)));
                }
            }
        }
        things
    }

    /// The items of a list in which each is a map of one entry, with that entry.
    pub fn named_items<'a>(&mut self, items: &'a [Node], noun: &str) -> Vec<(&'a Node, &'a Entry)> {
        let mut named = Vec::new();
        for item in items {
            match item.entries() {
                [] => self.wrong_shape(item, noun, "a name with a colon and a value"),
                [entry] => named.push((item, entry)),
                [_, extra, ..] => {
                    let message = format!("{noun} has one name, but this is a second");
                    let diagnostic = Diagnostic::error(Rule::WrongShape, extra.key.span(), message);
                    self.report(diagnostic.help("indent it further, or start a new item with a dash"));
                }
            }
        }
        named
    }
}

impl ListedThing {
    fn plain(name: Name, body: &Node) -> Self {
        Self {
            name,
            body: body.clone(),
            beside_name: None,
        }
    }
}
