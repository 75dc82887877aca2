//! Reads the maps and lists whose keys are names that the author chose, such as `node_templates` and `requirements`.

use tela_yaml::{Entry, Name, Node};

use super::Reader;
use super::fields::Fields;
use crate::diagnostic::{Diagnostic, Rule};
use crate::dialect::Quirk;

/// A definition with its name, in any of the notations that dialects allow in a list.
pub(super) struct NamedItem {
    pub name: Name,
    /// The map with the keynames of the definition.
    pub body: Node,
    /// The scalar after the name, if the keynames are at the same level as the name. It is `Container` here:
    ///
    /// ```yaml
    /// - host: Container
    ///   relationship: HostedOn
    /// ```
    pub inline_value: Option<Name>,
}

impl NamedItem {
    fn new(name: Name, body: &Node) -> Self {
        Self {
            name,
            body: body.clone(),
            inline_value: None,
        }
    }
}

impl Reader {
    /// Calls `read` with the name and the value of each entry, and collects the results.
    pub(super) fn read_each<'a, T>(
        &mut self,
        entries: impl IntoIterator<Item = &'a Entry>,
        mut read: impl FnMut(&mut Self, Name, &'a Node) -> T,
    ) -> Vec<T> {
        let mut results = Vec::new();
        for entry in entries {
            if let Some(name) = self.entry_name(entry) {
                results.push(read(self, name, &entry.value));
            }
        }
        results
    }

    /// The name and the value of each entry.
    pub(super) fn named_values(&mut self, entries: &[Entry]) -> Vec<(Name, Node)> {
        self.read_each(entries, |_, name, value| (name, value.clone()))
    }

    /// The key of an entry as a name. Returns `None` for a merge directive, and for a key that cannot be a name.
    pub(super) fn entry_name(&mut self, entry: &Entry) -> Option<Name> {
        let name = entry.key.name().filter(|name| !name.is_empty());
        if name.is_none() {
            self.report_wrong_shape(&entry.key, "a name", "a word");
        }
        name.filter(|_| !self.is_merge_directive(entry))
    }

    /// The entry of a list item such as `- host: server`. Any other item is reported, and called `noun` in the message.
    pub(super) fn single_entry<'a>(&mut self, item: &'a Node, noun: &str) -> Option<&'a Entry> {
        match item.entries() {
            [entry] => return Some(entry),
            [] => self.report_wrong_shape(item, noun, "a name with a colon and a value"),
            [_, extra, ..] => {
                let message = format!("{noun} has one name, but this is a second");
                let diagnostic = Diagnostic::error(Rule::WrongShape, extra.key.span(), message);
                self.report(diagnostic.help("indent it further, or start a new item with a dash"));
            }
        }
        None
    }

    /// Each list item that has a [single entry](Self::single_entry), with that entry.
    pub(super) fn items_with_entries<'a>(&mut self, items: &'a [Node], noun: &str) -> Vec<(&'a Node, &'a Entry)> {
        items
            .iter()
            .filter_map(|item| Some((item, self.single_entry(item, noun)?)))
            .collect()
    }

    /// The entries under a keyname that takes a list of single entries, but may be written as a map instead.
    pub(super) fn list_or_map_entries<'a>(&mut self, fields: &Fields<'a>, keyname: &str, noun: &str) -> Vec<&'a Entry> {
        let in_list = fields
            .items(keyname)
            .iter()
            .filter_map(|item| self.single_entry(item, noun));
        in_list.chain(fields.entries(keyname)).collect()
    }

    /// Like [`Self::list_or_map_entries`], but also accepts the list items of dialects.
    pub(super) fn list_or_map_items(&mut self, fields: &Fields, keyname: &str, noun: &str) -> Vec<NamedItem> {
        let mut items = self.named_items(fields.items(keyname), noun);
        items.extend(self.read_each(fields.entries(keyname), |_, name, body| NamedItem::new(name, body)));
        items
    }

    pub(super) fn named_items(&mut self, items: &[Node], noun: &str) -> Vec<NamedItem> {
        items.iter().filter_map(|item| self.named_item(item, noun)).collect()
    }

    fn named_item(&mut self, item: &Node, noun: &str) -> Option<NamedItem> {
        if let [first, second, ..] = item.entries()
            && first.value.scalar().is_some()
            && self.dialect.has(Quirk::KeynamesBesideName)
        {
            if !self.declares_dialect {
                let message = format!("the keynames of {noun} belong below its name");
                self.report_nonstandard(second.key.span(), message);
            }
            return Some(NamedItem {
                name: self.entry_name(first)?,
                body: item.without_first_entry(),
                inline_value: first.value.name(),
            });
        }
        let entry = self.single_entry(item, noun)?;
        Some(NamedItem::new(self.entry_name(entry)?, &entry.value))
    }
}
