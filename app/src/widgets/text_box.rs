//! A box for text. It commits the text on Enter, when it loses the focus and when it is removed, and drops it on Escape.
//!
//! The element's default value is the text that was last committed. That is how code elsewhere, such as the handler of
//! Ctrl+Z, can tell whether the box holds typing of its own.

use leptos::html;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::platform::focus::{self, is_uncommitted};

/// The box grows with its text. Shift+Enter starts a new line.
#[component]
pub fn TextBox(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<String>,
    /// Fires when an edit has been refused. The box then goes back to `value`.
    refusals: Trigger,
    #[prop(into, optional)] placeholder: Signal<String>,
    #[prop(optional)] class: &'static str,
    /// What a screen reader adds to the label.
    #[prop(optional)]
    description: Option<&'static str>,
    /// Whether the box takes the focus, with its text selected, when it appears.
    #[prop(optional)]
    autofocus: bool,
    /// Whether text that was refused stays in the box, to be corrected.
    #[prop(optional)]
    keeps_refused: bool,
    on_commit: impl Fn(String) + Copy + Send + Sync + 'static,
    /// Called when the user has finished, whether or not the text has changed.
    #[prop(into, optional)]
    on_done: Option<Callback<()>>,
) -> impl IntoView {
    let element = NodeRef::<html::Textarea>::new();
    let value = Memo::new(move |_| value.get());
    // Whether text was committed and its result has not come yet. The result must not undo what was typed since.
    let awaits_result = StoredValue::new(false);

    let reset = move || {
        if let Some((text_box, text)) = element.get_untracked().zip(value.try_get_untracked()) {
            _ = text_box.set_default_value(&text);
            text_box.set_value(&text);
        }
    };
    Effect::new(move |previous_value: Option<String>| {
        refusals.track();
        let was_awaiting_result = std::mem::take(&mut *awaits_result.write_value());
        let is_value_unchanged = previous_value.as_ref() == Some(&value.read());
        match element.get() {
            Some(text_box) if is_uncommitted(&text_box) && (is_value_unchanged || was_awaiting_result) => {}
            Some(text_box) if is_value_unchanged && keeps_refused => {
                _ = text_box.set_default_value(&value.read());
            }
            _ => reset(),
        }
        if let Some(text_box) = element.get().filter(|_| autofocus && previous_value.is_none()) {
            _ = text_box.focus();
            text_box.select();
        }
        value.get()
    });

    let commit = move || {
        if let Some(text_box) = element.try_get_untracked().flatten().filter(is_uncommitted) {
            let text = text_box.value();
            _ = text_box.set_default_value(&text);
            awaits_result.set_value(true);
            // This can run inside the effect that removes the box, which must not track what `on_commit` reads.
            untrack(|| on_commit(text));
        }
    };
    on_cleanup(commit);
    let finish = move || {
        commit();
        if let Some(on_done) = on_done {
            on_done.try_run(());
        }
    };
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "Enter" if !event.shift_key() && !event.is_composing() => {}
            "Escape" if on_done.is_some() || focus::has_uncommitted_text() => reset(),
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
