//! Moves the keyboard focus within the form: to a field with a problem, and on from a control that has been removed.

use leptos::prelude::*;
use leptos::{ev, html};
use tela_core::view::Field;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::platform::page;
use crate::stores::form::FormStore;

/// Focuses the first control of a field when the user goes to a problem that the field shows.
pub(super) fn focus_on_request(element: NodeRef<html::Div>, field: Memo<Field>, form_store: &'static FormStore) {
    let request = form_store.problem_to_focus;
    Effect::new(move || {
        let is_requested = request
            .read()
            .as_ref()
            .is_some_and(|problem| field.read().has_diagnostic(problem));
        if let Some(element) = element.get().filter(|_| is_requested) {
            // This row may belong to a form that is about to be replaced, so the request stands for one more frame.
            request_animation_frame(move || {
                request.set(None);
                _ = controls_in(&element).first().map(HtmlElement::focus);
            });
        }
    });
}

/// Keeps the focus in the form when the focused control is removed, as when a value is cleared or a row is renamed.
pub(super) fn keep_inside(form: NodeRef<html::Div>, form_store: &'static FormStore) {
    // The index of the control that last had the focus, unless something outside the form has had it since.
    let last_index = StoredValue::new(None);
    window_event_listener(ev::focusin, move |event| {
        if page::closest(&event, "dialog").is_none() {
            let focused: HtmlElement = event_target(&event);
            let controls = form.get_untracked().map(|form| controls_in(&form)).unwrap_or_default();
            last_index.set_value(controls.iter().position(|control| *control == focused));
        }
    });

    let restore = move || {
        // A button that was just hidden holds the focus until the end of the frame.
        let is_lost = page::find(":focus:not(.absent)").is_none();
        if is_lost && let Some((form, index)) = form.get_untracked().zip(last_index.get_value()) {
            focus_nearest(&controls_in(&form), index);
        }
    };
    Effect::new(move || {
        // Reading the form makes this run again for each new one.
        drop(form_store.form());
        request_animation_frame(restore);
    });
}

/// Focuses the first visible control from an index on, or else the last one before it.
fn focus_nearest(controls: &[HtmlElement], index: usize) {
    let (before, after) = controls.split_at(index.min(controls.len()));
    let mut nearest_first = after.iter().chain(before.iter().rev());
    if let Some(control) = nearest_first.find(|control| !control.class_list().contains("absent")) {
        _ = control.focus();
    }
}

fn controls_in(parent: &HtmlElement) -> Vec<HtmlElement> {
    let Ok(list) = parent.query_selector_all("textarea, select, input, button") else {
        return Vec::new();
    };
    (0..list.length())
        .filter_map(|index| list.get(index))
        .map(JsCast::unchecked_into)
        .collect()
}
