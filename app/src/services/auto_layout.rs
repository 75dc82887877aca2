//! Gives positions to the nodes that have none.

use std::collections::BTreeSet;

use leptos::prelude::*;
use tela_core::diagram::{Card, Graph, GraphNode, Point};
use tela_core::{Design, Positions};
use tela_worker::{ReplyFuture, request};

use super::jobs::Jobs;
use super::service;
use super::worker::Worker;
use crate::stores::canvas::{CameraTarget, CanvasStore};
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;

/// A layout that the worker has been asked for.
pub type PendingLayout = ReplyFuture<Option<Positions>>;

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
    /// Lays out the nodes in `only`, or else all, to suit the shape of the canvas. Each set in `together` stays together.
    ///
    /// Returns `None` if the text cannot be parsed, or if the worker fails, which the user is then told.
    pub async fn arrange(&self, only: Option<Vec<String>>, together: Vec<Vec<String>>) -> Option<Positions> {
        let whole = self.whole_layout(self.document.folded_hosts());
        self.jobs.ok_or_report(
            self.worker
                .ask(request::Arrange {
                    only,
                    together,
                    ..whole
                })
                .await,
        )?
    }

    /// Asks for a layout at once if a file without positions has just been opened. The worker can then work on it while
    /// the page is still decoding the graph.
    pub fn request_first_layout(&self) -> Option<PendingLayout> {
        let has_positions = self.document.design().positions().is_some_and(|all| !all.is_empty());
        let is_first = !has_positions && self.findings.awaits_first_graph() && self.findings.failure().is_none();
        is_first.then(|| self.worker.ask(self.whole_layout(self.document.folded_hosts())))
    }

    /// `folded` is `None` for the flat view.
    fn whole_layout(&self, folded: Option<BTreeSet<String>>) -> request::Arrange {
        let size = self.canvas.camera.get().size;
        request::Arrange {
            aspect: size.x / size.y,
            folded,
            only: None,
            together: Vec::new(),
        }
    }

    /// Adds the missing positions. If most nodes lack one, all are laid out afresh, or as `requested` if that is given.
    pub async fn complete(
        &self,
        graph: &Graph,
        positions: &mut Positions,
        folded: Option<BTreeSet<String>>,
        requested: Option<PendingLayout>,
    ) {
        // Positions from the nodes' metadata are meant for the flat view, so a new nested view cannot start from them.
        let is_new_nested_view = folded.is_some() && positions.is_empty();
        if is_new_nested_view || !graph.adopt_metadata_positions(positions) {
            let layout = requested.unwrap_or_else(|| self.worker.ask(self.whole_layout(folded)));
            if let Some(arranged) = self.jobs.ok_or_report(layout.await).flatten() {
                self.findings.set_automatic_positions(arranged.clone());
                *positions = arranged;
                self.canvas.fit_all();
            }
        }
        graph.place_new_nodes(positions);
    }

    /// Stores a position for each node of the next graph.
    pub async fn position_all_nodes(&self, graph: &Graph, requested: Option<PendingLayout>) {
        let stored = self.document.positions();
        let mut positions = stored.clone();
        self.drop_provisional_places(graph, &mut positions);
        let unplaced = Vec::from_iter(graph.nodes.iter().filter(|node| !positions.contains_key(&node.name)));
        self.complete(graph, &mut positions, self.document.folded_hosts(), requested)
            .await;
        if let [node] = unplaced[..]
            && let Some(&corner) = positions.get(&node.name).filter(|_| !stored.is_empty())
        {
            self.show_new_node(graph, node, corner);
        }
        if positions != stored {
            self.document.update_view(|design| {
                *design.positions_mut() = positions;
                if stored.is_empty() && design.folded().is_none() {
                    design.record_automatic_layout();
                }
            });
        }
    }

    fn show_new_node(&self, graph: &Graph, node: &GraphNode, corner: (i32, i32)) {
        if !is_related(graph, &node.name) {
            self.canvas.provisional_places.write_value().push(corner);
        }
        // In the nested view, a node is not drawn at its own position.
        if !self.document.is_nested() {
            // Its ports stick out.
            let card = Card::rect_for(node, Point::of(corner)).grown(16.0);
            self.canvas
                .camera_target
                .write()
                .get_or_insert(CameraTarget::Reveal(card));
        }
    }

    /// A node is typed before its requirements are, so its first place cannot be beside their targets. Places identify the
    /// nodes here, since a name changes as it is typed.
    fn drop_provisional_places(&self, graph: &Graph, positions: &mut Positions) {
        self.canvas.provisional_places.write_value().retain(|place| {
            let count_before = positions.len();
            positions.retain(|name, corner| corner != place || !is_related(graph, name));
            positions.len() == count_before
        });
    }

    /// Clears the open file's positions unless the user has moved a node. Call it when adding imported files, since cards
    /// grow once their types are known.
    pub fn discard_if_untouched(&self, design: &mut Design) {
        if design.positions() == Some(&self.findings.automatic_positions()) {
            design.positions_mut().clear();
        }
    }
}

fn is_related(graph: &Graph, node: &str) -> bool {
    graph
        .edges
        .iter()
        .any(|edge| edge.source == node || edge.target == node)
}
