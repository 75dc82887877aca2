//! The rows of a form that hold no value, but do something or lead somewhere.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{Control, Field};
use tela_core::{Edit, Subject};

use super::context::FormContext;
use super::fields::marks;
use crate::platform::files::file_name;
use crate::state::State;
use crate::widgets::Glyph;

pub(super) fn action(context: FormContext, field: Memo<Field>) -> AnyView {
    let run = move |_| {
        if let Control::Action(edit) = field.get_untracked().control {
            context.edit(edit);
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

/// A node, a group, a policy, a type, or some text.
pub(super) fn link(context: FormContext, field: Memo<Field>) -> AnyView {
    let state = context.state;
    let Field {
        label: name, control, ..
    } = field.get_untracked();
    let icon = match control {
        Control::Link(Subject::Policy(_), _) => lucide::LuShield,
        Control::Link(Subject::Group(_), _) => lucide::LuGroup,
        Control::Link(Subject::Type(..), _) => lucide::LuListTree,
        Control::Link(..) => lucide::LuBox,
        _ => lucide::LuCode,
    };
    let follow = move |_| match field.get_untracked().control {
        Control::Link(subject, _) => state.reveal(subject),
        Control::Passage(region, _) => state.show_text(region),
        _ => {}
    };
    let detail = move || {
        if let Control::Link(_, detail) | Control::Passage(_, detail) = field.get().control {
            detail
        } else {
            String::new()
        }
    };
    view! {
        <div class="head way">
            <button class="item" aria-label=format!("Show {name}") on:click=follow>
                <Glyph icon />
                <span class="label">{name.clone()}</span>
                <span class="detail">{detail}</span>
            </button>
            <div class="tools">
                <button
                    class="button"
                    class:absent=move || !field.read().is_entry
                    title="Take out"
                    aria-label=format!("Take out {name}")
                    on:click=move |_| context.edit(Edit::Unset(field.get_untracked().slot))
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
        let Control::Script { path, exists } = field.get().control else {
            return None;
        };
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
