//! Brings a draft to wholly new data with few text edits, so that whatever stays the same keeps its text.
//!
//! It works in rounds. Each round compares the tree with the wanted data, and makes one kind of change: it expands the
//! aliases that the edits would disturb, or else inserts and replaces, or else removes.

use std::collections::{HashMap, HashSet};

use tela_text::{Span, TextEdit};

use super::{Draft, DraftError, DraftResult};
use crate::{CollectionStyle, Entry, Node, Value};

/// A revision that takes more rounds than this is not getting closer to the wanted data.
const MAX_ROUNDS: usize = 12;

impl Draft {
    /// Changes the data as a whole. `change` is given a copy of the present data, and edits it.
    ///
    /// An entry or an item that is removed takes the comments above it along. An alias stays if it is to change just as
    /// its anchor does, and is expanded otherwise. The [`Reach`](super::Reach) plays no part.
    pub fn revise(&mut self, change: impl FnOnce(&mut Value)) -> DraftResult {
        let mut wanted = self.data();
        change(&mut wanted);

        for _ in 0..MAX_ROUNDS {
            let mut round = Round::new(self);
            round.compare(None, self.root(), &wanted);
            let disturbed: Vec<Node> = self
                .tree
                .aliases
                .iter()
                .filter(|alias| round.disturbs(alias))
                .cloned()
                .collect();

            // A new entry may be placed relative to one that is removed, so the two never happen in one round.
            let edits = if round.additions.is_empty() {
                round.removals
            } else {
                round.additions
            };
            if edits.is_empty() {
                return if self.data() == wanted {
                    Ok(())
                } else {
                    Err(DraftError::MeaningChanged)
                };
            }

            let has_expanded = self.expand_aliases(&disturbed)?;
            if !has_expanded {
                // The data is checked once a round finds nothing more to do.
                self.commit(edits, |_| true)?;
            }
        }
        Err(DraftError::MeaningChanged)
    }

    /// Moves a key of the root map to the front, and removes its duplicates.
    pub fn move_key_first(&mut self, key: &str) -> DraftResult {
        let root = self.root();
        let entries = root.written_entries();
        let has_key = |index: &usize| entries[*index].key.text() == Some(key);
        let later_indices: Vec<usize> = (1..entries.len()).filter(has_key).collect();
        let Some(value) = root.get(key) else {
            return Ok(());
        };
        if later_indices.is_empty() {
            return Ok(());
        }

        let mut edits = self.splicer().remove(root, &later_indices);
        if !has_key(&0) {
            edits.push(self.splicer().prepend_entry(root, &Value::text(key), &Value::of(value)));
        }
        self.commit_same_data(edits)
    }
}

/// One comparison of the tree with the wanted data, and the edits that it found.
struct Round<'a> {
    draft: &'a Draft,
    /// The edits that insert or replace text.
    additions: Vec<TextEdit>,
    /// The edits that remove entries and items.
    removals: Vec<TextEdit>,
    /// The nodes that are replaced or removed, together with any anchors inside them.
    discarded: Vec<Span>,
    /// The nodes that stay while their data changes: collections that get children, and aliases whose anchors change.
    modified: Vec<Span>,
    /// The wanted data of each node that differs. An anchor comes before its aliases, so they find its new data here.
    new_data: HashMap<Span, &'a Value>,
    /// The aliases that will have the wanted data once their anchors have changed.
    kept_aliases: HashSet<Span>,
}

impl<'a> Round<'a> {
    fn new(draft: &'a Draft) -> Self {
        Self {
            draft,
            additions: Vec::new(),
            removals: Vec::new(),
            discarded: Vec::new(),
            modified: Vec::new(),
            new_data: HashMap::new(),
            kept_aliases: HashSet::new(),
        }
    }

    /// Whether the edits would remove the anchor of an alias that stays, or give the alias data that is not wanted.
    fn disturbs(&self, alias: &Node) -> bool {
        if self.kept_aliases.contains(&alias.span()) {
            return false;
        }
        let anchored = alias.resolve_alias().span();
        let is_discarded = |span: Span| self.discarded.iter().any(|discarded| discarded.contains(span));
        let mut changes = self.discarded.iter().chain(&self.modified);
        let is_anchor_affected = is_discarded(anchored) || changes.any(|&changed| anchored.contains(changed));
        is_anchor_affected && !is_discarded(alias.span())
    }

