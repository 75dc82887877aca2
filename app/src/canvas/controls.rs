//! The buttons and the words that stand on the canvas.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::DataFlow;

use crate::actions;
use crate::state::{BLANKS, STARTERS, Starter, use_state};
use crate::widgets::{ActionButton, Glyph, Look, counted};

#[component]
pub fn Controls() -> impl IntoView {
    let state = use_state();
    let zoom = Memo::new(move |_| (state.screen.camera.read().zoom * 100.0).round());
    view! {
        <div class="controls" role="toolbar" aria-label="View">
            <ActionButton action=&actions::ZOOM_OUT />
            <button
                class="button zoom"
                title=actions::ACTUAL_SIZE.label
                on:click=move |_| (actions::ACTUAL_SIZE.run)(state)
            >
                {move || format!("{}%", zoom.get())}
            </button>
            <ActionButton action=&actions::ZOOM_IN />
            <hr />
            <ActionButton action=&actions::FIT look=Look::Labelled />
            <ActionButton action=&actions::ARRANGE look=Look::Labelled />
            <ActionButton
                action=&actions::NEST
                look=Look::Labelled
                is_pressed=Signal::derive(move || state.is_nested())
            />
            <ActionButton
                action=&actions::DATA_FLOW
                look=Look::Labelled
                is_pressed=Signal::derive(move || state.findings.flow.read().is_some())
            />
            <Show when=move || actions::FLATTEN.applies(state)>
                <hr />
                <ActionButton action=&actions::FLATTEN look=Look::Labelled />
            </Show>
        </div>
    }
}

/// Says what to do next, where that is not plain.
#[component]
pub fn Hints() -> impl IntoView {
    let state = use_state();
    let findings = state.findings;
    let is_empty = Memo::new(move |_| {
        findings.graph.read().nodes.is_empty() && findings.is_readable.get() && findings.form.read().is_some()
    });
    view! {
        <Show when=move || !findings.has_report.get()>
            <p class="blank waiting">{move || state.absence_of("the design")}</p>
        </Show>
        <Show when=move || !findings.is_readable.get()>
            <div class="banner" role="status">
                <Glyph icon=lucide::LuTriangleAlert />
                "The text cannot be read, so the canvas is read-only."
                <ActionButton action=&actions::SHOW_YAML look=Look::Labelled />
            </div>
        </Show>
        <Show when=move || findings.is_readable.get() && !state.conflicts.files.read().is_empty()>
            <div class="banner" role="status">
                <Glyph icon=lucide::LuGitMerge />
                {move || format!("A merge has left {} in the project.", counted(state.conflicts.count(), "conflict"))}
                <ActionButton action=&actions::RESOLVE look=Look::Labelled />
            </div>
        </Show>
        <Show when=move || {
            findings.flow.read().as_ref() == Some(&DataFlow::default()) && findings.graph.read().boundary.is_none()
                && findings.is_readable.get()
        }>
            <p class="banner plain" role="status">
                "No value flows yet. Use ƒ beside a property to read an input or another node."
            </p>
        </Show>
        <Show when=move || is_empty.get()>
            <div class="blank">
                <h2>"No nodes yet"</h2>
                <p>"Drag a type from the left, or double-click here and type its name."</p>
                <Show when=move || findings.graph.read().boundary.is_none()>
                    <p>"To open your own files, drop them on this page."</p>
                </Show>
            </div>
        </Show>
        <Show when=move || state.screen.is_welcoming.get() && findings.is_readable.get() && state.failure().is_none()>
            <Welcome />
        </Show>
    }
}

#[component]
fn Welcome() -> impl IntoView {
    let state = use_state();
    let link = move |starter: &'static Starter| {
        view! {
            <button class="link" on:click=move |_| state.open_starter(starter)>
                {starter.title}
            </button>
        }
    };
    view! {
        <aside class="welcome" aria-label="Welcome">
            <header>
                <h2>"An example"</h2>
                <button class="button" aria-label="Dismiss" on:click=move |_| state.screen.is_welcoming.set(false)>
                    <Glyph icon=lucide::LuX />
                </button>
            </header>
            <p>"Change it, or start from:"</p>
            {BLANKS[..1].iter().chain(&STARTERS[1..]).map(link).collect_view()}
            <button class="link" on:click=move |_| (actions::OPEN_FILES.run)(state)>
                "Your own files…"
            </button>
        </aside>
    }
}
