//! Compares the open project with another version, and works out what the canvas draws for that.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tela_core::diff::{Diff, Difference, Item, Revision, Status};
use tela_core::resolved::Section;
use tela_core::{Analysis, Design};

use crate::Staged;

#[derive(Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub ours: Design,
    pub other: Design,
    pub is_other_newer: bool,
}

impl Comparison {
    /// `open` is the analysis of our open file.
    pub(crate) fn stage(mut self, open: &Analysis) -> Staged {
        if self.other.files.contains_key(&self.ours.entry) {
            self.other.entry.clone_from(&self.ours.entry);
        }
        let [ours, other] = [&self.ours, &self.other].map(Revision::of_design);
        let diff = if self.is_other_newer {
            other.diff(&ours)
        } else {
            ours.diff(&other)
        };
        let Some(counterpart) = self
            .counterpart(&diff)
            .and_then(|path| self.other.project().analyse(path))
        else {
            return Staged {
                diff,
                ..Staged::default()
            };
        };
        let Some(other_graph) = counterpart.graph() else {
            return Staged {
                fault: counterpart.problems().into_iter().next(),
                diff,
                ..Staged::default()
            };
        };
        let other_graph = other_graph.with_nodes_renamed(&self.our_node_names(&diff));
        Staged {
            graph: open.graph().map(|graph| graph.with_remains_of(other_graph)),
            diff,
            ..Staged::default()
        }
    }

    /// Some two values, given as the older and the newer, as ours and the other's.
    fn by_side<T>(&self, old: T, new: T) -> (T, T) {
        if self.is_other_newer { (old, new) } else { (new, old) }
    }

    /// The path of the other version's file, if a difference is in our open file.
    fn other_file<'d>(&self, difference: &'d Difference) -> Option<&'d str> {
        let (ours, other) = self.by_side(&difference.old_file, &difference.new_file);
        other.as_deref().filter(|_| ours.as_ref() == Some(&self.ours.entry))
    }

    /// The path of our open file in the other version, where it may have been renamed.
    fn counterpart<'a>(&'a self, diff: &'a Diff) -> Option<&'a str> {
        let unmoved = Some(self.ours.entry.as_str()).filter(|&path| self.other.files.contains_key(path));
        unmoved.or_else(|| {
            diff.differences
                .iter()
                .find_map(|difference| self.other_file(difference))
        })
    }

    /// Our names of the open file's nodes that were renamed, by the other version's.
    fn our_node_names<'d>(&self, diff: &'d Diff) -> HashMap<&'d str, &'d str> {
        let mut names = HashMap::new();
        for difference in diff
            .differences
            .iter()
            .filter(|difference| self.other_file(difference).is_some())
        {
            if let (Item::Definition(Section::Node), Status::Renamed, Some(old_name)) =
                (&difference.item, difference.status, &difference.old_name)
            {
                let (ours, other) = self.by_side(old_name.as_str(), difference.name.as_str());
                names.insert(other, ours);
            }
        }
        names
    }
}
