//! The dialog that lists the user's libraries, and the profiles in each.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Design;

use super::dialogs::Sheet;
use super::library::{closing, tool};
use crate::platform::files::{self, Picking};
use crate::platform::storage::ProjectId;
use crate::state::{Declarations, ProfileLibrary, State, use_state};
use crate::widgets::{TextBox, close, counted};

#[component]
pub fn Profiles() -> impl IntoView {
    let state = use_state();
    let project = RwSignal::new(None::<Declarations>);
    let files = Memo::new(move |_| state.design().read().files.clone());
    Effect::new(move || {
        // A memo follows its sources only once it has been read.
        files.with(|_| ());
        state.when_settled(async move {
            state.refresh_profiles().await;
            project.try_set(state.declarations(state.design().get_untracked()).await.ok());
        });
    });
    // While it is some, the files that are picked next replace that library.
    let replaced = RwSignal::new(None::<(ProjectId, String)>);
    let pick = move |picking: Picking, label: &'static str| {
        let add = move |_| {
            state.add_library(files::pick(picking), replaced.get_untracked().map(|(id, _)| id));
            replaced.set(None);
        };
        view! {
            <button class="button outlined" on:click=add>
                {move || if replaced.read().is_some() { label.replace("Add", "Choose") } else { label.to_owned() }}
            </button>
        }
    };
    let rows = move || {
        state
            .profiles
            .get()
            .into_iter()
            .map(|library| view! { <Library library project replaced /> })
            .collect_view()
    };
    let replacing = move || {
        let (_, name) = replaced.get()?;
        Some(view! {
            <span class="label">"Replace " <b>{name}</b> " with:"</span>
            <button class="button" on:click=move |_| replaced.set(None)>
                "Cancel"
            </button>
        })
    };
    view! {
        <Sheet title="My profiles">
            <p class="note">
                "Libraries of types for every project in this browser. A project gets a copy of what it imports, with the scripts, so that its links and archives are whole."
            </p>
            <ul class="listing libraries" aria-label="My profiles">
                {rows}
            </ul>
            <Show when=move || state.profiles.read().is_empty()>
                <p>"None yet. Some files, an archive or a folder become one library."</p>
            </Show>
            <OwnProfiles project />
            <div class="answers">
                {replacing} {pick(Picking::Files, "Add files…")} {pick(Picking::Folder, "Add a folder…")}
            </div>
        </Sheet>
    }
}

#[component]
fn Library(
    library: ProfileLibrary,
    project: RwSignal<Option<Declarations>>,
    replaced: RwSignal<Option<(ProjectId, String)>>,
) -> impl IntoView {
    let state = use_state();
    let ProfileLibrary { summary, content } = library;
    let (id, name) = (StoredValue::new(summary.id), summary.name);
    let rename = move |name: String| state.rename_library(id.get_value(), name.trim().to_owned());
    let target = (id.get_value(), name.clone());
    let body = match content {
        Err(cause) => view! { <li class="error">{format!("It cannot be opened: {cause}.")}</li> }.into_any(),
        Ok(content) if content.profiles.is_empty() => {
            view! { <li class="note">"Types for imports by path. Use Find in my profiles, in the Files tab."</li> }
                .into_any()
        }
        Ok(content) => {
            let row = |name: String| view! { <Profile name library=id.get_value() project /> };
            content.profiles.into_keys().map(row).collect_view().into_any()
        }
    };
    view! {
        <li aria-label=name.clone()>
            <div class="heading">
                <TextBox label="Library name" value=name.clone() on_commit=rename />
                <span class="detail">{counted(summary.files, "file")}</span>
                {tool("Edit", Some(lucide::LuPencil), &name, closing(state, &id.get_value(), State::open_project))}
                {tool("Replace", Some(lucide::LuReplace), &name, move || replaced.set(Some(target.clone())))}
                {tool("Delete", Some(lucide::LuTrash2), &name, move || state.delete_project(id.get_value()))}
            </div>
            <ul>{body}</ul>
        </li>
    }
}

#[component]
fn Profile(name: String, library: ProjectId, project: RwSignal<Option<Declarations>>) -> impl IntoView {
    let state = use_state();
    let label = view! { <code class="label">{name.clone()}</code> };
    let name = StoredValue::new(name);
    let tools = move || {
        let (provider, content) = state.provider_of(&name.read_value())?;
        if provider != library {
            let text = format!("taken from {}, which is newer", content.design.name);
            return Some(view! { <span class="detail">{text}</span> }.into_any());
        }
        let is_behind = project.read().as_ref().is_some_and(|project| {
            let is_copy = project
                .profiles
                .get(&*name.read_value())
                .is_some_and(Design::are_copies);
            is_copy && !project.agrees_on(&name.read_value(), &content)
        });
        let update = move || state.update_profile(name.get_value());
        let import = move || {
            state.import_profile(name.get_value());
            close(state.screen);
        };
        let update = is_behind.then(|| tool("Update the copy of", None, &name.read_value(), update));
        Some((update, tool("Import", None, &name.read_value(), import)).into_any())
    };
    view! { <li>{label} {tools}</li> }
}

/// The profiles of the open project that no library has, or that the project has a version of its own of.
#[component]
fn OwnProfiles(project: RwSignal<Option<Declarations>>) -> impl IntoView {
    let state = use_state();
    move || {
        let project = project.get().filter(|_| !state.library.open.read().is_library())?;
        let is_new = |name: &String| match state.provider_of(name) {
            Some((_, library)) => !Design::are_copies(&project.profiles[name]) && !library.agrees_on(name, &project),
            None => true,
        };
        let row = |name: &String| {
            let (project, kept) = (project.clone(), name.clone());
            view! {
                <li>
                    <code class="label">{name.clone()}</code>
                    {tool("Keep", None, name, move || state.keep_profile(&project, &kept))}
                </li>
            }
        };
        let rows = Vec::from_iter(project.profiles.keys().filter(|name| is_new(name)).map(row));
        (!rows.is_empty()).then(|| {
            view! {
                <h3>"Only in this project"</h3>
                <ul class="listing">{rows}</ul>
            }
        })
    }
}
