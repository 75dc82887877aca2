//! The keyboard's focus among the cards, and the keys that the canvas itself takes.

use leptos::prelude::*;
use tela_core::Subject;
use web_sys::{Event, KeyboardEvent};

use super::scene::Scene;
use super::{menu, pointer};
use crate::gesture::Gesture;
use crate::platform::page;

fn card_name(event: &Event) -> Option<String> {
    page::closest(event, "[data-node]")?.get_attribute("data-node")
}

/// Escape ends a gesture. Enter selects the card that has the focus, and so does a key that acts on the selection.
pub(super) fn key(scene: Scene, event: &KeyboardEvent) {
    scene.is_pointing.set_value(false);
    match (event.key().as_str(), card_name(event).map(Subject::Node)) {
        ("Escape", _) if *scene.gesture.read_untracked() != Gesture::Idle => {
            event.prevent_default();
            pointer::cancel(scene);
        }
        ("Enter", Some(node)) => {
            event.prevent_default();
            scene.state.reveal(node);
        }
        ("Tab" | "Shift" | "Escape", _) | (_, None) => {}
        (_, Some(node)) if !scene.selected.read_untracked().contains(&node) => scene.state.select(vec![node]),
        _ => {}
    }
    // Not every system makes this a request for the menu.
    if event.key() == "F10" && event.shift_key() {
        event.prevent_default();
        menu::open_for_selection(scene);
    }
}

/// The camera goes to a card that Tab has reached.
pub(super) fn show_focused_card(scene: Scene, event: &Event) {
    let rect = card_name(event).and_then(|name| Some(scene.state.sketch.read_untracked().block(&name)?.rect));
    if let Some(rect) = rect {
        scene.state.screen.camera.write().glimpse(rect);
    }
}

/// A card gives up the focus when something else is selected, or the next key would select it again and act on it.
pub(super) fn follow_selection(scene: Scene) {
    Effect::new(move || {
        let selected = scene.selected.read();
        let focused = document()
            .active_element()
            .and_then(|element| element.get_attribute("data-node"));
        if focused.is_some_and(|name| !selected.is_empty() && !selected.contains(&Subject::Node(name))) {
            page::focus(".surface");
        }
    });
}
