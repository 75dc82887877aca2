//! Builds the tree from the parser's events. It corrects their spans, and enforces the limits on depth and on aliases.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Chomping, Event, ScalarStyle, StructureStyle, Tag};
use tela_text::{FileId, Span, line_end};

use super::merge_keys::effective_entries;
use super::{MAX_DEPTH, Tree, YamlError, YamlErrorKind, tags};
use crate::tree::{Content, Quoting};
use crate::{CollectionStyle, Entry, Node, ScalarKind, skip_tag_and_anchor, skip_trivia};

/// The limit on the nodes that all aliases of a file expand to. A few lines of nested aliases can expand to billions.
const MAX_ALIASED_NODES: usize = 1_000_000;

/// The number that the parser gives an anchor.
type AnchorId = usize;

/// The id that the parser reports for a node without an anchor.
const NO_ANCHOR: AnchorId = 0;

type BuildResult = Result<(), Box<YamlError>>;

/// How large a node is once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct ExpandedSize {
    nodes: usize,
    /// The levels of maps and lists. A scalar has none.
    depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CollectionKind {
    List,
    Map,
}

/// A map or a list whose end has not been reached yet.
struct OpenCollection {
    kind: CollectionKind,
    style: CollectionStyle,
    start: usize,
    anchor: AnchorId,
    /// Where its children start in [`TreeBuilder::children`].
    first_child: usize,
    size_of_children: ExpandedSize,
}

/// Receives the parser's events one by one, and assembles a [`Tree`].
pub(super) struct TreeBuilder<'a> {
    file: FileId,
    text: &'a str,
    tree: Tree,
    /// The collections that the next node is nested in, the outermost first.
    open: Vec<OpenCollection>,
    /// The children so far of each open collection: its items, or its keys and values in turn.
    children: Vec<Node>,
    anchors: HashMap<AnchorId, (Node, ExpandedSize)>,
    /// The number of nodes that the aliases so far expand to.
    aliased_nodes: usize,
    /// The end of the last token that is part of a node.
    last_end: usize,
    has_root: bool,
}

impl<'a> TreeBuilder<'a> {
    pub fn new(file: FileId, text: &'a str) -> Self {
        let root = scalar_node(Span::new(file, 0..0), "", ScalarKind::Null, Quoting::Plain);
        Self {
            file,
            text,
            tree: Tree {
                root,
                aliases: Vec::new(),
                anchored: Vec::new(),
                errors: Vec::new(),
            },
            open: Vec::new(),
            children: Vec::new(),
            anchors: HashMap::new(),
            aliased_nodes: 0,
            last_end: 0,
            has_root: false,
        }
    }

    /// The end of the last token that is part of a node.
    pub fn last_end(&self) -> usize {
        self.last_end
    }

    pub fn finish(self) -> Tree {
        self.tree
    }

