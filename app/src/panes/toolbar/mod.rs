//! The bar at the top: where you are, and what comes in and goes out.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_worker::Visit;

use super::saving::SavingStatus;
use crate::actions::{self, items};
use crate::platform::files::file_name;
use crate::platform::page;
use crate::state::{BLANKS, Item, LeftTab, Mode, STARTERS, Starter, State, use_state, with_embedding};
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
    let mode = move |(mode, shows_types, action)| {
        view! {
            <ActionButton
                action
                look=Look::Labelled
                is_pressed=Signal::derive(move || {
                    state.stage.mode.get() == mode && state.screen.shows_types.get() == shows_types
                })
            />
        }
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
                <Breadcrumbs />
                <SavingStatus />
            </nav>
            <div class="modes" role="group" aria-label="Mode">
                {[
                    (Mode::Design, false, &actions::DESIGN),
                    (Mode::Design, true, &actions::TYPES),
                    (Mode::Rehearse, false, &actions::REHEARSE),
                    (Mode::Compare, false, &actions::COMPARE),
                ]
                    .map(mode)}
            </div>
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
                        items(state, &[&actions::OPEN_FILES, &actions::OPEN_FOLDER, &actions::OPEN_COPY]),
                        items(state, &[&actions::SERVICES, &actions::PROJECTS, &actions::VERSIONS, &actions::PROFILES]),
                        items(state, &[&actions::MERGE_LINK, &actions::LOAD_TRIAL]),
                    ]
                }
            />
            <Show when=move || state.folder_name().is_some()>
                <ActionButton action=&actions::SAVE look=Look::Labelled />
            </Show>
            <MenuButton
                label="Export"
                icon=lucide::LuDownload
                groups=move || {
                    vec![
                        items(state, &[&actions::DOWNLOAD, &actions::COPY_YAML]),
                        items(state, &[&actions::DOWNLOAD_CSAR, &actions::DOWNLOAD_ALL]),
                        items(
                            state,
                            &[
                                &actions::DOWNLOAD_SVG,
                                &actions::DOWNLOAD_PNG,
                                &actions::DOWNLOAD_DOT,
                                &actions::DOWNLOAD_MERMAID,
                            ],
                        ),
                        items(state, &[&actions::DOWNLOAD_FLAT, &actions::DOWNLOAD_RESOLVED, &actions::DOWNLOAD_WINERY]),
                    ]
                }
            />
            <ActionButton action=&actions::SHARE look=Look::Primary />
            <ActionButton action=&actions::TOGGLE_RIGHT />
        </header>
    }
}

/// The bar of a read-only view.
#[component]
pub fn ViewBar() -> impl IntoView {
    let state = use_state();
    view! {
        <header class="toolbar pane">
            <h1>{move || state.design().read().name.clone()}</h1>
            <nav aria-label="Where you are">
                <Breadcrumbs />
            </nav>
            <a class="button" href=with_embedding(&page::address(), false) target="_blank" rel="noopener">
                <Glyph icon=lucide::LuSquareArrowOutUpRight />
                "Open in Tela"
            </a>
            <ActionButton action=&actions::TOGGLE_RIGHT />
        </header>
    }
}

#[component]
fn Breadcrumbs() -> impl IntoView {
    let state = use_state();
    let place = Memo::new(move |_| {
        (
            state.entry(),
            if state.is_previewing() {
                Vec::new()
            } else {
                state.trail()
            },
        )
    });
    move || breadcrumbs(state, place.get())
}

/// The outermost file, then each abstract node that was entered. All but the last lead back.
fn breadcrumbs(state: State, (entry, trail): (String, Vec<Visit>)) -> impl IntoView {
    let first = trail.first().map_or(entry, |visit| visit.file.clone());
    let inner = trail
        .iter()
        .map(|visit| (visit.node.clone(), visit.implementation.clone()));
    let last = trail.len();
    let crumb = move |(depth, (label, path)): (usize, (String, String))| {
        let go = move |_| {
            if depth == last {
                state.screen.left.set((!state.is_embedded).then_some(LeftTab::Files))
            } else {
                state.climb(depth)
            }
        };
        view! {
            {(depth > 0).then(|| view! { <Glyph icon=lucide::LuChevronRight /> })}
            <button
                class="button file"
                class:outer=depth != last
                title=path.clone()
                aria-current=(depth == last).then_some("page")
                on:click=go
            >
                <span class="name">{label}</span>
                {(depth > 0 && depth == last)
                    .then(|| view! { <span class="detail">{file_name(&path).to_owned()}</span> })}
            </button>
        }
    };
    [(file_name(&first).to_owned(), first)]
        .into_iter()
        .chain(inner)
        .enumerate()
        .map(crumb)
        .collect_view()
}
