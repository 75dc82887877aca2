//! Goes from one file of the project to another, and from an abstract node into its implementation and back.

use leptos::prelude::*;
use tela_core::Subject;

use super::analyser::Analyser;
use super::jobs::Jobs;
use super::service;
use crate::stores::document::DocumentStore;
use crate::stores::panes::PaneStore;
use crate::stores::selection::SelectionStore;

service! {
    pub struct Navigator {
        document: DocumentStore,
        selection: SelectionStore,
        panes: PaneStore,
        jobs: Jobs,
        analyser: Analyser,
    }
}

impl Navigator {
    /// Opens a TOSCA file on the canvas.
    pub fn open_file(&'static self, path: String) {
        self.jobs.push(async move {
            self.panes.close_side_file();
            if self.document.entry() != path {
                self.document.end_preview();
            }
            // Ending a preview may have opened that very file.
            if self.document.entry() != path && self.document.has_text_file(&path) {
                self.document.open_file(path);
                self.analyser.analyse().await;
            }
        });
    }

    /// Shows a script in the text pane, and first creates it if the project lacks it.
    pub fn open_script(&'static self, path: String, skeleton: Option<String>) {
        self.jobs.push(async move {
            if !self.document.has_text_file(&path) {
                self.document.update(|design| {
                    design
                        .contents
                        .texts
                        .insert(path.clone(), skeleton.as_deref().unwrap_or_default().into());
                });
            }
            self.show_side_file(path);
        });
    }

    /// Shows a file in the text pane at once, while the canvas keeps the open file.
    pub fn show_side_file(&self, path: String) {
        self.document.end_run();
        self.panes.show_side_file(path);
    }

    pub fn enter(&'static self, node: String, implementation: String) {
        self.jobs.push(async move {
            self.enter_now(node, implementation);
            self.analyser.analyse().await;
        });
    }

    /// Enters an implementation at once, for a caller that is a job already.
    pub fn enter_now(&self, node: String, implementation: String) {
        self.panes.shows_welcome.set(false);
        self.document.enter_implementation(node, implementation);
    }

    /// Makes an implementation the chosen one of a node, and enters it.
    pub fn choose_and_enter(&'static self, node: String, implementation: String) {
        self.jobs.push(async move {
            self.document.update(|design| {
                design
                    .options
                    .choices
                    .set_implementation(&design.entry, &node, &implementation)
            });
            self.enter(node, implementation);
        });
    }

    /// Goes back to the file at a depth of the substitution path, and selects the node through which it was left.
    pub fn leave_to(&'static self, depth: usize) {
        self.jobs.push(async move {
            if let Some(node) = self.document.leave_to(depth) {
                self.panes.shows_welcome.set(false);
                self.selection.select(vec![Subject::Node(node)]);
                self.analyser.analyse().await;
            }
        });
    }
}
