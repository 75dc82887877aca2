//! Moves nodes and steps on the canvas. A move into a group or onto a host also changes the text, in the same undo step.

use tela_core::diagram::{Alignment, MembershipChanges, Point, Rect, Sketch};
use tela_core::{ConnectionStart, Edit, Positions, Subject};

use super::analyser::Analyser;
use super::auto_layout::AutoLayout;
use super::edit_planner::EditPlanner;
use super::editor::Editor;
use super::jobs::Jobs;
use super::service;
use crate::edit_request::EditRequest;
use crate::stores::canvas::CanvasStore;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::{DocumentStore, Run};
use crate::stores::notices::NoticeStore;
use crate::stores::selection::SelectionStore;

service! {
    pub struct Mover {
        document: DocumentStore,
        diagram: DiagramStore,
        selection: SelectionStore,
        canvas: CanvasStore,
        notices: NoticeStore,
        jobs: Jobs,
        auto_layout: AutoLayout,
        analyser: Analyser,
        planner: EditPlanner,
        editor: Editor,
    }
}

impl Mover {
    pub fn move_selection(&self, offset: Point) {
        self.set_positions(self.positions_after_move(offset), None);
    }

    /// Moves the selection for an arrow key. Nudges in a row are one undo step.
    pub fn nudge_selection(&self, offset: Point) {
        self.set_positions(self.positions_after_move(offset), Some(Run::Nudging));
    }

    fn positions_after_move(&self, offset: Point) -> Positions {
        let moved = self
            .diagram
            .sketch()
            .moved(&self.selection.cards_with_group_members(), offset);
        let mut positions = self.stored_positions();
        positions.extend(moved.positions());
        positions
    }

    /// The stored positions, but with nested nodes and their hosts where they are drawn, which may be elsewhere.
    fn drawn_positions(&self) -> Positions {
        let mut positions = self.stored_positions();
        positions.extend(self.diagram.sketch().positions());
        positions
    }

    /// The steps of a workflow count as stored where they are drawn.
    fn stored_positions(&self) -> Positions {
        if self.diagram.shows_workflow() {
            self.diagram.sketch().positions()
        } else {
            self.document.positions()
        }
    }

    fn set_positions(&self, positions: Positions, run: Option<Run>) {
        if positions == self.stored_positions() {
            return;
        }
        let workflow = self.diagram.workflow();
        self.document.update_in_run(run, |design| match workflow {
            Some(workflow) => _ = design.drawing_mut().steps.insert(workflow, positions),
            None => *design.positions_mut() = positions,
        });
    }

    pub fn align_selection(&self, alignment: Alignment) {
        let mut positions = self.drawn_positions();
        for (name, corner) in self.diagram.sketch().aligned(&self.selection.cards(), alignment) {
            positions.insert(name, corner.rounded());
        }
        self.set_positions(positions, None);
    }

    /// Lays out the selection if it has several nodes, and otherwise all nodes or steps.
    pub fn arrange(&'static self) {
        self.jobs.push(async move {
            let sketch = self.diagram.sketch();
            let selected = self.selection.cards_with_group_members();
            if let Some(workflow) = self.diagram.workflow() {
                self.arrange_steps(&workflow);
            } else if selected.len() > 1 && selected.len() < sketch.graph().nodes.len() {
                self.arrange_some(selected.into_iter().collect(), &sketch).await;
            } else {
                self.arrange_all(&sketch).await;
            }
        });
    }

    /// Without stored positions, a workflow is laid out afresh after each change.
    fn arrange_steps(&self, workflow: &str) {
        if self.document.step_positions(workflow).is_some() {
            self.document
                .update(|design| _ = design.drawing_mut().steps.remove(workflow));
        }
        self.canvas.fit_all();
    }

    async fn arrange_some(&self, nodes: Vec<String>, sketch: &Sketch) {
        if let Some(arranged) = self.auto_layout.arrange(Some(nodes), Vec::new()).await {
            let mut positions = self.drawn_positions();
            positions.extend(shift_to_free_place(arranged, sketch));
            self.set_positions(positions, None);
            self.canvas.reveal_selection();
        }
    }

