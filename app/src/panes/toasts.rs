//! The notices, which float over the bottom of the page.

use leptos::prelude::*;

use crate::menu_item::MenuItem;
use crate::stores::notices::{Notice, NoticeKind, NoticeStore};
use crate::widgets::{Glyph, Prose};

#[component]
pub fn Toasts(notices: &'static NoticeStore) -> impl IntoView {
    view! {
        <div class="toasts" aria-live="polite">
            <For each=move || notices.shown() key=|notice| notice.id children=move |notice| toast(notices, notice) />
        </div>
    }
}

fn toast(notices: &'static NoticeStore, notice: Notice) -> impl IntoView {
    let Notice { id, kind, text, button } = notice;
    let is_error = kind == NoticeKind::Error;
    let button = button.map(|MenuItem { label, run, .. }| {
        let on_click = move |_| {
            notices.dismiss(id);
            run();
        };
        view! {
            <button class="link" on:click=on_click>
                {label}
            </button>
        }
    });
    view! {
        <div class="toast" class:failure=is_error role=if is_error { "alert" } else { "status" }>
            <span>
                <Prose text />
            </span>
            {button}
            <button class="button" aria-label="Dismiss" on:click=move |_| notices.dismiss(id)>
                <Glyph icon=icondata_lu::LuX />
            </button>
        </div>
    }
}
