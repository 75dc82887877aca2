//! Feeds pointer input to the gesture, and carries out its effects as selections, moves and edits.

use std::collections::HashSet;

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::diagram::{Block, Card, Element, Hit, MembershipChanges, Point, Rect};
use tela_core::view::ConnectionTargets;
use tela_core::{ConnectionStart, Edit, PortSide, Subject};
use web_sys::MouseEvent;

use super::drag::HostChange;
use super::scene::Scene;
use crate::actions::Actions;
use crate::gesture::{Gesture, GestureEffect, Pointer, PointerInput, element_of};
use crate::pickers::{NodeDrop, OpenLine, Pickers};
use crate::services::assistance::Assistance;
use crate::services::clipboard::Clipboard;
use crate::services::editor::Editor;
use crate::services::mode_switcher::ModeSwitcher;
use crate::services::mover::Mover;
use crate::services::nesting::Nesting;
use crate::services::note_editor::NoteEditor;
use crate::services::revealer::Revealer;
use crate::stores::canvas::CanvasStore;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::mode::ModeStore;
use crate::stores::popups::PopupStore;
use crate::stores::selection::SelectionStore;

/// A finger that is on the screen.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub pointer_id: i32,
    pub at: Point,
}

/// What the canvas's event handlers share: the state of the input devices, and the canvas's props.
pub(super) struct Controller {
    pub scene: &'static Scene,
    pub element: NodeRef<html::Div>,
    pub touches: StoredValue<Vec<Touch>>,
    /// Whether the pointer was used more recently than the keyboard.
    pub was_pointer_used_last: StoredValue<bool>,
    pub is_space_held: RwSignal<bool>,
    pub last_screen_point: StoredValue<Point>,
    /// Whether a drag is scrolling the view, or is about to.
    pub is_at_edge: StoredValue<bool>,

    pub document: &'static DocumentStore,
    pub findings: &'static FindingStore,
    pub diagram: &'static DiagramStore,
    pub selection: &'static SelectionStore,
    pub mode: &'static ModeStore,
    pub canvas: &'static CanvasStore,
    pub popups: &'static PopupStore,
    pub mode_switcher: &'static ModeSwitcher,
    pub nesting: &'static Nesting,
    pub revealer: &'static Revealer,
    pub assistance: &'static Assistance,
    pub editor: &'static Editor,
    pub mover: &'static Mover,
    pub note_editor: &'static NoteEditor,
    pub clipboard: &'static Clipboard,
    pub pickers: &'static Pickers,
    pub actions: Actions,
}

/// What a drag had come to just before an input. The scene forgets it as soon as the gesture ends.
struct DragResult {
    snapped_offset: Option<Point>,
    host_change: Option<HostChange>,
    membership_changes: MembershipChanges,
}

impl Controller {
    /// The top left corner of the canvas in the window.
    pub fn corner(&self) -> Point {
        let rect = self
            .element
            .get_untracked()
            .map(|element| element.get_bounding_client_rect());
        rect.map(|rect| Point::new(rect.left(), rect.top())).unwrap_or_default()
    }

    pub fn pointer(&self, event: &MouseEvent) -> Pointer {
        self.pointer_at(self.screen_point(event))
    }

    pub fn pointer_at(&self, screen: Point) -> Pointer {
        let world = self.canvas.camera.get_untracked().to_world(screen);
        let needs_hit = !self.scene.gesture.read_untracked().ignores_hit_and_selection();
        Pointer {
            screen,
            world,
            hit: if needs_hit { self.scene.hit(world) } else { Hit::Nothing },
        }
    }

    /// Where an event is, from the top left corner of the canvas.
    pub fn screen_point(&self, event: &MouseEvent) -> Point {
        Point::new(event.client_x().into(), event.client_y().into()) - self.corner()
    }

    /// The place of a new card that is centred on the pointer.
    pub fn node_drop(&self, pointer: &Pointer) -> NodeDrop {
        NodeDrop {
            in_window: pointer.screen + self.corner(),
            corner: pointer.world - Point::new(Card::MIN_WIDTH, Card::HEIGHT) * 0.5,
        }
    }

    pub fn cancel_gesture(&'static self) {
        self.touches.write_value().clear();
        self.feed(PointerInput::Cancel);
    }

    pub fn feed(&'static self, input: PointerInput) {
        let scene = self.scene;
        let drag = DragResult {
            snapped_offset: scene.drag.offset(),
            host_change: scene.drag.host_change.get_untracked(),
            membership_changes: scene.drag.membership_changes.get_untracked(),
        };
        let gesture = scene.gesture.get_untracked();
        let selected = if gesture.ignores_hit_and_selection() {
            Vec::new()
        } else {
            self.selection.subjects().iter().filter_map(Subject::element).collect()
        };
        let (gesture, effect) = gesture.next(input, &selected);
        let starts_moving = drag.snapped_offset.is_none() && matches!(gesture, Gesture::Moving { .. });
        let shows_targets = matches!(gesture, Gesture::Connecting { .. } | Gesture::Moving { .. });
        if !shows_targets && scene.targets.read_untracked().is_some() {
            scene.targets.set(None);
        }
        scene.gesture.set(gesture);

        match effect {
            Some(GestureEffect::Select(elements)) => self.select(elements),
            Some(GestureEffect::SelectArea(area, kept)) => self.select_area(area, kept),
            Some(GestureEffect::Pan(offset)) => self.canvas.camera.write().pan(offset),
            Some(GestureEffect::Fold(host)) => self.nesting.toggle_folding(vec![host]),
            Some(GestureEffect::MoveSelection(offset)) => self.finish_move(offset, drag),
            Some(GestureEffect::StartLine(origin)) => spawn_local(self.show_line_targets(origin)),
            Some(GestureEffect::EndLine(origin, end)) => spawn_local(self.finish_line(origin, end)),
            None => {}
        }
        if starts_moving && self.document.is_nested() {
            spawn_local(self.show_possible_hosts());
        }
    }

