//! What stands around the value of a field: its buttons, its problems, its computed value, and the boxes for names.

use std::sync::Arc;

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{Field, FieldProblem};
use tela_core::{Edit, Subject};

use super::context::FormContext;
use super::functions::offer_functions;
use crate::stores::popups::{Popup, Prompt, PromptValue};
use crate::widgets::{Glyph, Prose, TextBox, severity_icon, severity_name};

/// The result of the field's function, if that is known.
pub(super) fn computed_value(field: Memo<Field>) -> impl IntoView {
    let output = |value: String| view! { <output title="What the function gives">{format!("= {value}")}</output> };
    move || field.get().computed.map(output)
}

pub(super) fn problems(field: Memo<Field>) -> impl IntoView {
    let problems = Memo::new(move |_| field.read().problems.clone());
    let paragraph = |FieldProblem {
                         severity,
                         message,
                         help,
                         ..
                     }| {
        let text = match help {
            Some(help) => format!("{message}; {help}"),
            None => message,
        };
        view! {
            <p class=format!("mark {}", severity_name(severity))>
                <Glyph icon=severity_icon(severity) />
                <span>
                    <Prose text />
                </span>
            </p>
        }
    };
    move || problems.get().into_iter().map(paragraph).collect_view()
}

/// The buttons that rename, move or expose a value, that switch it to a function, and that remove it. One that does not apply has the
/// class `absent`, and keeps its space so that the buttons of all rows line up.
pub(super) fn buttons(
    context: FormContext,
    field: Memo<Field>,
    as_yaml: RwSignal<bool>,
    name: Signal<String>,
) -> impl IntoView {
    let has_key = Memo::new(move |_| field.with(|field| field.is_renamable && !is_definition(field)));
    let can_move_up = Memo::new(move |_| field.read().can_move_up);
    let takes_functions = Memo::new(move |_| field.read().functions.is_some());
    // Without the list of functions, this switch is the only way to give a number or a map where any value will do.
    let has_yaml_switch = Memo::new(move |_| field.read().is_untyped && !takes_functions.get());
    view! {
        {move || has_key.get().then(|| rename_button(context, field, name))}
        {move || can_move_up.get().then(|| move_up_button(context, field, name))}
        <Show when=move || is_in_implementation_node(context)>{expose_button(context, field, name)}</Show>
        <Show when=move || has_yaml_switch.get()>
            <button
                class="button"
                title="Write as YAML"
                aria-label=move || format!("Write {} as YAML", name.get())
                aria-pressed=move || as_yaml.get().to_string()
                on:click=move |_| as_yaml.set(!as_yaml.get())
            >
                <Glyph icon=lucide::LuCode />
            </button>
        </Show>
        <button
            class="button"
            class:absent=move || !takes_functions.get()
            hidden=move || has_yaml_switch.get() || (!takes_functions.get() && (has_key.get() || can_move_up.get()))
            title="Use an input or a function"
            aria-label=move || format!("Use an input or a function for {}", name.get())
            on:click=move |event| offer_functions(context, field, as_yaml, &event)
        >
            <Glyph icon=lucide::LuSquareFunction />
        </button>
        {remove_button(context, field, as_yaml, name)}
    }
}

/// Whether a field defines something, such as an input, whose name is one of its rows. Other entries of a map have a key.
pub(super) fn is_definition(field: &Field) -> bool {
    field.is_renamable && field.yaml.is_none() && !field.control.fields().is_empty()
}

fn tool_button(verb: &'static str, icon: Icon, name: Signal<String>, on_click: Callback<()>) -> AnyView {
    view! {
        <button class="button" title=verb aria-label=move || format!("{verb} {}", name.get()) on:click=move |_| on_click.run(())>
            <Glyph icon />
        </button>
    }
    .into_any()
}

