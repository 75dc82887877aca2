//! Builds the tree from the parser's events, correcting their spans and enforcing the limits.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::ops::Range;

use granit_parser::{Chomping, ErrorKind, Event, Parser, ScalarStyle, ScanError, StructureStyle, Tag};
use tela_text::{FileId, Source, Span, line_end, line_start};

use crate::node::{Content, Quoting, Style};
use crate::{Entry, Node, ScalarKind, Value, YamlError, YamlErrorKind, tags};

pub(super) const MOST_LEVELS: usize = 128;
const MOST_ALIASED_NODES: usize = 1_000_000;

/// A well-formed file.
#[derive(Clone, Debug)]
pub struct Tree {
    /// A null node if the file is empty.
    pub root: Node,
    pub aliases: Vec<Node>,
    /// The nodes that have an anchor.
    pub anchored: Vec<Span>,
    /// Faults that leave the structure readable, such as duplicate keys.
    pub errors: Vec<YamlError>,
}

pub fn parse(file: FileId, text: &str) -> Result<Tree, Box<YamlError>> {
    let root = scalar(Span::new(file, 0..0), "", ScalarKind::Null, Quoting::Plain);
    let tree = Tree {
        root,
        aliases: Vec::new(),
        anchored: Vec::new(),
        errors: Vec::new(),
    };
    let mut builder = Builder {
        file,
        text,
        tree,
        open: Vec::new(),
        anchors: HashMap::new(),
        aliased: 0,
        last_end: 0,
        done: false,
    };
    if text.len() > Source::LIMIT {
        return Err(builder.limit(0..0, "the file is over the limit of 32 MB"));
    }
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| builder.syntax_error(&error))?;
        builder.event(event, span)?;
    }
    Ok(builder.tree)
}

/// How much a node holds once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct Bulk {
    nodes: usize,
    levels: usize,
}

/// A collection whose end has not come yet.
struct Open {
    start: usize,
    is_mapping: bool,
    style: Style,
    anchor: usize,
    children: Vec<Node>,
    inside: Bulk,
}

struct Builder<'a> {
    file: FileId,
    text: &'a str,
    tree: Tree,
    open: Vec<Open>,
    anchors: HashMap<usize, (Node, Bulk)>,
    aliased: usize,
    /// The end of the last token that is part of a node.
    last_end: usize,
    done: bool,
}

type Built = Result<(), Box<YamlError>>;

