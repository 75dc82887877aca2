//! Copying, cutting and pasting nodes, as YAML.

use std::collections::HashSet;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::picture::Point;
use tela_core::{Edit, IncomingReferences, Reach, Subject};
use tela_worker::{Answer, Question};

use super::State;
use crate::platform::page;
use crate::platform::storage::ProjectId;

/// What was last copied, with what the text on the clipboard does not say.
#[derive(Default)]
pub(super) struct Copied {
    text: String,
    /// Where its nodes stood.
    pub corners: Vec<Point>,
    /// The project and the file that it is from.
    origin: (ProjectId, String),
    incoming: IncomingReferences,
}

impl Copied {
    /// The clipboard may change the line breaks.
    pub fn has_text(&self, text: &str) -> bool {
        self.text.lines().eq(text.lines())
    }
}

impl State {
    /// A selected group stands for those of its nodes that are shown.
    pub fn copy_selection(self) {
        let nodes = |state: Self| {
            Vec::from_iter(
                state
                    .moving_nodes()
                    .into_iter()
                    .filter(|name| !state.is_hidden(&Subject::Node(name.clone()))),
            )
        };
        self.with_selection(nodes, async move |nodes| _ = self.copy(nodes).await);
    }

    /// Deletes just what the clipboard has got, and only once it has.
    pub fn cut_selection(self) {
        self.with_selection(Self::selected_nodes, async move |nodes| {
            if self.copy(nodes.clone()).await {
                self.apply(Edit::Cut(nodes), Reach::Ask, None).await;
            }
        });
    }

    /// Whether the clipboard has them.
    async fn copy(self, nodes: Vec<String>) -> bool {
        if nodes.is_empty() {
            return false;
        }
        // The text has the nodes in the order of the file.
        let (sketch, names) = (self.sketch.get_untracked(), HashSet::<&String>::from_iter(&nodes));
        let in_order = sketch.graph().nodes.iter().filter(|node| names.contains(&node.name));
        let corners = in_order
            .filter_map(|node| Some(sketch.block(&node.name)?.rect.min))
            .collect();
        let origin = self.origin();
        let Answer::Copied(text, incoming) = self.ask(Question::Copy(nodes)).await else {
            return false;
        };
        if !page::copy(&text).await {
            self.notices
                .error("The browser did not allow copying. Copy from the YAML pane instead.");
            return false;
        }
        self.copied.set_value(Copied {
            text,
            corners,
            origin,
            incoming,
        });
        true
    }

    fn origin(self) -> (ProjectId, String) {
        untrack(|| (self.library.open.get(), self.entry()))
    }

    pub(super) fn paste(self, text: String, place: Option<Point>) {
        if !untrack(|| self.is_editable()) {
            return self
                .notices
                .tell("Nodes can be pasted only while the design can be changed.");
        }
        self.jobs.push(async move {
            let is_from_here = |copied: &Copied| copied.has_text(&text) && copied.origin == self.origin();
            let edit = match self
                .copied
                .with_value(|copied| is_from_here(copied).then(|| copied.incoming.clone()))
            {
                Some(incoming) => Edit::PasteBack { text, incoming },
                None => Edit::Paste(text),
            };
            self.apply(edit, Reach::Ask, place).await;
        });
    }

    /// Unlike Ctrl+V, this needs the browser's leave.
    pub fn paste_from_clipboard(self, place: Option<Point>) {
        spawn_local(async move {
            match page::pasted().await {
                Some(text) => self.paste(text, place),
                None => self
                    .notices
                    .error("The browser did not allow reading the clipboard. Paste with the keyboard instead."),
            }
        });
    }
}
