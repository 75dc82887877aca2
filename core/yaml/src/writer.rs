//! Writes new YAML in the habits of the file that it goes into.

use std::fmt;

use tela_text::{column, line_break};

use crate::node::{Quoting, Style};
use crate::{Entry, Node, ScalarKind, Value};

/// The habits of one file, taken from the first example of each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Writer {
    pub line_break: &'static str,
    /// How far a map is indented under its key.
    pub indent: usize,
    /// How far a list's dashes are indented under their key, which may be not at all.
    dash_indent: usize,
    /// Whether braces and brackets have a space inside: `{ a: b }`.
    padded_braces: bool,
    padded_brackets: bool,
    /// Double quotes in a file that is JSON, so that it stays JSON.
    quoting: Quoting,
    /// Whether a string of several lines may be a block scalar. Otherwise it is quoted.
    pub uses_blocks: bool,
}

impl Default for Writer {
    fn default() -> Self {
        Self {
            line_break: "\n",
            indent: 2,
            dash_indent: 2,
            padded_braces: true,
            padded_brackets: false,
            quoting: Quoting::Plain,
            uses_blocks: true,
        }
    }
}

/// A value as it follows a key: the rest of the key's line, and the lines below, each led by a line break.
pub(super) struct Rendered {
    pub head: String,
    pub below: String,
}

impl Writer {
    pub fn imitating(text: &str, root: &Node) -> Self {
        let usual = Self::default();
        let indent_of = |is_list: bool| {
            first(root, &|node| {
                let nested = |value: &Node| value.style() == Some(Style::Block) && value.as_list().is_some() == is_list;
                let entry = node.written_entries().iter().find(|entry| nested(&entry.value))?;
                column(text, entry.value.span().start()).checked_sub(column(text, node.span().start()))
            })
        };
        let is_padded = |opener: char| {
            first(root, &|node| {
                let is_example = node.style() == Some(Style::Flow) && node.written_children().next().is_some();
                let inside = text[node.span().range()].strip_prefix(opener).filter(|_| is_example)?;
                Some(inside.starts_with(' '))
            })
        };
        let is_quoted = |entry: &Entry| entry.key.quoting() == Some(Quoting::Double);
        let is_json = root.style() == Some(Style::Flow) && root.written_entries().first().is_some_and(is_quoted);
        let indent = indent_of(false).unwrap_or(usual.indent).max(1);
        Self {
            line_break: line_break(text),
            indent,
            dash_indent: indent_of(true).unwrap_or(indent),
            padded_braces: is_padded('{').unwrap_or(usual.padded_braces),
            padded_brackets: is_padded('[').unwrap_or(usual.padded_brackets),
            quoting: if is_json { Quoting::Double } else { usual.quoting },
            ..usual
        }
    }

    /// A line break and the indentation up to a column.
    pub fn new_line(&self, column: usize) -> String {
        format!("{}{:column$}", self.line_break, "")
    }

    /// The value on one line.
    pub fn flow(&self, value: &Value) -> String {
        let enclose = |open: char, parts: Vec<String>, close: char, padded: bool| {
            let pad = if padded && !parts.is_empty() { " " } else { "" };
            format!("{open}{pad}{}{pad}{close}", parts.join(", "))
        };
        match value {
            Value::Null => "null".to_owned(),
            Value::Literal(text) => text.clone(),
            Value::Text(text) => string(text, self.quoting, true),
            Value::List { items, .. } => enclose(
                '[',
                items.iter().map(|item| self.flow(item)).collect(),
                ']',
                self.padded_brackets,
            ),
            Value::Map { entries, .. } => {
                let parts = entries.iter().map(|(key, value)| self.flow_entry(key, value));
                enclose('{', parts.collect(), '}', self.padded_braces)
            }
        }
    }

    pub fn flow_entry(&self, key: &Value, value: &Value) -> String {
        format!("{}: {}", self.flow(key), self.flow(value))
    }

    /// The value of a key that stands at `column` in a block map.
    pub fn under_key(&self, value: &Value, column: usize) -> Rendered {
        let below = |column: usize| Rendered {
            head: String::new(),
            below: self.new_line(column) + &self.block(value, column),
        };
        match value {
            Value::Map { entries, flow: false } if !entries.is_empty() => below(column + self.indent),
            Value::List { items, flow: false } if !items.is_empty() => below(column + self.dash_indent),
            Value::Text(text) if self.uses_blocks && text.trim_end().contains('\n') && suits_a_block(text) => {
                let line = |line: &str| self.new_line(if line.is_empty() { 0 } else { column + self.indent }) + line;
                let head = if text.ends_with('\n') { "|" } else { "|-" };
                Rendered {
                    head: head.to_owned(),
                    below: text.lines().map(line).collect(),
                }
            }
            _ => Rendered {
                head: self.block(value, column),
                below: String::new(),
            },
        }
    }

