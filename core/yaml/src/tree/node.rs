//! The nodes of the tree.
//!
//! Most methods give the meaning of a node: they follow aliases, apply merge keys and skip duplicate keys. Those with
//! `written` in their names give what is in the text, which is what an edit needs.

use std::sync::Arc;

use compact_str::CompactString;
use tela_text::Span;

use super::{ScalarKind, scalar};

/// A scalar, a list, a map or an alias, with the place where it is written.
///
/// It is a reference-counted handle: cloning it is cheap, and it keeps its subtree alive.
#[derive(Clone, Debug)]
pub struct Node(Arc<NodeData>);

#[derive(Debug)]
struct NodeData {
    span: Span,
    content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Scalar {
        /// The text without quotes, and with escape sequences decoded. Most are short enough to need no allocation.
        text: CompactString,
        kind: ScalarKind,
        quoting: Quoting,
    },
    List {
        items: Box<[Node]>,
        style: CollectionStyle,
    },
    Map {
        /// The entries in the text, including merge keys and duplicates.
        written: Box<[Entry]>,
        /// The entries with merge keys applied and duplicates dropped, if those differ from the written ones.
        /// The second box makes a node small enough for one cache line.
        effective: Option<Box<Box<[Entry]>>>,
        style: CollectionStyle,
    },
    /// An alias such as `*defaults`, with the node that has the anchor.
    Alias(Node),
}

/// How a scalar is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quoting {
    Plain,
    Single,
    Double,
    /// On the lines below a `|` or a `>`.
    Block,
}

/// How a map or a list is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectionStyle {
    /// With indentation, one entry or item to a line.
    Block,
    /// Between brackets or braces: `[a, b]` or `{ a: b }`.
    Flow,
    /// As a map of one entry without braces, inside a flow list: `[host: server]`.
    Pair,
}

/// A key and its value in a map.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The key. It is nearly always a scalar, but YAML allows any node.
    pub key: Node,
    /// The value. If nothing follows the colon, it is a null scalar with an empty span.
    pub value: Node,
}

impl Entry {
    /// The span from the start of the key to the end of the value.
    pub fn span(&self) -> Span {
        self.key.span().to(self.value.span())
    }

    /// Whether the key is the merge key `<<`.
    pub(crate) fn is_merge(&self) -> bool {
        self.key.text() == Some("<<") && self.key.quoting() == Some(Quoting::Plain)
    }

    /// The maps that a merge key takes entries from. Any other entry has none.
    pub(crate) fn merge_sources(&self) -> &[Node] {
        if self.is_merge() {
            self.value.as_list().unwrap_or(std::slice::from_ref(&self.value))
        } else {
            &[]
        }
    }
}

/// What a node means. An alias answers for the node that has its anchor.
impl Node {
    pub(crate) fn new(span: Span, content: Content) -> Self {
        Self(Arc::new(NodeData { span, content }))
    }

    pub(crate) fn content(&self) -> &Content {
        &self.0.content
    }

    /// The node that an alias refers to. Any other node returns itself.
    pub fn resolve_alias(&self) -> &Node {
        match self.content() {
            Content::Alias(target) => target,
            _ => self,
        }
    }

    /// The text and the kind of a scalar, or `None` for a map or a list.
    pub fn scalar(&self) -> Option<(&str, ScalarKind)> {
        match self.resolve_alias().content() {
            Content::Scalar { text, kind, .. } => Some((text, *kind)),
            _ => None,
        }
    }

    /// The text of any scalar other than null. Numbers and booleans give their text as it is written.
    pub fn text(&self) -> Option<&str> {
        let (text, kind) = self.scalar()?;
        (kind != ScalarKind::Null).then_some(text)
    }

    /// Whether the node is a scalar of a certain kind.
    pub fn is(&self, kind: ScalarKind) -> bool {
        self.scalar().is_some_and(|(_, actual)| actual == kind)
    }

