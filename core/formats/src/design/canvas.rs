//! Where the nodes of each service are drawn.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_diagram::Positions;

use super::layout_fingerprint::LayoutFingerprint;
use super::{Drawing, move_keys};

/// The drawings of the services of a design. Each map is by the path of the service.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Canvas {
    /// The positions in the flat view. A service that has none is laid out automatically.
    pub layout: BTreeMap<String, Positions>,
    /// The nested view of each service that has been shown in one.
    pub nesting: BTreeMap<String, NestedView>,
    /// The notes of each service, and what else the user has set.
    pub drawings: BTreeMap<String, Drawing>,
    /// For each service that was laid out automatically, the fingerprint of its text and its positions at that time.
    pub(crate) automatic_layouts: BTreeMap<String, LayoutFingerprint>,
}

/// The view of one service in which each node is drawn inside its host. Its positions are apart from the flat view's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct NestedView {
    /// Whether this view is shown instead of the flat one.
    pub is_on: bool,
    /// The positions of the outermost nodes.
    pub positions: Positions,
    /// The hosts whose nested nodes are hidden.
    pub folded: BTreeSet<String>,
}

impl Canvas {
    fn shown_nested_view(&self, service: &str) -> Option<&NestedView> {
        self.nesting.get(service).filter(|nesting| nesting.is_on)
    }

    /// The folded hosts of a service, or `None` if it is shown in the flat view.
    pub(super) fn folded(&self, service: &str) -> Option<&BTreeSet<String>> {
        self.shown_nested_view(service).map(|nesting| &nesting.folded)
    }

    /// The positions of the nodes of a service, in the view that is shown.
    pub(super) fn positions(&self, service: &str) -> Option<&Positions> {
        match self.shown_nested_view(service) {
            Some(nesting) => Some(&nesting.positions),
            None => self.layout.get(service),
        }
    }

    pub(super) fn positions_mut(&mut self, service: &str) -> &mut Positions {
        match self.nesting.get_mut(service).filter(|nesting| nesting.is_on) {
            Some(nesting) => &mut nesting.positions,
            None => self.layout.entry(service.to_owned()).or_default(),
        }
    }

    /// Moves the positions of a node to its new name, in both views. If the node was folded, it stays so.
    pub(super) fn rename_node(&mut self, service: &str, old: &str, new: &str) {
        let rename_in = |positions: &mut Positions| {
            if let Some(position) = positions.remove(old) {
                positions.insert(new.to_owned(), position);
            }
        };
        if let Some(positions) = self.layout.get_mut(service) {
            rename_in(positions);
        }
        if let Some(nesting) = self.nesting.get_mut(service) {
            rename_in(&mut nesting.positions);
            if nesting.folded.contains(old) {
                nesting.folded.insert(new.to_owned());
            }
        }
    }

    pub(super) fn retain_files(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.layout.retain(|path, _| is_kept(path));
        self.nesting.retain(|path, _| is_kept(path));
        self.drawings.retain(|path, _| is_kept(path));
        self.automatic_layouts.retain(|path, _| is_kept(path));
    }

    pub(super) fn move_files(&mut self, new_path: impl Fn(&str) -> String) {
        move_keys(&mut self.layout, &new_path);
        move_keys(&mut self.nesting, &new_path);
        move_keys(&mut self.drawings, &new_path);
        move_keys(&mut self.automatic_layouts, &new_path);
    }
}
