//! The open design with its undo history. This is the only store that holds text.
//!
//! `state` has the logic, and `history` the undo steps. This file wraps them in a signal, and emits a [`DocumentEvent`]
//! for whatever has to follow a change, such as saving and analysing.

mod history;
mod state;

use std::collections::BTreeSet;
use std::ops::Deref;

use history::History;
pub use history::{Direction, Run};
use leptos::prelude::*;
use leptos::reactive::signal::guards::Mapped;
use state::{Document, Invalidated};
pub use state::{Preview, Revision};
use tela_core::diagram::Note;
use tela_core::{Change, Design, FileEdit, Positions, Source, SubstitutionStep, TextEdit};

use super::{leak, part_of};
use crate::event::Emitter;
use crate::platform::clock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentEvent {
    /// The user has made a change that can be undone.
    StepRecorded,
    /// The design is to be saved as it is now. This comes before the analysis, so that saving never waits for that.
    NeedsSaving(SaveKind),
    /// The open file needs a new analysis.
    TextChanged { is_typing: bool },
    /// What was known of the previous file is out of date.
    FileOpened,
    /// `FileOpened` follows.
    PreviewToggled,
    /// `FileOpened` follows.
    ProjectOpened,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveKind {
    Edit,
    /// Only the view has changed. If another tab has edited the project meanwhile, this save is dropped.
    View,
    /// The design is about to be replaced, and is to be kept among the earlier versions.
    Version,
}

pub struct DocumentStore {
    document: RwSignal<Document>,
    revision: Memo<Revision>,
    is_previewing: Memo<bool>,
    is_embedded: bool,
    events: Emitter<DocumentEvent>,
}

impl DocumentStore {
    pub fn new(is_embedded: bool) -> &'static Self {
        let document = RwSignal::new(Document::empty());
        leak(Self {
            document,
            revision: part_of(document, |document| document.revision),
            is_previewing: part_of(document, |document| document.preview.is_some()),
            is_embedded,
            events: Emitter::new(),
        })
    }

    pub fn subscribe(&self, listener: impl Fn(DocumentEvent) + Send + Sync + 'static) {
        self.events.subscribe(listener);
    }

    pub fn design(&self) -> impl Deref<Target = Design> + use<> {
        Mapped::new_with_guard(self.document.read(), |document| &document.design)
    }

    /// A copy of the design, which can be kept across an `.await`.
    pub fn snapshot(&self) -> Design {
        self.design().clone()
    }

    /// The path of the open file.
    pub fn entry(&self) -> String {
        self.design().entry.clone()
    }

    /// The content of the open file.
    pub fn source(&self) -> Source {
        let design = self.design();
        design
            .contents
            .texts
            .get(&design.entry)
            .cloned()
            .unwrap_or_else(|| "".into())
    }

    /// Turns the text edits of a change into whole files, without storing them. The edits must be for the texts as they
    /// are now.
    pub fn with_edits_applied(&self, change: Change<Vec<TextEdit>>) -> Change<Source> {
        let design = self.design();
        change.map_files(|path, edits| {
            let original = design.contents.texts.get(path).cloned().unwrap_or_else(|| "".into());
            FileEdit { original, edits }.source()
        })
    }

    pub fn has_text_file(&self, path: &str) -> bool {
        self.design().contents.texts.contains_key(path)
    }

    /// The stored positions of the open file's nodes.
    pub fn positions(&self) -> Positions {
        self.design().positions().cloned().unwrap_or_default()
    }

    /// The positions of the steps of a workflow, once the user has moved any of them.
    pub fn step_positions(&self, workflow: &str) -> Option<Positions> {
        self.design().drawing()?.steps.get(workflow).cloned()
    }

    /// The notes and the frames of the open file, in the view that is showing.
    pub fn notes(&self) -> Vec<Note> {
        let is_nested = self.is_nested();
        self.design()
            .drawing()
            .map(|drawing| drawing.notes_in_view(is_nested))
            .unwrap_or_default()
    }

    /// The folded hosts of the open file, or `None` in the flat view.
    pub fn folded_hosts(&self) -> Option<BTreeSet<String>> {
        self.design().folded().cloned()
    }

    pub fn is_nested(&self) -> bool {
        self.design().folded().is_some()
    }

    pub fn revision(&self) -> Revision {
        self.revision.get()
    }

    /// The revision at which the open file was opened. This is not tracked.
    pub fn opened_at(&self) -> Revision {
        self.document.read_untracked().opened_at
    }

    /// Whether the page is a read-only view of a link, which stores nothing.
    pub fn is_embedded(&self) -> bool {
        self.is_embedded
    }

    pub fn is_previewing(&self) -> bool {
        self.is_previewing.get()
    }

    pub fn is_read_only(&self) -> bool {
        self.is_embedded || self.is_previewing()
    }

    pub fn preview(&self) -> Option<Preview> {
        // A preview does not change while it is showing.
        if !self.is_previewing() {
            return None;
        }
        self.document
            .read_untracked()
            .preview
            .as_ref()
            .map(|(preview, _)| preview.clone())
    }

    /// The abstract nodes through which the open file was entered, the outermost first. A preview has none.
    pub fn substitution_path(&self) -> Vec<SubstitutionStep> {
        if self.is_previewing() {
            Vec::new()
        } else {
            self.substitution_path_of_design()
        }
    }

    /// The substitution path that holds when no preview is showing.
    pub fn substitution_path_of_design(&self) -> Vec<SubstitutionStep> {
        self.document.read().substitution_path.clone()
    }

    /// The file at the start of the substitution path, which has the trial values.
    pub fn outermost_file(&self) -> String {
        let document = self.document.read();
        document
            .substitution_path
            .first()
            .map_or(&document.design.entry, |step| &step.file)
            .clone()
    }

    pub fn can_step(&self, direction: Direction) -> bool {
        !self.is_previewing() && self.document.read().history.can_step(direction)
    }

    /// Changes the design as one undo step. Like all closures here, `change` must not use this store.
    pub fn update(&self, change: impl FnOnce(&mut Design)) {
        self.update_in_run(None, change);
    }

    /// Changes the design. The change joins the previous undo step if that is of the same run.
    pub fn update_in_run(&self, run: Option<Run>, change: impl FnOnce(&mut Design)) {
        self.record_step(run);
        self.update_without_undo(change);
    }

    /// Changes the design as one undo step, and keeps the design before it among the earlier versions.
    pub fn update_keeping_version(&self, change: impl FnOnce(&mut Design)) {
        self.request_save(SaveKind::Version);
        self.update(change);
    }

    pub fn update_without_undo(&self, change: impl FnOnce(&mut Design)) {
        self.apply(Some(SaveKind::Edit), Box::new(change));
    }

    /// Changes how the design is looked at, such as folded hosts or positions that Tela has worked out.
    pub fn update_view(&self, change: impl FnOnce(&mut Design)) {
        self.apply(Some(SaveKind::View), Box::new(change));
    }

    /// Shows the design as another tab has saved it. The history goes, since an undo would also undo that tab's work.
    pub fn adopt_saved_design(&self, saved: Design) {
        self.document.write_untracked().history = History::default();
        self.apply(None, Box::new(|design: &mut Design| *design = saved));
    }

    /// Renames the project without saving it, for a caller that saves it under a new id.
    pub fn rename_without_saving(&self, name: String) {
        self.document.write().design.name = name;
    }

    fn record_step(&self, run: Option<Run>) {
        self.document.write_untracked().record_step(run, clock::now());
        self.events.emit(DocumentEvent::StepRecorded);
    }

    /// The closure is boxed so that this function is compiled only once.
    fn apply(&self, save: Option<SaveKind>, change: Box<dyn FnOnce(&mut Design) + '_>) {
        let invalidated = self.document.write().apply(change);
        if let Some(kind) = save {
            self.request_save(kind);
        }
        match invalidated {
            Invalidated::Nothing => {}
            Invalidated::OpenFile => self.events.emit(DocumentEvent::FileOpened),
            Invalidated::Analysis => {
                let is_typing = self
                    .document
                    .read_untracked()
                    .history
                    .is_in_run(Run::Typing, clock::now());
                self.events.emit(DocumentEvent::TextChanged { is_typing });
            }
        }
    }

    fn request_save(&self, kind: SaveKind) {
        if !self.is_read_only() {
            self.events.emit(DocumentEvent::NeedsSaving(kind));
        }
    }

    /// Makes the next keystroke an undo step of its own.
    pub fn end_run(&self) {
        self.document.write_untracked().history.end_run();
    }

    /// Moves one step in the history. The caller restores the returned design with [`Self::update_without_undo`].
    pub fn step_history(&self, direction: Direction) -> Option<Design> {
        self.document.write().step_history(direction)
    }

    /// Replaces the design by that of another project, which is not saved by this.
    pub fn open_project(&self, design: Design) {
        self.document.write().open_project(design);
        self.events.emit(DocumentEvent::ProjectOpened);
        self.events.emit(DocumentEvent::FileOpened);
    }

    pub fn open_file(&self, path: String) {
        self.document.write().open_file(path);
        self.announce_opened_file();
    }

    pub fn enter_implementation(&self, node: String, implementation: String) {
        self.document.write().enter_implementation(node, implementation);
        self.announce_opened_file();
    }

    /// Goes back to the file at a depth of the substitution path. Returns the node through which that file was left.
    pub fn leave_to(&self, depth: usize) -> Option<String> {
        let node = self.document.write().leave_to(depth)?;
        self.announce_opened_file();
        Some(node)
    }

    fn announce_opened_file(&self) {
        self.request_save(SaveKind::View);
        self.events.emit(DocumentEvent::FileOpened);
    }

    /// Takes a substitution path from a link or a bookmark. Call it before the open file is analysed.
    pub fn restore_substitution_path(&self, substitution_path: Vec<SubstitutionStep>) {
        self.document.write().restore_substitution_path(substitution_path);
    }

    /// Forgets the substitution path. Call it before a change that may move or remove the files on it.
    pub fn clear_substitution_path(&self) {
        self.document.write().substitution_path.clear();
    }

    /// Shows a flattened service in place of the design. Nothing that happens to it is saved.
    pub fn start_preview(&self, preview: Preview, path: String, source: Source) {
        self.document.write().start_preview(preview, path, source);
        self.announce_toggled_preview();
    }

    /// Goes back to the design, if a preview is showing.
    pub fn end_preview(&self) {
        if self.is_previewing() {
            self.document.write().end_preview();
            self.announce_toggled_preview();
        }
    }

    fn announce_toggled_preview(&self) {
        self.events.emit(DocumentEvent::PreviewToggled);
        self.events.emit(DocumentEvent::FileOpened);
    }
}
