//! Sentences.

use leptos::prelude::*;

/// A message whose names, in backticks, are set as code. All of it stays text.
#[component]
pub fn Prose(text: String) -> impl IntoView {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned().into_any(),
        _ => view! { <code>{part.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(part).collect_view()
}

/// The end of a list that was cut short.
#[component]
pub fn More(#[prop(into)] count: Signal<usize>) -> impl IntoView {
    move || (count.get() > 0).then(|| view! { <p class="empty">{format!("And {} more.", count.get())}</p> })
}

/// "1 file", "2 files"
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
