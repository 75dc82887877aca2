//! The questions that some commands ask first.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::Edit;
use tela_worker::Filing;

use crate::state::{Popup, Prompt, State};

fn ask(state: State, prompt: Prompt) {
    state.screen.popup.set(Some(Popup::Prompt(prompt)));
}

pub(super) fn ask_service_name(state: State) {
    let nodes = untrack(|| state.selected_nodes());
    let replaced = if let [only] = nodes.as_slice() { format!("`{only}`") } else { format!("{} nodes", nodes.len()) };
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
            answer: Arc::new(move |name| state.edit(Edit::Extract { nodes: nodes.clone(), name })),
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
