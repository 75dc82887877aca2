//! Builds the [tree](super) of a file.
//!
//! The YAML parser gives the nodes and their spans. The reader moves through the text alongside, and picks up what lies
//! between the nodes: comments, blank lines, anchors and indentation.

use tela_text::{FileId, line_end, line_start, next_line};
use tela_tosca::ast::Document;
use tela_tosca::dialect::{DetectionInput, Dialect};
use tela_yaml::{CollectionStyle, Node, Value, parse, skip_tag_and_anchor, skip_trivia};

use super::grammar::{GrammarContext, ShortNotation};
use super::{BreakBeforeValue, Collection, Content, Element, IndentedText, Key, Layout, Scalar, TriviaLine};

/// Reads a text that has LF as its line break, also at its end.
///
/// Returns `None` if the text is not well-formed YAML, or has rare syntax such as a key after `?`.
pub fn read(text: &str) -> Option<Element<'_>> {
    let yaml = parse(FileId(0), text).ok()?;
    let root = yaml.root.clone();
    let document = Document::from_tree(FileId(0), Ok(yaml), |root| {
        Dialect::detect(DetectionInput { path: "", text, root })
    });

    let start = root.span().start();
    let first_line = line_start(text, start);
    if !text[first_line..start].trim().is_empty() {
        return None;
    }

    let mut reader = Reader { text, offset: start };
    let mut file = Element::bare(
        GrammarContext::of_root(&document),
        Content::Scalar(reader.scalar(&root, 0)),
    );
    file.lines_above = text[..first_line]
        .lines()
        .map(|line| TriviaLine::new(line, 0))
        .collect();
    reader.read_collection(&mut file, &root, 0)?;
    if root.style() == Some(CollectionStyle::Flow) {
        reader.read_comment_after_value(&mut file, start);
    }
    file.lines_below = text[reader.offset..]
        .lines()
        .skip(1)
        .map(|line| TriviaLine::new(line, 0))
        .collect();
    Some(file)
}

impl<'t> TriviaLine<'t> {
    /// Reads a line that belongs to an element at `column`.
    fn new(line: &'t str, column: usize) -> Self {
        let text = if line.trim().is_empty() {
            line
        } else {
            line.trim_start_matches(' ')
        };
        let indent = line.len() - text.len();
        Self {
            indent: indent as isize - column as isize,
            text,
        }
    }
}

impl<'t> Element<'t> {
    /// An element with no key and no comments.
    fn bare(grammar: GrammarContext, content: Content<'t>) -> Self {
        Self {
            grammar,
            lines_above: Vec::new(),
            key: None,
            gap: " ",
            anchor_and_tag: "",
            break_before_value: None,
            content,
            first_line_comment: "",
            last_line_comment: "",
            lines_below: Vec::new(),
            original_text: None,
            in_flow: false,
        }
    }
}

/// The collection whose children are being read.
#[derive(Clone, Copy)]
struct Parent {
    grammar: GrammarContext,
    style: CollectionStyle,
    /// The column of the element whose value the collection is.
    column: usize,
}

struct Reader<'t> {
    text: &'t str,
    /// The end of what has been read.
    offset: usize,
}

impl<'t> Reader<'t> {
    /// Reads the map or list `node`, and makes it the content of `owner`, an element at `column`.
    fn read_collection(&mut self, owner: &mut Element<'t>, node: &Node, column: usize) -> Option<()> {
        let style = node.style()?;
        let span = node.span();
        if style == CollectionStyle::Flow {
            self.offset = span.start() + 1;
            let comment_after_bracket = self.read_line_end();
            if !comment_after_bracket.is_empty() {
                owner.first_line_comment = comment_after_bracket;
            }
        }
        let layout = self.layout_of(node, style, column)?;

        let parent = Parent {
            grammar: owner.grammar,
            style,
            column,
        };
        let mut children = Vec::new();
        for item in node.items() {
            children.push(self.read_element(parent, None, item)?);
        }
        for entry in node.written_entries() {
            children.push(self.read_element(parent, Some(&entry.key), &entry.value)?);
        }
        if style == CollectionStyle::Flow {
            if let Some(last) = children.last_mut() {
                last.lines_below = self.trivia_lines_until(span.end(), last.original_text?.column);
            }
            self.offset = span.end();
        }

        owner.content = Content::Collection(Collection {
            is_list: node.as_list().is_some(),
            layout,
            is_short_notation: false,
            contents: children.into_iter().map(Into::into).collect(),
        });
        Some(())
    }

