//! Keeps the focus in the form when the control that had it goes, as when a value is cleared or a row is renamed.

use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::state::State;

pub(super) fn controls(form: &HtmlElement) -> Vec<HtmlElement> {
    let all = form.query_selector_all("textarea, select, input, button").ok();
    all.iter()
        .flat_map(|all| (0..all.length()).filter_map(|index| all.get(index)))
        .map(JsCast::unchecked_into)
        .collect()
}

pub(super) fn keep(state: State, form: NodeRef<html::Div>) {
    // The position among the controls of the one that last had the focus, unless something else has had it since.
    let last = StoredValue::new(None::<usize>);
    window_event_listener(ev::focusin, move |event| {
        let focused: HtmlElement = event_target(&event);
        if focused.closest("dialog").ok().flatten().is_none() {
            last.set_value(
                form.get_untracked()
                    .and_then(|form| controls(&form).iter().position(|control| *control == focused)),
            );
        }
    });
    let restore = move || {
        // A button that was just hidden holds the focus until the end of the frame.
        let is_lost = document()
            .query_selector(":focus:not(.absent)")
            .ok()
            .flatten()
            .is_none();
        let (form, position) = form.get_untracked().zip(last.get_value()).filter(|_| is_lost)?;
        let mut all = controls(&form);
        let later = all.split_off(position.min(all.len()));
        later
            .iter()
            .chain(all.iter().rev())
            .find(|control| !control.class_list().contains("absent"))?
            .focus()
            .ok()
    };
    Effect::new(move || {
        state.findings.form.track();
        request_animation_frame(move || _ = restore());
    });
}
