//! Copying, cutting and pasting nodes, as YAML.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::picture::Point;
use tela_core::{Edit, Reach};
use tela_worker::{Answer, Question};

use super::State;
use crate::platform::page;

impl State {
    /// What is cut is deleted only once the clipboard has it.
    pub fn copy_selection(self, is_cut: bool) {
        self.jobs.push(async move {
            let (names, sketch) = (untrack(|| self.moving_nodes()), self.sketch.get_untracked());
            let nodes = Vec::from_iter(
                sketch.graph().nodes.iter().map(|node| node.name.clone()).filter(|name| names.contains(name)),
            );
            let corners = nodes.iter().filter_map(|name| Some(sketch.block(name)?.rect.min)).collect();
            let Answer::Text(text) = self.ask(Question::Copy(nodes)).await else { return };
            if !page::copy(&text).await {
                return self.notices.error("The browser did not allow copying. Copy from the YAML pane instead.");
            }
            self.copied.set_value((text, corners));
            if is_cut {
                self.edit_selection(|state| Edit::Delete(state.selected()));
            }
        });
    }

    pub(super) fn paste(self, text: String, place: Option<Point>) {
        match untrack(|| self.is_editable()) {
            true => self.edit_with(Edit::Paste(text), Reach::Ask, place),
            false => self.notices.tell("Nodes can be pasted only while the design can be changed."),
        }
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
