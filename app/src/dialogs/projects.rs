//! Lists the projects that this browser keeps, and those in the bin.

use icondata_lu as lucide;
use leptos::prelude::*;

use super::sheet::{Sheet, row_button};
use crate::actions::{Action, Actions};
use crate::platform::database::{ProjectId, ProjectSummary};
use crate::platform::page::format_time;
use crate::services::projects::Projects;
use crate::stores::document::DocumentStore;
use crate::stores::folder::FolderStore;
use crate::stores::library::LibraryStore;
use crate::widgets::{Prose, TextBox};
use crate::wording::{counted, list_names};

#[component]
pub fn ProjectsDialog(
    document: &'static DocumentStore,
    library: &'static LibraryStore,
    folder: &'static FolderStore,
    projects: &'static Projects,
    actions: Actions,
    refusals: Trigger,
    on_close: Callback<()>,
) -> impl IntoView {
    projects.refresh_list();
    let rows = ProjectRows {
        library,
        projects,
        on_close,
    };
    let name = Memo::new(move |_| document.design().name.clone());
    let rename = move |name: String| {
        if !name.trim().is_empty() {
            projects.rename_open_project(name.trim());
        }
    };
    let others = move || {
        let mut others = library.ordinary_projects();
        others.retain(|project| project.id != library.open_id());
        others
    };
    // The libraries of My profiles have a dialog of their own, but share the bin.
    let deleted = move || {
        let mut deleted = library.summaries();
        deleted.retain(|project| project.deleted.is_some() && project.id != library.open_id());
        deleted
    };
    view! {
        <Sheet title="Projects" on_close>
            <h3>"Open now"</h3>
            <div class="share">
                <TextBox label="Project name" value=name refusals on_commit=rename />
                {actions.icon_button(Action::Versions)}
                {rows.buttons(untrack(|| library.open_id()), "this project")}
            </div>
            {move || unexported_warning(library, folder, actions, on_close)}
            <h3>"Also in this browser"</h3>
            <ul class="listing projects">
                {move || others().into_iter().map(|summary| rows.project(summary)).collect_view()}
            </ul>
            <Show when=move || others().is_empty()>
                <p class="note">"Nothing else yet. What you make with New or Open is kept here."</p>
            </Show>
            <Show when=move || !deleted().is_empty()>
                <details>
                    <summary>"Deleted, and kept for 30 days"</summary>
                    <ul class="listing">
                        {move || deleted().into_iter().map(|summary| rows.deleted_project(summary)).collect_view()}
                    </ul>
                    <button class="button outlined error" on:click=move |_| projects.empty_bin()>
                        "Remove these for good"
                    </button>
                </details>
            </Show>
        </Sheet>
    }
}

/// Draws the rows of the lists.
#[derive(Clone, Copy)]
struct ProjectRows {
    library: &'static LibraryStore,
    projects: &'static Projects,
    on_close: Callback<()>,
}

impl ProjectRows {
    fn project(self, summary: ProjectSummary) -> impl IntoView {
        let only_here = summary
            .is_only_in_browser()
            .then(|| view! { <span class="only-here">"only here"</span> " · " });
        let detail = format!("{} · {}", counted(summary.files, "file"), format_time(summary.modified));
        let buttons = self.buttons(summary.id.clone(), &summary.name);
        let open = move |_| {
            self.projects.open(summary.id.clone());
            self.on_close.run(());
        };
        view! {
            <li>
                <button class="item" on:click=open>
                    <span class="unseen">"Open "</span>
                    <span class="label">{summary.name}</span>
                    <span class="unseen">":"</span>
                    <span class="detail">{only_here} {detail}</span>
                </button>
                {buttons}
            </li>
        }
    }

    fn buttons(self, id: ProjectId, name: &str) -> [AnyView; 2] {
        let is_open = untrack(|| self.library.is_open(&id));
        let id = StoredValue::new(id);
        let duplicate = move || {
            self.projects.duplicate(id.get_value());
            self.on_close.run(());
        };
        let delete = move || {
            self.projects.delete(id.get_value());
            if is_open {
                self.on_close.run(());
            }
        };
        [
            row_button("Duplicate", Some(lucide::LuCopy), name, duplicate),
            row_button("Delete", Some(lucide::LuTrash2), name, delete),
        ]
    }

    fn deleted_project(self, ProjectSummary { id, name, .. }: ProjectSummary) -> impl IntoView {
        view! {
            <li>
                <span class="label">{name.clone()}</span>
                {row_button("Restore", None, &name, move || self.projects.restore(id.clone()))}
            </li>
        }
    }
}

/// Warns if the open project has changes that would be lost together with the browser's storage.
fn unexported_warning(
    library: &LibraryStore,
    folder: &FolderStore,
    actions: Actions,
    on_close: Callback<()>,
) -> Option<impl IntoView + use<>> {
    let paths = library.unexported();
    if paths.is_empty() {
        return None;
    }
    let risk = if library.is_persistent.get() {
        "The browser keeps them until its site data is cleared."
    } else {
        "A browser may clear them on its own: when the disk is short of space, and Safari after a week unused."
    };
    let text = format!(
        "Your changes to {} exist only in this browser. {risk}",
        list_names(&paths)
    );
    let label = if folder.is_linked() { "Save" } else { "Download" };
    let save = move |_| {
        on_close.run(());
        actions.run(Action::Save);
    };
    Some(view! {
        <div class="share caution">
            <p>
                <Prose text />
            </p>
            <button class="button outlined" on:click=save>
                {label}
            </button>
        </div>
    })
}
