//! Turns a text into a tree.
//!
//! granit-parser does the parsing, and `builder` makes nodes of its events. It asks `tags` for the kind of each scalar,
//! `merge_keys` for the entries that each map really has, and `syntax_error` to explain a failure.
//!
//! Two modules build on [`parse`]: `recovery` reads what it can of a text with syntax errors, and `excerpt` reads some
//! entries of a large text.

mod builder;
mod error;
mod excerpt;
mod merge_keys;
mod recovery;
mod syntax_error;
mod tags;

use builder::TreeBuilder;
pub use error::{YamlError, YamlErrorKind};
pub use excerpt::TextExcerpt;
use granit_parser::Parser;
pub use recovery::{Recovery, SkippedEntry, recover};
use tela_text::{FileId, Source, Span};

use crate::Node;

/// The limit on the nesting of maps and lists. It keeps the recursive readers of a tree within their stack.
const MAX_DEPTH: usize = 128;

/// A parsed file.
#[derive(Clone, Debug)]
pub struct Tree {
    /// The outermost node. It is a null scalar if the file is empty.
    pub root: Node,
    /// Every alias in the file, from top to bottom.
    pub aliases: Vec<Node>,
    /// The span of each node that has an anchor.
    pub anchored: Vec<Span>,
    /// The mistakes that leave the structure readable, such as duplicate keys.
    pub errors: Vec<YamlError>,
}

/// Parses a text that has one YAML document. The spans of the nodes refer to `file`.
///
/// It fails at the first syntax error, and if the text is too large, nests too deeply or has aliases that expand too
/// far. Lesser mistakes are in [`Tree::errors`].
pub fn parse(file: FileId, text: &str) -> Result<Tree, Box<YamlError>> {
    if text.len() > Source::MAX_BYTES {
        let start = Span::new(file, 0..0);
        return Err(YamlError::new(YamlErrorKind::Limit, start, "the file is over the limit of 32 MB").into());
    }

    let mut builder = TreeBuilder::new(file, text);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| syntax_error::explain(&error, file, text, builder.last_end()))?;
        builder.add_event(event, span)?;
    }
    Ok(builder.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that a text is refused, with `expected` in the message or the help.
    #[track_caller]
    fn assert_refused(text: &str, expected: &str) {
        let error = parse(FileId(0), text).unwrap_err();
        let explanation = format!("{} {}", error.message, error.help.unwrap_or_default());
        assert!(explanation.contains(expected), "{explanation}");
    }

    #[test]
    fn deep_nesting_and_expanding_aliases_are_refused() {
        assert_refused(&"[".repeat(100_000), "limit of 128");

        let doubling: String = (1..30)
            .map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1))
            .collect();
        assert_refused(&format!("a0: &a0 x\n{doubling}"), "limit of 1,000,000");
    }

    #[test]
    fn a_syntax_error_names_its_likely_cause() {
        assert_refused("a:\n\tb: 1\n", "never with tabs");
        assert_refused("```yaml\na: 1\n```\n", "Markdown");
        assert_refused("a:\u{a0}1\n\nb: 2\n", "no-break space");
        assert_refused("a: &a [*a]", "its own anchor");
        assert_refused("a: 1\n---\nb: 2", "second YAML document");
    }

    #[test]
    fn a_duplicate_key_is_reported_and_the_first_value_counts() {
        let tree = parse(FileId(0), "a: 1\na: 2").unwrap();
        assert_eq!(tree.errors[0].message, "the key `a` appears twice in this map");
        assert_eq!(tree.root.get("a").and_then(Node::text), Some("1"));
    }
}
