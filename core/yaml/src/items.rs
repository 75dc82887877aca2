//! Moves items between lists with their text: takes their comments away, and puts them in at given positions.

use std::collections::HashMap;

use tela_text::{FileId, TextEdit, line_break, line_end, line_start};

use crate::draft::Changed;
use crate::node::Style;
use crate::{Draft, DraftError, Node, Path, Value, parse};

/// An item to put into a list, which is made if there is none.
pub struct Insertion {
    pub list: Path,
    /// The position that it is to have. One past the end appends.
    pub index: usize,
    /// A list of just this item, flush left.
    pub yaml: String,
}

/// An insertion with its place among the items that its list has.
struct PlacedItem<'a> {
    insertion: &'a Insertion,
    /// The parsed list of just this item.
    single: Node,
    /// The position that it ends up at.
    index: usize,
    /// The position of the present item that it goes before. None if it is appended.
    before: Option<usize>,
}

impl PlacedItem<'_> {
    fn insert_into(&self, file: &mut Value) {
        match (file.at_mut(&self.insertion.list), self.single.items()) {
            (Some(Value::List { items, .. }), [item]) if !items.is_empty() => {
                items.insert(self.index.min(items.len()), Value::of(item));
            }
            _ => file.set(&self.insertion.list.0, Value::of(&self.single)),
        }
    }

    /// The lines of the item in a block list, without the last line break.
    fn lines(&self, indent: &str, line_break: &str) -> String {
        let text = if self.single.is_flow() {
            Value::of(&self.single).in_block().in_lines()
        } else {
            self.insertion.yaml.clone()
        };
        let indented = |line: &str| {
            if line.is_empty() {
                String::new()
            } else {
                format!("{indent}{line}")
            }
        };
        Vec::from_iter(text.lines().map(indented)).join(line_break)
    }
}

impl Draft {
    /// The insertions into one list must come in the order of their positions. However many there are, the file is
    /// parsed only a few times.
    pub fn insert_items(&mut self, insertions: &[Insertion]) -> Changed {
        let mut placed = Vec::new();
        let mut added: HashMap<&Path, usize> = HashMap::new();
        for insertion in insertions {
            let single = parse(FileId(0), &insertion.yaml)
                .map_err(|_| DraftError::Distorted)?
                .root;
            let length = self.get(&insertion.list).map_or(0, |list| list.items().len());
            let earlier = added.entry(&insertion.list).or_default();
            let position = insertion.index.saturating_sub(*earlier).min(length);
            let before = (position < length).then_some(position);
            placed.push(PlacedItem {
                insertion,
                single,
                index: position + *earlier,
                before,
            });
            *earlier += 1;
        }
        let (inner, last): (Vec<_>, Vec<_>) = placed.into_iter().partition(|item| item.before.is_some());
        self.insert_before_others(&inner)?;
        self.append_items(&last)
    }

    /// Removes the comment lines right above some items or entries, each given by its collection and its position.
    pub fn remove_comments_above(&mut self, children: &[(Path, usize)]) -> Changed {
        let text = self.text();
        let mut splices = Vec::new();
        for (path, index) in children {
            let Some(collection) = self.get(path) else { continue };
            let key = collection.entries().get(*index).map(|entry| &entry.key);
            if let Some(child) = collection.items().get(*index).or(key) {
                let line = line_start(text, child.span().start());
                splices.push(TextEdit::delete(comments_start(text, line)..line));
            }
        }
        let expected = Value::of(self.root());
        self.commit(splices, |root| Value::of(root) == expected)
    }

    fn insert_before_others(&mut self, items: &[PlacedItem]) -> Changed {
        if items.is_empty() {
            return Ok(());
        }
        let mut expected = Value::of(self.root());
        for item in items {
            item.insert_into(&mut expected);
        }
        let splices = items.iter().filter_map(|item| self.splice_before(item)).collect();
        // A list that is shared through an alias has to be written out, which a revision does.
        self.commit(splices, |root| Value::of(root) == expected)
            .or_else(|_| self.revise(|file| *file = expected))
    }

    fn splice_before(&self, item: &PlacedItem) -> Option<TextEdit> {
        let (text, list) = (self.text(), self.get(&item.insertion.list)?);
        let next = list.items().get(item.before?)?.span().start();
        if list.style() != Some(Style::Block) {
            return Some(TextEdit::insert(
                next,
                format!("{}, ", Value::of(item.single.items().first()?)),
            ));
        }
        let line = line_start(text, next);
        let start = comments_start(text, line);
        let lines = item.lines(indent_at(text, line), line_break(text)) + line_break(text);
        Some(TextEdit::insert(start, lines))
    }

    fn append_items(&mut self, items: &[PlacedItem]) -> Changed {
        if items.is_empty() {
            return Ok(());
        }
        self.revise(|file| {
            for item in items {
                item.insert_into(file);
            }
        })?;
        // The data is right by now. The items get their own text too, if that means the same here.
        let splices = items.iter().filter_map(|item| self.splice_over(item)).collect();
        let expected = Value::of(self.root());
        _ = self.commit(splices, |root| Value::of(root) == expected);
        Ok(())
    }

    fn splice_over(&self, item: &PlacedItem) -> Option<TextEdit> {
        let list = self.get(&item.insertion.list)?;
        if list.is_alias() || list.style() != Some(Style::Block) || item.single.is_flow() {
            return None;
        }
        let (text, written) = (self.text(), list.items().get(item.index)?.span());
        let line = line_start(text, written.start());
        Some(TextEdit::replace(
            line..line_end(text, written.end()),
            item.lines(indent_at(text, line), line_break(text)),
        ))
    }
}

fn indent_at(text: &str, line_start: usize) -> &str {
    let rest = &text[line_start..];
    &rest[..rest.len() - rest.trim_start_matches(' ').len()]
}

/// Where the comment lines right above a line begin.
pub fn comments_start(text: &str, line_start: usize) -> usize {
    let comments = text[..line_start]
        .split_inclusive('\n')
        .rev()
        .take_while(|line| line.trim_start().starts_with('#'));
    line_start - comments.map(str::len).sum::<usize>()
}
