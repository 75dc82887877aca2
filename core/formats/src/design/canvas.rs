//! Where the nodes of each service are drawn.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_diagram::Positions;
use tela_text::Fingerprint;

use super::move_keys;

/// The drawings of the services of a design. Each map is by the path of the service.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Canvas {
    /// The positions in the flat view. A service that has none is laid out automatically.
    pub layout: BTreeMap<String, Positions>,
    /// The nested views.
    pub nesting: BTreeMap<String, Nesting>,
    /// For each service that was laid out automatically, the fingerprint of its text and its positions at that time.
    pub(crate) first_arrangements: BTreeMap<String, Fingerprint>,
}

/// The view of one service in which each node is drawn inside its host. It has positions of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Nesting {
    /// Whether it is the view that is shown.
    pub is_on: bool,
    /// The positions of the outermost nodes.
    pub positions: Positions,
    /// The hosts whose nested nodes are hidden.
    pub folded: BTreeSet<String>,
}

impl Canvas {
    fn shown_nesting(&self, service: &str) -> Option<&Nesting> {
        self.nesting.get(service).filter(|nesting| nesting.is_on)
    }

    pub(super) fn folded(&self, service: &str) -> Option<&BTreeSet<String>> {
        self.shown_nesting(service).map(|nesting| &nesting.folded)
    }

    pub(super) fn positions(&self, service: &str) -> Option<&Positions> {
        match self.shown_nesting(service) {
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
        self.first_arrangements.retain(|path, _| is_kept(path));
    }

    pub(super) fn move_files(&mut self, new_path: impl Fn(&str) -> String) {
        move_keys(&mut self.layout, &new_path);
        move_keys(&mut self.nesting, &new_path);
        move_keys(&mut self.first_arrangements, &new_path);
    }
}
