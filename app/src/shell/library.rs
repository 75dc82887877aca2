//! The dialogs that list what this browser keeps: projects, their earlier versions, and the user's profiles.

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::dialogs::Sheet;
use crate::actions;
use crate::platform::files::{self, Picking};
use crate::platform::page::local_time;
use crate::platform::storage::{ProjectId, Summary, Version};
use crate::state::{self, State, use_state};
use crate::widgets::{ActionButton, Glyph, TextBox, close, counted};

/// A button that acts on one row, and is named after it.
fn tool(verb: &'static str, icon: Option<Icon>, name: &str, run: impl Fn() + 'static) -> AnyView {
    view! {
        <button
            class="button"
            class:outlined=icon.is_none()
            title=verb
            aria-label=format!("{verb} {name}")
            on:click=move |_| run()
        >
            {icon.map_or(verb.split(' ').next().into_any(), |icon| view! { <Glyph icon /> }.into_any())}
        </button>
    }
    .into_any()
}

fn closing(state: State, id: &ProjectId, act: fn(State, ProjectId)) -> impl Fn() + use<> {
    let id = id.clone();
    move || {
        act(state, id.clone());
        close(state.screen);
    }
}

#[component]
pub fn Projects() -> impl IntoView {
    let state = use_state();
    let library = state.library;
    spawn_local(library.list());
    let rename = move |name: String| {
        if !name.trim().is_empty() {
            state.rename_project(name.trim());
        }
    };
    let others = move |is_deleted: bool| {
        let mut projects = library.projects.get();
        projects.retain(|own| own.id != *library.open.read() && own.deleted.is_some() == is_deleted);
        projects
    };
    let tools = move |id: &ProjectId, name: &str| {
        let (own, is_open) = (id.clone(), *id == library.open.get_untracked());
        let delete = move || {
            state.delete_project(own.clone());
            if is_open {
                close(state.screen);
            }
        };
        [
            tool("Duplicate", Some(lucide::LuCopy), name, closing(state, id, State::duplicate_project)),
            tool("Delete", Some(lucide::LuTrash2), name, delete),
        ]
    };
    let row = move |Summary { id, name, files, modified, .. }: Summary| {
        let open = closing(state, &id, State::open_project);
        view! {
            <li>
                <button class="item" on:click=move |_| open()>
                    <span class="unseen">"Open "</span>
                    <span class="label">{name.clone()}</span>
                    <span class="unseen">":"</span>
                    <span class="detail">{format!("{} · {}", counted(files, "file"), local_time(modified))}</span>
                </button>
                {tools(&id, &name)}
            </li>
        }
    };
    let binned = move |Summary { id, name, .. }: Summary| {
        view! {
            <li>
                <span class="label">{name.clone()}</span>
                {tool("Restore", None, &name, move || state.set_deleted(id.clone(), false))}
            </li>
        }
    };
    let name = Memo::new(move |_| state.design().read().name.clone());
    view! {
        <Sheet title="Projects">
            <h3>"Open now"</h3>
            <div class="share">
                <TextBox label="Project name" value=name on_commit=rename />
                <ActionButton action=&actions::VERSIONS />
                {tools(&library.open.get_untracked(), "this project")}
            </div>
            <h3>"Also in this browser"</h3>
            <ul class="listing projects">{move || others(false).into_iter().map(row).collect_view()}</ul>
            <Show when=move || others(false).is_empty()>
                <p class="note">"Nothing else yet. What you make with New or Open is kept here."</p>
            </Show>
            <Show when=move || !others(true).is_empty()>
                <details>
                    <summary>"Deleted, and kept for 30 days"</summary>
                    <ul class="listing">{move || others(true).into_iter().map(binned).collect_view()}</ul>
                    <button class="button outlined error" on:click=move |_| state.purge(f64::INFINITY)>
                        "Remove these for good"
                    </button>
                </details>
            </Show>
        </Sheet>
    }
}

