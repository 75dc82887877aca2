//! The handles by which notes and frames are moved, resized, edited and removed. The picture draws the notes themselves.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::diagram::{Note, Point, Rect};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent, MouseEvent, PointerEvent};

use super::controller::Controller;
use super::overlays::{refocus_canvas, text_box_style};
use crate::platform::{focus, page};
use crate::stores::document::Run;
use crate::widgets::{Glyph, TextBox, keyed};

const KEY_STEP: f64 = 10.0;
/// A press that moves fewer pixels than this is a click.
const MIN_DRAG: f64 = 4.0;

/// A drag of a note or of its corner. Only an outline follows the pointer until it is released.
#[derive(Clone, Copy)]
struct NoteDrag {
    from: Point,
    offset: Point,
    is_resizing: bool,
}

pub(super) fn handles(controller: &'static Controller) -> impl IntoView {
    let in_view = move || {
        let (sketch, area) = (controller.diagram.sketch(), controller.scene.drawn_area.get());
        let notes = sketch.notes().iter().cloned().enumerate();
        notes
            .filter(|(_, note)| controller.diagram.can_edit_notes() && note.rect().intersects(area))
            .collect()
    };
    keyed(in_view, |&(index, _)| index, move |note| handle(controller, note))
}

fn handle(controller: &'static Controller, indexed: Memo<(usize, Note)>) -> AnyView {
    let &Controller {
        canvas, note_editor, ..
    } = controller;
    let (index, _) = indexed.get_untracked();
    let drag: RwSignal<Option<NoteDrag>> = RwSignal::default();

    let on_down = move |event: PointerEvent| {
        // Any other press pans the canvas.
        if event.button() == 0 && !controller.is_space_held.get_untracked() {
            event.stop_propagation();
            let pressed = event_target::<HtmlElement>(&event);
            _ = pressed.set_pointer_capture(event.pointer_id());
            drag.set(Some(NoteDrag {
                from: controller.pointer(&event).world,
                offset: Point::default(),
                is_resizing: page::closest(&event, ".corner").is_some(),
            }));
        }
    };
    let on_move = move |event: PointerEvent| {
        if let Some(started) = drag.get_untracked() {
            let offset = controller.pointer(&event).world - started.from;
            drag.set(Some(NoteDrag { offset, ..started }));
        }
    };
    let on_up = move |event: PointerEvent| {
        let camera = canvas.camera.get_untracked();
        let finished = drag.write().take();
        match finished.filter(|drag| {
            drag.offset.length() * camera.zoom >= MIN_DRAG && camera.shows(controller.screen_point(&event))
        }) {
            Some(drag) if drag.is_resizing => note_editor.resize_by(index, drag.offset, None),
            Some(drag) => note_editor.move_by(index, drag.offset, None),
            None => {}
        }
    };
    let take_focus = move |event: MouseEvent| {
        event.stop_propagation();
        event.prevent_default();
        if let Some(handle) = page::closest(&event, ".note-handle") {
            _ = handle.unchecked_into::<HtmlElement>().focus();
        }
    };
    let edit = move |event: MouseEvent| {
        event.stop_propagation();
        note_editor.start_editing(index);
    };
    let remove = move || {
        focus::move_to(".surface");
        note_editor.remove(index);
    };
    let on_key = move |event: KeyboardEvent| {
        match (event.key().as_str(), page::arrow_direction(&event)) {
            (_, Some(direction)) if event.shift_key() => {
                note_editor.resize_by(index, direction * KEY_STEP, Some(Run::Nudging))
            }
            (_, Some(direction)) => note_editor.move_by(index, direction * KEY_STEP, Some(Run::Nudging)),
            ("Enter" | "F2", _) => note_editor.start_editing(index),
            ("Delete" | "Backspace", _) => remove(),
            ("Escape", _) if drag.get_untracked().is_some() => drag.set(None),
            _ => return,
        }
        event.prevent_default();
    };

    let style = move || {
        let (rect, text) = indexed.with(|(_, note)| (note.rect(), note.text_rect()));
        let rect = match drag.get() {
            Some(drag) if drag.is_resizing => Rect::spanning(rect.min, rect.max + drag.offset),
            Some(drag) => rect.shifted(drag.offset),
            None => rect,
        };
        let camera = canvas.camera.get();
        let [corner, size, grip] = [
            camera.to_screen(rect.min),
            (rect.max - rect.min) * camera.zoom,
            (text.max - text.min) * camera.zoom,
        ];
        format!(
            "left: {}px; top: {}px; width: {}px; height: {}px; --grip-width: {}px; --grip-height: {}px",
            corner.x, corner.y, size.x, size.y, grip.x, grip.y
        )
    };
    let label =
        move || indexed.with(|(_, note)| format!("{}: {}", if note.is_frame { "Frame" } else { "Note" }, note.text));
    view! {
        <div
            class="note-handle"
            role="group"
            tabindex="0"
            aria-label=label
            style=style
            on:focus=move |_| controller.selection.clear()
            on:pointerdown=on_down
            on:pointermove=on_move
            on:pointerup=on_up
            on:pointercancel=move |_| drag.set(None)
            on:mousedown=take_focus
            on:dblclick=edit
            on:keydown=on_key
        >
            <div class="grip"></div>
            <div class="corner"></div>
            <button class="button" title="Remove" aria-label="Remove" tabindex="-1" on:click=move |_| remove()>
                <Glyph icon=lucide::LuX />
            </button>
        </div>
    }
    .into_any()
}

/// The box in which the text of a note or the title of a frame is typed.
pub(super) fn text_box(controller: &'static Controller, refusals: Trigger) -> Option<impl IntoView> {
    let &Controller {
        canvas, note_editor, ..
    } = controller;
    let draft = canvas.note_draft.get()?;
    let Note { text, is_frame, .. } = draft.note.clone();
    let rect = draft.note.text_rect();
    let (label, placeholder) = if is_frame {
        ("Title of the frame", "Title")
    } else {
        ("Text of the note", "Shift+Enter starts a line")
    };

    let draft = StoredValue::new(draft);
    let on_commit = move |text: String| {
        // Opening another file drops the draft.
        if canvas.note_draft.read_untracked().is_some() {
            note_editor.commit(draft.get_value(), text);
        }
    };
    let on_done = move |()| {
        if canvas.note_draft.write().take().is_some() {
            refocus_canvas();
        }
    };
    Some(view! {
        <div class="rename note-text" style=move || text_box_style(canvas.camera.get(), rect)>
            <TextBox label placeholder value=text refusals autofocus=true on_commit on_done />
        </div>
    })
}
