//! A file as a tree that keeps all of its text: each entry and item has its comments and its layout.
//!
//! ```yaml
//! # The main server.          <- lines_above
//! server: &vm  # Pinned.      <- key, anchor_and_tag, first_line_comment
//!   type: Compute             <- content: a collection with one child
//!   # size: large             <- lines_below
//! ```
//!
//! A scalar in short notation is stored as the map that it abbreviates. So `host: server` and `host: { node: server }`
//! compare as equal.
//!
//! [`reader`] builds the tree, and [`printer`] writes it as text again. [`grammar`] says what TOSCA expects at each
//! element, and [`identity`] what an element is recognised by in another version.

mod grammar;
mod identity;
mod printer;
mod reader;

use std::hash::{DefaultHasher, Hash, Hasher};

use tela_yaml::{Node, ScalarKind};

use self::grammar::GrammarContext;
pub(super) use self::identity::Identity;
pub(super) use self::reader::read;
use super::lines::resolve_conflicts;
use super::versions::{Side, Sides};

/// An entry of a map, an item of a list, or the whole file. Its texts borrow from the file, for the lifetime `'t`.
#[derive(Clone, Debug)]
pub(super) struct Element<'t> {
    pub grammar: GrammarContext,
    pub lines_above: Vec<TriviaLine<'t>>,
    /// `None` for an item, and for the file.
    pub key: Option<Key<'t>>,
    /// The spaces after its colon or its dash.
    pub gap: &'t str,
    /// The anchor and the tag of its value, such as `&vm`.
    pub anchor_and_tag: &'t str,
    /// Set if its value is a scalar or in brackets, and starts on a later line than its key.
    pub break_before_value: Option<BreakBeforeValue<'t>>,
    pub content: Content<'t>,
    /// The end of its first line: spaces, and perhaps a comment.
    pub first_line_comment: &'t str,
    /// The end of its last line, if its value is a scalar or in brackets, and has several lines.
    pub last_line_comment: &'t str,
    /// The comments after it that are indented as part of it.
    pub lines_below: Vec<TriviaLine<'t>>,
    /// Its text from its key or its dash to the end of its value, as long as nothing in that has changed.
    pub original_text: Option<IndentedText<'t>>,
    /// Whether it was read between brackets, in what YAML calls flow style.
    pub in_flow: bool,
}

/// A line that is blank, or has only a comment.
#[derive(Clone, Copy, Debug)]
pub(super) struct TriviaLine<'t> {
    /// The indent, relative to the column of the element that the line belongs to.
    pub indent: isize,
    pub text: &'t str,
}

/// The key of an entry.
#[derive(Clone, Debug)]
pub(super) struct Key<'t> {
    pub name: String,
    /// The key with any quotes. It is `None` for the keyname that a short notation leaves out.
    pub written: Option<&'t str>,
}

/// What lies between the line of a key and a value that starts on a later line.
#[derive(Clone, Debug)]
pub(super) struct BreakBeforeValue<'t> {
    lines: Vec<TriviaLine<'t>>,
    /// The indent of the value, relative to the key.
    indent: usize,
}

/// Text whose lines after the first are indented for an element at `column`.
#[derive(Clone, Copy, Debug)]
pub(super) struct IndentedText<'t> {
    text: &'t str,
    column: usize,
}

/// The value of an element.
#[derive(Clone, Debug)]
pub(super) enum Content<'t> {
    Scalar(Scalar<'t>),
    Collection(Collection<'t>),
}

/// A scalar or an alias.
#[derive(Clone, Debug)]
pub(super) struct Scalar<'t> {
    node: Node,
    /// The `|` or `>` of a block scalar, with its indicators. It is empty for any other scalar.
    header: &'t str,
    /// The text after the header. For a block scalar, it starts with a line break.
    body: IndentedText<'t>,
    /// Whether it was read between brackets.
    in_flow: bool,
}

/// A map or a list.
#[derive(Clone, Debug)]
pub(super) struct Collection<'t> {
    pub is_list: bool,
    pub layout: Layout,
    /// Whether it was written as a lone scalar. It is printed so for as long as that scalar says all of it.
    pub is_short_notation: bool,
    pub contents: Vec<ElementOrConflict<'t>>,
}

/// How a collection is written. Each indent is relative to the column of the element whose value the collection is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// One element below the other, without brackets.
    Block { indent: usize },
    /// A block that starts on the line of a dash, as in `- host: server`.
    BlockAfterDash,
    /// Between brackets on one line. `{ a: 1 }` is padded, and `{a: 1}` is not.
    FlowOnOneLine { is_padded: bool },
    /// Between brackets, with a line for each element.
    FlowOnLines { indent: usize },
    /// One entry without braces in a list between brackets, as in `[host: server]`.
    FlowPair,
}

/// What stands at one position of a collection. Only a merged tree has conflicts.
#[derive(Clone, Debug)]
pub(super) enum ElementOrConflict<'t> {
    Element(Box<Element<'t>>),
    /// What each side has at this position.
    Conflict(Sides<Vec<Element<'t>>>),
}

impl<'t> From<Element<'t>> for ElementOrConflict<'t> {
    fn from(element: Element<'t>) -> Self {
        Self::Element(Box::new(element))
    }
}

impl TriviaLine<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

impl Layout {
    pub fn is_block(self) -> bool {
        matches!(self, Self::Block { .. } | Self::BlockAfterDash)
    }

    pub fn is_on_one_line(self) -> bool {
        matches!(self, Self::FlowOnOneLine { .. } | Self::FlowPair)
    }
}

