//! The handle at the edge of a pane. Dragging it, or pressing an arrow key on it, resizes the pane.

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

const MIN_SIZE: f64 = 90.0;
const MAX_SIZE: f64 = 1200.0;
const KEY_STEP: f64 = 24.0;

/// The edge of the pane that the handle is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Left,
    Right,
    Top,
}

#[component]
pub fn Splitter(label: &'static str, edge: Edge, size: RwSignal<f64>) -> impl IntoView {
    // The pointer's coordinate along the direction in which the pane grows.
    let outward = move |event: &PointerEvent| match edge {
        Edge::Left => -f64::from(event.client_x()),
        Edge::Right => f64::from(event.client_x()),
        Edge::Top => -f64::from(event.client_y()),
    };
    let resize = move |new_size: f64| size.set(new_size.clamp(MIN_SIZE, MAX_SIZE));
    // During a drag, the pane's size minus the pointer's coordinate.
    let drag_offset = StoredValue::new(None::<f64>);
    let on_down = move |event: PointerEvent| {
        event.prevent_default();
        _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        drag_offset.set_value(Some(size.get_untracked() - outward(&event)));
    };
    let on_move = move |event: PointerEvent| {
        if let Some(offset) = drag_offset.get_value() {
            resize(offset + outward(&event));
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let grows = match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => edge != Edge::Right,
            "ArrowRight" | "ArrowDown" => edge == Edge::Right,
            _ => return,
        };
        event.prevent_default();
        resize(size.get_untracked() + if grows { KEY_STEP } else { -KEY_STEP });
    };
    view! {
        <div
            class="splitter"
            class:left=edge == Edge::Left
            class:top=edge == Edge::Top
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=if edge == Edge::Top { "horizontal" } else { "vertical" }
            aria-valuenow=move || size.get()
            aria-valuemin=MIN_SIZE
            aria-valuemax=MAX_SIZE
            on:pointerdown=on_down
            on:pointermove=on_move
            on:lostpointercapture=move |_| drag_offset.set_value(None)
            on:keydown=on_key
        ></div>
    }
}
