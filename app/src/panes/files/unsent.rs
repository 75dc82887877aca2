//! The files that the sender of the project's link kept back.

use leptos::prelude::*;

use crate::state::use_state;
use crate::widgets::More;

const MOST_ROWS: usize = 200;

#[component]
pub fn LeftOut() -> impl IntoView {
    let state = use_state();
    let paths = Memo::new(move |_| state.design().with(|design| Vec::from_iter(design.lacking().cloned())));
    let rows = move || {
        paths
            .read()
            .iter()
            .take(MOST_ROWS)
            .map(|path| view! { <li>{path.clone()}</li> })
            .collect_view()
    };
    view! {
        <Show when=move || !paths.read().is_empty()>
            <section class="unsent" aria-label="Left out by the sender">
                <h3>"Left out by the sender"</h3>
                <ul>{rows}</ul>
                <More count=Signal::derive(move || paths.read().len().saturating_sub(MOST_ROWS)) />
                <button class="link" on:click=move |_| state.forget_left_out()>
                    "Clear this list"
                </button>
            </section>
        </Show>
    }
}
