//! The bar at the top of the page. It says where the user is, switches modes, and opens and exports projects.

mod breadcrumbs;
mod save_status;

pub use breadcrumbs::Breadcrumbs;
use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
pub use save_status::SaveIndicator;

use crate::actions::{Action, ActionButton, Actions, ButtonKind};
use crate::menu_item::MenuItem;
use crate::platform::page;
use crate::services::projects::Projects;
use crate::starters::{BLANKS, EXAMPLES, Starter};
use crate::stores::document::DocumentStore;
use crate::stores::folder::FolderStore;
use crate::stores::popups::PopupStore;
use crate::viewpoint::designer_link;
use crate::widgets::{Glyph, MenuButton};

const MODES: [Action; 4] = [
    Action::DesignMode,
    Action::TypesMode,
    Action::RehearseMode,
    Action::CompareMode,
];

const OPEN_MENU: &[&[Action]] = &[
    &[Action::OpenFiles, Action::OpenFolder, Action::OpenFolderCopy],
    &[Action::Services, Action::Projects, Action::Versions, Action::Profiles],
    &[Action::MergeLink, Action::LoadTrialValues],
];

const PICTURE_EXPORTS: &[Action] = &[
    Action::DownloadSvg,
    Action::DownloadPng,
    Action::DownloadDot,
    Action::DownloadMermaid,
    Action::DownloadHtml,
    Action::DownloadMarkdown,
];

const EXPORT_MENU: &[&[Action]] = &[
    &[Action::Download, Action::CopyYaml],
    &[
        Action::DownloadCsar,
        Action::DownloadCsarWithProfiles,
        Action::DownloadAll,
    ],
    &[Action::ExportForDeployment, Action::ExportCompose],
    PICTURE_EXPORTS,
    &[
        Action::DownloadFlattened,
        Action::DownloadResolved,
        Action::DownloadForWinery,
    ],
];

/// `children` follow the name of the project.
#[component]
pub fn Toolbar(
    document: &'static DocumentStore,
    folder: &'static FolderStore,
    popups: &'static PopupStore,
    projects: &'static Projects,
    actions: Actions,
    children: Children,
) -> impl IntoView {
    let opener = move |menu: &'static [&'static [Action]]| move |at| popups.open_menu(at, actions.menu_groups(menu));
    let open_new_menu = move |at| {
        let blanks = starter_items(projects, &BLANKS, lucide::LuFilePlus);
        let examples = starter_items(projects, &EXAMPLES, lucide::LuSparkles);
        popups.open_menu(
            at,
            [actions.menu_groups(&[&[Action::NewProject]]), vec![blanks, examples]].concat(),
        );
    };
    view! {
        <header class="toolbar pane">
            <h1>"Tela"</h1>
            {actions.icon_button(Action::ToggleLeftPane)}
            <nav aria-label="Where you are">
                <button
                    class="button project"
                    title="Projects"
                    aria-haspopup="dialog"
                    on:click=move |_| actions.run(Action::Projects)
                >
                    <span class="name">{move || document.design().name.clone()}</span>
                    <Glyph icon=lucide::LuChevronDown />
                </button>
                {children()}
            </nav>
            <div class="modes" role="group" aria-label="Mode">
                {MODES.map(|action| actions.button(action))}
            </div>
            {actions.icon_button(Action::Undo)}
            <div class="wide">
                {[Action::Redo, Action::Find, Action::Keys].map(|action| actions.icon_button(action))}
                <hr />
            </div>
            <MenuButton label="New" icon=lucide::LuFilePlus on_open=open_new_menu />
            <MenuButton label="Open" icon=lucide::LuFolderOpen on_open=opener(OPEN_MENU) />
            <Show when=move || folder.is_linked()>{actions.button(Action::Save)}</Show>
            <MenuButton label="Export" icon=lucide::LuDownload on_open=opener(EXPORT_MENU) />
            <ActionButton actions action=Action::Share kind=ButtonKind::Primary />
            {actions.icon_button(Action::ToggleRightPane)}
        </header>
    }
}

fn starter_items(projects: &'static Projects, starters: &'static [Starter], icon: Icon) -> Vec<MenuItem> {
    let item =
        |starter: &'static Starter| MenuItem::new(starter.title, move || projects.open_starter(starter)).icon(icon);
    starters.iter().map(item).collect()
}

/// The bar of the page inside an editor, which itself opens, saves and shares files.
#[component]
pub fn EditorToolbar(popups: &'static PopupStore, actions: Actions, children: Children) -> impl IntoView {
    let open_export_menu = move |at| popups.open_menu(at, actions.menu_groups(&[PICTURE_EXPORTS]));
    view! {
        <header class="toolbar pane in-editor">
            {actions.icon_button(Action::ToggleLeftPane)}
            <nav aria-label="Where you are">{children()}</nav>
            <div class="modes" role="group" aria-label="Mode">
                {MODES.map(|action| actions.button(action))}
            </div>
            {actions.icon_button(Action::Undo)}
            <div class="wide">{[Action::Redo, Action::Find, Action::Keys].map(|action| actions.icon_button(action))}</div>
            <MenuButton label="Export" icon=lucide::LuDownload on_open=open_export_menu />
            {actions.icon_button(Action::ToggleRightPane)}
        </header>
    }
}

/// The bar of a read-only view of a link.
#[component]
pub fn ReadOnlyToolbar(document: &'static DocumentStore, actions: Actions, children: Children) -> impl IntoView {
    view! {
        <header class="toolbar pane">
            <h1>{move || document.design().name.clone()}</h1>
            <nav aria-label="Where you are">{children()}</nav>
            <a class="button" href=designer_link(&page::address()) target="_blank" rel="noopener">
                <Glyph icon=lucide::LuSquareArrowOutUpRight />
                "Open in Tela"
            </a>
            {actions.icon_button(Action::ToggleRightPane)}
        </header>
    }
}
