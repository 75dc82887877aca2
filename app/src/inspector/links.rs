//! The rows of a form that hold no value, but do something or lead somewhere.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{Control, Field};
use tela_core::{Edit, Subject};

use super::fields::marks;
use crate::platform::files::file_name;
use crate::state::State;
use crate::widgets::Glyph;

pub(super) fn action(state: State, field: Memo<Field>) -> AnyView {
    let run = move |_| {
        if let Control::Action(edit) = field.get_untracked().control {
            state.edit(edit);
        }
    };
    view! {
        <button class="button add" on:click=run>
            <Glyph icon=lucide::LuPlus />
            {field.get_untracked().label}
        </button>
    }
    .into_any()
}

/// A node, a group or a policy.
pub(super) fn link(state: State, field: Memo<Field>) -> AnyView {
    let parts =
        move || if let Control::Link(subject, detail) = field.get().control { Some((subject, detail)) } else { None };
    let name = field.get_untracked().label;
    let icon = match untrack(parts) {
        Some((Subject::Policy(_), _)) => lucide::LuShield,
        Some((Subject::Group(_), _)) => lucide::LuGroup,
        _ => lucide::LuBox,
    };
    view! {
        <div class="head way">
            <button
                class="item"
                aria-label=format!("Show {name}")
                on:click=move |_| untrack(parts).into_iter().for_each(|(subject, _)| state.reveal(subject))
            >
                <Glyph icon />
                <span class="label">{name.clone()}</span>
                <span class="detail">{move || parts().map(|(_, detail)| detail)}</span>
            </button>
            <div class="tools">
                <button
                    class="button"
                    class:absent=move || !field.read().is_entry
                    title="Take out"
                    aria-label=format!("Take out {name}")
                    on:click=move |_| state.edit(Edit::Unset(field.get_untracked().slot))
                >
                    <Glyph icon=lucide::LuX />
                </button>
            </div>
        </div>
        {marks(field)}
    }
    .into_any()
}

pub(super) fn script(state: State, field: Memo<Field>) -> AnyView {
    let button = move || {
        let Control::Script { path, exists } = field.get().control else { return None };
        let label = format!("{} {}", if exists { "Edit" } else { "Create" }, file_name(&path));
        Some(view! {
            <button class="button add" title=path.clone() on:click=move |_| state.open_script(path.clone())>
                <Glyph icon=lucide::LuFileTerminal />
                <span class="label">{label}</span>
            </button>
        })
    };
    button.into_any()
}
