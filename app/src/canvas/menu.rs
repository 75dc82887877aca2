//! The menu of what applies at a place on the canvas.

use std::time::Duration;

use leptos::prelude::*;
use tela_core::picture::{Hit, Point};
use tela_core::{Edit, Origin, Part, Side};
use web_sys::{MouseEvent, PointerEvent};

use super::pointer::{self, place, pointer};
use super::scene::Scene;
use crate::actions;
use crate::gesture::{self, Gesture};
use crate::state::{Item, Popup};

/// Not every browser makes a long press a request for the menu.
pub(super) fn on_long_press(scene: Scene, event: &PointerEvent) {
    let (event, start) = (event.clone(), pointer(scene, event));
    let show = move || {
        if matches!(&*scene.gesture.read_untracked(), Gesture::Pressed(own, _) if *own == start) {
            open_at_pointer(scene, &event);
        }
    };
    set_timeout(show, Duration::from_millis(600));
}

/// A request that comes from the keyboard has coordinates too, but they are not those of anything that the user chose.
pub(super) fn on_request(scene: Scene, event: &MouseEvent) {
    event.prevent_default();
    if event.button() == 2 || scene.is_pointing.get_value() {
        open_at_pointer(scene, event);
    } else {
        open_for_selection(scene);
    }
}

fn open_at_pointer(scene: Scene, event: &MouseEvent) {
    let pointer = pointer(scene, event);
    let subject = gesture::subject(&pointer.hit);
    if !subject
        .as_ref()
        .is_some_and(|subject| scene.selected.read_untracked().contains(subject))
    {
        scene.state.select(Vec::from_iter(subject.clone()));
    }
    let (at, place) = (pointer.screen + scene.corner(), place(&pointer));
    let first = match pointer.hit {
        Hit::Nothing => adding_items(scene, Some((at, place))),
        hit => Vec::from_iter(expose_item(scene, hit)),
    };
    open(scene, at, first, subject.is_some());
}

/// The menu of what is selected, which is brought into view, or with nothing selected that of the canvas.
pub(super) fn open_for_selection(scene: Scene) {
    scene.state.deselect_hidden();
    let (area, camera) = (untrack(|| scene.selection()), scene.state.screen.camera);
    if let Some(area) = area {
        camera.write().glimpse(area);
    }
    let camera = camera.get_untracked();
    let middle = area
        .map(|area| area.centre())
        .filter(|&middle| camera.view().contains(middle));
    let at = camera.to_screen(middle.unwrap_or(camera.view().centre())) + scene.corner();
    let has_subject = !scene.selected.read_untracked().is_empty();
    open(
        scene,
        at,
        if has_subject {
            Vec::new()
        } else {
            adding_items(scene, None)
        },
        has_subject,
    );
}

/// `position` is where the menu stands in the window, and where a new node goes on the canvas.
fn adding_items(scene: Scene, position: Option<(Point, Point)>) -> Vec<Item> {
    let state = scene.state;
    if !untrack(|| state.is_editable()) {
        return Vec::new();
    }
    let add = Item::new(actions::ADD_NODE.label, move || {
        actions::pick_node_type(state, position, None)
    });
    let paste = Item::new(actions::PASTE.label, move || {
        state.paste_from_clipboard(position.map(|(_, place)| place))
    });
    vec![
        add.with(actions::ADD_NODE.icon, actions::ADD_NODE.key_label()),
        paste.with(actions::PASTE.icon, actions::PASTE.key_label()),
    ]
}

fn open(scene: Scene, at: Point, first: Vec<Item>, has_subject: bool) {
    pointer::cancel(scene);
    let state = scene.state;
    state.deselect_hidden();
    let groups: &[&[&actions::Action]] = match has_subject {
        true => &[
            &actions::MARKS.map(|(_, action)| action),
            &[
                &actions::RENAME,
                &actions::CHANGE_TYPE,
                &actions::CONNECT,
                &actions::COPY,
                &actions::CUT,
                &actions::DUPLICATE,
                &actions::DELETE,
            ],
            &[&actions::GROUP, &actions::ENTER, &actions::IMPLEMENT, &actions::EXTRACT],
            &[&actions::ALIGN, &actions::ARRANGE_SELECTION, &actions::FOLD],
            &[&actions::FOCUS, &actions::SHOW_YAML, &actions::FIT_SELECTION],
        ],
        false => &[
            &[&actions::SELECT_ALL, &actions::CLEAR_MARKS],
            &[&actions::LEAVE, &actions::FLATTEN, &actions::END_PREVIEW],
            &[
                &actions::ARRANGE,
                &actions::FIT,
                &actions::NEST,
                &actions::FOLD,
                &actions::DATA_FLOW,
                &actions::END_FOCUS,
            ],
        ],
    };
    let groups = [first]
        .into_iter()
        .chain(groups.iter().map(|group| actions::items(state, group)))
        .collect();
    state.screen.popup.set(Some(Popup::Menu { at, groups }));
}

/// The offer to expose the port under the pointer, in a service that has a boundary.
fn expose_item(scene: Scene, hit: Hit) -> Option<Item> {
    let (node, side, name) = match hit {
        Hit::Node(node, Some(name)) => (node, Side::Capability, name),
        Hit::Port(Origin::Requirement { node, name }) => (node, Side::Requirement, name),
        _ => return None,
    };
    let (label, edit) = (
        format!("Expose {name}"),
        Edit::Expose {
            node,
            part: Part::Port(side, name),
        },
    );
    let applies = scene.picture.read_untracked().frame.is_some() && untrack(|| scene.state.is_editable());
    applies.then(|| {
        Item::new(label, move || scene.state.edit(edit.clone())).with(icondata_lu::LuSquareArrowOutUpRight, "")
    })
}
