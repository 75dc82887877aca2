//! A list to choose from.

use leptos::prelude::*;
use web_sys::{Event, HtmlSelectElement};

/// A list whose options and chosen option change together. `chosen` is a position among the labels.
pub fn select(
    name: impl Into<Signal<String>>,
    content: impl Fn() -> (Vec<String>, usize) + Send + Sync + 'static,
    on_choose: impl Fn(usize) + 'static,
) -> impl IntoView {
    let name: Signal<String> = name.into();
    let options = move || {
        let (labels, chosen) = content();
        labels
            .into_iter()
            .enumerate()
            .map(|(index, label)| view! { <option prop:selected=index == chosen>{label}</option> })
            .collect_view()
    };
    let on_change =
        move |event: Event| on_choose(event_target::<HtmlSelectElement>(&event).selected_index().max(0) as usize);
    view! {
        <select aria-label=name on:change=on_change>
            {options}
        </select>
    }
}
