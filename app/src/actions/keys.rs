//! Key presses, and where they count.

use std::fmt;

use leptos::prelude::*;
use tela_core::picture::Point;
use web_sys::KeyboardEvent;

use super::{ALL, Action, REDO, UNDO, VIEWING};
use crate::platform::page;
use crate::platform::worker::Status;
use crate::state::State;

/// A key with its modifiers. "Command" is Ctrl, or Cmd on a Mac.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub(super) key: &'static str,
    pub(super) command: bool,
    pub(super) shift: bool,
    /// Whether it also counts while text is being edited.
    pub(super) everywhere: bool,
    /// Whether the browser turns it into an event of its own, which is waited for instead.
    native: bool,
}

pub(super) const fn key(key: &'static str) -> Chord {
    Chord {
        key,
        command: false,
        shift: false,
        everywhere: false,
        native: false,
    }
}

impl Chord {
    pub(super) const fn command(self) -> Self {
        Self { command: true, ..self }
    }

    pub(super) const fn shift(self) -> Self {
        Self { shift: true, ..self }
    }

    pub(super) const fn everywhere(self) -> Self {
        Self {
            everywhere: true,
            ..self
        }
    }

    pub(super) const fn native(self) -> Self {
        Self { native: true, ..self }
    }

    /// Keys that someone who believes that they are typing might press.
    fn belongs_to_canvas(self) -> bool {
        matches!(self.key, "Delete" | "Backspace")
            || (matches!(self.key, "A" | "F" | "H" | "L" | "N" | "O" | "T") && !self.command)
    }

    fn matches(self, event: &KeyboardEvent) -> bool {
        // Shift turns a digit into a sign that depends on the keyboard, and some signs need Shift to be typed at all.
        let is_key = event.key().eq_ignore_ascii_case(self.key) || event.code() == format!("Digit{}", self.key);
        let is_sign = self.key.chars().all(|character| character.is_ascii_punctuation());
        is_key
            && !self.native
            && !event.alt_key()
            && (event.ctrl_key() || event.meta_key()) == self.command
            && (is_sign || event.shift_key() == self.shift)
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let command = if page::is_apple() { "Cmd+" } else { "Ctrl+" };
        write!(
            formatter,
            "{}{}{}",
            if self.command { command } else { "" },
            if self.shift { "Shift+" } else { "" },
            self.key.trim_start_matches("Arrow")
        )
    }
}

pub fn on_key(state: State, event: &KeyboardEvent) {
    if event.default_prevented() || event.is_composing() || state.screen.popup.read_untracked().is_some() {
        return;
    }
    let field = page::closest(
        event,
        "input:not([type=checkbox], [type=range]), textarea, select, [contenteditable]",
    );
    let is_on_canvas = page::closest(event, ".pane:not(.toolbar)").is_none();
    // A field that holds text not yet handed in undoes its own typing.
    let has_own_undo = page::has_unsent_text() || page::closest(event, "input[type=search]").is_some();
    let counts = |chord: &Chord| {
        chord.matches(event) && (chord.everywhere || (field.is_none() && (is_on_canvas || !chord.belongs_to_canvas())))
    };
    if let Some(&action) = if state.is_embedded { VIEWING } else { ALL }
        .iter()
        .find(|action| action.keys.iter().any(counts))
    {
        if has_own_undo && [&UNDO, &REDO].iter().any(|&other| std::ptr::eq(other, action)) {
            return;
        }
        event.prevent_default();
        // A field, and the inspector, show what they are about.
        let is_about_canvas = field.is_none() && page::closest(event, ".inspector").is_none();
        press(state, action, is_about_canvas);
    } else if let Some(direction) = arrow(event).filter(|_| field.is_none() && is_on_canvas) {
        event.prevent_default();
        state.deselect_hidden();
        if event.alt_key() {
            state.select_towards(direction);
        } else if untrack(|| state.moving_nodes().is_empty() || !state.can_move()) {
            state.screen.camera.write().pan(direction * -60.0);
        } else {
            state.move_selection(direction * if event.shift_key() { 50.0 } else { 10.0 }, true);
        }
    }
}

/// Runs the action of a key, on no part of the selection that is hidden if `is_about_canvas`.
pub fn press(state: State, action: &'static Action, is_about_canvas: bool) {
    let attempt = move || {
        if is_about_canvas {
            state.deselect_hidden();
        }
        untrack(|| action.applies(state)).then(|| (action.run)(state))
    };
    let (waiting, waiting_picks, is_busy) = (
        state.screen.waiting_keys,
        state.screen.waiting_picks,
        untrack(|| state.is_busy()),
    );
    // What is under way may be just what shows the selection, or makes the action apply. Later keys then wait too, so as
    // not to overtake it, unless it is a worker that may never answer.
    let is_stuck = matches!(*state.worker_status.read_untracked(), Status::Slow { .. });
    let must_wait = !is_stuck && (waiting.get_value() > 0 || (is_busy && state.has_hidden_selection()));
    if !must_wait && (attempt().is_some() || !is_busy || is_stuck) {
        return;
    }
    if waiting.get_value() == 0 {
        waiting_picks.set_value(state.picks.get_value());
    }
    waiting.update_value(|count| *count += 1);
    state.when_settled(async move {
        waiting.update_value(|count| *count -= 1);
        // The key was not meant for what the user has selected or opened since.
        if state.picks.get_value() == waiting_picks.get_value() && state.screen.popup.read_untracked().is_none() {
            attempt();
            waiting_picks.set_value(state.picks.get_value());
        } else if action.keys.iter().any(|chord| chord.everywhere && chord.command) {
            attempt();
        }
    });
}

fn arrow(event: &KeyboardEvent) -> Option<Point> {
    Some(match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() => return None,
        "ArrowLeft" => Point::new(-1.0, 0.0),
        "ArrowRight" => Point::new(1.0, 0.0),
        "ArrowUp" => Point::new(0.0, -1.0),
        "ArrowDown" => Point::new(0.0, 1.0),
        _ => return None,
    })
}