    /// The layout of a collection, when the reader is just before its first child.
    fn layout_of(&self, node: &Node, style: CollectionStyle, column: usize) -> Option<Layout> {
        let span = node.span();
        let first_child = skip_trivia(self.text, self.offset);
        let indent = self
            .column_at(first_child)
            .map(|child_column| child_column.saturating_sub(column));
        Some(match (style, indent) {
            (CollectionStyle::Pair, _) => Layout::FlowPair,
            (CollectionStyle::Flow, Some(indent)) if first_child + 1 < span.end() => Layout::FlowOnLines { indent },
            (CollectionStyle::Flow, _) => Layout::FlowOnOneLine {
                is_padded: self.text[span.start() + 1..].starts_with(' '),
            },
            (CollectionStyle::Block, _) if self.text[..first_child].trim_end_matches(' ').ends_with('-') => {
                Layout::BlockAfterDash
            }
            (CollectionStyle::Block, indent) => Layout::Block { indent: indent? },
        })
    }

    /// Reads an entry or, if there is no `key`, an item, with all its comments.
    fn read_element(&mut self, parent: Parent, key: Option<&Node>, value: &Node) -> Option<Element<'t>> {
        let text = self.text;
        let in_flow = parent.style != CollectionStyle::Block;
        let mut start = skip_trivia(text, self.offset);
        if in_flow && text[start..].starts_with(',') {
            start = skip_trivia(text, start + 1);
        }
        let column = self.column_at(start).unwrap_or(parent.column);
        let lines_above = self.trivia_lines_until(start, column);

        self.offset = start;
        let key = match key {
            Some(key) => Some(self.read_key(key)?),
            None if in_flow => None,
            None => {
                self.read_dash()?;
                None
            }
        };
        let grammar = parent.grammar.of_child(key.as_ref().map(|key| key.name.as_str()));
        // If the value is a collection, `read_collection` replaces this content.
        let content = Content::Scalar(Scalar {
            in_flow,
            ..self.scalar(value, column)
        });
        let mut element = Element {
            lines_above,
            key,
            in_flow,
            ..Element::bare(grammar, content)
        };

        self.read_up_to_value(&mut element, value, column)?;
        if value.style().is_some() {
            self.read_collection(&mut element, value, column)?;
        } else {
            if value.is_block_scalar() {
                element.first_line_comment = self.comment_after_block_header(value);
            }
            self.offset = value.span().end();
            element.content = expand_short_notation(element.content, grammar);
        }
        element.original_text = Some(IndentedText {
            text: text.get(start..self.offset)?,
            column,
        });

