//! The signs by which the dialect of a file is recognised.

use tela_yaml::Node;

use crate::grammar::VERSION_KEYNAME;

/// A file whose dialect is to be detected.
#[derive(Clone, Copy)]
pub struct DetectionInput<'a> {
    /// The path of the file in its project.
    pub path: &'a str,
    /// The text of the file.
    pub text: &'a str,
    /// The parsed YAML of the file.
    pub root: &'a Node,
}

/// Something in a file that reveals its dialect.
#[derive(Debug)]
pub(super) enum Sign {
    /// The file has this name, or is in a folder of this name.
    PathPart(&'static str),
    /// The root has this key, and its value starts with this prefix.
    RootValue(&'static str, &'static str),
    /// The file's `metadata` has this key.
    Metadata(&'static str),
    /// A key of the file's `metadata` starts with this prefix.
    MetadataPrefix(&'static str),
    /// An import contains this text.
    Import(&'static str),
    /// The file defines, derives from or uses a type whose name starts with this prefix.
    TypeName(&'static str),
    /// A value is a call of this function.
    Call(&'static str),
}

impl DetectionInput<'_> {
    /// The value of `tosca_definitions_version`, or the empty string.
    pub(super) fn version_name(&self) -> &str {
        self.root.get(VERSION_KEYNAME).and_then(Node::text).unwrap_or_default()
    }
}

impl Sign {
    /// Whether a file shows this sign.
    ///
    /// The text is searched before the tree is walked, because that rules out nearly every file much faster.
    pub(super) fn is_in(&self, file: DetectionInput) -> bool {
        let DetectionInput { path, text, root } = file;
        match *self {
            Self::PathPart(name) => path.split('/').any(|part| part == name),
            Self::RootValue(key, prefix) => has_prefix(root.get(key), prefix),
            Self::Metadata(key) => root.get("metadata").and_then(|metadata| metadata.get(key)).is_some(),
            Self::MetadataPrefix(prefix) => metadata_keys(root).any(|key| key.starts_with(prefix)),
            Self::Import(part) => root.get("imports").is_some_and(|imports| {
                has_descendant(imports, &|node| node.text().is_some_and(|text| text.contains(part)))
            }),
            Self::TypeName(prefix) => text.contains(prefix) && names_type(root, prefix),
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

/// Whether a file defines or uses a type whose name starts with `prefix`.
fn names_type(root: &Node, prefix: &str) -> bool {
    let sections = root
        .entries()
        .iter()
        .filter(|entry| entry.key.text().is_some_and(|key| key.ends_with("_types")));
    let mut definitions = sections.flat_map(|section| section.value.entries());
    let uses_type = |node: &Node| has_prefix(node.get("type"), prefix) || has_prefix(node.get("derived_from"), prefix);
    definitions.any(|definition| has_prefix(Some(&definition.key), prefix)) || has_descendant(root, &uses_type)
}

fn has_prefix(node: Option<&Node>, prefix: &str) -> bool {
    node.and_then(Node::text).is_some_and(|text| text.starts_with(prefix))
}

/// Whether `node` itself or any value nested in it is wanted.
fn has_descendant(node: &Node, is_wanted: &impl Fn(&Node) -> bool) -> bool {
    let mut children = node
        .items()
        .iter()
        .chain(node.entries().iter().map(|entry| &entry.value));
    is_wanted(node) || children.any(|child| has_descendant(child, is_wanted))
}
