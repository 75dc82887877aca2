//! The nodes of the tree. Readers see through aliases and merge keys; only splicing looks at what is written.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use tela_text::Span;

use crate::ScalarKind;

/// A cheap handle on a node, which keeps its subtree alive.
#[derive(Clone, Debug)]
pub struct Node(Arc<(Span, Content)>);

#[derive(Debug)]
pub(super) enum Content {
    Scalar {
        text: Box<str>,
        kind: ScalarKind,
        quoting: Quoting,
    },
    Sequence {
        items: Box<[Node]>,
        style: Style,
    },
    Mapping {
        written: Box<[Entry]>,
        effective: Option<Box<[Entry]>>,
        style: Style,
    },
    Alias(Node),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quoting {
    Plain,
    Single,
    Double,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Block,
    Flow,
    /// A map of one entry with no braces, inside a flow sequence: `[host: server]`.
    Pair,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

impl Entry {
    pub fn span(&self) -> Span {
        self.key.span().to(self.value.span())
    }

    pub(super) fn is_merge(&self) -> bool {
        self.key.text() == Some("<<") && self.key.quoting() == Some(Quoting::Plain)
    }

    /// The maps that a merge key takes entries from; any other entry has none.
    pub(super) fn merge_sources(&self) -> &[Node] {
        if self.is_merge() {
            self.value.as_list().unwrap_or(std::slice::from_ref(&self.value))
        } else {
            &[]
        }
    }
}

impl Node {
    pub(super) fn new(span: Span, content: Content) -> Self {
        Self(Arc::new((span, content)))
    }

    /// Where the node is written, without its anchor and tag. For an alias, that is the alias itself.
    pub fn span(&self) -> Span {
        self.0.0
    }

    pub(super) fn content(&self) -> &Content {
        &self.0.1
    }

    /// The node that an alias stands for, or else this node.
    pub fn target(&self) -> &Node {
        match self.content() {
            Content::Alias(target) => target,
            _ => self,
        }
    }

    pub fn is_alias(&self) -> bool {
        matches!(self.content(), Content::Alias(_))
    }

    /// How a collection is written. An alias is not a collection here.
    pub fn style(&self) -> Option<Style> {
        match self.content() {
            Content::Sequence { style, .. } | Content::Mapping { style, .. } => Some(*style),
            _ => None,
        }
    }

    /// Whether it would be written on one line if it were written again.
    pub fn is_flow(&self) -> bool {
        self.target().style() != Some(Style::Block)
    }

    pub(super) fn quoting(&self) -> Option<Quoting> {
        match self.content() {
            Content::Scalar { quoting, .. } => Some(*quoting),
            _ => None,
        }
    }

    /// Whether it is written with `|` or `>`.
    pub fn is_block_scalar(&self) -> bool {
        self.quoting() == Some(Quoting::Block)
    }

    /// The entries in the text, with merge keys and duplicates.
    pub fn written_entries(&self) -> &[Entry] {
        match self.content() {
            Content::Mapping { written, .. } => written,
            _ => &[],
        }
    }

    pub fn scalar(&self) -> Option<(&str, ScalarKind)> {
        match self.target().content() {
            Content::Scalar { text, kind, .. } => Some((text, *kind)),
            _ => None,
        }
    }

    /// The text of any scalar but null.
    pub fn text(&self) -> Option<&str> {
        self.scalar()
            .filter(|&(_, kind)| kind != ScalarKind::Null)
            .map(|(text, _)| text)
    }

    pub fn is(&self, kind: ScalarKind) -> bool {
        self.scalar().is_some_and(|(_, actual)| actual == kind)
    }

    pub fn is_null(&self) -> bool {
        self.is(ScalarKind::Null)
    }

    pub fn boolean(&self) -> Option<bool> {
        self.text()
            .filter(|_| self.is(ScalarKind::Boolean))
            .map(|text| text.eq_ignore_ascii_case("true"))
    }

    /// The value of an integer, if it fits 64 bits with a sign.
    pub fn integer(&self) -> Option<i64> {
        self.text()
            .filter(|_| self.is(ScalarKind::Integer))
            .and_then(super::scalar::integer)
    }

    /// A boolean as the readers of YAML 1.1 and the tools built on them take it: also `yes`, `off` or `'true'`.
    pub fn lax_boolean(&self) -> Option<bool> {
        match self.text()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    pub fn name(&self) -> Option<Name> {
        self.text().map(|_| Name(self.clone()))
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        match self.target().content() {
            Content::Sequence { items, .. } => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&[Entry]> {
        match self.target().content() {
            Content::Mapping { written, effective, .. } => Some(effective.as_ref().unwrap_or(written)),
            _ => None,
        }
    }

    /// The items of a list; anything else has none.
    pub fn items(&self) -> &[Node] {
        self.as_list().unwrap_or_default()
    }

    /// The entries of a map; anything else has none.
    pub fn entries(&self) -> &[Entry] {
        self.as_map().unwrap_or_default()
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key.text() == Some(key))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The keys, values and items written directly inside this node.
    pub(super) fn written_children(&self) -> impl Iterator<Item = &Node> {
        let items = if self.is_alias() { &[] } else { self.items() };
        items.iter().chain(
            self.written_entries()
                .iter()
                .flat_map(|entry| [&entry.key, &entry.value]),
        )
    }

    /// The places of the maps and lists that aliases within this node stand for.
    pub fn shared_collections(&self) -> Vec<Span> {
        let (mut pending, mut found) = (vec![self], Vec::new());
        while let Some(node) = pending.pop() {
            found.extend((node.is_alias() && node.scalar().is_none()).then(|| node.target().span()));
            pending.extend(node.written_children());
        }
        found
    }

    /// The written child whose text holds a span.
    pub(super) fn written_child_around(&self, span: Span) -> Option<&Node> {
        let ends_before = |node: &Node| node.span().end() < span.end();
        let child = match self.content() {
            Content::Sequence { items, .. } => items.get(items.partition_point(ends_before)),
            Content::Mapping { written, .. } => {
                let entry = written.get(written.partition_point(|entry| ends_before(&entry.value)))?;
                Some(if entry.value.span().contains(span) {
                    &entry.value
                } else {
                    &entry.key
                })
            }
            _ => None,
        };
        child.filter(|child| child.span().contains(span))
    }

    /// The steps to the smallest node that holds a span. Each is a key, or None in a list, with what it leads to.
    pub fn steps_around(&self, span: Span) -> Vec<(Option<&Node>, &Node)> {
        let (mut steps, mut node) = (Vec::new(), self);
        while let Some(child) = node.written_child_around(span) {
            let entries = node.written_entries();
            let entry = entries.get(entries.partition_point(|entry| entry.value.span().end() < child.span().end()));
            node = entry.map_or(child, |entry| &entry.value);
            steps.push((entry.map(|entry| &entry.key), node));
        }
        steps
    }

    /// A map of all the entries of this one but the first. It is in no tree.
    pub fn without_first_entry(&self) -> Self {
        let written = self.entries().get(1..).unwrap_or_default();
        let span = written
            .first()
            .zip(written.last())
            .map_or(self.span(), |(first, last)| first.span().to(last.span()));
        Self::new(
            span,
            Content::Mapping {
                written: written.into(),
                effective: None,
                style: Style::Block,
            },
        )
    }

    /// What the node is, for a message: "a list", "the number `3`".
    pub fn describe(&self) -> String {
        const LONGEST: usize = 40;
        match self.scalar() {
            None if self.as_list().is_some() => "a list".to_owned(),
            None => "a map".to_owned(),
            Some((_, ScalarKind::Null)) => "nothing".to_owned(),
            Some(("", _)) => "an empty string".to_owned(),
            Some((text, _)) if text.len() > LONGEST || text.contains('\n') => "a long string".to_owned(),
            Some((text, ScalarKind::Boolean)) => format!("the boolean `{text}`"),
            Some((text, ScalarKind::String)) => format!("the string `{text}`"),
            Some((text, _)) => format!("the number `{text}`"),
        }
    }
}

/// A scalar that names something. Names compare and hash by their text, wherever they stand.
#[derive(Clone, Debug)]
pub struct Name(Node);

impl Name {
    pub fn as_str(&self) -> &str {
        self.0.text().unwrap_or_default()
    }

    pub fn node(&self) -> &Node {
        &self.0
    }

    pub fn span(&self) -> Span {
        self.0.span()
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self)
    }
}
