//! A box whose text narrows a list.

use leptos::prelude::*;

use super::Glyph;

#[component]
pub fn SearchBox(label: &'static str, query: RwSignal<String>) -> impl IntoView {
    view! {
        <div class="search">
            <Glyph icon=icondata_lu::LuSearch />
            <input type="search" placeholder=label aria-label=label spellcheck="false" bind:value=query />
        </div>
    }
}