        if parent.style == CollectionStyle::Flow {
            self.skip_comma();
        }
        if parent.style != CollectionStyle::Pair && value.style() != Some(CollectionStyle::Block) {
            self.read_comment_after_value(&mut element, start);
        }
        if !in_flow {
            element.lines_below = self.read_indented_comments(column);
        }
        Some(element)
    }

    /// Reads a key and its colon.
    fn read_key(&mut self, key: &Node) -> Option<Key<'t>> {
        let written = self.text.get(self.offset..key.span().end())?;
        if written.contains('\n') {
            return None;
        }
        let after_colon = self.text[key.span().end()..]
            .trim_start_matches([' ', '\t'])
            .strip_prefix(':')?;
        self.advance_to(after_colon);

        let name = key.text().map_or_else(|| Value::of(key).to_string(), str::to_owned);
        Some(Key {
            name,
            written: Some(written),
        })
    }

    fn read_dash(&mut self) -> Option<()> {
        self.advance_to(self.text[self.offset..].strip_prefix('-')?);
        Some(())
    }

    /// Reads what lies between the colon or the dash of an element and its value.
    fn read_up_to_value(&mut self, element: &mut Element<'t>, value: &Node, column: usize) -> Option<()> {
        let text = self.text;
        let value_start = value.span().start();
        let anchor_and_tag_end = skip_tag_and_anchor(text, self.offset).min(value_start);
        element.anchor_and_tag = text.get(self.offset..anchor_and_tag_end)?.trim();

        let rest = &text[self.offset..];
        element.gap = &rest[..rest.len() - rest.trim_start_matches(' ').len()];
        self.offset = anchor_and_tag_end;
        if !self.has_line_break(self.offset, value_start) {
            return Some(());
        }

        element.gap = " ";
        element.first_line_comment = self.read_line_end();
        if value.style() != Some(CollectionStyle::Block) {
            element.break_before_value = Some(BreakBeforeValue {
                indent: self.column_at(value_start)?.saturating_sub(column),
                lines: self.trivia_lines_until(value_start, column),
            });
        }
        Some(())
    }

    /// The text of a scalar, as the value of an element at `column` that is not between brackets.
    fn scalar(&self, node: &Node, column: usize) -> Scalar<'t> {
        let written = &self.text[node.span().range()];
        let (header, text) = if node.is_block_scalar() {
            (
                written.split_whitespace().next().unwrap_or_default(),
                &written[line_end(written, 0)..],
            )
        } else {
            ("", written)
        };
        Scalar {
            node: node.clone(),
            header,
            body: IndentedText { text, column },
            in_flow: false,
        }
    }

    /// What follows the `|` or `>` of a block scalar on its line.
    fn comment_after_block_header(&self, scalar: &Node) -> &'t str {
        let start = scalar.span().start();
        let line = &self.text[start..line_end(self.text, start)];
        line.find([' ', '\t']).map_or("", |header_end| &line[header_end..])
    }

    /// Reads the end of the line on which an element ends. `start` is where the element starts.
    fn read_comment_after_value(&mut self, element: &mut Element<'t>, start: usize) {
        if self.has_line_break(start, self.offset) {
            element.last_line_comment = self.read_line_end();
        } else {
            element.first_line_comment = self.read_line_end();
        }
    }

    /// Reads the rest of the line if it has only spaces and a comment. Otherwise reads nothing.
    fn read_line_end(&mut self) -> &'t str {
        let start = self.offset;
        let after_spaces = self.text[start..].trim_start_matches([' ', '\t']);
        if after_spaces.starts_with(['#', '\n']) {
            self.offset = line_end(self.text, self.text.len() - after_spaces.len());
        }
        &self.text[start..self.offset]
    }

    /// Reads the following comments that are indented further than `column`, with the blank lines among them.
    fn read_indented_comments(&mut self, column: usize) -> Vec<TriviaLine<'t>> {
        let mut lines = Vec::new();
        let mut pending_blank_lines = Vec::new();
        let mut end = self.offset;
        while let Some(start) = next_line(self.text, end).filter(|&start| start < self.text.len()) {
            end = line_end(self.text, start);
            let line = TriviaLine::new(&self.text[start..end], column);
            if line.is_blank() {
                pending_blank_lines.push(line);
            } else if line.text.starts_with('#') && line.indent > 0 {
                lines.append(&mut pending_blank_lines);
                lines.push(line);
                self.offset = end;
            } else {
                break;
            }
        }
        lines
    }

    /// Moves past a comma, if one comes next on the line.
    fn skip_comma(&mut self) {
        if let Some(rest) = self.text[self.offset..]
            .trim_start_matches([' ', '\t'])
            .strip_prefix(',')
        {
            self.advance_to(rest);
        }
    }

    /// Moves to the start of `rest`, which is a suffix of the text.
    fn advance_to(&mut self, rest: &str) {
        self.offset = self.text.len() - rest.len();
    }

    /// The whole lines between the reader's position and `end`, for an element at `column`. A line that starts with a
    /// comma is skipped.
    fn trivia_lines_until(&self, end: usize, column: usize) -> Vec<TriviaLine<'t>> {
        let Some((up_to_last_break, _)) = self.text.get(self.offset..end).and_then(|text| text.rsplit_once('\n'))
        else {
            return Vec::new();
        };
        up_to_last_break
            .split('\n')
            .skip(1)
            .filter(|line| !line.trim_start().starts_with(','))
            .map(|line| TriviaLine::new(line, column))
            .collect()
    }

    /// The column of an offset, if there are only spaces and dashes before it on its line.
    fn column_at(&self, offset: usize) -> Option<usize> {
        let before = self.text[..offset].trim_end_matches([' ', '-']);
        (before.is_empty() || before.ends_with('\n')).then_some(offset - before.len())
    }

    fn has_line_break(&self, start: usize, end: usize) -> bool {
        self.text.get(start..end).is_some_and(|text| text.contains('\n'))
    }
}

/// Wraps a scalar in the map or the list that it abbreviates, if the grammar has a short notation at its position.
///
/// This may take several levels: `create: run.sh` is `create: { implementation: { primary: { file: run.sh } } }`.
fn expand_short_notation<'t>(content: Content<'t>, grammar: GrammarContext) -> Content<'t> {
    let is_plain_scalar =
        matches!(&content, Content::Scalar(scalar) if !scalar.node.is_null() && !scalar.node.is_alias());
    let keyname = match grammar.short_notation() {
        Some(ShortNotation::Entry(keyname)) if is_plain_scalar => Some(keyname),
        Some(ShortNotation::Item) if is_plain_scalar => None,
        _ => return content,
    };

    let child_grammar = grammar.of_child(keyname);
    let child = Element {
        key: keyname.map(|keyname| Key {
            name: keyname.to_owned(),
            written: None,
        }),
        ..Element::bare(child_grammar, expand_short_notation(content, child_grammar))
    };
    Content::Collection(Collection {
        is_list: keyname.is_none(),
        layout: Layout::FlowOnOneLine {
            is_padded: keyname.is_some(),
        },
        is_short_notation: true,
        contents: vec![child.into()],
    })
}
