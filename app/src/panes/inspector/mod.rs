//! The inspector shows the form of what is selected. The core describes the form, so this pane knows no TOSCA.
//!
//! - `heading` draws the top of a form, and `rows` the tree of its fields, which `filter` narrows.
//! - `several` takes the place of the form when several things are selected.
//! - A field's value is drawn by `controls`, `links` or `candidates`, and what surrounds it by `field_parts`.
//! - `row_ids` and `focus` keep rows and the keyboard focus in place while the form changes.

mod candidates;
mod context;
mod controls;
mod field_parts;
mod filter;
mod focus;
mod functions;
mod heading;
mod links;
mod row_ids;
mod rows;
mod several;

use std::mem::discriminant;

use context::FormContext;
use leptos::html;
use leptos::prelude::*;
use tela_core::view::Form;
use web_sys::{KeyboardEvent, MouseEvent};

use crate::actions::Actions;
use crate::pickers::Pickers;
use crate::platform::page;
use crate::services::analyser::Analyser;
use crate::services::assistance::Assistance;
use crate::services::editor::Editor;
use crate::services::empty_states::EmptyStates;
use crate::services::locator::Locator;
use crate::services::mover::Mover;
use crate::services::navigator::Navigator;
use crate::services::revealer::Revealer;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::form::FormStore;
use crate::stores::popups::PopupStore;
use crate::stores::selection::SelectionStore;

#[component]
pub fn Inspector(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    selection: &'static SelectionStore,
    form_store: &'static FormStore,
    popups: &'static PopupStore,
    analyser: &'static Analyser,
    empty_states: &'static EmptyStates,
    revealer: &'static Revealer,
    navigator: &'static Navigator,
    locator: &'static Locator,
    assistance: &'static Assistance,
    editor: &'static Editor,
    mover: &'static Mover,
    pickers: &'static Pickers,
    actions: Actions,
) -> impl IntoView {
    let element = NodeRef::<html::Div>::new();
    focus::keep_inside(element, form_store);

    // The form is built afresh for each selection, and updated in place in between.
    let subject_kind = Memo::new(move |_| form_store.form().as_ref().map(|form| discriminant(&form.subject)));
    let form_key = Memo::new(move |_| subject_kind.get().map(|kind| (form_store.selection_id(), kind)));
    let scroll_to_top = move || element.get_untracked().map(|pane| pane.set_scroll_top(0));
    Effect::watch(move || subject_kind.get(), move |_, _, _| scroll_to_top(), false);

    let filter = filter::Filter::default();
    // The field of a problem that the user goes to must be in sight.
    Effect::new(move || {
        if form_store.problem_to_focus.read().is_some() && untrack(|| filter.is_active()) {
            filter.clear();
        }
    });

    let new_context = move || FormContext {
        filter,
        findings,
        selection,
        form_store,
        popups,
        analyser,
        revealer,
        navigator,
        locator,
        assistance,
        editor,
        pickers,
        file: StoredValue::new(editor.open_file()),
        last_cleared: StoredValue::default(),
    };
    let selected_count = Memo::new(move |_| selection.subjects().len());
    let content = move || match form_key.get().and_then(|_| untrack(|| form_store.form().clone())) {
        Some(form) => untrack(|| form_view(new_context(), form, actions)),
        None if selected_count.get() > 1 => {
            let count = selected_count.get();
            untrack(|| several::several_selected(new_context(), count, mover, actions))
        }
        None => view! { <p class="empty">{move || empty_states.explain("the service")}</p> }.into_any(),
    };
    view! {
        <div
            class="inspector scroll"
            class:previewing=move || document.is_read_only()
            node_ref=element
            on:click:capture=ignore_second_click
            on:keydown=ignore_held_enter
            inert=move || !findings.is_usable() && (form_store.form().is_some() || selected_count.get() > 1)
        >
            {content}
        </div>
    }
}

fn form_view(context: FormContext, first: Form, actions: Actions) -> AnyView {
    let store = context.form_store;
    let selection_id = store.selection_id();
    // A text box commits its text when it is removed, and must not have got a slot of the next form by then. So this
    // follows only the forms of the same selection.
    let form = Memo::new(move |last: Option<&Form>| {
        let is_same_selection = store.selection_id() == selection_id;
        match &*store.form() {
            Some(form) if is_same_selection && discriminant(&form.subject) == discriminant(&first.subject) => {
                form.clone()
            }
            _ => last.unwrap_or(&first).clone(),
        }
    });
    view! {
        {heading::heading(context, form, actions)}
        {filter::filtered_sections(context, Memo::new(move |_| form.read().sections.clone()))}
    }
    .into_any()
}

/// The first click of a double click may have removed a row, and brought the button of another under the pointer.
fn ignore_second_click(event: MouseEvent) {
    if event.detail() > 1 && page::closest(&event, "button:not(.fold)").is_some() {
        event.stop_propagation();
    }
}

/// When a button removes its row, the focus passes to the next button, which a held key would press too.
fn ignore_held_enter(event: KeyboardEvent) {
    if event.repeat() && event.key() == "Enter" && page::closest(&event, "button").is_some() {
        event.prevent_default();
    }
}
