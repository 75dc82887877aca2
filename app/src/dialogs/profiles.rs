//! The dialog of My profiles. It lists the user's libraries, and the profiles in each.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::{Design, Edit};

use super::sheet::{Sheet, row_button};
use crate::platform::database::{ProjectId, ProjectSummary};
use crate::platform::file_picker::{PickerKind, pick};
use crate::services::editor::Editor;
use crate::services::profile_libraries::ProfileLibraries;
use crate::services::profile_supplier::ProfileSupplier;
use crate::services::projects::Projects;
use crate::stores::document::DocumentStore;
use crate::stores::library::LibraryStore;
use crate::stores::profiles::{DesignProfiles, ProfileLibrary, ProfileStore};
use crate::widgets::TextBox;
use crate::wording::counted;

#[component]
pub fn ProfilesDialog(
    document: &'static DocumentStore,
    library: &'static LibraryStore,
    profiles: &'static ProfileStore,
    libraries: &'static ProfileLibraries,
    supplier: &'static ProfileSupplier,
    projects: &'static Projects,
    editor: &'static Editor,
    refusals: Trigger,
    on_close: Callback<()>,
) -> impl IntoView {
    let in_project = RwSignal::new(None);
    let to_replace = RwSignal::new(None);
    let rows = ProfileRows {
        profiles,
        libraries,
        supplier,
        projects,
        editor,
        in_project,
        to_replace,
        refusals,
        on_close,
    };

    let texts = Memo::new(move |_| document.design().contents.texts.clone());
    let refresh = move || libraries.refresh(move |found| _ = in_project.try_set(found));
    Effect::watch(move || texts.with(|_| ()), move |(), _, _| refresh(), true);

    let only_in_project = move || {
        let project = in_project.get().filter(|_| !library.open_id().is_profile_library())?;
        rows.only_in_project(project)
    };
    let replacement_prompt = move |summary: ProjectSummary| {
        view! {
            <span class="label">"Replace " <b>{summary.name}</b> " with:"</span>
            <button class="button" on:click=move |_| to_replace.set(None)>
                "Cancel"
            </button>
        }
    };
    view! {
        <Sheet title="My profiles" on_close>
            <p class="note">
                "Libraries of types for every project in this browser. A project gets a copy of what it imports, with the scripts, so that its links and archives are whole."
            </p>
            <ul class="listing libraries" aria-label="My profiles">
                {move || profiles.libraries().into_iter().map(|library| rows.library(library)).collect_view()}
            </ul>
            <Show when=move || profiles.is_empty()>
                <p>"None yet. Some files, an archive or a folder become one library."</p>
            </Show>
            {only_in_project}
            <div class="answers">
                {move || to_replace.get().map(replacement_prompt)}
                {rows.add_button(PickerKind::Files, "files…")}
                {rows.add_button(PickerKind::Folder, "a folder…")}
            </div>
        </Sheet>
    }
}

/// Draws the rows and the buttons of the dialog.
#[derive(Clone, Copy)]
struct ProfileRows {
    profiles: &'static ProfileStore,
    libraries: &'static ProfileLibraries,
    supplier: &'static ProfileSupplier,
    projects: &'static Projects,
    editor: &'static Editor,
    /// The profiles that the open project declares, once the worker has listed them.
    in_project: RwSignal<Option<DesignProfiles>>,
    /// The library that the next files to be picked replace.
    to_replace: RwSignal<Option<ProjectSummary>>,
    refusals: Trigger,
    on_close: Callback<()>,
}

impl ProfileRows {
    fn add_button(self, kind: PickerKind, object: &'static str) -> impl IntoView {
        let verb = move || {
            if self.to_replace.read().is_some() {
                "Choose"
            } else {
                "Add"
            }
        };
        let add = move |_| {
            let replaced = self.to_replace.write().take();
            self.libraries.add(pick(kind), replaced.map(|summary| summary.id));
        };
        view! {
            <button class="button outlined" on:click=add>
                {move || format!("{} {object}", verb())}
            </button>
        }
    }

