//! Buttons that several panes have.

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::diagram::Point;
use web_sys::MouseEvent;

use super::glyph::Glyph;
use crate::platform::page;

#[component]
pub fn MenuButton(
    label: &'static str,
    icon: Icon,
    /// Opens the menu at the given point.
    on_open: impl Fn(Point) + 'static,
) -> impl IntoView {
    view! {
        <button
            class="button"
            aria-label=label
            aria-haspopup="menu"
            on:click=move |event| on_open(point_below_button(&event))
        >
            <Glyph icon />
            <span class="label">{label}</span>
        </button>
    }
}

/// A button that fetches a missing import. Its label names the host that would be asked.
#[component]
pub fn FetchButton(url: String, on_fetch: impl Fn(String) + 'static) -> impl IntoView {
    let label = format!("Fetch from {}", url.split('/').nth(2).unwrap_or_default());
    view! {
        <button class="button" title=url.clone() on:click=move |_| on_fetch(url.clone())>
            <Glyph icon=lucide::LuCloudDownload />
            <span class="label">{label}</span>
        </button>
    }
}

/// The point under the button that was pressed, in the window's coordinates.
pub fn point_below_button(event: &MouseEvent) -> Point {
    let rect = page::closest(event, "button").map(|button| button.get_bounding_client_rect());
    rect.map(|rect| Point::new(rect.left(), rect.bottom() + 4.0))
        .unwrap_or_default()
}
