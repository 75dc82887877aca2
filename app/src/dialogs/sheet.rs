//! The parts that dialogs are made of: the frame with its title, and the kinds of button.

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;

use crate::widgets::{Dialog, Glyph};

/// A dialog in the middle of the window, with a title and a button that closes it.
#[component]
pub(super) fn Sheet(title: &'static str, on_close: Callback<()>, children: Children) -> impl IntoView {
    view! {
        <Dialog label=title class="sheet" on_close>
            <h2>{title}</h2>
            {children()}
            <button class="button close" aria-label="Close" on:click=move |_| on_close.run(())>
                <Glyph icon=lucide::LuX />
            </button>
        </Dialog>
    }
}

/// The two buttons that end a question. Each is a label and the answer that `on_answer` gets for it. The primary one has
/// the focus, so that Enter chooses it.
#[component]
pub(super) fn Answers<T: Copy + Send + Sync + 'static>(
    secondary: (&'static str, T),
    primary: (&'static str, T),
    on_answer: impl Fn(T) + Copy + 'static,
) -> impl IntoView {
    view! {
        <div class="answers">
            <button class="button" on:click=move |_| on_answer(secondary.1)>
                {secondary.0}
            </button>
            <button class="button primary" autofocus on:click=move |_| on_answer(primary.1)>
                {primary.0}
            </button>
        </div>
    }
}

/// A button that acts on one row of a list. A screen reader hears the verb and the name of the row. The button shows the
/// icon, or without one the first word of the verb.
pub(super) fn row_button(
    verb: &'static str,
    icon: Option<Icon>,
    row_name: &str,
    on_click: impl Fn() + 'static,
) -> AnyView {
    let content = match icon {
        Some(icon) => view! { <Glyph icon /> }.into_any(),
        None => verb.split(' ').next().into_any(),
    };
    view! {
        <button
            class="button"
            class:outlined=icon.is_none()
            title=verb
            aria-label=format!("{verb} {row_name}")
            on:click=move |_| on_click()
        >
            {content}
        </button>
    }
    .into_any()
}

/// An item of a list of paths.
pub(super) fn path_item(path: &String) -> impl IntoView + use<> {
    view! {
        <li>
            <code>{path.to_owned()}</code>
        </li>
    }
}
