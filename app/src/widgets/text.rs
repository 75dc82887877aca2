//! Shows messages, and the ends of lists that are too long.

use leptos::prelude::*;

use super::glyph::Glyph;

/// A message whose names, in backticks, are set as code. None of it is read as markup.
#[component]
pub fn Prose(text: String) -> impl IntoView {
    let part = |(index, part): (usize, &str)| {
        let is_name = index % 2 == 1;
        if is_name {
            view! { <code>{part.to_owned()}</code> }.into_any()
        } else {
            part.to_owned().into_any()
        }
    };
    text.split('`').enumerate().map(part).collect_view()
}

/// A paragraph with a warning sign.
#[component]
pub fn Warning(text: String) -> impl IntoView {
    view! {
        <p class="mark warning">
            <Glyph icon=icondata_lu::LuTriangleAlert />
            <span>
                <Prose text />
            </span>
        </p>
    }
}

/// Says how many rows a list leaves out, unless that is none.
#[component]
pub fn More(#[prop(into)] count: Signal<usize>) -> impl IntoView {
    move || (count.get() > 0).then(|| view! { <p class="empty">{format!("And {} more.", count.get())}</p> })
}
