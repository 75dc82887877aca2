//! Updates a tree after a small change to its text, by parsing only the entries around the change.
//!
//! The search goes down through the block maps that contain the whole change. The entries before the change are reused,
//! and those after it are copied with shifted spans. In any case of doubt it gives up, and the caller parses everything.

use std::ops::Range;

use tela_text::{FileId, Span, line_start};

use super::{MAX_DEPTH, Tree, parse};
use crate::tree::Content;
use crate::{CollectionStyle, Entry, Node};

/// Parsing a longer part than this saves little over parsing the whole file.
const MAX_REPARSED_BYTES: usize = 64 * 1024;

impl Tree {
    /// Whether the tree can be given to [`Self::reparse`]. That takes a tree without anchors and errors, in which each
    /// part means the same without the others.
    pub fn allows_reparse(&self) -> bool {
        self.anchored.is_empty() && self.errors.is_empty()
    }

    /// Returns the tree of the text `new`, or `None` if only parsing all of it can tell what it means.
    ///
    /// `root` is the root of the tree of `old`, and that tree must [allow it](Self::allows_reparse).
    pub fn reparse(old: &str, root: &Node, new: &str) -> Option<Self> {
        if may_have_explicit_key(old) || may_have_explicit_key(new) {
            return None;
        }
        let reparser = Reparser {
            file: root.span().file,
            old,
            new,
            changed: changed_range(old.as_bytes(), new.as_bytes()),
        };
        Some(Self {
            root: reparser.update_map(root, old.len(), 0)?,
            aliases: Vec::new(),
            anchored: Vec::new(),
            errors: Vec::new(),
        })
    }
}

/// Whether a text may have a key that is written after `?`. Such a key can be empty or start on a later line, so its
/// span does not tell on which line its entry starts.
fn may_have_explicit_key(text: &str) -> bool {
    text.match_indices('?').any(|(offset, _)| {
        let before = text[..offset].trim_end_matches([' ', '\t', '-', ':', '\u{feff}']);
        before.is_empty() || before.ends_with(['\n', '\r'])
    })
}

/// The range of `old` that is left without the start and the end that it shares with `new`.
fn changed_range(old: &[u8], new: &[u8]) -> Range<usize> {
    /// Comparing whole chunks first is much quicker than comparing each byte.
    const CHUNK: usize = 256;

    let chunks = old.chunks_exact(CHUNK).zip(new.chunks_exact(CHUNK));
    let skipped = chunks.take_while(|(old, new)| old == new).count() * CHUNK;
    let from_the_start = old[skipped..].iter().zip(&new[skipped..]);
    let start = skipped + from_the_start.take_while(|(old, new)| old == new).count();

    let from_the_end = old[start..].iter().rev().zip(new[start..].iter().rev());
    start..old.len() - from_the_end.take_while(|(old, new)| old == new).count()
}

/// Two versions of a text that differ in one range.
struct Reparser<'a> {
    file: FileId,
    old: &'a str,
    new: &'a str,
    /// The range of the old text that was replaced.
    changed: Range<usize>,
}

impl Reparser<'_> {
    /// How far the text after the change has moved.
    fn growth(&self) -> isize {
        self.new.len() as isize - self.old.len() as isize
    }

    /// Returns the new version of a block map. The change lies between the map's first key and the offset `end`.
    /// `depth` is the number of maps around this one.
    fn update_map(&self, map: &Node, end: usize, depth: usize) -> Option<Node> {
        let entries = simple_block_entries(map)?;
        let changed = self.changed_entries(entries)?;
        let first = &entries[changed.start];
        let end = entries.get(changed.end).map_or(end, |next| self.line_of(next));

        let new_entries = if changed.len() == 1
            && let Some(value) = self.update_map(&first.value, end, depth + 1)
        {
            vec![Entry {
                key: first.key.clone(),
                value,
            }]
        } else {
            self.parse_entries(self.line_of(first)..end, first.key.span().start(), depth)?
        };
        if may_duplicate_a_key(map, &entries[changed.clone()], &new_entries) {
            return None;
        }

        let before = entries[..changed.start].iter().cloned();
        let after = entries[changed.end..]
            .iter()
            .map(|entry| shifted_entry(entry, self.growth()));
        let written: Box<[Entry]> = before.chain(new_entries).chain(after).collect();
        let span = Span::new(self.file, map.span().start()..written.last()?.value.span().end());
        Some(Node::new(
            span,
            Content::Map {
                written,
                effective: None,
                style: CollectionStyle::Block,
            },
        ))
    }

    /// The indices of the entries that the change touches. Returns `None` if their lines cannot be parsed on their own,
    /// as when the first key follows the dash of a list item.
    fn changed_entries(&self, entries: &[Entry]) -> Option<Range<usize>> {
        let first = entries
            .partition_point(|entry| entry.key.span().start() < self.changed.start)
            .checked_sub(1)?;
        let end = first + 1 + entries[first + 1..].partition_point(|entry| self.line_of(entry) <= self.changed.end);

        let text_before_key = |entry: &Entry| &self.old[self.line_of(entry)..entry.key.span().start()];
        let indentation = text_before_key(&entries[first]);
        let starts_its_line = indentation.bytes().all(|byte| byte == b' ');
        let next_is_aligned = entries.get(end).is_none_or(|next| text_before_key(next) == indentation);
        (starts_its_line && next_is_aligned).then_some(first..end)
    }

    /// The start of the line of an entry's key, in the old text.
    fn line_of(&self, entry: &Entry) -> usize {
        line_start(self.old, entry.key.span().start())
    }

    /// Parses what some whole lines of the old text have become. The first key must still be at `key_offset`.
    fn parse_entries(&self, old_lines: Range<usize>, key_offset: usize, depth: usize) -> Option<Vec<Entry>> {
        let start = old_lines.start;
        let text = self.new.get(start..old_lines.end.checked_add_signed(self.growth())?)?;
        // A document marker would end the whole document, and not only these lines.
        if text.len() > MAX_REPARSED_BYTES || text.contains("---") || text.contains("...") {
            return None;
        }

        let tree = parse(self.file, text).ok()?;
        if !tree.allows_reparse() || depth + depth_of(&tree.root) > MAX_DEPTH {
            return None;
        }
        let entries = simple_block_entries(&tree.root)?;
        let is_at_key = |node: &Node| start + node.span().start() == key_offset;
        if !is_at_key(&tree.root) || !is_at_key(&entries.first()?.key) {
            return None;
        }
        Some(
            entries
                .iter()
                .map(|entry| shifted_entry(entry, start as isize))
                .collect(),
        )
    }
}

