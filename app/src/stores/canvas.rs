//! Which part of the canvas is in view, what is being edited on it, and the pictures on its cards.

use leptos::prelude::*;
use tela_core::Subject;
use tela_core::diagram::{Images, Note, Rect};

use super::leak;
use crate::gesture::Camera;

/// What the camera is to show once the latest graph is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraTarget {
    FitAll,
    FitSelection,
    /// Brings the selection into view with as little movement as possible.
    RevealSelection,
    /// The same for a node that was typed, which need not be selected.
    Reveal(Rect),
    /// Fills the view with an area that a link names.
    Area(Rect),
}

/// A note or a frame whose text is being typed.
#[derive(Clone)]
pub struct NoteDraft {
    /// Its index among the notes in view. A new one has none, and is stored only once it has a text.
    pub index: Option<usize>,
    pub note: Note,
}

#[derive(Default)]
pub struct CanvasStore {
    pub camera: RwSignal<Camera>,
    /// The canvas moves the camera and then clears this.
    pub camera_target: RwSignal<Option<CameraTarget>>,
    /// The node, the group or the step whose name is being edited.
    pub renaming: RwSignal<Option<Subject>>,
    pub note_draft: RwSignal<Option<NoteDraft>>,
    /// The pictures of the node types in use.
    pub images: RwSignal<Images>,
    /// Where nodes were put that had no relationship yet when they were typed. They move once they get one.
    pub provisional_places: StoredValue<Vec<(i32, i32)>>,
}

impl CanvasStore {
    pub fn new() -> &'static Self {
        leak(Self::default())
    }

    /// The part of the canvas that is in view.
    pub fn view(&self) -> Rect {
        self.camera.get().view()
    }

    pub fn aim_at(&self, target: CameraTarget) {
        self.camera_target.set(Some(target));
    }

    pub fn fit_all(&self) {
        self.aim_at(CameraTarget::FitAll);
    }

    /// Brings the selection into view, unless the camera has a target already.
    pub fn reveal_selection(&self) {
        self.camera_target.write().get_or_insert(CameraTarget::RevealSelection);
    }

    /// Stops the camera from fitting the same area again when the canvas is resized.
    pub fn stop_fitting(&self) {
        self.camera.write_untracked().fitted = None;
    }
}
