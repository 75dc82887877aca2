//! A box for text, which hands it in on Enter, on leaving or when it goes, and drops it on Escape.

use leptos::html;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::platform::page;
use crate::state::use_state;

/// It grows with its text. Shift+Enter starts a new line.
#[component]
pub fn TextBox(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<String>,
    #[prop(into, optional)] placeholder: Signal<String>,
    #[prop(optional)] class: &'static str,
    /// What a screen reader adds to the label.
    #[prop(optional)]
    description: Option<&'static str>,
    /// Whether it takes the focus, with its text selected, when it appears.
    #[prop(optional)]
    autofocus: bool,
    /// Whether text that was refused stays, to be corrected.
    #[prop(optional)]
    keeps_refused: bool,
    on_commit: impl Fn(String) + Copy + Send + Sync + 'static,
    /// Called when the user has finished, whether or not the text changed.
    #[prop(into, optional)]
    on_done: Option<Callback<()>>,
) -> impl IntoView {
    let refusals = use_state().screen.refusals;
    let element = NodeRef::<html::Textarea>::new();
    let value = Memo::new(move |_| value.get());
    // The default value is the text last handed in, by which a key handler can tell that there is typing to undo.
    let reset = move || {
        if let Some((area, text)) = element.get_untracked().zip(value.try_get_untracked()) {
            _ = area.set_default_value(&text);
            area.set_value(&text);
        }
    };
    // Whether text was handed in and no answer has come yet. The answer must not undo what has been typed since.
    let is_waiting = StoredValue::new(false);
    Effect::new(move |shown: Option<String>| {
        refusals.track();
        let is_being_typed_in = element
            .get()
            .is_some_and(|area| area.default_value().is_ok_and(|committed| committed != area.value()));
        let was_waiting = std::mem::take(&mut *is_waiting.write_value());
        let is_same = shown.as_ref() == Some(&value.read());
        match element.get_untracked() {
            Some(_) if is_being_typed_in && (is_same || was_waiting) => {}
            Some(area) if is_same && keeps_refused => _ = area.set_default_value(&value.read()),
            _ => reset(),
        }
        if let Some(area) = element.get().filter(|_| autofocus && shown.is_none()) {
            _ = area.focus();
            area.select();
        }
        value.get()
    });
    let hand_in = move || {
        let Some(area) = element.try_get_untracked().flatten() else {
            return;
        };
        let text = area.value();
        if area.default_value().is_ok_and(|committed| committed != text) {
            _ = area.set_default_value(&text);
            is_waiting.set_value(true);
            on_commit(text);
        }
    };
    on_cleanup(hand_in);
    let finish = move || {
        hand_in();
        _ = on_done.map(|done| done.try_run(()));
    };
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "Enter" if !event.shift_key() && !event.is_composing() => {}
            "Escape" if on_done.is_some() || page::has_unsent_text() => reset(),
            _ => return,
        }
        event.prevent_default();
        finish();
    };
    view! {
        <textarea
            node_ref=element
            class=format!("text-box {class}")
            rows="1"
            spellcheck="false"
            aria-label=label
            aria-description=description
            placeholder=placeholder
            on:blur=move |_| finish()
            on:keydown=on_key
        ></textarea>
    }
}
