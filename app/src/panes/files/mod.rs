//! The files of the project as a tree, and those that it is missing.

mod left_out;
mod tree;

use std::collections::HashMap;

use icondata_lu as lucide;
use left_out::LeftOut;
use leptos::prelude::*;
use tela_core::picture::Point;
use tela_core::{Design, Missing};
use tela_worker::Filing;
use tree::Row;
use web_sys::{KeyboardEvent, MouseEvent};

use crate::actions::{self, ask_new_path, ask_path};
use crate::platform::files::{self, Picking};
use crate::state::{FileKind, Item, Popup, State, address, use_state};
use crate::widgets::{ActionButton, FetchButton, Glyph, Look, More, Prose, below, severity_icon};

const MOST_ROWS: usize = 1000;
/// With more files than this, only the folders of the open file start unfolded.
const FEW: usize = 40;

/// The folders that the user has folded or unfolded.
type Toggled = RwSignal<HashMap<String, bool>>;

#[component]
pub fn Files() -> impl IntoView {
    let state = use_state();
    let paths = Memo::new(move |_| {
        state
            .design()
            .with(|design| Vec::from_iter(design.files.keys().chain(design.binaries.keys()).cloned()))
    });
    let (entry, main) = (
        Memo::new(move |_| state.entry()),
        Memo::new(move |_| state.design().read().main()),
    );
    let toggled = Toggled::default();
    let rows = Memo::new(move |_| {
        let (paths, toggled, entry) = (paths.read(), toggled.read(), entry.read());
        let by_itself = |folder: &str| paths.len() <= FEW || entry.starts_with(&format!("{folder}/"));
        tree::rows(&paths, &|folder| {
            toggled.get(folder).copied().unwrap_or_else(|| by_itself(folder))
        })
    });
    let missing = |missing: Missing| {
        let fetch = address(&missing).map(|address| view! { <FetchButton address /> });
        match missing {
            Missing::File(name) | Missing::Profile(name) | Missing::Url(name) | Missing::Archive(name) => {
                Some(view! { <li>{name} {fetch}</li> })
            }
            _ => None,
        }
    };
    view! {
        <div class="files scroll">
            <ul aria-label="Files of the project">
                <For
                    each=move || Vec::from_iter(rows.read().iter().take(MOST_ROWS).cloned())
                    key=|entry| (entry.path.clone(), entry.label.clone(), entry.depth, entry.is_open.is_some())
                    children=move |entry| row(state, entry, rows, toggled, main)
                />
            </ul>
            <More count=Signal::derive(move || rows.read().len().saturating_sub(MOST_ROWS)) />
            <Show when=move || !state.design().read().files.contains_key(&*main.read())>
                <p class="mark error">
                    <Glyph icon=lucide::LuCircleAlert />
                    <span>
                        <Prose text=format!(
                            "`TOSCA.meta` names `{}`, which is missing or no text. Make another the entry file.",
                            main.get_untracked(),
                        ) />
                    </span>
                </p>
            </Show>
            <Show when=move || !state.findings.missing.read().is_empty()>
                <section class="missing" aria-label="Missing">
                    <h3>"Missing"</h3>
                    <ul>{move || state.findings.missing.get().into_iter().map(missing).collect_view()}</ul>
                    <ActionButton action=&actions::SUPPLY_FILES look=Look::Labelled />
                    <ActionButton action=&actions::SUPPLY_FOLDER look=Look::Labelled />
                    <Show when=move || actions::SUPPLY_PROFILES.applies(state)>
                        <ActionButton action=&actions::SUPPLY_PROFILES look=Look::Labelled />
                    </Show>
                </section>
            </Show>
            <LeftOut />
        </div>
        <footer>
            <ActionButton action=&actions::NEW_FILE look=Look::Labelled />
            <ActionButton action=&actions::ADD_FILES look=Look::Labelled />
            <ActionButton action=&actions::ADD_FOLDER look=Look::Labelled />
            <ActionButton action=&actions::PROFILES look=Look::Labelled />
        </footer>
    }
}

