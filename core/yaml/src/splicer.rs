//! The smallest splices that replace, add and remove nodes.

use std::ops::Range;

use tela_text::{TextEdit, column, line_end, line_start, next_line, starts_line};

use crate::node::{Quoting, Style};
use crate::parse::{skip_properties, skip_trivia};
use crate::writer::{Rendered, Writer, chosen_quoting, string};
use crate::{Node, Value};

pub(super) struct Splicer<'a> {
    pub text: &'a str,
    pub writer: Writer,
}

impl Splicer<'_> {
    /// Replaces a node that may be the root, which has no parent.
    pub fn replace_in(&self, parent: Option<&Node>, old: &Node, new: &Value) -> Vec<TextEdit> {
        let ending = if old.span().is_empty() {
            self.writer.line_break
        } else {
            ""
        };
        let root = || {
            vec![TextEdit::replace(
                old.span().range(),
                self.writer.block(new, 0) + ending,
            )]
        };
        parent.map_or_else(root, |parent| self.replace(parent, old, new))
    }

    /// Replaces `old`, which is a value or an item written directly in `parent`.
    pub fn replace(&self, parent: &Node, old: &Node, new: &Value) -> Vec<TextEdit> {
        let in_flow = parent.style() != Some(Style::Block);
        let stays_flow = old.style() == Some(Style::Flow) && old.written_children().next().is_some();
        let key = parent
            .written_entries()
            .iter()
            .find(|entry| entry.value.span() == old.span())
            .map(|entry| &entry.key);
        let head = match (new, chosen_quoting(old, in_flow)) {
            (Value::Text(text), quoting @ (Quoting::Single | Quoting::Double)) => string(text, quoting, in_flow),
            _ if in_flow || stays_flow => self.writer.flow(new),
            _ => match key {
                Some(key) => {
                    let like_old = match (new, old.quoting()) {
                        (Value::Text(text), Some(Quoting::Block)) => {
                            self.writer.like_block(text, &self.text[old.span().range()])
                        }
                        _ => None,
                    };
                    return self.replace_under_key(
                        key,
                        old,
                        like_old.unwrap_or_else(|| self.writer.under_key(new, self.column(parent))),
                    );
                }
                None => self
                    .writer
                    .block(new, self.column(old) + usize::from(old.span().is_empty())),
            },
        };
        let lead = match key {
            _ if !old.span().is_empty() => "",
            Some(key) if key.span().end() == old.span().start() => ": ",
            _ => " ",
        };
        vec![TextEdit::replace(old.span().range(), format!("{lead}{head}"))]
    }

    /// A comment on the key's line stays there, whether the value leaves that line or comes onto it.
    fn replace_under_key(&self, key: &Node, old: &Node, Rendered { head, below }: Rendered) -> Vec<TextEdit> {
        let after_colon = skip_properties(
            self.text,
            (skip_trivia(self.text, key.span().end()) + 1).min(old.span().start()),
        );
        let spaced = if head.is_empty() {
            String::new()
        } else {
            format!(" {head}")
        };
        let (key_line_end, last_line_end) = (line_end(self.text, after_colon), line_end(self.text, old.span().end()));
        if old.span().start() > key_line_end {
            return vec![
                TextEdit::insert(after_colon, spaced),
                TextEdit::replace(key_line_end..last_line_end, below),
            ];
        }
        if old.quoting() == Some(Quoting::Block) {
            let header = &self.text[old.span().start()..key_line_end];
            let indicators_end = old.span().start() + header.find([' ', '\t']).unwrap_or(header.len());
            return vec![
                TextEdit::replace(after_colon..indicators_end, spaced),
                TextEdit::replace(key_line_end..last_line_end, below),
            ];
        }
        let on_line = match old.span().is_empty() || head.is_empty() {
            true => TextEdit::replace(after_colon..old.span().end(), spaced),
            false => TextEdit::replace(old.span().range(), head),
        };
        vec![on_line, TextEdit::insert(last_line_end, below)]
    }

    /// Adds an entry to a map that has some, in front of the written entry at `position` or else at the end.
    pub fn insert(&self, map: &Node, position: usize, key: &Value, value: &Value) -> TextEdit {
        match map.style() {
            Some(Style::Block) => self.add_block(map, position, &self.writer.entry(key, value, self.column(map))),
            _ => self.add_flow(map, &self.writer.flow_entry(key, value)),
        }
    }

    /// Adds an entry in front of the first of a map that has some.
    pub fn prepend(&self, map: &Node, key: &Value, value: &Value) -> TextEdit {
        let first = self
            .extents(map)
            .first()
            .map_or(map.span().start(), |extent| extent.start);
        if map.style() == Some(Style::Block) {
            return self.insert(map, 0, key, value);
        }
        let gap = if starts_line(self.text, first) {
            self.writer.new_line(column(self.text, first))
        } else {
            " ".into()
        };
        TextEdit::insert(first, format!("{},{gap}", self.writer.flow_entry(key, value)))
    }

    /// Adds an item to the end of a list that has some.
    pub fn append(&self, list: &Node, value: &Value) -> TextEdit {
        if list.style() != Some(Style::Block) {
            return self.add_flow(list, &self.writer.flow(value));
        }
        let after_dash = &self.text[list.span().start() + 1..line_end(self.text, list.span().start())];
        let gap = after_dash
            .find(|character| character != ' ')
            .filter(|&at| !after_dash[at..].starts_with('#'));
        let gap = gap.unwrap_or(1).max(1);
        let item = self.writer.block(value, self.column(list) + 1 + gap);
        self.add_block(list, usize::MAX, &format!("-{:gap$}{item}", ""))
    }

    /// Adds a copy of an entry, with its comments, under another key at the end of the same map.
    pub fn copy(&self, map: &Node, key: &Node, value: &Node, new_key: &str) -> TextEdit {
        let is_block = map.style() == Some(Style::Block);
        let end = if is_block {
            line_end(self.text, value.span().end())
        } else {
            value.span().end()
        };
        let entry = string(new_key, chosen_quoting(key, !is_block), !is_block) + &self.text[key.span().end()..end];
        if is_block {
            self.add_block(map, usize::MAX, &entry)
        } else {
            self.add_flow(map, &entry)
        }
    }

    /// Moves a run of the entries of a block map under a new key, with their comments.
    pub fn nest(&self, map: &Node, run: Range<usize>, key: &str) -> Vec<TextEdit> {
        let (extents, column) = (self.extents(map), self.column(map));
        let floor = run.start.checked_sub(1).map_or(0, |previous| extents[previous].end);
        let start = self.start_with_comments(extents[run.start].start, floor);
        let head = string(key, Quoting::Plain, false) + ":" + &self.writer.new_line(column + self.writer.indent);
        self.indent(
            head,
            start..self.end_of_block(extents[run.end - 1].end, column),
            self.writer.indent,
        )
    }

    /// Makes each entry of a block map an item of a list.
    pub fn itemise(&self, map: &Node) -> Vec<TextEdit> {
        self.extents(map)
            .into_iter()
            .flat_map(|extent| self.indent("- ".to_owned(), extent, 2))
            .collect()
    }

    /// Puts a text in front of a range, and indents the range's further lines.
    fn indent(&self, head: String, range: Range<usize>, by: usize) -> Vec<TextEdit> {
        let lines = std::iter::successors(next_line(self.text, range.start), |&line| next_line(self.text, line));
        let filled = lines
            .take_while(|&line| line < range.end)
            .filter(|&line| line_end(self.text, line) > line);
        filled
            .map(|line| TextEdit::insert(line, " ".repeat(by)))
            .chain([TextEdit::insert(range.start, head)])
            .collect()
    }

    fn add_block(&self, collection: &Node, position: usize, child: &str) -> TextEdit {
        let extents = self.extents(collection);
        let column = self.column(collection);
        let is_airy = matches!(extents.as_slice(), [.., a, b] if self.has_blank_line(a.end..b.start));
        let separator = format!(
            "{}{}",
            if is_airy { self.writer.line_break } else { "" },
            self.writer.new_line(column)
        );
        match position.min(extents.len()).checked_sub(1) {
            Some(previous) => TextEdit::insert(self.end_of_block(extents[previous].end, column), separator + child),
            None => TextEdit::insert(
                self.start_with_comments(collection.span().start(), 0),
                format!("{child}{separator}"),
            ),
        }
    }

    fn add_flow(&self, collection: &Node, child: &str) -> TextEdit {
        let last = self.extents(collection).pop().unwrap_or(collection.span().range());
        if !starts_line(self.text, last.start) {
            return TextEdit::insert(last.end, format!(", {child}"));
        }
        let new_line = self.writer.new_line(column(self.text, last.start));
        // A comment stays with the child whose line it is on.
        let rest = self.text[last.end..line_end(self.text, last.end)].to_owned();
        match rest
            .trim_start()
            .strip_prefix(',')
            .unwrap_or(&rest)
            .trim_start()
            .starts_with('#')
        {
            true if rest.trim_start().starts_with(',') => {
                TextEdit::insert(last.end + rest.len(), format!("{new_line}{child},"))
            }
            true => TextEdit::replace(last.end..last.end + rest.len(), format!(",{rest}{new_line}{child}")),
            false => TextEdit::insert(last.end, format!(",{new_line}{child}")),
        }
    }

    /// Removes the written children at some positions, in ascending order. At least one child must stay.
    pub fn remove(&self, collection: &Node, positions: &[usize]) -> Vec<TextEdit> {
        self.remove_extents(collection, &self.extents(collection), positions)
    }

    /// Like [`Self::remove`], but the comments directly above each child go with it.
    pub fn remove_with_comments(&self, collection: &Node, positions: &[usize]) -> Vec<TextEdit> {
        let mut extents = self.extents(collection);
        for &position in positions.iter().filter(|_| collection.style() == Some(Style::Block)) {
            let floor = position.checked_sub(1).map_or(0, |previous| extents[previous].end);
            extents[position].start = self.start_with_comments(extents[position].start, floor);
        }
        self.remove_extents(collection, &extents, positions)
    }

    fn remove_extents(&self, collection: &Node, extents: &[Range<usize>], positions: &[usize]) -> Vec<TextEdit> {
        let runs = positions
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| (run[0], run[run.len() - 1]));
        let ranges = runs.map(|(first, last)| {
            let run = extents[first].start..extents[last].end;
            let (previous, next) = (first.checked_sub(1).map(|index| &extents[index]), extents.get(last + 1));
            let rest = self.text[run.end..line_end(self.text, run.end)].trim_start();
            let rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
            let has_own_lines = starts_line(self.text, run.start) && (rest.is_empty() || rest.starts_with('#'));
            let leaves_comma = collection.style() != Some(Style::Block) && next.is_none();
            match (previous, next) {
                (Some(previous), _) if leaves_comma && !self.text[previous.end..run.start].contains('#') => {
                    previous.end..run.end
                }
                _ if has_own_lines => self.whole_lines(run, previous.is_some(), next.is_some()),
                (_, Some(next)) => run.start..self.next_comment(run.end..next.start),
                _ => run,
            }
        });
        ranges.map(TextEdit::delete).collect()
    }

    /// The lines of a range, with the blank lines that set it off from its neighbours.
    fn whole_lines(&self, range: Range<usize>, has_previous: bool, has_next: bool) -> Range<usize> {
        let is_blank = |start: usize| self.text[start..line_end(self.text, start)].trim().is_empty();
        let start = line_start(self.text, range.start);
        let end = line_end(self.text, range.end);
        let following = next_line(self.text, end);
        if !has_previous {
            let lines = std::iter::successors(following, |&line| next_line(self.text, line));
            return start..{ lines }.find(|&line| !is_blank(line)).unwrap_or(end);
        }
        let before = &self.text[..start];
        if !has_next || following.is_some_and(is_blank) {
            return line_end(self.text, before.trim_end().len())..end;
        }
        start..following.unwrap_or(end)
    }

    /// The first comment with a line of its own in a gap between two children, or else the end of the gap.
    fn next_comment(&self, gap: Range<usize>) -> usize {
        let from = line_end(self.text, gap.start).min(gap.end);
        self.text[from..gap.end].find('#').map_or(gap.end, |at| from + at)
    }

    /// The range of each written child, from its dash or anchor to the end of its value.
    fn extents(&self, collection: &Node) -> Vec<Range<usize>> {
        let is_bracketed = collection.style() == Some(Style::Flow);
        let mut at = collection.span().start() + usize::from(is_bracketed);
        let values = collection
            .items()
            .iter()
            .chain(collection.written_entries().iter().map(|entry| &entry.value));
        let extent = |value: &Node| {
            let mut start = skip_trivia(self.text, at);
            if is_bracketed && self.text[start..].starts_with(',') {
                start = skip_trivia(self.text, start + 1);
            }
            at = value.span().end();
            start.min(at)..at
        };
        values.map(extent).collect()
    }

    /// The end of a child's last line, or of the comments below that are indented as part of it.
    fn end_of_block(&self, child_end: usize, column: usize) -> usize {
        let mut end = line_end(self.text, child_end);
        while let Some(start) = next_line(self.text, end) {
            let line = &self.text[start..line_end(self.text, start)];
            if !line.trim_start().starts_with('#') || line.len() - line.trim_start().len() <= column {
                break;
            }
            end = start + line.len();
        }
        end
    }

    /// The start of a child, or of the comments directly above it in the same column. `floor` is the end of the
    /// child before it, or 0 for the first.
    fn start_with_comments(&self, mut start: usize, floor: usize) -> usize {
        let indentation = &self.text[line_start(self.text, start)..start];
        loop {
            let before = &self.text[..line_start(self.text, start)];
            let Some(above) = before.strip_suffix(self.writer.line_break) else {
                return start;
            };
            let line = line_start(self.text, above.len());
            let is_comment = above[line..]
                .strip_prefix(indentation)
                .is_some_and(|rest| rest.starts_with('#'));
            // At the margin, a comment above the first child is the file's header.
            if !is_comment || line < floor || (indentation.is_empty() && floor == 0) {
                return start;
            }
            start = line + indentation.len();
        }
    }

    fn has_blank_line(&self, gap: Range<usize>) -> bool {
        let lines: Vec<&str> = self.text[gap].split(self.writer.line_break).collect();
        matches!(lines.as_slice(), [_, between @ .., _] if between.iter().any(|line| line.trim().is_empty()))
    }

    fn column(&self, node: &Node) -> usize {
        column(self.text, node.span().start())
    }
}
