//! Carries a node's position, selection, marks and focus over to its new name, wherever the rename was made.

use tela_core::diagram::Graph;

use super::service;
use crate::stores::document::DocumentStore;
use crate::stores::findings::{FindingStore, NodeRename, node_names};
use crate::stores::mode::ModeStore;
use crate::stores::rehearsal::RehearsalStore;
use crate::stores::selection::SelectionStore;

service! {
    pub struct RenameFollower {
        document: DocumentStore,
        findings: FindingStore,
        selection: SelectionStore,
        mode: ModeStore,
        rehearsal: RehearsalStore,
    }
}

impl RenameFollower {
    /// Compares the next graph with the one that is shown, and follows the rename if there is one.
    pub fn follow(&self, next: &Graph) {
        let Some(NodeRename { old, new, was_missing }) = self.findings.detect_rename(next) else {
            return;
        };
        self.selection.follow_rename(&old, &new);
        self.rehearsal.follow_rename(&old, &new, &node_names(next));
        self.mode.follow_rename(&old, &new);

        // A node that is added after another was deleted looks like a rename, but keeps the place where it was dropped.
        let dropped_at = self.document.positions().remove(&new).filter(|_| was_missing);
        self.document.update_view(|design| {
            design.follow_rename(&old, &new);
            if let Some(position) = dropped_at {
                design.positions_mut().insert(new.clone(), position);
            }
        });
    }
}