impl<'t> ElementOrConflict<'t> {
    /// A conflict in which each side has at most one element.
    pub fn conflict_between(sides: Sides<Option<Element<'t>>>) -> Self {
        Self::Conflict(sides.map(|element| element.into_iter().collect()))
    }

    pub fn as_element(&self) -> Option<&Element<'t>> {
        match self {
            Self::Element(element) => Some(element),
            Self::Conflict(_) => None,
        }
    }

    /// The element, or the elements on both sides of the conflict.
    pub fn elements_mut(&mut self) -> Vec<&mut Element<'t>> {
        match self {
            Self::Element(element) => vec![element],
            Self::Conflict(sides) => sides.ours.iter_mut().chain(&mut sides.theirs).collect(),
        }
    }
}

impl<'t> Element<'t> {
    pub fn key_name(&self) -> Option<&str> {
        self.key.as_ref().map(|key| key.name.as_str())
    }

    pub fn collection(&self) -> Option<&Collection<'t>> {
        match &self.content {
            Content::Collection(collection) => Some(collection),
            Content::Scalar(_) => None,
        }
    }

    /// The elements and conflicts in its value. A scalar has none.
    pub fn contents(&self) -> &[ElementOrConflict<'t>] {
        self.collection().map_or(&[], |collection| &collection.contents)
    }

    /// The elements in its value, without those in conflicts.
    pub fn children(&self) -> impl Iterator<Item = &Element<'t>> {
        self.contents().iter().filter_map(ElementOrConflict::as_element)
    }

    /// Whether its value is null, or a map or a list with nothing in it.
    pub fn is_empty(&self) -> bool {
        match &self.content {
            Content::Scalar(scalar) => scalar.node.is_null() && !scalar.node.is_alias(),
            Content::Collection(collection) => collection.contents.is_empty(),
        }
    }

    /// Whether it says nothing at all, as `requirements: []` does.
    pub fn is_empty_container(&self) -> bool {
        self.grammar.is_container() && self.is_empty()
    }

    /// Whether its value is a function call, such as `{ get_input: port }`.
    pub fn is_call(&self) -> bool {
        self.children().any(|child| child.grammar.is_arguments())
    }

    /// Whether there is a conflict in it, at any depth.
    pub fn has_conflict(&self) -> bool {
        self.contents()
            .iter()
            .any(|child| child.as_element().is_none_or(Self::has_conflict))
    }

    /// The element with each conflict in it resolved in favour of one side.
    pub fn resolve_conflicts(mut self, side: Side) -> Self {
        if let Content::Collection(collection) = &mut self.content {
            for child in std::mem::take(&mut collection.contents) {
                match child {
                    ElementOrConflict::Element(element) => {
                        collection.contents.push(element.resolve_conflicts(side).into())
                    }
                    ElementOrConflict::Conflict(mut sides) => {
                        collection
                            .contents
                            .extend(sides[side].drain(..).map(ElementOrConflict::from));
                    }
                }
            }
        }
        self
    }

    /// A copy with nothing in its map or list.
    pub fn without_children(&self) -> Self {
        let mut copy = Self {
            original_text: None,
            ..self.clone()
        };
        if let Content::Collection(collection) = &mut copy.content {
            collection.contents.clear();
        }
        copy
    }

    /// Its comments, followed by those of all its descendants.
    pub fn comments(&self) -> Vec<&'t str> {
        let lines_before_value = self.break_before_value.iter().flat_map(|line_break| &line_break.lines);
        let lines = self
            .lines_above
            .iter()
            .chain(lines_before_value)
            .chain(&self.lines_below);
        lines
            .map(|line| line.text)
            .chain([self.first_line_comment, self.last_line_comment])
            .map(str::trim)
            .filter(|text| !text.is_empty())
            .chain(self.children().flat_map(Self::comments))
            .collect()
    }

    /// A hash of what its value says. Layout, comments, quoting, notation and the order of a map do not count.
    ///
    /// An alias counts by its name, so that a change to the anchored value is a change in one place only.
    pub fn value_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        match &self.content {
            _ if self.is_empty_container() => {}
            Content::Scalar(Scalar { node, body, .. }) if node.is_alias() => ('*', body.text).hash(&mut hasher),
            Content::Scalar(Scalar { node, .. }) => (node.text(), node.is(ScalarKind::String)).hash(&mut hasher),
            Content::Collection(collection) => {
                let mut children: Vec<(Option<&str>, u64)> = self
                    .children()
                    .filter(|child| !child.is_empty_container())
                    .map(|child| (child.key_name(), child.hash_with_anchor()))
                    .collect();
                if !collection.is_list {
                    children.sort_unstable();
                }
                (collection.is_list, children).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// Like [`Self::value_hash`], but its own anchor and tag count too.
    pub fn hash_with_anchor(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.anchor_and_tag, self.value_hash()).hash(&mut hasher);
        hasher.finish()
    }
}

/// Prints the tree of a file. Returns `None` unless the text reads back as that tree, for each side of its conflicts.
pub(super) fn print_verified(file: &Element) -> Option<String> {
    let text = printer::print(file);
    let sides = if file.has_conflict() {
        &Side::BOTH[..]
    } else {
        &[Side::Ours]
    };
    let reads_back = |&side: &Side| {
        let intended_hash = file.clone().resolve_conflicts(side).value_hash();
        read(resolve_conflicts(&text, side).text()).is_some_and(|reread| reread.value_hash() == intended_hash)
    };
    sides.iter().all(reads_back).then_some(text)
}
