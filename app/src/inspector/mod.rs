//! The inspector: the form of what is selected. The core describes the form, so this knows no TOSCA.

mod candidates;
mod controls;
mod fields;
mod focus;
mod functions;
mod heading;
mod links;

use std::mem::discriminant;

use leptos::html;
use leptos::prelude::*;

use crate::actions;
use crate::state::use_state;
use crate::widgets::{ActionButton, Glyph, Look, counted};

#[component]
pub fn Inspector() -> impl IntoView {
    let state = use_state();
    let form = state.findings.form;
    let element = NodeRef::<html::Div>::new();
    focus::keep(state, element);
    // The form is built afresh for each selection, and updated in place in between.
    let shown = Memo::new(move |_| {
        form.read().as_ref().map(|form| (state.findings.form_number.get(), discriminant(&form.subject)))
    });
    let kind = Memo::new(move |_| shown.get().map(|(_, kind)| kind));
    Effect::watch(move || kind.get(), move |_, _, _| element.get_untracked().map(|form| form.set_scroll_top(0)), false);
    let count = Memo::new(move |_| state.selected().len());
    let content = move || match shown.get().and_then(|_| Some(form.read_untracked().as_ref()?.subject.clone())) {
        Some(subject) => view! {
            {heading::heading(state, subject)}
            {fields::list(
                state,
                move || form.read().as_ref().map(|form| form.sections.clone()).unwrap_or_default(),
                fields::Nesting::default(),
            )}
        }
        .into_any(),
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
            inert=move || (!state.findings.is_readable.get() || state.failure().is_some()) && form.read().is_some()
        >
            {content}
        </div>
    }
}
