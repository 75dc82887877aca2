//! Writes a [`Value`] as new YAML text, in the style of the file that it goes into.
//!
//! This file writes maps and lists. `quoting` writes a string on one line, and `block_scalar` on several.

mod block_scalar;
mod quoting;

use std::fmt;

pub(crate) use quoting::{Context, preferred_quoting, quote};
use tela_text::{column, line_break};

use crate::tree::Quoting;
use crate::{CollectionStyle, Entry, Node, Value};

/// Writes values in the style of one file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Writer {
    pub line_break: &'static str,
    /// How far a map is indented under its key.
    pub map_indent: usize,
    /// How far the dashes of a list are indented under its key. This may be 0.
    list_indent: usize,
    /// Whether braces have a space inside, as in `{ a: b }`.
    pads_braces: bool,
    /// Whether brackets have a space inside, as in `[ a, b ]`.
    pads_brackets: bool,
    /// The quoting of strings in flow style. A JSON file gets double quotes, so that it stays JSON.
    flow_quoting: Quoting,
    /// Whether a string of several lines may be written as a block scalar. Otherwise it is quoted.
    pub allows_block_scalars: bool,
}

impl Default for Writer {
    fn default() -> Self {
        Self {
            line_break: "\n",
            map_indent: 2,
            list_indent: 2,
            pads_braces: true,
            pads_brackets: false,
            flow_quoting: Quoting::Plain,
            allows_block_scalars: true,
        }
    }
}

/// The text of a value as it follows the colon of its key. It has two parts, since a comment may stand between them.
pub(crate) struct AfterKey {
    /// What is on the line of the key, without the space after the colon.
    pub same_line: String,
    /// The further lines. Each starts with a line break.
    pub lines_below: String,
}

impl Writer {
    /// A writer that takes each choice of style from the first example in a file. `root` is the tree of `text`.
    pub fn imitating(text: &str, root: &Node) -> Self {
        let default = Self::default();
        let map_indent = first_indent(text, root, |value| value.as_list().is_none());
        let map_indent = map_indent.unwrap_or(default.map_indent).max(1);
        let list_indent = first_indent(text, root, |value| value.as_list().is_some());

        let has_quoted_key = |entry: &Entry| entry.key.quoting() == Some(Quoting::Double);
        let is_json =
            root.style() == Some(CollectionStyle::Flow) && root.written_entries().first().is_some_and(has_quoted_key);
        Self {
            line_break: line_break(text),
            map_indent,
            list_indent: list_indent.unwrap_or(map_indent),
            pads_braces: is_first_padded(text, root, '{').unwrap_or(default.pads_braces),
            pads_brackets: is_first_padded(text, root, '[').unwrap_or(default.pads_brackets),
            flow_quoting: if is_json { Quoting::Double } else { default.flow_quoting },
            ..default
        }
    }

    /// A line break, followed by the indentation up to a column.
    pub fn new_line(&self, column: usize) -> String {
        format!("{}{:column$}", self.line_break, "")
    }

    /// Writes a value on one line, in flow style.
    pub fn flow(&self, value: &Value) -> String {
        let enclose = |open: char, children: Vec<String>, close: char, is_padded: bool| {
            let padding = if is_padded && !children.is_empty() { " " } else { "" };
            format!("{open}{padding}{}{padding}{close}", children.join(", "))
        };
        match value {
            Value::Null => "null".to_owned(),
            Value::Literal(text) => text.clone(),
            Value::Text(text) => quote(text, self.flow_quoting, Context::Flow),
            Value::List { items, .. } => {
                let children = items.iter().map(|item| self.flow(item));
                enclose('[', children.collect(), ']', self.pads_brackets)
            }
            Value::Map { entries, .. } => {
                let children = entries.iter().map(|(key, value)| self.flow_entry(key, value));
                enclose('{', children.collect(), '}', self.pads_braces)
            }
        }
    }

    /// Writes one entry of a flow map.
    pub fn flow_entry(&self, key: &Value, value: &Value) -> String {
        format!("{}: {}", self.flow(key), self.flow(value))
    }

    /// Writes a value in a block context. The first line is not indented: the caller has already reached `column`.
    pub fn block(&self, value: &Value, column: usize) -> String {
        let children: Vec<String> = match value {
            Value::Text(text) => return quote(text, Quoting::Plain, Context::Block),
            Value::Map { entries, flow: false } if !entries.is_empty() => entries
                .iter()
                .map(|(key, value)| self.block_entry(key, value, column))
                .collect(),
            Value::List { items, flow: false } if !items.is_empty() => items
                .iter()
                .map(|item| format!("- {}", self.block(item, column + 2)))
                .collect(),
            _ => return self.flow(value),
        };
        children.join(&self.new_line(column))
    }

    /// Writes one entry of a block map. The first line is not indented: the caller has already reached `column`.
    pub fn block_entry(&self, key: &Value, value: &Value, column: usize) -> String {
        let key = self.block(&key.clone().in_flow(), column);
        let AfterKey { same_line, lines_below } = self.after_key(value, column);
        let space = if same_line.is_empty() { "" } else { " " };
        format!("{key}:{space}{same_line}{lines_below}")
    }

    /// Writes the value of an entry of a block map, whose key starts at `key_column`.
    pub fn after_key(&self, value: &Value, key_column: usize) -> AfterKey {
        if let Value::Text(text) = value
            && let Some(block_scalar) = self.literal_block_scalar(text, key_column + self.map_indent)
        {
            return block_scalar;
        }

        let indented_below = |indent: usize| AfterKey {
            same_line: String::new(),
            lines_below: self.new_line(key_column + indent) + &self.block(value, key_column + indent),
        };
        match value {
            Value::Map { entries, flow: false } if !entries.is_empty() => indented_below(self.map_indent),
            Value::List { items, flow: false } if !items.is_empty() => indented_below(self.list_indent),
            _ => AfterKey {
                same_line: self.block(value, key_column),
                lines_below: String::new(),
            },
        }
    }
}

impl Value {
    /// Writes the value as a YAML document that ends with a line break. Each map and list keeps its style.
    pub fn to_yaml(&self) -> String {
        Writer::default().block(self, 0) + "\n"
    }
}

/// Writes the value as one line of YAML, for forms and messages.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&Writer::default().flow(self))
    }
}

/// How far the first block collection of a certain kind is indented under its key.
fn first_indent(text: &str, root: &Node, is_of_kind: fn(&Node) -> bool) -> Option<usize> {
    find_first(root, &|map| {
        let mut values = map.written_entries().iter().map(|entry| &entry.value);
        let nested = values.find(|value| value.style() == Some(CollectionStyle::Block) && is_of_kind(value))?;
        column(text, nested.span().start()).checked_sub(column(text, map.span().start()))
    })
}

/// Whether a space follows `bracket` in the first flow collection that opens with it and is not empty.
fn is_first_padded(text: &str, root: &Node, bracket: char) -> Option<bool> {
    find_first(root, &|node| {
        if node.style() != Some(CollectionStyle::Flow) || !node.has_written_children() {
            return None;
        }
        let inside = text[node.span().range()].strip_prefix(bracket)?;
        Some(inside.starts_with(' '))
    })
}

/// The first result that `inspect` gives for a node or its descendants, in the order of the text.
fn find_first<T>(node: &Node, inspect: &dyn Fn(&Node) -> Option<T>) -> Option<T> {
    inspect(node).or_else(|| node.written_children().find_map(|child| find_first(child, inspect)))
}
