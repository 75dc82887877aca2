//! A drop-down list.

use leptos::prelude::*;
use web_sys::{Event, HtmlSelectElement};

/// The labels and the choice are one value, so that they always change together.
#[derive(Default)]
pub struct Options {
    pub labels: Vec<String>,
    /// An index into `labels`.
    pub chosen: usize,
}

/// `on_choose` gets the index of the option that the user has chosen.
pub fn select(
    name: impl Into<Signal<String>>,
    options: impl Fn() -> Options + Send + Sync + 'static,
    on_choose: impl Fn(usize) + 'static,
) -> impl IntoView {
    let name: Signal<String> = name.into();
    let option_elements = move || {
        let Options { labels, chosen } = options();
        let option = |(index, label): (usize, String)| view! { <option prop:selected=index == chosen>{label}</option> };
        labels.into_iter().enumerate().map(option).collect_view()
    };
    let on_change = move |event: Event| {
        let index = event_target::<HtmlSelectElement>(&event).selected_index();
        on_choose(index.max(0) as usize);
    };
    view! {
        <select aria-label=name on:change=on_change>
            {option_elements}
        </select>
    }
}
