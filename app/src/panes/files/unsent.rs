//! Lists the files that the sender of the project's link kept back.

use leptos::prelude::*;

use crate::services::unsent_files::UnsentFiles;
use crate::widgets::More;

const MAX_ROWS: usize = 200;

#[component]
pub(super) fn UnsentList(unsent_files: &'static UnsentFiles) -> impl IntoView {
    let paths = Memo::new(move |_| unsent_files.paths());
    let row = |path: &String| view! { <li>{path.clone()}</li> };
    view! {
        <Show when=move || !paths.read().is_empty()>
            <section class="unsent" aria-label="Left out by the sender">
                <h3>"Left out by the sender"</h3>
                <ul>{move || paths.read().iter().take(MAX_ROWS).map(row).collect_view()}</ul>
                <More count=Signal::derive(move || paths.read().len().saturating_sub(MAX_ROWS)) />
                <button class="link" on:click=move |_| unsent_files.forget()>
                    "Clear this list"
                </button>
            </section>
        </Show>
    }
}
