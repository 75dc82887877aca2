//! Brings a draft to wholly new data with as few splices as it takes, so that what stays the same keeps its text.

use std::collections::{HashMap, HashSet};

use tela_text::{Span, TextEdit};

use crate::draft::{Changed, is_merged};
use crate::node::Style;
use crate::{Draft, DraftError, Entry, Node, Value};

/// Aliases are written out, then things are added, then removed. More rounds than this mean that it does not settle.
const MOST_ROUNDS: usize = 12;

impl Draft {
    /// Changes the data as a whole. An entry or an item that goes takes the comments above it along. An alias is
    /// written out unless it is to change just as its anchor does.
    pub fn revise(&mut self, change: impl FnOnce(&mut Value)) -> Changed {
        let mut wanted = Value::of(self.root());
        change(&mut wanted);
        for _ in 0..MOST_ROUNDS {
            let mut plan = Plan::new(self);
            plan.compare(None, self.root(), &wanted);
            let disturbed: Vec<Node> = self
                .tree
                .aliases
                .iter()
                .filter(|alias| plan.disturbs(alias))
                .cloned()
                .collect();
            // A new entry may be anchored to one that goes, so the two never happen in one round.
            let splices = if plan.additions.is_empty() {
                plan.removals
            } else {
                plan.additions
            };
            if splices.is_empty() {
                return if Value::of(self.root()) == wanted {
                    Ok(())
                } else {
                    Err(DraftError::Distorted)
                };
            }
            if !self.write_out(&disturbed)? {
                self.commit(splices, |_| true)?;
            }
        }
        Err(DraftError::Distorted)
    }

    /// Makes a key of the root the first, and has it there only once.
    pub fn put_first(&mut self, key: &str) -> Changed {
        let root = self.root().clone();
        let (entries, splicer) = (root.written_entries(), self.splicer());
        let later = Vec::from_iter((1..entries.len()).filter(|&position| entries[position].key.text() == Some(key)));
        let Some(value) = root.get(key).map(Value::of).filter(|_| !later.is_empty()) else {
            return Ok(());
        };
        let mut splices = splicer.remove(&root, &later);
        if entries[0].key.text() != Some(key) {
            splices.push(splicer.prepend(&root, &Value::text(key), &value));
        }
        self.commit(splices, |new| Value::of(new) == Value::of(&root))
    }
}

struct Plan<'a> {
    draft: &'a Draft,
    /// Insertions and replacements.
    additions: Vec<TextEdit>,
    removals: Vec<TextEdit>,
    /// What is replaced or removed.
    lost: Vec<Span>,
    /// What changes and stays: collections that get more children, and aliases that follow their anchors.
    grown: Vec<Span>,
    /// The new data of the nodes that change. An anchor comes before its aliases, so they find it here.
    futures: HashMap<Span, &'a Value>,
    /// The aliases that are right once their anchors have changed.
    followers: HashSet<Span>,
}

impl<'a> Plan<'a> {
    fn new(draft: &'a Draft) -> Self {
        let (additions, removals, lost, grown, futures, followers) = Default::default();
        Self {
            draft,
            additions,
            removals,
            lost,
            grown,
            futures,
            followers,
        }
    }

    fn disturbs(&self, alias: &Node) -> bool {
        let anchor = alias.target().span();
        let is_lost = |span: Span| self.lost.iter().any(|lost| lost.contains(span));
        let is_changed = || {
            self.lost
                .iter()
                .chain(&self.grown)
                .any(|&changed| anchor.contains(changed))
        };
        !self.followers.contains(&alias.span()) && (is_lost(anchor) || is_changed()) && !is_lost(alias.span())
    }

