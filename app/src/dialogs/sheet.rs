//! The dialogs that ask one question, and the list of keys.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::picture::Point;
use tela_core::{Edit, Reach};
use web_sys::{FocusEvent, HtmlInputElement, SubmitEvent};

use crate::actions;
use crate::state::{Prompt, use_state};
use crate::widgets::{Dialog, Glyph, Prose, close};

#[component]
pub fn Sheet(title: &'static str, children: Children) -> impl IntoView {
    let screen = use_state().screen;
    view! {
        <Dialog label=title class="sheet">
            <h2>{title}</h2>
            {children()}
            <button class="button close" aria-label="Close" on:click=move |_| close(screen)>
                <Glyph icon=lucide::LuX />
            </button>
        </Dialog>
    }
}

/// Two ways to end a dialog. `answer` is told whether it was the usual one, which has the focus.
#[component]
pub fn Answers(other: &'static str, usual: &'static str, answer: impl Fn(bool) + Copy + 'static) -> impl IntoView {
    view! {
        <div class="answers">
            <button class="button" on:click=move |_| answer(false)>
                {other}
            </button>
            <button class="button primary" autofocus on:click=move |_| answer(true)>
                {usual}
            </button>
        </div>
    }
}

#[component]
pub fn Shared(edit: Edit, place: Option<Point>) -> impl IntoView {
    let state = use_state();
    let edit = StoredValue::new(edit);
    let answer = move |reach: Reach| {
        state.edit_with(edit.get_value(), reach, place);
        close(state.screen);
    };
    view! {
        <Sheet title="This value is shared">
            <p>"Other places have the same value, through a YAML alias or " <code>"copy"</code> "."</p>
            <Answers
                other="Change it for all"
                usual="Only here"
                answer=move |is_usual| answer(if is_usual { Reach::Here } else { Reach::All })
            />
        </Sheet>
    }
}

#[component]
pub fn Question(prompt: Prompt) -> impl IntoView {
    let (
        screen,
        Prompt {
            title,
            text,
            label,
            value,
            button,
            answer,
        },
    ) = (use_state().screen, prompt);
    let typed = RwSignal::new(value.clone());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let text = typed.read_untracked().trim().to_owned();
        close(screen);
        answer(text);
    };
    // Of a path, the name is what usually changes.
    let select_name = move |event: FocusEvent| {
        let start = value.rfind('/').map_or(0, |slash| slash + 1);
        let end = value
            .rfind('.')
            .filter(|&dot| dot > start && label.ends_with("path"))
            .unwrap_or(value.len());
        let [start, end] = [start, end].map(|offset| value[..offset].encode_utf16().count() as u32);
        _ = event_target::<HtmlInputElement>(&event).set_selection_range(start, end);
    };
    view! {
        <Sheet title>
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
                    value=typed.get_untracked()
                    on:focus=select_name
                    on:input=move |event| typed.set(event_target_value(&event))
                />
                <button class="button primary">{button}</button>
            </form>
        </Sheet>
    }
}

#[component]
pub fn Keys() -> impl IntoView {
    const GESTURES: [(&str, &str); 17] = [
        ("Connect", "Drag from a requirement"),
        ("Choose another target", "Drag the line"),
        ("Add a node here", "Double-click"),
        ("Enter an abstract node", "Double-click it"),
        ("Select several", "Shift+click, or drag"),
        ("Select the next node", "Alt and arrow keys"),
        ("Move the selection", "Drag, or arrow keys"),
        ("Join or leave a group", "Drag into or out of it"),
        ("Only move, without snapping", "Alt and drag"),
        ("Pan", "Scroll, or Space and drag"),
        ("Quick fix in the YAML pane", "Ctrl+."),
        ("Go to a definition in the YAML pane", "F12, or Ctrl+click"),
        ("Complete a word in the YAML pane", "Ctrl+Space"),
        ("Explain a word in the YAML pane", "Hover, or Ctrl+I"),
        ("Find where a name is used", "Shift+F12"),
        ("Fold or unfold in the YAML pane", "Ctrl+Shift+[ and ]"),
        ("Leave the YAML pane", "Escape, then Tab"),
    ];
    let keys = actions::ALL
        .iter()
        .filter(|action| !action.keys.is_empty())
        .map(|action| (action.label, action.key_label()));
    let rows = GESTURES
        .into_iter()
        .map(|(label, how)| (label, how.to_owned()))
        .chain(keys);
    let rows = rows
        .map(|(label, how)| {
            view! {
                <div>
                    <dt>{label}</dt>
                    <dd>
                        <kbd>{how}</kbd>
                    </dd>
                </div>
            }
        })
        .collect_view();
    view! {
        <Sheet title="Keys and gestures">
            <dl class="keys">{rows}</dl>
        </Sheet>
    }
}
