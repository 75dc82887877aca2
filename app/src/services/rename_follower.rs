//! Carries a node's position, selection, marks and focus over to its new name, wherever the rename was made. It
//! does the same for the positions of steps, when a step or its workflow is renamed.

use tela_core::diagram::Graph;

use super::service;
use crate::stores::document::DocumentStore;
use crate::stores::findings::{FindingStore, NodeRename, node_names, rename_between};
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
        self.follow_workflow(&self.findings.graph(), next);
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

    fn follow_workflow(&self, shown: &Graph, next: &Graph) {
        let [old_names, new_names] =
            [shown, next].map(|graph| Vec::from_iter(graph.workflows.iter().map(String::as_str)));
        let Some((old, new)) = rename_between(&old_names, &new_names) else {
            return;
        };
        if self.mode.open_workflow().as_ref() == Some(&old) {
            self.mode.set_open_workflow(Some(new.clone()));
        }
        if let Some(positions) = self.document.step_positions(&old) {
            self.document.update_view(|design| {
                design.drawing_mut().steps.remove(&old);
                design.drawing_mut().steps.insert(new, positions);
            });
        }
    }

    /// Compares the next graph of a workflow with the one that is shown.
    pub fn follow_step(&self, shown: &Graph, next: &Graph) {
        if let Some(workflow) = next.workflow.as_ref().filter(|_| shown.workflow == next.workflow)
            && let Some((old, new)) = rename_between(&node_names(shown), &node_names(next))
            && let Some(mut positions) = self.document.step_positions(workflow)
            && let Some(position) = positions.remove(&old)
        {
            positions.insert(new, position);
            self.document.update_view(|design| {
                design.drawing_mut().steps.insert(workflow.clone(), positions);
            });
        }
    }
}