/// The entries of a block map that has neither merge keys nor duplicate keys.
fn simple_block_entries(node: &Node) -> Option<&[Entry]> {
    match node.content() {
        Content::Map {
            written,
            effective: None,
            style: CollectionStyle::Block,
        } => Some(written),
        _ => None,
    }
}

/// Whether replacing `old_entries` of a map by `new_entries` may give it the same key twice.
fn may_duplicate_a_key(map: &Node, old_entries: &[Entry], new_entries: &[Entry]) -> bool {
    new_entries.iter().any(|entry| match entry.key.text() {
        Some(key) => old_entries.iter().all(|old| old.key.text() != Some(key)) && map.get(key).is_some(),
        None => true,
    })
}

/// The levels of maps and lists in a node. A scalar has none.
fn depth_of(node: &Node) -> usize {
    match node.style() {
        Some(_) => 1 + node.written_children().map(depth_of).max().unwrap_or_default(),
        None => 0,
    }
}

fn shifted_entry(entry: &Entry, by: isize) -> Entry {
    Entry {
        key: shifted(&entry.key, by),
        value: shifted(&entry.value, by),
    }
}

/// A copy of a node in which all spans are moved by a number of bytes.
fn shifted(node: &Node, by: isize) -> Node {
    if by == 0 {
        return node.clone();
    }

    let shifted_entries = |entries: &[Entry]| entries.iter().map(|entry| shifted_entry(entry, by)).collect();
    let content = match node.content() {
        Content::Scalar { text, kind, quoting } => Content::Scalar {
            text: text.clone(),
            kind: *kind,
            quoting: *quoting,
        },
        Content::List { items, style } => Content::List {
            items: items.iter().map(|item| shifted(item, by)).collect(),
            style: *style,
        },
        Content::Map {
            written,
            effective,
            style,
        } => Content::Map {
            written: shifted_entries(written),
            effective: effective.as_deref().map(shifted_entries),
            style: *style,
        },
        Content::Alias(target) => Content::Alias(target.clone()),
    };
    let span = node.span();
    let range = span.start().saturating_add_signed(by)..span.end().saturating_add_signed(by);
    Node::new(Span::new(span.file, range), content)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str =
        "# é\na:\n  b: 1  # c\n  d:\n  - e: [f,\n      g]\n\n  h: |+\n    i\n\n  j:\n    k: 'l'\n    m:\nn: o\n  p\n";

    const TYPED: &[&str] = &[
        "",
        "x",
        " ",
        "\n",
        ":",
        ": ",
        "- ",
        "#",
        "'",
        "[",
        "b",
        "\n  b: 2",
        "\n    z: 1\n",
        "\nq:",
        "&y ",
        "\n---\n",
        "? ",
        "\t",
        "|",
        "<<: {}\n  ",
        "é",
    ];

    /// The texts that result from typing each of `TYPED` at each offset, over none, one and several characters.
    fn changed_texts(old: &str) -> Vec<String> {
        let mut texts = Vec::new();
        for start in 0..=old.len() {
            for length in [0, 1, 9] {
                if let Some((before, after)) = old.get(..start).zip(old.get(start + length..)) {
                    texts.extend(TYPED.iter().map(|typed| [before, typed, after].concat()));
                }
            }
        }
        texts
    }

    #[test]
    fn a_text_with_an_explicit_key_is_left_to_a_full_parse() {
        let reparse = |old: &str| Tree::reparse(old, &parse(FileId(0), old).unwrap().root, &old.replace('1', "12"));
        assert!(reparse("a: 1\n?\n? b\n").is_none());
        assert!(reparse("a: 1\nb: really?\n").is_some());
    }

    #[test]
    fn reparsing_agrees_with_a_full_parse_or_gives_up() {
        let mut tried = 0;
        let mut reparsed = 0;
        for old in [TEXT.to_owned(), TEXT.replace('\n', "\r\n")] {
            let root = parse(FileId(0), &old).unwrap().root;
            for new in changed_texts(&old) {
                tried += 1;
                if let Some(tree) = Tree::reparse(&old, &root, &new) {
                    reparsed += 1;
                    let fully_parsed = parse(FileId(0), &new).expect(&new);
                    assert_eq!(format!("{tree:?}"), format!("{fully_parsed:?}"), "{new:?}");
                }
            }
        }
        assert!(reparsed * 4 > tried, "only {reparsed} of {tried} were reparsed");
    }
}
