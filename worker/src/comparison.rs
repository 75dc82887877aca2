//! Compares the open project with another version, and works out what the canvas draws for that.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tela_core::diagram::Graph;
use tela_core::diff::{ChangeStatus, Diff, DiffItem, Difference, Revision};
use tela_core::resolved::DefinitionKind;
use tela_core::view::Problem;
use tela_core::{Analysis, Design, Project, merge};

/// Two versions of a project.
#[derive(Debug, Serialize, Deserialize)]
pub struct Comparison {
    /// The open project.
    pub ours: Design,
    pub other: Design,
    pub is_other_newer: bool,
}

/// The differences between two versions, with what the canvas draws for them.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ComparisonResult {
    pub diff: Diff,
    /// The graph of our open file, plus the nodes and relationships that only the other version has.
    pub graph: Option<Graph>,
    /// Why the other version of the open file cannot be parsed, if it cannot.
    pub parse_error: Option<Problem>,
}

impl Comparison {
    /// Compares the versions. `open_file` is the analysis of our open file.
    pub(crate) fn run(mut self, open_file: &Analysis) -> ComparisonResult {
        if self.other.contents.texts.contains_key(&self.ours.entry) {
            self.other.entry.clone_from(&self.ours.entry);
        }
        let ours = Revision::of_design(&self.ours);
        let other = Revision::of_design(&self.other);
        let mut result = ComparisonResult {
            diff: if self.is_other_newer {
                other.diff(&ours)
            } else {
                ours.diff(&other)
            },
            ..ComparisonResult::default()
        };

        let other_path = self.other_path_of_open_file(&result.diff);
        let Some(other_file) = other_path.and_then(|path| Project::from(&self.other).analyse(path)) else {
            return result;
        };
        let card_values = self.ours.card_values();
        match other_file
            .graph_showing(&card_values)
            .filter(|_| other_file.is_readable())
        {
            Some(other_graph) => {
                let other_graph = other_graph.with_nodes_renamed(&self.renamed_nodes(&result.diff));
                result.graph = open_file
                    .graph_showing(&card_values)
                    .map(|graph| graph.with_removed_parts_of(other_graph));
            }
            None => result.parse_error = other_file.problems().into_iter().next(),
        }
        result
    }

    /// Our design, with one difference settled in favour of the other version.
    pub(crate) fn take(&self, difference: &Difference) -> Result<Design, String> {
        let taken = merge::take_difference(&self.ours, &self.other, difference, self.is_other_newer);
        taken.map_err(|error| error.to_string())
    }

    /// Reorders a value of the older version and one of the newer as `(ours, other)`.
    fn ours_and_other<T>(&self, old: T, new: T) -> (T, T) {
        if self.is_other_newer { (old, new) } else { (new, old) }
    }

    /// The path that the other version has for the file of a difference, if that is our open file.
    fn other_path<'d>(&self, difference: &'d Difference) -> Option<&'d str> {
        let (ours, other) = self.ours_and_other(&difference.old_file, &difference.new_file);
        other.as_deref().filter(|_| ours.as_ref() == Some(&self.ours.entry))
    }

    /// The path of our open file in the other version, where it may have another name.
    fn other_path_of_open_file<'a>(&'a self, diff: &'a Diff) -> Option<&'a str> {
        if self.other.contents.texts.contains_key(&self.ours.entry) {
            return Some(&self.ours.entry);
        }
        diff.differences
            .iter()
            .find_map(|difference| self.other_path(difference))
    }

    /// Maps the other version's name to ours, for each renamed node of the open file.
    fn renamed_nodes<'d>(&self, diff: &'d Diff) -> HashMap<&'d str, &'d str> {
        let mut names = HashMap::new();
        for difference in &diff.differences {
            if self.other_path(difference).is_some()
                && difference.item == DiffItem::Definition(DefinitionKind::Node)
                && difference.status == ChangeStatus::Renamed
                && let Some(old_name) = &difference.old_name
            {
                let (ours, other) = self.ours_and_other(old_name.as_str(), difference.name.as_str());
                names.insert(other, ours);
            }
        }
        names
    }
}
