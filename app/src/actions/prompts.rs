//! The questions that some commands ask first.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::{Cursor, Edit, TypeKind};
use tela_worker::Filing;

use crate::state::{Popup, Prompt, RightTab, State};

fn ask(state: State, prompt: Prompt) {
    state.screen.popup.set(Some(Popup::Prompt(prompt)));
}

pub(super) fn ask_service_name(state: State) {
    let nodes = untrack(|| state.selected_nodes());
    let replaced = if let [only] = nodes.as_slice() {
        format!("`{only}`")
    } else {
        format!("{} nodes", nodes.len())
    };
    ask(
        state,
        Prompt {
            title: "Extract as service",
            text: format!(
                "One abstract node takes the place of {replaced}, wired as before. Its type and the file of its implementation are named after it."
            ),
            label: "Name of the new node",
            value: String::new(),
            button: "Extract",
            answer: Arc::new(move |name| {
                state.edit(Edit::Extract {
                    nodes: nodes.clone(),
                    name,
                })
            }),
        },
    );
}

/// `folder` is empty, or ends with a slash.
pub fn ask_path(state: State, folder: String) {
    ask(
        state,
        Prompt {
            title: "New file",
            text: "Folders come with the path, as in `types/network.yaml` or `scripts/start.sh`.".to_owned(),
            label: "Path",
            value: folder,
            button: "Create",
            answer: Arc::new(move |path| state.file(Filing::Add(path))),
        },
    );
}

pub fn ask_new_path(state: State, old: String) {
    ask(
        state,
        Prompt {
            title: "Rename or move",
            text: "Imports, artifacts and `TOSCA.meta` follow.".to_owned(),
            label: "New path",
            value: old.clone(),
            button: "Rename",
            answer: Arc::new(move |new| {
                if new != old {
                    state.file(Filing::Move { old: old.clone(), new });
                }
            }),
        },
    );
}

pub(super) fn ask_link(state: State) {
    ask(
        state,
        Prompt {
            title: "Compare with a link",
            text: "The link is only read. It does not become a project.".to_owned(),
            label: "Link",
            value: String::new(),
            button: "Compare",
            answer: Arc::new(move |link| state.compare_with_link(link)),
        },
    );
}

pub(super) fn ask_link_to_merge(state: State) {
    let prompt = Prompt {
        title: "Merge a link",
        text: "What was changed since you shared this project is added to it, and your own changes stay.".to_owned(),
        label: "Link",
        value: String::new(),
        button: "Merge",
        answer: Arc::new(move |link| state.merge_link(link)),
    };
    ask(state, prompt);
}

pub fn ask_type_name(state: State, kind: TypeKind, parent: Option<String>) {
    let of = parent
        .as_ref()
        .map(|parent| format!(" that derives from `{parent}`"))
        .unwrap_or_default();
    let prompt = Prompt {
        title: "New type",
        text: format!(
            "This adds a new {}{of} to `{}`.",
            kind.noun(),
            untrack(|| state.entry())
        ),
        label: "Name of the type",
        value: String::new(),
        button: "Create",
        answer: Arc::new(move |name| {
            state.edit(Edit::AddType {
                kind,
                name,
                parent: parent.clone(),
            });
            state.screen.show(RightTab::Inspector);
        }),
    };
    ask(state, prompt);
}

/// Renames what the name at a place in the text stands for.
pub async fn ask_new_name(state: State, cursor: Cursor) {
    let Some(all) = state.usages(cursor).await else { return };
    let Some(region) = all.iter().find(|usage| usage.is_definition).map(|usage| &usage.region) else {
        return state.notices.tell("That is built into Tela, and cannot be renamed.");
    };
    let design = state.design().read_untracked();
    let old = design
        .files
        .get(&region.file)
        .and_then(|source| source.text().get(region.start.offset..region.end.offset));
    let prompt = Prompt {
        title: "Rename",
        text: if all.len() == 1 {
            "Nothing else names it.".to_owned()
        } else {
            format!("It changes in all {} places.", all.len())
        },
        label: "New name",
        value: old.unwrap_or_default().trim_matches(['"', '\'']).to_owned(),
        button: "Rename",
        answer: Arc::new(move |new| state.edit(Edit::RenameAt(cursor, new))),
    };
    ask(state, prompt);
}