impl Builder<'_> {
    fn event(&mut self, event: Event, span: granit_parser::Span) -> Built {
        let range = span.byte_range().unwrap_or(self.last_end..self.last_end);
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let node = self.scalar(&value, style, tag.as_deref(), span, range);
                self.tree.errors.extend(tag.and_then(|tag| tags::mismatch(&tag, &node)));
                self.add(node, anchor_id, Bulk { nodes: 1, levels: 0 })
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, range),
            Event::SequenceStart { style, anchor_id, .. } => self.start(false, style, anchor_id, range),
            Event::MappingStart { style, anchor_id, .. } => self.start(true, style, anchor_id, range),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(range),
            _ => Ok(()),
        }
    }

    fn scalar(
        &self,
        value: &str,
        style: ScalarStyle,
        tag: Option<&Tag>,
        span: granit_parser::Span,
        mut range: Range<usize>,
    ) -> Node {
        let quoting = match style {
            ScalarStyle::Plain { .. } => Quoting::Plain,
            ScalarStyle::SingleQuoted { .. } => Quoting::Single,
            ScalarStyle::DoubleQuoted { .. } => Quoting::Double,
            _ => Quoting::Block,
        };
        if let Some(syntax) = style.block_syntax() {
            // The parser leaves out the header, and runs on over the blank lines that follow.
            range.start = syntax
                .header_byte_range(&span)
                .map_or(range.start, |header| header.start);
            let content = &self.text[range.clone()];
            let kept = content.trim_end_matches([' ', '\t', '\r', '\n']).len();
            range.end = match syntax.chomping {
                Chomping::Keep => range.start + before_last_break(content).max(kept),
                _ => line_end(self.text, range.start + kept),
            };
        }
        let is_empty = quoting == Quoting::Plain && (value.is_empty() || range.is_empty());
        if is_empty {
            let at = self.empty_value_offset();
            range = at..at;
        }
        let value = if is_empty { "" } else { value };
        let kind = tags::kind(tag, value, quoting);
        scalar(Span::new(self.file, range), value, kind, quoting)
    }

    /// An empty value belongs just after its colon or dash; the parser puts it elsewhere.
    fn empty_value_offset(&self) -> usize {
        let at = skip_trivia(self.text, self.last_end);
        match self.text.as_bytes().get(at) {
            Some(b':' | b'-') if !self.open.is_empty() => skip_properties(self.text, at + 1),
            _ => self.last_end,
        }
    }

    fn alias(&mut self, anchor: usize, range: Range<usize>) -> Built {
        let span = Span::new(self.file, range.clone());
        let Some((target, bulk)) = self.anchors.get(&anchor).cloned() else {
            return Err(YamlError::new(YamlErrorKind::Syntax, span, "this alias stands inside its own anchor").into());
        };
        self.aliased += bulk.nodes;
        if self.aliased > MOST_ALIASED_NODES {
            return Err(self.limit(range, "aliases expand past the limit of 1,000,000 nodes"));
        }
        self.check_depth(bulk.levels, &range)?;
        let alias = Node::new(span, Content::Alias(target));
        self.tree.aliases.push(alias.clone());
        self.add(alias, 0, bulk)
    }

    fn start(&mut self, is_mapping: bool, style: StructureStyle, anchor: usize, range: Range<usize>) -> Built {
        self.check_depth(1, &range)?;
        let style = match style {
            StructureStyle::Block => Style::Block,
            _ if is_mapping && !self.text[range.clone()].starts_with('{') => Style::Pair,
            _ => Style::Flow,
        };
        let mut start = range.start;
        let parent_is_mapping = self.open.last().is_some_and(|parent| parent.is_mapping);
        if style == Style::Block && !is_mapping && parent_is_mapping {
            // A sequence level with its key is reported from after its first dash.
            start = start.min(skip_trivia(self.text, self.empty_value_offset()));
        }
        self.last_end = if style == Style::Flow { start + 1 } else { start };
        self.open.push(Open {
            start,
            is_mapping,
            style,
            anchor,
            children: Vec::new(),
            inside: Bulk::default(),
        });
        Ok(())
    }

    fn end(&mut self, range: Range<usize>) -> Built {
        let Some(Open {
            start,
            is_mapping,
            style,
            anchor,
            children,
            inside,
        }) = self.open.pop()
        else {
            return Ok(());
        };
        // A collection without a closing bracket is reported as ending at the next token.
        let end = if style == Style::Flow {
            range.start + 1
        } else {
            self.last_end
        };
        let content = if is_mapping {
            let mut written = Vec::with_capacity(children.len() / 2);
            let mut children = children.into_iter();
            written.extend(std::iter::from_fn(|| {
                Some(Entry {
                    key: children.next()?,
                    value: children.next()?,
                })
            }));
            let written = written.into_boxed_slice();
            Content::Mapping {
                effective: self.effective_entries(&written),
                written,
                style,
            }
        } else {
            Content::Sequence {
                items: children.into(),
                style,
            }
        };
        let bulk = Bulk {
            nodes: inside.nodes + 1,
            levels: inside.levels + 1,
        };
        self.add(Node::new(Span::new(self.file, start..end), content), anchor, bulk)
    }

    /// The entries with merge keys applied and duplicates dropped, if that differs from what is written.
    fn effective_entries(&mut self, written: &[Entry]) -> Option<Box<[Entry]>> {
        let is_odd = |(index, entry): (usize, &Entry)| {
            entry.is_merge()
                || written[..index]
                    .iter()
                    .any(|other| other.key.text() == entry.key.text())
        };
        if written.len() <= 8 && !written.iter().enumerate().any(is_odd) {
            return None;
        }
        let mut seen: HashMap<(Cow<str>, bool), Span> = HashMap::with_capacity(written.len());
        let mut kept: Vec<&Entry> = Vec::with_capacity(written.len());
        for entry in written.iter().filter(|entry| !entry.is_merge()) {
            match seen.entry(identity(&entry.key)) {
                Occupied(first) => {
                    let message = format!("the key `{}` appears twice in this map", first.key().0);
                    let yaml_error = YamlError::new(YamlErrorKind::DuplicateKey, entry.key.span(), message);
                    self.tree
                        .errors
                        .push(yaml_error.related(*first.get(), "it first appears here"));
                    continue;
                }
                Vacant(slot) => drop(slot.insert(entry.key.span())),
            }
            kept.push(entry);
        }
        if kept.len() == written.len() {
            return None;
        }
        for source in written.iter().flat_map(Entry::merge_sources) {
            if source.as_map().is_none() {
                let message = format!("`<<` merges maps, but this is {}", source.describe());
                self.tree.errors.push(YamlError::new(
                    YamlErrorKind::InvalidMergeSource,
                    source.span(),
                    message,
                ));
            }
            kept.extend(
                source
                    .entries()
                    .iter()
                    .filter(|entry| seen.insert(identity(&entry.key), entry.key.span()).is_none()),
            );
        }
        Some(kept.into_iter().cloned().collect())
    }

    fn add(&mut self, node: Node, anchor: usize, bulk: Bulk) -> Built {
        self.last_end = node.span().end();
        if anchor != 0 {
            self.tree.anchored.push(node.span());
            self.anchors.insert(anchor, (node.clone(), bulk));
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.inside = Bulk {
                    nodes: parent.inside.nodes + bulk.nodes,
                    levels: parent.inside.levels.max(bulk.levels),
                };
                parent.children.push(node);
            }
            // A stray `---` makes an empty document, which is harmless.
            None if node.is_null() => {}
            None if self.done => {
                let start = node.span().start();
                let span = Span::new(self.file, start..line_end(self.text, start));
                let yaml_error = YamlError::new(YamlErrorKind::Syntax, span, "a second YAML document starts here");
                return Err(yaml_error
                    .help("a TOSCA file holds one document; remove the `---` above")
                    .into());
            }
            None => (self.tree.root, self.done) = (node, true),
        }
        Ok(())
    }

    fn check_depth(&self, added: usize, range: &Range<usize>) -> Built {
        if self.open.len() + added > MOST_LEVELS {
            return Err(self.limit(range.clone(), "nesting goes past the limit of 128 levels"));
        }
        Ok(())
    }

    fn limit(&self, range: Range<usize>, message: &str) -> Box<YamlError> {
        YamlError::new(YamlErrorKind::Limit, Span::new(self.file, range), message).into()
    }

    /// The first of the lines that git writes round a conflict.
    fn conflict_marker(&self) -> Option<YamlError> {
        let is_line_start = |&at: &usize| line_start(self.text, at) == at;
        let start = self
            .text
            .match_indices("<<<<<<< ")
            .map(|(at, _)| at)
            .find(is_line_start)?;
        let span = Span::new(self.file, start..line_end(self.text, start));
        Some(YamlError::merge_conflict(span))
    }

    fn syntax_error(&self, error: &ScanError) -> Box<YamlError> {
        if let Some(yaml_error) = self.conflict_marker() {
            return Box::new(yaml_error);
        }
        let start = self
            .text
            .floor_char_boundary(error.marker().byte_offset().unwrap_or(self.last_end));
        let span = Span::new(self.file, start..line_end(self.text, start));
        let yaml_error = YamlError::new(YamlErrorKind::Syntax, span, format!("invalid YAML: {}", error.info()));
        // A fault is often noticed only on the next line that is not blank.
        let above = self.text[..line_start(self.text, start)].trim_ascii_end();
        let nearby = &self.text[line_start(above, above.len())..span.range().end];
        Box::new(match error.kind() {
            ErrorKind::RecursionLimitExceeded => {
                return self.limit(span.range(), "nesting goes past the limit of 128 levels");
            }
            _ if nearby.contains("```") => yaml_error.help("remove the lines with three backticks, which are Markdown"),
            _ if nearby.contains('\u{a0}') => yaml_error
                .help("this line or the one before has a no-break space (U+00A0); replace it with an ordinary space"),
            ErrorKind::TabNotAllowed
            | ErrorKind::TabInBlockIndentation
            | ErrorKind::TabInIndentation
            | ErrorKind::TabInPlainScalar => yaml_error.help("YAML is indented with spaces, never with tabs"),
            ErrorKind::MappingValueNotAllowed | ErrorKind::InvalidColonPlacement => yaml_error
                .help("check the indentation and the colon of the line above, or quote text that has `: ` in it"),
            ErrorKind::ExpectedBlockMappingKey | ErrorKind::ExpectedBlockSequenceEntry => {
                yaml_error.help("line this up with the other entries of its map or list")
            }
            _ => yaml_error,
        })
    }
}