    fn library(self, ProfileLibrary { summary, content }: ProfileLibrary) -> impl IntoView {
        let (name, file_count) = (summary.name.clone(), summary.files);
        let id = StoredValue::new(summary.id.clone());
        let rename = move |name: String| self.libraries.rename(id.get_value(), name.trim().to_owned());
        let edit = move || {
            self.projects.open(id.get_value());
            self.on_close.run(());
        };
        let replace = move || self.to_replace.set(Some(summary.clone()));
        let delete = move || self.projects.delete(id.get_value());

        let content = match content {
            Err(cause) => view! { <li class="error">{format!("It cannot be opened: {cause}.")}</li> }.into_any(),
            Ok(content) if content.profiles.is_empty() => {
                view! { <li class="note">"Types for imports by path. Use Find in my profiles, in the Files tab."</li> }
                    .into_any()
            }
            Ok(content) => {
                let row = |name: String| self.profile(name, id.get_value());
                content.profiles.into_keys().map(row).collect_view().into_any()
            }
        };
        view! {
            <li aria-label=name.clone()>
                <div class="heading">
                    <TextBox label="Library name" value=name.clone() refusals=self.refusals on_commit=rename />
                    <span class="detail">{counted(file_count, "file")}</span>
                    {row_button("Edit", Some(lucide::LuPencil), &name, edit)}
                    {row_button("Replace", Some(lucide::LuReplace), &name, replace)}
                    {row_button("Delete", Some(lucide::LuTrash2), &name, delete)}
                </div>
                <ul>{content}</ul>
            </li>
        }
    }

    /// One profile of a library. It has no buttons if a newer library has the same profile.
    fn profile(self, name: String, library: ProjectId) -> impl IntoView {
        let label = view! { <code class="label">{name.clone()}</code> };
        let buttons = move || {
            let (provider_id, provider) = self.profiles.provider_of(&name)?;
            if provider_id == library {
                return Some(self.profile_buttons(&name, &provider));
            }
            let text = format!("taken from {}, which is newer", provider.design.name);
            Some(view! { <span class="detail">{text}</span> }.into_any())
        };
        view! { <li>{label} {buttons}</li> }
    }

    fn profile_buttons(self, name: &str, library: &DesignProfiles) -> AnyView {
        let has_outdated_copy = self.in_project.read().as_ref().is_some_and(|project| {
            let has_copy = project.profiles.get(name).is_some_and(Design::are_library_copies);
            has_copy && !project.has_same_profile(name, library)
        });
        let stored_name = StoredValue::new(name.to_owned());
        let update = move || self.supplier.update_copy(stored_name.get_value());
        let import = move || {
            self.editor.edit(Edit::Import(stored_name.get_value()));
            self.on_close.run(());
        };
        let update_button = has_outdated_copy.then(|| row_button("Update the copy of", None, name, update));
        (update_button, row_button("Import", None, name, import)).into_any()
    }

    /// Lists the profiles of the open project that no library has, or of which the project has a version of its own.
    fn only_in_project(self, project: DesignProfiles) -> Option<impl IntoView> {
        let mut rows = Vec::new();
        for (name, paths) in &project.profiles {
            let is_in_library = self.profiles.provider_of(name).is_some_and(|(_, library)| {
                Design::are_library_copies(paths) || library.has_same_profile(name, &project)
            });
            if !is_in_library {
                let (project, kept_name) = (project.clone(), name.clone());
                let keep = move || self.libraries.add_from_project(&project, &kept_name);
                rows.push(view! {
                    <li>
                        <code class="label">{name.clone()}</code>
                        {row_button("Keep", None, name, keep)}
                    </li>
                });
            }
        }
        (!rows.is_empty()).then(|| {
            view! {
                <h3>"Only in this project"</h3>
                <ul class="listing">{rows}</ul>
            }
        })
    }
}
