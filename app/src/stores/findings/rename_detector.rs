//! Tells a renamed node from a new one by comparing graphs, so that it works for names typed in the text too.

use std::collections::HashSet;

#[derive(Debug, PartialEq, Eq)]
pub struct NodeRename {
    pub old: String,
    pub new: String,
    /// Whether there was a graph in between that had neither name.
    pub was_missing: bool,
}

#[derive(Debug, Default)]
pub(super) struct RenameDetector {
    /// The names of the nodes in the previous graph.
    previous: Vec<String>,
    /// The index and the name of a node that vanished while nothing else changed. A name that is being retyped passes
    /// through states in which it is empty or equals another, and the node is then missing from the graph.
    vanished: Option<(usize, String)>,
}

impl RenameDetector {
    /// Returns the rename, if the only difference from the names in the previous call is that one has changed.
    pub fn detect(&mut self, names: &[&str]) -> Option<NodeRename> {
        let names: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
        let mut removed = missing_from(&names, &self.previous);
        let mut added = missing_from(&self.previous, &names);
        self.previous = names;

        let was_missing = removed.is_empty();
        let old = match (removed.len(), added.len()) {
            (0, 0) => return None,
            (1, 0) => {
                self.vanished = removed.pop();
                return None;
            }
            (0, 1) => self.vanished.take(),
            (1, 1) => removed.pop(),
            _ => None,
        };
        self.vanished = None;

        let (old_index, old) = old?;
        let (new_index, new) = added.pop()?;
        (old_index == new_index && old != new).then_some(NodeRename { old, new, was_missing })
    }
}

/// The old and the new name, if the only difference between two lists is that one name has changed.
pub fn rename_between(old_names: &[&str], new_names: &[&str]) -> Option<(String, String)> {
    let mut detector = RenameDetector::default();
    detector.detect(old_names);
    detector.detect(new_names).map(|rename| (rename.old, rename.new))
}

/// The `names` that `list` lacks, each with its index.
fn missing_from(list: &[String], names: &[String]) -> Vec<(usize, String)> {
    let listed: HashSet<&String> = list.iter().collect();
    let missing = names.iter().enumerate().filter(|(_, name)| !listed.contains(name));
    missing.map(|(index, name)| (index, name.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rename(old: &str, new: &str, was_missing: bool) -> Option<NodeRename> {
        Some(NodeRename {
            old: old.to_owned(),
            new: new.to_owned(),
            was_missing,
        })
    }

    #[test]
    fn a_name_is_followed_even_through_being_empty() {
        let mut detector = RenameDetector::default();
        assert_eq!(detector.detect(&["a", "b"]), None);
        assert_eq!(detector.detect(&["x", "b"]), rename("a", "x", false));
        assert_eq!(detector.detect(&["b"]), None);
        assert_eq!(detector.detect(&["y", "b"]), rename("x", "y", true));
    }

    #[test]
    fn a_new_node_at_another_place_is_no_rename() {
        let mut detector = RenameDetector::default();
        detector.detect(&["y", "b"]);
        assert_eq!(detector.detect(&["b", "z"]), None);
    }
}