    /// What the anchor of an alias is to become, if it changes.
    fn future(&self, alias: &Node) -> Option<&'a Value> {
        self.futures
            .get(&alias.target().span())
            .copied()
            .filter(|_| alias.is_alias())
    }

    fn follow(&mut self, alias: &Node) {
        self.followers.insert(alias.span());
        self.grown.push(alias.span());
    }

    fn compare(&mut self, parent: Option<&Node>, old: &Node, new: &'a Value) {
        if Value::of(old) == *new {
            return;
        }
        if self.future(old) == Some(new) {
            return self.follow(old);
        }
        self.futures.insert(old.span(), new);
        if let Some(splices) = self.reshaping(old, new) {
            self.additions.extend(splices);
            return self.grown.push(old.span());
        }
        let can_splice = matches!(old.style(), Some(Style::Block | Style::Flow));
        let is_done = can_splice
            && (!old.entries().is_empty() && !new.entries().is_empty() && self.map(old, new.entries())
                || !old.items().is_empty() && !new.items().is_empty() && self.list(old, new.items()));
        if !is_done {
            self.additions.extend(self.draft.splicer().replace_in(parent, old, new));
            self.lost.push(old.span());
        }
    }

    /// Entries that become the items of a list, or that move under a new key, are indented where they stand.
    fn reshaping(&self, old: &Node, new: &Value) -> Option<Vec<TextEdit>> {
        let written = Some(old.written_entries()).filter(|all| old.style() == Some(Style::Block) && !all.is_empty())?;
        let keys = written
            .iter()
            .map(|entry| entry.key.text())
            .collect::<Option<Vec<&str>>>()?;
        let is_item = |(key, item): (&&str, &Value)| item.entries().len() == 1 && item.get(key).is_some();
        if keys.len() == new.items().len() && keys.iter().zip(new.items()).all(is_item) {
            return Some(self.draft.splicer().itemise(old));
        }
        let kept: HashSet<&str> = new.entries().iter().filter_map(|(key, _)| key.as_text()).collect();
        let had: HashSet<&str> = keys.iter().copied().collect();
        let gone = Vec::from_iter((0..keys.len()).filter(|&at| !kept.contains(keys[at])));
        new.entries().iter().find_map(|(key, inner)| {
            let key = key.as_text().filter(|key| !had.contains(key))?;
            let moved = Vec::from_iter(gone.iter().copied().filter(|&at| inner.get(keys[at]).is_some()));
            let run = moved.chunk_by(|a, b| a + 1 == *b).next()?;
            Some(self.draft.splicer().nest(old, run[0]..run[0] + run.len(), key))
        })
    }

    /// False if a merge key would bring an entry that is not wanted.
    fn map(&mut self, old: &Node, new: &'a [(Value, Value)]) -> bool {
        let key_of = |key: &Value| key.as_text().map_or_else(|| key.to_string(), str::to_owned);
        let wanted: HashMap<String, &Value> = new.iter().map(|(key, value)| (key_of(key), value)).collect();
        let wanted_for = |key: &Node| wanted.get(&key_of(&Value::of(key))).copied();
        let keys: HashMap<String, &Value> = new.iter().map(|(key, _)| (key_of(key), key)).collect();
        let own = Vec::from_iter(old.entries().iter().filter(|entry| !is_merged(old, &entry.value)));
        let sources = Vec::from_iter(old.written_entries().iter().flat_map(Entry::merge_sources));
        let mut merged: HashMap<String, Value> = HashMap::new();
        for source in sources.iter().rev() {
            let data = self.future(source).map_or_else(|| Value::of(source), Value::clone);
            merged.extend(data.entries().iter().map(|(key, value)| (key_of(key), value.clone())));
        }
        if merged.keys().any(|key| !wanted.contains_key(key)) {
            return false;
        }
        for source in sources {
            if self.future(source).is_some() {
                self.follow(source);
            }
        }
        let mut positions: HashMap<String, Option<usize>> = merged
            .into_iter()
            .filter(|(key, value)| wanted[key] == value)
            .map(|(key, _)| (key, None))
            .collect();
        let mut gone = Vec::new();
        for entry in own {
            let position = old
                .written_entries()
                .partition_point(|written| written.key.span() < entry.key.span());
            positions.insert(key_of(&Value::of(&entry.key)), Some(position));
            // A number and a string may have the same text.
            let old_key = Value::of(&entry.key);
            if let Some(key) = keys.get(&key_of(&old_key)).filter(|&&key| *key != old_key) {
                self.additions.push(TextEdit::replace(
                    entry.key.span().range(),
                    self.draft.splicer().writer.flow(key),
                ));
                self.lost.push(entry.key.span());
            }
            match wanted_for(&entry.key) {
                Some(value) => self.compare(Some(old), &entry.value, value),
                None => {
                    gone.push(position);
                    self.lost.push(entry.span());
                }
            }
        }
        let mut next = old
            .written_entries()
            .iter()
            .take_while(|entry| entry.is_merge())
            .count();
        for (key, value) in new {
            match positions.get(&key_of(key)) {
                Some(position) => next = position.map_or(next, |position| position + 1),
                None => {
                    let position = self.draft.customary_position(old, key.as_text()).unwrap_or(next);
                    self.additions
                        .push(self.draft.splicer().insert(old, position, key, value));
                    self.grown.push(old.span());
                }
            }
        }
        gone.sort_unstable();
        self.remove(old, &gone);
        true
    }

    /// Where the list gets shorter, the items that stay are found by their data, and else by their first key.
    fn list(&mut self, old: &Node, new: &'a [Value]) -> bool {
        let items: Vec<Value> = old.items().iter().map(Value::of).collect();
        let head = |item: &'_ Value| item.entries().first().map(|(key, _)| key.clone());
        let (mut next, mut gone) = (0, Vec::new());
        for (index, value) in new.iter().enumerate() {
            // Enough items must be left for the values after this one.
            let mut options = next..=next.max((items.len() + index).saturating_sub(new.len()));
            let is_same = |&at: &usize| items.get(at) == Some(value);
            let is_akin = |&at: &usize| items.get(at).is_some_and(|item| head(item) == head(value));
            let at = options
                .clone()
                .find(is_same)
                .or_else(|| options.find(is_akin))
                .unwrap_or(next);
            gone.extend(next..at);
            next = at + 1;
            match old.items().get(at) {
                Some(item) => self.compare(Some(old), item, value),
                None => {
                    self.additions.push(self.draft.splicer().append(old, value));
                    self.grown.push(old.span());
                }
            }
        }
        gone.extend(next..items.len());
        self.lost.extend(gone.iter().map(|&at| old.items()[at].span()));
        self.remove(old, &gone);
        true
    }

    fn remove(&mut self, collection: &Node, positions: &[usize]) {
        if !positions.is_empty() {
            self.removals
                .extend(self.draft.splicer().remove_with_comments(collection, positions));
        }
    }
}
