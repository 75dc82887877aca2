//! Copies an entry of a map or an item of a list out of a file, as YAML that stands alone and keeps its comments.

use tela_text::{FileId, Span, line_end, line_start};
use tela_yaml::{Entry, Node, Value};

use super::error::{EditError, EditResult};

/// The text of a map that has only this entry. `text` is that of the file which has the entry.
pub(super) fn entry_excerpt(text: &str, entry: &Entry) -> String {
    let key = entry.key.span();
    let span = Span::new(key.file, key.start()..entry.value.span().end().max(key.end()));
    let data = Value::Map {
        entries: vec![(Value::of(&entry.key), Value::of(&entry.value))],
        flow: false,
    };
    excerpt(text, span, &data)
}

/// The text of a list that has only this item, in the same style as `list`.
pub(super) fn item_excerpt(text: &str, list: &Node, item: &Node) -> String {
    let data = Value::list([Value::of(item)]);
    if list.is_flow() {
        data.in_flow().to_string()
    } else {
        excerpt(text, item.span(), &data)
    }
}

/// The lines of a span with the comments above them, without their common indentation. If those lines would not mean
/// `data` on their own, as when they contain an alias, `data` is written anew instead.
fn excerpt(text: &str, span: Span, data: &Value) -> String {
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let first_line = line_start(text, span.start());
    let indent = indent_of(&text[first_line..]);
    let start = tela_yaml::start_of_comments_above(text, first_line);

    let lines = text[start..line_end(text, span.end())].lines();
    let unindented: String = lines
        .flat_map(|line| [&line[indent.min(indent_of(line))..], "\n"])
        .collect();

    let stands_alone = tela_yaml::parse(FileId(0), &unindented)
        .is_ok_and(|tree| tree.anchored.is_empty() && Value::of(&tree.root) == *data);
    if stands_alone { unindented } else { data.to_yaml() }
}

/// Parses an excerpt again.
pub(super) fn parse_excerpt(yaml: &str) -> EditResult<Node> {
    let tree = tela_yaml::parse(FileId(0), yaml).map_err(|_| EditError::Distorted)?;
    Ok(tree.root)
}

/// A text with each line that is not empty indented by two spaces.
pub(super) fn indented(text: &str) -> String {
    text.lines()
        .flat_map(|line| [if line.is_empty() { "" } else { "  " }, line, "\n"])
        .collect()
}

/// The entries of a section, whether it is written as a map (`a: …`) or as a list of maps (`- a: …`).
pub(super) fn named_entries(section: &Node) -> impl Iterator<Item = &Entry> {
    let in_items = section.items().iter().flat_map(Node::entries);
    section.entries().iter().chain(in_items)
}
