//! Runs the action of a key, and handles the arrow keys.

use leptos::prelude::*;
use tela_core::diagram::Point;
use web_sys::KeyboardEvent;

use super::app::App;
use super::type_ahead::TypeAhead;
use crate::actions::{Action, Actions, Chord};
use crate::platform::{focus, page};
use crate::stores::selection::SelectionId;

const TEXT_FIELDS: &str = "input:not([type=checkbox], [type=range]), textarea, select, [contenteditable]";
const PAN_STEP: f64 = 60.0;
const NUDGE_STEP: f64 = 10.0;
const LARGE_NUDGE_STEP: f64 = 50.0;

/// Which part of the selection a key may act on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyTarget {
    /// What the canvas does not show is deselected first.
    ShownSelection,
    /// The focus is in the inspector or a text field, which shows what the key is about.
    WholeSelection,
}

#[derive(Clone, Copy)]
pub(super) struct Keyboard {
    app: &'static App,
    /// How many key presses are waiting for the jobs that are under way.
    waiting_keys: StoredValue<usize>,
    /// The user's selection that those keys were pressed for.
    waiting_selection: StoredValue<SelectionId>,
    type_ahead: TypeAhead,
}

impl Keyboard {
    pub fn new(app: &'static App) -> Self {
        Self {
            app,
            waiting_keys: StoredValue::default(),
            waiting_selection: StoredValue::default(),
            type_ahead: TypeAhead::new(),
        }
    }

    pub fn on_key(self, event: &KeyboardEvent) {
        if event.default_prevented() || event.is_composing() || self.app.popups.is_open() {
            return;
        }
        let is_in_text_field = page::closest(event, TEXT_FIELDS).is_some();
        let is_on_canvas = page::closest(event, ".pane:not(.toolbar)").is_none();
        let is_pressed = |chord: &Chord| chord.matches(event) && chord.counts_at(is_in_text_field, is_on_canvas);
        let available = if self.app.document.is_embedded() {
            Action::IN_READ_ONLY_VIEW
        } else {
            Action::ALL
        };

        if let Some(&action) = available.iter().find(|action| action.chords().iter().any(is_pressed)) {
            // A field with uncommitted text undoes its own typing.
            let has_own_undo = focus::has_uncommitted_text() || page::closest(event, "input[type=search]").is_some();
            if has_own_undo && matches!(action, Action::Undo | Action::Redo) {
                return;
            }
            event.prevent_default();
            // In an editor, Ctrl+S means what it does everywhere else there.
            let is_saving = action == Action::Download && self.app.editor_binding.is_bound();
            let action = if is_saving { Action::Save } else { action };
            if action == Action::Rename {
                self.type_ahead.start(self.app.jobs);
            }
            let shows_its_subject = is_in_text_field || page::closest(event, ".inspector").is_some();
            self.press(
                action,
                if shows_its_subject {
                    KeyTarget::WholeSelection
                } else {
                    KeyTarget::ShownSelection
                },
            );
        } else if let Some(direction) = page::arrow_direction(event).filter(|_| is_on_canvas && !is_in_text_field) {
            event.prevent_default();
            self.on_arrow(direction, event);
        }
    }

    fn on_arrow(self, direction: Point, event: &KeyboardEvent) {
        let app = self.app;
        app.selection.deselect_hidden();
        if event.alt_key() {
            app.revealer.select_towards(direction);
        } else if app.selection.cards_with_group_members().is_empty() || !app.diagram.can_move() {
            app.canvas.camera.write().pan(direction * -PAN_STEP);
        } else {
            app.mover.nudge_selection(
                direction
                    * if event.shift_key() {
                        LARGE_NUDGE_STEP
                    } else {
                        NUDGE_STEP
                    },
            );
        }
    }

    /// Runs an action now, or once the jobs under way have finished.
    ///
    /// Those jobs may be about to show the selection, or to enable the action. Once one key waits, later keys wait too, so
    /// as not to overtake it. No key waits for a worker that may never answer.
    pub fn press(self, action: Action, target: KeyTarget) {
        let app = self.app;
        let is_busy = app.jobs.is_busy();
        let may_wait = !app.findings.is_worker_slow();
        let must_wait = may_wait && (self.waiting_keys.get_value() > 0 || (is_busy && app.selection.has_hidden()));
        let has_run = !must_wait && self.try_run(action, target);
        if must_wait || (!has_run && is_busy && may_wait) {
            self.run_when_settled(action, target);
        }
    }

    /// Returns whether the action was enabled.
    fn try_run(self, action: Action, target: KeyTarget) -> bool {
        if target == KeyTarget::ShownSelection {
            self.app.selection.deselect_hidden();
        }
        let actions = Actions::new(self.app);
        let is_enabled = actions.is_enabled(action);
        if is_enabled {
            actions.run(action);
        }
        is_enabled
    }

    fn run_when_settled(self, action: Action, target: KeyTarget) {
        let app = self.app;
        if self.waiting_keys.get_value() == 0 {
            self.waiting_selection.set_value(app.selection.user_id());
        }
        self.waiting_keys.update_value(|count| *count += 1);

        app.analyser.when_settled(async move {
            self.waiting_keys.update_value(|count| *count -= 1);
            // The key was not meant for what the user has selected or opened since.
            let is_unchanged = app.selection.user_id() == self.waiting_selection.get_value() && !app.popups.is_open();
            if is_unchanged {
                self.try_run(action, target);
                // A selection that the key itself has made does not cancel the keys behind it.
                self.waiting_selection.set_value(app.selection.user_id());
            } else if action.chords().iter().any(|chord| chord.is_global()) {
                self.try_run(action, target);
            }
        });
    }
}
