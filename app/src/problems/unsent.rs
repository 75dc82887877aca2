//! Says beside the verdict that the sender of the project kept files back, which were therefore not checked.

use icondata_lu as lucide;
use leptos::prelude::*;

use crate::state::use_state;
use crate::widgets::Glyph;

#[component]
pub fn UnsentButton() -> impl IntoView {
    let state = use_state();
    let count = Memo::new(move |_| state.design().read().lacking().count());
    view! {
        <Show when=move || count.get() != 0>
            <button class="button" title="The sender kept these files back" on:click=move |_| state.show_unsent()>
                <Glyph icon=lucide::LuFileMinus />
                <span class="label">{count} " not sent"</span>
            </button>
        </Show>
    }
}
