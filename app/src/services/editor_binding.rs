//! Binds the design to the documents of VS Code, when the page runs there. The editor then has the only undo history, and
//! the page stores nothing itself.
//!
//! Each change of a text goes to the editor as an edit of its document, and each change of a document comes back as a text.
//! Positions, trial values and choices go into the service's layout file, which is a document like the others.
//! `editors/vscode/src/messages.ts` has the other end of the messages.

use std::collections::BTreeMap;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use tela_core::{Design, Region, Source};
use tela_worker::{FileOperation, request};

use super::jobs::{JobResult, Jobs};
use super::revealer::Revealer;
use super::worker::Worker;
use crate::platform::code_editor::to_json;
use crate::stores::document::{Direction, DocumentEvent, DocumentStore, Revision, Run, SaveKind};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum FromEditor {
    /// All the files, as a stored design.
    Design(String),
    Text {
        path: String,
        text: String,
    },
    Cursor {
        path: String,
        line: usize,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum ToEditor<'a> {
    /// `is_step` is false for an edit that only accompanies another, and is not undone on its own.
    Edit {
        files: Vec<ChangedFile<'a>>,
        is_step: bool,
    },
    Selection {
        path: String,
        regions: Vec<Region>,
    },
    Command(&'static str),
}

#[derive(Serialize)]
struct ChangedFile<'a> {
    path: &'a str,
    /// It is `None` for a new file.
    before: Option<&'a str>,
    after: &'a str,
}

pub struct EditorBinding {
    document: &'static DocumentStore,
    worker: &'static Worker,
    jobs: &'static Jobs,
    revealer: &'static Revealer,
    /// Sends JSON to the editor. It is `None` in a browser.
    post: Option<fn(String)>,
    /// The texts that the editor has, as far as the page knows.
    editor_texts: StoredValue<BTreeMap<String, Source>>,
    /// The design before the step that the user is making. It is `None` for a change that comes from the editor.
    before_step: StoredValue<Option<Design>>,
    is_receiving: StoredValue<bool>,
}

impl EditorBinding {
    pub fn new(
        document: &'static DocumentStore,
        worker: &'static Worker,
        jobs: &'static Jobs,
        revealer: &'static Revealer,
        post: Option<fn(String)>,
    ) -> &'static Self {
        Box::leak(Box::new(Self {
            document,
            worker,
            jobs,
            revealer,
            post,
            editor_texts: StoredValue::default(),
            before_step: StoredValue::default(),
            is_receiving: StoredValue::default(),
        }))
    }

    /// Whether the page runs in an editor.
    pub fn is_bound(&self) -> bool {
        self.post.is_some()
    }

    fn send(&self, message: &ToEditor) {
        if let Some(post) = self.post {
            post(to_json(message));
        }
    }

    pub fn step_history(&'static self, direction: Direction) {
        self.run_command(if direction == Direction::Undo { "undo" } else { "redo" });
    }

    pub fn save(&'static self) {
        self.run_command("save");
    }

    /// It waits for the edits that are under way.
    fn run_command(&'static self, name: &'static str) {
        self.jobs.push(async move { self.send(&ToEditor::Command(name)) });
    }

    pub fn show_selection(&self, regions: Vec<Region>) {
        self.send(&ToEditor::Selection {
            path: self.document.entry(),
            regions,
        });
    }
}

/// From the editor to the page.
impl EditorBinding {
    pub fn receive(&self, json: &str) {
        self.is_receiving.set_value(true);
        match serde_json::from_str(json) {
            Ok(FromEditor::Design(stored)) => {
                let design = Design::restore(stored.as_bytes()).map_err(|error| error.to_string());
                self.jobs.ok_or_report(design.map(|design| self.take_design(design)));
            }
            Ok(FromEditor::Text { path, text }) => self.take_text(path, text.as_str().into()),
            Ok(FromEditor::Cursor { path, line }) if path == self.document.entry() => {
                self.revealer.select_line(&path, line)
            }
            Ok(FromEditor::Cursor { .. }) => {}
            Err(error) => self.jobs.report(error.to_string().into()),
        }
        self.is_receiving.set_value(false);
    }

    fn take_design(&self, mut design: Design) {
        let old_texts = std::mem::replace(&mut *self.editor_texts.write_value(), design.contents.texts.clone());
        self.document.end_preview();
        let shown = self.document.snapshot();
        if self.document.revision() == Revision::default() || !design.contents.texts.contains_key(&shown.entry) {
            return self.document.open_project(design);
        }
        // Without a layout file, only the page knows where it has put the nodes.
        let layout_path = Design::layout_path(&shown.entry);
        if old_texts.get(&layout_path).map(Source::text) == design.contents.texts.get(&layout_path).map(Source::text) {
            design.canvas = shown.canvas;
        }
        design.entry = shown.entry;
        design.options.is_strict = shown.options.is_strict;
        self.document.adopt_saved_design(design);
    }

    fn take_text(&self, path: String, source: Source) {
        self.editor_texts.write_value().insert(path.clone(), source.clone());
        self.document.end_preview();
        self.document.update_in_run(Some(Run::Typing), |design| {
            _ = design.contents.texts.insert(path, source)
        });
    }
}

/// From the page to the editor.
impl EditorBinding {
    pub fn follow(&'static self, event: DocumentEvent) {
        match event {
            _ if self.is_receiving.get_value() => {}
            DocumentEvent::StepRecorded => self.before_step.set_value(Some(self.document.snapshot())),
            DocumentEvent::NeedsSaving(SaveKind::Edit) => self.send_step(),
            _ => {}
        }
    }

    fn send_step(&'static self) {
        let design = self.document.snapshot();
        let has_changed_text = self.send_texts(&design.contents.texts, true);
        let Some(before) = self.before_step.write_value().take() else {
            return;
        };

        // A step that changes the text is no reason to put a new file into the user's folder.
        let has_layout_file = design.contents.texts.contains_key(&Design::layout_path(&design.entry));
        let has_changed_layout = before.canvas != design.canvas || before.options != design.options;
        if has_layout_file || (has_changed_layout && !has_changed_text) {
            self.jobs.try_push(async move {
                if !has_layout_file {
                    // The file starts as things were, so that this step too can be undone.
                    self.send_layout(before, false).await?;
                }
                self.send_layout(self.document.snapshot(), !has_changed_text).await
            });
        }
    }

    async fn send_layout(&self, design: Design, is_step: bool) -> JobResult {
        let path = Design::layout_path(&design.entry);
        let operation = FileOperation::WriteLayout(design.entry.clone());
        let mut texts = self
            .worker
            .ask(request::ApplyFileOperation { design, operation })
            .await??
            .contents
            .texts;
        texts.retain(|other, _| *other == path);
        if self.send_texts(&texts, is_step) {
            self.document.update_view(|design| design.contents.texts.extend(texts));
        }
        Ok(())
    }

    /// Sends those of some texts that the editor does not have. Returns whether there were any.
    fn send_texts(&self, texts: &BTreeMap<String, Source>, is_step: bool) -> bool {
        let old_texts = self.editor_texts.get_value();
        let mut files = Vec::new();
        for (path, source) in texts {
            let old = old_texts.get(path);
            if old != Some(source) {
                files.push(ChangedFile {
                    path,
                    before: old.map(Source::text),
                    after: source.text(),
                });
                self.editor_texts.write_value().insert(path.clone(), source.clone());
            }
        }
        let has_changes = !files.is_empty();
        if has_changes {
            self.send(&ToEditor::Edit { files, is_step });
        }
        has_changes
    }
}
