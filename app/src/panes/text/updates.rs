//! Keeps the code editor in step with the stores: its text, its underlined problems and its highlighted regions.

use leptos::prelude::*;
use tela_core::view::Problem;
use tela_core::{Package, Source};

use crate::file_kind::FileKind;
use crate::platform::code_editor::{CodeEditor, to_json};
use crate::platform::database::ProjectId;
use crate::platform::focus;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::library::LibraryStore;
use crate::stores::panes::{PaneStore, RightTab};
use crate::stores::selection::SelectionStore;

#[derive(Clone, Copy)]
pub(super) struct EditorUpdates {
    pub document: &'static DocumentStore,
    pub findings: &'static FindingStore,
    pub selection: &'static SelectionStore,
    pub panes: &'static PaneStore,
    pub library: &'static LibraryStore,
    pub code_editor: StoredValue<CodeEditor, LocalStorage>,
    /// The path of the side file, if one is shown in place of the open file.
    pub side_path: Memo<Option<String>>,
    pub last_typed: StoredValue<Option<Source>>,
}

/// When any of this changes, the code editor starts afresh, with its cursor at the top.
#[derive(Clone, PartialEq)]
struct ShownFile {
    project: ProjectId,
    path: String,
    is_read_only: bool,
}

impl EditorUpdates {
    /// Creates the effects that make the updates.
    pub fn start(self) {
        let file = Memo::new(move |_| ShownFile {
            project: self.library.open_id(),
            path: self.panes.shown_file().path,
            is_read_only: self.document.is_read_only(),
        });
        let source = Memo::new(move |_| self.panes.shown_file().source);
        let has_side_file = Memo::new(move |_| self.side_path.read().is_some());
        let is_visible = Memo::new(move |_| self.panes.right.get() == Some(RightTab::Yaml));

        // A hidden editor is left as it is, since giving it a large text takes long.
        Effect::new(move |previous: Option<Option<ShownFile>>| {
            let previous = previous.flatten();
            if !is_visible.get() {
                self.last_typed.set_value(None);
                return previous;
            }
            let (file, source) = (file.get(), source.get());
            if previous.as_ref() != Some(&file) {
                self.open(&file, &source, has_side_file.get());
            } else if self.last_typed.write_value().take().as_ref() != Some(&source) {
                self.code_editor.read_value().update(source.text());
            }
            Some(file)
        });
        Effect::new(move || {
            if has_side_file.get() {
                request_animation_frame(|| focus::move_to(".cm-content"));
            }
        });
        Effect::new(move || {
            if !is_visible.get() {
                self.panes.close_side_file();
            }
        });

        // Regions of an older text would be wrong in this one. Until the analysis comes, the editor moves its marks itself.
        Effect::new(move || {
            if is_visible.get() && self.findings.is_checked() {
                let problems = problems_in(&self.findings.problems(), &file.read().path);
                self.code_editor.read_value().underline(&to_json(&problems));
            }
        });
        Effect::new(move || {
            if self.findings.is_analysed() && is_visible.get() {
                self.highlight_selection(has_side_file.get());
                self.select_requested_region();
            }
        });
    }

    fn open(self, file: &ShownFile, source: &Source, is_side_file: bool) {
        // A built-in file is none of the design's texts, and so has the kind `Binary`.
        let kind = untrack(|| FileKind::of(&self.document.design(), &file.path));
        let is_read_only = file.is_read_only || matches!(kind, FileKind::Layout | FileKind::Binary);
        let is_yaml = !is_side_file || Package::is_yaml(&file.path);
        self.code_editor.read_value().open(source.text(), is_read_only, is_yaml);
    }

    fn highlight_selection(self, has_side_file: bool) {
        let mut regions = Vec::new();
        if self.findings.is_readable() && !has_side_file {
            regions = self.selection.regions_in(&self.document.entry());
        }
        self.code_editor.read_value().highlight(&to_json(&regions));
    }

    fn select_requested_region(self) {
        if let Some(region) = self.panes.region_to_select.get() {
            self.panes
                .region_to_select
                .update_untracked(|requested| *requested = None);
            // The pane may have been hidden until now, and a hidden element cannot take the focus.
            request_animation_frame(move || self.code_editor.read_value().select(&to_json(&region)));
        }
    }
}

/// The problems to underline in a file. One that repeats is there once for each of its regions.
fn problems_in(problems: &[Problem], path: &str) -> Vec<Problem> {
    let mut underlined = Vec::new();
    for mut problem in problems.iter().cloned() {
        let regions = std::iter::once(problem.region.clone()).chain(std::mem::take(&mut problem.repeats));
        for region in regions.filter(|region| region.file == path) {
            underlined.push(Problem {
                region,
                ..problem.clone()
            });
        }
    }
    underlined
}
