//! Parses a large file after a small change by parsing only the entries around the change.

use std::ops::Range;

use tela_text::{FileId, Span, line_start};

use crate::node::{Content, Style};
use crate::parse::{MOST_LEVELS, Tree};
use crate::{Entry, Node, parse};

/// For a longer stretch than this, little is saved.
const MOST_BYTES: usize = 64 * 1024;

struct Change<'a> {
    file: FileId,
    old: &'a str,
    new: &'a str,
    /// What differs, in the old text.
    range: Range<usize>,
}

impl Tree {
    /// Whether each of its parts means the same without the others.
    pub fn is_plain(&self) -> bool {
        self.anchored.is_empty() && self.errors.is_empty()
    }

    /// The tree of a new text, from the root of a [plain](Self::is_plain) tree of an old one. None if it takes a
    /// parse of the whole to be sure.
    pub fn revised(old: &str, root: &Node, new: &str) -> Option<Self> {
        let (a, b) = (old.as_bytes(), new.as_bytes());
        let blocks = a
            .chunks_exact(256)
            .zip(b.chunks_exact(256))
            .take_while(|(a, b)| a == b)
            .count()
            * 256;
        let head = blocks + a[blocks..].iter().zip(&b[blocks..]).take_while(|(a, b)| a == b).count();
        let tail = a[head..]
            .iter()
            .rev()
            .zip(b[head..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        let root = Change {
            file: root.span().file,
            old,
            new,
            range: head..old.len() - tail,
        }
        .map(root, old.len(), 0)?;
        Some(Self {
            root,
            aliases: Vec::new(),
            anchored: Vec::new(),
            errors: Vec::new(),
        })
    }
}

impl Change<'_> {
    fn growth(&self) -> isize {
        self.new.len() as isize - self.old.len() as isize
    }

    /// A block map after the change, which lies between its first key and `end`.
    fn map(&self, map: &Node, end: usize, level: usize) -> Option<Node> {
        let Content::Mapping {
            written,
            effective: None,
            style: Style::Block,
        } = map.content()
        else {
            return None;
        };
        let line = |entry: &Entry| line_start(self.old, entry.key.span().start());
        let first = written
            .partition_point(|entry| entry.key.span().start() < self.range.start)
            .checked_sub(1)?;
        let after = first + 1 + written[first + 1..].partition_point(|entry| line(entry) <= self.range.end);
        let indent = |entry: &Entry| &self.old[line(entry)..entry.key.span().start()];
        let own = indent(&written[first]);
        if own.contains(|character| character != ' ') || written.get(after).is_some_and(|next| indent(next) != own) {
            return None;
        }
        let (Entry { key, value }, end) = (&written[first], written.get(after).map_or(end, line));
        let inner = (after == first + 1).then(|| self.map(value, end, level + 1)).flatten();
        let fresh = match inner {
            Some(value) => vec![Entry {
                key: key.clone(),
                value,
            }],
            None => self.entries(line(&written[first])..end, key.span().start(), level)?,
        };
        let is_new = |entry: &&Entry| {
            entry.key.text().is_none()
                || written[first..after]
                    .iter()
                    .all(|old| old.key.text() != entry.key.text())
        };
        if fresh
            .iter()
            .filter(is_new)
            .any(|entry| entry.key.text().is_none_or(|key| map.get(key).is_some()))
        {
            return None;
        }
        let rest = written[after..].iter().map(|entry| shifted_entry(entry, self.growth()));
        let written: Box<[Entry]> = written[..first].iter().cloned().chain(fresh).chain(rest).collect();
        let span = Span::new(self.file, map.span().start()..written.last()?.value.span().end());
        Some(Node::new(
            span,
            Content::Mapping {
                written,
                effective: None,
                style: Style::Block,
            },
        ))
    }

    /// The entries that some whole lines of the old text have become. The first must still start at `key`.
    fn entries(&self, lines: Range<usize>, key: usize, level: usize) -> Option<Vec<Entry>> {
        let text = self
            .new
            .get(lines.start..lines.end.checked_add_signed(self.growth())?)?;
        // A document marker would end more than these lines.
        if text.len() > MOST_BYTES || text.contains("---") || text.contains("...") {
            return None;
        }
        let tree = parse(self.file, text)
            .ok()
            .filter(|tree| tree.is_plain() && level + depth(&tree.root) <= MOST_LEVELS)?;
        let Content::Mapping {
            written,
            effective: None,
            style: Style::Block,
        } = tree.root.content()
        else {
            return None;
        };
        let starts = [tree.root.span(), written.first()?.key.span()].map(|span| lines.start + span.start());
        (starts == [key; 2]).then(|| {
            written
                .iter()
                .map(|entry| shifted_entry(entry, lines.start as isize))
                .collect()
        })
    }
}

fn depth(node: &Node) -> usize {
    node.style()
        .map_or(0, |_| 1 + node.written_children().map(depth).max().unwrap_or_default())
}

fn shifted_entry(Entry { key, value }: &Entry, by: isize) -> Entry {
    Entry {
        key: shifted(key, by),
        value: shifted(value, by),
    }
}

fn shifted(node: &Node, by: isize) -> Node {
    let entries = |entries: &[Entry]| entries.iter().map(|entry| shifted_entry(entry, by)).collect();
    let content = match node.content() {
        _ if by == 0 => return node.clone(),
        Content::Scalar { text, kind, quoting } => Content::Scalar {
            text: text.clone(),
            kind: *kind,
            quoting: *quoting,
        },
        Content::Sequence { items, style } => Content::Sequence {
            items: items.iter().map(|item| shifted(item, by)).collect(),
            style: *style,
        },
        Content::Mapping {
            written,
            effective,
            style,
        } => Content::Mapping {
            written: entries(written),
            effective: effective.as_deref().map(entries),
            style: *style,
        },
        Content::Alias(target) => Content::Alias(target.clone()),
    };
    let [start, end] = [node.span().start(), node.span().end()].map(|offset| offset.saturating_add_signed(by));
    Node::new(Span::new(node.span().file, start..end), content)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every piece is typed at every place, over none, one and several characters.
    #[test]
    fn it_agrees_with_a_parse_of_the_whole_or_declines() {
        let clean = "# é\na:\n  b: 1  # c\n  d:\n  - e: [f,\n      g]\n\n  h: |+\n    i\n\n  j:\n    k: 'l'\n    m:\nn: o\n  p\n";
        let pieces = [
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
        let (mut tried, mut revised) = (0, 0);
        for old in [clean.to_owned(), clean.replace('\n', "\r\n")] {
            let root = parse(FileId(0), &old).unwrap().root;
            for (start, length, piece) in (0..=old.len()).flat_map(|start| {
                [0, 1, 9]
                    .into_iter()
                    .flat_map(move |length| pieces.map(|piece| (start, length, piece)))
            }) {
                let Some((head, tail)) = old.get(..start).zip(old.get(start + length..)) else {
                    continue;
                };
                let new = [head, piece, tail].concat();
                tried += 1;
                if let Some(tree) = Tree::revised(&old, &root, &new) {
                    revised += 1;
                    assert_eq!(
                        format!("{:?}", Ok::<_, ()>(tree)),
                        format!("{:?}", parse(FileId(0), &new)),
                        "{new:?}"
                    );
                }
            }
        }
        assert!(revised * 4 > tried, "{revised} of {tried}");
    }
}
