//! The dialogs that list what this browser keeps: projects and their earlier versions.

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::dialogs::Sheet;
use crate::actions;
use crate::platform::page::local_time;
use crate::platform::storage::{ProjectId, Summary, Version};
use crate::state::{State, listed, use_state};
use crate::widgets::{ActionButton, Glyph, Prose, TextBox, close, counted};

/// A button that acts on one row, and is named after it.
pub(super) fn tool(verb: &'static str, icon: Option<Icon>, name: &str, run: impl Fn() + 'static) -> AnyView {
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

pub(super) fn closing(state: State, id: &ProjectId, act: fn(State, ProjectId)) -> impl Fn() + use<> {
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
    spawn_local(async move { _ = library.list().await });
    let rename = move |name: String| {
        if !name.trim().is_empty() {
            state.rename_project(name.trim());
        }
    };
    let others = move |is_deleted: bool| {
        let mut projects = library.projects.get();
        projects.retain(|project| project.id != *library.open.read() && project.deleted.is_some() == is_deleted);
        // Libraries have a dialog of their own, but share the bin.
        projects.retain(|project| is_deleted || !project.id.is_library());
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
            tool(
                "Duplicate",
                Some(lucide::LuCopy),
                name,
                closing(state, id, State::duplicate_project),
            ),
            tool("Delete", Some(lucide::LuTrash2), name, delete),
        ]
    };
    let row = move |summary: Summary| {
        let is_only_here = summary.is_only_here();
        let Summary {
            id,
            name,
            files,
            modified,
            ..
        } = summary;
        let open = closing(state, &id, State::open_project);
        view! {
            <li>
                <button class="item" on:click=move |_| open()>
                    <span class="unseen">"Open "</span>
                    <span class="label">{name.clone()}</span>
                    <span class="unseen">":"</span>
                    <span class="detail">
                        {is_only_here.then(|| view! { <span class="only-here">"only here"</span> " · " })}
                        {format!("{} · {}", counted(files, "file"), local_time(modified))}
                    </span>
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
            <Safety />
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

/// Whether the open project would outlast the browser's storage, and how long that may last.
#[component]
fn Safety() -> impl IntoView {
    let state = use_state();
    move || {
        let paths = Vec::from_iter(state.library.unexported());
        let risk = match state.library.is_persistent.get() {
            true => "The browser keeps them until its site data is cleared.",
            false => {
                "A browser may clear them on its own: when the disk is short of space, and Safari after a week unused."
            }
        };
        let text = format!("Your changes to {} exist only in this browser. {risk}", listed(&paths));
        let label = if state.folder_name().is_some() {
            "Save"
        } else {
            "Download"
        };
        let save = move |_| {
            close(state.screen);
            state.save_files();
        };
        (!paths.is_empty()).then(|| {
            view! {
                <div class="share caution">
                    <p>
                        <Prose text />
                    </p>
                    <button class="button outlined" on:click=save>
                        {label}
                    </button>
                </div>
            }
        })
    }
}

#[component]
pub fn Versions() -> impl IntoView {
    let state = use_state();
    let library = state.library;
    spawn_local(async move { _ = library.list().await });
    let versions = move || {
        library
            .projects
            .read()
            .iter()
            .find(|project| project.id == *library.open.read())
            .map(|project| project.versions.clone())
            .unwrap_or_default()
    };
    let row = move |(index, version): (usize, Version)| {
        let (time, name) = (local_time(version.modified), format!("version {}", index + 1));
        let title = if index == 0 {
            "the version that came".to_owned()
        } else {
            format!("the version of {time}")
        };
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