    pub fn add_event(&mut self, event: Event, span: granit_parser::Span) -> BuildResult {
        let range = span.byte_range().unwrap_or(self.last_end..self.last_end);
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let range = self.scalar_range(style, &span, range);
                let node = self.scalar(&value, style, tag.as_deref(), range);
                self.tree.errors.extend(tag.and_then(|tag| tags::mismatch(&tag, &node)));
                self.add_node(node, anchor_id, ExpandedSize { nodes: 1, depth: 0 })
            }
            Event::Alias { anchor_id, .. } => self.add_alias(anchor_id, range),
            Event::SequenceStart { style, anchor_id, .. } => {
                self.open_collection(CollectionKind::List, style, anchor_id, range)
            }
            Event::MappingStart { style, anchor_id, .. } => {
                self.open_collection(CollectionKind::Map, style, anchor_id, range)
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close_collection(range),
            _ => Ok(()),
        }
    }

    /// Corrects the range of a block scalar, for which the parser leaves out the header, such as `|-`, and includes the
    /// blank lines that follow.
    fn scalar_range(&self, style: ScalarStyle, span: &granit_parser::Span, reported: Range<usize>) -> Range<usize> {
        let Some(syntax) = style.block_syntax() else {
            return reported;
        };
        let start = syntax
            .header_byte_range(span)
            .map_or(reported.start, |header| header.start);
        let written = &self.text[start..reported.end];
        let content_length = written.trim_end_matches([' ', '\t', '\r', '\n']).len();
        match syntax.chomping {
            // With `|+`, the blank lines are part of the string.
            Chomping::Keep => start..start + length_without_last_break(written).max(content_length),
            _ => start..line_end(self.text, start + content_length),
        }
    }

    fn scalar(&self, value: &str, style: ScalarStyle, tag: Option<&Tag>, range: Range<usize>) -> Node {
        let quoting = match style {
            ScalarStyle::Plain { .. } => Quoting::Plain,
            ScalarStyle::SingleQuoted { .. } => Quoting::Single,
            ScalarStyle::DoubleQuoted { .. } => Quoting::Double,
            _ => Quoting::Block,
        };
        let is_omitted = quoting == Quoting::Plain && (value.is_empty() || range.is_empty());
        let (value, range) = if is_omitted {
            let offset = self.omitted_value_offset();
            ("", offset..offset)
        } else {
            (value, range)
        };
        let kind = tags::scalar_kind(tag, value, quoting);
        scalar_node(Span::new(self.file, range), value, kind, quoting)
    }

    /// Where the missing value of `key:` or `-` belongs: just after the colon or dash. The parser puts it elsewhere.
    fn omitted_value_offset(&self) -> usize {
        let next_token = skip_trivia(self.text, self.last_end);
        match self.text.as_bytes().get(next_token) {
            Some(b':' | b'-') if !self.open.is_empty() => skip_tag_and_anchor(self.text, next_token + 1),
            _ => self.last_end,
        }
    }

    fn add_alias(&mut self, anchor: AnchorId, range: Range<usize>) -> BuildResult {
        let span = Span::new(self.file, range);
        // The parser has seen the anchor, so it is missing here only if its node is not finished.
        let Some((target, size)) = self.anchors.get(&anchor).cloned() else {
            return Err(YamlError::new(YamlErrorKind::Syntax, span, "this alias stands inside its own anchor").into());
        };

        self.aliased_nodes += size.nodes;
        if self.aliased_nodes > MAX_ALIASED_NODES {
            let message = "aliases expand past the limit of 1,000,000 nodes";
            return Err(YamlError::new(YamlErrorKind::Limit, span, message).into());
        }
        self.check_depth(size.depth, span)?;

        let alias = Node::new(span, Content::Alias(target));
        self.tree.aliases.push(alias.clone());
        self.add_node(alias, NO_ANCHOR, size)
    }

    fn open_collection(
        &mut self,
        kind: CollectionKind,
        style: StructureStyle,
        anchor: AnchorId,
        range: Range<usize>,
    ) -> BuildResult {
        self.check_depth(1, Span::new(self.file, range.clone()))?;
        let style = match style {
            StructureStyle::Block => CollectionStyle::Block,
            _ if kind == CollectionKind::Map && !self.text[range.clone()].starts_with('{') => CollectionStyle::Pair,
            _ => CollectionStyle::Flow,
        };

        let mut start = range.start;
        let is_in_map = self
            .open
            .last()
            .is_some_and(|parent| parent.kind == CollectionKind::Map);
        if style == CollectionStyle::Block && kind == CollectionKind::List && is_in_map {
            // If the dashes are in the same column as the key, the parser starts the list after its first dash.
            start = start.min(skip_trivia(self.text, self.omitted_value_offset()));
        }

        self.last_end = if style == CollectionStyle::Flow {
            start + 1
        } else {
            start
        };
        self.open.push(OpenCollection {
            kind,
            style,
            start,
            anchor,
            first_child: self.children.len(),
            size_of_children: ExpandedSize::default(),
        });
        Ok(())
    }

    fn close_collection(&mut self, range: Range<usize>) -> BuildResult {
        let Some(collection) = self.open.pop() else {
            return Ok(());
        };
        let style = collection.style;
        // Without a closing bracket, the parser ends a collection at the next token, which may be lines away.
        let end = if style == CollectionStyle::Flow {
            range.start + 1
        } else {
            self.last_end
        };

        let children = self.children.drain(collection.first_child..);
        let content = match collection.kind {
            CollectionKind::List => Content::List {
                items: children.collect(),
                style,
            },
            CollectionKind::Map => {
                let written = pair_up(children);
                let effective = effective_entries(&written, &mut self.tree.errors).map(Box::new);
                Content::Map {
                    written,
                    effective,
                    style,
                }
            }
        };
        let size = ExpandedSize {
            nodes: collection.size_of_children.nodes + 1,
            depth: collection.size_of_children.depth + 1,
        };
        let node = Node::new(Span::new(self.file, collection.start..end), content);
        self.add_node(node, collection.anchor, size)
    }

    /// Adds a finished node to the innermost open collection, or makes it the root.
    fn add_node(&mut self, node: Node, anchor: AnchorId, size: ExpandedSize) -> BuildResult {
        self.last_end = node.span().end();
        if anchor != NO_ANCHOR {
            self.tree.anchored.push(node.span());
            self.anchors.insert(anchor, (node.clone(), size));
        }

        let Some(parent) = self.open.last_mut() else {
            return self.set_root(node);
        };
        parent.size_of_children.nodes += size.nodes;
        parent.size_of_children.depth = parent.size_of_children.depth.max(size.depth);
        self.children.push(node);
        Ok(())
    }

    fn set_root(&mut self, node: Node) -> BuildResult {
        // A stray `---` makes an empty document, which is harmless.
        if node.is_null() {
            return Ok(());
        }
        if self.has_root {
            let start = node.span().start();
            let span = Span::new(self.file, start..line_end(self.text, start));
            let error = YamlError::new(YamlErrorKind::Syntax, span, "a second YAML document starts here");
            return Err(error
                .help("a TOSCA file holds one document; remove the `---` above")
                .into());
        }
        self.tree.root = node;
        self.has_root = true;
        Ok(())
    }

    fn check_depth(&self, added_depth: usize, span: Span) -> BuildResult {
        if self.open.len() + added_depth > MAX_DEPTH {
            return Err(YamlError::too_deep(span).into());
        }
        Ok(())
    }
}

fn scalar_node(span: Span, text: &str, kind: ScalarKind, quoting: Quoting) -> Node {
    Node::new(
        span,
        Content::Scalar {
            text: text.into(),
            kind,
            quoting,
        },
    )
}

/// Makes entries of keys and values that come in turn.
fn pair_up(mut keys_and_values: impl ExactSizeIterator<Item = Node>) -> Box<[Entry]> {
    let mut entries = Vec::with_capacity(keys_and_values.len() / 2);
    while let (Some(key), Some(value)) = (keys_and_values.next(), keys_and_values.next()) {
        entries.push(Entry { key, value });
    }
    entries.into_boxed_slice()
}

/// The length of a text without its last line break and the spaces after that.
fn length_without_last_break(text: &str) -> usize {
    let text = text.trim_end_matches(' ');
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text).len()
}
