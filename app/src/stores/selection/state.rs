//! The selection as plain data.

use tela_core::Subject;

/// Tells one selection from the next. Unlike the names of the subjects, it stays the same through a rename.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SelectionId(u64);

/// What has changed the selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SelectedBy {
    User,
    /// An edit selects what it creates.
    Edit,
}

#[derive(Debug, Default)]
pub(super) struct Selection {
    /// A subject stays here while it does not exist, so that a node stays selected while its name is retyped.
    pub subjects: Vec<Subject>,
    pub id: SelectionId,
    /// The id of the last selection that the user made.
    pub user_id: SelectionId,
}

impl Selection {
    /// Returns whether the selection has changed.
    pub fn set(&mut self, subjects: Vec<Subject>, cause: SelectedBy) -> bool {
        if self.subjects == subjects {
            return false;
        }
        self.subjects = subjects;
        self.id = SelectionId(self.id.0 + 1);
        if cause == SelectedBy::User {
            self.user_id = self.id;
        }
        true
    }

    pub fn follow_rename(&mut self, old: &str, new: &str) {
        for subject in &mut self.subjects {
            if let Subject::Node(name) | Subject::Relationship { source: name, .. } = subject
                && name == old
            {
                new.clone_into(name);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{node, relationship};

    #[test]
    fn selecting_the_same_again_is_no_change() {
        let mut selection = Selection::default();
        assert!(selection.set(vec![node("a")], SelectedBy::User));
        let id = selection.id;
        assert!(!selection.set(vec![node("a")], SelectedBy::User));
        assert_eq!(selection.id, id);
    }

    #[test]
    fn what_an_edit_selects_does_not_count_as_the_users_choice() {
        let mut selection = Selection::default();
        selection.set(vec![node("a")], SelectedBy::User);
        let chosen = selection.id;
        selection.set(vec![node("copy")], SelectedBy::Edit);
        assert_ne!(selection.id, chosen);
        assert_eq!(selection.user_id, chosen);
    }

    #[test]
    fn a_rename_keeps_the_node_and_its_relationships_selected() {
        let group = Subject::Group("a".to_owned());
        let mut selection = Selection::default();
        selection.set(vec![node("a"), relationship("a"), group.clone()], SelectedBy::User);
        let id = selection.id;
        selection.follow_rename("a", "b");
        assert_eq!(selection.subjects, [node("b"), relationship("b"), group]);
        assert_eq!(selection.id, id);
    }
}
