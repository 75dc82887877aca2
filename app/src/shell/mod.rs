//! The frame of the page: it places the panes, and listens to the window.

mod arrival;
mod changed_meaning;
mod dialogs;
mod folder;
mod layers;
mod leaving;
mod left_out;
mod library;
mod profiles;
mod saving;
mod services;
mod share;
mod toolbar;
mod upgrade;
mod window;
mod worker_bar;

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::canvas::Canvas;
use crate::changes::Changes;
use crate::code::Code;
use crate::conflicts::Conflicts;
use crate::files::Files;
use crate::inspector::Inspector;
use crate::palette::Palette;
use crate::platform::page;
use crate::problems::Problems;
use crate::rehearsal::{Outcomes, Plan, Timeline};
use crate::state::{LeftTab, Mode, RightTab, State, use_state};
use crate::types::Types;
use crate::widgets::{Edge, Splitter};

#[component]
pub fn Shell() -> impl IntoView {
    let state = State::new();
    provide_context(state);
    let is_dropping = window::listen(state);
    let (left, right) = (state.screen.left, state.screen.right);
    let [left_width, inspector_width, code_width, problems_height] = [232.0, 340.0, 480.0, 150.0].map(RwSignal::new);
    let right_width = move || {
        if right.get() == Some(RightTab::Yaml) {
            code_width
        } else {
            inspector_width
        }
    };
    let mode = state.stage.mode;
    let is_rehearsing = Memo::new(move |_| mode.get() == Mode::Rehearse);
    let left_title = Signal::derive(move || if is_rehearsing.get() { "Plan" } else { "Types" });
    let right_title = Signal::derive(move || match mode.get() {
        Mode::Design => "Inspector",
        Mode::Rehearse => "Outcomes",
        Mode::Compare => "Changes",
    });
    let pixels = |size: f64| format!("{size}px");
    view! {
        <div class="shell" class:embedded=state.is_embedded aria-busy=move || state.is_busy().to_string()>
            {if state.is_embedded {
                view! { <toolbar::ViewBar /> }.into_any()
            } else {
                view! { <toolbar::Toolbar /> }.into_any()
            }}
            {move || {
                state
                    .screen
                    .failure
                    .get()
                    .map(|message| {
                        view! {
                            <p class="failure" role="alert">
                                {message}
                            </p>
                        }
                    })
            }}
            <worker_bar::WorkerBar />
            <div class="progress" class:active=move || state.is_busy()></div>
            <div class="panes">
                <aside
                    class="pane left"
                    aria-label="Types and files"
                    hidden=move || left.get().is_none()
                    style:width=move || pixels(left_width.get())
                >
                    {tabs(left, [(LeftTab::Types, left_title), (LeftTab::Files, "Files".into())])}
                    <div role="tabpanel" aria-label=left_title hidden=move || left.get() != Some(LeftTab::Types)>
                        {move || {
                            if is_rehearsing.get() {
                                view! { <Staged content="the plan"><Plan /></Staged> }.into_any()
                            } else {
                                view! { <Palette /> }.into_any()
                            }
                        }}
                    </div>
                    <div role="tabpanel" aria-label="Files" hidden=move || left.get() != Some(LeftTab::Files)>
                        <Files />
                    </div>
                    <Splitter label="Width of the left pane" edge=Edge::Right size=left_width />
                </aside>
                <div class="middle">
                    <Canvas />
                    <Show when=move || state.screen.shows_types.get()>
                        <Types />
                    </Show>
                    <Show when=move || state.shows_conflicts()>
                        <Conflicts />
                    </Show>
                </div>
                <aside
                    class="pane right"
                    aria-label="Inspector and YAML"
                    hidden=move || right.get().is_none()
                    style:width=move || pixels(right_width().get())
                >
                    {tabs(right, [(RightTab::Inspector, right_title), (RightTab::Yaml, "YAML".into())])}
                    <div role="tabpanel" aria-label=right_title hidden=move || right.get() != Some(RightTab::Inspector)>
                        <div class="keeper" hidden=move || mode.get() != Mode::Design>
                            <Inspector />
                        </div>
                        <Show when=move || is_rehearsing.get()>
                            <Staged content="the rehearsal">
                                <Outcomes />
                            </Staged>
                        </Show>
                        <Show when=move || mode.get() == Mode::Compare>
                            <Staged content="the differences">
                                <Changes />
                            </Staged>
                        </Show>
                        <Splitter label="Width of the inspector" edge=Edge::Left size=inspector_width />
                    </div>
                    <div role="tabpanel" aria-label="YAML text" hidden=move || right.get() != Some(RightTab::Yaml)>
                        <Code />
                        <Splitter label="Width of the YAML pane" edge=Edge::Left size=code_width />
                    </div>
                </aside>
            </div>
            <Show when=move || is_rehearsing.get()>
                <Timeline />
            </Show>
            <section
                class="pane problems"
                aria-label="Problems"
                style=("--height", move || pixels(problems_height.get()))
            >
                <Problems />
                <Splitter label="Height of the problem list" edge=Edge::Top size=problems_height />
            </section>
            <layers::Popups />
            <layers::Toasts />
            <Show when=move || is_dropping.get()>
                <div class="drop-zone">"Drop files or a folder to open them"</div>
            </Show>
        </div>
    }
}

/// Shows a pane of the rehearsal or the comparison once there is one, since an empty one would read as a verdict.
#[component]
fn Staged(content: &'static str, children: ChildrenFn) -> impl IntoView {
    let state = use_state();
    let absence = move || view! { <p class="empty">{move || state.absence_of(content)}</p> };
    view! {
        <Show when=move || state.is_staged() fallback=absence>
            {children()}
        </Show>
    }
}

fn tabs<T: Copy + PartialEq + Send + Sync + 'static>(
    current: RwSignal<Option<T>>,
    tabs: [(T, Signal<&'static str>); 2],
) -> impl IntoView {
    let tab = move |(tab, label): (T, Signal<&'static str>)| {
        view! {
            <button
                role="tab"
                aria-selected=move || (current.get() == Some(tab)).to_string()
                on:click=move |_| current.set(Some(tab))
            >
                {label}
            </button>
        }
    };
    let switch = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "ArrowLeft" | "ArrowRight") {
            current.update(|current| *current = tabs.iter().map(|&(tab, _)| tab).find(|&tab| Some(tab) != *current));
            request_animation_frame(|| page::focus("[role=tablist]:focus-within [aria-selected=true]"));
        }
    };
    view! {
        <div class="tabs" role="tablist" on:keydown=switch>
            {tabs.map(tab)}
        </div>
    }
}
