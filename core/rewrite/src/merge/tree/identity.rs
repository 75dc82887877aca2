//! What an element is recognised by in another version of its map or list.

use super::{Content, Element};

/// What an element is recognised by. Several may have the same name, as the requirements of a node do.
pub struct Identity {
    /// The key of an entry. For an item, it is the first of these that exists: its text (`server`), the file that it
    /// imports, its first key (`host` in `- host: server`), or the hash of its value.
    pub name: String,
    /// For a requirement assignment, the node that it leads to.
    pub target: Option<String>,
    pub value_hash: u64,
}

impl Identity {
    pub fn of(element: &Element) -> Self {
        let value_hash = element.value_hash();
        let first_child = element.children().next();
        let imported_file = || {
            ["file", "url", "profile"]
                .into_iter()
                .find_map(|keyname| text_under(element, keyname))
        };
        let name = element
            .key_name()
            .or_else(|| scalar_text(element))
            .or_else(imported_file)
            .or_else(|| first_child?.key_name());
        Self {
            name: name.map_or_else(|| value_hash.to_string(), str::to_owned),
            target: first_child
                .and_then(|requirement| text_under(requirement, "node"))
                .map(str::to_owned),
            value_hash,
        }
    }
}

fn scalar_text<'a>(element: &'a Element) -> Option<&'a str> {
    match &element.content {
        Content::Scalar(scalar) => scalar.node.text(),
        Content::Collection(_) => None,
    }
}

fn text_under<'a>(element: &'a Element, key: &str) -> Option<&'a str> {
    scalar_text(element.children().find(|child| child.key_name() == Some(key))?)
}
