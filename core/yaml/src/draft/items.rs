//! Moves list items with their text: inserts them with their comments, and removes the comments that they leave behind.

use std::collections::HashMap;

use tela_text::{FileId, TextEdit, leading_spaces, line_break, line_end, line_start};

use super::{Draft, DraftError, DraftResult};
use crate::{CollectionStyle, Node, Path, Value, parse, start_of_comments_above};

/// An item to put into a list.
pub struct ItemInsertion {
    /// The path of the list, which is created if it is missing.
    pub list: Path,
    /// The index that the item is to have. An index past the end appends.
    pub index: usize,
    /// The text of a list that has just this item and is not indented, such as `- host: web  # pinned`.
    pub yaml: String,
}

/// An insertion, with its place among the items that its list already has.
struct PlacedItem<'a> {
    insertion: &'a ItemInsertion,
    /// The parsed [`ItemInsertion::yaml`].
    one_item_list: Node,
    /// The index that the item has once all insertions are done.
    final_index: usize,
    /// The present index of the item that this one goes in front of, or `None` if it is appended.
    next_item: Option<usize>,
}

impl PlacedItem<'_> {
    fn insert_into(&self, data: &mut Value) {
        match (data.at_mut(&self.insertion.list), self.one_item_list.items()) {
            (Some(Value::List { items, .. }), [item]) if !items.is_empty() => {
                items.insert(self.final_index.min(items.len()), Value::of(item));
            }
            _ => data.set(&self.insertion.list.0, Value::of(&self.one_item_list)),
        }
    }

    /// The lines of the item for a block list, without the last line break. They are indented like the line of `text`
    /// that starts at `line`.
    fn lines_indented_like(&self, text: &str, line: usize) -> String {
        let yaml = if self.one_item_list.is_flow() {
            Value::of(&self.one_item_list).in_block().to_yaml()
        } else {
            self.insertion.yaml.clone()
        };
        let indentation = leading_spaces(&text[line..]);
        let indent = |line: &str| {
            if line.is_empty() {
                String::new()
            } else {
                format!("{indentation}{line}")
            }
        };
        let lines: Vec<String> = yaml.lines().map(indent).collect();
        lines.join(line_break(text))
    }
}

impl Draft {
    /// Inserts items with their own text. The insertions into one list must be in the order of their indices.
    ///
    /// The file is parsed only a few times, however many insertions there are.
    pub fn insert_items(&mut self, insertions: &[ItemInsertion]) -> DraftResult {
        let mut inserted = Vec::new();
        let mut appended = Vec::new();
        let mut counts_by_list: HashMap<&Path, usize> = HashMap::new();
        for insertion in insertions {
            let tree = parse(FileId(0), &insertion.yaml).map_err(|_| DraftError::MeaningChanged)?;
            let length = self.get(&insertion.list).map_or(0, |list| list.items().len());
            let earlier_insertions = counts_by_list.entry(&insertion.list).or_default();
            let present_index = insertion.index.saturating_sub(*earlier_insertions).min(length);
            let item = PlacedItem {
                insertion,
                one_item_list: tree.root,
                final_index: present_index + *earlier_insertions,
                next_item: (present_index < length).then_some(present_index),
            };
            *earlier_insertions += 1;

            if item.next_item.is_some() {
                inserted.push(item);
            } else {
                appended.push(item);
            }
        }
        self.insert_before_present_items(&inserted)?;
        self.append_items(&appended)
    }

    /// Removes the comment lines directly above some items or entries. Each is given by the path of its collection and
    /// its index there.
    pub fn remove_comments_above(&mut self, children: &[(Path, usize)]) -> DraftResult {
        let text = self.text();
        let mut edits = Vec::new();
        for (path, index) in children {
            let Some(collection) = self.get(path) else { continue };
            let key = collection.entries().get(*index).map(|entry| &entry.key);
            if let Some(child) = collection.items().get(*index).or(key) {
                let line = line_start(text, child.span().start());
                edits.push(TextEdit::delete(start_of_comments_above(text, line)..line));
            }
        }
        self.commit_same_data(edits)
    }

    /// Exchanges the item at an index of a list with the one before it. Each takes its comments along.
    pub fn exchange_items(&mut self, list_path: &Path, index: usize) -> DraftResult {
        let list = self.get(list_path).ok_or(DraftError::MeaningChanged)?;
        let Some([first, second]) = list.items().get(index.saturating_sub(1)..=index) else {
            return Err(DraftError::MeaningChanged);
        };
        let text = self.text();
        let [upper, lower] = [first, second].map(|item| {
            let span = item.span();
            if list.is_flow() {
                span.start()..span.end()
            } else {
                start_of_comments_above(text, line_start(text, span.start()))..line_end(text, span.end())
            }
        });
        let edits = vec![
            TextEdit::replace(upper.clone(), &text[lower.clone()]),
            TextEdit::replace(lower, &text[upper]),
        ];

        let mut expected = self.data();
        if let Some(Value::List { items, .. }) = expected.at_mut(list_path) {
            items.swap(index - 1, index);
        }
        // The comments are in the edits, and would otherwise be kept a second time.
        let keeps_comments = std::mem::take(&mut self.keeps_comments);
        let result = self.commit_expecting(edits, &expected);
        self.keeps_comments = keeps_comments;
        result.or_else(|_| self.revise(|data| *data = expected))
    }

    fn insert_before_present_items(&mut self, items: &[PlacedItem]) -> DraftResult {
        if items.is_empty() {
            return Ok(());
        }
        let mut expected = self.data();
        for item in items {
            item.insert_into(&mut expected);
        }

        let edits = items.iter().filter_map(|item| self.edit_to_insert_item(item)).collect();
        // The edits are refused if an alias shares a list. `revise` expands that alias first.
        self.commit_expecting(edits, &expected)
            .or_else(|_| self.revise(|data| *data = expected))
    }

    fn edit_to_insert_item(&self, item: &PlacedItem) -> Option<TextEdit> {
        let list = self.get(&item.insertion.list)?;
        let next_start = list.items().get(item.next_item?)?.span().start();
        if list.style() != Some(CollectionStyle::Block) {
            let value = Value::of(item.one_item_list.items().first()?);
            return Some(TextEdit::insert(next_start, format!("{value}, ")));
        }

        let text = self.text();
        let line = line_start(text, next_start);
        let lines = item.lines_indented_like(text, line) + line_break(text);
        Some(TextEdit::insert(start_of_comments_above(text, line), lines))
    }

    fn append_items(&mut self, items: &[PlacedItem]) -> DraftResult {
        if items.is_empty() {
            return Ok(());
        }
        self.revise(|data| {
            for item in items {
                item.insert_into(data);
            }
        })?;

        // The data is right by now. The items get their own text too, unless that means something else here.
        let edits = items
            .iter()
            .filter_map(|item| self.edit_to_restore_item_text(item))
            .collect();
        _ = self.commit_same_data(edits);
        Ok(())
    }

    /// Replaces the lines that `revise` wrote for an item by the item's own text.
    fn edit_to_restore_item_text(&self, item: &PlacedItem) -> Option<TextEdit> {
        let list = self.get(&item.insertion.list)?;
        if list.style() != Some(CollectionStyle::Block) || item.one_item_list.is_flow() {
            return None;
        }
        let text = self.text();
        let written = list.items().get(item.final_index)?.span();
        let line = line_start(text, written.start());
        Some(TextEdit::replace(
            line..line_end(text, written.end()),
            item.lines_indented_like(text, line),
        ))
    }
}
