//! The keyboard's focus among the cards, and the keys that the canvas handles itself.

use leptos::prelude::*;
use tela_core::diagram::{Appearance, Element};
use web_sys::{Event, KeyboardEvent};

use super::controller::Controller;
use super::menu;
use super::scene::Scene;
use crate::gesture::Gesture;
use crate::platform::{focus, page};

/// The name of the node whose card has the focus.
fn focused_card(event: &Event) -> Option<String> {
    page::closest(event, "[data-node]")?.get_attribute("data-node")
}

/// Escape ends a gesture. Enter selects the card that has the focus, and so does a key that acts on the selection.
pub(super) fn on_key(controller: &'static Controller, event: &KeyboardEvent) {
    let scene = controller.scene;
    controller.was_pointer_used_last.set_value(false);
    match (
        event.key().as_str(),
        focused_card(event).map(|name| controller.diagram.card_subject(&name)),
    ) {
        ("Escape", _) if *scene.gesture.read_untracked() != Gesture::Idle => {
            event.prevent_default();
            controller.cancel_gesture();
        }
        ("Enter", Some(node)) => {
            event.prevent_default();
            controller.revealer.reveal(node);
        }
        ("Tab" | "Shift" | "Escape", _) | (_, None) => {}
        (_, Some(node)) if !scene.selected.read_untracked().contains(&node) => controller.selection.select(vec![node]),
        _ => {}
    }
    // Not every system turns Shift+F10 into a `contextmenu` event.
    if event.key() == "F10" && event.shift_key() {
        event.prevent_default();
        menu::open_for_selection(controller);
    }
}

/// Moves the camera to a card that Tab has reached.
pub(super) fn reveal_focused_card(controller: &Controller, event: &Event) {
    // An effect that moves the focus runs this handler inside itself, and must not come to track the sketch.
    let sketch = || untrack(|| controller.diagram.sketch());
    if let Some(rect) = focused_card(event).and_then(|name| Some(sketch().block(&name)?.rect)) {
        controller.canvas.camera.write().reveal(rect);
    }
}

/// The link or the button that has opened a workflow goes with its form, and the next key is meant for the steps.
pub(super) fn focus_opened_workflow(scene: &'static Scene) {
    Effect::new(move || {
        if scene.diagram.shows_workflow() {
            focus::move_to("body:has(.inspector button:focus) .surface");
        }
    });
}

/// A card gives up the focus when something else is selected, or the next key would select it again and act on it.
pub(super) fn release_focus_of_unselected_card(scene: &'static Scene) {
    Effect::new(move || {
        scene.selected.track();
        let focused = document()
            .active_element()
            .and_then(|element| element.get_attribute("data-node"));
        if focused.is_some_and(|name| !scene.selected.read().is_empty() && !scene.is_selected(&Element::Node(name))) {
            focus::move_to(".surface");
        }
    });
}
