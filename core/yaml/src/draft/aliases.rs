//! Expands aliases, so that a change to one place does not show up in others.
//!
//! ```yaml
//! base: &base
//!   port: 1
//! copy: *base
//! ```
//!
//! Here `base` and `copy` share the port. To change it for only one of them, `*base` must first be replaced by its data.

use std::collections::BTreeSet;

use tela_text::Span;

use super::{Draft, DraftError, DraftResult, Reach};
use crate::{Node, Path, Value};

/// What is about to happen to the node at a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PendingChange {
    /// The node is replaced. It keeps its anchor, and a merged value can be overridden without touching its source.
    Set,
    /// The node is removed with its anchor.
    Remove,
}

impl Draft {
    /// The aliases that repeat the text at some spans in other places, directly or through other aliases.
    pub fn aliases_that_repeat(&self, spans: &[Span]) -> Vec<Node> {
        let mut repeated: BTreeSet<Span> = spans.iter().copied().collect();
        let mut aliases = Vec::new();
        // An anchor comes before its aliases, so one pass also finds the aliases of aliases.
        for alias in &self.tree.aliases {
            let anchored = alias.resolve_alias().span();
            let anchored_start = Span::new(anchored.file, anchored.start()..anchored.start());
            let first_candidate = repeated.range(anchored_start..).next();
            if first_candidate.is_some_and(|&span| anchored.contains(span)) {
                repeated.insert(alias.span());
                aliases.push(alias.clone());
            }
        }
        aliases
    }

    /// Replaces some aliases by their data, and returns whether the text changed.
    pub fn expand_aliases(&mut self, aliases: &[Node]) -> DraftResult<bool> {
        let mut edits = Vec::new();
        for alias in aliases {
            if let Some(parent) = self.written_parent(alias) {
                edits.extend(self.splicer().replace(Some(parent), alias, &Value::of(alias)));
            }
        }
        if edits.is_empty() {
            return Ok(false);
        }
        self.commit_same_data(edits)?;
        Ok(true)
    }

    /// Prepares a change at `path`, as far as the [`Reach`] asks for it.
    ///
    /// An alias whose anchor the change removes is always expanded. With [`Reach::Here`], so is each alias that would
    /// repeat the change in another place. With [`Reach::Ask`], such an alias is an error.
    pub(super) fn unshare(&mut self, path: &Path, change: PendingChange) -> DraftResult {
        // Expanding an alias changes the tree, so the nodes on the path are looked up again each time.
        loop {
            let site = ChangeSite::new(self, path, change);
            let aliases = &self.tree.aliases;
            if self.reach == Reach::Ask && site.is_shared(aliases) {
                return Err(DraftError::Shared);
            }

            let must_expand = |alias: &&Node| {
                site.removes_anchor_of(alias) || (self.reach == Reach::Here && site.is_shared_by(alias))
            };
            let to_expand: Vec<Node> = aliases.iter().filter(must_expand).cloned().collect();
            if !self.expand_aliases(&to_expand)? {
                return Ok(());
            }
        }
    }
}

/// The nodes along the path of a pending change.
struct ChangeSite<'a> {
    change: PendingChange,
    path_length: usize,
    /// The root, and then the node after each step of the path, as far as those exist.
    nodes: Vec<&'a Node>,
    /// The index in `nodes` of the first map that has the next node only through a merge key.
    merging_map: Option<usize>,
}

impl<'a> ChangeSite<'a> {
    fn new(draft: &'a Draft, path: &Path, change: PendingChange) -> Self {
        let nodes: Vec<&Node> = (0..=path.len())
            .map_while(|length| draft.get(&path.prefix(length)))
            .collect();
        let merging_map = nodes.windows(2).position(|pair| pair[0].has_merged(pair[1]));
        Self {
            change,
            path_length: path.len(),
            nodes,
            merging_map,
        }
    }

    /// The node at the end of the path, unless the change is to create it.
    fn changed_node(&self) -> Option<&'a Node> {
        self.nodes.get(self.path_length).copied()
    }

    /// Whether the changed value also appears in another place, so that it matters which places are meant.
    fn is_shared(&self, aliases: &[Node]) -> bool {
        let replaces_alias = self.change == PendingChange::Set && self.changed_node().is_some_and(Node::is_alias);
        self.merging_map.is_some()
            || replaces_alias
            || aliases
                .iter()
                .any(|alias| self.is_shared_by(alias) && !self.removes_anchor_of(alias))
    }

    /// Whether the change removes the anchor of an alias, and not the alias too.
    fn removes_anchor_of(&self, alias: &Node) -> bool {
        let Some(changed) = self.changed_node().filter(|node| !node.is_alias()).map(Node::span) else {
            return false;
        };
        let anchored = alias.resolve_alias().span();
        let keeps_its_anchor = self.change == PendingChange::Set && changed == anchored;
        changed.contains(anchored) && !changed.contains(alias.span()) && !keeps_its_anchor
    }

    /// Whether an alias ties the changed value to another place.
    fn is_shared_by(&self, alias: &Node) -> bool {
        let anchored = alias.resolve_alias().span();
        // The nodes past a merge key are written elsewhere. They are overridden, and so do not change.
        let written_here = &self.nodes[..self.merging_map.map_or(self.nodes.len(), |index| index + 1)];

        let path_passes_alias = written_here
            .iter()
            .take(self.path_length)
            .any(|node| node.span() == alias.span());
        let path_passes_anchor = written_here.iter().any(|node| node.span() == anchored);
        let merges_removed_value = self.change == PendingChange::Remove
            && self.merging_map.is_some_and(|index| {
                self.nodes[index].span().contains(alias.span()) && anchored.contains(self.nodes[index + 1].span())
            });
        path_passes_alias || path_passes_anchor || merges_removed_value
    }
}
