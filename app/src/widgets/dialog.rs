//! A modal layer. The browser keeps the focus inside it, cancels it on Escape, and gives the focus back afterwards.

use leptos::html;
use leptos::prelude::*;
use tela_core::diagram::Point;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlDialogElement, PointerEvent};

use crate::platform::page;

/// The pixels that stay free between a dialog and the edge of the window.
const MARGIN: f64 = 8.0;

#[component]
pub fn Dialog(
    #[prop(into)] label: String,
    class: &'static str,
    /// The dialog stands as near to this point of the window as it fits, or else in the middle.
    #[prop(default = None)]
    at: Option<Point>,
    /// Called on Escape, and on a click outside the dialog.
    on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    element.on_load(move |dialog| {
        _ = dialog.show_modal();
        if let Some(at) = at {
            _ = dialog.set_attribute("style", &position_style(&dialog, at));
        }
    });
    // The content fills the dialog, so only a press on the backdrop has the dialog itself as its target.
    let on_press = move |event: PointerEvent| {
        if event.target() == event.current_target() {
            event.prevent_default();
            on_close.run(());
        }
    };
    view! {
        <dialog
            node_ref=element
            class=class
            aria-label=label
            on:cancel=move |_: Event| on_close.run(())
            on:pointerdown=on_press
        >
            <div>{children()}</div>
        </dialog>
    }
}

fn position_style(dialog: &HtmlDialogElement, at: Point) -> String {
    let width = f64::from(dialog.offset_width()) + MARGIN;
    let height = f64::from(dialog.offset_height()) + MARGIN;
    format!(
        "margin: 0; left: min({}px, 100vw - {width}px); top: min({}px, 100vh - {height}px)",
        at.x, at.y
    )
}

/// Call this before a dialog is taken out of the page. Only closing it gives the focus back.
pub fn close_open_dialog() {
    if let Some(dialog) = page::find("dialog[open]") {
        dialog.unchecked_into::<HtmlDialogElement>().close();
    }
}
