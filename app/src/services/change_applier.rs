//! Puts the result of an edit into the design, and does what its request says is to follow. It does not know which kind
//! of edit that was.

use leptos::prelude::*;
use tela_core::{Change, Positions, Source, Subject};

use super::navigator::Navigator;
use super::service;
use crate::edit_request::{EditRequest, FollowUp, Placement};
use crate::stores::canvas::CanvasStore;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::mode::{Mode, ModeStore};
use crate::stores::notices::NoticeStore;
use crate::stores::panes::PaneStore;
use crate::stores::selection::SelectionStore;

service! {
    pub struct ChangeApplier {
        document: DocumentStore,
        diagram: DiagramStore,
        selection: SelectionStore,
        mode: ModeStore,
        canvas: CanvasStore,
        panes: PaneStore,
        notices: NoticeStore,
        navigator: Navigator,
    }
}

impl ChangeApplier {
    /// Applies a change and the positions of its new nodes as one undo step.
    pub fn apply(&self, request: &EditRequest, change: Change<Source>) {
        let new_nodes: Vec<&String> = change.created.iter().filter_map(node_name).collect();
        let positions = self.positions_with(&new_nodes, &request.placement);
        let moved_positions = self.flat_positions_of(request.placement.replaced_nodes());
        let step_positions = self.step_positions_with(&change.created, &request.placement);
        if !change.created.is_empty() {
            // The welcome could hide a new card.
            self.panes.shows_welcome.set(false);
        }

        self.document.update(|design| {
            design.contents.texts.extend(change.files);
            *design.positions_mut() = positions;
            if let Some((workflow, positions)) = step_positions {
                design.drawing_mut().steps.insert(workflow, positions);
            }
            if let Some(values) = change.trial_values {
                design.options.trial_values.insert(design.entry.clone(), values);
            }
            if let Some(choices) = change.choices {
                design.options.choices = choices;
            }
            if let Some(path) = &change.implementation {
                design.canvas.layout.insert(path.clone(), moved_positions);
            }
        });

        if let (FollowUp::EnterImplementationOf(node), Some(path)) = (&request.follow_up, change.implementation) {
            self.navigator.enter_now(node.clone(), path);
        }
        self.select(change.created, &request.follow_up);
        if let Some(notice) = change.notice {
            self.notices.info(notice);
        }
    }

    /// The stored positions, with those of some new nodes. A new node that gets none here is later put near the nodes
    /// that it is related to.
    fn positions_with(&self, new_nodes: &[&String], placement: &Placement) -> Positions {
        let mut positions = self.document.positions();
        if new_nodes.is_empty() {
            return positions;
        }
        let mut corners = placement
            .corners(new_nodes.len(), &self.diagram.sketch(), self.canvas.view())
            .into_iter();
        for &name in new_nodes {
            match corners.next() {
                Some(corner) => positions.insert(name.clone(), corner.rounded()),
                // A deleted node of the same name may have left a position.
                None => positions.remove(name),
            };
        }
        positions
    }

    /// The workflow on the canvas with new positions for its steps, if the edit changes them. A workflow keeps its automatic
    /// layout until the user puts a step somewhere.
    fn step_positions_with(&self, created: &[Subject], placement: &Placement) -> Option<(String, Positions)> {
        let workflow = self.diagram.workflow()?;
        let mut positions = self.diagram.sketch().positions();
        match (placement, created) {
            (Placement::At(corner), [Subject::Step { name, .. }]) => {
                positions.insert(name.clone(), corner.rounded());
            }
            (Placement::Exchanged([first, second]), _) if self.document.step_positions(&workflow).is_some() => {
                let first_place = positions.insert(first.clone(), *positions.get(second)?)?;
                positions.insert(second.clone(), first_place);
            }
            _ => return None,
        }
        Some((workflow, positions))
    }

    /// The positions that some nodes have in the flat view, whichever view is showing.
    fn flat_positions_of(&self, nodes: &[String]) -> Positions {
        let design = self.document.design();
        let position = |name: &String| Some((name.clone(), *design.canvas.layout.get(&design.entry)?.get(name)?));
        nodes.iter().filter_map(position).collect()
    }

    fn select(&self, created: Vec<Subject>, follow_up: &FollowUp) {
        if let Some(first) = created.first()
            && *follow_up != FollowUp::SelectCreated
        {
            let is_type = matches!(first, Subject::Type(..));
            if self.panes.shows_types.get() != is_type {
                self.panes.shows_types.set(is_type);
            }
            if !is_type {
                self.mode.set_open_workflow(first.workflow().map(str::to_owned));
            }
            if first.workflow().is_some() {
                self.mode.set(Mode::Design);
                self.panes.shows_table.set(false);
            }
        }
        if !created.is_empty() || *follow_up == FollowUp::ClearSelection {
            self.selection.select_edit_result(created);
            self.canvas.reveal_selection();
        }
    }
}

fn node_name(subject: &Subject) -> Option<&String> {
    match subject {
        Subject::Node(name) => Some(name),
        _ => None,
    }
}