    /// Whether the node is `null`, `~` or an omitted value.
    pub fn is_null(&self) -> bool {
        self.is(ScalarKind::Null)
    }

    /// The value of a boolean by the rules of YAML 1.2, which has only `true` and `false` without quotes.
    pub fn boolean(&self) -> Option<bool> {
        match self.scalar()? {
            (text, ScalarKind::Boolean) => Some(text.eq_ignore_ascii_case("true")),
            _ => None,
        }
    }

    /// The value of a boolean as tools that are built on YAML 1.1 read it. They also accept `yes`, `off` or `'true'`.
    pub fn lax_boolean(&self) -> Option<bool> {
        match self.text()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    /// The value of an integer, if it fits an `i64`.
    pub fn integer(&self) -> Option<i64> {
        match self.scalar()? {
            (text, ScalarKind::Integer) => scalar::parse_integer(text),
            _ => None,
        }
    }

    /// The items of a list, or `None` for any other node.
    pub fn as_list(&self) -> Option<&[Node]> {
        match self.resolve_alias().content() {
            Content::List { items, .. } => Some(items),
            _ => None,
        }
    }

    /// The entries of a map, or `None` for any other node. Merge keys are applied, and duplicate keys dropped.
    pub fn as_map(&self) -> Option<&[Entry]> {
        match self.resolve_alias().content() {
            Content::Map { written, effective, .. } => Some(effective.as_deref().unwrap_or(written)),
            _ => None,
        }
    }

    /// Like [`Self::as_list`], but any other node counts as an empty list.
    pub fn items(&self) -> &[Node] {
        self.as_list().unwrap_or_default()
    }

    /// Like [`Self::as_map`], but any other node counts as an empty map.
    pub fn entries(&self) -> &[Entry] {
        self.as_map().unwrap_or_default()
    }

    /// The number of items or entries.
    pub(crate) fn child_count(&self) -> usize {
        self.items().len() + self.entries().len()
    }

    /// The entry of a map that has a certain key. The search is linear.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key.text() == Some(key))
    }

    /// The value that a map has for a key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// A new map with all the entries of this one except the first. The new map is not part of any tree.
    pub fn without_first_entry(&self) -> Self {
        let rest = self.entries().get(1..).unwrap_or_default();
        let span = match (rest.first(), rest.last()) {
            (Some(first), Some(last)) => first.span().to(last.span()),
            _ => self.span(),
        };
        Self::new(
            span,
            Content::Map {
                written: rest.into(),
                effective: None,
                style: CollectionStyle::Block,
            },
        )
    }

    /// Describes the node for a message, as in "a list" or "the number `3`".
    pub fn describe(&self) -> String {
        const MAX_QUOTED_BYTES: usize = 40;
        match self.scalar() {
            None if self.as_list().is_some() => "a list".to_owned(),
            None => "a map".to_owned(),
            Some((_, ScalarKind::Null)) => "nothing".to_owned(),
            Some(("", _)) => "an empty string".to_owned(),
            Some((text, _)) if text.len() > MAX_QUOTED_BYTES || text.contains('\n') => "a long string".to_owned(),
            Some((text, ScalarKind::Boolean)) => format!("the boolean `{text}`"),
            Some((text, ScalarKind::String)) => format!("the string `{text}`"),
            Some((text, _)) => format!("the number `{text}`"),
        }
    }
}

/// How and where a node is written. An alias is a leaf here.
impl Node {
    /// Where the node is written, without its anchor and tag. For an alias, that is the alias itself.
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// Whether the node is written as an alias, such as `*defaults`.
    pub fn is_alias(&self) -> bool {
        matches!(self.content(), Content::Alias(_))
    }

    /// How a map or a list is written. A scalar or an alias gives `None`.
    pub fn style(&self) -> Option<CollectionStyle> {
        match self.content() {
            Content::List { style, .. } | Content::Map { style, .. } => Some(*style),
            _ => None,
        }
    }

