//! One file or folder of the tree, with its menu and its keys.

use std::collections::HashMap;

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::diagram::Point;
use tela_core::{Design, Severity};
use tela_worker::FileOperation;
use web_sys::{KeyboardEvent, MouseEvent};

use super::tree::{self, Row};
use crate::file_kind::FileKind;
use crate::menu_item::MenuItem;
use crate::pickers::Prompts;
use crate::platform::file_picker::{PickerKind, pick};
use crate::services::exporter::Exporter;
use crate::services::project_files::ProjectFiles;
use crate::services::uploads::Uploads;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::panes::PaneStore;
use crate::stores::popups::PopupStore;
use crate::widgets::{Glyph, point_below_button, severity_glyph};

/// Draws the rows of the tree.
#[derive(Clone, Copy)]
pub(super) struct FileRows {
    pub document: &'static DocumentStore,
    pub findings: &'static FindingStore,
    pub panes: &'static PaneStore,
    pub popups: &'static PopupStore,
    pub project_files: &'static ProjectFiles,
    pub uploads: &'static Uploads,
    pub exporter: &'static Exporter,
    pub prompts: &'static Prompts,
    pub rows: Memo<Vec<Row>>,
    /// For each folder that the user has clicked, whether it is now unfolded.
    pub toggled_folders: RwSignal<HashMap<String, bool>>,
    pub main_service: Memo<String>,
}

impl FileRows {
    pub fn row(
        self,
        Row {
            path,
            label,
            depth,
            is_unfolded,
        }: Row,
    ) -> impl IntoView {
        let path = StoredValue::new(path);
        let is_folder = is_unfolded.is_some();
        let is_unfolded = Memo::new(move |_| is_folder && self.is_unfolded(&path.read_value()));
        // A folder has no kind.
        let kind = Memo::new(move |_| (!is_folder).then(|| FileKind::of(&self.document.design(), &path.read_value())));
        // In an unfolded folder, the files show their own problems.
        let severity = Memo::new(move |_| self.worst_severity(&path.read_value()).filter(|_| !is_unfolded.get()));

        let on_click = move |_| {
            if is_folder {
                let is_unfolded = is_unfolded.get();
                self.toggled_folders.write().insert(path.get_value(), !is_unfolded);
            } else {
                self.project_files.show(path.get_value());
            }
        };
        let open_menu = move |at: Point| self.popups.open_menu(at, self.menu(&path.get_value(), kind.get()));
        let on_context_menu = move |event: MouseEvent| {
            event.prevent_default();
            open_menu(Point::new(event.client_x().into(), event.client_y().into()));
        };
        let on_key = move |event: KeyboardEvent| {
            match event.key().as_str() {
                "F2" => self.rename(path.get_value()),
                "Delete" => self.remove(path.get_value()),
                _ => return,
            }
            event.prevent_default();
        };
        view! {
            <li style=("--depth", depth.to_string()) on:contextmenu=on_context_menu on:keydown=on_key>
                <button
                    class="item"
                    title=path.get_value()
                    aria-expanded=move || is_folder.then(|| is_unfolded.get().to_string())
                    aria-current=move || (self.panes.shown_file().path == *path.read_value()).to_string()
                    on:click=on_click
                >
                    {move || view! { <Glyph icon=icon(kind.get(), is_unfolded.get()) /> }}
                    <span class="label">{label.clone()}</span>
                    <Show when=move || *self.main_service.read() == *path.read_value()>
                        <span class="unseen">":"</span>
                        <span class="tag" title="An archive names this file as its service">
                            "entry"
                        </span>
                    </Show>
                    {move || severity.get().map(severity_glyph)}
                </button>
                <button
                    class="button more"
                    aria-label=format!("More for {label}")
                    aria-haspopup="menu"
                    on:click=move |event| open_menu(point_below_button(&event))
                >
                    <Glyph icon=lucide::LuEllipsis />
                </button>
            </li>
        }
    }

    fn is_unfolded(self, folder: &str) -> bool {
        self.rows
            .read()
            .iter()
            .any(|row| row.is_unfolded == Some(true) && row.path == folder)
    }

    /// The severity of the worst problem in a file, or in any file of a folder.
    fn worst_severity(self, path: &str) -> Option<Severity> {
        let problems = self.findings.problems();
        let within = problems
            .iter()
            .filter(|problem| tree::is_within(&problem.region.file, path));
        within.map(|problem| problem.severity).max()
    }

    fn menu(self, path: &str, kind: Option<FileKind>) -> Vec<Vec<MenuItem>> {
        let item = |label: &str, icon: Icon, run: fn(Self, String)| {
            let path = path.to_owned();
            MenuItem::new(label, move || run(self, path.clone())).icon(icon)
        };

        let mut items = Vec::new();
        if kind.is_some() {
            items.push(item("Download", lucide::LuDownload, Self::download));
        } else {
            items.push(item("New file here…", lucide::LuFilePlus, Self::create_file_in));
            items.push(item("Add files here…", lucide::LuFolderPlus, Self::add_files_to));
        }
        if kind == Some(FileKind::Tosca) {
            if *self.main_service.read() != path {
                items.push(item("Make it the entry file", lucide::LuFlag, Self::make_main_service));
            }
            if !self.document.has_text_file(&Design::layout_path(path)) {
                items.push(item(
                    "Keep its layout in a file",
                    lucide::LuLayoutDashboard,
                    Self::write_layout_file,
                ));
            }
        }
        let rename = item("Rename or move…", lucide::LuPencil, Self::rename).detail("F2");
        let remove = item("Remove", lucide::LuTrash2, Self::remove).detail("Delete");
        vec![items, vec![rename, remove]]
    }

    fn download(self, path: String) {
        self.exporter.download_file(path);
    }

    fn create_file_in(self, folder: String) {
        self.prompts.ask_to_add_file(folder + "/");
    }

    fn add_files_to(self, folder: String) {
        self.uploads.add_to_folder(pick(PickerKind::Files), folder);
    }

    fn make_main_service(self, path: String) {
        self.project_files.apply(FileOperation::MakeMain(path));
    }

    fn write_layout_file(self, service: String) {
        self.project_files.apply(FileOperation::WriteLayout(service));
    }

    fn rename(self, path: String) {
        self.prompts.ask_to_move_file(path);
    }

    fn remove(self, path: String) {
        self.project_files.apply(FileOperation::Remove(path));
    }
}

fn icon(kind: Option<FileKind>, is_unfolded: bool) -> Icon {
    match kind {
        None if is_unfolded => lucide::LuChevronDown,
        None => lucide::LuChevronRight,
        Some(FileKind::Tosca) => lucide::LuFileText,
        Some(FileKind::Layout) => lucide::LuLayoutDashboard,
        Some(FileKind::Settings) => lucide::LuSettings,
        Some(FileKind::Script) => lucide::LuFileTerminal,
        Some(FileKind::Binary) => lucide::LuFileArchive,
    }
}
