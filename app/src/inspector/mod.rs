//! The inspector: the form of what is selected. The core describes the form, so this knows no TOSCA.

mod candidates;
mod controls;
mod fields;
mod focus;
mod functions;
mod links;

use std::mem::discriminant;

use leptos::html;
use leptos::prelude::*;
use tela_core::view::Form;
use tela_core::{Edit, NameKind, Subject};

use crate::actions;
use crate::state::{State, use_state};
use crate::widgets::{ActionButton, Glyph, Look, TextBox, counted};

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
            {heading(state, subject)}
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
        None => view! { <p class="empty">"Mend the YAML to see the service here."</p> }.into_any(),
    };
    view! {
        <div
            class="inspector scroll"
            class:previewing=move || state.is_read_only()
            node_ref=element
            inert=move || !state.findings.is_readable.get() && form.read().is_some()
        >
            {content}
        </div>
    }
}

fn heading(state: State, subject: Subject) -> impl IntoView {
    let text = move |of: fn(&Form) -> &String| {
        move || state.findings.form.read().as_ref().map(|form| of(form).clone()).unwrap_or_default()
    };
    let is_deletable = subject != Subject::Service;
    let title = match subject.named() {
        Some((kind, _)) => {
            let name = Signal::derive(text(|form| &form.title));
            let rename = move |new: String| {
                state.edit(Edit::Rename { kind, old: name.get_untracked(), new: new.trim().to_owned() })
            };
            view! {
                <TextBox label="Name" class="name" value=name on_commit=rename />
                {(kind == NameKind::Node)
                    .then(|| {
                        view! {
                            <ActionButton action=&actions::FOCUS />
                            <ActionButton action=&actions::DUPLICATE />
                        }
                    })}
            }
            .into_any()
        }
        _ => view! { <h2>{text(|form| &form.title)}</h2> }.into_any(),
    };
    view! {
        <header>
            <div class="title">{title} {is_deletable.then(|| view! { <ActionButton action=&actions::DELETE /> })}</div>
            <code class="type-name">{text(|form| &form.type_name)}</code>
            <p class="description" title=text(|form| &form.description)>
                {text(|form| &form.description)}
            </p>
        </header>
    }
}
