//! What shows which tools a file is written for.

use tela_yaml::Node;

use crate::grammar::VERSION;

/// A file whose dialect is to be told.
#[derive(Clone, Copy)]
pub struct Specimen<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub root: &'a Node,
}

#[derive(Debug)]
pub(super) enum Sign {
    /// The file has this name, or lies in a folder of this name.
    PathPart(&'static str),
    /// The value of a key at the root begins so.
    RootValue(&'static str, &'static str),
    /// The file's `metadata` has this key.
    Metadata(&'static str),
    /// A key of the file's `metadata` begins so.
    MetadataPrefix(&'static str),
    /// An import has this in it.
    Import(&'static str),
    /// The name of a type that the file defines, derives from or makes a template of begins so.
    TypeName(&'static str),
    /// A value is a call of this function.
    Call(&'static str),
}

impl Specimen<'_> {
    pub(super) fn version_name(&self) -> &str {
        self.root.get(VERSION).and_then(Node::text).unwrap_or_default()
    }
}

impl Sign {
    /// A search of the text comes before each walk of the tree, since it rules out nearly every file much sooner.
    pub fn is_in(&self, file: Specimen) -> bool {
        let Specimen { path, text, root } = file;
        match *self {
            Self::PathPart(name) => path.split('/').any(|part| part == name),
            Self::RootValue(key, beginning) => begins(root.get(key), beginning),
            Self::Metadata(key) => root.get("metadata").and_then(|metadata| metadata.get(key)).is_some(),
            Self::MetadataPrefix(beginning) => metadata_keys(root).any(|key| key.starts_with(beginning)),
            Self::Import(part) => root.get("imports").is_some_and(|imports| {
                has_descendant(imports, &|node| node.text().is_some_and(|text| text.contains(part)))
            }),
            Self::TypeName(beginning) => text.contains(beginning) && names_type(root, beginning),
            Self::Call(function) => {
                let is_call = |node: &Node| matches!(node.entries(), [entry] if entry.key.text() == Some(function));
                text.contains(function) && has_descendant(root, &is_call)
            }
        }
    }
}

pub(super) fn metadata_keys(root: &Node) -> impl Iterator<Item = &str> {
    root.get("metadata")
        .into_iter()
        .flat_map(Node::entries)
        .filter_map(|entry| entry.key.text())
}

fn names_type(root: &Node, beginning: &str) -> bool {
    let sections = root
        .entries()
        .iter()
        .filter(|entry| entry.key.text().is_some_and(|key| key.ends_with("_types")));
    let mut definitions = sections.flat_map(|section| section.value.entries());
    let uses_it = |node: &Node| begins(node.get("type"), beginning) || begins(node.get("derived_from"), beginning);
    definitions.any(|definition| begins(Some(&definition.key), beginning)) || has_descendant(root, &uses_it)
}

fn begins(node: Option<&Node>, beginning: &str) -> bool {
    node.and_then(Node::text)
        .is_some_and(|text| text.starts_with(beginning))
}

fn has_descendant(node: &Node, is_wanted: &impl Fn(&Node) -> bool) -> bool {
    let mut children = node
        .items()
        .iter()
        .chain(node.entries().iter().map(|entry| &entry.value));
    is_wanted(node) || children.any(|child| has_descendant(child, is_wanted))
}
