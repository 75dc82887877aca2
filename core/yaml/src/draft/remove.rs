//! Removes entries and items, and the maps and lists that this leaves empty.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use tela_text::{Span, TextEdit, line_end};

use super::aliases::PendingChange;
use super::{Draft, DraftError, DraftResult, Reach};
use crate::{CollectionStyle, Node, Path, Step, Value};

/// An entry or an item to remove.
#[derive(Clone, Debug)]
pub struct Removal {
    /// The path to its value.
    pub path: Path,
    /// A map or a list that the removal leaves empty is removed too, if its path is longer than this.
    ///
    /// With 2, removing the only item of `node_templates`, `web`, `requirements` removes `requirements` and keeps `web`.
    pub keep_depth: usize,
}

/// What is to be removed from one collection.
#[derive(Default)]
struct RemovedChildren {
    indices: Vec<usize>,
    /// The greatest [`Removal::keep_depth`] among them.
    keep_depth: usize,
}

impl Draft {
    /// Removes several entries and items at once. Paths that lead nowhere are ignored.
    pub fn remove(&mut self, mut removals: Vec<Removal>) -> DraftResult {
        removals.retain(|removal| self.get(&removal.path).is_some());
        if !self.tree.aliases.is_empty() {
            for removal in &removals {
                self.unshare(&removal.path, PendingChange::Remove)?;
            }
        }

        let mut dropped_comments = Vec::new();
        if self.drops_comments_of_removed {
            dropped_comments.extend(
                removals
                    .iter()
                    .filter_map(|removal| self.range_with_comment(&removal.path)),
            );
        }

        let mut expected = self.data();
        let mut edits = Vec::new();
        // Inner collections come first, since removing from an outer list changes the paths to them.
        for (collection, indices) in self.group_by_collection(removals).iter().rev() {
            expected.remove_children(collection, indices);
            edits.extend(
                self.edits_to_remove(collection, indices)
                    .ok_or(DraftError::MeaningChanged)?,
            );
        }

        let changes_other_places = self.reach == Reach::All;
        self.commit_dropping_comments(edits, &dropped_comments, |root| {
            changes_other_places || Value::of(root) == expected
        })
    }

    /// The range of an entry or an item, with the rest of its last line unless its flow parent ends on that line too.
    fn range_with_comment(&self, path: &Path) -> Option<Range<usize>> {
        let value = self.get(path)?;
        let parent = self.written_parent(value)?;
        let span = parent
            .written_entry_of(value)
            .map_or(value.span(), |entry| entry.span());

        let end_of_line = line_end(&self.text, span.end());
        let owns_rest_of_line = parent.style() == Some(CollectionStyle::Block) || end_of_line < parent.span().end();
        let end = if owns_rest_of_line { end_of_line } else { span.end() };
        Some(span.start()..end)
    }

    /// The indices to remove from each collection, in ascending order. A collection that would be left empty is removed
    /// from its parent instead, unless it is to be kept.
    fn group_by_collection(&self, removals: Vec<Removal>) -> BTreeMap<Path, Vec<usize>> {
        let removed_paths: HashSet<Path> = removals.iter().map(|removal| removal.path.clone()).collect();
        let mut pending = BTreeMap::new();
        for removal in removals {
            let mut ancestors = (0..removal.path.len()).map(|length| removal.path.prefix(length));
            if !ancestors.any(|ancestor| removed_paths.contains(&ancestor)) {
                self.add_to_parent(&mut pending, removal.path, removal.keep_depth);
            }
        }

        let mut groups = BTreeMap::new();
        // A path sorts after its prefixes, so each collection is handled before its parent.
        while let Some((
            path,
            RemovedChildren {
                mut indices,
                keep_depth,
            },
        )) = pending.pop_last()
        {
            indices.sort_unstable();
            indices.dedup();
            let is_left_empty = indices.len() == self.get(&path).map_or(0, Node::child_count);
            if is_left_empty && path.len() > keep_depth {
                self.add_to_parent(&mut pending, path, keep_depth);
            } else {
                groups.insert(path, indices);
            }
        }
        groups
    }

    /// Records in `pending` that the child at `path` is to be removed from its parent.
    fn add_to_parent(&self, pending: &mut BTreeMap<Path, RemovedChildren>, mut path: Path, keep_depth: usize) {
        let last_step = path.0.pop();
        let index = last_step.and_then(|step| self.get(&path)?.index_of(&step));
        let removed = pending.entry(path).or_default();
        removed.indices.extend(index);
        removed.keep_depth = removed.keep_depth.max(keep_depth);
    }

    /// The edits that remove some children of the collection at a path.
    fn edits_to_remove(&self, path: &Path, indices: &[usize]) -> Option<Vec<TextEdit>> {
        let collection = self.get(path)?;

        // A merged entry is written in another map, and a merge key shifts the indices of the written entries.
        let mut by_written_parent: BTreeMap<Span, (&Node, Vec<usize>)> = BTreeMap::new();
        for &index in indices {
            let child = collection.child(&Step::Index(index))?;
            let parent = if collection.has_merged(child) {
                self.written_parent(child)?
            } else {
                collection.resolve_alias()
            };
            let entry_index = parent
                .written_entries()
                .binary_search_by_key(&child.span(), |entry| entry.value.span());
            let (_, written_indices) = by_written_parent.entry(parent.span()).or_insert((parent, Vec::new()));
            written_indices.push(entry_index.unwrap_or(index));
        }

        let mut edits = Vec::new();
        for (parent, indices) in by_written_parent.into_values() {
            if indices.len() < parent.items().len() + parent.written_entries().len() {
                edits.extend(self.splicer().remove(parent, &indices));
            } else {
                let empty = if parent.as_list().is_some() {
                    Value::list([])
                } else {
                    Value::map([])
                };
                edits.extend(self.splicer().replace(self.written_parent(parent), parent, &empty));
            }
        }
        Some(edits)
    }
}