    /// A string in the style of the block scalar that it replaces, which is given as written. None if that style cannot
    /// hold it.
    pub fn like_block(&self, text: &str, old: &str) -> Option<Rendered> {
        let content = || old.lines().skip(1).filter(|line| !line.trim().is_empty());
        let column = content()
            .next()
            .map(|line| line.len() - line.trim_start().len())
            .filter(|_| self.uses_blocks && suits_a_block(text))?;
        let width = content().map(|line| line.chars().count()).fold(72, usize::max);
        let is_folded = old.starts_with('>') && !text.lines().any(|line| line.starts_with(' ') || line.contains("  "));
        let mut lines: Vec<String> = Vec::new();
        for (index, line) in text.lines().enumerate() {
            // In a folded scalar, a line break is written as an empty line.
            lines.extend((is_folded && index > 0 && !line.is_empty()).then(String::new));
            lines.push(String::new());
            for word in line.split(|character| is_folded && character == ' ') {
                match lines.last_mut() {
                    Some(last) if last.is_empty() => *last += word,
                    Some(last) if column + last.chars().count() + 1 + word.chars().count() <= width => {
                        *last += &format!(" {word}")
                    }
                    _ => lines.push(word.to_owned()),
                }
            }
        }
        let head = format!(
            "{}{}",
            if is_folded { '>' } else { '|' },
            if text.ends_with('\n') { "" } else { "-" }
        );
        Some(Rendered {
            head,
            below: lines
                .iter()
                .map(|line| self.new_line(if line.is_empty() { 0 } else { column }) + line)
                .collect(),
        })
    }

    /// An entry of a block map, for a line that is already indented to `column`.
    pub fn entry(&self, key: &Value, value: &Value, column: usize) -> String {
        let Rendered { head, below } = self.under_key(value, column);
        let space = if head.is_empty() { "" } else { " " };
        format!("{}:{space}{head}{below}", self.block(&key.clone().in_flow(), column))
    }

    /// A value in block context, for a line that is already indented to `column`.
    pub fn block(&self, value: &Value, column: usize) -> String {
        let lines: Vec<String> = match value {
            Value::Text(text) => return string(text, Quoting::Plain, false),
            Value::Map { entries, flow: false } if !entries.is_empty() => entries
                .iter()
                .map(|(key, value)| self.entry(key, value, column))
                .collect(),
            Value::List { items, flow: false } if !items.is_empty() => items
                .iter()
                .map(|item| format!("- {}", self.block(item, column + 2)))
                .collect(),
            _ => return self.flow(value),
        };
        lines.join(&self.new_line(column))
    }
}

impl Value {
    /// YAML that keeps the style of each map and list, and ends with a line break.
    pub fn in_lines(&self) -> String {
        Writer::default().block(self, 0) + "\n"
    }
}

/// One line of YAML, for forms and messages.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&Writer::default().flow(self))
    }
}

fn first<T>(node: &Node, example: &dyn Fn(&Node) -> Option<T>) -> Option<T> {
    example(node).or_else(|| node.written_children().find_map(|child| first(child, example)))
}

/// Whether a block scalar holds a string without further indicators.
fn suits_a_block(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && text.lines().all(|line| line == line.trim_end())
        && !text.contains(|character| character != '\n' && needs_escape(character))
}

fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

/// A string on one line, in the preferred quoting where that keeps its meaning.
pub(super) fn string(text: &str, preferred: Quoting, in_flow: bool) -> String {
    if preferred == Quoting::Double || text.contains(needs_escape) {
        let escape = |character: char| match character {
            '"' | '\\' => format!("\\{character}"),
            '\n' => "\\n".to_owned(),
            _ if needs_escape(character) => format!("\\u{:04X}", u32::from(character)),
            _ => character.to_string(),
        };
        return format!("\"{}\"", text.chars().map(escape).collect::<String>());
    }
    let stays_bare = serde_yaml::to_string(text).is_ok_and(|yaml| yaml.trim_end_matches('\n') == text);
    let breaks_flow =
        in_flow && (text.contains([',', '[', ']', '{', '}', '?']) || text.starts_with(':') || text == "-");
    if preferred != Quoting::Single && stays_bare && !breaks_flow && !misread_by_yaml_1_1(text) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', "''"))
}

/// The quoting that a scalar's author chose. Single quotes around a text that cannot do without them show no choice.
pub(super) fn chosen_quoting(node: &Node, in_flow: bool) -> Quoting {
    let text = node.text().unwrap_or_default();
    match node.quoting() {
        Some(Quoting::Double) => Quoting::Double,
        Some(Quoting::Single) if string(text, Quoting::Plain, in_flow) == text => Quoting::Single,
        _ => Quoting::Plain,
    }
}

/// Many TOSCA tools read YAML 1.1, where `yes`, `1:30`, `1_000` and `2020-01-01` are not strings.
fn misread_by_yaml_1_1(text: &str) -> bool {
    let is_word = ["y", "n", "yes", "no", "on", "off", "=", "<<"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word));
    let is_date = matches!(text.as_bytes(), [a, b, c, d, b'-', e, ..] if [a, b, c, d, e].iter().all(|byte| byte.is_ascii_digit()));
    let digits = text.replace(['_', ':'], "");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let after_radix = unsigned.strip_prefix("0b").or(unsigned.strip_prefix("0x"));
    let has_radix = after_radix.is_some_and(|rest| rest.chars().all(|digit| digit.is_ascii_hexdigit() || digit == '_'));
    is_word || is_date || has_radix || matches!(ScalarKind::of_plain(&digits), ScalarKind::Integer | ScalarKind::Float)
}
