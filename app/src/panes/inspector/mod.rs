//! The inspector: the form of what is selected. The core describes the form, so this knows no TOSCA.

mod candidates;
mod context;
mod controls;
mod fields;
mod focus;
mod functions;
mod heading;
mod links;
mod row_ids;

use std::mem::discriminant;

use leptos::html;
use leptos::prelude::*;
use tela_core::view::Form;
use web_sys::{KeyboardEvent, MouseEvent};

use self::context::FormContext;
use crate::actions;
use crate::platform::page;
use crate::state::{State, use_state};
use crate::widgets::{ActionButton, Glyph, Look, counted};

#[component]
pub fn Inspector() -> impl IntoView {
    let state = use_state();
    let form = state.findings.form;
    let element = NodeRef::<html::Div>::new();
    focus::keep(state, element);
    // The form is built afresh for each selection, and updated in place in between.
    let shown = Memo::new(move |_| {
        form.read()
            .as_ref()
            .map(|form| (state.findings.form_number.get(), discriminant(&form.subject)))
    });
    let kind = Memo::new(move |_| shown.get().map(|(_, kind)| kind));
    Effect::watch(
        move || kind.get(),
        move |_, _, _| element.get_untracked().map(|form| form.set_scroll_top(0)),
        false,
    );
    let count = Memo::new(move |_| state.selected().len());
    let content = move || match shown.get().and_then(|_| form.get_untracked()) {
        Some(first) => form_view(state, first),
        None if count.get() > 1 => view! {
            <div class="several">
                <h2>{counted(count.get(), "thing")} " selected"</h2>
                <div role="toolbar" aria-label="Align">
                    {actions::ALIGNMENTS
                        .map(|(alignment, label, icon)| {
                            view! {
                                <button
                                    class="button"
                                    title=label
                                    aria-label=label
                                    disabled=move || !actions::ALIGN.applies(state)
                                    on:click=move |_| state.align(alignment)
                                >
                                    <Glyph icon />
                                </button>
                            }
                        })}
                </div>
                <ActionButton action=&actions::ARRANGE_SELECTION look=Look::Labelled />
                <ActionButton action=&actions::GROUP look=Look::Labelled />
                <ActionButton action=&actions::EXTRACT look=Look::Labelled />
                <ActionButton action=&actions::DUPLICATE look=Look::Labelled />
                <ActionButton action=&actions::DELETE look=Look::Labelled />
            </div>
        }
        .into_any(),
        None => view! { <p class="empty">{move || state.absence_of("the service")}</p> }.into_any(),
    };
    view! {
        <div
            class="inspector scroll"
            class:previewing=move || state.is_read_only()
            node_ref=element
            on:click:capture=ignore_second_click
            on:keydown=ignore_held_key
            inert=move || (!state.findings.is_readable.get() || state.failure().is_some()) && form.read().is_some()
        >
            {content}
        </div>
    }
}

fn form_view(state: State, first: Form) -> AnyView {
    let (context, findings, subject) = (FormContext::new(state), state.findings, first.subject.clone());
    let number = findings.form_number.get_untracked();
    // Its boxes hand in their text as they go, and must not have taken on the slots of the next form by then.
    let form = Memo::new(move |last: Option<&Form>| {
        let is_same_selection = findings.form_number.get() == number;
        let is_same = |form: &Form| is_same_selection && discriminant(&form.subject) == discriminant(&first.subject);
        findings
            .form
            .get()
            .filter(is_same)
            .unwrap_or_else(|| last.unwrap_or(&first).clone())
    });
    view! {
        {heading::heading(context, subject, form)}
        {fields::list(context, move || form.read().sections.clone(), fields::Nesting::outermost())}
    }
    .into_any()
}

/// The first click of a double click may have removed a row, and brought another's button under the pointer.
fn ignore_second_click(event: MouseEvent) {
    if event.detail() > 1 && page::closest(&event, "button:not(.fold)").is_some() {
        event.stop_propagation();
    }
}

/// Likewise, the focus passes from a button that has gone to the next one.
fn ignore_held_key(event: KeyboardEvent) {
    if event.repeat() && event.key() == "Enter" && page::closest(&event, "button").is_some() {
        event.prevent_default();
    }
}