fn rename_button(context: FormContext, field: Memo<Field>, name: Signal<String>) -> AnyView {
    let ask = move |()| {
        let Field { label, slot, .. } = field.get_untracked();
        context.popups.open(Popup::Prompt(Prompt {
            title: "Rename",
            text: format!("The value of `{label}` stays as it is."),
            label: "New name",
            value: PromptValue::Text(label),
            button: "Rename",
            on_submit: Arc::new(move |new| context.edit(Edit::RenameEntry(slot.clone(), new))),
        }));
    };
    tool_button("Rename", lucide::LuPencil, name, Callback::new(ask))
}

fn move_up_button(context: FormContext, field: Memo<Field>, name: Signal<String>) -> AnyView {
    let move_up = move |()| context.edit(Edit::MoveUp(field.get_untracked().slot));
    tool_button("Move up", lucide::LuArrowUp, name, Callback::new(move_up))
}

/// Whether the form is that of a node in a service that has substitution mappings.
fn is_in_implementation_node(context: FormContext) -> bool {
    let is_node = context
        .form_store
        .form()
        .as_ref()
        .is_some_and(|form| matches!(form.subject, Subject::Node(_)));
    is_node && context.findings.graph().boundary.is_some()
}

fn expose_button(context: FormContext, field: Memo<Field>, name: Signal<String>) -> impl IntoView {
    let expose = move |_| {
        if let Some(edit) = field.get_untracked().expose {
            context.edit(edit);
        }
    };
    view! {
        <button
            class="button"
            class:absent=move || field.read().expose.is_none()
            title="Expose at the boundary"
            aria-label=move || format!("Expose {}", name.get())
            on:click=expose
        >
            <Glyph icon=lucide::LuSquareArrowOutUpRight />
        </button>
    }
}

fn remove_button(
    context: FormContext,
    field: Memo<Field>,
    as_yaml: RwSignal<bool>,
    name: Signal<String>,
) -> impl IntoView {
    let applies = Memo::new(move |_| field.with(|field| field.is_removable || field.is_mixed || field.yaml.is_some()));
    let label = Memo::new(move |_| {
        let verb = if field.read().is_removable { "Remove" } else { "Clear" };
        format!("{verb} {}", name.get())
    });
    let remove = move |_| {
        as_yaml.set(false);
        context.edit(Edit::Unset(field.get_untracked().slot));
    };
    view! {
        <button class="button" class:absent=move || !applies.get() title=label aria-label=label on:click=remove>
            <Glyph icon=lucide::LuX />
        </button>
    }
}

/// A box for the name of an entry of a map.
pub(super) fn name_box(context: FormContext, field: Memo<Field>) -> impl IntoView {
    let name = field.get_untracked().label;
    let on_commit = move |new: String| {
        let new = new.trim().to_owned();
        context.form_store.new_entry_name.set_value(Some(new.clone()));
        if let Some(field) = field.try_get_untracked() {
            context.edit(Edit::RenameEntry(field.slot, new));
        }
    };
    view! {
        <div class="field renamer">
            <span class="label">"name"</span>
            <div class="control">
                <TextBox label=format!("{name} name") value=name refusals=context.refusals() on_commit />
            </div>
        </div>
    }
}

/// A button that turns into a box for the key of a new entry.
pub(super) fn entry_adder(context: FormContext, field: Memo<Field>, name: Signal<String>) -> impl IntoView {
    let is_adding = RwSignal::new(false);
    let on_commit = move |key: String| {
        if let Some(field) = field.try_get_untracked() {
            context.form_store.new_entry_name.set_value(Some(key.trim().to_owned()));
            context.edit(Edit::AddEntry(field.slot, key));
        }
    };
    let button = move || {
        view! {
            <button
                class="button add"
                aria-label=move || format!("Add to {}", name.get())
                on:click=move |_| is_adding.set(true)
            >
                <Glyph icon=lucide::LuPlus />
                "Add"
            </button>
        }
    };
    view! {
        <Show when=move || is_adding.get() fallback=button>
            <div class="adder">
                <TextBox
                    label=Signal::derive(move || format!("New name in {}", name.get()))
                    placeholder="Type a name, then Enter"
                    value=""
                    refusals=context.refusals()
                    autofocus=true
                    on_commit
                    on_done=move |()| is_adding.set(false)
                />
            </div>
        </Show>
    }
}
