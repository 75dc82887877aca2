//! Tells a renamed node from a new one by comparing graphs, so that it works for names typed in the text too.

use std::collections::HashSet;

#[derive(Debug, PartialEq, Eq)]
pub struct NodeRename {
    pub old: String,
    pub new: String,
}

#[derive(Debug, Default)]
pub(super) struct RenameDetector {
    /// The index and the name of a node that vanished while nothing else changed. A name that is being retyped passes
    /// through states in which it is empty or equals another, and the node is then missing from the graph.
    vanished: Option<(usize, String)>,
}

impl RenameDetector {
    /// Returns the rename, if the only difference between two lists of node names is that one name has changed.
    pub fn detect(&mut self, before: &[&str], after: &[&str]) -> Option<NodeRename> {
        let mut removed = missing_from(after, before);
        let mut added = missing_from(before, after);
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
        (old_index == new_index && old != new).then_some(NodeRename { old, new })
    }
}

/// The `names` that `list` lacks, each with its index.
fn missing_from(list: &[&str], names: &[&str]) -> Vec<(usize, String)> {
    let listed: HashSet<&&str> = list.iter().collect();
    let missing = names.iter().enumerate().filter(|(_, name)| !listed.contains(name));
    missing.map(|(index, name)| (index, name.to_string())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rename(old: &str, new: &str) -> Option<NodeRename> {
        Some(NodeRename {
            old: old.to_owned(),
            new: new.to_owned(),
        })
    }

    #[test]
    fn a_name_is_followed_even_through_being_empty() {
        let mut detector = RenameDetector::default();
        assert_eq!(detector.detect(&["a", "b"], &["x", "b"]), rename("a", "x"));
        assert_eq!(detector.detect(&["x", "b"], &["b"]), None);
        assert_eq!(detector.detect(&["b"], &["y", "b"]), rename("x", "y"));
    }

    #[test]
    fn a_new_node_at_another_place_is_no_rename() {
        assert_eq!(RenameDetector::default().detect(&["y", "b"], &["b", "z"]), None);
    }
}
