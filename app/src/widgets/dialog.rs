//! A modal layer. The browser keeps the focus inside it, closes it on Escape, and gives the focus back.

use leptos::html;
use leptos::prelude::*;
use tela_core::picture::Point;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlDialogElement, PointerEvent};

use crate::state::{Item, Screen, use_state};

/// The pixels that stay free between a dialog and the edge of the window.
const MARGIN: f64 = 8.0;

/// Stands at a point of the window, as far as it fits there, or else in the middle.
#[component]
pub fn Dialog(
    #[prop(into)] label: String,
    class: &'static str,
    #[prop(default = None)] at: Option<Point>,
    children: Children,
) -> impl IntoView {
    let screen = use_state().screen;
    let element = NodeRef::<html::Dialog>::new();
    element.on_load(move |dialog| {
        _ = dialog.show_modal();
        if let Some(at) = at {
            let room = |size: i32, unit: &str| format!("100{unit} - {}px", f64::from(size) + MARGIN);
            let (across, down) = (room(dialog.offset_width(), "vw"), room(dialog.offset_height(), "vh"));
            _ = dialog.set_attribute(
                "style",
                &format!(
                    "margin: 0; left: min({}px, {across}); top: min({}px, {down})",
                    at.x, at.y
                ),
            );
        }
    });
    // The content fills the dialog, so only the backdrop has the dialog itself as its target.
    let on_backdrop = move |event: PointerEvent| {
        if event.target() == event.current_target() {
            event.prevent_default();
            close(screen);
        }
    };
    view! {
        <dialog
            node_ref=element
            class=class
            aria-label=label
            on:cancel=move |_: Event| close(screen)
            on:pointerdown=on_backdrop
        >
            <div>{children()}</div>
        </dialog>
    }
}

/// Closes the dialog before it is taken out of the page, which is what gives the focus back.
pub fn close(screen: Screen) {
    if let Some(dialog) = document().query_selector("dialog[open]").ok().flatten() {
        dialog.unchecked_into::<HtmlDialogElement>().close();
    }
    screen.popup.set(None);
}

pub(super) fn choose(screen: Screen, item: &Item) {
    close(screen);
    (item.run)();
}
