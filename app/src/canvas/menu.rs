//! The menu of what applies at a place on the canvas.

use std::time::Duration;

use leptos::prelude::*;
use tela_core::picture::Hit;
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
            open(scene, &event);
        }
    };
    set_timeout(show, Duration::from_millis(600));
}

pub(super) fn open(scene: Scene, event: &MouseEvent) {
    event.prevent_default();
    pointer::cancel(scene);
    let state = scene.state;
    let pointer = pointer(scene, event);
    let subject = gesture::subject(&pointer.hit);
    if !subject.as_ref().is_some_and(|subject| scene.selected.read_untracked().contains(subject)) {
        state.select(Vec::from_iter(subject.clone()));
    }
    let groups: &[&[&actions::Action]] = match subject {
        Some(_) => &[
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
        None => &[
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
    let (at, place) = (pointer.screen + scene.corner(), place(&pointer));
    let here = |action: &actions::Action, run: Box<dyn Fn() + Send + Sync>| {
        Item::new(action.label, run).with(action.icon, action.key_label())
    };
    let first = match pointer.hit {
        Hit::Nothing if untrack(|| state.is_editable()) => vec![
            here(&actions::ADD_NODE, Box::new(move || actions::pick_node_type(state, Some((at, place)), None))),
            here(&actions::PASTE, Box::new(move || state.paste_from_clipboard(Some(place)))),
        ],
        hit => Vec::from_iter(expose_item(scene, hit)),
    };
    let groups = [first].into_iter().chain(groups.iter().map(|group| actions::items(state, group))).collect();
    state.screen.popup.set(Some(Popup::Menu { at, groups }));
}

/// The offer to expose the port under the pointer, in a service that has a boundary.
fn expose_item(scene: Scene, hit: Hit) -> Option<Item> {
    let (node, side, name) = match hit {
        Hit::Node(node, Some(name)) => (node, Side::Capability, name),
        Hit::Port(Origin::Requirement { node, name }) => (node, Side::Requirement, name),
        _ => return None,
    };
    let (label, edit) = (format!("Expose {name}"), Edit::Expose { node, part: Part::Port(side, name) });
    let applies = scene.picture.read_untracked().frame.is_some() && untrack(|| scene.state.is_editable());
    applies.then(|| {
        Item::new(label, move || scene.state.edit(edit.clone())).with(icondata_lu::LuSquareArrowOutUpRight, "")
    })
}
