//! Shows the files of the project as a tree, and below it those that the project lacks.

mod row;
mod tree;
mod unsent;

use std::collections::HashMap;

use icondata_lu as lucide;
use leptos::prelude::*;
use row::FileRows;
use tela_core::MissingImport;
use tree::Row;
use unsent::UnsentList;

use crate::actions::{Action, Actions};
use crate::pickers::Prompts;
use crate::services::exporter::Exporter;
use crate::services::importer::{Importer, fetch_url};
use crate::services::project_files::ProjectFiles;
use crate::services::unsent_files::UnsentFiles;
use crate::services::uploads::Uploads;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::panes::PaneStore;
use crate::stores::popups::PopupStore;
use crate::widgets::{FetchButton, Glyph, More, Prose};

const MAX_ROWS: usize = 1000;
/// In a project of more files than this, only the folders of the open file start unfolded.
const MAX_UNFOLDED_FILES: usize = 40;

const FOOTER_ACTIONS: [Action; 4] = [Action::NewFile, Action::AddFiles, Action::AddFolder, Action::Profiles];

#[component]
pub fn Files(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    panes: &'static PaneStore,
    popups: &'static PopupStore,
    project_files: &'static ProjectFiles,
    uploads: &'static Uploads,
    importer: &'static Importer,
    exporter: &'static Exporter,
    unsent_files: &'static UnsentFiles,
    prompts: &'static Prompts,
    actions: Actions,
) -> impl IntoView {
    let paths: Memo<Vec<String>> = Memo::new(move |_| document.design().contents.paths().cloned().collect());
    let open_file = Memo::new(move |_| document.entry());
    let main_service = Memo::new(move |_| document.design().main_service());
    let toggled_folders = RwSignal::new(HashMap::new());
    let rows = Memo::new(move |_| {
        let (paths, toggled_folders, open_file) = (paths.read(), toggled_folders.read(), open_file.read());
        let starts_unfolded = |folder: &str| paths.len() <= MAX_UNFOLDED_FILES || tree::is_within(&open_file, folder);
        tree::rows(&paths, &|folder| {
            toggled_folders
                .get(folder)
                .copied()
                .unwrap_or_else(|| starts_unfolded(folder))
        })
    });
    let file_rows = FileRows {
        document,
        findings,
        panes,
        popups,
        project_files,
        uploads,
        exporter,
        prompts,
        rows,
        toggled_folders,
        main_service,
    };
    view! {
        <div class="files scroll">
            <ul aria-label="Files of the project">
                <For
                    each=move || { rows.read().iter().take(MAX_ROWS).cloned().collect::<Vec<Row>>() }
                    key=|row| (row.path.clone(), row.label.clone(), row.depth, row.is_unfolded.is_some())
                    children=move |row| file_rows.row(row)
                />
            </ul>
            <More count=Signal::derive(move || rows.read().len().saturating_sub(MAX_ROWS)) />
            <Show when=move || !document.has_text_file(&main_service.read())>
                {move || missing_main_service(main_service.get())}
            </Show>
            <Show when=move || !findings.missing().is_empty()>{missing_imports(findings, importer, actions)}</Show>
            <UnsentList unsent_files />
        </div>
        <footer>{FOOTER_ACTIONS.map(|action| actions.button(action))}</footer>
    }
}

fn missing_main_service(path: String) -> impl IntoView {
    let text = format!("`TOSCA.meta` names `{path}`, which is missing or no text. Make another the entry file.");
    view! {
        <p class="mark error">
            <Glyph icon=lucide::LuCircleAlert />
            <span>
                <Prose text />
            </span>
        </p>
    }
}

fn missing_imports(findings: &'static FindingStore, importer: &'static Importer, actions: Actions) -> impl IntoView {
    let row = move |missing: MissingImport| {
        let on_fetch = move |url| importer.fetch(url);
        let fetch_button = fetch_url(&missing).map(|url| view! { <FetchButton url on_fetch /> });
        let (MissingImport::File(name)
        | MissingImport::Profile(name)
        | MissingImport::Url(name)
        | MissingImport::Archive(name)) = missing;
        view! { <li>{name} {fetch_button}</li> }
    };
    view! {
        <section class="missing" aria-label="Missing">
            <h3>"Missing"</h3>
            <ul>{move || findings.missing().into_iter().map(row).collect_view()}</ul>
            {actions.button(Action::FindInFiles)}
            {actions.button(Action::FindInFolder)}
            <Show when=move || actions.is_enabled(Action::FindInProfiles)>{actions.button(Action::FindInProfiles)}</Show>
        </section>
    }
}
