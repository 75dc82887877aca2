//! Buttons that run actions. They are disabled while their action is.

use leptos::prelude::*;

use super::Actions;
use super::list::Action;
use crate::widgets::Glyph;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ButtonKind {
    #[default]
    IconOnly,
    Labelled,
    /// Labelled, and in the accent colour.
    Primary,
}

#[component]
pub fn ActionButton(actions: Actions, action: Action, #[prop(optional)] kind: ButtonKind) -> impl IntoView {
    let (label, key) = (action.label(), action.key_label());
    let title = if key.is_empty() {
        label.to_owned()
    } else {
        format!("{label} ({key})")
    };
    view! {
        <button
            class="button"
            class:primary=kind == ButtonKind::Primary
            title=title
            aria-label=label
            aria-pressed=move || actions.is_on(action).map(|is_on| is_on.to_string())
            disabled=move || !actions.is_enabled(action)
            on:click=move |_| actions.run(action)
        >
            <Glyph icon=action.icon() />
            {(kind != ButtonKind::IconOnly).then(|| view! { <span class="label">{label}</span> })}
        </button>
    }
}

/// The switches for what a rehearsal assumes of the selected node.
#[component]
pub fn MarkButtons(actions: Actions, #[prop(optional)] kind: ButtonKind) -> impl IntoView {
    view! {
        <div class="marks" role="group" aria-label="Marks">
            {Action::MARKS.map(|action| view! { <ActionButton actions action kind /> })}
        </div>
    }
}

impl Actions {
    /// A button with an icon, whose label shows as a tooltip.
    pub fn icon_button(self, action: Action) -> impl IntoView {
        view! { <ActionButton actions=self action /> }
    }

    /// A button with an icon and a label.
    pub fn button(self, action: Action) -> impl IntoView {
        view! { <ActionButton actions=self action kind=ButtonKind::Labelled /> }
    }
}
