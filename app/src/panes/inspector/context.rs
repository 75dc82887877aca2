//! What all the rows of one form share: the way to send an edit to the file that the form was drawn for.

use leptos::prelude::*;
use tela_core::{Edit, Slot};

use crate::state::{ProjectFile, State};

#[derive(Clone, Copy)]
pub(super) struct FormContext {
    pub state: State,
    file: StoredValue<ProjectFile>,
    /// The slot that was last cleared, which tells which of two equal rows has gone.
    pub cleared: StoredValue<Option<Slot>>,
}

impl FormContext {
    pub fn new(state: State) -> Self {
        Self {
            state,
            file: StoredValue::new(untrack(|| state.project_file())),
            cleared: StoredValue::default(),
        }
    }

    pub fn edit(self, edit: Edit) {
        let Some(file) = self.file.try_get_value() else { return };
        if let Edit::Unset(slot) = &edit {
            self.cleared.set_value(Some(slot.clone()));
        }
        self.state.edit_in(file, edit);
    }
}