    /// Whether the node's data would go on one line if it were written again. That is so for everything except a block
    /// map, a block list, and an alias of either.
    pub fn is_flow(&self) -> bool {
        self.resolve_alias().style() != Some(CollectionStyle::Block)
    }

    /// Whether the node is a scalar that is written without quotes, and not as a block.
    pub fn is_plain(&self) -> bool {
        self.quoting() == Some(Quoting::Plain)
    }

    pub(crate) fn quoting(&self) -> Option<Quoting> {
        match self.content() {
            Content::Scalar { quoting, .. } => Some(*quoting),
            _ => None,
        }
    }

    /// Whether the node is a scalar that is written with `|` or `>`.
    pub fn is_block_scalar(&self) -> bool {
        self.quoting() == Some(Quoting::Block)
    }

    /// The entries of a map as they are in the text, including merge keys and duplicates.
    pub fn written_entries(&self) -> &[Entry] {
        match self.content() {
            Content::Map { written, .. } => written,
            _ => &[],
        }
    }

    /// The entry of this map in which `value` is written.
    pub(crate) fn written_entry_of(&self, value: &Node) -> Option<&Entry> {
        self.written_entries()
            .iter()
            .find(|entry| entry.value.span() == value.span())
    }

    /// The keys, values and items that are written directly inside this node.
    pub(crate) fn written_children(&self) -> impl Iterator<Item = &Node> {
        let items = if self.is_alias() { &[] } else { self.items() };
        let keys_and_values = self
            .written_entries()
            .iter()
            .flat_map(|entry| [&entry.key, &entry.value]);
        items.iter().chain(keys_and_values)
    }

    pub(crate) fn has_written_children(&self) -> bool {
        self.written_children().next().is_some()
    }

    /// Whether this map has one of its values only through a merge key, so that the value is written in another map.
    pub(crate) fn has_merged(&self, value: &Node) -> bool {
        if self.as_map().is_none() {
            return false;
        }
        let written = self.resolve_alias().written_child_around(value.span());
        written.is_none_or(|child| child.span() != value.span())
    }

    /// The spans of the maps and lists that the aliases inside this node refer to.
    pub fn aliased_collections(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            if node.is_alias() && node.scalar().is_none() {
                spans.push(node.resolve_alias().span());
            }
            pending.extend(node.written_children());
        }
        spans
    }

    /// The key, value or item that is written directly inside this node and contains a span. It is a binary search.
    pub(crate) fn written_child_around(&self, span: Span) -> Option<&Node> {
        let ends_too_early = |node: &Node| node.span().end() < span.end();
        let child = match self.content() {
            Content::List { items, .. } => items.get(items.partition_point(ends_too_early))?,
            Content::Map { written, .. } => {
                let entry = written.get(written.partition_point(|entry| ends_too_early(&entry.value)))?;
                if entry.value.span().contains(span) {
                    &entry.value
                } else {
                    &entry.key
                }
            }
            _ => return None,
        };
        child.span().contains(span).then_some(child)
    }

    /// This node, followed by each smaller node inside it that contains a span.
    pub(crate) fn nodes_around(&self, span: Span) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(self), move |node| node.written_child_around(span))
    }

    /// The steps from this node down to the smallest one that contains a span.
    ///
    /// Each step is a key with its value, or `None` with an item of a list. A span in a key leads to that key's value.
    pub fn steps_around(&self, span: Span) -> Vec<(Option<&Node>, &Node)> {
        let mut steps = Vec::new();
        let mut node = self;
        while let Some(child) = node.written_child_around(span) {
            let entries = node.written_entries();
            let entry = entries.get(entries.partition_point(|entry| entry.value.span().end() < child.span().end()));
            node = entry.map_or(child, |entry| &entry.value);
            steps.push((entry.map(|entry| &entry.key), node));
        }
        steps
    }
}