    fn select(&self, elements: Vec<Element>) {
        self.selection.select(
            elements
                .into_iter()
                .map(|element| self.diagram.subject_of(element))
                .collect(),
        );
    }

    /// What a click on something selects.
    pub fn subject_at(&self, hit: &Hit) -> Option<Subject> {
        element_of(hit).map(|element| self.diagram.subject_of(element))
    }

    fn select_area(&self, area: Rect, mut elements: Vec<Element>) {
        // An unfolded host counts only if it lies wholly inside, or its guests could not be selected without it.
        let is_inside = |block: &&Block| {
            if block.nested_count > 0 && !block.is_folded {
                area.union(block.rect) == area
            } else {
                area.intersects(block.rect)
            }
        };
        let sketch = self.diagram.sketch();
        let inside = sketch
            .blocks()
            .iter()
            .filter(is_inside)
            .map(|block| Element::Node(sketch.node(block).name.clone()));
        let added: Vec<Element> = inside.filter(|element| !elements.contains(element)).collect();
        elements.extend(added);
        self.select(elements);
    }

    fn finish_move(&self, pointer_offset: Point, drag: DragResult) {
        let offset = drag.snapped_offset.unwrap_or(pointer_offset);
        if let Some(change) = drag.host_change {
            let host = match change {
                HostChange::Onto(host) => Some(host),
                HostChange::OffItsHost => None,
            };
            return self
                .mover
                .move_to_host(self.scene.drag.guests.get_untracked(), host, offset);
        }
        self.mover.move_selection(offset);
        if drag.membership_changes != MembershipChanges::default() {
            self.mover.regroup(drag.membership_changes);
        }
    }

    /// If the worker fails, nothing is highlighted. Releasing the line asks again, and reports the failure.
    async fn show_line_targets(&self, origin: ConnectionStart) {
        let targets = self.assistance.preview_targets(origin.clone()).await;
        if self.scene.line_origin.get_untracked() == Some(origin) {
            self.scene.targets.set(targets.ok());
        }
    }

    /// A host must suit all the dragged nodes. One node of each type is asked about.
    async fn show_possible_hosts(&self) {
        let sketch = self.diagram.sketch();
        let mut types = HashSet::new();
        let mut guests = self.scene.drag.guests.get_untracked();
        guests.retain(|name| types.insert(sketch.block(name).map(|block| &sketch.node(block).type_name)));

        let mut common: Option<ConnectionTargets> = None;
        for origin in guests.iter().filter_map(|name| self.diagram.hosting_origin(name)) {
            let Ok(targets) = self.assistance.preview_targets(origin).await else {
                return;
            };
            match &mut common {
                Some(common) => common
                    .nodes
                    .extend(targets.nodes.into_iter().filter(|(_, ports)| ports.is_err())),
                None => common = Some(targets),
            }
        }
        self.scene
            .targets
            .set(common.filter(|_| self.scene.drag.offset().is_some()));
    }

    async fn finish_line(&self, origin: ConnectionStart, end: Pointer) {
        let Some(targets) = self.assistance.targets(origin.clone()).await else {
            return;
        };
        let (node, port) = match (&end.hit, &origin) {
            (Hit::Port(port), _) if *port == origin => return,
            // A line from a node's requirement to one of the boundary is a mapping, which starts at the boundary.
            (
                Hit::Port(outer @ ConnectionStart::Boundary(PortSide::Requirement, _)),
                ConnectionStart::Requirement { node, name },
            ) => {
                return self.editor.edit(Edit::Connect {
                    origin: outer.clone(),
                    node: node.clone(),
                    port: Some(name.clone()),
                });
            }
            (Hit::Node(node, port), _) => (node, port.as_ref()),
            (
                Hit::Port(ConnectionStart::Requirement { node, name }),
                ConnectionStart::Boundary(PortSide::Requirement, _),
            ) => (node, Some(name)),
            (Hit::Port(ConnectionStart::Requirement { node, .. }), _) => (node, None),
            (Hit::Port(_), _) => return,
            _ => {
                let line = OpenLine {
                    origin,
                    fitting_types: targets.node_types,
                };
                return self.pickers.pick_new_card(Some(self.node_drop(&end)), Some(line));
            }
        };

        // Ports are small, so a line that ends on one that does not fit counts as ending on its node.
        let fits = |port: &&String| matches!(targets.nodes.get(node), Some(Ok(ports)) if ports.contains(port));
        self.editor.edit(
            self.diagram
                .connection(origin, node.clone(), port.filter(fits).cloned()),
        );
    }
}
