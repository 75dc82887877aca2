//! The handle at the edge of a pane that resizes it.

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

const SIZES: (f64, f64) = (90.0, 1200.0);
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
    let outward = move |event: &PointerEvent| match edge {
        Edge::Left => -f64::from(event.client_x()),
        Edge::Right => f64::from(event.client_x()),
        Edge::Top => -f64::from(event.client_y()),
    };
    let resize = move |to: f64| size.set(to.clamp(SIZES.0, SIZES.1));
    // The size that the pane would have with the pointer at zero.
    let base = StoredValue::new(None::<f64>);
    let on_down = move |event: PointerEvent| {
        event.prevent_default();
        _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        base.set_value(Some(size.get_untracked() - outward(&event)));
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
            aria-valuemin=SIZES.0
            aria-valuemax=SIZES.1
            on:pointerdown=on_down
            on:pointermove=move |event| base.get_value().into_iter().for_each(|base| resize(base + outward(&event)))
            on:lostpointercapture=move |_| base.set_value(None)
            on:keydown=on_key
        ></div>
    }
}
