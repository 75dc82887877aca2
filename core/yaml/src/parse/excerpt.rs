//! Parses some ranges of a text as if the rest were not there. The spans are still those of the whole text.

use std::ops::Range;

use tela_text::{FileId, Span};

use super::{SkippedEntry, Tree, YamlError, parse, recover};
use crate::tree::Content;
use crate::{Entry, Node};

/// Some ranges of a text, joined. To parse them makes sense if what is left out are whole entries of a map.
#[derive(Debug)]
pub struct TextExcerpt {
    text: String,
    pieces: Vec<Piece>,
}

/// Where one of the ranges starts.
#[derive(Debug)]
struct Piece {
    in_excerpt: usize,
    in_whole_text: usize,
}

impl TextExcerpt {
    /// Takes all of a text except for some ranges, which must be in order and must not overlap.
    pub fn without(whole_text: &str, omitted: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut excerpt = Self {
            text: String::new(),
            pieces: Vec::new(),
        };
        let mut start = 0;
        for gap in omitted {
            if gap.start > start {
                excerpt.append(whole_text, start..gap.start);
            }
            start = gap.end;
        }
        excerpt.append(whole_text, start..whole_text.len());
        excerpt
    }

    fn append(&mut self, whole_text: &str, range: Range<usize>) {
        self.pieces.push(Piece {
            in_excerpt: self.text.len(),
            in_whole_text: range.start,
        });
        self.text += &whole_text[range];
    }

    /// The ranges that are kept, one after the other.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether nothing is left out between two offsets of the whole text, nor just before the second.
    pub fn is_contiguous(&self, from: usize, to: usize) -> bool {
        let piece_at = |offset| self.pieces.partition_point(|piece| piece.in_whole_text <= offset);
        piece_at(from) == piece_at(to)
    }

    /// Like [`parse`].
    pub fn parse(&self, file: FileId) -> Result<Tree, Box<YamlError>> {
        match parse(file, &self.text) {
            Ok(tree) => Ok(self.relocate_tree(tree)),
            Err(error) => Err(Box::new(self.relocate_error(*error))),
        }
    }

    /// Like [`recover`], and gives the tree with the entries that were skipped.
    pub fn recover(&self, file: FileId) -> Option<(Tree, Vec<SkippedEntry>)> {
        let mut recovery = recover(file, &self.text)?;
        for entry in &mut recovery.skipped {
            for span in std::iter::once(&mut entry.span).chain(&mut entry.ancestors) {
                *span = self.relocate(*span);
            }
        }
        Some((self.relocate_tree(recovery.tree), recovery.skipped))
    }

    /// Converts a span of the excerpt to one of the whole text.
    fn relocate(&self, span: Span) -> Span {
        let in_whole_text = |offset: usize| {
            let piece = &self.pieces[self.pieces.partition_point(|piece| piece.in_excerpt <= offset) - 1];
            piece.in_whole_text + (offset - piece.in_excerpt)
        };
        let start = in_whole_text(span.start());
        // A span that ends where a piece ends must not take in the gap that follows.
        let end = if span.is_empty() {
            start
        } else {
            in_whole_text(span.end() - 1) + 1
        };
        Span::new(span.file, start..end)
    }

    fn relocate_tree(&self, tree: Tree) -> Tree {
        Tree {
            root: self.relocate_node(&tree.root),
            aliases: tree.aliases.iter().map(|alias| self.relocate_node(alias)).collect(),
            anchored: tree.anchored.iter().map(|&span| self.relocate(span)).collect(),
            errors: tree
                .errors
                .into_iter()
                .map(|error| self.relocate_error(error))
                .collect(),
        }
    }

    fn relocate_error(&self, error: YamlError) -> YamlError {
        YamlError {
            span: self.relocate(error.span),
            related: error.related.map(|(span, label)| (self.relocate(span), label)),
            ..error
        }
    }

    fn relocate_node(&self, node: &Node) -> Node {
        let relocate_entries = |entries: &[Entry]| -> Box<[Entry]> {
            let relocate_entry = |entry: &Entry| Entry {
                key: self.relocate_node(&entry.key),
                value: self.relocate_node(&entry.value),
            };
            entries.iter().map(relocate_entry).collect()
        };
        let content = match node.content() {
            Content::Scalar { text, kind, quoting } => Content::Scalar {
                text: text.clone(),
                kind: *kind,
                quoting: *quoting,
            },
            Content::List { items, style } => Content::List {
                items: items.iter().map(|item| self.relocate_node(item)).collect(),
                style: *style,
            },
            Content::Map {
                written,
                effective,
                style,
            } => Content::Map {
                written: relocate_entries(written),
                effective: effective.as_ref().map(|entries| Box::new(relocate_entries(entries))),
                style: *style,
            },
            Content::Alias(target) => Content::Alias(self.relocate_node(target)),
        };
        Node::new(self.relocate(node.span()), content)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: FileId = FileId(0);

    fn without<'a>(text: &'a str, lines: &str) -> (TextExcerpt, impl Fn(Span) -> &'a str) {
        let start = text.find(lines).unwrap();
        let excerpt = TextExcerpt::without(text, std::iter::once(start..start + lines.len()));
        (excerpt, |span: Span| &text[span.range()])
    }

    #[test]
    fn the_spans_are_those_of_the_whole_text() {
        let (excerpt, text_at) = without("a: &shared [é]\nb: 2\nc: *shared\n", "b: 2\n");
        let root = excerpt.parse(FILE).unwrap().root;

        assert!(root.get("b").is_none());
        assert_eq!(text_at(root.span()), "a: &shared [é]\nb: 2\nc: *shared");
        assert_eq!(text_at(root.get("c").unwrap().span()), "*shared");
        assert_eq!(text_at(root.get("c").unwrap().items()[0].span()), "é");
    }

    #[test]
    fn an_entry_that_does_not_parse_is_skipped_at_its_own_place() {
        let (excerpt, text_at) = without("a: 1\nb: 2\nc:\n  d: 1\n  half\n", "b: 2\n");
        let (_, skipped) = excerpt.recover(FILE).unwrap();

        assert_eq!(text_at(skipped[0].span), "  half");
        assert_eq!(text_at(skipped[0].ancestors[0]), "c:");
    }
}
