//! The context menu of the canvas.

use std::time::Duration;

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::diagram::{Hit, Point};
use tela_core::{ConnectionStart, Edit, NodePart, PortSide};
use web_sys::{MouseEvent, PointerEvent};

use super::controller::Controller;
use crate::actions::Action;
use crate::gesture::Gesture;
use crate::menu_item::MenuItem;
use crate::pickers::NodeDrop;

const LONG_PRESS: Duration = Duration::from_millis(600);
const SECONDARY_BUTTON: i16 = 2;

const SUBJECT_ACTIONS: &[&[Action]] = &[
    &Action::MARKS,
    &[
        Action::Rename,
        Action::ChangeType,
        Action::Connect,
        Action::MoveStepEarlier,
        Action::MoveStepLater,
        Action::Copy,
        Action::Cut,
        Action::Duplicate,
        Action::AnotherLike,
        Action::Delete,
    ],
    &[
        Action::Group,
        Action::EnterImplementation,
        Action::NewImplementation,
        Action::Extract,
    ],
    &[
        Action::Align,
        Action::ArrangeSelection,
        Action::AddFrame,
        Action::ChooseCardValues,
        Action::Fold,
    ],
    &[Action::Focus, Action::ShowYaml, Action::FitSelection],
];

const BACKGROUND_ACTIONS: &[&[Action]] = &[
    &[Action::SelectAll, Action::ClearMarks],
    &[Action::CompleteTopology, Action::Workflows, Action::CloseWorkflow],
    &[Action::LeaveImplementation, Action::Flatten, Action::EndPreview],
    &[
        Action::Arrange,
        Action::Fit,
        Action::Nest,
        Action::Fold,
        Action::DataFlow,
        Action::EndFocus,
    ],
];

/// Not every browser turns a long press into a `contextmenu` event.
pub(super) fn open_after_long_press(controller: &'static Controller, event: &PointerEvent) {
    let event = event.clone();
    let start = controller.pointer(&event);
    let open_if_still_pressed = move || {
        if matches!(&*controller.scene.gesture.read_untracked(), Gesture::Pressed(pressed, _) if *pressed == start) {
            open_at_pointer(controller, &event);
        }
    };
    set_timeout(open_if_still_pressed, LONG_PRESS);
}

/// Handles `contextmenu`. An event that comes from the keyboard has coordinates too, but they mean nothing.
pub(super) fn on_request(controller: &'static Controller, event: &MouseEvent) {
    event.prevent_default();
    if event.button() == SECONDARY_BUTTON || controller.was_pointer_used_last.get_value() {
        open_at_pointer(controller, event);
    } else {
        open_for_selection(controller);
    }
}

fn open_at_pointer(controller: &'static Controller, event: &MouseEvent) {
    let pointer = controller.pointer(event);
    let subject = controller.subject_at(&pointer.hit);
    let actions = if subject.is_some() {
        SUBJECT_ACTIONS
    } else {
        BACKGROUND_ACTIONS
    };
    let is_selected = subject
        .as_ref()
        .is_some_and(|subject| controller.scene.selected.read_untracked().contains(subject));
    if !is_selected {
        controller.selection.select(subject.into_iter().collect());
    }

    let place = controller.node_drop(&pointer);
    let first_items = match pointer.hit {
        Hit::Nothing => adding_items(controller, Some(place)),
        hit => expose_item(controller, hit).into_iter().collect(),
    };
    open(controller, place.in_window, first_items, actions);
}

/// Brings the selection into view and opens its menu. With nothing selected, this opens the menu of the background.
pub(super) fn open_for_selection(controller: &'static Controller) {
    let scene = controller.scene;
    controller.selection.deselect_hidden();
    let bounds = scene.selection_bounds();
    if let Some(bounds) = bounds {
        scene.camera.write().reveal(bounds);
    }

    let camera = scene.camera.get_untracked();
    let visible_centre = bounds
        .map(|bounds| bounds.centre())
        .filter(|&centre| camera.view().contains(centre));
    let at = camera.to_screen(visible_centre.unwrap_or(camera.view().centre())) + controller.corner();
    let has_subject = !scene.selected.read_untracked().is_empty();
    if has_subject {
        open(controller, at, Vec::new(), SUBJECT_ACTIONS);
    } else {
        open(controller, at, adding_items(controller, None), BACKGROUND_ACTIONS);
    }
}

fn open(controller: &'static Controller, at: Point, first_items: Vec<MenuItem>, actions: &[&[Action]]) {
    controller.cancel_gesture();
    controller.selection.deselect_hidden();
    let mut groups = vec![first_items];
    groups.extend(controller.actions.menu_groups(actions));
    controller.popups.open_menu(at, groups);
}

/// The items that add something. Unlike their actions, they put it where the menu was opened.
fn adding_items(controller: &'static Controller, place: Option<NodeDrop>) -> Vec<MenuItem> {
    let &Controller {
        pickers,
        clipboard,
        note_editor,
        actions,
        ..
    } = controller;
    let corner = place.map(|place| place.corner);
    let add_card = move || pickers.pick_new_card(place, None);
    let items = [
        (Action::AddNode, Action::AddNode.menu_item(add_card)),
        (Action::AddStep, Action::AddStep.menu_item(add_card)),
        (
            Action::Paste,
            Action::Paste.menu_item(move || clipboard.read_and_paste(corner)),
        ),
        (
            Action::AddNote,
            Action::AddNote.menu_item(move || note_editor.start_note(corner)),
        ),
        (
            Action::AddFrame,
            Action::AddFrame.menu_item(move || note_editor.start_frame(corner)),
        ),
    ];
    items
        .into_iter()
        .filter(|&(action, _)| actions.is_enabled(action))
        .map(|(_, item)| item)
        .collect()
}

/// The item that exposes the port under the pointer, in a service that has a boundary.
fn expose_item(controller: &Controller, hit: Hit) -> Option<MenuItem> {
    let (node, side, name) = match hit {
        Hit::Node(node, Some(name)) => (node, PortSide::Capability, name),
        Hit::Port(ConnectionStart::Requirement { node, name }) => (node, PortSide::Requirement, name),
        _ => return None,
    };
    let has_boundary = controller.scene.picture.read_untracked().frame.is_some();
    if !has_boundary || !controller.diagram.is_editable() {
        return None;
    }

    let label = format!("Expose {name}");
    let edit = Edit::Expose {
        node,
        part: NodePart::Port(side, name),
    };
    let editor = controller.editor;
    Some(MenuItem::new(label, move || editor.edit(edit.clone())).icon(lucide::LuSquareArrowOutUpRight))
}
