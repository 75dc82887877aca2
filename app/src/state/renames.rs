//! Tells a renamed node from a new one by comparing graphs, so that it works for names typed in the text too.

use std::collections::HashSet;

#[derive(Debug, Default)]
pub(super) struct Renames {
    /// A node that vanished alone, and its place in the file. A name that is being retyped passes through states in
    /// which it is empty or the same as another.
    vanished: Option<(usize, String)>,
}

impl Renames {
    /// The old and the new name, if the one difference between two lists of names is that one name changed.
    pub fn detect(&mut self, before: &[&str], after: &[&str]) -> Option<(String, String)> {
        let only_in = |these: &[&str], those: &[&str]| -> Vec<(usize, String)> {
            let those: HashSet<&&str> = those.iter().collect();
            these
                .iter()
                .enumerate()
                .filter(|(_, name)| !those.contains(name))
                .map(|(index, name)| (index, name.to_string()))
                .collect()
        };
        let (mut gone, mut come) = (only_in(before, after), only_in(after, before));
        let old = match (gone.len(), come.len()) {
            (0, 0) => return None,
            (1, 0) => {
                self.vanished = gone.pop();
                return None;
            }
            (0, 1) => self.vanished.take(),
            (1, 1) => gone.pop(),
            _ => None,
        };
        self.vanished = None;
        old.zip(come.pop())
            .filter(|((was, old), (is, new))| was == is && old != new)
            .map(|((_, old), (_, new))| (old, new))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_followed_even_through_being_empty() {
        let mut renames = Renames::default();
        assert_eq!(renames.detect(&["a", "b"], &["x", "b"]), Some(("a".into(), "x".into())));
        assert_eq!(renames.detect(&["x", "b"], &["b"]), None);
        assert_eq!(renames.detect(&["b"], &["y", "b"]), Some(("x".into(), "y".into())));
        assert_eq!(renames.detect(&["y", "b"], &["b", "z"]), None);
    }
}
