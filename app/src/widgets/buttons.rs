//! Icons, and buttons that run an action or open a menu.

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Severity;
use tela_core::picture::Point;
use web_sys::MouseEvent;

use super::counted;
use crate::actions::Action;
use crate::platform::page;
use crate::state::{Item, Popup, use_state};

#[component]
pub fn Glyph(icon: Icon) -> impl IntoView {
    // The markup is the icon set's, never the user's.
    view! { <svg class="glyph" viewBox="0 0 24 24" width="16" height="16" aria-hidden="true" inner_html=icon.data></svg> }
}

/// A severity's icon, and its name, which is also its CSS class.
pub fn severity_icon(severity: Severity) -> (Icon, &'static str) {
    if severity == Severity::Error {
        (lucide::LuCircleAlert, "error")
    } else {
        (lucide::LuTriangleAlert, "warning")
    }
}

/// "3 errors" with its icon, unless there are none.
pub fn severity_tally(severity: Severity, count: usize) -> Option<impl IntoView> {
    let (icon, noun) = severity_icon(severity);
    (count > 0).then(|| {
        view! {
            <span class=format!("tally {noun}")>
                <Glyph icon />
                {counted(count, noun)}
            </span>
        }
    })
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Look {
    #[default]
    Icon,
    Labelled,
    Primary,
}

#[component]
pub fn ActionButton(
    action: &'static Action,
    #[prop(optional)] look: Look,
    /// For an action that switches something on and off.
    #[prop(optional)]
    is_pressed: Option<Signal<bool>>,
) -> impl IntoView {
    let state = use_state();
    let key = action.key_label();
    let title = if key.is_empty() {
        action.label.to_owned()
    } else {
        format!("{} ({key})", action.label)
    };
    view! {
        <button
            class="button"
            class:primary=look == Look::Primary
            title=title
            aria-label=action.label
            aria-pressed=move || is_pressed.map(|is_pressed| is_pressed.get().to_string())
            disabled=move || !action.applies(state)
            on:click=move |_| (action.run)(state)
        >
            <Glyph icon=action.icon />
            {(look != Look::Icon).then(|| view! { <span class="label">{action.label}</span> })}
        </button>
    }
}

#[component]
pub fn MenuButton(label: &'static str, icon: Icon, groups: impl Fn() -> Vec<Vec<Item>> + 'static) -> impl IntoView {
    let screen = use_state().screen;
    let open = move |event: MouseEvent| {
        screen.popup.set(Some(Popup::Menu {
            at: below(&event),
            groups: groups(),
        }))
    };
    view! {
        <button class="button" aria-label=label aria-haspopup="menu" on:click=open>
            <Glyph icon />
            <span class="label">{label}</span>
        </button>
    }
}

/// It names the host that it would ask.
#[component]
pub fn FetchButton(address: String) -> impl IntoView {
    let state = use_state();
    let label = format!("Fetch from {}", address.split('/').nth(2).unwrap_or_default());
    view! {
        <button class="button" title=address.clone() on:click=move |_| state.fetch(address.clone())>
            <Glyph icon=lucide::LuCloudDownload />
            <span class="label">{label}</span>
        </button>
    }
}

/// The point under the button that was pressed, in the window's coordinates.
pub fn below(event: &MouseEvent) -> Point {
    let rect = page::closest(event, "button").map(|button| button.get_bounding_client_rect());
    rect.map(|rect| Point::new(rect.left(), rect.bottom() + 4.0))
        .unwrap_or_default()
}
