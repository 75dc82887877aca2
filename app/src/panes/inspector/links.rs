//! The rows of a form that hold no value, but make an edit or lead somewhere.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{Control, Field};
use tela_core::{Edit, Subject};

use super::context::FormContext;
use super::field_parts::problems;
use crate::widgets::Glyph;
use crate::wording::file_name;

/// A button that makes an edit.
pub(super) fn edit_button(context: FormContext, field: Memo<Field>) -> AnyView {
    let on_click = move |_| {
        if let Control::Action(edit) = field.get_untracked().control {
            context.edit(edit);
        }
    };
    view! {
        <button class="button add" on:click=on_click>
            <Glyph icon=lucide::LuPlus />
            {field.get_untracked().label}
        </button>
    }
    .into_any()
}

/// A link to a node, a group, a policy, a type, or some text.
pub(super) fn link(context: FormContext, field: Memo<Field>) -> AnyView {
    let Field { label, control, .. } = field.get_untracked();
    let icon = match control {
        Control::Link(Subject::Policy(_), _) => lucide::LuShield,
        Control::Link(Subject::Group(_), _) => lucide::LuGroup,
        Control::Link(Subject::Type(..), _) => lucide::LuListTree,
        Control::Link(Subject::Workflow(_), _) => lucide::LuRoute,
        Control::Link(Subject::Step { .. }, _) => lucide::LuFootprints,
        Control::Link(..) => lucide::LuBox,
        _ => lucide::LuCode,
    };
    let follow = move |_| match field.get_untracked().control {
        Control::Link(subject, _) => context.revealer.reveal(subject),
        Control::TextLink(region, _) => context.locator.show_region(region),
        _ => {}
    };
    let note = move || match field.get().control {
        Control::Link(_, note) | Control::TextLink(_, note) => note,
        _ => String::new(),
    };
    view! {
        <div class="head way">
            <button class="item" aria-label=format!("Show {label}") on:click=follow>
                <Glyph icon />
                <span class="label">{label.clone()}</span>
                <span class="detail">{note}</span>
            </button>
            <div class="tools">
                <button
                    class="button"
                    class:absent=move || !field.read().is_removable
                    title="Take out"
                    aria-label=format!("Take out {label}")
                    on:click=move |_| context.edit(Edit::Unset(field.get_untracked().slot))
                >
                    <Glyph icon=lucide::LuX />
                </button>
            </div>
        </div>
        {problems(field)}
    }
    .into_any()
}

/// A button that opens a script, and first creates it if the project lacks it.
pub(super) fn script_button(context: FormContext, field: Memo<Field>) -> AnyView {
    let button = move || {
        let Control::Script { path, skeleton } = field.get().control else {
            return None;
        };
        let label = format!(
            "{} {}",
            if skeleton.is_none() { "Edit" } else { "Create" },
            file_name(&path)
        );
        Some(view! {
            <button class="button add" title=path.clone() on:click=move |_| context.navigator.open_script(path.clone(), skeleton.clone())>
                <Glyph icon=lucide::LuFileTerminal />
                <span class="label">{label}</span>
            </button>
        })
    };
    button.into_any()
}
