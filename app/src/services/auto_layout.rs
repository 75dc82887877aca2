//! Gives positions to the nodes that have none.

use std::collections::BTreeSet;

use leptos::prelude::*;
use tela_core::diagram::Graph;
use tela_core::{Design, Positions};
use tela_worker::request;

use super::jobs::Jobs;
use super::service;
use super::worker::Worker;
use crate::stores::canvas::CanvasStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;

service! {
    pub struct AutoLayout {
        document: DocumentStore,
        findings: FindingStore,
        canvas: CanvasStore,
        worker: Worker,
        jobs: Jobs,
    }
}

impl AutoLayout {
    /// Lays out the nodes in `only`, or else all, to suit the shape of the canvas. `folded` is `None` for the flat view.
    ///
    /// Returns `None` if the text cannot be parsed, or if the worker fails, which the user is then told.
    pub async fn arrange(&self, folded: Option<BTreeSet<String>>, only: Option<Vec<String>>) -> Option<Positions> {
        let size = self.canvas.camera.get().size;
        let aspect = size.x / size.y;
        self.jobs
            .ok_or_report(self.worker.ask(request::Arrange { aspect, folded, only }).await)?
    }

    /// Adds the missing positions. If most nodes lack one, all are laid out afresh.
    pub async fn complete(&self, graph: &Graph, positions: &mut Positions, folded: Option<BTreeSet<String>>) {
        // Positions from the nodes' metadata are meant for the flat view, so a new nested view cannot start from them.
        let is_new_nested_view = folded.is_some() && positions.is_empty();
        let has_enough = !is_new_nested_view && graph.adopt_metadata_positions(positions);
        if !has_enough && let Some(arranged) = self.arrange(folded, None).await {
            self.findings.set_automatic_positions(arranged.clone());
            *positions = arranged;
            self.canvas.fit_all();
        }
        graph.place_new_nodes(positions);
    }

    /// Stores a position for each node of the next graph.
    pub async fn position_all_nodes(&self, graph: &Graph) {
        let stored = self.document.positions();
        let mut positions = stored.clone();
        self.complete(graph, &mut positions, self.document.folded_hosts()).await;
        if positions != stored {
            self.document.update_view(|design| {
                *design.positions_mut() = positions;
                if stored.is_empty() && design.folded().is_none() {
                    design.record_automatic_layout();
                }
            });
        }
    }

    /// Clears the open file's positions unless the user has moved a node. Call it when adding imported files, since cards
    /// grow once their types are known.
    pub fn discard_if_untouched(&self, design: &mut Design) {
        if design.positions() == Some(&self.findings.automatic_positions()) {
            design.positions_mut().clear();
        }
    }
}