fn row(
    state: State,
    Row {
        path,
        label,
        depth,
        is_open,
    }: Row,
    rows: Memo<Vec<Row>>,
    toggled: Toggled,
    main: Memo<String>,
) -> impl IntoView {
    let (path, is_folder) = (StoredValue::new(path), is_open.is_some());
    let is_open = Memo::new(move |_| {
        is_folder.then(|| {
            rows.read()
                .iter()
                .any(|other| other.is_open == Some(true) && other.path == *path.read_value())
        })
    });
    let kind = Memo::new(move |_| (!is_folder).then(|| FileKind::of(&state.design().read(), &path.read_value())));
    let icon = move || match kind.get() {
        None if is_open.get() == Some(true) => lucide::LuChevronDown,
        None => lucide::LuChevronRight,
        Some(FileKind::Tosca) => lucide::LuFileText,
        Some(FileKind::Layout) => lucide::LuLayoutDashboard,
        Some(FileKind::Settings) => lucide::LuSettings,
        Some(FileKind::Script) => lucide::LuFileTerminal,
        Some(FileKind::Binary) => lucide::LuFileArchive,
    };
    let worst = Memo::new(move |_| {
        let is_within = |file: &str| {
            file.strip_prefix(&*path.read_value())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let problems = state.findings.problems.read();
        let own = problems
            .iter()
            .filter(|problem| is_open.get() != Some(true) && is_within(&problem.region.file));
        own.map(|problem| problem.severity).max()
    });
    let open = move |_| match is_open.get_untracked() {
        Some(is_open) => _ = toggled.write().insert(path.get_value(), !is_open),
        None => state.visit_file(path.get_value()),
    };
    let show_menu = move |at: Point| {
        state.screen.popup.set(Some(Popup::Menu {
            at,
            groups: menu(state, path, kind.get_untracked()),
        }))
    };
    let on_menu = move |event: MouseEvent| {
        event.prevent_default();
        show_menu(Point::new(event.client_x().into(), event.client_y().into()));
    };
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "F2" => ask_new_path(state, path.get_value()),
            "Delete" => state.file(Filing::Remove(path.get_value())),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <li style=("--depth", depth.to_string()) on:contextmenu=on_menu on:keydown=on_key>
            <button
                class="item"
                title=path.get_value()

                aria-expanded=move || is_open.get().map(|is_open| is_open.to_string())
                aria-current=move || (state.shown_text().0 == *path.read_value()).to_string()
                on:click=open
            >
                {move || view! { <Glyph icon=icon() /> }}
                <span class="label">{label.clone()}</span>
                <Show when=move || *main.read() == *path.read_value()>
                    <span class="unseen">":"</span>
                    <span class="tag" title="An archive names this file as its service">
                        "entry"
                    </span>
                </Show>
                {move || {
                    worst
                        .get()
                        .map(severity_icon)
                        .map(|(icon, class)| {
                            view! {
                                <span class=class>
                                    <Glyph icon />
                                </span>
                            }
                        })
                }}
            </button>
            <button
                class="button more"
                aria-label=format!("More for {label}")
                aria-haspopup="menu"
                on:click=move |event| show_menu(below(&event))
            >
                <Glyph icon=lucide::LuEllipsis />
            </button>
        </li>
    }
}

/// A folder has no kind.
fn menu(state: State, path: StoredValue<String>, kind: Option<FileKind>) -> Vec<Vec<Item>> {
    let item = |label: &str, icon, key: &str, run: fn(State, String)| {
        Item::new(label, move || run(state, path.get_value())).with(icon, key)
    };
    let mut own = match kind {
        None => vec![
            item("New file here…", lucide::LuFilePlus, "", |state, path| {
                ask_path(state, path + "/")
            }),
            item("Add files here…", lucide::LuFolderPlus, "", |state, path| {
                state.add_to_folder(files::pick(Picking::Files), path)
            }),
        ],
        Some(_) => vec![item("Download", lucide::LuDownload, "", State::download_file)],
    };
    let design = state.design().read_untracked();
    if kind == Some(FileKind::Tosca) && design.main() != *path.read_value() {
        own.push(item("Make it the entry file", lucide::LuFlag, "", |state, path| {
            state.file(Filing::MakeMain(path))
        }));
    }
    if kind == Some(FileKind::Tosca) && !design.files.contains_key(&Design::layout_path(&path.read_value())) {
        own.push(item(
            "Keep its layout in a file",
            lucide::LuLayoutDashboard,
            "",
            |state, path| state.file(Filing::WriteLayout(path)),
        ));
    }
    let changes = vec![
        item("Rename or move…", lucide::LuPencil, "F2", ask_new_path),
        item("Remove", lucide::LuTrash2, "Delete", |state, path| {
            state.file(Filing::Remove(path))
        }),
    ];
    vec![own, changes]
}