#[component]
pub fn Versions() -> impl IntoView {
    let state = use_state();
    let library = state.library;
    spawn_local(library.list());
    let versions = move || {
        library
            .projects
            .read()
            .iter()
            .find(|own| own.id == *library.open.read())
            .map(|own| own.versions.clone())
            .unwrap_or_default()
    };
    let row = move |(index, version): (usize, Version)| {
        let (time, name) = (local_time(version.modified), format!("version {}", index + 1));
        let title = if index == 0 { "the version that came".to_owned() } else { format!("the version of {time}") };
        let compare = move || {
            state.compare_with_version(version, title.clone());
            close(state.screen);
        };
        let restore = move || {
            state.restore_version(version);
            close(state.screen);
        };
        view! {
            <li>
                <span class="label">{time} " " <span class="detail">{(index == 0).then_some("as it came")}</span></span>
                {tool("Compare with", None, &name, compare)}
                {tool("Restore", None, &name, restore)}
            </li>
        }
    };
    view! {
        <Sheet title="Earlier versions">
            <p class="note">
                "A version is kept when you first change the text after opening the project, and then every five minutes of work."
            </p>
            <ul class="listing">{move || versions().into_iter().enumerate().rev().map(row).collect_view()}</ul>
            <Show when=move || versions().is_empty()>
                <p>"The text is still as it came."</p>
            </Show>
        </Sheet>
    }
}

#[component]
pub fn Profiles() -> impl IntoView {
    let state = use_state();
    let (kept, own) = (state.profiles, RwSignal::new(state::Profiles::default()));
    state.when_settled(async move {
        state.read_profiles().await;
        own.try_set(state.profiles_of(state.design().get_untracked()).await);
    });
    let heading = |name: &String, files: usize| view! { <span class="label">{name.clone()} " " <span class="detail">{counted(files, "file")}</span></span> };
    let named = |name: &String, run: fn(State, String)| {
        let name = name.clone();
        move |state: State| run(state, name.clone())
    };
    let kept_rows = move || {
        let profiles = kept.get();
        let row = |(name, paths): (&String, &std::collections::BTreeSet<String>)| {
            let (import, update) = (named(name, State::import_profile), named(name, State::update_profile));
            let is_behind = profiles.has_newer(name, &state.design().read());
            view! {
                <li>
                    {heading(name, paths.len())}
                    {is_behind.then(|| tool("Update the copy of", None, name, move || update(state)))}
                    {tool(
                        "Import",
                        None,
                        name,
                        move || {
                            import(state);
                            close(state.screen);
                        },
                    )}
                </li>
            }
        };
        profiles.names.iter().map(row).collect_view()
    };
    let new =
        move || Vec::from_iter(own.get().names.into_iter().filter(|(name, _)| !kept.read().names.contains_key(name)));
    let own_row = move |(name, paths): (String, std::collections::BTreeSet<String>)| {
        let kept = name.clone();
        view! {
            <li>
                {heading(&name, paths.len())}
                {tool("Keep", None, &name, move || state.keep_profile(&own.read_untracked(), &kept))}
            </li>
        }
    };
    let add = move |picking: Picking, label: &'static str| {
        view! {
            <button class="button outlined" on:click=move |_| state.add_profiles(files::pick(picking))>
                {label}
            </button>
        }
    };
    let edit = closing(state, &ProjectId::of_profiles(), State::open_project);
    view! {
        <Sheet title="My profiles">
            <p class="note">
                "They serve every project in this browser. One that imports a profile gets a copy of it, so that its links and archives are whole."
            </p>
            <ul class="listing" aria-label="My profiles">
                {kept_rows}
            </ul>
            <Show when=move || !kept.read().files.is_empty() && kept.read().names.is_empty()>
                <p>{move || counted(kept.read().files.len(), "file")} " of types, for imports by path."</p>
            </Show>
            <Show when=move || !new().is_empty()>
                <h3>"Only in this project"</h3>
                <ul class="listing">{move || new().into_iter().map(own_row).collect_view()}</ul>
            </Show>
            <div class="answers">
                <button class="button outlined" hidden=move || kept.read().files.is_empty() on:click=move |_| edit()>
                    "Edit them"
                </button>
                {add(Picking::Files, "Add files…")}
                {add(Picking::Folder, "Add a folder…")}
            </div>
        </Sheet>
    }
}
