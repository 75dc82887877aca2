//! Keeps what is typed between F2 and the moment at which the box for the name has the focus.
//!
//! The box may have to wait for an analysis. Meanwhile the letters would be lost or, worse, run as commands.

use leptos::prelude::*;
use wasm_bindgen::prelude::{Closure, JsCast};
use web_sys::KeyboardEvent;

use crate::platform::{focus, page};
use crate::services::jobs::Jobs;

const FOCUSED_NAME_BOX: &str = ".rename :focus, .inspector .name:focus";

/// If the page has been idle for this many frames and no box has come, there was nothing to rename.
const IDLE_FRAMES: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct TypeAhead(StoredValue<Option<Typed>>);

#[derive(Default)]
struct Typed {
    text: String,
    /// Whether Enter has ended it.
    is_complete: bool,
}

impl TypeAhead {
    /// It listens in the capturing phase, since the focused card or button would otherwise act on a key such as Enter.
    pub fn new() -> Self {
        let type_ahead = Self(StoredValue::default());
        let listener = Closure::<dyn Fn(KeyboardEvent)>::new(move |event| type_ahead.on_key(&event)).into_js_value();
        _ = window().add_event_listener_with_callback_and_bool("keydown", listener.unchecked_ref(), true);
        type_ahead
    }

    pub fn start(self, jobs: &'static Jobs) {
        self.0.set_value(Some(Typed::default()));
        self.wait_for_box(jobs, IDLE_FRAMES);
    }

    fn wait_for_box(self, jobs: &'static Jobs, frames_left: u32) {
        request_animation_frame(move || {
            self.hand_over();
            if frames_left == 0 {
                self.0.set_value(None);
            } else if self.0.read_value().is_some() {
                self.wait_for_box(
                    jobs,
                    if untrack(|| jobs.is_busy()) {
                        IDLE_FRAMES
                    } else {
                        frames_left - 1
                    },
                );
            }
        });
    }

    fn on_key(self, event: &KeyboardEvent) {
        self.hand_over();
        let key = event.key();
        if key == "Escape" {
            self.0.set_value(None);
        }
        let mut typed = self.0.write_value();
        let Some(typed) = typed
            .as_mut()
            .filter(|typed| !typed.is_complete && !event.ctrl_key() && !event.meta_key())
        else {
            return;
        };
        match key.as_str() {
            "Enter" => typed.is_complete = true,
            "Backspace" => _ = typed.text.pop(),
            _ if key.chars().count() == 1 => typed.text += &key,
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    }

    /// Puts the text into the box, if that is there by now.
    fn hand_over(self) {
        let typed = self.0.write_value().take_if(|_| page::find(FOCUSED_NAME_BOX).is_some());
        let Some(Typed { text, is_complete }) = typed else {
            return;
        };
        if !text.is_empty() {
            focus::replace_text(&text);
        }
        if is_complete {
            focus::commit_text_box();
        }
    }
}
