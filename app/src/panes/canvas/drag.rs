//! What a drag of nodes looks like while it lasts, and what releasing it would do.

use std::collections::HashSet;
use std::sync::Arc;

use leptos::prelude::*;
use tela_core::diagram::{Block, MembershipChanges, Picture, Point, Rect, Sketch, SnapGuide};
use tela_core::view::ConnectionTargets;

use crate::gesture::{Camera, Gesture};
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::selection::SelectionStore;

/// Within this many pixels, a card snaps to the edge of another, and the pointer counts as being on a line.
pub(super) const SNAP_DISTANCE: f64 = 6.0;

/// How far the dragged nodes have moved after snapping, with the lines that they have snapped to.
#[derive(Clone, PartialEq)]
pub(super) struct SnappedMove {
    pub offset: Point,
    pub guides: Vec<SnapGuide>,
}

/// Where releasing the drag would put the dragged nodes in the nested view.
#[derive(Clone, PartialEq)]
pub(super) enum HostChange {
    Onto(String),
    OffItsHost,
}

#[derive(Clone, Copy)]
pub(super) struct Drag {
    /// Whether Alt is held. The move then neither snaps nor changes groups and hosts.
    pub is_move_only: RwSignal<bool>,
    nodes: Memo<HashSet<String>>,
    /// The selected nodes that a drag can give another host, which are those that can have one and do not move with it.
    pub guests: Memo<Vec<String>>,
    /// It is `None` while nothing is dragged.
    pub snapped: Memo<Option<SnappedMove>>,
    pub host_change: Memo<Option<HostChange>>,
    /// The groups that the dragged nodes would join and leave.
    pub membership_changes: Memo<MembershipChanges>,
}

impl Drag {
    /// `resting_picture` is the picture without the drag.
    pub fn new(
        gesture: RwSignal<Gesture>,
        camera: RwSignal<Camera>,
        resting_picture: Memo<Arc<Picture>>,
        possible_hosts: RwSignal<Option<ConnectionTargets>>,
        document: &'static DocumentStore,
        diagram: &'static DiagramStore,
        selection: &'static SelectionStore,
    ) -> Self {
        let is_move_only = RwSignal::new(false);
        let nodes = Memo::new(move |_| selection.cards_with_group_members());
        let guests = Memo::new(move |_| {
            let (sketch, selected) = (diagram.sketch(), HashSet::<String>::from_iter(selection.nodes()));
            // A volume is nested too, but it is its host that has the requirement.
            let nesting_edges = sketch.graph().edges.iter().filter(|edge| edge.kind.nests_source());
            let hosted: HashSet<&String> = nesting_edges.map(|edge| &edge.source).collect();
            let is_guest = |name: &String| {
                let mut hosts = sketch
                    .block(name)
                    .into_iter()
                    .flat_map(|block| with_hosts(&sketch, block).skip(1));
                let can_be_hosted = sketch
                    .block(name)
                    .is_some_and(|block| hosted.contains(name) || sketch.node(block).host_requirement.is_some());
                can_be_hosted && !hosts.any(|host| selected.contains(&sketch.node(host).name))
            };
            selection.nodes().into_iter().filter(is_guest).collect::<Vec<String>>()
        });

        let snapped = Memo::new(move |_| {
            let Gesture::Moving { offset, .. } = gesture.get() else {
                return None;
            };
            let camera = camera.get_untracked();
            // Nothing is within a negative distance.
            let distance = if is_move_only.get() {
                -1.0
            } else {
                SNAP_DISTANCE / camera.zoom
            };
            let (offset, guides) = diagram.sketch().snap(&nodes.read(), offset, distance, camera.view());
            Some(SnappedMove { offset, guides })
        });

        // The offset of a drag that may change groups and hosts.
        let editing_offset = move || {
            let offset = snapped.read().as_ref()?.offset;
            (!is_move_only.get() && diagram.is_editable()).then_some(offset)
        };
        let host_change = Memo::new(move |_| {
            let offset = editing_offset().filter(|_| document.is_nested())?;
            let Gesture::Moving { from, .. } = gesture.get() else {
                return None;
            };
            let sketch = diagram.sketch();
            let under_pointer = sketch.block_at(from + offset, &nodes.read());
            // What is under the pointer may take no guests, and itself be inside a host that does.
            let fits = |block: &&Block| {
                possible_hosts.with(|hosts| {
                    hosts
                        .as_ref()
                        .is_some_and(|hosts| matches!(hosts.nodes.get(&sketch.node(block).name), Some(Ok(_))))
                })
            };
            let new_host = under_pointer
                .and_then(|block| with_hosts(&sketch, block).find(fits))
                .or(under_pointer);

            let stays = |name: &String| {
                sketch
                    .block(name)
                    .is_none_or(|block| with_hosts(&sketch, block).nth(1) == new_host)
            };
            // Several nodes are only moved, unless the pointer brings them to a host that takes them all.
            let may_change_host = guests.read().len() == 1 || new_host.is_some_and(|host| fits(&host));
            if guests.read().iter().all(stays) || !may_change_host {
                return None;
            }
            Some(new_host.map_or(HostChange::OffItsHost, |host| {
                HostChange::Onto(sketch.node(host).name.clone())
            }))
        });
        let membership_changes = Memo::new(move |_| match editing_offset() {
            Some(offset) if host_change.read().is_none() => {
                resting_picture.read().membership_changes(&nodes.read(), offset)
            }
            _ => MembershipChanges::default(),
        });
        Self {
            is_move_only,
            nodes,
            guests,
            snapped,
            host_change,
            membership_changes,
        }
    }

    pub fn offset(self) -> Option<Point> {
        self.snapped.read().as_ref().map(|snapped| snapped.offset)
    }

    /// A sketch with the dragged nodes where they are now.
    pub fn moved_sketch(self, sketch: Arc<Sketch>) -> Arc<Sketch> {
        match self.offset() {
            Some(offset) => Arc::new(sketch.moved(&self.nodes.read(), offset)),
            None => sketch,
        }
    }

    /// What follows the pointer. `moved_sketch` is the result of [`Self::moved_sketch`].
    pub fn moving_picture(self, moved_sketch: &Sketch, resting: &Picture, area: Rect) -> Picture {
        let nodes = self.nodes.read();
        let mut picture = moved_sketch.picture_of_moved(&nodes, resting, area);
        picture
            .groups
            .retain(|group| self.is_move_only.get() || group.moves_with(&nodes));
        picture
    }

    /// A group's region stays where it was while only some of its cards are dragged, or they could never leave it.
    pub fn keep_groups_in_place(self, picture: &mut Picture, resting: &Picture) {
        if self.is_move_only.get() {
            return;
        }
        for zone in &mut picture.groups {
            if !zone.moves_with(&self.nodes.read())
                && let Some(resting_zone) = resting.group(&zone.name)
            {
                zone.clone_from(resting_zone);
            }
        }
    }
}

/// A block, the one that it is nested in, and so on outwards.
fn with_hosts<'s>(sketch: &'s Sketch, block: &'s Block) -> impl Iterator<Item = &'s Block> {
    std::iter::successors(Some(block), |block| Some(&sketch.blocks()[block.host?]))
}