    /// The data that an alias gets from its anchor, if `node` is an alias and its anchor changes.
    fn new_data_of_alias(&self, node: &Node) -> Option<&'a Value> {
        if !node.is_alias() {
            return None;
        }
        self.new_data.get(&node.resolve_alias().span()).copied()
    }

    fn keep_alias(&mut self, alias: &Node) {
        self.kept_aliases.insert(alias.span());
        self.modified.push(alias.span());
    }

    /// Finds the edits that turn `old`, which is written in `parent`, into `new`.
    fn compare(&mut self, parent: Option<&Node>, old: &Node, new: &'a Value) {
        if Value::of(old) == *new {
            return;
        }
        if self.new_data_of_alias(old) == Some(new) {
            self.keep_alias(old);
            return;
        }
        self.new_data.insert(old.span(), new);

        if let Some(edits) = self.edits_to_nest(old, new) {
            self.additions.extend(edits);
            self.modified.push(old.span());
            return;
        }

        let can_edit_children = matches!(old.style(), Some(CollectionStyle::Block | CollectionStyle::Flow));
        let are_maps = !old.entries().is_empty() && !new.entries().is_empty();
        let are_lists = !old.items().is_empty() && !new.items().is_empty();
        if can_edit_children && are_lists {
            self.compare_lists(old, new.items());
        } else if can_edit_children
            && are_maps
            && let Some(merged_keys) = self.accept_merge_keys(old, new.entries())
        {
            self.compare_maps(old, new.entries(), merged_keys);
        } else {
            self.additions.extend(self.draft.splicer().replace(parent, old, new));
            self.discarded.push(old.span());
        }
    }

    /// Recognises entries of a block map that become the items of a list, or that move under a new key. They are
    /// indented where they are, and a later round compares their values.
    fn edits_to_nest(&self, old: &Node, new: &Value) -> Option<Vec<TextEdit>> {
        if old.style() != Some(CollectionStyle::Block) || old.written_entries().is_empty() {
            return None;
        }
        let old_keys: Vec<&str> = old
            .written_entries()
            .iter()
            .map(|entry| entry.key.text())
            .collect::<Option<_>>()?;

        let has_only_key = |(key, item): (&&str, &Value)| item.entries().len() == 1 && item.get(key).is_some();
        if old_keys.len() == new.items().len() && old_keys.iter().zip(new.items()).all(has_only_key) {
            return Some(self.draft.splicer().turn_entries_into_items(old));
        }

        let old_key_set: HashSet<&str> = old_keys.iter().copied().collect();
        let new_key_set: HashSet<&str> = new.entries().iter().filter_map(|(key, _)| key.as_text()).collect();
        let removed: Vec<usize> = (0..old_keys.len())
            .filter(|&index| !new_key_set.contains(old_keys[index]))
            .collect();
        new.entries().iter().find_map(|(key, value)| {
            let added_key = key.as_text().filter(|key| !old_key_set.contains(key))?;
            let is_moved = |&index: &usize| value.get(old_keys[index]).is_some();
            let moved: Vec<usize> = removed.iter().copied().filter(is_moved).collect();
            let first_run = moved.chunk_by(|index, next| index + 1 == *next).next()?;
            let indices = first_run[0]..first_run[0] + first_run.len();
            Some(self.draft.splicer().nest_under_key(old, indices, added_key))
        })
    }

    /// Keeps the merge keys of a map, and returns the keys for which they bring in the wanted value.
    ///
    /// Returns `None` if they bring in a key that is not wanted at all. The map must then be written anew.
    fn accept_merge_keys(&mut self, map: &Node, wanted: &[(Value, Value)]) -> Option<Vec<String>> {
        let sources: Vec<&Node> = map.written_entries().iter().flat_map(Entry::merge_sources).collect();
        if sources.is_empty() {
            return Some(Vec::new());
        }

        // An earlier source overrides a later one.
        let mut merged: HashMap<String, Value> = HashMap::new();
        for source in sources.iter().rev() {
            let data = self
                .new_data_of_alias(source)
                .map_or_else(|| Value::of(source), Value::clone);
            merged.extend(data.entries().iter().map(|(key, value)| (key_text(key), value.clone())));
        }

        let wanted = by_key_text(wanted);
        let mut merged_keys = Vec::new();
        for (key, value) in merged {
            let (_, wanted_value) = wanted.get(&key)?;
            if *wanted_value == value {
                merged_keys.push(key);
            }
        }

        for source in sources {
            if self.new_data_of_alias(source).is_some() {
                self.keep_alias(source);
            }
        }
        Some(merged_keys)
    }

    /// Compares two maps entry by entry. `merged_keys` are the keys that need no entry, since a merge key has them.
    fn compare_maps(&mut self, old: &Node, new: &'a [(Value, Value)], merged_keys: Vec<String>) {
        let wanted = by_key_text(new);
        // The index of the written entry for each key that the map has. A merged key has no such entry.
        let mut present: HashMap<String, Option<usize>> = merged_keys.into_iter().map(|key| (key, None)).collect();
        let mut removed = Vec::new();
        for entry in old.entries().iter().filter(|entry| !old.has_merged(&entry.value)) {
            let index = old
                .written_entries()
                .partition_point(|written| written.key.span() < entry.key.span());
            let old_key = Value::of(&entry.key);
            present.insert(key_text(&old_key), Some(index));

            let Some((new_key, new_value)) = wanted.get(&key_text(&old_key)) else {
                removed.push(index);
                self.discarded.push(entry.span());
                continue;
            };
            // The number `1` and the string `'1'` are different keys with the same text.
            if *new_key != old_key {
                let text = self.draft.writer.flow(new_key);
                self.additions.push(TextEdit::replace(entry.key.span().range(), text));
                self.discarded.push(entry.key.span());
            }
            self.compare(Some(old), &entry.value, new_value);
        }

        self.insert_missing_entries(old, new, &present);
        removed.sort_unstable();
        self.remove_children(old, &removed);
    }

    /// Inserts each new entry where the customary order has it, or else after the key that precedes it in `new`.
    fn insert_missing_entries(&mut self, map: &Node, new: &[(Value, Value)], present: &HashMap<String, Option<usize>>) {
        let mut next_index = map
            .written_entries()
            .iter()
            .take_while(|entry| entry.is_merge())
            .count();
        for (key, value) in new {
            match present.get(&key_text(key)) {
                Some(Some(index)) => next_index = index + 1,
                Some(None) => {}
                None => {
                    let customary = key.as_text().and_then(|key| self.draft.customary_index(map, key));
                    let edit = self
                        .draft
                        .splicer()
                        .insert_entry(map, customary.unwrap_or(next_index), key, value);
                    self.additions.push(edit);
                    self.modified.push(map.span());
                }
            }
        }
    }

    /// Compares two lists item by item. If the list gets shorter, the items that stay are recognised by their data, or
    /// else by their first key.
    fn compare_lists(&mut self, old: &Node, new: &'a [Value]) {
        let old_values: Vec<Value> = old.items().iter().map(Value::of).collect();
        let mut removed = Vec::new();
        let mut next_old = 0;
        for (new_index, value) in new.iter().enumerate() {
            // Enough old items must be left for the values after this one.
            let last_candidate = next_old.max((old_values.len() + new_index).saturating_sub(new.len()));
            let candidates = old_values.get(next_old..=last_candidate).unwrap_or_default();
            let equal = candidates.iter().position(|candidate| candidate == value);
            let similar = || {
                candidates
                    .iter()
                    .position(|candidate| first_key(candidate) == first_key(value))
            };
            let old_index = next_old + equal.or_else(similar).unwrap_or(0);

            removed.extend(next_old..old_index);
            next_old = old_index + 1;
            match old.items().get(old_index) {
                Some(item) => self.compare(Some(old), item, value),
                None => {
                    self.additions.push(self.draft.splicer().append_item(old, value));
                    self.modified.push(old.span());
                }
            }
        }

        removed.extend(next_old..old_values.len());
        self.discarded
            .extend(removed.iter().map(|&index| old.items()[index].span()));
        self.remove_children(old, &removed);
    }

    fn remove_children(&mut self, collection: &Node, indices: &[usize]) {
        if !indices.is_empty() {
            self.removals
                .extend(self.draft.splicer().remove_with_comments(collection, indices));
        }
    }
}

/// The text by which old and new keys are paired. A key that is not a scalar is written on one line.
fn key_text(key: &Value) -> String {
    key.as_text().map_or_else(|| key.to_string(), str::to_owned)
}

fn by_key_text(entries: &[(Value, Value)]) -> HashMap<String, &(Value, Value)> {
    entries.iter().map(|entry| (key_text(&entry.0), entry)).collect()
}

fn first_key(map: &Value) -> Option<&Value> {
    map.entries().first().map(|(key, _)| key)
}
