//! Writes a string on one line, with quotes only where a reader would otherwise misunderstand it.

use crate::tree::Quoting;
use crate::{CollectionStyle, Node, ScalarKind};

/// The kind of collection that a scalar is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Block,
    /// Between brackets or braces, where characters such as `,` end an unquoted string.
    Flow,
}

impl Context {
    /// The context of the children of a collection.
    pub fn inside(collection: &Node) -> Self {
        if collection.style() == Some(CollectionStyle::Block) {
            Self::Block
        } else {
            Self::Flow
        }
    }
}

/// Writes a string on one line. It gets the preferred quoting if that keeps its meaning, and stronger quotes otherwise.
pub(crate) fn quote(text: &str, preferred: Quoting, context: Context) -> String {
    if preferred == Quoting::Double || text.contains(needs_escape) {
        double_quoted(text)
    } else if preferred != Quoting::Single && can_be_plain(text, context) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}

/// The quoting that the author of a scalar prefers. Single quotes around a text that needs them show no preference.
pub(crate) fn preferred_quoting(scalar: &Node, context: Context) -> Quoting {
    let text = scalar.text().unwrap_or_default();
    match scalar.quoting() {
        Some(Quoting::Double) => Quoting::Double,
        Some(Quoting::Single) if quote(text, Quoting::Plain, context) == text => Quoting::Single,
        _ => Quoting::Plain,
    }
}

/// Whether a character can only be written as an escape sequence, between double quotes.
pub(super) fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted += "\\n",
            _ if needs_escape(character) => quoted += &format!("\\u{:04X}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// Whether a string means the same without quotes. serde_yaml decides that for YAML 1.2 in a block context.
fn can_be_plain(text: &str, context: Context) -> bool {
    let is_plain_in_block = serde_yaml::to_string(text).is_ok_and(|yaml| yaml.trim_end_matches('\n') == text);
    let has_flow_syntax = text.contains([',', '[', ']', '{', '}', '?']) || text.starts_with(':') || text == "-";
    let breaks_flow = context == Context::Flow && has_flow_syntax;
    is_plain_in_block && !breaks_flow && !is_misread_by_yaml_1_1(text)
}

/// Many TOSCA tools read YAML 1.1, where `yes`, `1:30`, `1_000` and `2020-01-01` are not strings.
fn is_misread_by_yaml_1_1(text: &str) -> bool {
    const KEYWORDS: [&str; 8] = ["y", "n", "yes", "no", "on", "off", "=", "<<"];
    let is_keyword = KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword));

    let without_separators = text.replace(['_', ':'], "");
    let is_number = matches!(
        ScalarKind::of_plain(&without_separators),
        ScalarKind::Integer | ScalarKind::Float
    );

    is_keyword || is_number || starts_like_a_date(text) || is_binary_or_hexadecimal(text)
}

/// Whether a text starts with four digits, a hyphen and another digit.
fn starts_like_a_date(text: &str) -> bool {
    match text.as_bytes().split_at_checked(4) {
        Some((year, [b'-', month, ..])) => year.iter().all(u8::is_ascii_digit) && month.is_ascii_digit(),
        _ => false,
    }
}

/// Whether a text is like `0b101` or `-0xFF_FF`.
fn is_binary_or_hexadecimal(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let digits = unsigned.strip_prefix("0b").or(unsigned.strip_prefix("0x"));
    digits.is_some_and(|digits| digits.chars().all(|digit| digit.is_ascii_hexdigit() || digit == '_'))
}
