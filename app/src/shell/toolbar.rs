//! The bar at the top: where you are, and what comes in and goes out.

use icondata_lu as lucide;
use leptos::prelude::*;

use crate::actions::{self, items};
use crate::state::{BLANKS, Item, LeftTab, STARTERS, Saving, Starter, use_state};
use crate::widgets::{ActionButton, Glyph, Look, MenuButton};

#[component]
pub fn Toolbar() -> impl IntoView {
    let state = use_state();
    let starters = move |starters: &'static [Starter], icon| {
        starters
            .iter()
            .map(|starter| Item::new(starter.title, move || state.open_starter(starter)).with(icon, ""))
            .collect()
    };
    let saving = move || match state.library.saving() {
        Saving::Done => "Saved in this browser",
        Saving::UnderWay => "Saving…",
        Saving::Failed => "Not saved",
    };
    view! {
        <header class="toolbar pane">
            <h1>"Tela"</h1>
            <ActionButton action=&actions::TOGGLE_LEFT />
            <nav aria-label="Where you are">
                <button
                    class="button project"
                    title="Projects"
                    aria-haspopup="dialog"
                    on:click=move |_| (actions::PROJECTS.run)(state)
                >
                    <span class="name">{move || state.design().read().name.clone()}</span>
                    <Glyph icon=lucide::LuChevronDown />
                </button>
                <button class="button file" title="Files" on:click=move |_| state.screen.left.set(Some(LeftTab::Files))>
                    <span class="name">{move || state.entry()}</span>
                </button>
                <span class="saving" class:error=move || state.library.saving() == Saving::Failed>
                    {saving}
                </span>
            </nav>
            <ActionButton action=&actions::UNDO />
            <div class="wide">
                <ActionButton action=&actions::REDO />
                <ActionButton action=&actions::FIND />
                <ActionButton action=&actions::KEYS />
                <hr />
            </div>
            <MenuButton
                label="New"
                icon=lucide::LuFilePlus
                groups=move || vec![starters(&BLANKS, lucide::LuFilePlus), starters(&STARTERS, lucide::LuSparkles)]
            />
            <MenuButton
                label="Open"
                icon=lucide::LuFolderOpen
                groups=move || {
                    vec![
                        items(state, &[&actions::OPEN_FILES, &actions::OPEN_FOLDER]),
                        items(state, &[&actions::LOAD_TRIAL, &actions::PROJECTS]),
                    ]
                }
            />
            <MenuButton
                label="Export"
                icon=lucide::LuDownload
                groups=move || vec![items(state, &[&actions::DOWNLOAD, &actions::COPY_YAML])]
            />
            <ActionButton action=&actions::SHARE look=Look::Primary />
            <ActionButton action=&actions::TOGGLE_RIGHT />
        </header>
    }
}
