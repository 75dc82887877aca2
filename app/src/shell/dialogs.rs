//! The dialogs: sharing, the list of projects, the keys, and the questions that an edit asks.

use icondata_lu as lucide;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::picture::Point;
use tela_core::{Edit, Reach};
use wasm_bindgen::JsValue;
use web_sys::{FocusEvent, HtmlInputElement, SubmitEvent};

use crate::actions;
use crate::platform::page;
use crate::platform::storage::{ProjectId, Summary};
use crate::state::{State, use_state};
use crate::widgets::{Dialog, Glyph, TextBox, close, counted};

/// About where chat programs start to cut a message.
const SAFE_LINK_LENGTH: usize = 2000;

#[component]
fn Sheet(title: &'static str, children: Children) -> impl IntoView {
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

#[component]
pub fn Share(link: String) -> impl IntoView {
    let files = use_state().design().read_untracked().files.len();
    let length = link.len();
    let link = StoredValue::new(link);
    let label = RwSignal::new("Copy link");
    let select = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    let copy = move |_| {
        spawn_local(async move {
            _ = label.try_set(if page::copy(&link.get_value()).await { "Copied" } else { "Copy it by hand" })
        })
    };
    view! {
        <Sheet title="Share a link">
            <p>
                "The link itself holds the project: " {counted(files, "file")}
                " and the layout. Nothing is uploaded, and later changes are not in it."
            </p>
            <div class="share">
                <input readonly aria-label="Link" prop:value=link.get_value() on:focus=select />
                <button class="button primary" autofocus on:click=copy>
                    <Glyph icon=lucide::LuLink />
                    {label}
                </button>
            </div>
            <p class="length">
                {String::from(js_sys::Number::from(length as f64).to_locale_string("en"))} " characters"
            </p>
            {(length > SAFE_LINK_LENGTH)
                .then(|| {
                    view! {
                        <p class="mark warning">
                            <Glyph icon=lucide::LuTriangleAlert />
                            "Chat programs may cut a link of over 2,000 characters. Send it by mail or in a document, or send the files."
                        </p>
                    }
                })}
        </Sheet>
    }
}

#[component]
pub fn Projects() -> impl IntoView {
    let state = use_state();
    let library = state.library;
    spawn_local(library.list());
    let rename = move |name: String| {
        if !name.trim().is_empty() {
            state.rename_project(name.trim());
        }
    };
    let others = move || {
        library
            .projects
            .get()
            .into_iter()
            .filter(move |project| project.id != *library.open.read())
            .collect::<Vec<Summary>>()
    };
    let row = move |Summary { id, name, files, modified, .. }: Summary| {
        let id = StoredValue::new(id);
        let when = js_sys::Date::new(&modified.into()).to_locale_string("default", &JsValue::UNDEFINED);
        let then_close = move |act: fn(State, ProjectId)| {
            act(state, id.get_value());
            close(state.screen);
        };
        view! {
            <li>
                <button
                    class="item"
                    aria-label=format!("Open {name}")
                    on:click=move |_| then_close(State::open_project)
                >
                    <span class="label">{name.clone()}</span>
                    <span class="detail">{format!("{} · {when}", counted(files, "file"))}</span>
                </button>
                <button
                    class="button"
                    title="Delete"
                    aria-label=format!("Delete {name}")
                    on:click=move |_| then_close(State::delete_project)
                >
                    <Glyph icon=lucide::LuTrash2 />
                </button>
            </li>
        }
    };
    view! {
        <Sheet title="Projects">
            <h3>"Open now"</h3>
            <TextBox
                label="Project name"
                value=Signal::derive(move || state.design().read().name.clone())
                on_commit=rename
            />
            <h3>"Also in this browser"</h3>
            <ul class="projects">{move || others().into_iter().map(row).collect_view()}</ul>
            <Show when=move || others().is_empty()>
                <p class="empty">"Nothing else yet. What you make with New or Open is kept here."</p>
            </Show>
        </Sheet>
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
            <div class="answers">
                <button class="button" on:click=move |_| answer(Reach::All)>
                    "Change it for all"
                </button>
                <button class="button primary" autofocus on:click=move |_| answer(Reach::Here)>
                    "Only here"
                </button>
            </div>
        </Sheet>
    }
}

#[component]
pub fn Extract(nodes: Vec<String>) -> impl IntoView {
    let state = use_state();
    let (count, name) = (nodes.len(), RwSignal::new(String::new()));
    let extract = move |event: SubmitEvent| {
        event.prevent_default();
        state.edit(Edit::Extract { nodes: nodes.clone(), name: name.read_untracked().trim().to_owned() });
        close(state.screen);
    };
    view! {
        <Sheet title="Extract as service">
            <p>
                "One abstract node takes the place of " {counted(count, "node")}
                ", wired as before. Its type and the file of its implementation are named after it."
            </p>
            <form class="share" on:submit=extract>
                <input
                    autofocus
                    required
                    spellcheck="false"
                    aria-label="Name of the new node"
                    placeholder="Its name, such as backend"
                    on:input=move |event| name.set(event_target_value(&event))
                />
                <button class="button primary">"Extract"</button>
            </form>
        </Sheet>
    }
}

#[component]
pub fn Keys() -> impl IntoView {
    const GESTURES: [(&str, &str); 11] = [
        ("Connect", "Drag from a requirement"),
        ("Choose another target", "Drag the line"),
        ("Add a node here", "Double-click"),
        ("Enter an abstract node", "Double-click it"),
        ("Select several", "Shift+click, or drag"),
        ("Move the selection", "Drag, or arrow keys"),
        ("Join or leave a group", "Drag into or out of it"),
        ("Move without regrouping", "Alt and drag"),
        ("Pan", "Scroll, or Space and drag"),
        ("Quick fix in the YAML pane", "Ctrl+."),
        ("Leave the YAML pane", "Escape, then Tab"),
    ];
    let keys =
        actions::ALL.iter().filter(|action| !action.keys.is_empty()).map(|action| (action.label, action.key_label()));
    let rows = GESTURES.into_iter().map(|(label, how)| (label, how.to_owned())).chain(keys);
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