    /// The nodes in a frame stay together, and the frame follows them.
    async fn arrange_all(&self, sketch: &Sketch) {
        let frames = sketch.notes().iter().filter(|note| note.is_frame);
        let framed_nodes = frames.map(|frame| sketch.nodes_inside(frame.rect())).collect();
        let Some(arranged) = self.auto_layout.arrange(None, framed_nodes).await else {
            return;
        };
        if sketch.notes().is_empty() {
            self.set_positions(arranged, None);
        } else {
            let folded = self.document.folded_hosts();
            let notes = sketch.notes_for(&Sketch::of(self.diagram.graph(), &arranged, folded.as_ref()));
            self.document.update(|design| {
                *design.positions_mut() = arranged;
                design.drawing_mut().set_notes_in_view(folded.is_some(), notes);
            });
        }
        self.canvas.fit_all();
    }

    /// Makes nodes join and leave groups, as part of the undo step of the move that took them there.
    pub fn regroup(&'static self, MembershipChanges { joins, leaves, .. }: MembershipChanges) {
        self.jobs.push(async move {
            if let Some(change) = self.planner.plan(&Edit::Regroup { joins, leaves }.into()).await {
                self.document
                    .update_without_undo(|design| design.contents.texts.extend(change.files));
                self.analyser.analyse().await;
            }
        });
    }

    /// Moves the selection, and puts some of its nodes onto a host or with `None` off their hosts, as one undo step. If that is
    /// refused, nothing moves.
    pub fn move_to_host(&'static self, nodes: Vec<String>, host: Option<String>, offset: Point) {
        let mut positions = Some(self.positions_after_move(offset));
        self.jobs.push(async move {
            for node in nodes {
                self.rehost(node, host.clone(), &mut positions).await;
            }
        });
    }

    /// Adds a node and puts it on a host, as one undo step.
    pub fn add_on_host(&'static self, node_type: String, host: String, corner: Point) {
        self.jobs.push(async move {
            let created = self.editor.apply(EditRequest::add_node(node_type, Some(corner))).await;
            if let [Subject::Node(node)] = created.as_slice() {
                self.rehost(node.clone(), Some(host), &mut None).await;
            }
        });
    }

    /// With `positions`, this is a new undo step that takes and stores them. Without, it joins the previous step.
    async fn rehost(&self, node: String, host: Option<String>, positions: &mut Option<Positions>) {
        let edit = match (self.diagram.hosting_origin(&node), host) {
            (Some(origin), Some(host)) => Edit::Connect {
                origin,
                node: host,
                port: None,
            },
            (Some(ConnectionStart::Relationship { source, position }), None) => Edit::Disconnect { source, position },
            _ => return,
        };
        let Some(change) = self.planner.plan(&edit.into()).await else {
            return;
        };

        if let Some(positions) = positions.take() {
            self.document.update(|design| *design.positions_mut() = positions);
        }
        self.document
            .update_without_undo(|design| design.contents.texts.extend(change.files));
        if let Some(notice) = change.notice {
            self.notices.info(notice);
        }
        self.analyser.analyse().await;
        self.selection.deselect_hidden();
    }
}

/// Shifts newly arranged nodes to where they stand in a sketch, or to the nearest place that the other nodes leave free.
fn shift_to_free_place(mut arranged: Positions, sketch: &Sketch) -> Positions {
    let mut old_cards = Vec::new();
    let mut new_cards = Vec::new();
    let mut occupied = Vec::new();
    for block in sketch.blocks().iter().filter(|block| block.host.is_none()) {
        match arranged.get(&sketch.node(block).name) {
            Some(&corner) => {
                old_cards.push(block.rect);
                new_cards.push(block.rect.shifted(Point::of(corner) - block.rect.min));
            }
            None => occupied.push(block.rect),
        }
    }

    let bounds = |cards: Vec<Rect>| cards.into_iter().reduce(Rect::union).unwrap_or_default();
    let (old_bounds, new_bounds) = (bounds(old_cards), bounds(new_cards));
    let free_place = new_bounds
        .shifted(old_bounds.min - new_bounds.min)
        .moved_clear_of(&occupied, 20.0, 60.0);
    let offset = free_place.min - new_bounds.min;
    for corner in arranged.values_mut() {
        *corner = (Point::of(*corner) + offset).rounded();
    }
    arranged
}
