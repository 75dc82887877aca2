//! A dialog that asks for one line of text.

use std::ops::Range;

use leptos::prelude::*;
use web_sys::{FocusEvent, HtmlInputElement, SubmitEvent};

use super::sheet::Sheet;
use crate::stores::popups::{Prompt, PromptValue};
use crate::widgets::Prose;

#[component]
pub fn PromptDialog(prompt: Prompt, on_close: Callback<()>) -> impl IntoView {
    let Prompt {
        title,
        text,
        label,
        value,
        button,
        on_submit,
    } = prompt;
    let selection = initial_selection(&value);
    let (PromptValue::Text(value) | PromptValue::FilePath(value)) = value;
    let typed = RwSignal::new(value.clone());

    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let answer = typed.read_untracked().trim().to_owned();
        on_close.run(());
        on_submit(answer);
    };
    let on_focus = move |event: FocusEvent| {
        _ = event_target::<HtmlInputElement>(&event).set_selection_range(selection.start, selection.end);
    };
    view! {
        <Sheet title on_close>
            <p>
                <Prose text />
            </p>
            <form class="share" on:submit=submit>
                <input
                    autofocus
                    required
                    spellcheck="false"
                    aria-label=label
                    placeholder=label
                    value=value
                    on:focus=on_focus
                    on:input=move |event| typed.set(event_target_value(&event))
                />
                <button class="button primary">{button}</button>
            </form>
        </Sheet>
    }
}

/// The part of the value that the user most likely wants to replace, in UTF-16 units.
fn initial_selection(value: &PromptValue) -> Range<u32> {
    let (PromptValue::Text(text) | PromptValue::FilePath(text)) = value;
    let start = text.rfind('/').map_or(0, |slash| slash + 1);
    let end = match (value, text.rfind('.')) {
        (PromptValue::FilePath(_), Some(dot)) if dot > start => dot,
        _ => text.len(),
    };
    let to_utf16 = |offset: usize| text[..offset].encode_utf16().count() as u32;
    to_utf16(start)..to_utf16(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_keeps_its_extension_out_of_the_selection() {
        assert_eq!(initial_selection(&PromptValue::FilePath("é/main.yaml".into())), 2..6);
        assert_eq!(initial_selection(&PromptValue::FilePath("v1.0/.hidden".into())), 5..12);
        assert_eq!(initial_selection(&PromptValue::Text("my.Type".into())), 0..7);
    }
}
