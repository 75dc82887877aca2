//! Copies, cuts and pastes nodes. The system's clipboard carries them as YAML.

use std::collections::HashSet;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::diagram::Point;
use tela_core::{Edit, IncomingReferences, Subject};
use tela_worker::request;

use super::editor::Editor;
use super::jobs::{JobResult, Jobs};
use super::worker::Worker;
use crate::edit_request::{EditRequest, Placement};
use crate::platform::clipboard::{self, PendingWrite};
use crate::platform::pending_edits::ProjectFile;
use crate::stores::diagram::DiagramStore;
use crate::stores::notices::NoticeStore;
use crate::stores::selection::SelectionStore;

/// What this tab last copied, with the facts that the text on the clipboard does not have.
struct LastCopy {
    yaml: String,
    /// Where the cards stood, in the order of the text.
    corners: Vec<Point>,
    file: ProjectFile,
    incoming: IncomingReferences,
}

pub struct Clipboard {
    diagram: &'static DiagramStore,
    notices: &'static NoticeStore,
    worker: &'static Worker,
    jobs: &'static Jobs,
    editor: &'static Editor,
    last_copy: StoredValue<Option<LastCopy>>,
}

impl Clipboard {
    pub fn new(
        diagram: &'static DiagramStore,
        notices: &'static NoticeStore,
        worker: &'static Worker,
        jobs: &'static Jobs,
        editor: &'static Editor,
    ) -> &'static Self {
        Box::leak(Box::new(Self {
            diagram,
            notices,
            worker,
            jobs,
            editor,
            last_copy: StoredValue::default(),
        }))
    }

    /// Of a selected group, this copies the members that are shown.
    pub fn copy_selection(&'static self) {
        let write = PendingWrite::start();
        let shown_nodes = move |selection: &SelectionStore| -> Vec<String> {
            let nodes = selection.cards_with_group_members().into_iter();
            nodes
                .filter(|name| !self.diagram.is_hidden(&Subject::Node(name.clone())))
                .collect()
        };
        self.editor
            .with_selection(shown_nodes, async move |nodes: Vec<String>| {
                if !nodes.is_empty() {
                    self.jobs.ok_or_report(self.copy(nodes, write).await);
                }
            });
    }

    /// Deletes only what the clipboard has got, and only once it has.
    pub fn cut_selection(&'static self) {
        let write = PendingWrite::start();
        self.editor
            .with_selection(SelectionStore::nodes, async move |nodes: Vec<String>| {
                if !nodes.is_empty() && self.jobs.ok_or_report(self.copy(nodes.clone(), write).await).is_some() {
                    self.editor.apply(Edit::Cut(nodes).into()).await;
                }
            });
    }

    async fn copy(&self, nodes: Vec<String>, write: PendingWrite) -> JobResult {
        let corners = self.corners_in_file_order(&nodes);
        let file = self.editor.open_file();
        let copied = self.worker.ask(request::CopyNodes { nodes }).await?;
        if !write.finish(copied.yaml.clone()).await {
            return Err("the browser did not allow copying. Copy from the YAML pane instead".into());
        }
        self.last_copy.set_value(Some(LastCopy {
            yaml: copied.yaml,
            corners,
            file,
            incoming: copied.incoming,
        }));
        Ok(())
    }

    fn corners_in_file_order(&self, nodes: &[String]) -> Vec<Point> {
        let sketch = self.diagram.sketch();
        let names: HashSet<&String> = nodes.iter().collect();
        let in_file_order = sketch.graph().nodes.iter().filter(|node| names.contains(&node.name));
        in_file_order
            .filter_map(|node| Some(sketch.block(&node.name)?.rect.min))
            .collect()
    }

    /// Adds the nodes that some YAML defines, near a point on the canvas or else in view.
    pub fn paste(&'static self, yaml: String, near: Option<Point>) {
        if !self.diagram.is_topology_editable() {
            return self
                .notices
                .info("Nodes can be pasted only while the canvas shows the nodes of a design that can be changed.");
        }
        self.jobs.push(async move {
            let request = paste_request(
                yaml,
                near,
                self.last_copy.read_value().as_ref(),
                &self.editor.open_file(),
            );
            self.editor.apply(request).await;
        });
    }

    /// Pastes for a menu. Unlike Ctrl+V, this needs the browser's permission to read the clipboard.
    pub fn read_and_paste(&'static self, near: Option<Point>) {
        spawn_local(async move {
            match clipboard::read().await {
                Some(yaml) => self.paste(yaml, near),
                None => self
                    .notices
                    .error("The browser did not allow reading the clipboard. Paste with the keyboard instead."),
            }
        });
    }
}

fn paste_request(text: String, near: Option<Point>, last_copy: Option<&LastCopy>, file: &ProjectFile) -> EditRequest {
    // The system's clipboard may have changed the line breaks.
    let same_copy = last_copy.filter(|copy| copy.yaml.lines().eq(text.lines()));
    let corners = same_copy.map(|copy| copy.corners.clone()).unwrap_or_default();
    let edit = match same_copy.filter(|copy| copy.file == *file) {
        Some(copy) => Edit::PasteBack {
            text,
            incoming: copy.incoming.clone(),
        },
        None => Edit::Paste(text),
    };
    EditRequest::from(edit).with_placement(Placement::Pasted { corners, near })
}