fn scalar(span: Span, text: &str, kind: ScalarKind, quoting: Quoting) -> Node {
    Node::new(
        span,
        Content::Scalar {
            text: text.into(),
            kind,
            quoting,
        },
    )
}

/// What tells keys apart: their text, and whether they are words. A list or a map may be a key too.
fn identity(key: &Node) -> (Cow<'_, str>, bool) {
    match key.text() {
        Some(text) => (Cow::Borrowed(text), true),
        None => (Cow::Owned(Value::of(key).to_string()), false),
    }
}

fn before_last_break(text: &str) -> usize {
    let text = text.trim_end_matches(' ');
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text).len()
}

/// The offset of the next token: past blanks, line breaks and comments.
pub fn skip_trivia(text: &str, mut at: usize) -> usize {
    loop {
        match text.as_bytes().get(at) {
            Some(b' ' | b'\t' | b'\r' | b'\n') => at += 1,
            Some(b'#') => at = line_end(text, at),
            _ => return at,
        }
    }
}

/// The end of any anchor and tag that follow on the same line.
pub fn skip_properties(text: &str, mut at: usize) -> usize {
    loop {
        let rest = text[at..].trim_start_matches([' ', '\t']);
        if !rest.starts_with(['&', '!']) {
            return at;
        }
        at = text.len() - rest.len() + rest.find([' ', '\t', '\r', '\n', ',', '}', ']']).unwrap_or(rest.len());
    }
}
