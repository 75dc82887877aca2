//! Adds, changes and removes the notes and the frames on the canvas. Each change is one step to undo.
//!
//! A note is identified by its index among those of the view that is showing.

use std::collections::HashSet;

use leptos::prelude::*;
use tela_core::Positions;
use tela_core::diagram::{Note, Point, Rect};

use super::service;
use crate::stores::canvas::{CanvasStore, NoteDraft};
use crate::stores::diagram::DiagramStore;
use crate::stores::document::{DocumentStore, Run};
use crate::stores::selection::SelectionStore;

const NEW_NOTE_SIZE: Point = Point::new(200.0, 56.0);
const NEW_FRAME_SIZE: Point = Point::new(420.0, 260.0);

service! {
    pub struct NoteEditor {
        document: DocumentStore,
        diagram: DiagramStore,
        selection: SelectionStore,
        canvas: CanvasStore,
    }
}

impl NoteEditor {
    /// Asks for the text of a new note, whose top left corner is given or else is at a free place in view.
    pub fn start_note(&self, corner: Option<Point>) {
        let sketch = self.diagram.sketch();
        let cards = sketch.blocks().iter().map(|block| block.rect);
        let occupied = Vec::from_iter(cards.chain(sketch.notes().iter().map(Note::text_rect)));
        let rect = self.new_rect(corner, NEW_NOTE_SIZE);

        let mut note = Note::default();
        note.set_rect(if corner.is_some() {
            rect
        } else {
            rect.moved_clear_of(&occupied, 16.0, 24.0)
        });
        self.start_draft(note);
    }

    /// Asks for the title of a new frame, which encloses the selected nodes if there are any.
    pub fn start_frame(&self, corner: Option<Point>) {
        let sketch = self.diagram.sketch();
        let selected = self.selection.cards_with_group_members().into_iter();
        let cards = selected.filter_map(|name| Some(sketch.block(&name)?.rect));

        let mut frame = Note {
            is_frame: true,
            ..Note::default()
        };
        match cards.reduce(Rect::union) {
            Some(cards) => frame.enclose(cards),
            None => frame.set_rect(self.new_rect(corner, NEW_FRAME_SIZE)),
        }
        self.start_draft(frame);
    }

    fn new_rect(&self, corner: Option<Point>, size: Point) -> Rect {
        Rect::new(
            corner.unwrap_or(self.canvas.view().centre() - size * 0.5),
            size.x,
            size.y,
        )
    }

    fn start_draft(&self, note: Note) {
        self.canvas.camera.write().reveal(note.text_rect());
        self.canvas.note_draft.set(Some(NoteDraft { index: None, note }));
    }

    pub fn start_editing(&self, index: usize) {
        let note = self.document.notes().into_iter().nth(index);
        self.canvas.note_draft.set(note.map(|note| NoteDraft {
            index: Some(index),
            note,
        }));
    }

    /// Stores a draft with the text that was typed. A note without any text is removed.
    pub fn commit(&self, NoteDraft { index, note }: NoteDraft, text: String) {
        let mut notes = self.document.notes();
        // The note may have gone meanwhile, by an undo or with its file.
        if index.is_some_and(|index| notes.get(index) != Some(&note)) {
            return;
        }
        let is_kept = note.is_frame || !text.trim().is_empty();
        let replaced = index.map_or(notes.len()..notes.len(), |index| index..index + 1);
        notes.splice(replaced, is_kept.then_some(Note { text, ..note }));
        self.store(notes, Positions::new(), None);
    }

    pub fn remove(&self, index: usize) {
        let mut notes = self.document.notes();
        if index < notes.len() {
            notes.remove(index);
            self.store(notes, Positions::new(), None);
        }
    }

    /// Moves a note, or a frame with the nodes and the notes inside it.
    pub fn move_by(&self, index: usize, offset: Point, run: Option<Run>) {
        let (sketch, mut notes) = (self.diagram.sketch(), self.document.notes());
        let Some(moved) = notes.get(index) else { return };
        let frame = moved.is_frame.then(|| moved.rect());
        for (other_index, note) in notes.iter_mut().enumerate() {
            if other_index == index || frame.is_some_and(|frame| frame.union(note.rect()) == frame) {
                note.at = (Point::of(note.at) + offset).rounded();
            }
        }
        let nodes = HashSet::from_iter(frame.into_iter().flat_map(|frame| sketch.nodes_inside(frame)));
        self.store(notes, sketch.moved(&nodes, offset).positions(), run);
    }

    /// Moves the bottom right corner.
    pub fn resize_by(&self, index: usize, offset: Point, run: Option<Run>) {
        let mut notes = self.document.notes();
        let Some(note) = notes.get_mut(index) else { return };
        let rect = note.rect();
        note.size = (rect.max - rect.min + offset).rounded();
        self.store(notes, Positions::new(), run);
    }

    fn store(&self, notes: Vec<Note>, positions: Positions, run: Option<Run>) {
        let is_nested = self.document.is_nested();
        self.document.update_in_run(run, |design| {
            design.drawing_mut().set_notes_in_view(is_nested, notes);
            design.positions_mut().extend(positions);
        });
    }
}
